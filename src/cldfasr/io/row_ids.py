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


def row_ids(*parts: Part, taken: Collection[str] = (), digits: int = 11) -> list[str]:
    """Distinct, and none of those `taken`. A row whose number is in use gets the next free one."""
    mixed = np.zeros(len(parts[0]), dtype=np.uint64)
    for part in parts:
        mixed = (mixed ^ text_keys(part)) * np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
        mixed ^= mixed >> np.uint64(29)
    least = 10 ** (digits - 1)
    numbers = (mixed % np.uint64(8 * least)).astype(np.int64) + least
    # Three times as fast as `str` on each.
    listed = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()
    ids = listed.split(",") if listed else []

    ordered, used = np.sort(numbers), set(taken)
    clashes = ordered[1:][ordered[1:] == ordered[:-1]].tolist()
    clashes += map(int, used.intersection(ids) if used else ())
    last: dict[int, int] = {}  # so that many equal rows do not take quadratic time
    for row in np.flatnonzero(np.isin(numbers, clashes)).tolist():
        free = last.get(own := int(numbers[row]), own)
        while str(free) in used or (free != own and _has(ordered, free)):
            free += 1
        ids[row], last[own] = str(free), free
        used.add(ids[row])
    return ids


def _has(ordered: np.ndarray, number: int) -> bool:
    return number in ordered[np.searchsorted(ordered, number) :][:1]
