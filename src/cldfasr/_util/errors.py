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


def closest(wrong: str, known: Collection[str]) -> list[str]:
    """Up to three names that are spelled much like this one, or that contain it.

    >>> closest("germanik", ["Slavic", "Germanic"]), closest("Greek", ["Greek: Modern Standard"])
    (['Germanic'], ['Greek: Modern Standard'])
    """
    key, name_of = wrong.casefold(), {name.casefold(): name for name in known}
    longer = [x for x in name_of if min(len(x), len(key)) > 3 and (key in x or x in key)]
    found = [*difflib.get_close_matches(key, name_of, n=3), *sorted(longer, key=len)]
    return [name_of[x] for x in dict.fromkeys(found)][:3]


def suggestion(wrong: str, known: Collection[str]) -> str:
    """A sentence that proposes what the user may have meant."""
    close = closest(wrong, known)
    return f"Did you mean {' or '.join(close)}?" if close else f"Choose from: {some(known, 8)}."


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}. {suggestion(str(value), choices)}")


def no_effect(option: str, needs: str) -> InputError:
    return InputError(f"--{option.replace('_', '-')} has no effect here. It needs {needs}.")


def check_at_least(least: int, **values: float | None) -> None:
    for name, value in values.items():
        if value is not None and not value >= least:
            raise InputError(f"--{name.replace('_', '-')} must be at least {least}, not {value}.")
