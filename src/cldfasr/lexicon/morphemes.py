"""The morphemes of forms, and which words are built on which.

>>> shown_morphemes("日头（太阳）"), shown_morphemes("ma-qalhiw, qaliw")
(('日', '头'), ('ma', 'qalhiw'))
"""

import itertools
import re

import numpy as np

from cldfasr.lexicon.cells import NO_FORM
from cldfasr.lexicon.model import Lexicon

HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]|[,;，；：/~].*", re.DOTALL)
_PIECE = re.compile(r"[^\s\-+=_|*]+")

Morphemes = tuple[str, ...]


def shown_morphemes(form: str) -> Morphemes:
    """Han characters, or else the pieces between boundary marks; without comments and variants."""
    if _is_plain(form):
        return (form.lower(),)
    word = _ASIDE.sub("", form).lower()
    return tuple(HAN.findall(word) or _PIECE.findall(word))


def spelled_sounds(form: str) -> str:
    """A form without comments and variants; "" if it is in Han characters, which hide change."""
    if _is_plain(form):
        return form
    return "" if HAN.search(form) or form == NO_FORM else _ASIDE.sub("", form).strip()


def _is_plain(form: str) -> bool:
    return form.isalpha() and (form.isascii() or not HAN.search(form))


def coded_segments(lexicon: Lexicon) -> list[str]:
    """The segments that each judgment is about: its slice, or else the whole form."""
    return sliced(lexicon.forms.segments[lexicon.judgments.form], lexicon.judgments.segment_slice)


def sliced(segments: np.ndarray, slices: np.ndarray) -> list[str]:
    """The same, from the segments and the slice of every judgment."""
    places = {text: _slice_places(text) for text in set(slices)}
    if not any(places.values()):
        return segments.tolist()
    rows = list(zip(segments.tolist(), map(places.__getitem__, slices), strict=True))
    # Datasets differ on what a slice counts. If it counted segments, some would pass the morphemes.
    fits = [max(chosen) <= word.count("+") for word, chosen in rows if chosen and word]
    between = "+" if sum(fits) >= 0.9 * len(fits) else None

    def part(word: str, chosen: list[int]) -> str:
        pieces = word.split(between)
        if len(chosen) == 1 and chosen[0] < len(pieces):
            return pieces[chosen[0]].strip() or word
        return " ".join(pieces[place].strip() for place in chosen if place < len(pieces)) or word

    return list(itertools.starmap(part, rows))


def _slice_places(text: str) -> list[int]:
    """From 0. In CLDF, `2:4 6` counts from 1 and includes both ends."""
    ranges = re.findall(r"\b([1-9]\d{0,2})(?::(\d{1,3}))?\b", text)
    return [place for start, end in ranges for place in range(int(start) - 1, int(end or start))]
