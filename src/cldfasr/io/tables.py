"""A table as columns of text, whatever file it came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cldfasr._util.errors import InputError, some


def column_key(name: str) -> str:
    """Column names are compared without case, spaces and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


def text_array(cells: Iterable[str]) -> np.ndarray:
    return np.fromiter(cells, dtype=object)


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
            if len(found) > 1:
                raise InputError(f"{self.name} has two columns named {wanted}. Rename one.")
            if found:
                return found[0]
        return None

    def cells(self, column: str | None) -> list[str]:
        """A column's cells without surrounding space; empty ones for no column."""
        if column is None:
            return [""] * len(self)
        cells = list(map(str.strip, self.columns[self.header.index(column)]))
        if nulls := self.nulls.get(column):
            return ["" if cell in nulls else cell for cell in cells]
        return cells

    def optional(self, *names: str, term: str = "", joiner: str = "") -> list[str]:
        """The cells of the column that `find` gives. Lists in cells are joined by `joiner`."""
        column = self.find(*names, term=term)
        separator = self.separators.get(column or "", joiner)
        cells = self.cells(column)
        if joiner and separator != joiner:
            return [cell.replace(separator, joiner) for cell in cells]
        return cells

    def required(self, *names: str, term: str = "") -> list[str]:
        """The cells of a column that must be there and filled."""
        column = self.find(*names, term=term)
        if column is None:
            raise InputError(
                f"{self.name} has no column {names[0]}. Add it; the columns are now: "
                f"{some(self.header, 12)}."
            )
        cells = self.cells(column)
        if "" in cells:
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
        """A yes-or-no column. Any entry that does not say "no" is a yes, such as a donor."""
        no = {"", "0", "0.0", "false", "f", "no", "n", "-", "none", "na", "n/a", "nan", "null"}
        no |= {"falsch", "faux", "falso", "onwaar"}  # as spreadsheets in other languages save it
        cells = self.optional(*names)
        yes = {cell: cell.casefold() not in no for cell in set(cells)}
        return np.array([yes[cell] for cell in cells], dtype=bool)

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
            return np.array([row_of[key] for key in keys], dtype=np.int64)
        except KeyError as missing:
            key = missing.args[0]
            raise self.error(
                keys.index(key), f"there is no {what} {key!r}. Add it, or correct this row."
            ) from None

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {self.lines[row]}: {problem}")
