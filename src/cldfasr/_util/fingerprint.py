"""A name for a step of work that is equal only for the same code on the same data.

A hash of its pickle would also depend on which objects happen to be shared, and on cached values.

>>> fingerprint([np.arange(3), {"a", "b"}]) == fingerprint([np.arange(3), {"b", "a"}])
True
"""

import dataclasses
import functools
import hashlib
import pickle
import sys
import sysconfig
from importlib.metadata import version
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from cldfasr._util.code_digest import CODE_DIGEST

_PLAIN = (str, int, float, bool, bytes, type(None))
_INSTALLED = tuple(sysconfig.get_path(place) for place in ("stdlib", "purelib", "platlib"))


def fingerprint(step: object) -> str:
    seen: dict[int, tuple[object, bytes]] = {}

    def digest(thing: Any) -> bytes:
        if id(thing) not in seen:
            seen[id(thing)] = thing, b""  # A function may call itself.
            content, parts = _taken_apart(thing)
            running = hashlib.sha256(type(thing).__qualname__.encode())
            for piece in [content, *map(digest, parts)]:
                running.update(piece)
            seen[id(thing)] = thing, running.digest()
        return seen[id(thing)][1]

    return digest((CODE_DIGEST, _library_versions(), step)).hex()


@functools.cache
def _library_versions() -> list[str]:
    return [sys.version, *map(version, ("numpy", "scipy", "numba", "lingpy"))]


def _taken_apart(thing: Any) -> tuple[Any, list]:
    """Its own bytes, and the objects that it holds."""
    if isinstance(thing, np.ndarray):
        if thing.dtype == object:
            return b"", [thing.shape, thing.ravel().tolist()]
        # In the order of memory, since a copy of the largest arrays may not fit.
        return thing.ravel("A").view(np.uint8), [thing.shape, thing.dtype.str, np.isfortran(thing)]
    if isinstance(thing, list | tuple):
        is_plain = set(map(type, thing)).issubset(_PLAIN)
        return (ascii(thing).encode(), []) if is_plain else (b"", list(thing))
    if isinstance(thing, dict):
        return b"", [list(thing), list(thing.values())]
    if isinstance(thing, set | frozenset):
        return b"", [sorted(thing, key=repr)]
    if isinstance(thing, FunctionType):
        held = [thing.__defaults__, thing.__kwdefaults__, *map(_held, thing.__closure__ or ())]
        name = f"{thing.__module__}.{thing.__qualname__}"
        return name.encode(), [thing.__code__, *held, *_called(thing)]
    if isinstance(thing, CodeType):
        return thing.co_code, [thing.co_names, thing.co_consts]
    if isinstance(thing, MethodType):
        return b"", [thing.__func__, thing.__self__]
    if isinstance(thing, functools.partial):
        return b"", [thing.func, thing.args, thing.keywords]
    if hasattr(thing, "py_func"):  # a kernel
        return b"", [thing.py_func]
    if dataclasses.is_dataclass(thing) and not isinstance(thing, type):
        return b"", [getattr(thing, field.name) for field in dataclasses.fields(thing)]
    if type(thing).__module__.startswith("cldfasr."):
        return b"", [vars(thing)]
    return pickle.dumps(thing), []


def _called(function: FunctionType) -> list:
    """The functions and constants that it names, unless a version or CODE_DIGEST covers them."""
    is_ours = str(function.__module__).startswith("cldfasr.")
    if is_ours or function.__code__.co_filename.startswith(_INSTALLED):
        return []
    names, scope = _names(function.__code__), function.__globals__
    modules = [vars(scope[name]) for name in names if isinstance(scope.get(name), ModuleType)]
    found = (place.get(name) for place in [scope, *modules] for name in names)
    return [x for x in found if isinstance(getattr(x, "py_func", x), (FunctionType, *_PLAIN))]


def _names(code: CodeType) -> list[str]:
    inner = (x for x in code.co_consts if isinstance(x, CodeType))
    return [*code.co_names, *(name for x in inner for name in _names(x))]


def _held(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # a variable that was never set
        return None
