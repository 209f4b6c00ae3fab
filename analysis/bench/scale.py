"""How time and memory grow, and what each network, schedule, dimension and interface costs."""

import os
import tempfile
import time
from typing import Callable, Iterator

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np
import scipy.linalg

from common import BUILD, COMMAND, ROOT, Scenario, Usage, execute, print_table, time_run, write

Row = tuple[str, ...]


def scenario(agents: int, rounds: int, kind: str = "ring", states: int = 3, **sections: object) -> Scenario:
    return {
        "topology": {"kind": kind, "agents": agents},
        "problem": {"states": states},
        "algorithm": {"edge_factor": 0.05},  # A given weight needs no pilot runs, so only the engine is timed.
        "compute": {"jitter": 0.3},
        "stop": {"error": "none", "rounds": rounds},
        **sections,
    }


def run(case: Scenario, *options: str) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        return execute(COMMAND, "run", write(case, folder), "-o", f"{folder}/out", *options)


def regular(degree: int) -> Scenario:
    return scenario(1000, 100, topology={"kind": "random-regular", "agents": 1000, "degree": degree})


def growth() -> Iterator[Row]:
    series: list[tuple[str, Callable[[int], Scenario], list[int]]] = [
        ("agents, 100 rounds on a ring", lambda n: scenario(n, 100), [100, 1000, 10000, 100000]),
        ("agents, 100 rounds on a random regular graph", lambda n: scenario(n, 100, "random-regular"), [1000, 10000, 100000]),
        ("agents, 20 rounds on a ring with access", lambda n: scenario(n, 20, network={"kind": "access"}), [1000, 10000, 100000]),
        ("neighbours each, 1,000 agents", regular, [4, 40, 400]),
        ("rounds, ring of 25", lambda k: scenario(25, k), [10000, 100000, 1000000]),
        ("runs of 20 rounds", lambda r: scenario(25, 20, repeats=r), [100, 1000, 10000]),
    ]
    for name, make, sizes in series:
        before = None
        for size in sizes:
            now = run(make(size), "--no-report")
            ratios = f"{now.cpu_s / before.cpu_s:.1f}x, {now.peak_mb / before.peak_mb:.1f}x" if before else ""
            yield f"{size:,} {name}", f"{now.cpu_s:.2f}", f"{now.peak_mb:.0f}", ratios
            before = now
    now = run(scenario(1000, 100, "complete"))
    yield "1,000 agents, 100 rounds on a complete graph, with the report", f"{now.cpu_s:.2f}", f"{now.peak_mb:.0f}", ""


def logistic(agents: int) -> Scenario:
    problem = {"kind": "logistic", "rows": 20 * agents, "dimension": 20}
    return {"topology": {"agents": agents}, "problem": problem, "stop": {"error": "none", "rounds": 50}}


def random_peer(agents: int) -> Scenario:
    return scenario(agents, 200, "random-peer", problem={"kind": "consensus"}, algorithm={"kind": "sgp"})


def sparse_access(agents: int) -> Scenario:
    return scenario(agents, 50, "random-regular", network={"kind": "access", "message_size": "100kB"},
                    compute={"time": "10ms", "jitter": 0.3})


def centralized(agents: int) -> Scenario:
    return scenario(agents, 50, topology={"agents": agents}, algorithm={"kind": "centralized"},
                    network={"bandwidth": {"uniform": ["2Mbps", "20Mbps"]}, "server_bandwidth": f"{5 * agents}Mbps",
                             "message_size": "4kB"})


def growth_in_agents() -> Iterator[Row]:
    series: list[tuple[str, Callable[[int], Scenario], int]] = [
        ("access, random regular graph, 100 kB, 50 rounds", sparse_access, 10000),
        ("centralized, unequal clients that can fill the server twice, 50 rounds", centralized, 100000),
        ("random-peer, 200 rounds", random_peer, 2000),
        ("logistic, 20 rows per agent, 50 rounds", logistic, 10000),
    ]
    for name, make, most in series:
        few, many = (min(run(make(agents), "--no-report").cpu_s for _ in range(3)) for agents in (100, 1000))
        largest = run(make(most), "--no-report")
        yield (name, f"{few:.3f}", f"{many:.3f}", f"{many / few:.1f}x",
               f"{most:,}: {largest.cpu_s:.1f} s, {largest.peak_mb:.0f} MB")


def networks() -> Iterator[Row]:
    kinds: dict[str, Scenario] = {
        "links": {},
        "links, resending at 20% loss": {"loss": 0.2, "on_loss": "resend"},
        "links, forced flows": {"transport": "flows"},
        "access": {"kind": "access"},
        "access, forced flows": {"kind": "access", "transport": "flows"},
        "platform (wide-area.xml)": {"platform": str(ROOT / "platforms/wide-area.xml")},
    }
    for name, network in kinds.items():
        cases = (scenario(36, 2000, "grid", network=network, schedule={"kind": kind}) for kind in ("sync", "bounded", "async"))
        yield name, *(f"{time_run(case, tries=1).us_per_agent_round:.1f}" for case in cases)


def scipy_gradient_us(states: int) -> float:
    """Only the four Lyapunov solves of one gradient, on a closed loop with the radius of ours at its start."""
    random = np.random.default_rng(1)
    loop = random.uniform(size=(states, states)) * (random.uniform(size=(states, states)) < 0.3) + 0.01 * np.eye(states)
    loop *= 0.7 * np.sqrt(0.9) / max(abs(np.linalg.eigvals(loop)))
    best = float("inf")
    for _ in range(30):
        start = time.process_time()
        for matrix in (loop, loop.T, loop, loop.T):
            scipy.linalg.solve_discrete_lyapunov(matrix, np.eye(states))
        best = min(best, time.process_time() - start)
    return 1e6 * best


def dimensions() -> Iterator[Row]:
    for states, rounds in [(1, 40000), (3, 40000), (5, 30000), (8, 10000), (12, 3000), (16, 2000), (20, 1000), (32, 300), (64, 60)]:
        ours, theirs = time_run(scenario(25, rounds, states=states), tries=1).us_per_agent_round, scipy_gradient_us(states)
        yield str(states), f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.0f}x"


def interfaces() -> Iterator[Row]:
    for name, case in [("2 agents", scenario(2, 100)), ("25 agents", scenario(25, 100)), ("10,000 agents", scenario(10000, 100))]:
        with tempfile.TemporaryDirectory() as folder:
            path, out = write(case, folder), f"{folder}/out"
            commands = [(COMMAND, "check", path), (COMMAND, "export", path, "-o", f"{folder}/xml"),
                        (COMMAND, "run", path, "-o", out, "--no-report"), (COMMAND, "report", out), (BUILD / "client", path)]
            yield name, *(f"{1e3 * execute(*command).cpu_s:.0f}" for command in commands)


def main() -> None:
    print_table("Growth, with d = 3 (target: at most 15x the time and 12x the memory)",
                ["case", "CPU s", "peak MB", "over the row above"], growth())
    print_table("From 100 to 1,000 agents, in CPU seconds (target: at most 20x)",
                ["case", "100", "1,000", "growth", "largest"], growth_in_agents())
    print_table("Networks and schedules on a grid of 36, in µs per agent and round", ["network", "sync", "bounded", "async"], networks())
    print_table("A whole agent-round against SciPy's Lyapunov solves alone, in µs (target at d = 64: 2x)",
                ["d", "gossipgrid", "SciPy", "ratio"], dimensions())
    print_table("Commands and the library on a ring, 100 rounds, in CPU ms",
                ["size", "check", "export", "run", "report", "library run"], interfaces())
