"""Cognate judgments, from a CognateTable or from a column of the forms."""

import re
from collections.abc import Sequence

import numpy as np

from cldfasr._util.errors import InputError, suggestion
from cldfasr.io.tables import Table, column_key, text_array
from cldfasr.lexicon.model import Judgments

COGNATE_COLUMNS = ("Cognateset_ID", "COGID", "Cognacy", "COGIDS", "Cognate_Set", "Cognate_Class")

_NUMBER = re.compile(r"-?\d+(\.0)?")
# What a spreadsheet makes of numbers that name cognate sets.
_FORMATTED = re.compile(r"\(\d+\)|\d+-|[\d.,]+[eE][-+]\d+")
_THOUSANDS = re.compile(r"-?\d{1,3}([,.]\d{3})+")
_PLAIN_DIGITS = str.maketrans("−０１２３４５６７８９", "-0123456789")
_NOT_CODED = {"", "?", "-"}
_NOT_A_NUMBER = {"na", "n/a", "#n/a", "nan", "null", "none"}


def from_table(table: Table, row_of_form: dict[str, int]) -> Judgments:
    form_ids = table.required("Form_ID", term="formReference")
    column = table.find("Cognateset_ID", term="cognatesetReference")
    if column is None:
        table.required("Cognateset_ID")
    judgments = Judgments(
        id=text_array(table.optional("ID", term="id")),
        form=table.resolve(form_ids, row_of_form, "form"),
        cognateset=text_array(table.cells(column)),
        doubt=table.flags("Doubt"),
        segment_slice=text_array(table.optional("Segment_Slice", term="segmentSlice", joiner=" ")),
        alignment=text_array(table.optional("Alignment", term="alignment", joiner=" ")),
        method=text_array(table.optional("Cognate_Detection_Method")),
        source=text_array(table.optional("Source", term="source", joiner=";")),
    )
    return judgments.take(judgments.cognateset != "")


def find_column(forms: Table, ref: str | None) -> str | None:
    """The column that the user names, else the first usual one that is filled."""
    if ref:
        if column := forms.find(ref):
            return column
        raise InputError(f"{forms.name} has no column {ref!r}. {suggestion(ref, forms.header)}")
    columns = [forms.find(term="cognatesetReference"), *map(forms.find, COGNATE_COLUMNS)]
    return next((column for column in columns if any(forms.cells(column))), None)


def from_column(forms: Table, column: str | None, lingpy: bool) -> tuple[Judgments, np.ndarray]:
    """The judgments in a column, and which forms it marks as loans.

    In LingPy's columns 0 is "not coded", a negative number a loan, and the sets of a column whose
    name ends in "ids" belong to the morphemes in turn.
    """
    key = column_key(column or "")
    lingpy = key.startswith("cogid") or (lingpy and key != "cognatesetid")
    cells = forms.cells(column)
    if odd := {
        cell
        for cell in set(cells)
        if _FORMATTED.fullmatch(cell) or (key == "cogid" and _THOUSANDS.fullmatch(cell))
    }:
        row = next(row for row, cell in enumerate(cells) if cell in odd)
        raise forms.error(
            row, f"{cells[row]!r} is a formatted number. Save {column} as plain text."
        )
    parsed = _parse_cells(set(cells), forms.separators.get(column or ""), lingpy)
    entries = [(row, *entry) for row, cell in enumerate(cells) for entry in parsed[cell]]
    rows, sets, doubts, loans, places = zip(*entries, strict=True) if entries else [()] * 5
    form = np.array(rows, dtype=np.int64)
    is_loan = np.zeros(len(forms), dtype=bool)
    is_loan[form[np.array(loans, dtype=bool)]] = True
    empty = text_array([""] * len(form))
    judgments = Judgments(
        id=empty,
        form=form,
        cognateset=text_array(sets),
        doubt=np.array(doubts, dtype=bool) | forms.flags("Doubt")[form],
        segment_slice=text_array(map(str, places)) if lingpy and key.endswith("ids") else empty,
        alignment=text_array(forms.optional("Alignment", term="alignment", joiner=" "))[form],
        method=empty,
        source=empty,
    )
    return judgments, is_loan


def _parse_cells(
    cells: set[str], separator: str | None, lingpy: bool
) -> dict[str, list[tuple[str, bool, bool, int]]]:
    """For each cell: its sets, each with doubt, loan and place."""
    codes = {cell: _split(cell.translate(_PLAIN_DIGITS), separator) for cell in cells}
    bare = {code.rstrip("? ") for found in codes.values() for code in found} - _NOT_CODED
    words = {code for code in bare if not _NUMBER.fullmatch(code)}
    # Among numbers, NA is a gap. Among names, it is a name.
    gaps = words if bare != words and all(w.casefold() in _NOT_A_NUMBER for w in words) else set()
    gaps = gaps | _NOT_CODED | ({"0"} if lingpy else set())
    parsed: dict[str, list[tuple[str, bool, bool, int]]] = {cell: [] for cell in cells}
    for cell, found in codes.items():
        for place, code in enumerate(found, start=1):
            name, loan = code.rstrip("? "), False
            if _NUMBER.fullmatch(name):
                name = name.removesuffix(".0")
                loan = lingpy and name.startswith("-")
            if name not in gaps:
                parsed[cell].append((name[loan:], code.endswith("?"), loan, place))
    return parsed


def _split(cell: str, separator: str | None) -> Sequence[str]:
    if separator:
        return [code.strip() for code in cell.split(separator)]
    if re.fullmatch(r"[-\d\s,;?+]+", cell):
        return re.findall(r"-?\d+(?:-\d+)*(?:\s?\?)?", cell)
    return [code.strip() for code in re.split("[,;]", cell)]
