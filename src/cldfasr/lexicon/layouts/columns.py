"""Which columns of a wide sheet are languages, and where each has its forms and its sets."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import some
from cldfasr.io.tables import column_key
from cldfasr.lexicon.layouts import labels
from cldfasr.lexicon.layouts.grid import CODE, Grid
from cldfasr.lexicon.layouts.margins import Margins
from cldfasr.lexicon.layouts.sides import LOOKS_LONG
from cldfasr.lexicon.layouts.understood import NoWordlist, Tips
from cldfasr.lexicon.selection import loose

MOSTLY = 0.7


@dataclass
class LanguageColumns:
    name: str
    first: int
    forms: int | None = None
    sets: int | None = None


def find_languages(
    margins: Margins, body: Grid, tips: Tips, taken: Collection[int]
) -> list[LanguageColumns]:
    """`body` has no rows of codes beneath rows of forms. `taken` columns have another role."""
    is_coded = body.code_shares() > MOSTLY
    groups = _groups(margins, is_coded, taken)
    languages = [_language(body, is_coded, *group) for group in groups]
    with_forms = [language for language in languages if language.forms is not None]
    filled = [language for language in with_forms if body.content(language.forms or 0)]
    if len(filled) < len(languages) - len(with_forms):
        languages = [x for x in languages if x.sets is not None and not _counts(body, x.sets)]
        languages = [LanguageColumns(x.name, x.first, None, x.sets) for x in languages]
    else:
        languages = _with_words(with_forms, body, margins, tips)
    _check(languages, margins)
    return languages


def _groups(
    margins: Margins, is_coded: np.ndarray, taken: Collection[int]
) -> list[tuple[str, dict[int, str]]]:
    """Each name with its columns and their fields. A heading holds until the next one."""
    groups: list[tuple[str, dict[int, str]]] = []
    columns = range(margins.concepts + 1, len(is_coded))
    in_pairs = (is_coded[columns.start + 1 :] & ~is_coded[columns.start : -1]).mean() > 0.3
    is_open = False
    for column in columns:
        heading = margins.headings[column]
        name, field = labels.without_field(heading)
        if labels.key(heading) in labels.FIELDS:
            name, field = "", labels.key(heading)
        field = margins.fields[column] or field
        follows_forms = in_pairs and is_coded[column] and not is_coded[column - 1]
        if column in taken or "concepticon" in labels.words_in(heading):
            is_open = False
        elif is_open and (name in ("", groups[-1][0]) or follows_forms):
            groups[-1][1][column] = field
        else:
            # `Ama form` is a language's, but `Etymological notes` is not.
            own = name if field in labels.FORM or field in labels.SET else heading
            is_open = bool(name) and not labels.is_about_concepts(own)
            groups += [(name, {column: field})] * is_open
    return groups


def _language(
    body: Grid, is_coded: np.ndarray, name: str, fields: dict[int, str]
) -> LanguageColumns:
    first, own = min(fields), list(fields)
    sets = [
        c for c in own if fields[c] in labels.SET or (fields[c] in labels.MAYBE_SET and c > first)
    ]
    sets += [c for c in own if not fields[c] and (is_coded[c] or (c > first and is_roots(body, c)))]
    forms = [c for field in labels.FORM for c in own if fields[c] == field and body.content(c)]
    forms += [c for c in own if c not in sets and c <= first + bool(is_coded[first])]
    return LanguageColumns(name, first, next(iter(forms), None), next(iter(sets), None))


def is_roots(body: Grid, column: int) -> bool:
    cells = body.content(column)
    return sum(cell.startswith("*") for cell in cells) > MOSTLY * len(cells)


def _counts(body: Grid, column: int) -> bool:
    """Whether a column only numbers the rows, or has statistics."""
    cells = body.content(column)
    is_running = len(cells) > 5 and cells == [str(n + 1) for n in range(len(cells))]
    return is_running or sum(bool(re.fullmatch(r"0\.\d+", c)) for c in cells) > len(cells) / 3


def _with_words(
    languages: list[LanguageColumns], body: Grid, margins: Margins, tips: Tips
) -> list[LanguageColumns]:
    """Without columns of categories or prose, and without further glosses."""

    def variety(column: int) -> float:
        concepts = set(body.text[body.kind[:, column] >= CODE, margins.concepts])
        return len(set(body.content(column))) / len(concepts) if len(concepts) > 11 else 1

    def is_prose(column: int) -> bool:
        cells = body.content(column)[:50]
        return sum(len(re.split("[,;/(]", c)[0].split()) > 3 for c in cells) > len(cells) / 2

    varieties = [variety(language.forms or 0) for language in languages]
    least = min(1, np.median(varieties or [1])) / 4
    languages = [
        language
        for language, own in zip(languages, varieties, strict=True)
        if own > least and not is_prose(language.forms or 0)
    ]
    if 2 * sum(language.sets is not None for language in languages) > len(languages):
        return [x for x in languages if x.sets is not None or not _may_be_gloss(x)]
    plain = [language for language in languages if not _may_be_gloss(language)]
    return [
        language
        for language in languages
        if not (plain and language.first < plain[0].first)
        or body.is_related(language.forms or 0, [x.forms or 0 for x in plain])
        or loose(language.name) in map(loose, tips())
    ]


def _may_be_gloss(language: LanguageColumns) -> bool:
    return labels.key(language.name) in labels.GLOSS_LANGUAGES


def _check(languages: list[LanguageColumns], margins: Margins) -> None:
    names = [language.name for language in languages]
    keys = [column_key(heading) for heading in margins.headings[margins.concepts + 1 :]]
    has_one_form = sum(key in labels.FORM for key in keys) == 1 and len(names) < 4
    if has_one_form or labels.LANGUAGE.intersection(keys):
        raise NoWordlist(LOOKS_LONG)
    if len(names) < 2:
        raise NoWordlist("no two languages were found beside the concepts.")
    if twice := sorted({name for name in names if names.count(name) > 1}):
        where = [margins.grid.column_name(x.first) for x in languages if x.name == twice[0]]
        raise NoWordlist(f"{twice[0]!r} is the name of {some(where)}. Give each its own name.")
    is_shifted = labels.key(margins.headings[languages[0].first - 1]) in labels.MAYBE_SET
    if is_shifted and languages[0].sets is not None and languages[-1].sets is None:
        raise NoWordlist("the sets seem to stand before their forms. Put each after its form.")
