"""Simulate decentralised learning over real networks.

    import gossipgrid as gg

    results = gg.run({"sweep": {"topology.kind": ["ring", "grid"]}})
    results.summary      # one row per run, as a DataFrame
    results.trace(0)     # run 0, round by round
    results.plot()

Subclass `Algorithm` or `Problem` to run your own.
"""

from ._calls import Interrupted, RunFailed, catalog, check, compare, crossover, design, example, last, merge, open, run
from ._classes import Algorithm, Problem, Tuned
from ._library import BadInput, Failure, version
from ._results import Results
from ._sliders import sliders

__version__ = version()

__all__ = ["Algorithm", "BadInput", "Failure", "Interrupted", "Problem", "Results", "RunFailed", "Tuned", "catalog",
           "check", "compare", "crossover", "design", "example", "last", "merge", "open", "run", "sliders"]
