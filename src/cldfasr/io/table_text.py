r"""Rows as Markdown and as LaTeX. Whatever a cell holds stays text.

>>> markdown_text("*a|b"), latex_text("*50% a_b")
('\\*a\\|b', '{*}50\\% a\\_b')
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
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}$&#_%"}
    # Brackets and stars would be arguments of the line break before them.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"'": r"\textquotesingle{}", "`": r"\textasciigrave{}"}
)
_LIGATURE = re.compile(r"([-,])(?=\1)")
_PLACES = 2
_LETTERS_IN_A_LINE = 70
_WIDEST = 30  # letters; a column of longer cells gets no more room, and breaks them into lines


def cell_text(cell: Any, places: int) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.{places}f}"
    return "" if cell is None else str(cell)


def markdown_text(text: str) -> str:
    return _NUMBERED.sub(r"\1\\", _MARKDOWN.sub(r"\\\g<0>", printable(text).strip()))


def latex_text(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", printable(text).translate(_LATEX))


def markdown_lines(header: Sequence[str], rows: Rows) -> list[str]:
    texts = [[markdown_text(cell_text(cell, _PLACES)) for cell in row] for row in [header, *rows]]
    rule = ["--:" if is_number else "---" for is_number in _are_numbers(header, rows)]
    return [f"| {' | '.join(row)} |" for row in [texts[0], rule, *texts[1:]]]


def latex_lines(
    title: str, header: Sequence[str], rows: Rows, groups: Sequence[tuple[str, int]] = ()
) -> list[str]:
    """A longtable that is never wider than the text. `groups` stand above runs of columns."""
    above = [name for name, count in groups for _ in range(count)] or [""] * len(header)
    titles = [x.removeprefix(f"{name}: ") for name, x in zip(above, header, strict=True)]
    texts = [[cell_text(cell, _PLACES) for cell in row] for row in rows]
    widths = column_widths([[max(x.split() or [""], key=len) for x in titles], *texts])
    shares = [width / max(sum(widths), _LETTERS_IN_A_LINE) for width in widths]
    sides = ["raggedleft" if x else "raggedright" for x in _are_numbers(header, rows)]
    spans, start = [], 0
    for name, count in groups:
        column = _column("raggedright", sum(shares[start : start + count]))
        spans.append(f"\\multicolumn{{{count}}}{{{column}}}{{{latex_text(name)}}}")
        start += count
    last, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in [titles, *texts])
    head = [r"\hline", *[" & ".join(spans) + r" \\"] * bool(spans), last, r"\hline"]
    return [
        r"\begin{longtable}{",
        *(f"  {column}" for column in map(_column, sides, shares)),
        "}",
        f"\\caption{{{latex_text(title)}}} \\\\",
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\hline \endfoot"),
        *body,
        r"\end{longtable}",
    ]


def _column(side: str, share: float) -> str:
    width = f"\\dimexpr {math.floor(1000 * share) / 1000}\\linewidth - 2\\tabcolsep"
    return f">{{\\{side}\\arraybackslash\\hspace{{0pt}}}}p{{{width}}}"


def column_widths(texts: Sequence[Sequence[str]]) -> list[int]:
    """In letters."""
    return [min(max(map(len, column)), _WIDEST) + 3 for column in zip(*texts, strict=True)]


def _are_numbers(header: Sequence[str], rows: Rows) -> list[bool]:
    return [any(isinstance(row[at], int | float) for row in rows) for at in range(len(header))]
