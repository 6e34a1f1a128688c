"""A step of work, which is a function and its tasks, as bytes."""

import hashlib
import io
import pkgutil
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import cloudpickle

import cldfasr


class _Packer(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        # A kernel goes by name. Sent by value, it would be compiled anew in every run.
        if type(thing).__name__ == "CPUDispatcher":
            return pkgutil.resolve_name, (f"{thing.__module__}:{thing.__qualname__}",)
        return super().reducer_override(thing)


def packed(function: Callable, tasks: Sequence) -> bytes:
    stream = io.BytesIO()
    _Packer(stream).dump((function, tasks))
    return stream.getvalue()


def fingerprint(function: Callable, tasks: Sequence) -> str:
    """Equal only for the same code on the same data: it covers all that the function refers to."""
    digest = hashlib.sha256(cldfasr.__version__.encode())
    _Packer(SimpleNamespace(write=digest.update)).dump((function, tasks))
    return digest.hexdigest()
