"""How worn each language's words are. Consonants are lost more often than they are gained.

>>> words = ["manuk", "laNit", "manu", "laNi", "manu", "lai"]
>>> lists = SoundLists.of([0, 0, 1, 1, 2, 2], [0, 1] * 3, words, shape=(3, 2))
>>> kept = kept_consonants(lists, np.arange(3))
>>> (kept - kept[0]).round(1).tolist()
[0.0, -0.9, -1.3]
"""

import numpy as np

from cldfasr.alignment.lanes import LANES
from cldfasr.alignment.pairwise import score_table
from cldfasr.alignment.pmi import published
from cldfasr.sounds.lists import SoundLists
from cldfasr.sounds.transcription import SOUNDS, VOWELS
from cldfasr.trees.source import spread

_REFERENCES = 100  # lists with which all are compared
_WORDS_AT_ONCE = 100
_IS_CONSONANT = np.array([sound not in VOWELS for sound in SOUNDS])


def kept_consonants(lists: SoundLists, languages: np.ndarray) -> np.ndarray:
    """For each of `languages`: how many more consonants a word has than its look-alikes.

    Words for one concept look alike if their PMI score is above 0. The values are those that fit
    all differences best, by least squares. They are NaN where a list has no look-alike.
    """
    references = np.array(spread(range(len(languages)), _REFERENCES))
    matches, surplus = _compared(lists, languages, references)
    matches[references, np.arange(len(references))] = 0
    # One more match with an average word holds lists in place that have few.
    counts = matches.sum(axis=1) + 1
    own = np.linalg.solve(np.diag(counts[references]) - matches[references], surplus[references])
    return np.where(counts > 1, (surplus + matches @ own) / counts, np.nan)


def _compared(
    lists: SoundLists, languages: np.ndarray, references: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of look-alikes by language and reference, and each language's surplus in them."""
    place, column = np.full(len(lists), -1), np.full(len(languages), -1)
    place[languages], column[references] = np.arange(len(languages)), np.arange(len(references))
    entries = np.flatnonzero(place[lists.language] >= 0)
    row, concept, word = place[lists.language[entries]], lists.concept[entries], lists.word[entries]
    sounds, starts = lists.spelling
    consonants = np.diff(np.append(0, _IS_CONSONANT[sounds].cumsum())[starts])
    matches, surplus = np.zeros((len(languages), len(references))), np.zeros(len(languages))
    scoring, is_reference = published().scoring(), column[row] >= 0
    order, each = np.argsort(concept, stable=True), np.eye(len(references), dtype="f4")
    # The concepts of a small family are scored several at a time.
    part = np.searchsorted(concept[order], concept[order]) // _WORDS_AT_ONCE
    for own in np.split(order, np.flatnonzero(np.diff(part)) + 1):
        if not len(others := own[is_reference[own]]):
            continue
        keys, of_own = np.unique(concept[own] * len(lists.words) + word[own], return_inverse=True)
        meaning, words = np.divmod(keys, len(lists.words))
        distinct, of_key = np.unique(words, return_inverse=True)
        lanes = np.resize(word[others], -(-len(others) // LANES) * LANES)
        table = score_table(lists, distinct, lanes, scoring) > 0
        alike = table.transpose(1, 0, 2).reshape(len(distinct), -1)[of_key, : len(others)]
        alike = (alike & (meaning[:, None] == concept[others])).astype("f4")
        by_reference = alike @ each[column[row[others]]]
        np.add.at(matches, row[own], by_reference.astype(float)[of_own])
        more = alike.sum(axis=1) * consonants[words] - alike @ consonants[word[others]]
        np.add.at(surplus, row[own], more[of_own])
    return matches, surplus
