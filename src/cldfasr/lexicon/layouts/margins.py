"""The margins of a wide sheet: what names its languages and concepts, and what is only about them.

Here and in `wide`, a grid has been turned so that the languages are in its columns.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cldfasr.io.tables import column_key
from cldfasr.lexicon.layouts import labels
from cldfasr.lexicon.layouts.grid import CODE, EMPTY, WORD, Grid
from cldfasr.lexicon.layouts.sides import MARGIN
from cldfasr.lexicon.layouts.understood import NoWordlist


@dataclass
class Margins:
    grid: Grid
    concepts: int  # the column that names them
    names: int  # the row that names the languages
    body: Grid  # the rows with data
    headings: list[str]  # of each column
    fields: list[str]  # under each heading, such as "ipa" or "cognate"
    about_languages: dict[str, np.ndarray] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)

    def column_name(self, column: int) -> str:
        heading = self.headings[column]
        return self.grid.column_name(column) + (f" ({heading[:30]!r})" if heading else "")


def find_margins(grid: Grid, named: Mapping[str, str]) -> Margins:
    """`named` has the headings that the user gave for "concept" and "language"."""
    grid = _with_concepts_in_front(grid)
    concepts = _concept_column(grid, named.get("concept"))
    data = grid.part(columns=slice(concepts + 1, None))
    if data.kind.shape[1] < 2:
        raise NoWordlist("no two languages were found beside the concepts.")
    stubs = [[cell for cell in row if cell] for row in grid.text[:, : concepts + 1]]
    wanted = column_key(named.get("language", ""))
    is_named = [bool(wanted) and wanted in map(column_key, stub) for stub in stubs]
    top = 1
    while top < min(MARGIN, len(stubs) - 1) and (
        is_named[top]
        or _is_heading(grid, top, concepts)
        or _is_about_languages(grid, top, concepts)
    ):
        top += 1
    about = [*range(top), *_rows_below(grid, top, concepts)]
    keys = {row: {labels.key(cell) for cell in stubs[row]} for row in about}
    field_rows = [row for row in range(1, top) if _has_fields(data.text[row])]
    has_words = (data.kind[:top] == WORD).mean(axis=1).max() > 0.25
    words = {
        row: set(data.text[row, data.kind[row] >= (WORD if has_words else CODE)])
        for row in about
        if row not in field_rows
    }
    most = max(len(words[row]) for row in words if row < top)
    names = max(
        words,
        key=lambda row: (is_named[row], row < top, _fitness_for_names(words[row], keys[row], most)),
    )
    is_body = (grid.text[:, concepts + 1 :] == data.text[names]).mean(axis=1) < 0.8
    is_body |= (data.kind == WORD).sum(axis=1) < 2
    is_body[about] = False
    # The columns before the languages may have their headings in any of the top rows.
    headings = list(grid.text[names])
    for column, cells in enumerate(grid.text[:top].T):
        above = next(filter(None, cells), "")
        if column > concepts and labels.key(above) in labels.CONCEPT and not field_rows:
            headings[column] = above
        elif column <= concepts or (not field_rows and labels.is_about_concepts(above)):
            headings[column] = headings[column] or above
    fields = grid.text[field_rows[0]] if field_rows else [""] * len(headings)
    margins = Margins(
        grid, concepts, names, grid.part(is_body), headings, list(map(labels.key, fields))
    )
    for row in about:
        if row != names and row not in field_rows:
            _take_row(margins, row, stubs[row])
    return margins


def _with_concepts_in_front(grid: Grid) -> Grid:
    """They may stand after the languages, with their sets beside them."""
    keys = [labels.key(cell) for cell in grid.text[0]]
    headed = [column for column, key in enumerate(keys) if key in labels.CONCEPT]
    usual = _concept_column(grid, None)
    if len(headed) != 1 or headed[0] <= usual or labels.basic_meanings(grid.content(usual)) > 2:
        return grid
    beside = {headed[0] - 1, headed[0] + 1}
    front = headed + [c for c, key in enumerate(keys) if key in labels.MAYBE_SET and c in beside]
    if sum(key in labels.MAYBE_SET for key in keys) > 1:  # Each language has its own.
        front = headed
    return grid.part(columns=[*front, *(c for c in range(len(keys)) if c not in front)])


def _concept_column(grid: Grid, named: str | None) -> int:
    """Of the columns before the first language, the one so headed or with most basic meanings."""
    columns = range(min(MARGIN, len(grid.columns)))
    if named:
        for column in columns:
            if column_key(named) in map(column_key, grid.text[:MARGIN, column]):
                return column
        raise NoWordlist(f"{named!r} does not head the concepts.")
    shares = grid.code_shares()
    tops = [[cell for cell in grid.text[:3, column] if cell] or [""] for column in columns]
    is_headed = [labels.key(top[0]) in labels.CONCEPT for top in tops]
    is_known = [
        any(map(labels.is_about_concepts, top[:2]))
        or not labels.GLOSS_LANGUAGES.isdisjoint(map(labels.key, top))
        for top in tops
    ]
    meanings: dict[int, int] = {}  # by column of words
    for column in columns:
        if column - 1 in meanings and grid.text[0, column] and not is_known[column]:
            break
        cells = grid.content(column)
        if shares[column] < 0.7 and len(set(cells)) > 1 + len(cells) / 20:
            meanings[column] = labels.basic_meanings(cells)
    most = max(meanings.values(), default=0)
    best = max(meanings, key=lambda c: (is_headed[c], meanings[c] >= 0.6 * most > 1), default=0)
    # Where the concepts are only numbered, the first words are a language's.
    if best and most < 3 and not (is_known[best] and is_headed[best]):
        if any(is_headed[:best]) and not is_known[best]:
            return is_headed.index(True)
        if grid.part(slice(1, None)).is_related(best, range(best + 1, len(grid.columns))):
            return 0
    return best if best <= MARGIN / 2 else 0


def _is_heading(grid: Grid, row: int, concepts: int) -> bool:
    """Whether a row near the top names no concept."""
    cell, key = grid.text[row, concepts], labels.key(grid.text[row, concepts])
    is_label = key in labels.CONCEPT and (key == "gloss" or not cell.islower())
    # The concepts themselves may be called Concept 1, Concept 2.
    is_label &= key not in map(labels.key, grid.text[max(3, len(grid.rows) - 2) :, concepts])
    return not cell or is_label or key in labels.GLOSS_LANGUAGES or cell == grid.text[0, concepts]


def _is_about_languages(grid: Grid, row: int, concepts: int) -> bool:
    """`Glottocode` is. `Family` or `name` may be a concept, and then has cells like the others."""
    label = grid.text[row, concepts] or grid.text[row, 0]
    if labels.key(label) not in labels.ALSO_CONCEPTS:
        return labels.key(label) in labels.ABOUT_LANGUAGES or label in ("#", "№")
    data = grid.part(columns=slice(concepts + 1, None))
    own = data.text[row, data.kind[row] >= CODE]
    sample = data.part(slice(None, None, 1 + len(data.rows) // 50))
    usual = sample.text[sample.kind >= CODE]

    is_numbered = len(own) > 3 and list(own) == [str(n + 1) for n in range(len(own))]
    is_numeric = (data.kind[row] == CODE).sum() > len(own) / 2
    has_no_codes = (sample.kind == CODE).sum() < 0.3 * len(usual)
    is_capitalised = label.istitle() and _capitalised(grid.content(concepts)[MARGIN:]) < 0.2
    return bool(
        is_numbered
        or (is_numeric and has_no_codes)
        or (is_capitalised and len(grid.rows) > 2 * MARGIN)
        or _capitalised(own) > 0.5 + _capitalised(usual)
    )


def _capitalised(cells: Collection[str]) -> float:
    return sum(cell[0].isupper() and not cell.isupper() for cell in cells) / max(len(cells), 1)


def _rows_below(grid: Grid, top: int, concepts: int) -> list[int]:
    """Those among and after the concepts that are about the languages. Totals end the table."""
    rows: list[int] = []
    for row in range(top, len(grid.rows)):
        key = labels.key(grid.text[row, concepts] or grid.text[row, 0])
        if key in labels.TOTALS and row >= len(grid.rows) - MARGIN and grid.text[row, 0].istitle():
            return [*rows, *range(row, len(grid.rows))]
        if key not in labels.MAYBE_SET and _is_about_languages(grid, row, concepts):
            rows.append(row)
    return rows


def _has_fields(cells: np.ndarray) -> bool:
    """Whether a row has the same few headings, such as Form and Set, under each language."""
    filled = [cell for cell in cells if cell]
    is_field = [not labels.FIELDS.isdisjoint(labels.words_in(cell)) for cell in filled]
    return sum(is_field) > len(filled) / 3 and len(set(filled)) <= len(filled) / 2


def _fitness_for_names(words: set[str], keys: set[str], most: int) -> tuple[int, ...]:
    """Names are words that differ. Of two such rows, one in Latin letters is easier to type."""
    is_names = bool(keys & (labels.LANGUAGE | {"name"}))
    is_other = not is_names and bool(
        keys & (labels.ABOUT_LANGUAGES | labels.ALSO_CONCEPTS) - {"no"}
    )
    is_latin = sum(word[0] < "ɐ" for word in words) > len(words) / 2
    is_full = len(words) > 0.7 * most
    return bool(words) and not is_other, is_names and is_full, is_full, is_latin, len(words)


def _take_row(margins: Margins, row: int, stub: Sequence[str]) -> None:
    """Keep a row that groups or identifies the languages, and pass over any other."""
    grid, start = margins.grid, margins.concepts + 1
    cells = grid.text[row].copy()
    cells[:start] = ""
    cells[grid.kind[row] < CODE] = ""
    filled = cells[(grid.kind[margins.names] != EMPTY) & (cells != "")]
    languages = len(set(grid.text[margins.names, np.argmax(cells != "") :]) - {""})
    kept = next((labels.KEPT[k] for k in map(labels.key, stub) if k in labels.KEPT), "")
    is_groups = 1 < len(set(filled)) <= languages / 2 and (grid.kind[row, start:] != CODE).all()
    if not stub and row < margins.names and is_groups:
        kept = "Subgroup"
    if not kept or kept in margins.about_languages:
        label = f" ({stub[-1][:30]!r})" if stub else ""
        margins.passed_over.append(grid.turned().column_name(row) + label)
        return
    # A group's name that stands once, over the first of its languages, is a merged cell.
    if kept != "Glottocode" and is_groups and len(set(filled)) == len(filled):
        cells = filled_on(cells)
    margins.about_languages[kept] = cells


def filled_on(cells: np.ndarray) -> np.ndarray:
    """Each empty cell repeats the one before it."""
    return cells[np.maximum.accumulate(np.where(cells != "", np.arange(len(cells)), 0))]
