"""What is learned of one language: its forms for all sets, and those that the data contradict."""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.lexicon.model import Lexicon
from cldfasr.reconstruction.protoforms.guesses import Spelling, segments_of
from cldfasr.reconstruction.protoforms.learning import FOLDS, at_sites, learn
from cldfasr.reconstruction.protoforms.sets import AlignedSets, aligned_sets
from cldfasr.reconstruction.protoforms.teacher import Teacher, forms_by_set

_CONFIDENT = 0.9  # the probability of a sound that contradicts the given one


@dataclass(frozen=True, eq=False)
class Lessons:
    """By the number of the set. A set without other languages' reflexes has no entry."""

    forms: dict[int, list[Spelling]]
    is_given: set[int]
    contradicted: dict[int, Spelling]  # the form that is predicted instead
    note: str


def lessons(
    teacher: Teacher,
    lexicon: Lexicon,
    sets: AlignedSets,
    by_concept: bool,
    seed: int,
    workers: int | None,
) -> Lessons:
    """`sets` are those of the lexicon. If they hold the teacher, they are aligned without it."""
    others, own = sets, teacher.language
    if own.id in sets.languages:
        others = aligned_sets(lexicon.with_languages(set(sets.languages) - {own.id}), by_concept)
    given = forms_by_set(teacher.words, by_concept)
    known = [given.get(key, ()) for key in others.keys]
    if (count := sum(map(bool, known))) < FOLDS:
        raise InputError(
            f"{own.name} has forms for {count} of the other languages' cognate sets in "
            f"{lexicon.origin.location}, and {FOLDS} are needed to learn from. Add forms with "
            "their sets, or leave out --learn-from."
        )
    learned, number = learn(others, known, seed, workers), {x: k for k, x in enumerate(sets.keys)}
    names, start = learned.sets.inventory.sounds, others.site_start
    is_against = (learned.guesses.sound[:, 0] != learned.given) & (learned.sure >= _CONFIDENT)
    is_doubted = (
        np.bincount(others.set_of_site, is_against) * np.bincount(others.set_of_witness) > 1
    )
    forms, contradicted, right = {}, {}, 0
    for k, (key, word, found) in enumerate(zip(others.keys, known, learned.spellings, strict=True)):
        if word:
            row, guess = [names[x] for x in learned.given[start[k] : start[k + 1]]], found[0]
            found = [Spelling(segments_of(row), 1.0, " ".join(row))]
            right += guess.segments == found[0].segments
            if is_doubted[k] and guess.probability >= 0.5 and guess.segments != found[0].segments:
                contradicted[number[key]] = guess
        forms[number[key]] = found
    if others is not sets:
        words = [
            tuple(forms[k][0].segments.split()) if k in forms else () for k in range(len(sets))
        ]
        rows, start = at_sites(sets, words), sets.site_start
        for k, found in forms.items():
            found[0] = found[0]._replace(alignment=" ".join(rows[start[k] : start[k + 1]]))
    note = (
        f"Learned from {count:,} forms of {own.name}. Predicted without themselves, "
        f"{right / count:.0%} of them come out exactly."
    )
    return Lessons(forms, {number[x] for x in others.keys if x in given}, contradicted, note)
