"""A small table that prints in a terminal, shows in Jupyter and saves as CSV."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from cldfasr._util.terminal import aligned, printable
from cldfasr.io.table_text import cell_text

MOST_IN_NOTEBOOK = 250


@dataclass(frozen=True, repr=False)
class ResultTable:
    """Iterating gives each row as a dictionary, which is what `pandas.DataFrame` takes.

    >>> print(ResultTable("Sizes", ["Name", "Size"], [["=a", 0.5]]).to_csv(), end="")
    Name,Size
    '=a,0.5
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()
    # Runs of columns whose headers start alike, as "Name: ": each name, and how many there are.
    groups: Sequence[tuple[str, int]] = ()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def __repr__(self) -> str:
        lines = aligned([[_shown(cell) for cell in row] for row in [self.header, *self.rows]])
        return "\n".join([printable(self.title), *lines, *map(printable, self.notes)])

    def _repr_html_(self) -> str:
        def line(cells: Sequence[Any], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(_shown(x))}</{tag}>' for x in cells)}</tr>"

        body = "".join(line(row, "td") for row in self.rows[:MOST_IN_NOTEBOOK])
        more = len(self.rows) - MOST_IN_NOTEBOOK
        notes = [*[f"{more:,} more rows."] * (more > 0), *self.notes]
        # The classes keep MathJax from reading "$", a symbol of ASJP, as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self.title)}</b></p><table>'
            f"<thead>{line(self.header, 'th')}</thead><tbody>{body}</tbody></table>"
            f"{''.join(f'<p>{escape(note)}</p>' for note in notes)}</div>"
        )

    def to_csv(self) -> str:
        """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
        stream = io.StringIO()
        rows = ([_saved(cell) for cell in row] for row in [self.header, *self.rows])
        csv.writer(stream, lineterminator="\n").writerows(rows)
        return stream.getvalue()


def _shown(cell: Any) -> str:
    return cell_text(cell, 4)


def _saved(cell: Any) -> Any:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else round(cell, 6)
    if isinstance(cell, str):
        return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
    return cell
