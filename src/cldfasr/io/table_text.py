r"""Cells as text, and rows as Markdown. Whatever a cell holds stays text.

>>> markdown_text("*a|b")
'\\*a\\|b'
"""

import math
import re
from collections.abc import Sequence
from typing import Any

from cldfasr._util.terminal import printable

Rows = Sequence[Sequence[Any]]

# Signs that are markup anywhere, and those that are at the start of a line.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=\S)|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)(?=[.)]( |$))")


def cell_text(cell: Any, places: int = 2) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.{places}f}"
    return "" if cell is None else str(cell)


def number_columns(header: Sequence[str], rows: Rows) -> list[bool]:
    return [any(isinstance(row[at], int | float) for row in rows) for at in range(len(header))]


def markdown_text(text: str) -> str:
    return _NUMBERED.sub(r"\1\\", _MARKDOWN.sub(r"\\\g<0>", printable(text).strip()))


def markdown_lines(header: Sequence[str], rows: Rows) -> list[str]:
    texts = [[markdown_text(cell_text(cell)) for cell in row] for row in [header, *rows]]
    rule = ["--:" if is_number else "---" for is_number in number_columns(header, rows)]
    return [f"| {' | '.join(row)} |" for row in [texts[0], rule, *texts[1:]]]
