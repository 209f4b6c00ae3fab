"""The package's functions. Each is one call of the library."""

import ctypes
import os
from typing import Any, Iterable, Mapping, Optional, Sequence, Union

from ._library import BadInput, DesignOptions, Failure, Options, call, find_beside, lib
from ._members import EXCEPTION_MARK
from ._results import Results
from ._scenario import Path, Plugin, Scenario, Source, take_facts
from ._watch import Watch

_last: Optional[Results] = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a study. `results` has the runs that had finished, as does `gossipgrid.last()`."""

    __module__ = "gossipgrid"

    def __init__(self, results: Results) -> None:
        super().__init__(f"gossipgrid.last() has the {len(results.runs)} of {len(results)} runs that had finished")
        self.results = results


class RunFailed(Failure):
    """A Python algorithm or problem raised an exception. The message has its traceback, and `results` all runs."""

    __module__ = "gossipgrid"

    def __init__(self, message: str, results: Results) -> None:
        super().__init__(message)
        self.results = results


def last() -> Optional[Results]:
    """The results of the latest study that ended with `Interrupted` or `RunFailed`."""
    return _last


def _options(watch: Watch, out: Optional[Path], jobs: Optional[int], **fields: object) -> Options:
    return Options(folder=None if out is None else os.fsencode(out), jobs=jobs or 0, observer=watch.observer, **fields)


def _conclude(handle: int, out: Optional[Path], watch: Watch) -> Results:
    global _last
    results = Results(handle, None if out is None else os.fspath(out), watch.notes)
    if watch.interrupted:
        _last = results
        raise Interrupted(results)
    return results


def _ask(watch: Watch, function: Any, *arguments: object) -> dict[str, Any]:
    facts = take_facts(call(function, *arguments))
    if watch.interrupted:
        raise KeyboardInterrupt
    return facts


def run(scenario: Source, out: Optional[Path] = None, *, set: Optional[Mapping[str, Any]] = None,
        plugins: Iterable[Plugin] = (), jobs: Optional[int] = None, report: bool = True, replace: bool = False,
        pack: bool = False, shard: Optional[tuple[int, int]] = None, only: Optional[int] = None,
        quiet: bool = False) -> Results:
    """Runs a scenario on all cores, as `gossipgrid run` does.

    scenario: a dict, or the path of a YAML file. A dict takes NumPy arrays, DataFrames and NetworkX graphs wherever a
        scenario takes a file, and subclasses of Algorithm and Problem wherever it takes their kind.
    out: a result folder, whose stored runs are reused. Without one, the results stay in memory.
    set: changes by dotted keys, such as {"network.latency": "50ms"}.
    plugins: paths of .so or .py files, or classes that the scenario names by their names.
    jobs: processes at a time.
    report: whether to draw figures/ and report.html in `out`.
    replace, pack: as --replace and --pack.
    shard, only: as --shard I/N for the pair (I, N), and as --run.
    quiet: shows neither notes nor progress.

    Raises BadInput before any run starts, RunFailed after the others have ended, and Interrupted on Ctrl-C.
    """
    global _last
    with Scenario(scenario, set, plugins, out) as loaded, Watch(quiet) as watch:
        options = _options(watch, out, jobs, no_report=not report, replace=replace, pack=pack, single=only is not None,
                           run=only or 0, shard=shard[0] if shard else 0, shards=shard[1] if shard else 0)
        handle = call(lib.gg_run, loaded.handle, options)
    results = _conclude(handle, out, watch)
    raised = sorted(number for number, cause in watch.failures.items() if cause.startswith(EXCEPTION_MARK))
    if raised:
        _last = results
        others = f" and {len(raised) - 1} more" if len(raised) > 1 else ""
        raise RunFailed(f"run {raised[0]}{others} failed: {watch.failures[raised[0]]}", results)
    if watch.failures:
        first = min(watch.failures)
        watch.note(f"{len(watch.failures)} of {len(results)} runs failed; run {first}: {watch.failures[first]}")
    return results


def check(scenario: Source, *, set: Optional[Mapping[str, Any]] = None, plugins: Iterable[Plugin] = (),
          jobs: Optional[int] = None, only: Optional[int] = None, quiet: bool = False) -> dict[str, Any]:
    """Validates every run without simulating, and returns the facts of `gossipgrid check --json`."""
    with Scenario(scenario, set, plugins) as loaded, Watch(quiet) as watch:
        options = _options(watch, None, jobs, single=only is not None, run=only or 0)
        return _ask(watch, lib.gg_check, loaded.handle, options)


def design(scenario: Source, out: Path, *, set: Optional[Mapping[str, Any]] = None, plugins: Iterable[Plugin] = (),
           jobs: Optional[int] = None, budget: Optional[int] = None, max_degree: Optional[int] = None,
           quiet: bool = False) -> dict[str, Any]:
    """Finds the overlay that reaches the target soonest, as `gossipgrid design` does.

    It writes best.yaml, overlay.graphml and design.json into `out`, and returns the facts of the last.
    """
    with Scenario(scenario, set, plugins, out) as loaded, Watch(quiet) as watch:
        return _ask(watch, lib.gg_design, loaded.handle, _options(watch, out, jobs),
                    DesignOptions(budget or 0, max_degree or 0))


def crossover(scenario: Source, key: str, start: Union[str, float], end: Union[str, float], out: Optional[Path] = None,
              *, set: Optional[Mapping[str, Any]] = None, plugins: Iterable[Plugin] = (), jobs: Optional[int] = None,
              report: bool = True, quiet: bool = False) -> dict[str, Any]:
    """Finds the value of `key`, from `start` to `end` (such as "1ms" and "1s"), at which the winner changes.

    Returns the facts of `gossipgrid crossover --json`. With `out`, the runs stay there as a sweep.
    """
    with Scenario(scenario, set, plugins, out) as loaded, Watch(quiet) as watch:
        return _ask(watch, lib.gg_crossover, loaded.handle, key.encode(), str(start).encode(), str(end).encode(),
                    _options(watch, out, jobs, no_report=not report))


def open(folder: Path) -> Results:
    """Opens a result folder of this or an earlier version, packed or not."""
    return Results(call(lib.gg_results_open, os.fsencode(folder)), os.fspath(folder))


def _folders(folders: Sequence[Path]) -> Any:
    if isinstance(folders, (str, os.PathLike)):
        folders = [folders]
    return (ctypes.c_char_p * (len(folders) + 1))(*map(os.fsencode, folders))


def merge(folders: Sequence[Path], out: Path, *, plugins: Iterable[Plugin] = (), report: bool = True,
          replace: bool = False, pack: bool = False, quiet: bool = False) -> Results:
    """Joins shards, or studies that differ in their seeds, swept values or variants, as `gossipgrid merge` does."""
    with Scenario({}, None, plugins, out) as loaded, Watch(quiet) as watch:
        options = _options(watch, out, None, no_report=not report, replace=replace, pack=pack)
        handle = call(lib.gg_merge_with, loaded.handle, _folders(folders), options)
    return _conclude(handle, out, watch)


def compare(folders: Sequence[Path], out: Optional[Path] = None, *, by: Optional[str] = None,
            quiet: bool = False) -> Results:
    """Sets result folders side by side, as the variants of one study, as `gossipgrid report` does.

    With `out`, it draws their report there. `by` ranks them by that column of the summary.
    """
    with Watch(quiet) as watch:
        handle = call(lib.gg_compare, _folders(folders), _options(watch, out, None, rank_by=by and by.encode()))
    return _conclude(handle, out, watch)


def catalog(plugins: Iterable[Plugin] = ()) -> list[dict[str, Any]]:
    """Every section's kinds and keys, as `gossipgrid list all --json` has them."""
    with Scenario({}, None, plugins) as loaded:
        return list(take_facts(call(lib.gg_catalog, loaded.handle))["entries"])


def example(name: str) -> str:
    """The path of a shipped scenario, such as "demo" or "course/1-topology"."""
    folder = find_beside("share/gossipgrid/scenarios", "../share/gossipgrid/scenarios",
                         "../../share/gossipgrid/scenarios")
    path = os.path.join(folder, f"{name.removesuffix('.yaml')}.yaml")
    if not os.path.isfile(path):
        raise BadInput(f'there is no example "{name}"; `gossipgrid example` lists them')
    return path
