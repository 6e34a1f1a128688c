"""From forms in ASJP code or IPA to words over ASJP's 41 sound classes (Brown et al. 2008).

>>> from_asjp('kw~e*, %ndy$a'), from_segments("tʃʰ ai ⁵⁵ + ts ə")
(['ke', 'da'], ['Caic3'])
"""

import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from cldfasr.lexicon.segments import ungrouped

SOUNDS = "!34578CEGLNSTXZabcdefghijklmnopqrstuvwxyz"
VOWELS = "3Eaeiou"

# ASJP defines [a] as E, but its lists write `a` for the letter a of their sources, as we do.
IPA_OF = {
    "i": "i ɪ y ʏ ɩ ı ü",
    "e": "e ø",
    "E": "ɛ æ œ ɶ ε ᴇ ö",
    "3": "ə ǝ ɨ ɘ ɜ ʉ ɵ ɞ ɚ ɝ ᵻ ᵿ ɿ ʅ ʮ ʯ",
    "a": "a ɐ ᴀ",
    "u": "u ʊ ɯ ɷ ᴜ",
    "o": "o ɔ ɒ ɑ ʌ ɤ",
    "p": "p ɸ pf pɸ",
    "b": "b β ɓ ʙ bv bβ",
    "m": "m ɱ",
    "f": "f",
    "v": "v ʋ ⱱ",
    "w": "w ʍ ɰ",
    "8": "θ ð þ",
    "4": "n̪",
    "t": "t ʈ",
    "d": "d ɖ ɗ ᶑ",
    "s": "s",
    "z": "z",
    "c": "ts dz ʦ ʣ",
    "n": "n ɳ",
    "r": "r ɾ ɽ ɹ ɻ ɺ ʀ",
    "l": "l",
    "S": "ʃ ʂ ɕ ç ɧ ʆ š",
    "Z": "ʒ ʐ ʑ ʝ ʓ ž",
    "C": "tʃ tɕ tʂ ʈʂ ȶɕ ʧ ʨ č",
    "j": "dʒ dʑ dʐ ɖʐ ȡʑ ʤ ʥ ǰ",
    "T": "c ɟ ʄ ȶ ȡ cç ɟʝ",
    "5": "ɲ ȵ ñ",
    "y": "j ɥ",
    "k": "k",
    "g": "g ɡ ɠ",
    "x": "x ɣ",
    "N": "ŋ ɴ",
    "q": "q",
    "G": "ɢ ʛ",
    "X": "χ ʁ ħ ʕ ʜ ʢ",
    "h": "h ɦ",
    "7": "ʔ ʡ ɂ",
    "L": "ʎ ɭ ʟ ɬ ɮ ɫ ł ȴ tɬ dɮ ƛ",
    "!": "ʘ ǀ ǃ ǂ ǁ !",
}
_CLASS_OF = {
    unicodedata.normalize("NFD", ipa): sound
    for sound, symbols in IPA_OF.items()
    for ipa in symbols.split()
}
_SYMBOL = re.compile("|".join([*sorted(_CLASS_OF, key=len, reverse=True), "."]), re.DOTALL)
# Diacritics, tones, stress and boundaries are dropped, unless they are part of a letter above.
_MARK_CATEGORIES = ("Mn", "Me", "Lm", "Sk", "Nd", "No", "Cf", "Pd", "Pc", "Ps", "Pe", "Pi", "Pf")
_MARKS = "+#=*.,:;'\"|‖<>~∼◦·∅↓↑→←↗↘…"
_MARKED_LETTER = re.compile("|".join(ipa for ipa in _CLASS_OF if unicodedata.combining(ipa[-1])))
_UNTIED_AFFRICATE = re.compile(r"(?:(?<=[tʈȶ]) (?=[sʃɕʂɬ])|(?<=[dɖȡ]) (?=[zʒʑʐɮ]))")
_LONG = re.compile(r"(.)\1+")
_BRACKETED = re.compile(r"\([^)]*\)")
_ASJP_FORM = re.compile(f'[{SOUNDS}~$*"% ,.+_-]*')
_ASJP_ONLY = re.compile(r'[34578~$]|[a-z][CEGLNSTXZ*"]|[CEGLNSTXZ][CEGLNSTXZ*"]')
_SIMPLIFY_ASJP = [
    (re.compile(r'[*"%\s.+_-]'), ""),
    (re.compile(r"(.).~"), r"\1"),
    (re.compile(r".(.).\$"), r"\1"),
    (re.compile(r"[~$]"), ""),
]
_PLAIN_ASJP = re.compile(f"[{SOUNDS}]+")


def looks_like_asjp(forms: Iterable[str]) -> bool:
    """Whether nearly all forms keep to ASJP's symbols, and some use those that IPA lacks."""
    distinct = set(forms) - {""}
    telling = sum(bool(_ASJP_ONLY.search(form)) for form in distinct)
    return telling > 0.02 * len(distinct) and keeps_to_asjp(distinct)


def keeps_to_asjp(forms: Iterable[str]) -> bool:
    distinct = set(forms) - {""}
    return sum(not _ASJP_FORM.fullmatch(form) for form in distinct) <= 0.02 * len(distinct)


def from_asjp(form: str) -> list[str]:
    """The synonyms in a form, without modifiers. Unknown symbols stay, as in all functions here."""
    if form != "XXX" and _PLAIN_ASJP.fullmatch(form):
        return [form]
    words = form.split(",")
    for pattern, replacement in _SIMPLIFY_ASJP:
        words = [pattern.sub(replacement, word) for word in words]
    return [word for word in words if word and word != "XXX"]


def from_segments(segments: str) -> list[str]:
    """The word of IPA segments that are joined by spaces, or grouped by dots."""
    word = "".join(map(_from_segment, ungrouped(segments).split()))
    return [word] if word else []


def from_ipa(form: str) -> list[str]:
    """The synonyms in an unsegmented form. Remarks in round brackets are dropped."""
    from cldfasr._util.quiet_lingpy import lingpy

    words = []
    for synonym in re.split(r"[,;/]| ~ ", _BRACKETED.sub("", form.lower())):
        # LingPy refuses spaces, and fails on a string of nothing but breaks.
        parts = re.findall(r"[^\s.-]+", unicodedata.normalize("NFC", synonym))
        segments = (" ".join(lingpy.ipa2tokens(part, merge_vowels=False)) for part in parts)
        words += from_segments(_UNTIED_AFFRICATE.sub("", " + ".join(segments)))
    return words


@functools.cache
def _from_segment(segment: str) -> str:
    # Lexibank writes "source/sound" where the source's symbol was not IPA.
    letters = "".join(_letters(unicodedata.normalize("NFD", segment.rpartition("/")[2].lower())))
    sounds = [
        _CLASS_OF.get(symbol, symbol) for symbol in _SYMBOL.findall(_LONG.sub(r"\1", letters))
    ]
    word = _LONG.sub(r"\1", "".join(sounds))
    if "!" in word:
        return "!"
    if any(sound in VOWELS or sound not in SOUNDS for sound in word):
        return word
    # A complex consonant counts as one sound: the first, or the one after a prenasalisation.
    return (word.lstrip("mn45N") or word)[:1]


def _letters(segment: str) -> Iterator[str]:
    for at, symbol in enumerate(segment):
        is_mark = unicodedata.category(symbol) in _MARK_CATEGORIES or symbol in _MARKS
        if not is_mark or (at and _MARKED_LETTER.match(segment, at - 1)):
            yield symbol
