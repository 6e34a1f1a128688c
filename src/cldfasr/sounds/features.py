"""The phonetic features of IPA segments.

>>> sound = features("tʃʰ")
>>> sound.place, sound.manner, sound.marks
('postalveolar', 'affricate', frozenset({'aspirated'}))
>>> features("ãː").plain, features("⁵⁵").kind
('a', 'tone')
"""

import functools
import unicodedata
from dataclasses import dataclass, replace

from cldfasr.lexicon.segments import ungrouped

GAP = "-"
# Boundaries, and the brackets that EDICTOR puts around sites that are not to be compared.
NO_SOUNDS = frozenset({GAP, "+", "_", "#", "◦", "·", "(", ")", "∅", "*"})

# A letter before the bar is voiceless, and one after it voiced.
_CONSONANTS = {
    "stop": {
        "labial": "pʘ|bɓ", "alveolar": "tǀǃǁ!|dɗ", "retroflex": "ʈ|ɖᶑ", "alveolopalatal": "ȶ|ȡ",
        "palatal": "cǂ|ɟʄ", "velar": "k|gɡɠ", "uvular": "q|ɢʛ", "glottal": "ʔʡɂ'’|",
    },
    "fricative": {
        "labial": "ɸʍ|β", "labiodental": "f|v", "dental": "θþ|ð", "alveolar": "sɬ|zɮ",
        "postalveolar": "ʃʆɧ|ʒʓ", "retroflex": "ʂ|ʐ", "alveolopalatal": "ɕ|ʑ", "palatal": "ç|ʝ",
        "velar": "x|ɣ", "uvular": "χ|ʁ", "pharyngeal": "ħʜ|ʕʢ", "glottal": "h|ɦ",
    },
    "nasal": {
        "labial": "|m", "labiodental": "|ɱ", "alveolar": "|n", "retroflex": "|ɳ",
        "alveolopalatal": "|ȵ", "palatal": "|ɲ", "velar": "|ŋ", "uvular": "|ɴ",
    },
    "lateral": {"alveolar": "|lɫłɺ", "retroflex": "|ɭ", "palatal": "|ʎȴ", "velar": "|ʟ"},
    "rhotic": {"labial": "|ʙⱱ", "alveolar": "|rɾɹ", "retroflex": "|ɽɻ", "uvular": "|ʀ"},
    "glide": {"labial": "|w", "labiodental": "|ʋ", "palatal": "|jɥ", "velar": "|ɰ"},
}  # fmt: skip
# Height from 0 (open) to 3 (close), backness from 0 to 2, and the letters: spread | rounded.
_VOWELS = (
    (3, 0, "iı|y"), (3, 1, "ɨɿʅ|ʉʮʯ"), (3, 2, "ɯ|u"), (2.5, 0.2, "ɪɩᵻ|ʏ"), (2.5, 1.8, "|ʊɷᴜᵿ"),
    (2, 0, "e|ø"), (2, 1, "ɘ|ɵ"), (2, 2, "ɤ|o"), (1.5, 0, "ᴇ|"), (1.5, 1, "əǝɚ|"),
    (1.2, 0, "ɛε|œ"), (1.2, 1, "ɜɝ|ɞ"), (1.2, 2, "ʌ|ɔ"), (0.5, 0.2, "æ|ɶ"), (0.5, 1, "ɐ|"),
    (0, 1, "aᴀ|"), (0, 1.6, "ɑ|ɒ"),
)  # fmt: skip
_MARKS = {
    "aspirated": "ʰʱ\u0324",
    "glottalized": "ˀʼ\u0330",
    "labialized": "ʷ",
    "palatalized": "ʲ",
    "long": "ːˑ:\u0304",
    "nasalized": "\u0303\u0328ⁿᵐᵑᶮ",
    "devoiced": "\u0325\u030a",
    "syllabic": "\u0329\u030d",
}
MARKS = (*_MARKS, "other")
_MARK_OF = {symbol: name for name, symbols in _MARKS.items() for symbol in symbols}
_SILENT = "\u0361\u035c\u032fˈˌ"  # ties, the mark of a diphthong's glide, and stress
_RESPELLED = str.maketrans({
    "ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ", "č": "tʃ", "ǰ": "dʒ",
    "š": "ʃ", "ž": "ʒ", "ñ": "ɲ", "ü": "y", "ö": "ø", "ä": "æ", "ƛ": "tɬ",
})  # fmt: skip
_PITCH = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹0123456789˩˨˧˦˥", [*range(10), *range(10), *range(1, 6)], strict=True))


@dataclass(frozen=True)
class Sound:
    kind: str  # "consonant", "vowel", "tone", "gap", or "unknown"
    plain: str = ""  # without its marks
    place: str = ""
    manner: str = ""
    is_voiced: bool = False
    # Of a vowel: height, backness and rounding at its start, then at its end. Of a tone: pitch.
    start: tuple[float, float, float] = (0, 0, 0)
    end: tuple[float, float, float] = (0, 0, 0)
    marks: frozenset[str] = frozenset()


_LETTERS = {
    letter: Sound("consonant", letter, place, manner, bool(side))
    for manner, places in _CONSONANTS.items()
    for place, letters in places.items()
    for side, own in enumerate(letters.split("|"))
    for letter in own
} | {
    letter: Sound("vowel", letter, "", "", True, (height, back, side), (height, back, side))
    for height, back, letters in _VOWELS
    for side, own in enumerate(letters.split("|"))
    for letter in own
}


def sounds_in(segments: str) -> tuple[str, ...]:
    return tuple([sound for sound in map(sound_of, segments.split()) if sound not in NO_SOUNDS])


@functools.cache
def sound_of(segment: str) -> str:
    """Lexibank and EDICTOR write "source/sound" where the source's symbol was not IPA."""
    parts = (part.rpartition("/")[2] or part for part in ungrouped(segment).split())
    sounds = filter(None, (part.replace(".", "") for part in parts))
    return unicodedata.normalize("NFC", ".".join(sounds)) or GAP


@functools.cache
def features(sound: str) -> Sound:
    """Sounds that are grouped by dots have the features of the first."""
    if sound == GAP:
        return Sound("gap")
    if sound[0] in _PITCH:
        pitches = [_PITCH[symbol] for symbol in sound if symbol in _PITCH]
        return Sound("tone", sound, start=(pitches[0], 0, 0), end=(pitches[-1], 0, 0))
    head, _, rest = sound.lower().translate(_RESPELLED).partition(".")
    letters, marks = [], {"other"} if rest else set()
    for composed in head:
        for symbol in composed if composed in _LETTERS else unicodedata.normalize("NFD", composed):
            if symbol in _LETTERS:
                letters.append(_LETTERS[symbol])
            elif symbol not in _SILENT:
                marks.add(_MARK_OF.get(symbol, "other"))
    if not letters:
        return Sound("unknown", sound)
    whole = functools.reduce(_joined, letters)
    return replace(whole, marks=whole.marks | marks)


def _joined(first: Sound, second: Sound) -> Sound:
    """Two letters that stand for one sound."""
    plain = first.plain + second.plain
    if first.plain == second.plain:
        return replace(first, marks=first.marks | {"long"})
    if first.kind == second.kind == "vowel":
        return replace(first, plain=plain, end=second.end)
    if second.plain == "h":
        return replace(first, marks=first.marks | {"aspirated"})
    if first.manner == "stop" and second.manner == "fricative":
        return replace(first, plain=plain, place=second.place, manner="affricate")
    if first.manner == "nasal" and second.manner in ("stop", "fricative"):
        return replace(second, marks=second.marks | {"nasalized"})
    return replace(first, marks=first.marks | {"other"})
