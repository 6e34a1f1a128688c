"""The cognate sets of a wordlist as aligned sounds.

Sets and words are ordered by what they hold, so that nothing depends on rows' order or sets' names.
"""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.limits import check_limit
from cldfasr._util.runs import numbered, runs_of, taken_runs
from cldfasr.alignment.multiple import MOST_SEGMENTS
from cldfasr.alignment.profiles import Words, aligned
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.reconstruction.protoforms.given import given_alignment
from cldfasr.sounds.features import sounds_in
from cldfasr.sounds.inventory import Inventory

MAX_SOUNDS = 2000

# The ID of a set, after its concept's where the sets are numbered anew for each concept.
SetKey = tuple[str, str]
Word = tuple[str, ...]


def is_numbered_by_concept(lexicon: Lexicon) -> bool:
    """Whether most IDs recur, and one in most concepts. Otherwise a set can span concepts."""
    concepts = lexicon.forms.concept[lexicon.judgments.form].tolist()
    classes = set(zip(concepts, lexicon.judgments.cognateset, strict=True))
    uses = Counter(name for _, name in classes).values()
    recurring = sum(count for count in uses if count > 1)
    return 2 * max(uses, default=0) > len(set(concepts)) and 2 * recurring > len(classes)


def set_keys(lexicon: Lexicon, by_concept: bool) -> list[SetKey]:
    """Of each judgment."""
    ids = [concept.id * by_concept for concept in lexicon.concepts]
    concepts = lexicon.forms.concept[lexicon.judgments.form].tolist()
    return [(ids[at], x) for at, x in zip(concepts, lexicon.judgments.cognateset, strict=True)]


@dataclass(frozen=True, eq=False)
class AlignedSets:
    keys: list[SetKey]
    languages: list[str]  # their IDs, sorted
    inventory: Inventory
    words: Words  # the distinct ones of each set
    sites: np.ndarray  # of each sound of the words
    given_sites: np.ndarray  # the same in the wordlist's own alignments, or UNPLACED
    is_split: np.ndarray  # for each set: whether those align one word in two ways
    word_of_judgment: np.ndarray  # -1 where it has no sounds
    segments: list[str]  # of each judgment
    # Each language's most typical word for a set is its witness, in the order of the sets.
    witness: np.ndarray  # a judgment
    language: np.ndarray  # of each witness
    is_inherited: np.ndarray  # for each witness: neither a loan nor in doubt

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def set_of_judgment(self) -> np.ndarray:
        return np.append(self.words.set_of_word(), -1)[self.word_of_judgment]

    @cached_property
    def set_of_witness(self) -> np.ndarray:
        return self.set_of_judgment[self.witness]

    @cached_property
    def site_start(self) -> np.ndarray:
        """The sites of all sets are numbered through."""
        last = np.maximum.reduceat(self.sites, self.words.start[self.words.set_start[:-1]])
        return np.cumsum([0, *(last + 1)])

    @cached_property
    def width(self) -> np.ndarray:
        return np.diff(self.site_start)

    @cached_property
    def set_of_site(self) -> np.ndarray:
        return runs_of(self.width)[0]

    @cached_property
    def row_start(self) -> np.ndarray:
        return np.append(0, np.cumsum(self.width[self.words.set_of_word()]))

    @cached_property
    def rows(self) -> np.ndarray:
        """Word `w` with its gaps is `rows[row_start[w]:row_start[w + 1]]`."""
        rows = np.zeros(self.row_start[-1], dtype=np.int64)
        rows[self.row_start[self.words.word_of_sound()] + self.sites] = self.words.sounds
        return rows

    def cells(self, judgments: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each site of each of these: its place among them, the site, and the sound there."""
        sets = self.set_of_judgment[judgments]
        owner, offset = runs_of(self.width[sets])
        rows = self.row_start[self.word_of_judgment[judgments]]
        return owner, self.site_start[sets][owner] + offset, self.rows[rows[owner] + offset]

    def with_sounds(self, sounds: Iterable[str]) -> "AlignedSets":
        return replace(self, inventory=self.inventory.extended(sounds))


def coded_words(segments: list[str]) -> tuple[list[Word], np.ndarray]:
    """The distinct words in a fixed order, and the place of each of these. -1 for no sounds, or
    for a phrase."""
    texts, text = numbered(segments)
    spoken = list(map(sounds_in, texts))
    words = sorted({x for x in spoken if 0 < len(x) <= MOST_SEGMENTS})
    words.sort(key=len, reverse=True)
    place = dict(zip(words, range(len(words)), strict=True))
    return words, np.array([place.get(x, -1) for x in spoken], dtype=int)[text]


def aligned_sets(lexicon: Lexicon, by_concept: bool, keep_given: bool = False) -> AlignedSets:
    judgments, ids, segments = lexicon.judgments, lexicon.language_ids, coded_segments(lexicon)
    languages = np.argsort(np.argsort(ids))[lexicon.forms.language[judgments.form]]
    spellings, spelling = coded_words(segments)
    if not spellings:
        raise InputError(f"{lexicon.origin.location} has no sounds to compare. Check its segments.")
    inventory = Inventory.of(itertools.chain.from_iterable(spellings))
    remedy = "Check the segments, or choose fewer languages."
    check_limit(len(inventory), MAX_SOUNDS, lexicon.origin.location, "distinct sounds", remedy)

    rows, word_of = np.flatnonzero(spelling >= 0), np.full(len(spelling), -1)
    keys, key = numbered(list(itertools.compress(set_keys(lexicon, by_concept), spelling >= 0)))
    distinct = Words.of([spellings], inventory)
    words, order, word_of[rows] = _in_fixed_order(distinct, key, spelling[rows], languages[rows])
    given, is_split = given_alignment(lexicon, words, word_of, keep_given)
    sites = aligned(words, inventory, given)

    is_inherited = ~(lexicon.forms.loan[judgments.form] | judgments.doubt)
    cell = words.set_of_word()[word_of[rows]] * len(ids) + languages[rows]
    unlike = -_typicality(words, sites)[word_of[rows]]
    ranked = np.lexsort((word_of[rows], unlike, ~is_inherited[rows], cell))
    witness = rows[ranked[np.diff(cell[ranked], prepend=-1) > 0]]
    about = word_of, segments, witness, languages[witness], is_inherited[witness]
    keys = [keys[at] for at in order.tolist()]
    return AlignedSets(keys, sorted(ids), inventory, words, sites, given.sites, is_split, *about)


def _in_fixed_order(
    distinct: Words, key: np.ndarray, spelling: np.ndarray, language: np.ndarray
) -> tuple[Words, np.ndarray, np.ndarray]:
    """The words of each set from the commonest down, the key of each set, and each row's word."""
    count, size = len(distinct.weight), language.max() + 1
    entries, entry = np.unique(key * count + spelling, return_inverse=True)
    spoken, speaker = np.divmod(np.unique(entry * size + language), size)
    (of_key, spelled), weight = np.divmod(entries, count), np.bincount(spoken)
    by_key = np.lexsort((spelled, -weight, of_key))
    first = by_key[np.diff(of_key[by_key], prepend=-1) > 0]
    # Sets with the same commonest word are told apart by a sum over all that they hold.
    held = np.bincount(of_key[spoken], np.sin(spelled[spoken] * size + speaker)).round(9)
    order = np.lexsort((held, spelled[first], -weight[first]))
    chosen = by_key[np.argsort(np.argsort(order)[of_key[by_key]], stable=True)]
    sounds, start = taken_runs(distinct.start, spelled[chosen])
    set_start = np.append(0, np.cumsum(np.bincount(of_key)[order]))
    words = Words(distinct.sounds[sounds], start, set_start, weight[chosen].astype(float))
    return words, order, np.argsort(chosen)[entry]


def _typicality(words: Words, sites: np.ndarray) -> np.ndarray:
    """For each word, how much of its set agrees with it, less how much has gaps at its sites."""
    word, sets = words.word_of_sound(), words.set_of_word()
    site, weight = sets[word] * (sites.max() + 1) + sites, words.weight[word]

    def share(keys: np.ndarray) -> np.ndarray:
        group = np.unique(keys, return_inverse=True)[1]
        return np.bincount(group, weight)[group] / np.bincount(sets, words.weight)[sets[word]]

    same = share(site * (words.sounds.max() + 1) + words.sounds)
    return np.bincount(word, same + 2 * share(site) - 1.5).round(9)


def neighbours(run: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each item, the nearest before and after it in its run that counts, or -1.

    >>> [x.tolist() for x in neighbours(np.array([0, 0, 0, 1]), np.array([1, 0, 1, 1]) > 0)]
    [[-1, 0, 0, -1], [2, 2, -1, -1]]
    """
    places, passed = np.append(np.flatnonzero(counts), -1), np.cumsum(counts)
    before, after = places[passed - counts - 1], places[passed]
    return np.where(run[before] == run, before, -1), np.where(run[after] == run, after, -1)
