"""Timing gossipgrid and the plain SimGrid baseline."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterable, NamedTuple, Sequence

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GOSSIPGRID_BUILD", ROOT / "build"))
COMMAND = BUILD / "gossipgrid"

Scenario = dict[str, Any]


class Usage(NamedTuple):
    """Of a process and all its children."""

    cpu_s: float
    peak_mb: float
    output: str


class Timed(NamedTuple):
    cpu_s: float
    peak_mb: float
    result: dict[str, Any]

    @property
    def us_per_agent_round(self) -> float:
        return 1e6 * self.cpu_s / (self.result["agents"] * self.result["rounds"])


def execute(*arguments: object) -> Usage:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen([str(a) for a in arguments], stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise RuntimeError(f"{arguments} failed:\n{err.read()}")
        return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read())


def write(scenario: Scenario, folder: str) -> Path:
    path = Path(folder, "scenario.yaml")
    path.write_text(json.dumps(scenario))
    return path


def time_run(scenario: Scenario, tries: int = 3) -> Timed:
    """The whole `gossipgrid run --no-report` process, at its fastest of several tries."""
    timings = []
    for _ in range(tries):
        with tempfile.TemporaryDirectory() as folder:
            usage = execute(COMMAND, "run", write(scenario, folder), "-o", f"{folder}/out", "--no-report")
            result = json.loads(Path(folder, "out/runs/0/result.json").read_text())
        timings.append(Timed(usage.cpu_s, usage.peak_mb, result))
    return min(timings, key=lambda timed: timed.cpu_s)


def time_baseline(scenario: Scenario, rounds: int, tries: int = 3) -> float:
    """Microseconds per agent and round of baseline.c on the scenario's platform, graph, messages and jitter.

    Its start-up and its loading of the platform are left out, and it uses SimGrid's faster, lazy solver.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = write({**scenario, "stop": {"rounds": 0}}, folder)
        facts = json.loads(execute(COMMAND, "check", path, "--json").output)
        execute(COMMAND, "export", path, "-o", f"{folder}/xml")
        execute(COMMAND, "run", path, "-o", f"{folder}/out", "--no-report")
        arguments = ("--cfg=network/optim:Lazy", f"{folder}/xml/platform.xml", f"{folder}/xml/deployment.xml", f"{folder}/out/runs/0/edges.csv",
                     rounds, 1e6, scenario.get("compute", {}).get("jitter", 0), facts["message_bytes"])
        cpu_s = min(float(execute(BUILD / "baseline", *arguments).output.split()[1]) for _ in range(tries))
    return 1e6 * cpu_s / (facts["agents"] * rounds)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(str(cell) for cell in row)} |", flush=True)
