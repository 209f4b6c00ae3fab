#!/usr/bin/python3
"""Measures which algorithms stay exact under loss, asynchrony and crashes, and writes the tables in docs/.

Run it after ./dev build. Name pages, such as baselines.md, to measure only their tables.
"""
import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "build" / "gossipgrid"

SEEDS = 5
DISTANCE = "1e-8"
ROUNDS = 50_000
ALGORITHMS = {
    "algorithms.md": ["mf-dpgm", "mf-dpgm-paper", "centralized", "extra", "nids", "gradient-tracking", "push-pull",
                      "asy-sonata", "admm-tracking", "gossip", "dgd", "dsa", "sgp", "ad-psgd", "choco-sgd"],
    "baselines.md": ["exact-diffusion", "atc-tracking", "k-gt", "led", "proxskip", "dlm", "lt-admm", "relay-sgd",
                     "all-reduce", "scaffold", "chebyshev-gossip", "event-gossip", "fedavg", "fedprox", "fedadam",
                     "fedbuff"],
}
NETWORKS: dict[str, dict[str, object]] = {
    "Perfect": {},
    "10% loss": {"network": {"loss": 0.1}},
    "Loss, resent": {"network": {"loss": 0.1, "on_loss": "resend"}},
    "Asynchrony": {"schedule": {"kind": "async"}, "compute": {"jitter": 0.5, "slowdown": {"4": 3}}},
    "Pause": {"faults": [{"agent": 4, "from": "0.1s", "until": "1s"}]},
    "Blank restart": {"faults": [{"agent": 4, "from": "0.1s", "until": "1s", "restart": "blank"}]},
    "Crash": {"faults": [{"agent": 4, "from": "0.1s"}]},
}
CAPTION = f"""`analysis/robustness.py` measured this table: least squares on a 3 x 3 grid, default settings, {SEEDS} seeds.
"Exact" means that every run came within {DISTANCE} of the optimum in {ROUNDS:,} rounds. A number is the median distance
at the end. "Resent" is the same loss with `on_loss: resend`. Asynchrony has 50% jitter and an agent 3 times slower.
The centre agent pauses or restarts blank from 0.1 s to 1 s, or crashes for good at 0.1 s."""


def measure(algorithm: str, network: dict[str, object]) -> list[dict[str, str]]:
    """Returns a row for each seed, or none if the algorithm refuses the network."""
    scenario = {
        "topology": {"kind": "ring" if algorithm == "all-reduce" else "grid", "agents": 9},
        "problem": {"kind": "least-squares"},
        "algorithm": {"kind": algorithm},
        "stop": {"distance": DISTANCE, "rounds": ROUNDS},
        "repeats": SEEDS,
        **network,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "scenario.json").write_text(json.dumps(scenario))
        done = subprocess.run([COMMAND, "run", folder / "scenario.json", "-o", folder / "out", "--no-report"],
                              capture_output=True, text=True)
        if done.returncode == 2 and f" {algorithm} " in done.stderr:
            return []
        done.check_returncode()
        with open(folder / "out" / "summary.csv", newline="") as summary:
            return list(csv.DictReader(summary))


def verdict(runs: list[dict[str, str]]) -> str:
    if not runs:
        return "refused"
    statuses = [run["status"] for run in runs]
    if "failed" in statuses:
        raise RuntimeError(f"a run failed: {runs}")
    for status, word in (("diverged", "diverges"), ("converged", "exact")):
        count = statuses.count(status)
        if count == len(runs):
            return f"**{word}**" if word == "exact" else word
        if count:
            return f"{word} in {count} of {len(runs)}"
    return f"{statistics.median(float(run['distance']) for run in runs):.2g}"


def write_table(name: str) -> None:
    path = ROOT / "docs" / name
    lines = ["| Algorithm | " + " | ".join(NETWORKS) + " |", "|---" * (len(NETWORKS) + 1) + "|"]
    for algorithm in ALGORITHMS[name]:
        cells = [verdict(measure(algorithm, network)) for network in NETWORKS.values()]
        lines.append(f"| `{algorithm}` | " + " | ".join(cells) + " |")
        print(lines[-1], flush=True)
    table = "\n".join(lines)
    page, found = re.subn(r"(<!-- robustness:begin -->\n).*(<!-- robustness:end -->)",
                          lambda marks: f"{marks[1]}{table}\n\n{CAPTION}\n{marks[2]}",
                          path.read_text(encoding="utf-8"), flags=re.DOTALL)
    if not found:
        raise RuntimeError(f"{path} has lost the table's marks")
    path.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    for page_name in sys.argv[1:] or ALGORITHMS:
        write_table(page_name)
