"""Tables of methods name their functions as text, as commands read them before numpy loads."""

import pkgutil
from collections.abc import Callable
from typing import Any


def function_at(place: str) -> Callable[..., Any]:
    """
    >>> function_at("_util.errors:some")("ab")
    'a, b'
    """
    return pkgutil.resolve_name(f"cldfasr.{place}")
