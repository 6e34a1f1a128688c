"""A sheet: rows of text as a person typed them, before it is known where its table is."""

import datetime
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from cldfasr._util.errors import InputError
from cldfasr.io.tables import Table, column_key

HEADER_SEARCH_LINES = 1000

Row = tuple[int, list[str]]  # with its line number
# A header has one name from each of these collections.
Known = Sequence[Collection[str]]


@dataclass
class Sheet:
    name: str  # for messages
    cells: Sequence[Row] = ()
    title: str = ""  # within a workbook
    encoding: str = ""  # of text that is not UTF-8

    def rows(self) -> list[Row]:
        """All rows but the empty ones."""
        return [row for row in self.cells if "".join(row[1]).strip()]

    def table(self, known: Known) -> Table | None:
        """The table under the first row that is a header."""
        rows = self.rows()
        for start, (_, cells) in enumerate(rows[:HEADER_SEARCH_LINES]):
            if is_header(cells, known):
                return typed_table(self.name, rows[start:], known)
        return None


def is_header(cells: Iterable[str], known: Known) -> bool:
    found = set(map(column_key, cells))
    return all(found.intersection(map(column_key, names)) for names in known)


def typed_table(name: str, rows: Iterable[Row], known: Known, has_tabs: bool = False) -> Table:
    """A header and its rows, without comments, repeated headers and notes at the end."""
    rows = iter(rows)
    header = next(rows)[1]
    keys = [column_key(cell) for cell in header]
    is_lingpy = keys[0] == "id" and (has_tabs or "doculect" in keys)

    def is_comment(row: list[str]) -> bool:
        return (is_lingpy and row[0][0] == "#") or not "".join(row[1:]).strip()

    data = (
        (line, row)
        for line, row in rows
        if row != header and not (row[0].startswith(("#", "@")) and is_comment(row))
    )
    table = table_of_rows(name, header, data)
    end = _start_of_notes(table) if len(known) > 1 else len(table)
    if end < len(table):
        columns = [column[:end] for column in table.columns]
        table = replace(table, columns=columns, lines=table.lines[:end])
    return replace(table, is_typed=True)


def _start_of_notes(table: Table) -> int:
    """Notes fill one cell of a row. They follow an empty line, or read like a sentence."""
    start = len(table)
    for row in reversed(range(1, len(table))):
        filled = [column[row] for column in table.columns if column[row].strip()]
        if len(filled) > 1:
            break
        if table.lines[row] > table.lines[row - 1] + 1 or is_sentence(filled[0]):
            start = row
    return start


def is_sentence(cell: str) -> bool:
    return ": " in cell or len(cell.split()) > 3


def table_of_rows(name: str, header: list[str], rows: Iterable[Row]) -> Table:
    # One flat list: a list kept for each row would have the garbage collector search them all.
    cells, lines, width = list[str](), [], len(header)
    for line, row in rows:
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"{name}, line {line}: {len(row)} cells, but the header has {width}. "
                    "Put quotation marks around cells that contain the separator."
                )
            row = (row + [""] * width)[:width]
        cells += row
        lines.append(line)
    columns = [cells[i::width] for i in range(width)]
    return Table(name, [cell.strip() for cell in header], columns, lines)


def cell_text(value: object) -> str:
    """A value as a spreadsheet shows it.

    >>> [cell_text(value) for value in (1.0, 0.25, None, float("nan"), ["m", "a"])]
    ['1', '0.25', '', '', 'm a']
    """
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    if isinstance(value, list | tuple):
        return " ".join(map(cell_text, value))
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    return "" if value is None else str(value)


def column_letters(column: int) -> str:
    """
    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
