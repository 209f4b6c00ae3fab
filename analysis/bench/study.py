"""What a sweep of 1,000 short runs costs per run, and what a second worker gains."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

COMMAND = Path(__file__).resolve().parents[2] / "build" / "gossipgrid"
RUNS = 1000
TRIES = 3
SCENARIO = f"""
stop: {{error: none, rounds: 1}}
repeats: {RUNS // 4}
sweep:
  network.latency: [1ms, 5ms, 10ms, 50ms]
"""


def wall_s(folder: Path, output: str, jobs: int) -> float:
    """The whole command, from checking the runs to printing their ranking."""
    start = time.perf_counter()
    arguments = [COMMAND, "run", "sweep.yaml", "--no-report", "-j", str(jobs), "-o", output]
    subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sweep.yaml").write_text(SCENARIO)
        tries = [[wall_s(folder, f"{attempt}-{jobs}", jobs) for jobs in (1, 2)] for attempt in range(TRIES)]
    one_s, two_s = (statistics.median(times) for times in zip(*tries))
    print(f"| Sweep of {RUNS:,} runs of one round, 25 agents | Target | Measured |")
    print("|---|---|---|")
    print(f"| Time per run on one worker, set-up and files included | at most 5 ms | {one_s / RUNS * 1e3:.2f} ms |")
    print(f"| Two workers over one | at least 1.8x | {one_s / two_s:.2f}x |")


if __name__ == "__main__":
    main()
