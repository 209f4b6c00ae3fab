"""MF-DPGM against a plain SimGrid program that moves the same messages and does no arithmetic."""

from typing import Any, Iterator

from common import Scenario, print_table, time_baseline, time_run


def scenario(kind: str, agents: int, rounds: int, **sections: Any) -> Scenario:
    return {
        "topology": {"kind": kind, "agents": agents},
        "problem": {"states": 5},
        "compute": {"jitter": 0.3},
        "stop": {"error": "none", "rounds": rounds},
        **sections,
    }


def against_baseline() -> Iterator[tuple[str, ...]]:
    for network, kind, agents, rounds, baseline_rounds, target in [
        ("links", "ring", 25, 100000, 8000, "4x, goal 6x"),
        ("links", "complete", 25, 50000, 400, "25x, goal 50x"),
        ("links", "ring", 1000, 2000, 100, "8x, goal 15x"),
        ("access", "ring", 25, 15000, 8000, "1x"),
        ("access", "complete", 25, 200, 200, "1x"),
        ("access", "ring", 10000, 30, 3, "5x"),
    ]:
        case = scenario(kind, agents, rounds, network={"kind": network})
        ours = time_run(case).us_per_agent_round
        plain = time_baseline(case, baseline_rounds, tries=1 if agents > 1000 else 3)
        yield network, f"{kind} of {agents:,}", f"{rounds:,}", f"{plain:.1f}", f"{ours:.2f}", f"{plain / ours:.1f}x", target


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
