"""The time that figures and report.html take, and the page's size."""

import tempfile
import time
from pathlib import Path

from common import COMMAND, ROOT, Scenario, execute, print_table, write

STUDIES: dict[str, tuple[Scenario, str]] = {
    "1,000 runs: 4 cells x 250 seeds": (
        {"repeats": 250, "sweep": {"topology.kind": ["ring", "grid", "erdos-renyi", "complete"]}},
        "5 s",
    ),
    "1,000 runs: 100 cells x 10 seeds": (
        {
            "topology": {"agents": 16},
            "repeats": 10,
            "sweep": {
                "network.latency": [f"{2**k}ms" for k in range(10)],
                "network.loss": [k / 50 for k in range(10)],
            },
        },
        "5 s",
    ),
    "100,000 agents": (
        {"topology": {"kind": "grid", "agents": 100000}, "problem": {"kind": "consensus"}, "stop": {"rounds": 5}},
        "-",
    ),
}


def measure(name: str, target: str, out: Path, *arguments: object) -> list[str]:
    start = time.perf_counter()
    usage = execute(COMMAND, *arguments, "-j", 2)
    wall_s = time.perf_counter() - start
    page_mb = (out / "report.html").stat().st_size / 1e6
    return [name, target, f"{wall_s:.2f} s", f"{usage.cpu_s:.2f} s", f"{page_mb:.1f} MB"]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "question")
        question = ROOT / "scenarios/question.yaml"
        rows.append(measure("question.yaml: 80 runs and their report", "10 s", out, "run", question, "-o", out))
        for number, (name, (scenario, target)) in enumerate(STUDIES.items()):
            out = Path(folder, str(number))
            execute(COMMAND, "run", write(scenario, folder), "-o", out, "--no-report")
            rows.append(measure(f"report of {name}", target, out, "report", out))
    print_table("Reports, on two cores", ["Work", "Target", "Wall clock", "CPU", "report.html"], rows)
