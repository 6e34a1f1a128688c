"""The tree of any result that has one, with its languages and the names of its ancestors."""

from collections.abc import Sequence
from dataclasses import dataclass

from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Names
from cldfasr.trees.ancestors import Node, find_node
from cldfasr.trees.groups import Groups
from cldfasr.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Clades:
    tree: Tree
    nodes: Sequence[Node]
    languages: Sequence[Language]
    groups: Groups

    def numbers(self, ancestors: str | Sequence[Names] | None) -> list[int]:
        """The node of each, once."""
        each = [ancestors] if isinstance(ancestors, str) else ancestors or []
        return list(dict.fromkeys(find_node(x, self.tree, self.nodes, self.groups) for x in each))

    def from_the_top(self) -> list[int]:
        """The ancestors, each before its descendants."""
        return self.tree.inner[::-1].tolist()
