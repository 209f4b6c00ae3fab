"""MF-DPGM against a plain SimGrid program that moves the same messages and does no arithmetic."""

import math
import random
import tempfile
from pathlib import Path
from typing import Any, Iterator

from common import Scenario, print_table, time_baseline, time_run


def scenario(kind: str, agents: int, rounds: int, **sections: Any) -> Scenario:
    return {
        "topology": {"kind": kind, "agents": agents},
        "problem": {"states": 5},
        "algorithm": {"edge_factor": 0.05},  # A given weight needs no pilot runs, so only the engine is timed.
        "compute": {"jitter": 0.3},
        "stop": {"error": "none", "rounds": rounds},
        **sections,
    }


def routed_platform(sites: int) -> str:
    """A backbone of sites at random places. Each is joined to the nearest one or two of those before it, by a
    full-duplex link of 100 Mbit/s to 1 Gbit/s whose latency goes by its length."""
    dice = random.Random(1)
    places = [(dice.random(), dice.random()) for _ in range(sites)]
    hosts = [f'<host id="site-{i}" speed="1Gf"/>' for i in range(sites)]
    links, routes = [], []
    for i in range(1, sites):
        for length, j in sorted((math.dist(places[i], places[j]), j) for j in range(i))[:1 + i % 2]:
            links.append(f'<link id="{i}-{j}" bandwidth="{dice.uniform(100, 1000):.0f}Mbps" '
                         f'latency="{20 * length:.3f}ms" sharing_policy="SPLITDUPLEX"/>')
            routes.append(f'<route src="site-{i}" dst="site-{j}"><link_ctn id="{i}-{j}" direction="UP"/></route>')
    return "\n".join(['<?xml version="1.0"?>', '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">',
                      '<platform version="4.1"><zone id="backbone" routing="Floyd">', *hosts, *links, *routes,
                      "</zone></platform>\n"])


def random_graph(agents: int, degree: int) -> Scenario:
    return {"kind": "erdos-renyi", "agents": agents, "probability": degree / (agents - 1)}


def baseline_cases(folder: str) -> list[tuple[str, str, Scenario, int, str]]:
    """The network, the graph, the scenario, the baseline's rounds, and the target."""
    platform = Path(folder, "backbone.xml")
    platform.write_text(routed_platform(40))
    access = {"kind": "access"}
    unequal = {"kind": "access", "bandwidth": {"uniform": ["2Mbps", "20Mbps"]}, "message_size": "4kB"}
    routed = {"kind": "platform", "platform": str(platform), "message_size": "2MB"}
    return [
        ("links", "ring of 25", scenario("ring", 25, 100000), 8000, "8x"),
        ("links", "complete of 25", scenario("complete", 25, 50000), 400, "50x"),
        ("links", "ring of 1,000", scenario("ring", 1000, 2000), 100, "25x"),
        ("access", "ring of 25", scenario("ring", 25, 60000, network=access), 8000, "5x"),
        ("access", "complete of 25", scenario("complete", 25, 25000, network=access), 200, "35x"),
        ("access", "ring of 10,000", scenario("ring", 10000, 100, network=access), 3, "5x"),
        ("access, 2 to 20 Mbit/s, 4 kB", "100 of mean degree 10",
         scenario("", 100, 4000, topology=random_graph(100, 10), network=unequal), 40, "30x"),
        ("access, 2 to 20 Mbit/s, 4 kB", "star of 1,000", scenario("star", 1000, 1000, network=unequal), 8, "20x"),
        ("routed platform, 2 MB", "40 of mean degree 10",
         scenario("", 40, 3000, topology=random_graph(40, 10), network=routed), 60, "20x"),
    ]


def against_baseline() -> Iterator[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        for network, graph, case, baseline_rounds, target in baseline_cases(folder):
            ours = time_run(case).us_per_agent_round
            plain = time_baseline(case, baseline_rounds, tries=1 if case["topology"]["agents"] > 1000 else 3)
            rounds = case["stop"]["rounds"]
            yield network, graph, f"{rounds:,}", f"{plain:.1f}", f"{ours:.2f}", f"{plain / ours:.1f}x", target


def against_clean_run() -> Iterator[tuple[str, ...]]:
    faults = [{"agent": "all", "mttf": "20s", "mttr": "1s"}, {"edge": "all", "mttf": "20s", "mttr": "1s"}]
    conditions: dict[str, Scenario] = {
        "clean": {},
        "async": {"schedule": {"kind": "async"}},
        "20% loss": {"network": {"loss": 0.2}},
        "random faults": {"faults": faults},
        "all three": {"schedule": {"kind": "async"}, "network": {"loss": 0.2}, "faults": faults},
    }
    graphs = [("ring", 25, 30000), ("complete", 25, 10000), ("ring", 1000, 800)]
    clean: list[float] = []
    for name, sections in conditions.items():
        costs = [time_run(scenario(*graph, **sections)).us_per_agent_round for graph in graphs]
        clean = clean or costs
        yield name, *(f"{cost:.2f} ({cost / base:.2f}x)" for cost, base in zip(costs, clean))


def main() -> None:
    print_table("Against plain SimGrid, in CPU microseconds per agent and round",
                ["network", "graph", "rounds", "baseline", "gossipgrid", "ratio", "target"], against_baseline())
    print_table("Against a clean run on links (target: at most 2x)",
                ["condition", "ring of 25", "complete 25", "ring of 1,000"], against_clean_run())
