"""Glottolog's classification.nex: a tree for each family, with Glottocodes on all nodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from cldfasr.errors import InputError
from cldfasr.lexicon.model import Language
from cldfasr.tables import read_typed
from cldfasr.trees.matching import glottocode_in
from cldfasr.trees.source import TreeSource
from cldfasr.trees.tree import Tree


def is_classification(source: TreeSource) -> bool:
    """Whether the trees have a Glottocode on every node, and no lengths but Glottolog's 1."""
    tree = source.trees[0].parse()
    lengths = tree.length[:-1]
    return all(map(glottocode_in, tree.labels)) and bool(np.all(np.isnan(lengths) | (lengths == 1)))


@dataclass(frozen=True)
class Classification:
    location: str
    families: list[Tree]
    language_of_dialect: Mapping[str, str]

    @classmethod
    def of(cls, source: TreeSource) -> "Classification":
        """The file has no dialects. Glottolog's languages.csv, if beside it, places them."""
        location = source.origin.location
        if not is_classification(source):
            raise InputError(
                f"{location} is not a classification with a Glottocode on every node. "
                "Give classification.nex from Glottolog's CLDF release."
            )
        dialects = {taxon.id: taxon.columns.get("Language_ID", "") for taxon in source.taxa}
        beside = Path(location).with_name("languages.csv")
        if not dialects and source.origin.files and beside.exists():
            table = read_typed(beside, [["ID"]], "ID")
            dialects = dict(zip(table.optional("ID"), table.optional("Language_ID"), strict=True))
        return cls(location, [text.parse() for text in source.trees], dialects)

    @cached_property
    def _places(self) -> dict[str, tuple[int, int]]:
        return {
            glottocode_in(label): (family, node)
            for family, tree in enumerate(self.families)
            for node, label in enumerate(tree.labels)
        }

    def place(self, glottocode: str) -> tuple[int, int] | None:
        """The family and the node of a Glottocode."""
        language = self.language_of_dialect.get(glottocode, "")
        return self._places.get(glottocode) or self._places.get(language)

    def members(self, glottocode: str, languages: Sequence[Language]) -> list[str]:
        """The IDs of the languages at or below a node."""
        if glottocode not in self._places:
            raise InputError(f"{self.location} has no group {glottocode!r}. Check the Glottocode.")
        family, top = self._places[glottocode]
        first = self.families[family].first[top]
        places = ((language.id, self.place(language.glottocode)) for language in languages)
        return [id for id, at in places if at and at[0] == family and first <= at[1] <= top]

    def trees_of(self, languages: Sequence[Language]) -> list[Tree]:
        """Each family's tree of these languages, without lengths; the largest comes first.

        Languages with one Glottocode are sisters, and a language whose code is a group's is a
        daughter of that group.
        """
        at: dict[int, dict[str, int]] = defaultdict(dict)
        for language in languages:
            if place := self.place(language.glottocode):
                at[place[0]][language.id] = place[1]
        trees = []
        for family, nodes in sorted(at.items(), key=lambda item: -len(item[1])):
            tree = self.families[family]
            # Glottolog's own tips lose their labels: a language's ID may be a Glottocode.
            labels = [glottocode_in(label) for label in tree.labels]
            used = set(nodes.values())
            labels = [
                "" if tip and v not in used else labels[v] for v, tip in enumerate(tree.is_tip)
            ]
            bare = Tree(tree.parent, np.full(len(tree), np.nan), labels, rooted=True)
            trees.append(bare.with_tips(nodes, np.nan).pruned(nodes))
        return trees
