"""A wide sheet as an array of cells, each known to be empty, a gap, a code or a word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cldfasr._util.limits import check_limit
from cldfasr.io.sheets import Sheet, column_letters, is_sentence
from cldfasr.io.tables import text_array
from cldfasr.io.workbooks import MAX_CELLS
from cldfasr.lexicon.cells import is_no_form

EMPTY, GAP, CODE, WORD = range(4)

_CODE = re.compile(
    r"[A-Z]{0,3}\d+[A-Za-z]?|[A-Za-z]\d*|[A-Z]{2}|[IVX]+|and|or|loan(word)?|borrow(ed|ing)",
    re.ASCII,
)
# As databases name sets: hand-1, all:B. A spreadsheet's date for 1/2 stands among codes too.
_NAMED_CODE = re.compile(r"[\w ()'/,.:*-]+[-_:](\d+|[A-Z]{1,2})\??|\d\d?-[A-Za-z]{3}", re.ASCII)
_BETWEEN_CODES = re.compile(r"[\s,;/&+|?().'′-]+")


def is_code(cell: str) -> bool:
    """Whether a cell looks like the name of one or more cognate sets.

    >>> [is_code(cell) for cell in ("2", "D/I", "1 or 2?", "hand-3", "mano", "ma55")]
    [True, True, True, True, False, False]
    """
    parts = [part for part in _BETWEEN_CODES.split(cell) if part]
    return bool(parts) and (all(map(_CODE.fullmatch, parts)) or bool(_NAMED_CODE.fullmatch(cell)))


def kind_of(cell: str) -> int:
    if not cell:
        return EMPTY
    if cell != "0" and (is_no_form(cell) or cell == "XX" or not any(map(str.isalnum, cell))):
        return GAP
    return CODE if is_code(cell) else WORD


class Place(int):
    """A line number that shows the cell too, wherever a message gives it."""

    cell = ""

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other)

    def __hash__(self) -> int:
        return hash(self.cell)

    def __str__(self) -> str:
        return f"{int(self)} (cell {self.cell})"

    def __format__(self, spec: str) -> str:
        return str(self)


@dataclass(frozen=True)
class Grid:
    text: np.ndarray
    kind: np.ndarray
    rows: np.ndarray  # the sheet's own number of each row and column
    columns: np.ndarray
    is_turned: bool = False  # so that the sheet's rows are columns here

    @classmethod
    def of(cls, sheet: Sheet) -> "Grid":
        """Without empty rows and columns, titles above and notes below."""
        rows = sheet.rows()
        width = max((len(row) for _, row in rows), default=0)
        check_limit(len(rows) * width, MAX_CELLS, sheet.name, "cells", "Use a part of it.")
        cells = [cell.strip() for _, row in rows for cell in row + [""] * (width - len(row))]
        kinds = {cell: kind_of(cell) for cell in set(cells)}
        grid = cls(
            text_array(cells).reshape(len(rows), width),
            np.array([kinds[cell] for cell in cells], dtype=np.int8).reshape(len(rows), width),
            np.array([line for line, _ in rows], dtype=int),
            np.arange(width),
        )
        top, bottom = 0, len(rows)
        while top < bottom and grid._is_remark(top, width):
            top += 1
        while top < bottom and grid._is_remark(bottom - 1, width):
            bottom -= 1
        return grid.part(slice(top, bottom)).trimmed()

    def _is_remark(self, row: int, width: int) -> bool:
        filled = self.text[row, self.kind[row] != EMPTY]
        is_prose = is_sentence(filled[0]) or filled[0].endswith(":") or filled[0].startswith("# ")
        return len(filled) == 1 or (is_prose and len(filled) <= min(3, width / 2))

    def trimmed(self) -> "Grid":
        return self.part(columns=(self.kind != EMPTY).any(axis=0))

    def part(self, rows: Any = slice(None), columns: Any = slice(None)) -> "Grid":
        text, kind = self.text[rows][:, columns], self.kind[rows][:, columns]
        return Grid(text, kind, self.rows[rows], self.columns[columns], self.is_turned)

    def turned(self) -> "Grid":
        return Grid(self.text.T, self.kind.T, self.columns, self.rows, not self.is_turned)

    def content(self, column: int) -> list[str]:
        """The codes and words of a column."""
        return list(self.text[self.kind[:, column] >= CODE, column])

    def code_shares(self) -> np.ndarray:
        """For each column, how much of its content is codes."""
        return (self.kind == CODE).sum(axis=0) / np.maximum((self.kind >= CODE).sum(axis=0), 1)

    def is_related(self, column: int, others: Sequence[int]) -> bool:
        """Whether a column's words start like those of another far more often than by chance."""
        words = self.text[self.kind[:, column] == WORD][:, [column, *others]]
        starts = np.char.lower(words.astype("U2"))
        return bool(
            words[:, 1:].size and (starts[:, 1:] == starts[:, :1]).mean(axis=0).max() > 0.15
        )

    @property
    def column_word(self) -> str:
        return "row" if self.is_turned else "column"

    def column_name(self, column: int) -> str:
        """As the user sees it: `column C`, or `row 3` in a turned grid."""
        own = int(self.columns[column])
        return f"row {own}" if self.is_turned else f"column {column_letters(own)}"

    def place(self, row: int, column: int) -> Place:
        line, own = int(self.rows[row]), int(self.columns[column])
        line, own = (own, line) if self.is_turned else (line, own)
        place = Place(line)
        place.cell = f"{column_letters(own)}{line}"
        return place
