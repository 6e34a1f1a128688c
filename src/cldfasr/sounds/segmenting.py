"""Segments for a wordlist that has none.

>>> Habits(y_is_glide=True, ng_is_nasal=True).segments("ma-ngáya (of meat), other")
'm a + ng/ŋ á/a y/j a'
"""

import functools
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.io.tables import text_array
from cldfasr.lexicon.cells import NO_FORM
from cldfasr.lexicon.model import Lexicon
from cldfasr.sounds.features import features, sounds_in
from cldfasr.sounds.transcription import IPA_OF, from_asjp, looks_like_asjp

_ASIDE = re.compile(r"\([^)]*\)?|\[[^]]*\](?!$)|(?<!^)\[.*|[,;/|~].*|[*?!\[\].<>ˈˌ]")
_ACCENTS = re.compile("[\u0300\u0301\u0302]")
_VOWEL = "[aeiouáéíóúàèìòùāēīōūəɛɔɨ]"


@dataclass(frozen=True)
class Habits:
    """Where a language's spelling departs from IPA in the ways that are common."""

    y_is_glide: bool = False
    ng_is_nasal: bool = False
    apostrophe_is_stop: bool = False

    @classmethod
    def of(cls, forms: list[str]) -> "Habits":
        text = " ".join(forms).lower()
        gliding = len(re.findall(f"(?<={_VOWEL})y|y(?={_VOWEL})", text))
        return cls(3 * gliding > 2 * text.count("y"), "ŋ" not in text, "ʔ" not in text)

    def segments(self, form: str, breaks: str = r"[\s+=_-]") -> str:
        """Of the first variant in a form, without remarks."""
        word = unicodedata.normalize("NFC", _ASIDE.sub("", form).lower())
        parts = (re.sub(r"[\s=_-]", "", part) for part in re.split(breaks, word))
        return " + ".join(filter(None, (_segments(part, self) for part in parts if part)))


@functools.lru_cache(maxsize=2**16)
def _segments(morpheme: str, habits: Habits) -> str:
    from cldfasr._util.quiet_lingpy import lingpy

    text = re.sub("['’‘ʻ]", "ʔ" if habits.apostrophe_is_stop else "", morpheme)
    text = text.replace("ng", "ŋ") if habits.ng_is_nasal else text
    if not any(symbol.isalpha() for symbol in text):
        return ""
    tokens = " ".join(lingpy.ipa2tokens(text, merge_vowels=False, merge_geminates=True))
    tokens = re.sub(r"(?<=t) (?=[sʃɕʂ])|(?<=d) (?=[zʒʑʐ])", "", tokens)
    return " ".join(_annotated(token, habits) for token in tokens.split())


@functools.cache
def _annotated(token: str, habits: Habits) -> str:
    """As "source/sound" where the two differ."""
    sound = unicodedata.normalize("NFD", token.replace(":", "ː"))
    sound = _ACCENTS.sub("", sound) if features(token).kind == "vowel" else sound
    sound = unicodedata.normalize("NFC", sound.replace("y", "j") if habits.y_is_glide else sound)
    source = token.replace("ŋ", "ng") if habits.ng_is_nasal else token
    source = source.replace("ʔ", "'") if habits.apostrophe_is_stop else source
    return sound if source == sound else f"{source}/{sound}"


def _from_code(form: str) -> str:
    return " ".join(IPA_OF.get(x, x).split()[0] for x in "".join(from_asjp(form)[:1]))


def with_segments(lexicon: Lexicon) -> tuple[Lexicon, list[str]]:
    """The lexicon and notes. Where most coded forms have segments, no others are added."""
    forms, where = lexicon.forms, lexicon.origin.location
    coded = np.unique(lexicon.judgments.form)
    coded = coded[forms.form[coded] != NO_FORM]
    bare = coded[forms.segments[coded] == ""]
    if not len(coded):
        raise InputError(f"{where} has cognate sets but no forms. Proto-forms need the words.")
    if 2 * len(bare) <= len(coded):
        return lexicon, [f"Forms without segments, and so not aligned: {len(bare):,}."][: len(bare)]
    segments = forms.segments.copy()
    if looks_like_asjp(forms.form[bare]):
        segments[bare], how = text_array(map(_from_code, forms.form[bare])), "ASJP code"
    else:
        _check_phonetic(forms.form[bare].tolist(), where)
        # Slices count the morphemes that the wordlist itself has marked.
        breaks = (r"\+",) * any(lexicon.judgments.segment_slice)
        for language in np.unique(forms.language[bare]):
            own = bare[forms.language[bare] == language]
            habits = Habits.of(forms.form[own].tolist())
            segments[own] = text_array(habits.segments(x, *breaks) for x in forms.form[own])
        segments[bare] = text_array(x * _is_readable(x) for x in segments[bare])
        how = "IPA, with y, ng and ' as j, ŋ and ʔ where a language seems to spell them so"
    note = f"{len(bare):,} forms have no segments. They were split, and read as {how}."
    return replace(lexicon, forms=replace(forms, segments=segments)), [note]


def _is_readable(segments: str) -> bool:
    kinds = [features(sound).kind for sound in sounds_in(segments)]
    return 2 * kinds.count("unknown") < len(kinds)


def _check_phonetic(forms: list[str], where: str) -> None:
    letters = Counter("".join(forms))
    counts = {x: n for x, n in letters.items() if x.isalnum() and unicodedata.category(x) != "Lm"}
    sounds = sum(n for x, n in counts.items() if features(x).kind in ("vowel", "consonant"))
    if 2 * sounds <= sum(counts.values()):
        example = min(forms, key=lambda form: any(x.isascii() and x.isalpha() for x in form))
        raise InputError(
            f"{where}: the forms are not phonetic, such as {example!r}, and there are no segments. "
            "Proto-forms need sounds: add IPA in a Segments column."
        )
