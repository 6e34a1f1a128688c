"""Which words are built on which."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import HAN, Morphemes, shown_morphemes

LONGEST_COMPOUND = 8  # morphemes; anything longer is a phrase or a comment
_SHORTEST_BASE = 3  # letters; shorter strings match by chance


def derivations(lexicon: Lexicon, characters: Characters) -> np.ndarray:
    """Rows of a judgment and another class of its concept, whose word its form extends.

    Where partial cognates are coded, they say so; elsewhere the forms do.
    """
    is_partial = any(lexicon.judgments.segment_slice)
    pairs = (_coded if is_partial else _shown)(lexicon, characters)
    return np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2)


def companions(lexicon: Lexicon, characters: Characters) -> dict[int, np.ndarray]:
    """By concept, with partial cognates: the share of class j's forms that have class k too."""
    if not any(lexicon.judgments.segment_slice):
        return {}
    found, concept_of = {}, characters.class_character[characters.observed_class]
    for concept in characters.coded_characters:
        rows = np.flatnonzero(concept_of == concept)
        _, form = np.unique(lexicon.judgments.form[rows], return_inverse=True)
        has = np.zeros((form.max() + 1, characters.cells[concept].class_count))
        has[form, characters.observed_class[rows] - characters.class_start[concept]] = 1
        both = has.T @ has
        found[concept] = (both - np.diag(both.diagonal())) / (both.diagonal()[:, None] + 1)
    return found


def _classes_of_forms(lexicon: Lexicon, characters: Characters) -> dict[int, set[int]]:
    classes = defaultdict(set)
    for form, k in zip(
        lexicon.judgments.form.tolist(), characters.observed_class.tolist(), strict=True
    ):
        classes[form].add(k)
    return classes


def _coded(lexicon: Lexicon, characters: Characters) -> Iterator[tuple[int, int]]:
    """A base is a morpheme that is a whole word somewhere."""
    classes = _classes_of_forms(lexicon, characters)
    bases = {k for found in classes.values() if len(found) == 1 for k in found}
    for row, form in enumerate(lexicon.judgments.form.tolist()):
        yield from ((row, k) for k in classes[form] & bases if k != characters.observed_class[row])


def _shown(lexicon: Lexicon, characters: Characters) -> Iterator[tuple[int, int]]:
    """A base is a class, one of whose usual words is a run of the form's morphemes.

    A word that is in several classes counts for the one that has it most often.
    """
    rows, of_class = lexicon.judgments.form, characters.observed_class.tolist()
    written, concepts = lexicon.forms.form[rows], lexicon.forms.concept[rows].tolist()
    split = {form: shown_morphemes(form) for form in set(written)}
    words = [split[form] for form in written]
    counts = Counter(zip(of_class, words, strict=True))
    most: dict[int, int] = defaultdict(int)
    for (k, word), count in counts.items():
        most[k] = max(most[k], count * bool(word))
    base_of: dict[tuple[int, Morphemes], int] = {}
    rank = characters.class_rank.tolist()
    for (k, word), count in sorted(counts.items(), key=lambda item: (item[1], rank[item[0][0]])):
        text = "".join(word)
        if 2 * count > most[k] and (len(text) >= _SHORTEST_BASE or HAN.match(text)):
            base_of[int(characters.class_character[k]), word] = k
    classes = _classes_of_forms(lexicon, characters)
    for row, word in enumerate(words):
        if 1 < len(word) <= LONGEST_COMPOUND:
            keys = ((concepts[row], run) for run in _runs(word))
            found = {base_of[key] for key in keys if key in base_of}
            yield from ((row, k) for k in found - classes[rows[row]])


def _runs(word: Morphemes) -> Iterator[Morphemes]:
    for size in range(1, len(word)):
        for start in range(len(word) - size + 1):
            yield word[start : start + size]
