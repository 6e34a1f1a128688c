"""What is the same in two results, whatever its number there."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from cldfasr.lexicon.model import Concept, Language, Lexicon
from cldfasr.results.clades import Clades
from cldfasr.trees.clades import clade_keys, tip_keys

Class = tuple[str, str]  # the key of its concept, and its cognate set
Word = tuple[str, str]  # the key of its language, and its form


def shared_keys(*sides: Sequence[Language] | Sequence[Concept]) -> list[dict[str, str]]:
    """For the old and the new entries, a key for each ID that is the same for the same entry.

    A name that each side has once counts before the ID, which may be a mere row number.
    """
    uses = [Counter(entry.name for entry in side) for side in sides]
    names = {name for name, count in uses[0].items() if count == uses[1][name] == 1}
    return [
        {x.id: f"name {x.name}" if x.name in names else f"ID {x.id}" for x in side}
        for side in sides
    ]


def matched_ancestors(old: Clades, new: Clades) -> tuple[dict[int, int], list[int], list[int]]:
    """The new node for each old one that has the same members among the languages of both trees.
    Then the clades that only the old tree has, and those that only the new one has."""
    keys = shared_keys(old.languages, new.languages)
    number_of = tip_keys(list(set(keys[0].values()) & set(keys[1].values())))
    sides = []
    for clades, key_of in zip((old, new), keys, strict=True):
        of_tip = {id: number_of.get(key, 0) for id, key in key_of.items()}
        found = clade_keys(clades.tree, of_tip).tolist()
        # Where only added languages tell two nodes apart, the lower one is the common ancestor.
        lowest = dict(zip(found[::-1], range(len(found) - 1, -1, -1), strict=True))
        sides.append({key: v for key, v in lowest.items() if key and clades.tree.child_count[v]})
    before, after = sides
    return (
        {node: after[key] for key, node in before.items() if key in after},
        [node for key, node in before.items() if key not in after],
        [node for key, node in after.items() if key not in before],
    )


class KeyedWords:
    """A wordlist under the keys that it shares with another."""

    def __init__(
        self, lexicon: Lexicon, languages: Mapping[str, str], concepts: Mapping[str, str]
    ) -> None:
        self.lexicon = lexicon
        self.language_names = {languages[x.id]: x.name for x in lexicon.languages}
        self.concept_names = {concepts[x.id]: x.name for x in lexicon.concepts}
        self.concept_keys = list(self.concept_names)
        self.language = np.array(list(self.language_names), dtype=object)[lexicon.forms.language]
        self.concept = np.array(self.concept_keys, dtype=object)[lexicon.forms.concept]

    @classmethod
    def pair(cls, old: Lexicon, new: Lexicon) -> tuple["KeyedWords", "KeyedWords"]:
        languages = shared_keys(old.languages, new.languages)
        concepts = shared_keys(old.concepts, new.concepts)
        return cls(old, languages[0], concepts[0]), cls(new, languages[1], concepts[1])

    @cached_property
    def members(self) -> dict[Class, set[Word]]:
        rows, members = self.lexicon.judgments.form, defaultdict(set)
        words = zip(self.language[rows], self.lexicon.forms.form[rows], strict=True)
        classes = zip(self.concept[rows], self.lexicon.judgments.cognateset, strict=True)
        for own, word in zip(classes, words, strict=True):
            members[own].add(word)
        return dict(members)


def matched_classes(old: KeyedWords, new: KeyedWords) -> dict[Class, Class]:
    """One to one, by the overlap of their forms. If all its forms were respelled, a class still
    matches one that the same languages have."""
    holders = defaultdict(list)
    for other, words in new.members.items():
        for word in words:
            holders[other[0], word].append(other)
    overlaps = []
    for own, words in old.members.items():
        counts = Counter(other for word in words for other in holders[own[0], word])
        for other, count in counts.items():
            share = count / (len(words) + len(new.members[other]) - count)
            overlaps.append((-share, own != other, own, other))
    matches = _one_to_one(pair[2:] for pair in sorted(overlaps))

    taken = set(matches.values())
    rest = defaultdict(list)
    for other in sorted(set(new.members) - taken):
        rest[_speakers(other, new)].append(other)
    lone = sorted(set(old.members) - set(matches))
    pairs = ((own, other) for own in lone for other in rest[_speakers(own, old)])
    return matches | _one_to_one(sorted(pairs, key=lambda pair: pair[0] != pair[1]))


def _one_to_one(pairs: Iterable[tuple[Class, Class]]) -> dict[Class, Class]:
    """The earlier pairs win."""
    matches, taken = dict[Class, Class](), set[Class]()
    for own, other in pairs:
        if own not in matches and other not in taken:
            matches[own] = other
            taken.add(other)
    return matches


def _speakers(own: Class, words: KeyedWords) -> Hashable:
    return own[0], frozenset(language for language, _ in words.members[own])
