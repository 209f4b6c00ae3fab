#!/usr/bin/python3
"""Redraws the figures of the MF-DPGM paper from scenarios/paper/, and prints the numbers behind them."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.linalg

ROOT = Path(__file__).resolve().parents[1]
SCENARIOS = ROOT / "scenarios" / "paper"
AXES = {"rounds": ("round", "round"), "seconds": ("time_s", "simulated seconds")}
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00")
LINEAR, LOGARITHMIC = "unset logscale y; set format y '%g'", "set logscale y; set format y '%.0e'"
FLOOR = 1e-12  # relative errors are drawn no lower


class Curve(NamedTuple):
    label: str
    x: np.ndarray
    y: np.ndarray
    style: str = ""


class Panel(NamedTuple):
    title: str
    curves: list[Curve]
    settings: str = ""


def read_csv(path: Path) -> np.ndarray:
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


@dataclass
class Cell:
    """The repeats of one combination of swept values and variant."""

    labels: list[str]
    folders: list[Path]

    def __post_init__(self) -> None:
        self.results = [json.loads((folder / "result.json").read_text()) for folder in self.folders]
        self.traces = [read_csv(folder / "trace.csv") for folder in self.folders]
        self.diverged = sum(result["status"] == "diverged" for result in self.results)

    def median(self, measure: str, axis: str) -> Curve:
        """Of the measure over its start. A diverged run counts as infinite, and an ended one keeps its last value."""
        x = np.linspace(0, np.quantile([trace[axis][-1] for trace in self.traces], 0.25), 41)
        rows = [
            np.full_like(x, np.inf)
            if result["status"] == "diverged"
            else trace[measure][np.searchsorted(trace[axis], x, "right") - 1] / trace[measure][0]
            for result, trace in zip(self.results, self.traces)
        ]
        return Curve("", x, np.maximum(np.median(rows, axis=0), FLOOR))


@dataclass
class Session:
    command: Path
    out: Path
    figures: Path

    def run(self, name: str, *settings: str) -> list[Cell]:
        folder = self.out / name
        options = [word for setting in settings for word in ("--set", setting)]
        command = [self.command, "run", SCENARIOS / f"{name}.yaml", "-o", folder, "--no-report", "--replace"]
        subprocess.run(command + options, check=True, stdout=subprocess.DEVNULL)
        study = json.loads((folder / "study.json").read_text())
        return [
            Cell(
                cell["values"] + ([cell["variant"]] if cell["variant"] else []),
                [folder / "runs" / str(index * study["repeats"] + k) for k in range(study["repeats"])],
            )
            for index, cell in enumerate(study["cells"])
        ]

    def draw(self, name: str, panels: list[Panel], columns: int, settings: str) -> None:
        rows = -(-len(panels) // columns)
        height = 230 * rows + 30
        lines = [
            f"set terminal svg size {(320 if columns > 2 else 420) * columns},{height} font 'sans,11' "
            "noenhanced background 'white'",
            "set border 3; set tics nomirror scale 0.5, 0; set title offset 0, -0.7; set xlabel offset 0, 0.5",
            f"set key at screen 0.5, {1 - 4 / height} center top horizontal maxrows 1 Left reverse samplen 2",
            settings,
            f"set multiplot layout {rows},{columns} title ' '",
        ]
        for panel in panels:
            styles = [
                f"'-' with lines {curve.style or f'lw 1.5 lc rgb {COLOURS[k % 4]!r}'} title '{curve.label}'"
                for k, curve in enumerate(panel.curves)
            ]
            lines += [f"set title '{panel.title}'", panel.settings, "plot " + ", ".join(styles)]
            for curve in panel.curves:
                lines += [f"{x:.5g} {y:.5g}" for x, y in zip(curve.x, curve.y)] + ["e"]
            lines.append("unset key")
        script = "\n".join(lines) + "\n"
        drawn = subprocess.run(["gnuplot"], input=script, text=True, check=True, stdout=subprocess.PIPE)
        (self.figures / f"{name}.svg").write_text(re.sub(r"\s+", " ", drawn.stdout) + "\n")

    def convergence(self, name: str, measure: str, groups: dict[str, dict[str, Cell]], columns: int) -> None:
        """One panel per group, against each axis, and a table of where the curves end."""
        for suffix, (axis, caption) in AXES.items():
            panels = []
            for title, cells in groups.items():
                curves = [cell.median(measure, axis)._replace(label=label) for label, cell in cells.items()]
                flat = min(curve.y.min() for curve in curves) > 0.3
                panels.append(Panel(title, curves, LINEAR if flat else LOGARITHMIC))
            labels = f"set xlabel '{caption}'; set ylabel '{measure} / its start'"
            self.draw(f"{name}-{suffix}", panels, columns, labels)
        tabulate(name, measure, groups)


def tabulate(name: str, measure: str, groups: dict[str, dict[str, Cell]]) -> None:
    print(f"\n{name}: median {measure} at the end, over its start (runs that diverged), and simulated seconds\n")
    names = list(next(iter(groups.values())))
    rows = [[title, *(ending(cell, measure) for cell in cells.values())] for title, cells in groups.items()]
    print_table(["", *names], rows)


def ending(cell: Cell, measure: str) -> str:
    seconds = np.median([result["time_s"] for result in cell.results])
    diverged = f" ({cell.diverged})" if cell.diverged else ""
    return f"{cell.median(measure, 'round').y[-1]:.2g}{diverged}, {seconds:.1f} s"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |")


def grouped(cells: list[Cell], title: str, label: str) -> dict[str, dict[str, Cell]]:
    """Both patterns are filled in from a cell's labels."""
    groups: dict[str, dict[str, Cell]] = {}
    for cell in cells:
        groups.setdefault(title.format(*cell.labels), {})[label.format(*cell.labels)] = cell
    return groups


def by_variant(cells: list[Cell]) -> list[Cell]:
    variants = [cell.labels[-1] for cell in cells]
    return sorted(cells, key=lambda cell: variants.index(cell.labels[-1]))


def rooms(session: Session, name: str, *settings: str) -> None:
    (cell,) = session.run(name, *settings)
    table, trace, result = read_csv(cell.folders[0] / "building.csv"), cell.traces[0], cell.results[0]
    names = [column for column in table.dtype.names if column.startswith("room_")]
    panels, rows = [], []
    for stage in np.unique(table["round"]):
        block = table[table["round"] == stage]
        shown = block[np.r_[0, 1 : len(block) : max(1, len(block) // 100)]]
        seconds = np.interp(stage, trace["round"], trace["time_s"])
        curves = [Curve(room.replace("_", " "), shown["time_h"], shown[room]) for room in names]
        curves.append(Curve("outdoors", shown["time_h"], shown["outdoor_c"], "lc rgb 'black' dt 3"))
        panels.append(Panel(f"trained to round {stage:.0f} ({seconds:.3g} simulated seconds)", curves))
        offsets = np.array([block[room][len(block) // 24 :] for room in names]) - result["target_c"]
        rows.append([f"{stage:.0f}", f"{seconds:.3g}", f"{np.sqrt(np.mean(offsets**2)):.2f}"])
    temperatures = np.array([table[column] for column in (*names, "outdoor_c")])
    span = f"[{np.floor(temperatures.min()) - 1}:{np.ceil(temperatures.max())}]"
    session.draw(name, panels, 2, f"set xlabel 'hours'; set ylabel '°C'; set yrange {span}; set autoscale xfix")
    print(f"\n{name}: {result['status']}, building_cost {result['building_cost']:.4f}\n")
    print_table(["round", "simulated seconds", "RMS distance from the target, °C"], rows)


def theorem_constant(graph: str, n: int) -> float:
    """8 alpha C C' + 20 C' of (4.3), summed over the blocks, for theorem.yaml on a complete graph or a ring."""
    text = (SCENARIOS / "theorem.yaml").read_text()
    given = {key: np.array(json.loads(value)) for key, value in re.findall(r"(?m)^  (\w+): ([\[\d].*[\d]\]*)$", text)}
    g, B, R = float(given["discount"]), given["B"], given["R"]
    identity, root = np.eye(len(B)), np.sqrt(g)
    connectivity = 1 if graph == "complete" else 1 - np.cos(2 * np.pi / n)
    total = 0.0
    for A, Q, share in (
        (given["A"], given["Q"], (n - 1) / n),
        (given["A"] + given["A_mean"], given["Q"] + given["Q_mean"], 1 / n),
    ):
        X = share / (1 - g) * identity
        P, S = scipy.linalg.solve_discrete_lyapunov(root * A.T, Q), scipy.linalg.solve_discrete_lyapunov(root * A, X)
        best_P = scipy.linalg.solve_discrete_are(root * A, root * B, Q, R)
        best_F = A - B @ np.linalg.solve(R + g * B.T @ best_P @ B, g * B.T @ best_P @ A)
        best_S = scipy.linalg.solve_discrete_lyapunov(root * best_F, X)
        alpha = np.linalg.norm(best_S, 2) / (share**2 * np.linalg.norm(R, -2))
        beta = 2 * np.linalg.norm(R + g * B.T @ P @ B, 2) * np.linalg.norm(S, 2)
        C = 3 * beta * 80 * max(beta, 1) / connectivity  # 3 n tau^2 beta, on a regular graph
        C_prime = np.trace((P - best_P) @ X) + 2 * np.sum((2 * g * B.T @ P @ A @ S) ** 2) / beta
        total += 8 * alpha * C * C_prime + 20 * C_prime
    return total


def theorem(session: Session) -> None:
    panels, rows = [], []
    for cell in session.run("theorem"):
        trace, graph = cell.traces[0][1:], cell.labels[0]
        t, epsilon = trace["round"], trace["epsilon"]
        constant = theorem_constant(graph, cell.results[0]["agents"])
        shown = np.unique(np.searchsorted(t, np.geomspace(1, t[-1], 80)).clip(0, len(t) - 1))
        curves = [Curve("measured", t[shown], epsilon[shown]), Curve("bound", t[shown], constant / t[shown])]
        panels.append(Panel(graph, curves))
        figures = (constant, np.max(t * epsilon), constant / cell.traces[0]["epsilon"][0], epsilon[-1] / epsilon[0])
        rows.append([graph, *(f"{figure:.2g}" for figure in figures), f"{t[-1]:.0f}"])
    axes = "set logscale xy; set format y '%.0e'; set xlabel 'round'; set ylabel 'epsilon'"
    session.draw("theorem", panels, 2, axes)
    print("\ntheorem\n")
    header = ["graph", "bound x t", "largest epsilon x t", "round at which the bound falls to the start"]
    print_table([*header, "last epsilon / first", "rounds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--command", type=Path, default=ROOT / "build" / "gossipgrid", help="the gossipgrid to run")
    parser.add_argument("--out", type=Path, default=Path("results/paper"), help="the folder for the runs")
    parser.add_argument("--figures", type=Path, help="the folder for the figures (default: figures, under --out)")
    parser.add_argument("--weather", type=Path, help="a table of times and temperatures for Figure 4")
    given = parser.parse_args()
    session = Session(given.command, given.out, given.figures or given.out / "figures")
    session.figures.mkdir(parents=True, exist_ok=True)

    graphs = grouped(by_variant(session.run("figure1")), "{2} weights, d = {0}", "{1}")
    session.convergence("figure1", "epsilon", graphs, 3)
    session.convergence("figure2a", "epsilon", grouped(session.run("figure2a"), "{1} weights", "{0} agents"), 2)
    session.convergence("figure2b", "error", grouped(session.run("figure2b"), "heterogeneity {0}", "{1}"), 2)
    tabulate("algorithm1", "error", grouped(session.run("algorithm1"), "sampled gradients", "{0}"))
    rooms(session, "figure3")
    weather = given.weather and json.dumps(str(given.weather.resolve()), ensure_ascii=False)
    rooms(session, "figure4", *([f"problem.weather={weather}"] if weather else []))
    theorem(session)
    print(f"\nThe figures are in {session.figures}")


if __name__ == "__main__":
    main()
