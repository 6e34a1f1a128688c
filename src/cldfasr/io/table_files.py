"""Several tables by name, to show and to save as a workbook, CSV, Markdown or LaTeX."""

import datetime
import io
import math
from collections.abc import Callable
from pathlib import Path

from cldfasr._util.errors import InputError, suggestion
from cldfasr._util.terminal import printable
from cldfasr.io.files import write_errors, write_whole
from cldfasr.io.latex import NEEDS, latex_lines
from cldfasr.io.manifest import Manifest
from cldfasr.io.result_table import ResultTable
from cldfasr.io.table_text import cell_text, markdown_lines, markdown_text

# The limits of Excel.
_MOST_ROWS, _MOST_COLUMNS, _MOST_LETTERS = 1_000_000, 16_384, 32_767
_WIDEST = 30  # letters in a column of a workbook


class Tables(dict[str, ResultTable]):
    def __missing__(self, name: str) -> ResultTable:
        raise KeyError(f"There is no table {name!r}. {suggestion(name, self)}")

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.values()))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.values())

    def files(self, path: str | Path) -> list[Path]:
        """Where each table is saved. A CSV file holds only one, so the others go beside it."""
        first = Path(path)
        if _format(first) != "csv":
            return [first] * len(self)
        return [first, *(first.with_stem(f"{first.stem}-{name}") for name in list(self)[1:])]

    def save(self, path: str | Path) -> None:
        """The file's ending gives the format."""
        if (ending := _format(path)) != "csv":
            return write_whole(path, _WHOLE_FILES[ending](self))
        for file, table in zip(self.files(path), self.values(), strict=True):
            write_whole(file, table.to_csv().encode("utf-8-sig"))  # The mark is for Excel.


def check_table_file(path: str | Path) -> None:
    """Before the work: it must have a known ending, and be no file of a result."""
    _format(path)
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    with write_errors(path):
        if Manifest.read(target.parent).lists(Path(target.name)):
            raise InputError(f"{path} is part of a result. Give another --output.")


def _format(path: str | Path) -> str:
    if (ending := Path(path).suffix[1:].lower()) not in ("csv", *_WHOLE_FILES):
        raise InputError(f"Cannot tell the format of {path}. End it in .xlsx, .csv, .md or .tex.")
    return ending


def _markdown(tables: Tables) -> bytes:
    blocks = []
    for table in tables.values():
        lines = markdown_lines(table.header, table.rows)
        blocks += [f"## {markdown_text(table.title)}", "\n".join(lines)]
        blocks += map(markdown_text, table.notes)
    return ("\n\n".join(blocks) + "\n").encode()


def _latex(tables: Tables) -> bytes:
    blocks = ["\n".join(latex_lines(table)) for table in tables.values()]
    return ("\n\n".join([NEEDS, *blocks]) + "\n").encode()


def _workbook(tables: Tables) -> bytes:
    """A sheet for each table, whose first row is its header; then a sheet of titles and notes."""
    import xlsxwriter

    notes = [[name, text] for name, x in tables.items() for text in (x.title, *x.notes)]
    sheets = {**tables, "notes": ResultTable("", ["Sheet", "Note"], notes)}
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # for the same bytes
        # In a cell of the format "@", =ni stays text even after it is edited.
        text, decimal = (book.add_format({"num_format": code}) for code in ("@", "0.00"))
        bold = book.add_format({"num_format": "@", "bold": True})
        for name, table in sheets.items():
            rows, sheet = [table.header, *table.rows], book.add_worksheet(name)
            texts = [[cell_text(cell) for cell in row] for row in rows]
            _check_size(name, texts)
            for line, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, str) and cell:
                        sheet.write_string(line, column, printable(cell), text if line else bold)
                    elif isinstance(cell, int | float) and math.isfinite(cell):
                        shown = decimal if isinstance(cell, float) else None
                        sheet.write_number(line, column, cell, shown)
            for column, cells in enumerate(zip(*texts, strict=True)):
                sheet.set_column(column, column, min(max(map(len, cells)), _WIDEST) + 2)
            sheet.freeze_panes(1, 0)
    return stream.getvalue()


def _check_size(name: str, texts: list[list[str]]) -> None:
    longest = max(len(cell) for row in texts for cell in row)
    if len(texts) > _MOST_ROWS or len(texts[0]) > _MOST_COLUMNS or longest > _MOST_LETTERS:
        raise InputError(f"The table of {name} is too large for a workbook. Save it as .csv.")


_WHOLE_FILES: dict[str, Callable[[Tables], bytes]] = {
    "xlsx": _workbook,
    "md": _markdown,
    "tex": _latex,
}
