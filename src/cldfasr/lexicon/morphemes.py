"""The morphemes of forms, and which words are built on which.

>>> shown_morphemes("日头（太阳）"), shown_morphemes("ma-qalhiw, qaliw")
(('日', '头'), ('ma', 'qalhiw'))
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from cldfasr.lexicon.assemble import NO_FORM
from cldfasr.lexicon.characters import Characters
from cldfasr.lexicon.model import Lexicon

LONGEST_COMPOUND = 8  # morphemes; anything longer is a phrase or a comment
_SHORTEST_BASE = 3  # letters; shorter strings match by chance

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]|[,;，；：/~].*", re.DOTALL)
_PIECE = re.compile(r"[^\s\-+=_|*]+")

Morphemes = tuple[str, ...]


def shown_morphemes(form: str) -> Morphemes:
    """Han characters, or else the pieces between boundary marks; without comments and variants."""
    word = _ASIDE.sub("", form).lower()
    return tuple(_HAN.findall(word) or _PIECE.findall(word))


def spelled_sounds(form: str) -> str:
    """A form without comments and variants; "" if it is in Han characters, which hide change."""
    return "" if _HAN.search(form) or form == NO_FORM else _ASIDE.sub("", form).strip()


def derivations(lexicon: Lexicon, characters: Characters) -> np.ndarray:
    """Rows of a judgment and another class of its concept, whose word its form extends.

    Where partial cognates are coded, they say so; elsewhere the forms do.
    """
    is_partial = any(lexicon.judgments.segment_slice)
    pairs = (_coded if is_partial else _shown)(lexicon, characters)
    return np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2)


def _classes_of_forms(lexicon: Lexicon, characters: Characters) -> dict[int, set[int]]:
    classes = defaultdict(set)
    for form, k in zip(
        lexicon.judgments.form.tolist(), characters.judgment_class.tolist(), strict=True
    ):
        classes[form].add(k)
    return classes


def _coded(lexicon: Lexicon, characters: Characters) -> Iterator[tuple[int, int]]:
    """A base is a morpheme that is a whole word somewhere."""
    classes = _classes_of_forms(lexicon, characters)
    bases = {k for found in classes.values() if len(found) == 1 for k in found}
    for row, form in enumerate(lexicon.judgments.form.tolist()):
        yield from ((row, k) for k in classes[form] & bases if k != characters.judgment_class[row])


def _shown(lexicon: Lexicon, characters: Characters) -> Iterator[tuple[int, int]]:
    """A base is a class, one of whose usual words is a run of the form's morphemes.

    A word that is in several classes counts for the one that has it most often.
    """
    rows, of_class = lexicon.judgments.form, characters.judgment_class.tolist()
    written, concepts = lexicon.forms.form[rows], lexicon.forms.concept[rows].tolist()
    split = {form: shown_morphemes(form) for form in set(written)}
    words = [split[form] for form in written]
    counts = Counter(zip(of_class, words, strict=True))
    most: dict[int, int] = defaultdict(int)
    for (k, word), count in counts.items():
        most[k] = max(most[k], count * bool(word))
    base_of: dict[tuple[int, Morphemes], int] = {}
    for (k, word), count in sorted(counts.items(), key=lambda item: (item[1], item[0])):
        text = "".join(word)
        if 2 * count > most[k] and (len(text) >= _SHORTEST_BASE or _HAN.match(text)):
            base_of[int(characters.class_concept[k]), word] = k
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


def coded_segments(lexicon: Lexicon, judgments: Sequence[int] | np.ndarray) -> list[str]:
    """The segments that each of these judgments is about: its slice, or else the whole form."""
    segments = lexicon.forms.segments[lexicon.judgments.form]
    return sliced(segments, lexicon.judgments.segment_slice, judgments)


def sliced(
    segments: np.ndarray, slices: np.ndarray, judgments: Sequence[int] | np.ndarray
) -> list[str]:
    """The same, from the segments and the slice of every judgment."""
    places = {text: _slice_places(text) for text in set(slices)}
    # Datasets differ on what a slice counts. If it counted segments, some would pass the morphemes.
    fits = [
        max(places[text]) <= word.count("+")
        for text, word in zip(slices, segments, strict=True)
        if places[text] and word
    ]
    by_morpheme = sum(fits) >= 0.9 * len(fits)

    def part(word: str, chosen: list[int]) -> str:
        pieces = [piece.strip() for piece in word.split("+")] if by_morpheme else word.split()
        return " ".join(pieces[place] for place in chosen if place < len(pieces)) or word

    return [part(segments[row], places[slices[row]]) for row in judgments]


def _slice_places(text: str) -> list[int]:
    """From 0. In CLDF, `2:4 6` counts from 1 and includes both ends."""
    ranges = re.findall(r"\b([1-9]\d{0,2})(?::(\d{1,3}))?\b", text)
    return [place for start, end in ranges for place in range(int(start) - 1, int(end or start))]
