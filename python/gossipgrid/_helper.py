"""The helper process for algorithms and problems that are Python classes. The library forks its runs from it."""

import gc
import importlib.util
import io
import os
import signal
import sys
from typing import Any, NoReturn, Sequence

import numpy as np

from ._classes import Algorithm, Problem
from ._library import BadInput, Callback, ScriptLoader, lib
from ._members import Member, abort, describe, dispatcher_of, is_member, name_of

Described = tuple[Member, bytes]

_callbacks: list[Any] = []  # the library calls these for as long as the process lives


def _add(member: Member, description: bytes) -> None:
    _callbacks.append(Callback(dispatcher_of(member)))
    lib.gg_python_add(description, _callbacks[-1])


def _load_script(path: str) -> None:
    """Adds the classes that a script defines, apart from those that only serve as their bases."""
    name = f"gossipgrid_plugin_{len(_callbacks)}"
    specification = importlib.util.spec_from_file_location(name, path)
    assert specification
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    sys.path.insert(0, os.path.dirname(path))
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(module))
    own = [value for value in vars(module).values() if is_member(value) and isinstance(value, type)
           and value.__module__ == name and not value.__name__.startswith("_")]
    members = [kind for kind in dict.fromkeys(own) if getattr(kind, "compute", None) is not Algorithm.compute
               and getattr(kind, "gradient") is not Problem.gradient]
    if not members:
        raise BadInput(f"{path}: defines no subclass of gossipgrid.Algorithm with a compute method, and none of "
                       "gossipgrid.Problem with a gradient method")
    for member in members:
        _add(member, describe(member, name_of(member), True))


def serve(socket: int, inherited: Sequence[Described]) -> NoReturn:
    """Serves the library's request, and ends the process."""
    def prepare(path: bytes) -> None:
        try:
            if path:
                _load_script(os.fsdecode(path))
            else:
                for member, description in inherited:
                    _add(member, description)
            # Runs are parallel as processes, and OpenMP's threads do not survive a fork.
            if "torch" in sys.modules:
                sys.modules["torch"].set_num_threads(1)
            # The collector would otherwise touch, and so copy, every inherited page in every run.
            gc.freeze()
        except BaseException as exception:
            abort(exception)

    # Runs end without flushing Python's buffers, and a notebook's streams need threads that a fork does not have.
    sys.stdout, sys.stderr = (io.TextIOWrapper(io.FileIO(number, "w", closefd=False), errors="replace",
                                               write_through=True) for number in (1, 2))
    np.seterr(over="ignore", invalid="ignore")  # divergence is a result, which the simulator reports
    os._exit(lib.gg_python_serve(socket, ScriptLoader(prepare)))


def fork_helper(socket: int, other_end: int, members: Sequence[Described]) -> int:
    """Starts the helper as a copy of this process, which is how it knows classes from a notebook's cells."""
    try:
        process = os.fork()
    except OSError as error:
        return -error.errno
    if process:
        return process
    try:
        os.close(other_end)
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGCHLD:
            signal.signal(number, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        serve(socket, members)
    finally:
        os._exit(1)
