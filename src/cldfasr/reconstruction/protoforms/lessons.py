"""What is learned of one language: its forms for all sets, and those that the data contradict."""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.runs import joined_runs, numbered
from cldfasr.io.tables import blank_array, text_array
from cldfasr.lexicon.model import Lexicon
from cldfasr.reconstruction.protoforms.guesses import Spellings
from cldfasr.reconstruction.protoforms.learning import FOLDS, at_sites, learn
from cldfasr.reconstruction.protoforms.sets import AlignedSets, Word, aligned_sets
from cldfasr.reconstruction.protoforms.teacher import Teacher, forms_by_set

_CONFIDENT = 0.9  # the probability of a sound that contradicts the given one


@dataclass(frozen=True, eq=False)
class Lessons:
    """For the sets that have other languages' reflexes."""

    of_set: np.ndarray
    forms: Spellings
    is_given: np.ndarray
    unseen: Spellings  # the best one, as predicted without the given form
    is_contradicted: np.ndarray
    note: str


def lessons(
    teacher: Teacher,
    lexicon: Lexicon,
    sets: AlignedSets,
    by_concept: bool,
    keep_given: bool,
    seed: int,
    workers: int | None,
) -> Lessons:
    """`sets` are those of the lexicon. If they hold the teacher, they are aligned without it."""
    others, own = sets, teacher.language
    if own.id in sets.languages:
        rest = lexicon.with_languages(set(sets.languages) - {own.id})
        others = aligned_sets(rest, by_concept, keep_given)
    given = forms_by_set(teacher.words, by_concept)
    known = [given.get(key, ()) for key in others.keys]
    if (count := sum(map(bool, known))) < FOLDS:
        raise InputError(
            f"{own.name} has forms for {count} of the other languages' cognate sets in "
            f"{lexicon.origin.location}, and {FOLDS} are needed to learn from. Add forms with "
            "their sets, or leave out --learn-from."
        )
    learned, number = learn(others, known, seed, workers), {x: k for k, x in enumerate(sets.keys)}
    is_against = (learned.guesses.sound[:, 0] != learned.given) & (learned.sure >= _CONFIDENT)
    is_doubted = (
        np.bincount(others.set_of_site, is_against) * np.bincount(others.set_of_witness) > 1
    )
    of_set, is_given = np.array([number[key] for key in others.keys]), np.array([*map(bool, known)])
    rows = joined_runs(learned.sets.inventory.sounds, learned.given, others.site_start)
    texts = text_array([" ".join(word).replace(".", " ") for word in known])
    each, unseen = np.arange(len(known) + 1), learned.spellings.best
    as_given = Spellings(each, texts, np.ones(len(known)), text_array(rows), blank_array(len(rows)))
    forms = learned.spellings.followed_by(as_given).take(each[:-1] + len(known) * is_given)
    if others is not sets:
        words: list[Word] = [()] * len(sets)
        for k, segments in zip(of_set.tolist(), forms.best.segments, strict=True):
            words[k] = tuple(segments.split())
        rows = joined_runs(*numbered(at_sites(sets, words)), sets.site_start)
        forms.alignment[forms.start[:-1]] = text_array(rows)[of_set]
    is_right = unseen.segments == texts
    note = (
        f"Learned from {count:,} forms of {own.name}. Predicted without themselves, "
        f"{is_right.sum() / count:.0%} of them come out exactly."
    )
    is_contradicted = is_given & is_doubted & (unseen.probability >= 0.5) & ~is_right
    return Lessons(of_set, forms, is_given, unseen, is_contradicted, note)
