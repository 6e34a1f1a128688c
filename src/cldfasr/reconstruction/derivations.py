"""Which words are built on which."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cldfasr._util.runs import runs_of
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import HAN, Morphemes, shown_morphemes

LONGEST_COMPOUND = 8  # morphemes; anything longer is a phrase or a comment
_SHORTEST_BASE = 3  # letters; shorter strings match by chance


class Companions(NamedTuple):
    """Pairs of classes that share a form, ordered by the first."""

    of_class: np.ndarray
    other: np.ndarray
    share: np.ndarray  # of the other's forms that have the class too


def derivations(lexicon: Lexicon, characters: Characters) -> np.ndarray:
    """Rows of a judgment and another class of its concept, whose word its form extends.

    Where partial cognates are coded, they say so, and a base is a morpheme that is a whole word
    somewhere. Elsewhere the forms show it.
    """
    if not any(lexicon.judgments.segment_slice):
        return np.array(sorted(_shown(lexicon, characters)), dtype=np.int64).reshape(-1, 2)
    rows, others = _beside(lexicon.judgments.form, characters.observed_class)
    is_base = np.zeros(characters.class_count, dtype=bool)
    is_base[np.delete(characters.observed_class, rows)] = True
    return np.column_stack([rows, others])[is_base[others]]


def companions(lexicon: Lexicon, characters: Characters) -> Companions:
    """Only partial cognates have any."""
    count = characters.class_count
    keys = lexicon.judgments.form * count + characters.observed_class
    forms, classes = np.divmod(
        np.unique(keys[: len(keys) * any(lexicon.judgments.segment_slice)]), count
    )
    rows, others = _beside(forms, classes)
    pairs, both = np.unique(classes[rows] * count + others, return_counts=True)
    return Companions(*np.divmod(pairs, count), both / (np.bincount(classes)[pairs % count] + 1))


def _beside(forms: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a row and another class that its form has."""
    size = classes.max(initial=0) + 1
    keys = np.unique(forms * size + classes)
    first, after = np.searchsorted(keys, [forms * size, (forms + 1) * size])
    rows, place = runs_of(after - first)
    others = keys[first[rows] + place] % size
    return rows[others != classes[rows]], others[others != classes[rows]]


def _classes_of_forms(
    lexicon: Lexicon, characters: Characters, rows: np.ndarray
) -> dict[int, set[int]]:
    classes, forms = defaultdict(set), lexicon.judgments.form[rows].tolist()
    for form, k in zip(forms, characters.observed_class[rows].tolist(), strict=True):
        classes[form].add(k)
    return classes


def _shown(lexicon: Lexicon, characters: Characters) -> Iterator[tuple[int, int]]:
    """A base is a class, one of whose usual words is a run of the form's morphemes.

    A word that is in several classes counts for the one that has it most often.
    """
    rows, of_class = lexicon.judgments.form, characters.observed_class
    written, concepts = lexicon.forms.form[rows].tolist(), lexicon.forms.concept[rows]
    number_of: dict[Morphemes, int] = {}
    numbers = {x: number_of.setdefault(shown_morphemes(x), len(number_of)) for x in set(written)}
    words, word = list(number_of), np.fromiter(map(numbers.__getitem__, written), int, len(rows))
    sizes = np.fromiter(map(len, words), int, len(words))[word]

    keys, counts = np.unique((of_class * len(words) + word)[sizes > 0], return_counts=True)
    classes, own_word = np.divmod(keys, len(words))
    most = np.zeros(characters.class_count, dtype=int)
    np.maximum.at(most, classes, counts)
    usual = np.flatnonzero(2 * counts > most[classes])
    usual = usual[np.lexsort((characters.class_rank[classes[usual]], counts[usual]))]
    in_concept = characters.class_character[classes[usual]] * len(words) + own_word[usual]
    base_of = dict(zip(in_concept.tolist(), classes[usual].tolist(), strict=True))

    long = np.flatnonzero((sizes > 1) & (sizes <= LONGEST_COMPOUND))
    parts = {
        own: {number_of[run] for run in _runs(words[own]) if run in number_of and _may_be_base(run)}
        for own in set(word[long].tolist())
    }
    classes_of = _classes_of_forms(lexicon, characters, np.isin(rows, rows[long]))
    columns = long, rows[long], word[long], concepts[long] * len(words)
    for row, form, own, first in zip(*(column.tolist() for column in columns), strict=True):
        found = {base_of[first + part] for part in parts[own] if first + part in base_of}
        yield from ((row, k) for k in found - classes_of[form])


def _may_be_base(word: Morphemes) -> bool:
    return sum(map(len, word)) >= _SHORTEST_BASE or bool(HAN.match(word[0]))


def _runs(word: Morphemes) -> Iterator[Morphemes]:
    for size in range(1, len(word)):
        for start in range(len(word) - size + 1):
            yield word[start : start + size]
