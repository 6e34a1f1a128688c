"""Users' text, made fit for the terminal."""

import itertools
import unicodedata
from collections.abc import Sequence


def printable(text: str) -> str:
    """Control characters in data must not steer the terminal."""
    return "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Indented columns, counting Han characters twice and combining marks not at all."""

    def width(text: str) -> int:
        wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
        return len(text) + wide - sum(unicodedata.category(c) == "Mn" for c in text)

    widths = [max(map(width, column)) for column in itertools.zip_longest(*rows, fillvalue="")]
    padded = (
        [cell + " " * (widths[i] - width(cell)) for i, cell in enumerate(row)] for row in rows
    )
    return [printable("  " + "   ".join(cells)).rstrip() for cells in padded]
