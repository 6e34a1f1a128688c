"""Glottolog's classification.nex: a tree for each family, with Glottocodes on all nodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.io.origin import Origin
from cldfasr.io.text import read_typed
from cldfasr.lexicon.assemble import read_languages
from cldfasr.lexicon.model import Language
from cldfasr.trees.matching import glottocode_in
from cldfasr.trees.source import TreeSource
from cldfasr.trees.tree import Tree

# Artificial, bookkeeping, mixed, pidgin, sign, speech register, unattested, unclassifiable.
_NO_FAMILIES = {
    *("arti1236", "book1242", "mixe1287", "pidg1258"),
    *("sign1238", "spee1234", "unat1236", "uncl1493"),
}


def is_classification(source: TreeSource) -> bool:
    """Whether the trees have a Glottocode on every node, and no lengths but Glottolog's 1."""
    tree = source.trees[0].parse()
    lengths = tree.length[:-1]
    return all(map(glottocode_in, tree.labels)) and bool(np.all(np.isnan(lengths) | (lengths == 1)))


@dataclass(frozen=True)
class Classification:
    origin: Origin
    families: list[Tree]
    languoids: Mapping[str, Language]  # the rows of Glottolog's languages.csv, if at hand

    @classmethod
    def of(cls, source: TreeSource) -> "Classification":
        """The file has no dialects. Glottolog's languages.csv, if beside it, places them."""
        location = source.origin.location
        if not is_classification(source):
            raise InputError(
                f"{location} is not a classification with a Glottocode on every node. "
                "Give classification.nex from Glottolog's CLDF release."
            )
        taxa, beside = source.taxa, Path(location).with_name("languages.csv")
        if not taxa and source.origin.files and beside.exists():
            taxa = read_languages(read_typed(beside, [["ID"]], "ID"))
        families = [text.parse() for text in source.trees]
        return cls(source.origin, families, {taxon.id: taxon for taxon in taxa})

    @property
    def location(self) -> str:
        return self.origin.location

    @property
    def title(self) -> str:
        """With its version, where that is known."""
        return self.origin.name if self.origin.name.startswith("Glottolog") else "Glottolog"

    @cached_property
    def _places(self) -> dict[str, tuple[int, int]]:
        return {
            glottocode_in(label): (family, node)
            for family, tree in enumerate(self.families)
            for node, label in enumerate(tree.labels)
        }

    def place(self, glottocode: str) -> tuple[int, int] | None:
        """The family and the node of a Glottocode."""
        row = self.languoids.get(glottocode)
        language = row.columns.get("Language_ID", "") if row else ""
        return self._places.get(glottocode) or self._places.get(language)

    def is_group(self, glottocode: str) -> bool:
        place = self._places.get(glottocode)
        return bool(place and self.families[place[0]].child_count[place[1]])

    def family_of(self, language: Language) -> str:
        place = self.place(language.glottocode)
        return self._title(glottocode_in(self.families[place[0]].labels[-1])) if place else ""

    def path(self, glottocode: str) -> list[str]:
        """The groups from the family down to the code. Empty where no descent is known."""
        if not (place := self.place(glottocode)):
            row = self.languoids.get(glottocode)
            row = self.languoids.get(row.columns.get("Language_ID", ""), row) if row else None
            is_isolate = row and row.columns.get("Is_Isolate", "").lower() == "true"
            return [self._title(row.id)] if row and is_isolate else []
        tree, node, codes = self.families[place[0]], place[1], []
        while node >= 0:
            codes.append(glottocode_in(tree.labels[node]))
            node = tree.parent[node]
        return [] if codes[-1] in _NO_FAMILIES else [self._title(code) for code in codes[::-1]]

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
            # In brackets, a Glottocode cannot be taken for the ID of a language.
            labels = [self._title(glottocode_in(label)) for label in tree.labels]
            bare = Tree(tree.parent, np.full(len(tree), np.nan), labels, rooted=True)
            trees.append(bare.with_tips(nodes, np.nan).pruned(nodes))
        return trees

    def _title(self, glottocode: str) -> str:
        row = self.languoids.get(glottocode)
        return f"{row.name if row else ''} [{glottocode}]".strip()
