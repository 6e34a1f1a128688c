"""Tables from files: those that CLDF metadata describe, and those that people type."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from csvw import Dialect

from cldfasr._util.errors import InputError
from cldfasr._util.limits import MAX_FILE_BYTES, check_limit
from cldfasr.io.sheets import (
    HEADER_SEARCH_LINES,
    Known,
    Row,
    Sheet,
    is_header,
    table_of_rows,
    typed_table,
)
from cldfasr.io.tables import Table
from cldfasr.io.workbooks import is_workbook, read_workbook

DELIMITERS = ",\t;|"
_SAMPLE_LETTERS = 120_000  # in which the header and the separator are looked for
# What spreadsheets save text as. Of those that fit equally well, the first is taken.
ENCODINGS = {
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "gb18030": "GB 18030 (Chinese)",
}
# In a cell that starts with a quotation mark: a quoted cell, or else the cell as it is.
_AFTER_TAB = re.compile(r'(?<![^\t\r\n]) *+(?:"(?:[^"\t]|"")*+"(?![^\t\r\n])|("[^\t\r\n]*))')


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
    return table_of_rows(name, headers[0] if headers else columns, rows)


def decode_typed(content: bytes, name: str) -> tuple[str, str]:
    """The text of a file that does not state its encoding, and that encoding if not UTF-8."""
    try:
        return content.decode("utf-8-sig"), ""
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    # The library's own choice goes by letter frequencies in prose, which a wordlist is not.
    order = list(ENCODINGS)
    matches = from_bytes(content, cp_isolation=order)
    best = min(matches, key=lambda found: (found.chaos, order.index(found.encoding)), default=None)
    if best is None:
        raise InputError(
            f"{name} is neither text in a known encoding nor a workbook. "
            "Save it as .xlsx, or as CSV with the encoding UTF-8."
        )
    return str(best), ENCODINGS[best.encoding]


@dataclass
class TextSheet(Sheet):
    """Text with any usual separator."""

    text: str = ""
    delimiters: str = DELIMITERS

    def rows(self) -> list[Row]:
        """By the separator that gives the most lines the same number of cells."""
        lines = self._first_lines()

        def evenness(delimiter: str) -> tuple[int, int]:
            rows = csv.reader(lines, delimiter=delimiter)
            widths = Counter(len(row) for row in rows if len(row) > 1)
            return max(((count * width, count) for width, count in widths.items()), default=(0, 0))

        try:
            delimiter = max(self.delimiters, key=evenness)
        except csv.Error as error:
            raise InputError(f"{self.name} is not a table ({error}). Save it as CSV.") from None
        return list(self._rows(self.text, delimiter))

    def table(self, known: Known) -> Table | None:
        position = 0
        for start, line in enumerate(self._first_lines()):
            for delimiter in self.delimiters:
                if is_header((cell.strip().strip('"') for cell in line.split(delimiter)), known):
                    rows = self._rows(self.text[position:], delimiter, start)
                    return typed_table(self.name, rows, known, has_tabs=delimiter == "\t")
            position += len(line)
        return None

    def _first_lines(self) -> list[str]:
        return io.StringIO(self.text[:_SAMPLE_LETTERS], newline="").readlines()[
            :HEADER_SEARCH_LINES
        ]

    def _rows(self, text: str, delimiter: str, offset: int = 0) -> Iterator[Row]:
        if delimiter == "\t" and '"' in text:
            # LingPy does not quote, and its forms may begin with a quotation mark.
            text = _AFTER_TAB.sub(_quoted, text)
        options = {"delimiter": delimiter, "skipinitialspace": True, "strict": True}
        return _numbered_rows(io.StringIO(text, newline=""), self.name, offset, **options)


def _quoted(cell: re.Match[str]) -> str:
    return '"{}"'.format(cell[1].replace('"', '""')) if cell[1] else cell[0]


def sheets_in(content: bytes, name: str, title: str | None = None) -> Iterator[Sheet]:
    """The sheets of a workbook, or the one with this title; or the one sheet that text is."""
    if is_workbook(content):
        return read_workbook(content, name, title)
    if title is not None:
        raise InputError(f"{name} is not a workbook. Leave out --sheet.")
    text, encoding = decode_typed(content, name)
    return iter([TextSheet(name, encoding=encoding, text=text)])


def parse_typed(content: bytes, name: str, known: Known, expected: str) -> Table:
    """The first table, in text or a workbook, that has one name from each collection in `known`.

    >>> parse_typed(b"My ages\\nClade;Age\\nWest;900", "ages.csv", [["age"]], "Age").columns
    [['West'], ['900']]
    """
    if (table := _first_table(sheets_in(content, name), known)) is not None:
        return table
    raise InputError(f"{name} has no header line with {expected}. Add one, or rename the columns.")


def read_pairs(path: str | Path, known: Known, expected: str) -> Table:
    """A table of two columns. Without a header, they have the first of the names `known`."""
    sheets = list(sheets_in(read_bytes(path), str(path)))
    if (table := _first_table(sheets, known)) is not None:
        return table
    rows = [(line, list(filter(str.strip, cells))) for line, cells in sheets[0].rows()]
    if max((len(cells) for _, cells in rows), default=0) != 2:
        raise InputError(f"{path} must have two columns, or a header line with {expected}.")
    header = [next(iter(names)) for names in known]
    return table_of_rows(sheets[0].name, header, (row for row in rows if len(row[1]) == 2))


def read_typed(path: str | Path, known: Known, expected: str) -> Table:
    return parse_typed(read_bytes(path), str(path), known, expected)


def _first_table(sheets: Iterable[Sheet], known: Known) -> Table | None:
    tables = (sheet.table(known) for sheet in sheets)
    return next((table for table in tables if table is not None), None)


def _numbered_rows(
    lines: Iterable[str], name: str, offset: int = 0, **options: object
) -> Iterator[Row]:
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
