"""Checks that two builds give the same result files, on seeded random scenarios.

    analysis/compare.py OTHER_COMMAND [COUNT [FIRST_SEED]]

`./dev compare COMMIT` builds the other command. Use it after a change that should alter no result.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Section = dict[str, Any]

ALGORITHMS = [
    "mf-dpgm", "mf-dpgm-paper", "gossip", "centralized", "dsa", "dgd", "extra", "nids", "gradient-tracking", "sgp",
    "push-pull", "asy-sonata", "admm-tracking", "ad-psgd", "choco-sgd",
]
PROBLEMS: list[Section] = [
    {"states": 2},
    {"states": 2, "gradient": "reinforce", "paths": 8},
    {"states": 2, "gradient": "reinforce", "paths": 8, "rollouts": "shared"},
    {"kind": "consensus", "dimension": 5},
    {"kind": "least-squares", "rows": 90, "dimension": 5},
    {"kind": "least-squares", "rows": 90, "dimension": 3, "batch": 2},
    {"kind": "logistic", "rows": 90, "dimension": 3},
    {"kind": "td0"},
]
GRAPHS = ["ring", "complete", "star", "grid", "path", "erdos-renyi", "cycle", "random-peer", "one-peer-exponential"]
PLATFORMS = ["cluster", "two-sites", "wide-area", "flaky-edge"]


def random_network(dice: random.Random) -> Section:
    network: Section = dice.choice([
        {},
        {"latency": 0},
        {"latency": {"uniform": [0, "20ms"]}, "bandwidth": {"uniform": ["1Mbps", "9Mbps"]}},
        {"transport": "flows"},
        {"kind": "access"},
        {"kind": "access", "latency": {"uniform": [0, "20ms"]}, "uplink": {"uniform": ["1Mbps", "9Mbps"]}},
        {"kind": dice.choice(["links", "access"]), "simgrid": {"network/model": "LV08"}},
        {"platform": str(ROOT / "platforms" / f"{dice.choice(PLATFORMS)}.xml")},
        {"platform": str(ROOT / "platforms" / "flaky-edge.xml"), "restart": dice.choice(["state", "blank"])},
    ])
    network |= dice.choice([{}, {}, {"loss": 0.2}, {"loss": {"uniform": [0, 0.5]}}, {"loss": 0.2, "burst_length": 4}])
    network |= dice.choice([{}, {}, {"delay": "2ms"}, {"delay": {"exponential": "5ms"}}])
    network |= dice.choice([{}, {}, {"on_loss": "resend"}])
    return network | dice.choice([{}, {}, {"message_size": "1250B"}, {"message_size": "4kB"}])


def random_fault(dice: random.Random, agents: int) -> Section:
    """Whole milliseconds make events coincide, and the rest fall in mid-transfer and mid-compute."""
    start = dice.choice([dice.randint(1, 300), dice.uniform(0, 300)])
    agent = dice.randrange(agents)
    what: list[Section] = [{"agent": agent, "restart": dice.choice(["state", "blank"])}, {"partition": [agent]},
                           {"edge": "all"}, {"agent": "all"}, {"agent": "server"}, {"host": f"agent-{agent}"}]
    when: list[Section] = [{"until": f"{start + dice.randint(1, 200)}ms"}, {}, {"mttf": "200ms", "mttr": "20ms"}]
    return dice.choices(what, [6, 3, 2, 2, 1, 1])[0] | {"from": f"{start}ms"} | dice.choice(when)


def random_scenario(seed: int) -> Section:
    dice = random.Random(seed)
    agents = dice.randint(2, 9)
    algorithm: Section = {"kind": ALGORITHMS[seed % len(ALGORITHMS)]}
    algorithm |= dice.choice([{}, {}, {}, {"local_steps": 3}, {"compression": {"kind": "quantize", "bits": 6}}])
    return {
        "seed": seed,
        "topology": {"kind": dice.choice(GRAPHS), "agents": agents},
        "problem": dice.choice(PROBLEMS),
        "algorithm": algorithm,
        "network": random_network(dice),
        "compute": {"time": dice.choice(["2ms", "30ms"]), "jitter": dice.choice([0, 0.4]),
                    "slowdown": dice.choice([1, {"1": 10}, {"uniform": [1, 3]}])},
        "schedule": dice.choice([{}, {}, {"kind": "async"}, {"kind": "bounded"}, {"timeout": "4ms"},
                                 {"timeout": "6ms", "late": "discard"}, {"timeout": "none"}]),
        "faults": [random_fault(dice, agents) for _ in range(dice.choice([0, 0, 1, 3]))],
        "stop": dice.choice([{"rounds": 60}, {"rounds": 1500, "time": "20s"}, {"relative_error": 0.01, "rounds": 300},
                             {"distance": 1e-3, "rounds": 300}]),
    }


def results_of(command: str, scenario: Path, folder: Path) -> dict[str, bytes] | None:
    """The run's files and the summary, or None if the scenario is refused."""
    arguments = ["timeout", "-s", "KILL", "20", command, "run", str(scenario), "-o", str(folder), "--no-report"]
    status = subprocess.run(arguments, capture_output=True).returncode
    if status < 0:
        print(f"{command} does not end: {scenario.read_text()}", flush=True)
    files = [folder / "summary.csv", *folder.glob("runs/0/[a-z]*")]
    return None if status == 2 else {file.name: file.read_bytes() for file in files if file.exists()}


def main() -> int:
    other = sys.argv[1]
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 500
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    valid = different = 0
    while valid < count:
        scenario = json.dumps(random_scenario(seed))
        seed += 1
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "scenario.yaml")
            path.write_text(scenario)
            theirs = results_of(other, path, Path(folder, "theirs"))
            ours = results_of(str(ROOT / "build/gossipgrid"), path, Path(folder, "ours"))
        valid += theirs is not None
        if ours != theirs:
            different += 1
            names = [name for name in ours | theirs if ours.get(name) != theirs.get(name)] if ours and theirs else []
            print(f"{', '.join(names) or 'a refusal'}: {scenario}", flush=True)
    print(f"{valid} valid scenarios, {different} different")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
