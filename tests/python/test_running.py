"""Scenarios in, DataFrames out."""

import json
import os
import signal
import threading
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, TINY, command

import gossipgrid as gg

# A round takes 1 ms, the latency, and 1 ms for the message.
TIMED = {"topology": {"agents": 4}, "network": {"message_size": "1kB", "bandwidth": "1MBps"},
         "stop": {"error": "none", "rounds": 10}}


def test_results_are_those_of_the_command():
    scenario = {**TIMED, "repeats": 2, "sweep": {"network.latency": ["10ms", "30ms"]}}
    Path("s.yaml").write_text(json.dumps(scenario))
    assert command("run", "s.yaml", "-o", "r", "--no-report").returncode == 0
    stored = pd.read_csv("r/summary.csv", float_precision="round_trip")
    for results in gg.run(scenario), gg.run(Path("s.yaml")), gg.open("r"), gg.run(scenario, "p", report=False):
        pd.testing.assert_frame_equal(results.summary, stored)
        pd.testing.assert_frame_equal(results.trace(3), pd.read_csv("r/runs/3/trace.csv", float_precision="round_trip"))
    assert list(results.summary.time_s) == pytest.approx([0.12, 0.12, 0.32, 0.32])
    assert len(results.result(0)["optimum"]) == 18 and len(results.table(0, "agents")) == 4
    assert set(results.traces().groupby("network.latency").run.nunique()) == {2}


def test_bad_input_has_the_commands_message():
    Path("s.yaml").write_text("network:\n  latancy: 1ms\n")
    with pytest.raises(ValueError) as raised:
        gg.run("s.yaml")
    assert isinstance(raised.value, gg.BadInput) and str(raised.value) == command("run", "s.yaml").stderr.strip()
    for scenario, message in ({"seed": object()}, "seed is <object"), ([], "a dict or a path"), ("no.yaml", "no.yaml"):
        with pytest.raises(gg.BadInput, match=message):
            gg.check(scenario)
    with pytest.raises(gg.BadInput, match="no run 1"):
        gg.run(TINY).trace(1)


def test_check_and_set():
    facts = gg.check(gg.example("demo"), set={"topology.agents": 6, "sweep": None, "topology.kind": "ring"})
    assert (facts["agents"], facts["edges"]) == (6, 6)
    assert any(entry["kind"] == "ring" for entry in gg.catalog())


def test_crossover_finds_the_latency_that_fits_the_limit():
    scenario = {"topology": {"agents": 4}, "problem": {"kind": "consensus", "values": [1, 1, 1, 1]}, "repeats": 2,
                "algorithm": {"kind": "gossip", "step": 0.1}, "stop": {"error": 1e-6, "time": "10s"}}
    rounds = gg.run(scenario).result(0)["rounds"]
    found = gg.crossover(scenario, "network.latency", "10ms", "1s")
    assert found["value"] == pytest.approx(10 / rounds, rel=0.05)
    with pytest.raises(gg.BadInput, match="latncy"):
        gg.crossover(scenario, "network.latncy", "10ms", "1s")


def test_design_gives_the_commands_answer():
    scenario = {"topology": {"agents": 5}, "problem": {"kind": "consensus"}}
    Path("s.yaml").write_text(json.dumps(scenario))
    expected = json.loads(command(*"design s.yaml -o a --budget 40 --max-degree 3 --json".split()).stdout)
    found = gg.design(scenario, "b", budget=40, max_degree=3, quiet=True)
    assert (found["runs"], found["ranking"]) == (expected["runs"], expected["ranking"])
    assert gg.run("b/best.yaml").result(0)["status"] == "converged"


def test_arrays_are_values_matrices_and_sweeps():
    values = np.arange(8.0).reshape(4, 2)
    results = gg.run({"topology": {"agents": np.int64(4)}, "problem": {"kind": "consensus", "values": values},
                      "stop": {"rounds": 3}, "sweep": {"network.loss": np.linspace(0, 0.2, 3)}})
    assert results.result(2)["optimum"] == [3, 4] and list(results.summary["network.loss"]) == [0, 0.1, 0.2]
    large = np.random.default_rng(1).normal(size=(4, 3000))
    optimum = gg.check({**TINY, "problem": {"kind": "consensus", "values": large}})["optimum"]
    assert optimum == pytest.approx(large.mean(axis=0), abs=1e-12)


@pytest.mark.parametrize("form", ["named", "numbered", "array"])
def test_tables_stand_for_files(form):
    rows = np.random.default_rng(1).normal(size=(40, 2))
    table = pd.DataFrame({"a": rows[:, 0], "b": rows[:, 1], "y": rows @ [2, -1]}).sample(frac=1, random_state=1)
    data = {"named": table, "numbered": pd.DataFrame(table.to_numpy()), "array": table.to_numpy()}[form]
    problem = {"kind": "least-squares", "path": data, "standardize": False, "regularization": 0}
    assert gg.check({**TINY, "problem": problem}, quiet=True)["optimum"][:2] == pytest.approx([2, -1])


def test_graphs_keep_their_names_and_latencies():
    graph = nx.Graph(name="two towns")
    graph.add_edge((0, 1), "Zürich", latency_ms=np.float64(40), note=None)
    scenario = {**TIMED, "topology": graph}
    results = gg.run(scenario, "r", report=False)
    assert results.summary.time_s[0] == pytest.approx(10 * 0.042)
    assert list(results.table(0, "agents").label) == ["(0, 1)", "Zürich"]
    assert "already holds 1 of" in gg.run(scenario, "r", report=False).notes[-1]
    assert "already holds 1 of" in command("run", "r/scenario.yaml", "-o", "r", "--no-report").stderr
    swept = gg.run({"stop": {"rounds": 1}, "sweep": {"topology": [nx.cycle_graph(5), nx.complete_graph(4)]}})
    assert list(swept.summary.edges) == [5, 6]


def test_a_labelled_matrix_is_matched_by_name():
    graph = nx.path_graph(["a", "b"])
    latency = pd.DataFrame([[0, 0, 5], [0, 0, 20], [5, 20, 0]], index=["c", "b", "a"], columns=["c", "b", "a"])
    network = {**TIMED["network"], "latency": {"matrix": latency, "unit": "ms"}}
    assert gg.run({**TIMED, "topology": graph, "network": network}).summary.time_s[0] == pytest.approx(10 * 0.022)


def test_folders_of_every_kind_open_merge_and_compare():
    old = gg.open(ROOT / "tests/cases/format-1")
    assert list(old.summary.time_s) == pytest.approx([0.036, 0.096]) and len(old.trace(1)) > 3
    gg.run(TINY, "a", report=False, pack=True)
    gg.run({**TINY, "seed": 2}, "b", report=False)
    assert list(gg.merge(["a", "b"], "m", report=False).summary.seed) == [1, 2]
    assert len(gg.open("m").trace(1)) > 5
    assert list(gg.compare(["a", "b"]).summary.variant) == ["a", "b"]


def test_results_show_and_plot():
    import matplotlib
    matplotlib.use("Agg")
    results = gg.run({**TINY, "repeats": 2, "variants": {"<b>$": {}, "slow": {"network.latency": "1s"}}})
    assert "slow" in repr(results) and "<table" in results._repr_html_() and "<b>" not in results._repr_html_()
    axes = results.plot("round")
    assert len(axes.lines) == 4 and list(axes.lines[3].get_ydata()) == list(results.trace(3).error)
    assert results.plot(ax=axes) is axes
    axes.figure.savefig("plot.png")


def test_the_kept_helper_follows_the_current_folder_and_survives_a_fork():
    for folder in "one", "two":
        os.mkdir(folder)
        os.chdir(folder)
        gg.run(TINY, "r", report=False)
        assert Path("r/summary.csv").exists()
    child = os.fork()
    if child == 0:
        os._exit(len(gg.run({**TINY, "repeats": 3})))
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3 and len(gg.run(TINY)) == 1


def interrupt_when(holds):
    def watch():
        while not holds():
            threading.Event().wait(0.01)
        os.kill(os.getpid(), signal.SIGINT)
    threading.Thread(target=watch, daemon=True).start()


def test_ctrl_c_keeps_the_finished_runs():
    interrupt_when(Path("r/runs/0").exists)
    with pytest.raises(KeyboardInterrupt) as raised:
        gg.run({**TINY, "sweep": {"stop.rounds": [1, 1e12]}}, "r", jobs=1)
    assert raised.value.results.runs == [0] == gg.open("r").runs and gg.last() is raised.value.results
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler and len(gg.run(TINY)) == 1


def test_ctrl_c_ends_a_set_up_that_hangs():
    class Hanging(gg.Problem):
        measures = {"loss": "min"}
        gradient = measure = print

        def setup(self):
            Path("started").touch()
            signal.pause()

    interrupt_when(Path("started").exists)
    with pytest.raises(KeyboardInterrupt):
        gg.run({"problem": Hanging})
