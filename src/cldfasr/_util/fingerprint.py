"""A name for a step of work that is equal only for the same code on the same data.

A hash of its pickle would also depend on which objects happen to be shared, and on cached values.

>>> fingerprint([np.arange(3), {"a", "b"}]) == fingerprint([np.arange(3), {"b", "a"}])
True
"""

import dataclasses
import functools
import hashlib
import pickle
from types import FunctionType, MethodType
from typing import Any

import numpy as np

import cldfasr

_PLAIN = (str, int, float, bool, bytes, type(None))


def fingerprint(step: object) -> str:
    seen: dict[int, tuple[object, bytes]] = {}

    def digest(thing: Any) -> bytes:
        if id(thing) not in seen:
            content, parts = _taken_apart(thing)
            running = hashlib.sha256(type(thing).__qualname__.encode())
            for piece in [content, *map(digest, parts)]:
                running.update(piece)
            seen[id(thing)] = thing, running.digest()
        return seen[id(thing)][1]

    return digest((cldfasr.__version__, step)).hex()


def _taken_apart(thing: Any) -> tuple[Any, list]:
    """Its own bytes, and the objects that it holds."""
    if isinstance(thing, np.ndarray):
        if thing.dtype == object:
            return b"", [thing.shape, thing.ravel().tolist()]
        return np.ascontiguousarray(thing).ravel().view(np.uint8), [thing.shape, thing.dtype.str]
    if isinstance(thing, list | tuple):
        is_plain = set(map(type, thing)).issubset(_PLAIN)
        return (ascii(thing).encode(), []) if is_plain else (b"", list(thing))
    if isinstance(thing, dict):
        return b"", [list(thing), list(thing.values())]
    if isinstance(thing, set | frozenset):
        return b"", [sorted(thing)]
    if isinstance(thing, FunctionType):
        name = f"{thing.__module__}.{thing.__qualname__}:{thing.__code__.co_firstlineno}"
        return name.encode(), [thing.__defaults__, *map(_held, thing.__closure__ or ())]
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


def _held(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # a variable that was never set
        return None
