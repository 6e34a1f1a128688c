"""IDs and names for the inner nodes of a tree of languages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr.lexicon.model import Language
from cldfasr.trees.clades import clade_keys
from cldfasr.trees.matching import glottocode_in
from cldfasr.trees.tree import Tree

ROOT = "root"


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    glottocode: str
    parent: str | None
    support: float | None  # the share of the sampled trees with this clade


def described_nodes(
    tree: Tree, languages: Sequence[Language], support: np.ndarray | None = None
) -> list[Node]:
    """An ancestor's ID depends on its members alone. Its name is its label in the tree, or else
    names two languages whose last common ancestor it is."""
    language_of = {language.id: language for language in languages}
    ids = [f"node-{key >> 16:012x}" for key in clade_keys(tree).tolist()]
    for tip in tree.tips.tolist():
        ids[tip] = tree.labels[tip]
    ids[-1] = ROOT
    nodes = []
    for node, children in enumerate(tree.children):
        label, parent = tree.labels[node], ids[tree.parent[node]] if node < tree.root else None
        if not children:
            language = language_of[label]
            nodes.append(Node(label, language.name, language.glottocode, parent, None))
            continue
        one, other = (language_of[tree.labels[tree.first[children[i]]]].name for i in (0, -1))
        if not label or label == ROOT or label.startswith("node-"):
            label = f"Ancestor of {one} and {other}" if parent else "Root"
        code = glottocode_in(label)
        name = label.removesuffix(f" [{code}]").strip("[]") if code else label
        share = None if support is None else float(support[node])
        nodes.append(Node(ids[node], name, code, parent, share))
    return nodes
