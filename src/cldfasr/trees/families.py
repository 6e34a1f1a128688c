"""Expert classifications as trees, and how well a tree recovers their families.

>>> paths = split_paths({"a": "IE.GERMANIC", "b": "IE.GERMANIC", "c": "IE.SLAVIC", "d": "Ura"})
>>> classification = tree_of_paths(paths)
>>> family_scores(classification, classification)
[Family(name='IE', size=3, f=1.0, precision=1.0, recall=1.0)]
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cldfasr.lexicon.selection import loose
from cldfasr.trees.tree import Tree

_SEPARATORS = ">;,/."
# What classifications list beside their families, though it is no group by descent.
_NO_FAMILY = re.compile(
    r"(mixed|artificial|constructed|(deaf)?sign)(language)?s?|(language)?isolates?|creoles?|pidgins?"
    r"|spurious|bookkeeping|speechregister|unattested|unclassifi(ed|able)|oth(er)?"
)


@dataclass(frozen=True)
class Family:
    name: str
    size: int
    f: float  # of the clade, on either side of a branch, that fits the family best
    precision: float
    recall: float
    members: Sequence[str] = field(default=(), repr=False, compare=False)
    # The first and last tip of the clade that fits best, on the side away from the root.
    clade_ends: Sequence[str] = field(default=(), repr=False, compare=False)


def split_paths(cells: Mapping[str, str]) -> dict[str, list[str]]:
    """Cells such as "Indo-European,Germanic", split at the mark that most of them have.

    A mark that under half of the filled cells have is part of a name, unless it is ";".
    """
    filled = [cell for cell in cells.values() if cell]
    counts = {mark: sum(mark in cell for cell in filled) for mark in _SEPARATORS}
    mark = next((mark for mark in _SEPARATORS if 2 * counts[mark] >= len(filled)), ";")
    return {
        id: [name.strip() for name in cell.split(mark) if name.strip()]
        for id, cell in cells.items()
    }


def tree_of_paths(paths: Mapping[str, Sequence[str]]) -> Tree:
    """Each language hangs from the last group of its path. One with no path is left out."""
    parent, labels = [-1], [""]
    node_of: dict[tuple[int, str], int] = {}
    for id, path in paths.items():
        node = 0
        for name in path:
            if (node, name) not in node_of:
                node_of[node, name] = len(parent)
                parent.append(node)
                labels.append(name)
            node = node_of[node, name]
        if path:
            parent.append(node)
            labels.append(id)
    return Tree.from_parents(parent, np.full(len(parent), np.nan), labels, rooted=True)


def family_scores(tree: Tree, classification: Tree) -> list[Family]:
    """For each group of two or more under the first node that branches, largest first.

    Both trees must have the same tips.
    """
    sizes, top = tree.subtree_sums(tree.is_tip), classification.root
    while classification.child_count[top] == 1:
        top -= 1
    node_of = dict(zip(tree.tip_labels, tree.tips.tolist(), strict=True))
    sizes = np.concatenate([sizes, sizes[-1] - sizes])
    families = []
    for group in classification.children[top]:
        members = classification.members(group)
        if len(members) < 2 or _NO_FAMILY.fullmatch(loose(classification.labels[group])):
            continue
        hits = tree.subtree_sums(np.bincount([node_of[m] for m in members], minlength=len(tree)))
        hits = np.concatenate([hits, len(members) - hits])
        f = 2 * hits / (sizes + len(members))
        best = int(np.argmax(f))
        name = classification.labels[group] or f"{members[0]} to {members[-1]}"
        shares = float(hits[best] / sizes[best]), float(hits[best] / len(members))
        clade = tree.members(int(np.argmax(f[: len(tree)])))
        ends = clade[0], clade[-1]
        families.append(Family(name, len(members), float(f[best]), *shares, members, ends))
    return sorted(families, key=lambda family: (-family.size, family.name))
