"""Wordlists as arrays of ASJP sounds, which is what the distance measures work on.

>>> lists = SoundLists.of([0, 0, 1], [0, 1, 0], ["hEnd", "fiS", "hant"], shape=(2, 2))
>>> lists.words[lists.word[0]], lists.attested.tolist()
('hEnd', [[True, True], [True, False]])
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cldfasr._util.errors import InputError
from cldfasr.lexicon.model import Lexicon
from cldfasr.sounds import transcription
from cldfasr.sounds.transcription import SOUNDS

MAX_WORD_LENGTH = 1000

_TO_NUMBERS = bytes.maketrans(SOUNDS.encode(), bytes(range(len(SOUNDS))))
_WITHOUT_SOUNDS = str.maketrans("", "", SOUNDS)


class Spelling(NamedTuple):
    """Word w is `sounds[starts[w]:starts[w + 1]]`, as indices into SOUNDS."""

    sounds: np.ndarray
    starts: np.ndarray


@dataclass(frozen=True, eq=False)
class SoundLists:
    """One entry for each word of a language and concept, sorted by these."""

    language: np.ndarray
    concept: np.ndarray
    word: np.ndarray  # index into words
    words: Sequence[str]  # distinct and sorted, so that neighbours share their beginnings
    spelling: Spelling
    shape: tuple[int, int]  # languages, concepts

    @classmethod
    def of(
        cls, language: ArrayLike, concept: ArrayLike, words: Sequence[str], shape: tuple[int, int]
    ) -> "SoundLists":
        distinct = sorted(set(words))
        number = {word: i for i, word in enumerate(distinct)}
        sounds = np.array(bytearray("".join(distinct).encode().translate(_TO_NUMBERS)), np.uint8)
        spelling = Spelling(sounds, np.cumsum([0, *map(len, distinct)]))
        sizes = (*shape, len(distinct))
        columns = np.array([language, concept, [number[word] for word in words]], dtype=np.int64)
        keys = np.sort(np.ravel_multi_index(tuple(columns), sizes))
        entries = np.unravel_index(keys[np.diff(keys, prepend=-1) > 0], sizes)
        languages, concepts, numbers = map(np.ascontiguousarray, entries)
        return cls(languages, concepts, numbers, distinct, spelling, shape)

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of the distinct words."""
        return np.diff(self.spelling.starts)

    @cached_property
    def attested(self) -> np.ndarray:
        attested = np.zeros(self.shape, dtype=bool)
        attested[self.language, self.concept] = True
        return attested

    def take(self, languages: np.ndarray) -> "SoundLists":
        """These languages alone, given in rising order."""
        keep = np.isin(self.language, languages)
        return replace(
            self,
            language=np.searchsorted(languages, self.language[keep]),
            concept=self.concept[keep],
            word=self.word[keep],
            shape=(len(languages), self.shape[1]),
        )


@dataclass(frozen=True)
class Transcribed:
    """The words of each form of a Lexicon, and what could not be read."""

    system: str  # "asjp" or "ipa"
    words: list[list[str]]
    unknown: Counter[str]  # symbols that were dropped
    unreadable: int  # forms that were dropped, because most of their symbols are unknown

    def lists(self, lexicon: Lexicon) -> SoundLists:
        counts = [len(words) for words in self.words]
        return SoundLists.of(
            np.repeat(lexicon.forms.language, counts),
            np.repeat(lexicon.forms.concept, counts),
            [word for words in self.words for word in words],
            (len(lexicon.languages), len(lexicon.concepts)),
        )


def system_of(lexicon: Lexicon, system: str = "auto") -> str:
    """Decide between "asjp" and "ipa", unless the user has."""
    if system != "auto":
        return system
    columns = (lexicon.forms.form, lexicon.forms.segments)
    return "asjp" if any(map(transcription.looks_like_asjp, columns)) else "ipa"


def transcribe(lexicon: Lexicon, system: str) -> Transcribed:
    readings = _readings(lexicon, system)
    words_of: dict[tuple[Callable, str], list[str]] = {}
    unknown: Counter[str] = Counter()
    unreadable = []
    for reading, count in Counter(readings).items():
        words = words_of[reading] = reading[0](reading[1])
        if strange := "".join(words).translate(_WITHOUT_SOUNDS):
            unknown.update(strange * count)
            known = ("".join(filter(SOUNDS.__contains__, word)) for word in words)
            words_of[reading] = [
                rest for rest, word in zip(known, words, strict=True) if 2 * len(rest) >= len(word)
            ]
            unreadable += [] if words_of[reading] else [reading[1]] * count
    result = Transcribed(system, [words_of[r] for r in readings], unknown, len(unreadable))
    _check(lexicon, result, unreadable)
    return result


def _readings(lexicon: Lexicon, system: str) -> list[tuple[Callable, str]]:
    """For each form, the text to read and the function that reads it."""
    forms, segments = lexicon.forms.form.tolist(), lexicon.forms.segments.tolist()
    if system == "ipa":
        return [
            (transcription.from_segments, parts) if parts else (transcription.from_ipa, form)
            for form, parts in zip(forms, segments, strict=True)
        ]
    # Lexibank's ASJP has the code in Form, and a lossy rendering in IPA in Segments.
    if (
        any(segments)
        and not transcription.looks_like_asjp(forms)
        and transcription.keeps_to_asjp(segments)
    ):
        forms = [parts or form for form, parts in zip(forms, segments, strict=True)]
    return [(transcription.from_asjp, form) for form in forms]


def _check(lexicon: Lexicon, result: Transcribed, unreadable: list[str]) -> None:
    where = lexicon.origin.location
    if 2 * len(unreadable) > len(result.words):
        symbol = result.unknown.most_common(1)[0][0]
        raise InputError(
            f"{where}: {len(unreadable):,} of {len(result.words):,} forms are not in "
            f"{'IPA' if result.system == 'ipa' else 'ASJP code'}, such as {unreadable[0]!r}. The "
            f"commonest unknown symbol is {symbol} ({unicodedata.name(symbol, 'unnamed')}). "
            "Add IPA in a Segments column, or compare cognate sets with --measure cognate."
        )
    if not any(result.words):
        raise InputError(f"{where} has no forms to compare.")
    for row, words in enumerate(result.words):
        for word in words:
            if len(word) > MAX_WORD_LENGTH:
                raise InputError(
                    f"{where}: form {lexicon.forms.id[row]} has {len(word):,} sounds, and the "
                    f"limit is {MAX_WORD_LENGTH:,}. Shorten or remove it."
                )
