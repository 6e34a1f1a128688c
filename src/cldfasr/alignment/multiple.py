"""Multiple alignments of the words of a cognate class: the wordlist's own, or else LingPy's.

>>> Alignment.of({"h a n t": [0, 2], "a n t": [1]}).sites
[('h', '-'), ('a', 'a'), ('n', 'n'), ('t', 't')]
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments, sliced
from cldfasr.sounds.features import GAP, NO_SOUNDS, sound_of

MOST_SEGMENTS = 40  # Anything longer is a phrase.
_MARKS = {"(", ")"}  # EDICTOR puts these around the columns that are not to be compared.


@dataclass(frozen=True)
class Alignment:
    """A row for each distinct transcription. All rows are equally long."""

    rows: list[list[str]]
    judgments: list[list[int]]  # those of the Lexicon that each row stands for
    is_given: bool  # by the wordlist

    @classmethod
    def of(
        cls, words: Mapping[str, list[int]], given: Mapping[str, str] | None = None
    ) -> "Alignment":
        """`words` has the judgments of each transcription, and `given` its row in the wordlist.

        The result has no rows if LingPy cannot read the words.
        """
        rows = [
            [x for x in (given or {}).get(word, "").split() if x not in _MARKS] for word in words
        ]
        if all(rows) and len(set(map(len, rows))) == 1:
            filled = [site for site in zip(*rows, strict=True) if set(site) != {GAP}]
            return cls(list(map(list, zip(*filled, strict=True))), list(words.values()), True)
        rows = _by_lingpy([word.split() for word in words])
        return cls(rows, list(words.values())[: len(rows)], False)

    @property
    def sites(self) -> list[tuple[str, ...]]:
        """The columns: the sounds that correspond."""
        return list(zip(*self.rows, strict=True))


def alignments(
    lexicon: Lexicon, observed_class: np.ndarray, most_rows: int | None = None
) -> dict[int, Alignment]:
    """For each class that has transcribed forms; with `most_rows`, of its commonest ones."""
    if not any(lexicon.forms.segments):
        return {}
    everyone, parts = range(len(observed_class)), own_alignments(lexicon)
    classes: dict[int, dict[str, list[int]]] = defaultdict(dict)
    given: dict[int, dict[str, str]] = defaultdict(dict)
    for row, (k, word) in enumerate(
        zip(observed_class.tolist(), coded_segments(lexicon, everyone), strict=True)
    ):
        if 0 < len(word.split()) <= MOST_SEGMENTS:
            classes[k].setdefault(word, []).append(row)
            if parts[row]:
                given[k].setdefault(word, parts[row])
    found = {}
    for k, words in classes.items():
        commonest = sorted(words.items(), key=lambda item: (-len(item[1]), item[0]))[:most_rows]
        if (alignment := Alignment.of(dict(commonest), given[k])).rows:
            found[k] = alignment
    return found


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


def _by_lingpy(words: list[list[str]]) -> list[list[str]]:
    if len(words) == 1:
        return words
    from cldfasr._util.quiet_lingpy import lingpy, silenced

    try:
        with silenced():
            multiple = lingpy.Multiple(words)
            multiple.prog_align()
    except (ValueError, IndexError, KeyError):  # as for a word of unknown sounds alone
        return []
    return [list(row) for row in multiple.alm_matrix]
