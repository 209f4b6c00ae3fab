"""How much sooner a designed overlay is than the best family, and than the designs of the cross-silo literature.

Run it as `design.py [MAP...]` to use other map files in place of the drawn ones.
"""

import csv
import json
import math
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Sequence

from common import COMMAND, Scenario, execute, print_table, write

SEED = 4711
SITES = [30, 40]
# The design has seen neither these seeds nor, unlike its confirmation, chosen between candidates on them.
FRESH = {"seed": 501, "repeats": 6}
LITERATURE = ["star", "star at the best hub", "mst", "shortest-ring", "directed shortest-ring"]
BOUND_BY: dict[str, Scenario] = {
    "core links": {"bandwidth": "1Gbps", "access": "10Gbps", "model_size": "40Mb"},
    "access links": {"bandwidth": "100Gbps", "access": {"lognormal": ["100Mbps", 1]}, "seed": 1, "model_size": "40Mb"},
    "latency": {"bandwidth": "10Gbps", "access": "10Gbps"},
}


class Outcome(NamedTuple):
    family: str
    over_family: float
    over_literature: float  # The confirmation cuts slow families off, so this can be a lower bound.
    runs: int
    cpu_s: float
    wall_s: float


def draw_map(sites: int, path: Path) -> Path:
    """Clustered cities, joined where no third lies in the circle between them, less some of the longer links."""
    draw = random.Random(SEED + sites)
    centres = [(draw.uniform(-12, 12), draw.uniform(-20, 20)) for _ in range(5)]
    points = [(draw.gauss(y, 4), draw.gauss(x, 4)) for y, x in draw.choices(centres, k=sites)]
    lines = [f'node [ id {i} label "site {i}" latitude {y} longitude {x} ]' for i, (y, x) in enumerate(points)]
    for i, a in enumerate(points):
        for j, b in enumerate(points[:i]):
            others = [(math.dist(a, c), math.dist(b, c)) for c in points if c not in (a, b)]
            is_needed = all(max(pair) >= math.dist(a, b) for pair in others)
            if is_needed or (all(math.hypot(*pair) >= math.dist(a, b) for pair in others) and draw.random() < 0.7):
                lines.append(f"edge [ source {j} target {i} ]")
    path.write_text("graph [\n" + "\n".join(lines) + "\n]\n")
    return path


def fresh_time_s(scenario: Path, folder: str, *settings: str) -> float:
    """The geometric mean over the fresh seeds."""
    options = [f"--set={setting}" for setting in (*settings, *(f"{key}={value}" for key, value in FRESH.items()))]
    execute(COMMAND, "run", scenario, "-o", f"{folder}/fresh", "--no-report", "--replace", *options)
    with open(f"{folder}/fresh/summary.csv") as summary:
        rows = list(csv.DictReader(summary))
    return statistics.geometric_mean(float(row["time_s"]) if row["status"] == "converged" else math.inf for row in rows)


def measure(map_file: Path, network: Scenario) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        scenario = write({"network": {"kind": "map", "path": str(map_file), **network}}, folder)
        start_s = time.monotonic()
        usage = execute(COMMAND, "design", scenario, "-o", folder, "--json")
        wall_s = time.monotonic() - start_s
        found = json.loads(usage.output)
        rows = {row["name"]: row for row in found["ranking"]}
        families = [row for row in found["ranking"] if row["name"] != "design"][:2]
        family_s, family = min((fresh_time_s(scenario, folder, f"topology={row['topology']}"), row["name"])
                               for row in families)
        design_s = fresh_time_s(Path(folder, "best.yaml"), folder)
    literature = min(rows[name]["ratio"] or rows[name].get("at_least", math.inf) for name in LITERATURE if name in rows)
    return Outcome(family, family_s / design_s, literature, found["runs"], usage.cpu_s, wall_s)


def main(files: Sequence[str] = ()) -> None:
    outcomes = []

    def row(path: Path, bound_by: str) -> list[object]:
        outcome = measure(path, BOUND_BY[bound_by])
        outcomes.append(outcome)
        return [path.stem, bound_by, outcome.family, f"{outcome.over_family:.2f}", f"{outcome.over_literature:.1f}",
                outcome.runs, f"{outcome.cpu_s:.0f}", f"{outcome.wall_s:.0f}"]

    with tempfile.TemporaryDirectory() as folder:
        maps = [Path(name).resolve() for name in files] or [draw_map(n, Path(folder, f"drawn-{n}.gml")) for n in SITES]
        print_table("Designed overlays", ["Map", "Bound by", "Best family", "Gain over it",
                                          "Over star, tree and tour", "Runs", "CPU s", "Wall s"],
                    (row(path, bound_by) for path in maps for bound_by in BOUND_BY))
    gains = [outcome.over_family for outcome in outcomes]
    print(f"\nOver the best family: {statistics.geometric_mean(gains):.2f} on average, and {min(gains):.2f} at least. "
          f"Over the literature: {statistics.geometric_mean(one.over_literature for one in outcomes):.1f} on average.")


if __name__ == "__main__":
    main(sys.argv[1:])
