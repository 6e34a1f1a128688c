"""Multiple alignments of the words of a cognate class: the wordlist's own, or else ours.

>>> _computed([["h a n t", "a n t"]])
[[['h', 'a', 'n', 't'], ['-', 'a', 'n', 't']]]
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr._util.runs import joined_runs, numbered, runs_of
from cldfasr.alignment.profiles import Words, aligned
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments, sliced
from cldfasr.sounds.features import GAP, NO_SOUNDS, sound_of, sounds_in
from cldfasr.sounds.inventory import Inventory

MOST_SEGMENTS = 40  # Anything longer is a phrase.
BRACKETS = {"(", ")"}  # EDICTOR puts these around the columns that are not to be compared.


@dataclass(frozen=True)
class Alignment:
    """A row for each distinct transcription. All rows are equally long."""

    rows: list[list[str]]
    judgments: list[list[int]]  # those of the Lexicon that each row stands for
    is_given: bool  # by the wordlist


def alignments(
    lexicon: Lexicon, observed_class: np.ndarray, most_rows: int | None = None
) -> dict[int, Alignment]:
    """For each class that has transcribed forms; with `most_rows`, of its commonest ones."""
    if not any(lexicon.forms.segments):
        return {}
    parts, sounds = own_alignments(lexicon), functools.cache(sounds_in)
    classes: dict[int, dict[str, list[int]]] = defaultdict(dict)
    given: dict[int, dict[str, str]] = defaultdict(dict)
    for row, (k, word) in enumerate(
        zip(observed_class.tolist(), coded_segments(lexicon), strict=True)
    ):
        if 0 < len(sounds(word)) <= MOST_SEGMENTS:
            classes[k].setdefault(word, []).append(row)
            if parts[row]:
                given[k].setdefault(word, parts[row])
    chosen = {
        k: dict(sorted(words.items(), key=lambda item: (-len(item[1]), item[0]))[:most_rows])
        for k, words in classes.items()
    }
    own = {k: _given([given[k].get(word, "") for word in words]) for k, words in chosen.items()}
    computed = iter(_computed([list(words) for k, words in chosen.items() if not own[k]]))
    return {
        k: Alignment(own[k] or next(computed), list(words.values()), bool(own[k]))
        for k, words in chosen.items()
    }


def own_alignments(lexicon: Lexicon) -> list[str]:
    """The wordlist's row for each judgment, or ""."""
    rows, slices = lexicon.judgments.alignment, lexicon.judgments.segment_slice
    # An alignment is of the judgment's own morpheme, unless it has the word's boundaries in it.
    parts = sliced(rows, slices)
    return [part if "+" in row else row for row, part in zip(rows, parts, strict=True)]


def given_sites(rows: Sequence[str]) -> list[list[int]]:
    """The site of each sound of each row; nothing unless the rows there are have one length.

    Only columns with a sound in them are sites.

    >>> given_sites(["h a + ( n )", "", "- a - ( n )"])
    [[0, 1, 2], [], [1, 2]]
    """
    cells = [[x for x in row.split() if x not in BRACKETS] for row in rows]
    if len(set(map(len, cells)) - {0}) != 1:
        return [[] for _ in rows]
    filled = [[at for at, x in enumerate(row) if sound_of(x) not in NO_SOUNDS] for row in cells]
    site = {column: at for at, column in enumerate(sorted(set().union(*filled)))}
    return [[site[column] for column in row] for row in filled]


def written_rows(words: Sequence[str], of_set: np.ndarray, sites: np.ndarray) -> list[str]:
    """From each word's segments and set, and the sites of all sounds. Boundaries get columns too.

    >>> written_rows(["h a + N/n", "a n"], np.array([0, 0]), np.array([0, 1, 2, 1, 2]))
    ['h a + N/n', '- a - n']
    """
    split = [word.split() for word in words]
    segments, segment = numbered(list(itertools.chain.from_iterable(split)))
    word = runs_of(np.array(list(map(len, split)), dtype=int))[0]
    is_sound = np.array([sound_of(x) not in NO_SOUNDS for x in segments], dtype=bool)[segment]
    # A boundary follows the site of the sound before it.
    latest = np.cumsum(is_sound) - 1
    site = np.where(np.append(word[is_sound], -1)[latest] == word, sites[latest], -1)
    column, size = 2 * site + 2 + ~is_sound, 2 * sites.max(initial=0) + 4
    is_shown = is_sound | np.array([x == "+" for x in segments], dtype=bool)[segment]
    keys, place = np.unique((of_set[word] * size + column)[is_shown], return_inverse=True)
    first, after = np.searchsorted(keys, [of_set * size, (of_set + 1) * size])
    start = np.append(0, np.cumsum(after - first))
    cells = np.full(start[-1], len(segments))
    cells[(start[:-1] - first)[word[is_shown]] + place] = segment[is_shown]
    return joined_runs([*segments, GAP], cells, start)


def _given(texts: Sequence[str]) -> list[list[str]]:
    """Without empty columns; nothing unless all rows are there and equally long."""
    rows = [[x for x in text.split() if x not in BRACKETS] for text in texts]
    if not all(rows) or len(set(map(len, rows))) > 1:
        return []
    filled = [site for site in zip(*rows, strict=True) if set(site) != {GAP}]
    return list(map(list, zip(*filled, strict=True)))


def _computed(classes: Sequence[Sequence[str]]) -> list[list[list[str]]]:
    """All at once, since each class tells which sounds correspond in the others."""
    if not classes:
        return []
    sounds = [list(map(sounds_in, words)) for words in classes]
    inventory = Inventory.of(sound for words in sounds for word in words for sound in word)
    words = Words.of(sounds, inventory)
    texts = [word for own in classes for word in own]
    rows = iter(written_rows(texts, words.set_of_word(), aligned(words, inventory)))
    return [[next(rows).split() for _ in own] for own in classes]
