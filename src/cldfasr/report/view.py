"""What the report and the figures show of any result with a tree."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cldfasr.io.provenance import Run
from cldfasr.lexicon.model import Language
from cldfasr.report.layout import Layout
from cldfasr.trees.ancestors import Node
from cldfasr.trees.newick import format_newick
from cldfasr.trees.tree import Tree

_NAMING_COLUMN = re.compile("name|iso|family|classification|group|clade|branch", re.IGNORECASE)


class View:
    """`unit` is that of the branch lengths."""

    def __init__(
        self,
        tree: Tree,
        nodes: Sequence[Node],
        languages: Sequence[Language],
        method: str,
        run: Run,
        unit: str = "",
    ) -> None:
        self.tree, self.nodes, self.method, self.run, self.unit = tree, nodes, method, run, unit
        self.languages = languages
        self.names = [node.name for node in nodes]
        self.named = [node for node in tree.inner.tolist() if nodes[node].is_named]
        self.support = np.array([node.support for node in nodes], dtype=float)

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.tree)

    def scale(self) -> tuple[float, str] | None:
        """A round length for the scale bar: its share of the tree's height, and its text."""
        if not (height := self.layout.height):
            return None
        length = float(f"{height / 5:.1g}")
        return round(length / height, 5), f"{length:,g} {self.unit}".strip()

    def aliases(self) -> list[list[str]]:
        """For each node, the codes, other names and groups by which it can be found."""
        aliases = [[node.glottocode] for node in self.nodes]
        tips = self.tree.tips_of([language.id for language in self.languages]).tolist()
        columns = {name for language in self.languages for name in language.columns}
        for column in sorted(filter(_NAMING_COLUMN.search, columns)):
            for tip, language in zip(tips, self.languages, strict=True):
                aliases[tip].append(language.columns.get(column, ""))
        return aliases

    def newick(self) -> str:
        """For other programs: languages and named ancestors go by name, where that is unique."""
        uses, named = Counter(self.names), set(self.named)
        labels = [
            (node.name if uses[node.name] == 1 else node.id) if is_tip or v in named else ""
            for v, (node, is_tip) in enumerate(zip(self.nodes, self.tree.is_tip, strict=True))
        ]
        return format_newick(self.tree, labels)
