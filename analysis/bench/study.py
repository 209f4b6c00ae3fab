"""What a sweep of 1,000 short runs costs per run, and what a second worker gains."""

import tempfile
import time
from pathlib import Path

from common import COMMAND, Scenario, execute, print_table, write

RUNS = 1000
TRIES = 3
SWEEP: Scenario = {
    "stop": {"error": "none", "rounds": 1},
    "repeats": RUNS // 4,
    "sweep": {"network.latency": ["1ms", "5ms", "10ms", "50ms"]},
}


def wall_s(scenario: Path, output: str, jobs: int) -> float:
    """The whole command, from checking the runs to printing their ranking."""
    start = time.perf_counter()
    execute(COMMAND, "run", scenario, "--no-report", "-j", jobs, "-o", output)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scenario = write(SWEEP, folder)
        tries = [[wall_s(scenario, f"{folder}/{attempt}-{jobs}", jobs) for jobs in (1, 2)] for attempt in range(TRIES)]
    one_s, two_s = (min(times) for times in zip(*tries))
    print_table(f"A sweep of {RUNS:,} runs of one round, 25 agents", ("", "target", "measured"),
                [("time per run on one worker, set-up and files included", "at most 5 ms", f"{one_s / RUNS * 1e3:.2f} ms"),
                 ("two workers over one", "at least 1.8x", f"{one_s / two_s:.2f}x")])
