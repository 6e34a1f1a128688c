"""IDs that depend on what a row is about, so that a change in one row leaves the others alone.

They are numbers, as LingPy takes quadratic time where numbers and names mix. With 11 digits, a
spreadsheet still shows them whole.

>>> row_ids(["Latin", "French"], ["eat", "eat"])[1] == row_ids(["French"], ["eat"])[0]
True
"""

import zlib
from collections.abc import Collection, Sequence

import numpy as np
import orjson

# Text for each row, or else the `text_keys` of that text.
Part = Sequence[str] | np.ndarray


def text_keys(texts: Part) -> np.ndarray:
    """Where many rows share few texts, index their keys in place of the texts."""
    if isinstance(texts, np.ndarray) and texts.dtype == np.uint64:
        return texts
    return np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint64, len(texts))


def content_numbers(*parts: Part, digits: int = 11) -> np.ndarray:
    """Distinct ones. Where rows would get the same, the later ones take the next that is free."""
    mixed = np.zeros(len(parts[0]), dtype=np.uint64)
    for part in parts:
        mixed = (mixed ^ text_keys(part)) * np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
        mixed ^= mixed >> np.uint64(29)
    least = 10 ** (digits - 1)
    numbers = (mixed % np.uint64(8 * least)).astype(np.int64) + least
    ordered = np.sort(numbers)
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        rows = np.flatnonzero(np.isin(numbers, repeated))
        last: dict[int, int] = {}
        given = set[int]()
        for row, number in zip(rows.tolist(), numbers[rows].tolist(), strict=True):
            free = last.get(number, number)
            while free in given or (free != number and _has(ordered, free)):
                free += 1
            numbers[row] = last[number] = free
            given.add(free)
    return numbers


def row_ids(*parts: Part, taken: Collection[str] = ()) -> list[str]:
    """None of them is among those `taken`."""
    numbers = content_numbers(*parts)
    # Three times as fast as `str` on each.
    listed = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()
    ids = listed.split(",") if listed else []
    if len(taken) and not set(taken).isdisjoint(ids):
        return row_ids(*parts, ids, taken=taken)
    return ids


def _has(ordered: np.ndarray, number: int) -> bool:
    return number in ordered[np.searchsorted(ordered, number) :][:1]
