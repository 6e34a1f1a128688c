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

from cldfasr.alignment.profiles import Words, aligned
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments, sliced
from cldfasr.sounds.features import GAP, NO_SOUNDS, sound_of, sounds_in
from cldfasr.sounds.inventory import Inventory

MOST_SEGMENTS = 40  # Anything longer is a phrase.
_MARKS = {"(", ")"}  # EDICTOR puts these around the columns that are not to be compared.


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
    everyone, parts = range(len(observed_class)), own_alignments(lexicon)
    sounds = functools.cache(sounds_in)
    classes: dict[int, dict[str, list[int]]] = defaultdict(dict)
    given: dict[int, dict[str, str]] = defaultdict(dict)
    for row, (k, word) in enumerate(
        zip(observed_class.tolist(), coded_segments(lexicon, everyone), strict=True)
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
    parts = sliced(rows, slices, range(len(rows)))
    return [part if "+" in row else row for row, part in zip(rows, parts, strict=True)]


def given_sites(rows: Sequence[str]) -> list[list[int]]:
    """The site of each sound of each row; nothing unless all rows are equally long.

    Only columns with a sound in them are sites.

    >>> given_sites(["h a + ( n )", "- a - ( n )"])
    [[0, 1, 2], [1, 2]]
    """
    cells = [[x for x in row.split() if x not in _MARKS] for row in rows]
    if len(set(map(len, cells))) != 1:
        return []
    filled = [[at for at, x in enumerate(row) if sound_of(x) not in NO_SOUNDS] for row in cells]
    site = {column: at for at, column in enumerate(sorted(set().union(*filled)))}
    return [[site[column] for column in row] for row in filled]


def written_rows(words: Sequence[tuple[str, Sequence[int]]]) -> list[str]:
    """From the segments of each word and the sites of its sounds. Boundaries get columns too.

    >>> written_rows([("h a + N/n", [0, 1, 2]), ("a n", [1, 2])])
    ['h a + N/n', '- a - n']
    """
    rows = []
    for segments, sites in words:
        row, remaining, column = dict[int, str](), iter(sites), -2
        for segment in segments.split():
            if sound_of(segment) not in NO_SOUNDS:
                row[column := 2 * next(remaining)] = segment
            elif segment == "+":
                row[column + 1] = segment
        rows.append(row)
    columns = sorted(set().union(*rows))
    return [" ".join([row.get(column, GAP) for column in columns]) for row in rows]


def _given(texts: Sequence[str]) -> list[list[str]]:
    """Without empty columns; nothing unless all rows are there and equally long."""
    rows = [[x for x in text.split() if x not in _MARKS] for text in texts]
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
    sites = aligned(words, inventory).tolist()
    each = (sites[start:end] for start, end in itertools.pairwise(words.start.tolist()))
    return [
        [row.split() for row in written_rows([(x, next(each)) for x in own])] for own in classes
    ]
