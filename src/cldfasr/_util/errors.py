"""The one error that users are meant to see, and help in wording it."""

import difflib
from collections.abc import Collection, Iterable

LESS_MEMORY = "Choose fewer languages, concepts or trees, or use a machine with more memory."


class InputError(ValueError):
    """The input cannot be used. The message names the file, the place and the remedy."""


def some(items: Iterable[object], limit: int = 5) -> str:
    """The first few items, for a message.

    >>> some("abcd", limit=2)
    'a, b and 2 more'
    """
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def suggestion(wrong: str, known: Collection[str]) -> str:
    """A sentence that proposes what the user may have meant."""
    close = difflib.get_close_matches(wrong, known, n=3)
    return f"Did you mean {' or '.join(close)}?" if close else f"Choose from: {some(known, 8)}."


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}. {suggestion(str(value), choices)}")
