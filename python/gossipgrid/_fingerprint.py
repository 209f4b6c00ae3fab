"""A hash of all that decides what a user's class does, so that stored runs are reused only while it is unchanged."""

import dis
import hashlib
import importlib
import os
import pickle
import sys
import sysconfig
import types
from typing import Any, Iterator, Optional

import numpy as np

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
# Python fills these in by itself, and they say nothing of what the code does.
_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl",
                "__annotations__", "__dataclass_fields__", "__dataclass_params__"}


def _installed_version(module_name: str) -> Optional[tuple[str, int]]:
    """A module of Python's own or of an installed package is known by its version and the time of its file."""
    package = module_name.split(".")[0]
    path = getattr(sys.modules.get(module_name), "__file__", None) or ""
    if package == __package__ or module_name in sys.builtin_module_names:
        return "", 0
    installed = path.startswith(sysconfig.get_paths()["stdlib"] + os.sep) or "-packages" + os.sep in path
    if not installed or package == "__main__":
        return None
    return str(getattr(sys.modules.get(package), "__version__", "")), os.stat(path).st_mtime_ns


def _names_in(code: types.CodeType, *operations: str) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant, *operations)


class _Hasher:
    """Follows classes and functions to the globals, closures and data that they name."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.seen: dict[int, tuple[int, object]] = {}  # the objects stay alive, so that no id is used twice

    def note(self, *parts: object) -> None:
        self.hash.update(repr(parts).encode(errors="backslashreplace"))

    def add(self, value: Any) -> None:
        if type(value) in _PLAIN:
            self.note(value)
        elif type(value) in (tuple, set, frozenset):
            self.note(type(value).__name__, len(value))
            for item in value if type(value) is tuple else sorted(value, key=repr):
                self.add(item)
        elif id(value) in self.seen:
            self.note("again", self.seen[id(value)][0])
        else:
            self.seen[id(value)] = len(self.seen), value
            self.add(self.parts_of(value))

    def parts_of(self, value: Any) -> object:
        if type(value) in (list, dict):
            return type(value).__name__, tuple(value.items() if type(value) is dict else value)
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, types.CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_freevars
        if isinstance(value, (staticmethod, classmethod)):
            return type(value).__name__, value.__func__
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, types.MethodType):
            return value.__func__, value.__self__
        if isinstance(value, (type, types.FunctionType, types.ModuleType)):
            return self.parts_of_definition(value)
        if type(value).__module__ == "torch" and hasattr(value, "detach"):
            return "tensor", value.detach().numpy()
        reduced = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return reduced if isinstance(reduced, str) else tuple(
            tuple(part) if isinstance(part, Iterator) else part for part in reduced)

    def parts_of_definition(self, value: Any) -> object:
        module = value.__name__ if isinstance(value, types.ModuleType) else value.__module__ or ""
        closure = tuple(cell.cell_contents for cell in getattr(value, "__closure__", None) or ())
        version = _installed_version(module)
        if version:
            return module, getattr(value, "__qualname__", ""), version, closure
        if isinstance(value, types.FunctionType):
            names = _names_in(value.__code__, "LOAD_GLOBAL", "LOAD_NAME")
            used = tuple((name, value.__globals__[name]) for name in names if name in value.__globals__)
            imported = tuple(map(importlib.import_module, _names_in(value.__code__, "IMPORT_NAME")))
            return value.__code__, value.__defaults__, value.__kwdefaults__, closure, used, imported
        if isinstance(value, type):
            return value.__bases__, tuple(item for item in vars(value).items() if item[0] not in _BOOKKEEPING)
        return tuple(item for item in vars(value).items() if not item[0].startswith("__"))


def fingerprint(member: object) -> str:
    """Where something cannot be followed, such as an open file, the hash is random and no run is ever reused."""
    hasher = _Hasher()
    try:
        hasher.add(member)
    except Exception:
        return os.urandom(32).hex()
    return hasher.hash.hexdigest()
