"""The sheets of .xlsx, .xls and .ods files.

calamine lays out a whole sheet in memory, and ends the process if that fails. So the extent of
the sheets in an archive is measured first.
"""

import contextlib
import io
import re
import string
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from cldfasr._util.errors import InputError, suggestion
from cldfasr._util.limits import check_limit
from cldfasr.io.sheets import Sheet, cell_text

MAX_UNPACKED_BYTES = 2**29
MAX_CELLS = 10_000_000  # from A1 to the last row and column that are filled

Span = tuple[tuple[int, int], tuple[int, int]]  # first and last row and column

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+\d+)["'][^<>]*+(?<!/)>""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def read_workbook(content: bytes, name: str, title: str | None = None) -> Iterator[Sheet]:
    """The sheet with this title, or else each one that is not hidden."""
    import python_calamine as calamine

    with _explained(name):
        ods_spans = _measure_archive(content, name) if content.startswith(_ZIP) else {}
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    titles = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    if title is not None:
        titles = [_chosen(title, [sheet.name for sheet in sheets], name)]
    if not titles:
        raise InputError(f"{name} shows no sheet with cells. Unhide one.")
    for own_title in titles:
        where = f"{name}, sheet {own_title!r}"
        with _explained(where):
            sheet = book.get_sheet_by_name(own_title, load_merged_cells=not ods_spans)
            last_row, last_column = sheet.end or (0, 0)
            _check_extent(last_row + 1, last_column + 1, where)
            values: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            spans = ods_spans.get(own_title, []) if ods_spans else sheet.merged_cell_ranges
        # A cell's error, such as #NAME?, is read as it is shown.
        rows = [
            [v if type(v) is str else cell_text(getattr(v, "value", v)) for v in row]
            for row in values
        ]
        _fill_merged(rows, spans)
        yield Sheet(where, list(enumerate(rows, start=1)), own_title)


def _chosen(wanted: str, titles: list[str], name: str) -> str:
    """By title, with or without case, or else by number."""
    by_key = {str(number): title for number, title in enumerate(titles, start=1)}
    by_key |= {title.strip().casefold(): title for title in titles}
    if found := wanted if wanted in titles else by_key.get(str(wanted).strip().casefold()):
        return found
    raise InputError(f"{name} has no sheet {wanted!r}. {suggestion(str(wanted), titles)}")


def _fill_merged(rows: list[list[str]], spans: list[Span]) -> None:
    """A merged cell's text stands in each cell that it covers, unless it is a title or a note."""
    is_alone = [len(row) - row.count("") == 1 for row in rows] if spans else []
    for (top, left), (bottom, right) in spans:
        if top < len(rows) and left < len(rows[top]) and not (is_alone[top] and right > left):
            text = rows[top][left]
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [text] * len(row[left : right + 1])


@contextlib.contextmanager
def _explained(name: str) -> Iterator[None]:
    """A damaged file raises errors of many types, and a panic in Rust is no `Exception`."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(
            f"Cannot read {name} as a workbook: {str(error).rstrip('.')}. "
            "Save it again as .xlsx, without a password."
        ) from None


def _check_extent(height: int, width: int, name: str) -> None:
    remedy = "Delete any stray cell far from the table, or save the table as CSV."
    check_limit(height * width, MAX_CELLS, name, f"cells ({height:,} by {width:,})", remedy)


def _measure_archive(content: bytes, name: str) -> dict[str, list[Span]]:
    """Refuse what is too large. Gives an .ods file's merged cells, which calamine does not."""
    ods = _OdsScan(name)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_limit(size, MAX_UNPACKED_BYTES, name, "bytes unpacked", "Save the table as CSV.")
        for member in archive.infolist():
            # Reading fails if a member is larger than it says.
            with archive.open(member) as stream:
                xml = stream.read(member.file_size)
            if member.filename == "content.xml":
                parser = expat.ParserCreate()
                parser.StartElementHandler = ods.start
                parser.Parse(xml, True)
            elif b"sheetData" in xml and (cells := b" ".join(_FILLED_CELL.findall(xml)).upper()):
                columns = set(cells.translate(None, string.digits.encode()).split())
                rows = set(cells.translate(None, string.ascii_uppercase.encode()).split())
                _check_extent(max(map(int, rows)), max(map(_column_number, columns)), name)
    return ods.spans


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(letters[:8][::-1]))


@dataclass
class _OdsScan:
    """In this format a row or cell says how often it is repeated."""

    name: str
    spans: dict[str, list[Span]] = field(default_factory=dict)
    title: str = ""
    row: int = 0
    next_row: int = 0
    column: int = 0
    width: int = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def number(kind: str) -> int:
            return int(attributes.get(f"table:number-{kind}", 1))

        if tag in ("table:table-cell", "table:covered-table-cell"):
            first, self.column = self.column, self.column + number("columns-repeated")
            if "office:value-type" in attributes or "table:formula" in attributes:
                self.width = max(self.width, self.column)
                if self.next_row * self.width > MAX_CELLS:
                    _check_extent(self.next_row, self.width, self.name)
                last = self.row + number("rows-spanned") - 1, first + number("columns-spanned") - 1
                if last != (self.row, first):
                    self.spans[self.title].append(((self.row, first), last))
        elif tag == "table:table-row":
            self.row, self.column = self.next_row, 0
            self.next_row += number("rows-repeated")
        elif tag == "table:table":
            self.title, self.next_row, self.width = attributes.get("table:name", ""), 0, 0
            self.spans[self.title] = []
