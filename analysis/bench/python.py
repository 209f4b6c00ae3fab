"""The Python package against the command, and a Python algorithm against a plain NumPy loop."""

import importlib
import runpy
import sys
import tempfile
import time
from functools import partial
from typing import Any, Callable

import numpy as np

from common import BUILD, COMMAND, ROOT, Scenario, execute, print_table, write

TRIES = 3
STEP = 0.01
AGENTS, ROUNDS = 25, 2000
STUDIES: dict[str, Scenario] = {
    "one run of 400 agents": {"topology": {"kind": "torus", "agents": 400}, "stop": {"error": "none", "rounds": 2000}},
    "200 short runs": {"repeats": 100, "sweep": {"topology.kind": ["grid", "complete"]}},
}


def best_s(*contenders: Callable[[], object]) -> list[float]:
    """The least wall time of each, taken in turns."""
    def once(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return [min(times) for times in zip(*([once(work) for work in contenders] for _ in range(TRIES)))]


def plain_tracking(neighbours: list[list[int]], values: Any) -> Any:
    """Gradient tracking on a regular graph for the costs |x - value|^2 / 2, with neither a clock nor a network."""
    weight = 1 / (1 + len(neighbours[0]))
    x, y, last = ([np.zeros_like(value) for value in values] for _ in range(3))
    for _ in range(ROUNDS):
        for i, value in enumerate(values):
            gradient = x[i] - value
            y[i], last[i] = y[i] + gradient - last[i], gradient
        sent_x, sent_y = list(x), list(y)
        for i, senders in enumerate(neighbours):
            mixed_x, mixed_y = weight * sent_x[i], weight * sent_y[i]
            for j in senders:
                mixed_x += weight * sent_x[j]
                mixed_y += weight * sent_y[j]
            x[i], y[i] = mixed_x - STEP * y[i], mixed_y
    return np.array(x)


def algorithm_row(gg: Any, kind: str, size: int) -> tuple[str, str, str, str]:
    values = np.random.default_rng(1).normal(size=(AGENTS, size))
    neighbours = [[(i - 1) % AGENTS, (i + 1) % AGENTS] if kind == "ring" else [j for j in range(AGENTS) if j != i]
                  for i in range(AGENTS)]
    tracking = runpy.run_path(str(ROOT / "examples/python/tracking.py"))["Tracking"]
    scenario = {"topology": {"kind": kind, "agents": AGENTS}, "problem": {"kind": "consensus", "values": values},
                "algorithm": {"kind": tracking, "step": STEP}, "stop": {"error": "none", "rounds": ROUNDS}}
    ours_s, plain_s = best_s(lambda: gg.run(scenario), lambda: plain_tracking(neighbours, values))
    per_round = 1e6 / (AGENTS * ROUNDS)
    return (f"{kind}, {size} parameters", f"{ours_s * per_round:.1f}", f"{plain_s * per_round:.1f}",
            f"{ours_s / plain_s:.2f}")


def built_in_row(gg: Any, name: str) -> tuple[str, str, str, str]:
    def by_command(scenario: Scenario) -> None:
        with tempfile.TemporaryDirectory() as folder:
            execute(COMMAND, "run", write(scenario, folder), "--no-report", "-o", f"{folder}/out")

    def by_package(scenario: Scenario) -> None:
        with tempfile.TemporaryDirectory() as folder:
            gg.run(scenario, f"{folder}/out", report=False, quiet=True).ranking()

    package_s, command_s = best_s(partial(by_package, STUDIES[name]), partial(by_command, STUDIES[name]))
    return name, f"{package_s:.2f}", f"{command_s:.2f}", f"{package_s / command_s:.2f}"


def main() -> None:
    sys.path.insert(0, str(next(BUILD.glob("gossipgrid-*/python"))))
    gg = importlib.import_module("gossipgrid")
    print_table("Built-in methods, in seconds", ("", "gg.run", "command", "ratio"),
                (built_in_row(gg, name) for name in STUDIES))
    small = {"topology": {"agents": 8}, "algorithm": {"kind": "gossip", "step": 0.01}, "stop": {"rounds": 50}}
    times = best_s(lambda: [gg.run(small).result() for _ in range(100)],
                   lambda: [gg.run(small).summary for _ in range(100)])
    print_table("A run of 8 agents and 50 rounds in a loop, in ms", ("with result()", "with summary"),
                [[f"{10 * time_s:.1f}" for time_s in times]])
    print_table("Gradient tracking in Python, in µs per agent and round", ("", "gg.Algorithm", "NumPy loop", "ratio"),
                (algorithm_row(gg, kind, size) for kind, size in (("ring", 10), ("ring", 1000), ("complete", 10))))
