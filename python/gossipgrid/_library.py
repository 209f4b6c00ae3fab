"""libgossipgrid, as gossipgrid.h and src/api/python/binding.h declare it."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_void_p
from typing import Any

FAILURE, BAD_INPUT = 1, 2
SONAME = "libgossipgrid.so.1"


class BadInput(ValueError):
    """A scenario, a file or an argument is wrong. The message is the one that the command would print."""

    __module__ = "gossipgrid"


class Failure(RuntimeError):
    """The input was fine, but the work could not be done: the disk is full, for example."""

    __module__ = "gossipgrid"


class Error(Structure):
    _fields_ = [("code", c_int), ("message", c_char * 1024)]


class Progress(Structure):
    _fields_ = [("stage", c_int), ("total", c_int), ("done", c_int), ("fraction", c_double)]


OnRun = CFUNCTYPE(c_bool, c_void_p, c_int, c_char_p, c_char_p)
OnProgress = CFUNCTYPE(c_bool, c_void_p, POINTER(Progress))
OnNote = CFUNCTYPE(None, c_void_p, c_char_p)
OnLog = CFUNCTYPE(None, c_void_p, c_int, c_char_p)
HelperStarter = CFUNCTYPE(c_int, c_int, c_int)
ScriptLoader = CFUNCTYPE(None, c_char_p)
Callback = CFUNCTYPE(c_int, c_int, c_void_p, c_int)


class Observer(Structure):
    _fields_ = [("context", c_void_p), ("on_sample", c_void_p), ("on_run", OnRun), ("on_progress", OnProgress),
                ("on_note", OnNote), ("on_log", OnLog)]


class Options(Structure):
    _fields_ = [("folder", c_char_p), ("jobs", c_int), ("shard", c_int), ("shards", c_int), ("single", c_bool),
                ("run", c_int), ("no_report", c_bool), ("replace", c_bool), ("observer", Observer), ("pack", c_bool),
                ("rank_by", c_char_p)]


class DesignOptions(Structure):
    _fields_ = [("budget", c_int), ("max_degree", c_int)]


def _library_folder() -> str:
    """A wheel carries the library inside the package. Otherwise the package lies in a folder beside the library."""
    package = os.path.dirname(os.path.abspath(__file__))
    for folder in (os.path.join(package, "_native", "lib"), os.path.normpath(os.path.join(package, "../../.."))):
        if os.path.exists(os.path.join(folder, SONAME)):
            return folder
    raise ImportError(f"{package} is the source of the package, without its library; run `pip install .` or "
                      "`./dev python` in the checkout")


def find_beside(*candidates: str) -> str:
    """The first of these paths, which start from the library's folder, that exists."""
    paths = [os.path.normpath(os.path.join(_library_folder(), candidate)) for candidate in candidates]
    return next((path for path in paths if os.path.exists(path)), paths[0])


try:
    lib = ctypes.CDLL(find_beside(SONAME))
except OSError as cause:
    raise ImportError(f"gossipgrid needs a system library that is missing: {cause}; on Debian, `apt-file search` names "
                      "its package, and packages.txt in the source lists them all") from None
# Calls that take a fraction of a microsecond keep Python's lock.
quick = ctypes.PyDLL(find_beside(SONAME))

_ERROR, _OPTIONS, _TEXTS = POINTER(Error), POINTER(Options), POINTER(c_char_p)
_SIGNATURES: dict[str, list[Any]] = {
    "gg_version": [c_char_p],
    "gg_free": [None, c_void_p],
    "gg_keep_helper": [None],
    "gg_scenario_load": [c_void_p, c_char_p, _ERROR],
    "gg_scenario_parse": [c_void_p, c_char_p, c_char_p, _ERROR],
    "gg_scenario_set": [c_bool, c_void_p, c_char_p, c_char_p, _ERROR],
    "gg_scenario_add_plugin": [c_bool, c_void_p, c_char_p, _ERROR],
    "gg_scenario_free": [None, c_void_p],
    "gg_facts_json": [c_void_p, c_void_p],
    "gg_facts_free": [None, c_void_p],
    "gg_check": [c_void_p, c_void_p, _OPTIONS, _ERROR],
    "gg_design": [c_void_p, c_void_p, _OPTIONS, POINTER(DesignOptions), _ERROR],
    "gg_crossover": [c_void_p, c_void_p, c_char_p, c_char_p, c_char_p, _OPTIONS, _ERROR],
    "gg_catalog": [c_void_p, c_void_p, _ERROR],
    "gg_run": [c_void_p, c_void_p, _OPTIONS, _ERROR],
    "gg_merge_with": [c_void_p, c_void_p, _TEXTS, _OPTIONS, _ERROR],
    "gg_compare": [c_void_p, _TEXTS, _OPTIONS, _ERROR],
    "gg_results_open": [c_void_p, c_char_p, _ERROR],
    "gg_results_free": [None, c_void_p],
    "gg_results_count": [c_int, c_void_p],
    "gg_results_have_run": [c_bool, c_void_p, c_int],
    "gg_results_setting": [c_char_p, c_void_p, c_int, c_char_p],
    "gg_results_of_run": [c_void_p, c_void_p, c_int, _ERROR],
    "gg_results_file": [c_void_p, c_void_p, c_int, c_char_p, _ERROR],
    "gg_results_table": [c_void_p, c_void_p, _ERROR],
    "gg_results_summary": [c_void_p, c_void_p, c_int, _ERROR],
    "gg_python_use_helper": [None, c_void_p, HelperStarter],
    "gg_python_serve": [c_int, c_int, ScriptLoader],
    "gg_python_abort": [None, c_int, c_char_p],
    "gg_python_add": [None, c_char_p, Callback],
    "gg_python_describe_agent": [c_char_p, c_void_p],
    "gg_python_describe_problem": [c_char_p, c_void_p],
    "gg_python_agent_field": [ctypes.c_ssize_t, c_void_p, c_int],
    "gg_python_self_weight": [c_double, c_void_p],
    "gg_python_draw": [ctypes.c_uint64, c_void_p],
    "gg_python_size_problem": [None, c_void_p, c_int],
}
for _name, (_result, *_arguments) in _SIGNATURES.items():
    getattr(lib, _name).restype = _result
    getattr(lib, _name).argtypes = _arguments
# These take a ready-made c_void_p, which spares them the conversion of their argument.
quick.gg_python_gradient.restype = quick.gg_python_mix.restype = None

lib.gg_keep_helper()


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def version() -> str:
    return decode(lib.gg_version())


def call(function: Any, *arguments: object) -> Any:
    """Calls a function whose last argument is a gg_error, and raises that error."""
    error = Error()
    result = function(*arguments, ctypes.byref(error))
    if error.code:
        raise (BadInput if error.code == BAD_INPUT else Failure)(decode(error.message))
    return result


def take_bytes(address: int) -> bytes:
    """The text that the library returned, which is then released."""
    try:
        return ctypes.string_at(address)
    finally:
        lib.gg_free(address)
