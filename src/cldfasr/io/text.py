"""Tables from text: those that CLDF metadata describe, and those that people type."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from csvw import Dialect

from cldfasr._util.errors import InputError
from cldfasr._util.limits import MAX_FILE_BYTES, check_limit
from cldfasr.io.tables import Table, column_key

DELIMITERS = ",\t;|"
HEADER_SEARCH_LINES = 1000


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
