"""Cognate judgments, from a CognateTable or from a column of the forms."""

import itertools
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from cldfasr._util.errors import InputError, some, suggestion
from cldfasr.io.tables import Table, blank_array, column_key, text_array
from cldfasr.lexicon.carried import Carried
from cldfasr.lexicon.cells import (
    GAP_WORDS,
    NOT_CODED_MARKS,
    Code,
    Habits,
    UnreadableCell,
    read_cell,
)
from cldfasr.lexicon.codings import codings_in, one_coding
from cldfasr.lexicon.flags import read_doubts
from cldfasr.lexicon.model import Judgments
from cldfasr.lexicon.segments import read_segments

COGNATE_COLUMNS = (
    *("Cognateset_ID", "COGID", "Cognacy", "COGIDS", "Cognate_Set", "Cognate_Class"),
    "Partial_Cognacy",
)
_REMEDY = (
    "Format the column as text and type the sets again, as in 1, or 1, 2 for two sets, "
    "1? for doubt, or 1 (loan)."
)
_AGREEMENT = 0.9


class JudgmentReader:
    """Chooses one coding, and tells `notes` which. `loan` gains the forms that its cells mark."""

    def __init__(
        self,
        forms: Table,
        row_of_form: dict[str, int],
        is_lingpy: bool,
        carried: Carried,
        notes: list[str],
    ) -> None:
        self.forms, self.row_of_form, self.is_lingpy = forms, row_of_form, is_lingpy
        self.carried, self.notes = carried, notes
        self.loan = np.zeros(len(forms), dtype=bool)

    def names_column(self, ref: str | None, table: Table | None) -> bool:
        """Whether the user chose a column of the forms, and not a coding of the table."""
        codings = codings_in(table) if ref and table else []
        if not ref or ref.casefold() in map(str.casefold, codings):
            return False
        if self.forms.find(ref):
            return True
        raise InputError(
            f"{self.forms.name} has no column {ref!r}"
            + (f", and the codings are {some(codings)}. " if codings else ". ")
            + suggestion(ref, [*codings, *self.forms.header])
        )

    def from_table(self, table: Table, ref: str | None = None) -> Judgments:
        table = one_coding(table, ref, self.notes)
        column = table.find("Cognateset_ID", term="cognatesetReference")
        if column is None:
            table.required("Cognateset_ID")
        judgments = replace(
            self._of_rows(table, column),
            id=text_array(table.optional("ID", term="id")),
            form=table.follow(self.row_of_form, "form", "Form_ID", term="formReference"),
            method=text_array(table.optional("Cognate_Detection_Method")),
            source=self.carried.remarks(table, "Source", "Source_Text", term="source", joiner=";"),
        )
        if table.is_typed or column in table.separators:
            judgments = self._with_cells_read(judgments, table, column or "", False)
        elif not all(judgments.cognateset.tolist()):
            judgments = judgments.take(judgments.cognateset != "")
        if table.is_settled or not self._partial_columns() or any(judgments.segment_slice):
            return judgments
        return self._with_slices_of_forms(judgments)

    def from_column(self, ref: str | None) -> Judgments:
        """In LingPy's columns 0 is "not coded" and a negative number a loan."""
        column = self.forms.find(ref) if ref else self._usual_column()
        if column is None:
            return self._of_rows(self.forms.take([]), None)
        key = column_key(column)
        lingpy = key.startswith(("cogid", "partialcog")) or (
            self.is_lingpy and key != "cognatesetid"
        )
        return self._with_cells_read(self._of_rows(self.forms, column), self.forms, column, lingpy)

    def _usual_column(self) -> str | None:
        """The first that codes at least half as many forms as any other."""
        forms = self.forms
        if forms.is_settled:
            return None
        named = [forms.find(term="cognatesetReference"), *map(forms.find, COGNATE_COLUMNS)]
        columns = [x for x in dict.fromkeys([*named, *self._partial_columns()]) if x]
        counts = {column: _coded_count(forms.cells(column)) for column in columns}
        filled = [column for column in columns if counts[column]]
        if not filled:
            return next((column for column in columns if any(forms.cells(column))), None)
        chosen = next(x for x in filled if 2 * counts[x] >= max(counts.values()))
        if others := [column for column in filled if column != chosen]:
            self.notes.append(
                f"The cognate sets are those under {chosen}. --ref chooses {' or '.join(others)}."
            )
        return chosen

    def _partial_columns(self) -> list[str]:
        return [x for x in self.forms.header if re.match("cogids|partialcog", column_key(x))]

    def _of_rows(self, table: Table, column: str | None) -> Judgments:
        """One judgment for each row, with the cell for its set."""
        blank = blank_array(len(table))
        return Judgments(
            id=blank,
            form=np.arange(len(table)),
            cognateset=text_array(table.cells(column)),
            doubt=read_doubts(table, self.notes),
            segment_slice=_slices(table),
            alignment=text_array(read_segments(table, "Alignment", term="alignment")),
            method=blank,
            source=blank,
        )

    def _with_cells_read(
        self, rows: Judgments, table: Table, column: str, lingpy: bool
    ) -> Judgments:
        """One judgment for each set in a cell. Partial cognates belong to the morphemes in turn."""
        key = column_key(column)
        codes = _read_cells(table, column, lingpy)
        found = [codes[cell] for cell in rows.cognateset]
        counts = np.fromiter(map(len, found), np.int64, len(found))
        judgments = rows.take(np.repeat(np.arange(len(rows)), counts))
        flat = list(itertools.chain.from_iterable(found))
        self.loan[judgments.form[np.array([code.loan for code in flat], dtype=bool)]] = True
        judgments = replace(
            judgments,
            id=judgments.id if counts.max(initial=0) < 2 else blank_array(len(flat)),
            cognateset=text_array(code.name for code in flat),
            doubt=judgments.doubt | np.array([code.doubt for code in flat], dtype=bool),
        )
        is_partial = lingpy and (key.endswith("ids") or column in self._partial_columns())
        if is_partial and counts.max() > 1:
            places = text_array(str(place + 1) for count in counts for place in range(count))
            judgments = replace(judgments, segment_slice=places)
        return judgments.take(judgments.cognateset != "")

    def _with_slices_of_forms(self, judgments: Judgments) -> Judgments:
        """A column of partial cognates either places the table's sets, or is a rival coding."""
        for column in self._partial_columns():
            cells = self.forms.cells(column)
            if not len(judgments) or not _coded_count(cells):
                continue
            sets = {cell: cell.replace("+", " ").split() for cell in set(cells)}
            places = [
                " ".join(str(at + 1) for at, x in enumerate(sets[cells[form]]) if x == name)
                for form, name in zip(judgments.form.tolist(), judgments.cognateset, strict=True)
            ]
            if sum(map(bool, places)) >= _AGREEMENT * len(places):
                return replace(judgments, segment_slice=text_array(places))
            self.notes.append(
                f"The cognate sets are those of whole words. --ref {column} chooses those of "
                "morphemes."
            )
        return judgments


def name_the_same_sets(ones: Judgments, others: Judgments) -> bool:
    """Whether nearly all of these judgments are among the others."""
    own, other = (set(zip(x.form.tolist(), x.cognateset, strict=True)) for x in (ones, others))
    return len(own & other) >= _AGREEMENT * len(own)


def _coded_count(cells: list[str]) -> int:
    return sum(
        count
        for cell, count in Counter(cells).items()
        if cell.strip("0. +") and cell not in NOT_CODED_MARKS and cell.casefold() not in GAP_WORDS
    )


def _read_cells(table: Table, column: str, lingpy: bool) -> dict[str, tuple[Code, ...]]:
    cells, separator = table.cells(column), table.separators.get(column, "")
    if table.is_described and table.terms.get(column) == "cognatesetReference" and separator:
        return {cell: tuple(map(Code, table.items(column, cell))) for cell in set(cells)}
    habits = Habits.of(cells, separator, lingpy, single=column_key(column) == "cogid")
    codes, problems = {}, {}
    for cell in set(cells):
        try:
            codes[cell] = read_cell(cell, habits)
        except UnreadableCell as why:
            problems[cell] = str(why)
    if problems:
        raise table.cell_errors(column, problems, _REMEDY)
    return codes


def _slices(table: Table) -> np.ndarray:
    """CLDF counts from 1. A Morpheme_Index counts from 0 if it ever says 0."""
    slices = table.optional("Segment_Slice", term="segmentSlice", joiner=" ")
    if not any(slices) and table.find("Morpheme_Index"):
        cells = table.optional("Morpheme_Index", joiner=" ")
        places = {cell: list(map(int, re.findall(r"\b\d{1,3}\b", cell))) for cell in set(cells)}
        shift = any(0 in found for found in places.values())
        texts = {cell: " ".join(str(at + shift) for at in found) for cell, found in places.items()}
        slices = [texts[cell] for cell in cells]
    return text_array(slices)
