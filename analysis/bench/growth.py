"""What growing and packing a study cost, and how often `repeats: auto` names a winner among identical cells."""

import json
import tempfile
from pathlib import Path

from common import COMMAND, Scenario, execute, print_table, write

REPEATS = 100
KINDS = ["ring", "grid", "complete", "star"]
STUDIES = 100
MOST_SEEDS = 27


def cpu_s(scenario: Scenario, folder: str, output: str, *options: str) -> float:
    return execute(COMMAND, "run", write(scenario, folder), "--no-report", "-o", f"{folder}/{output}", *options).cpu_s


def size_row(name: str, output: Path, runs: int) -> tuple[str, int, str]:
    files = [path for path in output.rglob("*") if path.is_file()]
    return name, len(files), f"{sum(path.stat().st_blocks for path in files) * 512 / runs / 1e3:.1f}"


def measure_growth() -> None:
    study: Scenario = {"repeats": REPEATS, "sweep": {"topology.kind": KINDS}}
    runs = REPEATS * len(KINDS)
    with tempfile.TemporaryDirectory() as folder:
        fresh_s, packed_s = cpu_s(study, folder, "plain"), cpu_s(study, folder, "packed", "--pack")
        sizes = [size_row(name, Path(folder, name), runs) for name in ("plain", "packed")]
        steps = [("fresh", fresh_s), ("fresh, packed", packed_s), ("again", cpu_s(study, folder, "plain")),
                 ("one more repeat", cpu_s({**study, "repeats": REPEATS + 1}, folder, "plain")),
                 ("going back", cpu_s(study, folder, "plain"))]
    print_table(f"A study of {runs} default runs", ("", "CPU seconds"), [(name, f"{s:.2f}") for name, s in steps])
    print_table("Its folder", ("", "files", "kB on disk per run"), sizes)


def names_a_winner(study: int) -> bool:
    """Two variants that differ only in their seeds, which no two studies share."""
    first_seed = 1 + 2 * MOST_SEEDS * study
    scenario: Scenario = {
        "topology": {"agents": 4},
        "problem": {"kind": "consensus"},
        "compute": {"jitter": 0.3},
        "repeats": {"most": MOST_SEEDS},
        "variants": {"a": {"seed": first_seed}, "b": {"seed": first_seed + MOST_SEEDS}},
    }
    with tempfile.TemporaryDirectory() as folder:
        cpu_s(scenario, folder, "out", "--pack")
        return bool(json.loads(Path(folder, "out/study.json").read_text())["sequential"]["clear"])


def main() -> None:
    measure_growth()
    print_table(f"repeats: auto on two identical cells, up to {MOST_SEEDS} seeds", ("studies", "false winners"),
                [(STUDIES, sum(names_a_winner(study) for study in range(STUDIES)))])
