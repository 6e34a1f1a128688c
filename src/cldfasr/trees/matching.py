"""Match the labels of a tree to languages. An ambiguous match is reported, never guessed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cldfasr._util.errors import InputError
from cldfasr.io.text import DELIMITERS, TextSheet, read_bytes, sheets_in
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder, loose

GLOTTOCODE = re.compile(r"(?<![a-z0-9])[a-z0-9]{4}\d{4}(?![a-z0-9])")

TipMap = str | Path | Mapping[str, str]


@dataclass(frozen=True)
class Matching:
    language_of: dict[str, str]  # by label
    ambiguous: dict[str, list[str]]  # labels left out, with the languages that they might be
    counts: Counter[str]  # of matches, by what they went by


def glottocode_in(label: str) -> str:
    """Glottolog writes labels as `stan1293` or as `English [stan1293][eng]-l-`."""
    found = GLOTTOCODE.search(label)
    return found[0] if found else ""


def match_labels(
    labels: Sequence[str],
    languages: Sequence[Language],
    taxa: Sequence[Language] = (),
    given: Mapping[str, str] | None = None,
) -> Matching:
    """Match by the user's map, ID, name, loose spelling, then Glottocode.

    `taxa` are the rows that a tree dataset has for its labels. A key counts only if it picks out
    one label and one language, so that no match rests on what happens to be left over.
    """
    known = {taxon.id: taxon for taxon in taxa}
    tips = [known.get(label) or Language(label, label, glottocode_in(label)) for label in labels]
    given = {label: id for label, id in (given or {}).items() if label in set(labels)}
    matching = Matching(
        {label: id for label, id in given.items() if id},
        {},
        Counter(map=sum(map(bool, given.values()))),
    )
    stages: list[tuple[str, Callable[[Language], Iterable[str]]]] = [
        ("ID", lambda entry: [entry.id]),
        ("name", lambda entry: {entry.id, entry.name}),
        ("name", lambda entry: {loose(entry.id), loose(entry.name)}),
        ("Glottocode", lambda entry: [entry.glottocode]),
    ]
    for stage, keys in stages:
        open_tips = [
            tip for tip in tips if tip.id not in matching.language_of and tip.id not in given
        ]
        if open_tips:
            _match_by(stage, keys, open_tips, tips, languages, matching)
    return Matching(matching.language_of, matching.ambiguous, +matching.counts)


def _match_by(
    stage: str,
    keys: Callable[[Language], Iterable[str]],
    open_tips: Sequence[Language],
    tips: Sequence[Language],
    languages: Sequence[Language],
    matching: Matching,
) -> None:
    with_key = defaultdict(set)
    for language in languages:
        for key in filter(None, keys(language)):
            with_key[key].add(language.id)
    candidates = {
        tip.id: set().union(*(with_key.get(key, ()) for key in keys(tip))) for tip in tips
    }
    claims = Counter(id for found in candidates.values() for id in found)
    taken = set(matching.language_of.values())
    for tip in open_tips:
        found = sorted(candidates[tip.id])
        if len(found) == 1 and claims[found[0]] == 1 and found[0] not in taken:
            matching.language_of[tip.id] = found[0]
            matching.ambiguous.pop(tip.id, None)
            matching.counts[stage] += 1
        elif set(found) - taken:
            matching.ambiguous.setdefault(tip.id, found)


def read_tip_map(
    tip_map: TipMap, labels: Sequence[str], finder: Finder[Language]
) -> dict[str, str]:
    """Language IDs by label; "" for a label that is to be left out."""
    label_of = {loose(label): label for label in labels} | {label: label for label in labels}
    if isinstance(tip_map, Mapping):
        rows = [("The tip map", str(tip), str(name or "")) for tip, name in tip_map.items()]
    else:
        rows = _map_rows(str(tip_map), label_of)
    given: dict[str, str] = {}
    label_of_language: dict[str, str] = {}
    for place, tip, name in rows:
        label = label_of.get(tip) or label_of.get(loose(tip))
        if label is None:
            continue
        try:
            language = finder.one(name).id if name else ""
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        is_taken = language and label_of_language.setdefault(language, label) != label
        if is_taken or given.setdefault(label, language) != language:
            raise InputError(f"{place}: {tip!r} or {name!r} is mapped twice. Keep one row.")
    if not given:
        raise InputError(
            f"{rows[0][0] if rows else tip_map}: no row names a tip of the tree. "
            "Put tips in the first column and languages in the second."
        )
    return given


def _map_rows(path: str, label_of: Mapping[str, str]) -> list[tuple[str, str, str]]:
    """Place, tip and language. Titles and a header fall away because they name no tip."""
    sheets = list(sheets_in(read_bytes(path), path))
    if isinstance(text := sheets[0], TextSheet):
        sheets = [replace(text, delimiters=mark) for mark in DELIMITERS + " "]
    readings, errors = [], []
    for sheet in sheets:
        try:
            rows = [(line, row) for line, row in sheet.rows() if not row[0].startswith("#")]
        except InputError as error:  # quotation marks fit the right separator only
            errors.append(error)
            continue
        filled = (i for _, row in rows for i, cell in enumerate(row) if cell.strip())
        first = min(filled, default=0)
        # The tips are in the first column, unless the second has more of them.
        for tip, name in ((first, first + 1), (first + 1, first)):
            readings.append(
                [
                    (f"{sheet.name}, line {line}", row[tip].strip(), row[name].strip())
                    for line, row in rows
                    if len(row) > first + 1
                ]
            )
    in_order = readings[::2] + readings[1::2]
    best = max(in_order, key=lambda rows: sum(loose(r[1]) in label_of for r in rows), default=[])
    if errors and not best:
        raise errors[0]
    return best
