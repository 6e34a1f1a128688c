"""What the rows of a wide sheet stand for: a concept, one of its sets, or its forms' codes."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from cldfasr.io.tables import text_array
from cldfasr.lexicon.layouts import labels
from cldfasr.lexicon.layouts.columns import MOSTLY, LanguageColumns, is_roots
from cldfasr.lexicon.layouts.grid import CODE, WORD, Grid
from cldfasr.lexicon.layouts.margins import Margins, filled_on
from cldfasr.lexicon.layouts.understood import NoWordlist

_NUMBERED_SET = re.compile(r"(.+?)[-_ :.]+(\d+|[A-Z])")


@dataclass
class Rows:
    concepts: np.ndarray
    sets: np.ndarray | None = None  # if each row is a set
    set_column: int | None = None
    concepticon: int | None = None
    renamed: list[str] = field(default_factory=list)


def paired_rows(margins: Margins) -> tuple[np.ndarray, np.ndarray | None]:
    """The rows of forms, and if codes follow in rows of their own, the row of each or -1."""
    body = margins.body
    data = body.part(columns=slice(margins.concepts + 1, None))
    is_empty = (data.kind >= CODE).sum(axis=1) == 0
    is_coded = data.turned().code_shares() > MOSTLY
    names = body.text[:, margins.concepts]
    is_coded |= [labels.key(name) in labels.SET - {"set"} for name in names]
    is_coded |= [labels.without_field(name)[1] in labels.SET for name in names]
    if (is_coded[1:] & ~is_coded[:-1] & ~is_empty[:-1]).sum() <= 0.3 * (~is_empty).sum():
        return np.arange(len(names)), None
    codes_of: dict[int, int] = {}
    for row in range(len(names)):
        is_like_codes = (
            is_coded[row] or (data.kind[row] == CODE).sum() >= (data.kind[row] == WORD).sum()
        )
        if row - 1 in codes_of and is_like_codes and not (is_empty[row] and names[row]):
            codes_of[row - 1] = row
        else:
            codes_of[row] = -1
    return np.array(list(codes_of)), np.array(list(codes_of.values()))


def score_column(margins: Margins, body: Grid) -> int | None:
    """A column with a letter for each language in turn, as in `aab*c`."""
    for column, heading in enumerate(margins.headings):
        if labels.key(heading) in labels.MAYBE_SET and (cells := body.content(column)):
            pattern = re.compile(rf"[a-zA-Z*?-]{{{len(cells[0])}}}")
            if len(cells[0]) > 2 and sum(map(bool, map(pattern.fullmatch, cells))) > 0.9 * len(
                cells
            ):
                return column
    return None


def find_rows(
    margins: Margins,
    body: Grid,
    languages: list[LanguageColumns],
    forms: np.ndarray,
    codes: np.ndarray,
    set_column: int | None,
) -> Rows:
    """May take the first of `languages` for the column of sets, and then empties its cells."""
    names = body.text[:, margins.concepts]
    if len(set(names) - {""}) < 2:
        raise NoWordlist("no two concepts were found beside the languages.")
    has_forms, has_codes = (forms != "").any(), (codes != "").any()
    if has_forms and has_codes:
        plain = map(labels.without_field, names)
        names = text_array(
            n if f in labels.FORM else o for (n, f), o in zip(plain, names, strict=True)
        )
    rows = Rows(filled_on(names))
    rows.concepticon = next(
        (
            column
            for column, heading in enumerate(margins.headings)
            if labels.key(heading) in ("concepticon", "concepticonid")
        ),
        None,
    )
    is_ticked = not has_forms and set(codes.flat) <= {"", "0", "1", "x", "X"}
    if is_ticked and _split_numbered(rows):
        return rows
    if is_ticked or not has_codes:
        is_filled = (forms != "") | ~np.isin(codes, ["", "0"])
        is_staggered = _is_staggered(rows.concepts, is_filled)
        if set_column is None:
            set_column = _set_column(margins, body, languages, rows.concepts, is_staggered)
        if set_column is not None:
            rows.set_column = set_column
            rows.sets = np.where(body.kind[:, set_column] >= CODE, body.text[:, set_column], "")
            if languages[0].first == set_column:
                forms[:, 0], codes[:, 0], languages[0].forms = "", "", None
        elif is_staggered:
            rows.sets = text_array(map(str, _ranks(rows.concepts)))
    if rows.sets is None:
        _tell_apart(rows, names, body.text[:, : margins.concepts], (forms != "") | (codes != ""))
    return rows


def _ranks(names: np.ndarray) -> list[int]:
    """For each name, how often it has come so far."""
    seen, ranks = Counter[str](), []
    for name in names:
        seen[name] += 1
        ranks.append(seen[name])
    return ranks


def _split_numbered(rows: Rows) -> bool:
    """A table of ones and zeros may name its sets hand_1, hand_2."""
    found = [match for match in map(_NUMBERED_SET.fullmatch, rows.concepts) if match]
    if len(found) < len(rows.concepts) or len({match[1] for match in found}) == len(found):
        return False
    rows.concepts, rows.sets = (text_array(match[i] for match in found) for i in (1, 2))
    return True


def _is_staggered(concepts: np.ndarray, is_filled: np.ndarray) -> bool:
    """Synonyms fill a concept's first row first. Sets leave gaps in it that later rows fill."""
    _, first, group = np.unique(concepts, return_index=True, return_inverse=True)
    counts = np.zeros((len(first), is_filled.shape[1]), dtype=int)
    np.add.at(counts, group, is_filled)
    late = ((counts > 0) & ~is_filled[first]).sum()
    return bool(
        late > max(0.05 * (counts > 0).sum(), 0.3 * (counts.sum() - is_filled[first].sum()))
    )


def _set_column(
    margins: Margins,
    body: Grid,
    languages: list[LanguageColumns],
    concepts: np.ndarray,
    is_staggered: bool,
) -> int | None:
    """One so headed, or else, if the rows look like sets, one of codes or roots beside them."""
    own = {column for x in languages for column in (x.forms, x.sets)}
    others = [c for c in range(len(margins.headings)) if c not in own and c != margins.concepts]
    keys = {c: margins.fields[c] or labels.key(margins.headings[c]) for c in others}
    headed = [c for c in others if keys[c] in labels.SET and body.content(c)]
    shares = body.code_shares()

    def tells_apart(column: int) -> bool:
        is_filled = body.kind[:, column] >= CODE
        pairs = set(zip(concepts[is_filled], body.text[is_filled, column], strict=True))
        return is_filled.mean() > 0.9 and len(pairs) > len(set(concepts))

    likely = [c for c in others if keys[c] in labels.MAYBE_SET]
    before = [c for c in others if c < languages[0].first]
    likely += [c for c in before if _is_lettered(body.content(c))]
    if is_staggered:
        likely += [c for c in before[::-1] if shares[c] > MOSTLY or is_roots(body, c)]
        # No language has a word in every set.
        first, is_filled = languages[0].first, (body.kind >= CODE)
        is_full = is_filled[:, first].all() and len(body.rows) > 1.5 * len(set(concepts)) > 15
        likely += [first] * bool(is_full or is_roots(body, first))
    return next(iter([*headed, *filter(tells_apart, likely)]), None)


def _is_lettered(cells: list[str]) -> bool:
    """As in 12a, 12b: the concept's number and the set's letter."""
    return sum(bool(re.fullmatch(r"\d+[a-z]", cell)) for cell in cells) > MOSTLY * len(cells)


def _tell_apart(rows: Rows, names: np.ndarray, numbers: np.ndarray, is_filled: np.ndarray) -> None:
    """A name that comes again is another concept, as with `bark`, unless its row has synonyms."""
    seen = Counter[str]()
    own = rows.concepts.copy()
    is_usual = (own[1:] == own[:-1]).sum() > max(1, len(own) / 20)
    for row, name in enumerate(own):
        goes_on = row and own[row - 1] == name
        is_same = not names[row] or (numbers[row] == numbers[row - 1]).all()
        if not (goes_on and (is_usual or is_same or is_filled[row].mean() < MOSTLY)):
            seen[name] += 1
        if seen[name] > 1:
            rows.concepts[row] = f"{name} ({seen[name]})"
    rows.renamed = list(dict.fromkeys(rows.concepts[rows.concepts != own]))
