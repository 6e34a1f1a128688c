"""The score and the alignment of two single words in ASJP code.

>>> from cldfasr.alignment.pmi import published
>>> aligned_pair("star", "StErn", published()), round(pair_score("star", "StErn", published()), 1)
((['s', 't', 'a', 'r', '-'], ['S', 't', 'E', 'r', 'n']), 5.2)
"""

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.alignment.lanes import LANES
from cldfasr.alignment.pairwise import score_table
from cldfasr.alignment.pmi import PMIParameters
from cldfasr.sounds.lists import MAX_WORD_LENGTH, SoundLists
from cldfasr.sounds.transcription import SOUNDS, from_asjp

_FINE_STEPS = 2**13  # The longest words stay within 32 bits.


def pair_score(one: str, other: str, scores: PMIParameters) -> float:
    lists = SoundLists.of([0, 1], [0, 0], [_word(one), _word(other)], (2, 1))
    lanes, scoring = np.repeat(lists.word[1], LANES), scores.scoring(_FINE_STEPS)
    return int(score_table(lists, lists.word[:1], lanes, scoring).flat[0]) / _FINE_STEPS


def aligned_pair(one: str, other: str, scores: PMIParameters) -> tuple[list[str], list[str]]:
    from cldfasr._util.quiet_lingpy import lingpy

    # LingPy charges no opening for a gap at the start, so both words get an anchor there.
    anchors = {pair: -1e9 for sound in SOUNDS for pair in [("^", sound), (sound, "^")]}
    scorer = scores.by_pair | anchors | {("^", "^"): 1e6}
    words = f"^{_word(one)}", f"^{_word(other)}"
    first, second, _ = lingpy.pw_align(*words, scores.gap_open, scores.gap_ratio, scorer)
    return first[1:], second[1:]


def _word(form: str) -> str:
    words = from_asjp(form)
    if len(words) != 1 or set(words[0]) - set(SOUNDS) or len(words[0]) > MAX_WORD_LENGTH:
        raise InputError(f"{form[:40]!r} is not one word in ASJP code. Use the symbols {SOUNDS}.")
    return words[0]
