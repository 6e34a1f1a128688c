"""Wide sheets, with concepts along one side and languages along the other.

The cells hold forms, or codes of cognate sets, or both in pairs; or each set has its own row:

    Concept  Set  Latin  Spanish  German
    dog      A    canis  -        Hund
    dog      B    -      perro    -
"""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import overload

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr.io.sheets import Sheet
from cldfasr.io.tables import Table, column_key
from cldfasr.lexicon.layouts.columns import LanguageColumns, find_languages
from cldfasr.lexicon.layouts.grid import CODE, GAP, Grid, Place, is_code, kind_of
from cldfasr.lexicon.layouts.long import named_columns
from cldfasr.lexicon.layouts.margins import Margins, find_margins
from cldfasr.lexicon.layouts.rows import Rows, find_rows, paired_rows, score_column
from cldfasr.lexicon.layouts.sides import LOOKS_LONG, blocks, find_side, refuse_long
from cldfasr.lexicon.layouts.understood import NoWordlist, Tips, Understood
from cldfasr.lexicon.reading import Reading

_HEADER = ["Language", "Concept", "Form", "Cognate_Set"]
# A separator, or else a remark in brackets or quotation marks, within which none counts.
_SEPARATOR = re.compile(
    r"""([,;/\n，；]|\s~\s)|\([^()]*\)|\[[^\[\]]*\]|(?<=\s)(?:‘[^’]*’|“[^”]*”|"[^"]*")"""
    r"|(?<=[^\s,;/]\s)'[^']*'(?!\w)"
)

Entry = tuple[str, str, str, str]  # as in _HEADER


@dataclass
class _Words:
    """What the blocks of a sheet have given so far."""

    cells: dict[Entry, tuple[Grid, int, int]] = field(default_factory=dict)
    about_languages: dict[str, dict[str, str]] = field(default_factory=dict)
    concepticon: dict[str, str] = field(default_factory=dict)
    roots: set[str] = field(default_factory=set)


def read_wide(sheet: Sheet, reading: Reading, tips: Tips) -> Understood:
    named, tips = named_columns(reading), functools.cache(tips)
    grid = Grid.of(sheet)
    if min(grid.kind.shape) < 3:
        raise NoWordlist("it has no table of words.")
    parts = [part for part in blocks(grid) if min(part.kind.shape) > 1] or [grid]
    refuse_long(parts[0])
    if named.keys() - {"language", "concept", "cognates"}:
        raise NoWordlist(LOOKS_LONG)
    if reading.ref:
        named["cognates"] = reading.ref
    side = find_side(parts, reading.languages_in, tips)
    words, notes = _Words(), []
    for part in parts:
        turned = part.turned() if side.languages_in == "rows" else part
        notes.append(_read_block(find_margins(turned, named), named, tips, words))
    if not words.cells:
        raise NoWordlist("its cells hold neither words nor cognate sets.")
    languages, concepts = ({entry[i]: None for entry in words.cells} for i in (0, 1))
    stacked = f", in {len(parts)} blocks" if len(parts) > 1 else ""
    summary = (
        f"Read as {notes[0][0]}{stacked}: {len(languages):,} languages ({some(languages, 3)}) and "
        f"{len(concepts):,} concepts ({some(concepts, 3)}). The languages are in the "
        f"{side.languages_in}, {side.evidence}."
    )
    # Later blocks repeat the first one's margins, so only what they lose is told.
    later = [note for block in notes[1:] for note in block[2:]]
    all_notes = tuple(dict.fromkeys([summary, *notes[0][1:], *later]))[:6]
    return Understood(
        _tables(sheet.name, words), all_notes, is_sure=side.is_sure, has_used_ref=True
    )


def _read_block(margins: Margins, named: dict[str, str], tips: Tips, words: _Words) -> list[str]:
    """Gives the name of the layout, and then notes."""
    form_rows, code_rows = paired_rows(margins)
    body = margins.body.part(form_rows)
    given = _column_named(margins, named["cognates"]) if "cognates" in named else None
    scores = score_column(margins, body)
    taken = [column for column in (given, scores) if column is not None]
    languages = find_languages(margins, body, tips, taken)
    if scores is not None and len(body.content(scores)[0]) != len(languages):
        scores = None
    forms = _cells(body, [language.forms for language in languages])
    codes = _cells(body, [language.sets for language in languages])
    if code_rows is not None:
        codes = _cells(margins.body.part(code_rows), [language.forms for language in languages])
        codes[code_rows < 0] = ""
    elif scores is not None:
        for row, cell in enumerate(body.text[:, scores]):
            codes[row] = list(cell.lower()) if len(cell) == len(languages) else ""
    rows = find_rows(margins, body, languages, forms, codes, given)
    is_present = codes != ""
    if rows.sets is not None:
        is_present = (forms != "") | ~np.isin(codes, ["", "0"])
        codes = np.where(is_present, rows.sets[:, None], "")
        words.roots.update(name for name in rows.sets if name and not is_code(name))
    for row, i in zip(*np.nonzero(is_present | (forms != "")), strict=True):
        language = languages[i]
        place = (body, row, language.first if language.sets is None else language.sets)
        if code_rows is not None:
            place = (margins.body, code_rows[row], language.first)
        for form, code in _matched(forms[row, i], codes[row, i], rows.sets is None):
            words.cells.setdefault((language.name, rows.concepts[row], form, code), place)
    for name, cells in margins.about_languages.items():
        words.about_languages.setdefault(name, {}).update(
            (x.name, cells[x.first]) for x in languages
        )
    if rows.concepticon is not None:
        links = zip(rows.concepts, body.text[:, rows.concepticon], strict=True)
        words.concepticon.update(link for link in links if link[1].isdecimal())
    return [_layout(margins, rows, forms, codes), *_notes(margins, rows, languages, scores, forms)]


def _column_named(margins: Margins, name: str) -> int:
    keys = list(map(column_key, margins.headings))
    if column_key(name) not in keys:
        raise InputError(f"The sheet has no column {name!r}. It has: {some(margins.headings, 8)}.")
    return keys.index(column_key(name))


def _cells(grid: Grid, columns: Sequence[int | None]) -> np.ndarray:
    """Empty for a gap, and for no column."""
    chosen = grid.part(columns=[column or 0 for column in columns])
    has_column = np.array([column is not None for column in columns])
    return np.where((chosen.kind >= CODE) & has_column, chosen.text, "")


def synonyms(cell: str) -> list[str]:
    """
    >>> synonyms("mano/palma (inner, flat); ?")
    ['mano', 'palma (inner, flat)']
    """
    cuts = [found.span() for found in _SEPARATOR.finditer(cell) if found[1]]
    if not cuts:
        return [cell]
    edges = [0, *(edge for cut in cuts for edge in cut), len(cell)]
    pieces = (cell[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [piece for piece in pieces if kind_of(piece) > GAP] or [""]


def _matched(cell: str, code: str, may_list: bool) -> Iterator[tuple[str, str]]:
    """As many sets as forms go with them in order. One set is that of all the forms."""
    forms = synonyms(cell)
    if len(forms) > 1 and code and may_list:
        for between in (r"[,;\n]", "/", r"[,;/&+\n]| or | and ", r"\s+(?![(?])"):
            codes = [part.strip() for part in re.split(between, code)]
            if len(codes) == len(forms):
                return zip(forms, codes, strict=True)
        if re.search(r"\w\W*[,;/&+]\W*\w", code):
            forms = [cell]  # It is not known which form has which set.
    return ((form, code) for form in forms)


def _layout(margins: Margins, rows: Rows, forms: np.ndarray, codes: np.ndarray) -> str:
    if rows.sets is not None:
        return f"a {margins.grid.turned().column_word} for each concept and cognate set"
    if not (codes != "").any():
        return "forms without cognate sets"
    return (
        "forms, each with its cognate set" if (forms != "").any() else "cognate sets without forms"
    )


def _notes(
    margins: Margins,
    rows: Rows,
    languages: list[LanguageColumns],
    scores: int | None,
    forms: np.ndarray,
) -> list[str]:
    roles = {
        "concepts": margins.concepts,
        "cognate sets": scores if rows.set_column is None else rows.set_column,
        "Concepticon IDs": rows.concepticon,
    }
    taken = [f"languages from {margins.grid.turned().column_name(margins.names)}"]
    taken += [f"{role} from {margins.column_name(c)}" for role, c in roles.items() if c is not None]
    taken += [f"each language's {name}" for name in margins.about_languages]
    notes = [f"Taken: {', '.join(taken)}."]
    used = {*roles.values(), *(x.forms for x in languages), *(x.sets for x in languages)}
    unused = [c for c in range(len(margins.headings)) if c not in used]
    unused.sort(key=lambda column: not margins.headings[column])
    if passed_over := [*margins.passed_over, *map(margins.column_name, unused)]:
        notes.append(f"Passed over: {some(passed_over, 10)}.")
    if rows.renamed:
        notes.append(f"Concepts named twice were kept apart: {some(rows.renamed)}.")
    endings = Counter(cell[-1] in "0123456789" for cell in forms.flat if cell)
    if endings[True] > 0.8 * endings.total() and rows.sets is None:
        notes.append("The digits after the forms were read as part of them, such as tones.")
    return notes


class _Places(Sequence[int]):
    """The cell of each word, worked out only for a message."""

    def __init__(self, cells: list[tuple[Grid, int, int]]) -> None:
        self.cells = cells

    def __len__(self) -> int:
        return len(self.cells)

    @overload
    def __getitem__(self, index: int) -> Place: ...
    @overload
    def __getitem__(self, index: slice) -> "_Places": ...
    def __getitem__(self, index: int | slice) -> "Place | _Places":
        if isinstance(index, slice):
            return _Places(self.cells[index])
        return Grid.place(*self.cells[index])


def _tables(name: str, words: _Words) -> dict[str, Table]:
    places = _Places(list(words.cells.values()))
    languages, concepts, forms, codes = map(list, zip(*words.cells, strict=True))
    columns = dict(zip(_HEADER, (languages, concepts, forms, codes), strict=True))
    for column, of in words.about_languages.items():
        columns[column] = [of.get(language, "") for language in languages]
    if words.concepticon:
        columns["Concepticon_ID"] = [words.concepticon.get(concept, "") for concept in concepts]
    tables = {}
    if 2 * len(words.roots) > len(set(codes)):
        # A root such as `*toŋa, *toga` is one name, whatever a cell of codes would make of it.
        columns["ID"] = ids = [str(number + 1) for number in range(len(places))]
        judged = [ids, columns.pop("Cognate_Set")]
        tables["CognateTable"] = Table(name, ["Form_ID", "Cognateset_ID"], judged, places)
    elif not any(codes):
        del columns["Cognate_Set"]
    table = Table(name, list(columns), list(columns.values()), places, is_typed=True)
    return {"FormTable": table, **tables}
