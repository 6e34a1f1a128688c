"""Groups of languages as a user names them: by label, by Glottocode, or by some members."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder, Names, loose
from cldfasr.trees.glottolog import Classification
from cldfasr.trees.matching import GLOTTOCODE, glottocode_in
from cldfasr.trees.tree import Tree


@dataclass(frozen=True)
class Groups:
    languages: Sequence[Language]
    finder: Finder[Language]
    labelled: Tree | None = None  # a tree as it was read, with language IDs on its tips
    classification: Classification | None = None

    def node(self, group: Names, tree: Tree) -> int:
        """The ancestor in this tree that stands for the group."""
        name = single_name(group)
        members = self.under_label(name)
        if members is None and self.is_classified(name):
            return self._closest_clade(name, tree)
        if members is None and GLOTTOCODE.fullmatch(name):
            raise InputError(
                f"The tree does not say which languages belong to {name}. Give Glottolog's "
                "classification.nex with --classification, or name two languages of the group."
            )
        on_tree = set(tree.tip_labels)
        if members is None:
            members = self.finder.ids(group)
            if missing := [id for id in members if id not in on_tree]:
                raise InputError(f"{missing[0]} is not among the languages used. Name another.")
        return tree.ancestor_of(_at_least_two(on_tree.intersection(members), name or group))

    def members(self, group: Names, tree: Tree) -> list[str]:
        """Its languages on this tree. Those that Glottolog does not place follow the tree."""
        name, below = single_name(group), tree.members(self.node(group, tree))
        if self.under_label(name) is None and self.is_classified(name):
            placed, inside = self._classified(name, tree)
            return [*inside, *(id for id in below if id not in placed)]
        return below

    def is_classified(self, name: str) -> bool:
        return bool(self.classification and GLOTTOCODE.fullmatch(name))

    def under_label(self, name: str) -> list[str] | None:
        tree = self.labelled
        if not (tree and loose(name)):
            return None
        labels = ((node, tree.labels[node]) for node in tree.inner.tolist())
        found = [
            v
            for v, label in labels
            if label and (loose(label) == loose(name) or glottocode_in(label) == name)
        ]
        if len(found) > 1:
            raise InputError(
                f"Several nodes are labelled {name}. Name two languages of the one you mean."
            )
        return tree.members(found[0]) if found else None

    def _classified(self, glottocode: str, tree: Tree) -> tuple[set[str], list[str]]:
        assert self.classification
        on_tree, place = set(tree.tip_labels), self.classification.place
        used = [language for language in self.languages if language.id in on_tree]
        placed = {language.id for language in used if place(language.glottocode)}
        return placed, self.classification.members(glottocode, used)

    def _closest_clade(self, glottocode: str, tree: Tree) -> int:
        """By F-score: the common ancestor would jump to the root for one misplaced language."""
        placed, members = self._classified(glottocode, tree)
        inside = _at_least_two(set(members), glottocode)
        hits, sizes = (
            tree.subtree_sums(tree.is_tip & np.array([label in ids for label in tree.labels]))
            for ids in (inside, placed)
        )
        return int(np.argmax(np.where(tree.is_tip, 0, hits / (sizes + len(inside)))))


def single_name(group: Names) -> str:
    names = [group] if isinstance(group, str) else list(group or ())
    return str(names[0]).strip() if len(names) == 1 else ""


def _at_least_two(members: set[str], group: Names) -> set[str]:
    if len(members) < 2:
        raise InputError(
            f"{group} covers {len(members)} of the languages used, and an ancestor needs two. "
            "Name a larger group, or two of its languages, as in A,B."
        )
    return members
