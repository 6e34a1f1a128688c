"""A table as columns of text, whatever file it came from."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr.io.answers import is_yes

MOST_LISTED_CELLS = 40


def column_key(name: str) -> str:
    """Column names are compared without case, spaces and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


def text_array(cells: Iterable[str]) -> np.ndarray:
    return np.fromiter(cells, object, len(cells) if isinstance(cells, list) else -1)


def blank_array(count: int) -> np.ndarray:
    return np.full(count, "", dtype=object)


def marked(cells: Sequence[str] | np.ndarray, chosen: set[str] | frozenset[str]) -> np.ndarray:
    """Which cells are among the chosen."""
    if not chosen:
        return np.zeros(len(cells), dtype=bool)
    return np.fromiter(map(chosen.__contains__, cells), bool, len(cells))


@dataclass
class Table:
    name: str  # for messages
    header: list[str]
    columns: list[list[str]]
    lines: Sequence[int]  # where each row ends in its file
    # From metadata, by column name: the CLDF term, the separator within a cell, "empty" cells.
    terms: dict[str, str] = field(default_factory=dict)
    separators: dict[str, str] = field(default_factory=dict)
    nulls: dict[str, list[str]] = field(default_factory=dict)
    is_typed: bool = False  # by a person, without metadata
    is_described: bool = False  # by CLDF metadata
    is_settled: bool = False  # part of a result of cldfasr, so that nothing in it needs a guess
    descriptions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_rows(
        cls, name: str, header: list[str], rows: Sequence[Sequence[str]], lines: Sequence[int]
    ) -> "Table":
        return cls(name, header, [[row[i] for row in rows] for i in range(len(header))], lines)

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, *names: str, term: str = "") -> str | None:
        """The column with this CLDF term, else the first of these names that is present."""
        for name in self.header:
            if term and self.terms.get(name) == term:
                return name
        for wanted in names:
            found = [name for name in self.header if column_key(name) == column_key(wanted)]
            if self.is_described and wanted in found:
                return wanted
            if len(found) > 1 and not self.is_described:
                raise InputError(f"{self.name} has two columns named {wanted}. Rename one.")
            if found:
                return found[0]
        return None

    def cells(self, column: str | None) -> list[str]:
        """A column's cells without surrounding space; empty ones for no column."""
        if column is None:
            return [""] * len(self)
        cells = self.columns[self.header.index(column)]
        cells = list(map(str.strip, cells)) if any(cells) else list(cells)
        if nulls := self.nulls.get(column):
            return ["" if cell in nulls else cell for cell in cells]
        return cells

    def items(self, column: str | None, cell: str, separator: str = "") -> list[str]:
        """The filled items of a cell. `separator` counts where metadata declare none."""
        separator = self.separators.get(column or "", separator)
        items = cell.split(separator.strip() or separator) if separator else [cell]
        empty = ["", *self.nulls.get(column or "", ())]
        return [item for item in map(str.strip, items) if item not in empty]

    def optional(self, *names: str, term: str = "", joiner: str = "") -> list[str]:
        """The cells of the column that `find` gives. Lists in cells are joined by `joiner`."""
        column = self.find(*names, term=term)
        cells = self.cells(column)
        if not (joiner and any(cells)):
            return cells
        if self.separators.get(column or "", joiner) == joiner and not self.nulls.get(column or ""):
            return [" ".join(cell.split()) for cell in cells] if joiner == " " else cells
        joined = {cell: joiner.join(self.items(column, cell, joiner)) for cell in set(cells)}
        return [joined[cell] for cell in cells]

    def required(self, *names: str, term: str = "") -> list[str]:
        """The cells of a column that must be there and filled."""
        column = self.find(*names, term=term)
        if column is None:
            raise InputError(
                f"{self.name} has no column {names[0]}. Add it; the columns are now: "
                f"{some(self.header, 12)}."
            )
        cells = self.cells(column)
        if not all(cells):
            raise self.error(cells.index(""), f"{column} is empty. Fill it in, or delete the row.")
        return cells

    def numbers(self, *names: str) -> list[float]:
        """A filled column of numbers, with a decimal point or a decimal comma."""
        numbers = []
        for row, cell in enumerate(self.required(*names)):
            if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
                remedy = f"Write {cell.replace(',', '')} or {cell.replace(',', '.')}."
                raise self.error(row, f"the number {cell} is ambiguous. {remedy}")
            try:
                numbers.append(float(cell.replace(",", ".")))
            except ValueError:
                raise self.error(row, f"{names[0]} must be a number, not {cell!r}.") from None
        return numbers

    def flags(self, *names: str) -> np.ndarray:
        """Where a yes-or-no column says yes."""
        return self.where(self.find(*names), is_yes)

    def where(self, column: str | None, test: Callable[[str], bool]) -> np.ndarray:
        """The rows whose cell passes a test, which is put once to each distinct cell."""
        if column is None:
            return np.zeros(len(self), dtype=bool)
        cells, nulls = self.columns[self.header.index(column)], self.nulls.get(column, ())
        return marked(cells, {x for x in set(cells) if x.strip() not in nulls and test(x.strip())})

    def take(self, rows: Sequence[int]) -> "Table":
        columns = [[cells[row] for row in rows] for cells in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def with_cells(self, column: str | None, cells: list[str]) -> "Table":
        pairs = zip(self.header, self.columns, strict=True)
        return replace(self, columns=[cells if name == column else own for name, own in pairs])

    def spread(self, column: str, items_of: Callable[[str], Sequence[str]]) -> "Table":
        """With a row for each item that a cell of this column stands for."""
        items = [items_of(cell) or [""] for cell in self.cells(column)]
        rows = [row for row, found in enumerate(items) for _ in found]
        return self.take(rows).with_cells(column, [item for found in items for item in found])

    def without_repeats(self) -> "Table":
        """Without the rows that repeat an earlier one in every cell."""
        first: dict[tuple[str, ...], int] = {}
        for row, cells in enumerate(zip(*self.columns, strict=True)):
            first.setdefault(tuple(map(str.strip, cells)), row)
        return self.take(list(first.values()))

    def index(self, ids: Sequence[str]) -> dict[str, int]:
        """The row of each ID."""
        row_of = dict(zip(ids, range(len(ids)), strict=True))
        if len(row_of) < len(ids):
            row = next(row for row, key in enumerate(ids) if row_of[key] != row)
            raise self.error(
                row_of[ids[row]],
                f"{ids[row]!r} is also on line {self.lines[row]}. Give each row its own ID.",
            )
        return row_of

    def resolve(self, keys: Sequence[str], row_of: dict[str, int], what: str) -> np.ndarray:
        """Follow a foreign key."""
        try:
            return np.fromiter(map(row_of.__getitem__, keys), np.int64, len(keys))
        except KeyError as missing:
            key = missing.args[0]
            raise self.error(
                keys.index(key), f"there is no {what} {key!r}. Add it, or correct this row."
            ) from None

    def follow(self, row_of: dict[str, int], what: str, *names: str, term: str) -> np.ndarray:
        """Follow a required column. Only the cells that lead nowhere as they are get tidied."""
        if (column := self.find(*names, term=term)) is None:
            self.required(*names)
        cells = self.columns[self.header.index(column or "")]
        rows = np.fromiter(map(row_of.get, cells, itertools.repeat(-1)), np.int64, len(cells))
        if astray := np.flatnonzero(rows < 0).tolist():
            rest = self.take(astray)
            keys = rest.required(*names, term=term)
            keys = [key if key in row_of else unicodedata.normalize("NFC", key) for key in keys]
            rows[astray] = rest.resolve(keys, row_of, what)
        return rows

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {self.lines[row]}: {problem}")

    def cell_errors(self, column: str, problems: Mapping[str, str], remedy: str) -> InputError:
        """One message for all the cells of a column that have a problem."""
        lines: dict[str, dict[int, None]] = {}
        for line, cell in zip(self.lines, self.cells(column), strict=True):
            if cell in problems:
                lines.setdefault(cell, {})[line] = None
        listed = [
            f"line{'s' * (len(at) > 1)} {some(at, 10)}: {cell[:60]!r} {problems[cell]}"
            for cell, at in lines.items()
        ]
        if len(listed) == 1:
            return InputError(f"{self.name}, {listed[0]}. {remedy}")
        if (rest := len(listed) - MOST_LISTED_CELLS) > 0:
            listed[MOST_LISTED_CELLS:] = [f"and {rest:,} more"]
        head = f"{self.name}: these cells of {column} cannot be read."
        return InputError("\n  ".join([head, *listed]) + f"\n{remedy}")
