"""Tables as columns of text: those that CLDF metadata describe, and those that people type."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from csvw import Dialect

from cldfasr.errors import InputError, some
from cldfasr.limits import MAX_FILE_BYTES, check_limit

DELIMITERS = ",\t;|"
HEADER_SEARCH_LINES = 1000


def column_key(name: str) -> str:
    """Column names are compared without case, spaces and underscores."""
    return re.sub(r"[\s_-]", "", name).casefold()


def text_array(cells: Iterable[str]) -> np.ndarray:
    return np.fromiter(cells, dtype=object)


@dataclass
class Table:
    name: str  # for messages
    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # where each row ends in its file
    # From metadata, by column name: the CLDF term, the separator within a cell, "empty" cells.
    terms: dict[str, str] = field(default_factory=dict)
    separators: dict[str, str] = field(default_factory=dict)
    nulls: dict[str, list[str]] = field(default_factory=dict)
    is_typed: bool = False  # by a person, without metadata

    def __len__(self) -> int:
        return len(self.rows)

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
        index = self.header.index(column)
        cells = [row[index].strip() for row in self.rows]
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


def read_bytes(path: str | Path) -> bytes:
    try:
        check_limit(Path(path).stat().st_size, MAX_FILE_BYTES, path, "bytes", "Use a part of it.")
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def decode(content: bytes, name: str, encoding: str = "utf-8") -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: the text is not {encoding.upper()}. "
            f"Save the file with the encoding {encoding.upper()}."
        ) from None


def parse_described(text: str, name: str, dialect: Dialect, columns: list[str]) -> Table:
    """A table whose dialect is known. csvw's own reader is several times slower."""
    lines = io.StringIO(text, newline="")
    rows = _numbered_rows(lines, name, **dialect.as_python_formatting_parameters())
    if dialect.skipRows or dialect.commentPrefix or dialect.skipColumns:
        rows = (
            (line, row[dialect.skipColumns :])
            for line, row in rows
            if line > dialect.skipRows
            and not (dialect.commentPrefix and row[0].startswith(dialect.commentPrefix))
        )
    headers = [next(rows, (0, columns))[1] for _ in range(dialect.header * dialect.headerRowCount)]
    return _table(name, headers[0] if headers else columns, rows)


def parse_typed(text: str, name: str, known: Sequence[Collection[str]], expected: str) -> Table:
    """A table without metadata: any usual separator, and titles or comments above the header.

    The header is the first line with one name from each collection in `known`.
    """
    lines = io.StringIO(text, newline="").readlines()
    keys = [{column_key(column) for column in names} for names in known]
    for start, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        for delimiter in DELIMITERS:
            found = {column_key(cell.strip().strip('"')) for cell in line.split(delimiter)}
            if all(found & names for names in keys):
                rows = typed_rows(lines[start:], name, delimiter, start)
                header = next(rows)[1]
                table = _table(name, header, (row for row in rows if row[1] != header))
                return replace(table, is_typed=True)
    raise InputError(f"{name} has no header line with {expected}. Add one, or rename the columns.")


def read_typed(path: str | Path, known: Sequence[Collection[str]], expected: str) -> Table:
    return parse_typed(decode(read_bytes(path), str(path)), str(path), known, expected)


def typed_rows(
    lines: Sequence[str], name: str, delimiter: str, offset: int = 0
) -> Iterator[tuple[int, list[str]]]:
    """Rows with their line numbers, without empty rows and comments."""
    # LingPy does not quote, and its forms may begin with a quotation mark.
    quoting = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    options = {"delimiter": delimiter, "quoting": quoting, "skipinitialspace": True, "strict": True}
    for line, row in _numbered_rows(lines, name, offset, **options):
        if row[0].startswith(("#", "@")) and not "".join(row[1:]).strip():
            continue
        yield line, [_unquoted(cell) for cell in row] if delimiter == "\t" else row


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _numbered_rows(
    lines: Iterable[str], name: str, offset: int = 0, **options: object
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, **options)  # type: ignore[arg-type]
    line = offset
    try:
        for row in reader:
            line = offset + reader.line_num
            if row and (row[0].strip() or "".join(row).strip()):
                yield line, row
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line + 1}: this is not valid CSV ({error}). Check the quotation marks."
        ) from None


def _table(name: str, header: list[str], rows: Iterable[tuple[int, list[str]]]) -> Table:
    table = Table(name, [cell.strip() for cell in header], [], [])
    width = len(header)
    for line, row in rows:
        table.rows.append(row)
        table.lines.append(line)
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise table.error(
                    -1,
                    f"{len(row)} cells, but the header has {width}. "
                    "Put quotation marks around cells that contain the separator.",
                )
            row += [""] * (width - len(row))
    return table
