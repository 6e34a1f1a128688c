r"""A table as a LaTeX longtable that fits the page. Whatever a cell holds stays text.

>>> latex_text("*50% a_b")
'{*}50\\% a\\_b'
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from cldfasr._util.terminal import printable
from cldfasr.io.result_table import ResultTable
from cldfasr.io.table_text import cell_text, number_columns

NEEDS = r"% Needs \usepackage{array,longtable,lscape}, and for IPA a font that has it."

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}$&#_%"}
    # Brackets and stars would be arguments of the line break before them.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"'": r"\textquotesingle{}", "`": r"\textasciigrave{}"}
)
_LIGATURE = re.compile(r"([-,])(?=\1)")
# The letters in a line of a standard article; the size of the font; whether the page is turned.
_SETTINGS = [
    (68, "small", False),
    (78, "footnotesize", False),
    (122, "footnotesize", True),
    (138, "scriptsize", True),
    (math.inf, "tiny", True),
]
_LONGEST_WORD, _LEAST_FOR_A_LIST, _MARGIN = 24, 16, 2  # in letters
_SLACK = 1.25  # for wide letters, where there is room
# A hyphen at the end of a line would look like a part of a form.
_STYLE = r"\setlength{\tabcolsep}{3pt}\hyphenpenalty=10000\relax"


def latex_text(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", printable(text).translate(_LATEX))


def latex_lines(table: ResultTable) -> list[str]:
    above = [name for name, count in table.groups for _ in range(count)] or [""] * len(table.header)
    titles = [x.removeprefix(f"{name}: ") for name, x in zip(above, table.header, strict=True)]
    texts = [titles, *([cell_text(cell) for cell in row] for row in table.rows)]
    shares, size, is_turned = _fitted(texts)
    sides = ["raggedleft" if x else "raggedright" for x in number_columns(titles, table.rows)]
    spans, start = [], 0
    for name, count in table.groups:
        column = _column("raggedright", sum(shares[start : start + count]))
        spans.append(f"\\multicolumn{{{count}}}{{{column}}}{{{latex_text(name)}}}")
        start += count
    last, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in texts)
    head = [r"\hline", *[" & ".join(spans) + r" \\"] * bool(spans), last, r"\hline"]
    return [
        (r"\begin{landscape}" if is_turned else r"\begingroup") + f"\\{size}{_STYLE}",
        r"\begin{longtable}{",
        *(f"  {column}" for column in map(_column, sides, shares)),
        "}",
        f"\\caption{{{latex_text(table.title)}}} \\\\",
        *(*head, r"\endfirsthead", *head, r"\endhead", r"\hline \endfoot"),
        *body,
        r"\end{longtable}",
        *(f"\\noindent {latex_text(note)}\\par" for note in table.notes),
        r"\end{landscape}" if is_turned else r"\endgroup",
    ]


def _fitted(texts: Sequence[Sequence[str]]) -> tuple[list[float], str, bool]:
    """Each column's share of the line, and the setting in which its longest word fits.

    The room that is left goes to the columns whose cells would take several lines.
    """
    columns = list(zip(*texts, strict=True))
    words = np.array([max(map(len, " ".join(column).split() or [""])) for column in columns])
    cells = np.array([max(map(len, column[1:] or [""])) for column in columns])
    least = np.maximum(words.clip(max=_LONGEST_WORD), cells.clip(max=_LEAST_FOR_A_LIST))
    wanted, least = (cells - least).clip(0), least + _MARGIN
    letters, size, is_turned = next(x for x in _SETTINGS if x[0] >= least.sum())
    letters = least.sum() if math.isinf(letters) else letters
    widths = least + wanted * min(1, (letters - least.sum()) / max(wanted.sum(), 1))
    return (widths / max(letters / _SLACK, widths.sum())).tolist(), size, is_turned


def _column(side: str, share: float) -> str:
    width = f"\\dimexpr {math.floor(1000 * share) / 1000}\\linewidth - 2\\tabcolsep"
    return f">{{\\{side}\\arraybackslash}}p{{{width}}}"
