"""The cognate sets of a wordlist as aligned sounds.

Sets and words are ordered by what they hold, so that nothing depends on rows' order or sets' names.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.limits import check_limit
from cldfasr._util.runs import runs_of
from cldfasr.alignment.multiple import MOST_SEGMENTS, given_sites, own_alignments
from cldfasr.alignment.profiles import UNPLACED, Words, aligned
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments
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
    is_given: np.ndarray  # for each set: whether its alignment is the wordlist's
    word_of_judgment: np.ndarray  # -1 where it has no sounds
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


def coded_words(lexicon: Lexicon) -> list[Word]:
    """The sounds that each judgment is about; none if they are a phrase."""
    read = functools.cache(sounds_in)
    words = map(read, coded_segments(lexicon, range(len(lexicon.judgments))))
    return [word if len(word) <= MOST_SEGMENTS else () for word in words]


def aligned_sets(lexicon: Lexicon, by_concept: bool) -> AlignedSets:
    judgments, ids, keys = lexicon.judgments, lexicon.language_ids, set_keys(lexicon, by_concept)
    languages, spoken = lexicon.forms.language[judgments.form], coded_words(lexicon)
    speakers: dict[SetKey, dict[Word, set[str]]] = defaultdict(lambda: defaultdict(set))
    for key, word, language in zip(keys, spoken, languages.tolist(), strict=True):
        if word:
            speakers[key][word].add(ids[language])
    if not speakers:
        raise InputError(f"{lexicon.origin.location} has no sounds to compare. Check its segments.")
    content = {
        key: sorted((-len(who), -len(word), word, sorted(who)) for word, who in own.items())
        for key, own in speakers.items()
    }
    order = sorted(content, key=content.__getitem__)
    entries = [(key, entry[2]) for key in order for entry in content[key]]
    inventory = Inventory.of(sound for word in set(spoken) for sound in word)
    remedy = "Check the segments, or choose fewer languages."
    check_limit(len(inventory), MAX_SOUNDS, lexicon.origin.location, "distinct sounds", remedy)
    words = Words.of([[entry[2] for entry in content[key]] for key in order], inventory)
    words = words._replace(weight=np.array([len(speakers[k][x]) for k, x in entries], dtype=float))
    number = {entry: at for at, entry in enumerate(entries)}
    word_of = np.array([number.get(x, -1) for x in zip(keys, spoken, strict=True)], dtype=int)

    given = _given(lexicon, words, word_of)
    sites, is_given = (
        aligned(words, inventory, given),
        given[words.start[words.set_start[:-1]]] >= 0,
    )
    is_inherited = ~(lexicon.forms.loan[judgments.form] | judgments.doubt)
    rows = np.flatnonzero(word_of >= 0)
    cell = words.set_of_word()[word_of[rows]] * len(ids)
    cell += (languages := np.argsort(np.argsort(ids))[languages])[rows]
    unlike = -_typicality(words, sites)[word_of[rows]]
    ranked = np.lexsort((word_of[rows], unlike, ~is_inherited[rows], cell))
    witness = rows[ranked[np.diff(cell[ranked], prepend=-1) > 0]]
    about = witness, languages[witness], is_inherited[witness]
    return AlignedSets(order, sorted(ids), inventory, words, sites, is_given, word_of, *about)


def _given(lexicon: Lexicon, words: Words, word_of: np.ndarray) -> np.ndarray:
    """The wordlist's own sites, for the sets in which it aligns every word."""
    sites = np.full(len(words.sounds), UNPLACED)
    if not any(lexicon.judgments.alignment):
        return sites
    rows = [""] * (len(words.weight) + 1)
    for word, row in sorted(zip(word_of.tolist(), own_alignments(lexicon), strict=True)):
        rows[word] = row
    for first, after in zip(words.set_start[:-1], words.set_start[1:], strict=True):
        found, starts = given_sites(rows[first:after]), words.start[first : after + 1]
        if list(map(len, found)) == np.diff(starts).tolist():
            sites[starts[0] : starts[-1]] = [site for own in found for site in own]
    return sites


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
