"""Why two languages are close: what each concept adds to their similarity."""

import itertools
from collections.abc import Iterator

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.plugins import function_at
from cldfasr.alignment.pmi import published
from cldfasr.alignment.words import aligned_pair, pair_score
from cldfasr.distances.derc import ConceptEvidence, derc
from cldfasr.distances.lookup import Lookup
from cldfasr.distances.matrix import DistanceMatrix, Measuring
from cldfasr.distances.methods import MEASURES
from cldfasr.distances.pairs import Pairs
from cldfasr.io.result_table import ResultTable
from cldfasr.lexicon.model import Lexicon
from cldfasr.sounds.lists import SoundLists, transcribe
from cldfasr.sounds.transcription import SOUNDS

# A concept, the two words, their score, and what they add to the similarity.
Match = tuple[int, str, str, float, float]


def explain(matrix: DistanceMatrix, lookup: Lookup, one: str, other: str) -> ResultTable:
    """Of codes with several lists, the closest pair is shown."""
    measure, sides = matrix.measuring.measure, (lookup.lists(one), lookup.lists(other))
    if not MEASURES[measure].explain:
        raise InputError(f"The {measure} distance compares no words. Use another --measure.")
    values = lookup.of_lists(*sides)
    values[np.equal.outer(*sides)] = np.nan
    if np.isnan(values).all():
        raise InputError(f"{one} and {other} are one list, or have no distance. Name two others.")
    closest = np.unravel_index(np.nanargmin(values), values.shape)
    pair = [side[at] for side, at in zip(sides, closest, strict=True)]
    languages = [lookup.languages[at] for at in pair]
    lexicon = matrix.lexicon.with_languages([language.id for language in languages])
    found = function_at(MEASURES[measure].explain)(lexicon, matrix.measuring)
    matches = sorted(found, key=lambda match: -match[4])
    total, order = sum(match[4] for match in matches) or 1, 1 if pair[0] < pair[1] else -1
    rows = [
        [lexicon.concepts[concept].name, *(a, b)[::order], score, part / total]
        for concept, a, b, score, part in matches
    ]
    names = [language.id for language in languages]
    title = f"{' and '.join(names)}: distance {values[closest]:.4f} by {measure}"
    notes = [f"This is the closest of {values.size} pairs of lists."] * (values.size > 1)
    return ResultTable(title, ["Concept", *names, "Score", "Share"], rows, notes)


def by_pmi(lexicon: Lexicon, measuring: Measuring) -> Iterator[Match]:
    lists = transcribe(lexicon, measuring.transcription).lists(lexicon)
    scores = measuring.own_scores or published()
    evidence = ConceptEvidence.empty(Pairs(lists, lists))
    derc(evidence.pairs, scores.scoring(), 1, evidence=evidence)
    for concept, pairs in _word_pairs(lists):
        a, b = max(pairs, key=lambda pair: pair_score(pair[0], pair[1], scores))
        one, other = map("".join, aligned_pair(a, b, scores))
        yield concept, one, other, pair_score(a, b, scores), float(evidence.steps[0, concept])


def by_edits(lexicon: Lexicon, measuring: Measuring) -> Iterator[Match]:
    from cldfasr._util.quiet_lingpy import lingpy

    lists = transcribe(lexicon, measuring.transcription).lists(lexicon)
    costs = {(a, b): -int(a != b) for a in SOUNDS for b in SOUNDS}
    for concept, pairs in _word_pairs(lists):
        best = min(pairs, key=lambda pair: lingpy.edit_dist(*pair, normalized=True))
        one, other, score = lingpy.nw_align(*best, scorer=costs, gap=-1)
        similarity = 1 + score / max(map(len, best))
        yield concept, "".join(one), "".join(other), similarity, similarity


def _word_pairs(lists: SoundLists) -> Iterator[tuple[int, list[tuple[str, ...]]]]:
    for concept in np.flatnonzero(lists.attested.all(axis=0)).tolist():
        sides = (lists.word[(lists.concept == concept) & (lists.language == x)] for x in (0, 1))
        yield concept, list(itertools.product(*([lists.words[w] for w in side] for side in sides)))


def by_class(lexicon: Lexicon, measuring: Measuring) -> Iterator[Match]:
    forms, judgments = lexicon.forms, lexicon.judgments
    words: dict[int, tuple[dict[str, str], dict[str, str]]] = {}
    for form, name in zip(judgments.form.tolist(), judgments.cognateset, strict=True):
        sides = words.setdefault(int(forms.concept[form]), ({}, {}))
        sides[forms.language[form]][name] = f"{forms.form[form]} [{name}]"
    for concept, (one, other) in sorted(words.items()):
        if one and other:
            shared = min(set(one) & set(other), default="")
            a, b = (side.get(shared) or next(iter(side.values())) for side in (one, other))
            yield concept, a, b, float(bool(shared)), float(bool(shared))
