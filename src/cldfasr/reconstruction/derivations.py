"""Which words are built on which."""

from collections import defaultdict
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


def _classes_of_forms(
    lexicon: Lexicon, characters: Characters, rows: np.ndarray | slice = slice(None)
) -> dict[int, set[int]]:
    classes, forms = defaultdict(set), lexicon.judgments.form[rows].tolist()
    for form, k in zip(forms, characters.observed_class[rows].tolist(), strict=True):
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
