"""A tree as arrays. No operation recurses, so depth is no limit.

>>> tree = Tree.from_parents([3, 3, 4, 4, -1], [1, 1, 2, 1, 0], ["a", "b", "c", "", ""])
>>> tree.tip_labels, tree.parent.tolist()
(['c', 'a', 'b'], [4, 3, 3, 4, -1])
>>> tree.pruned({"a", "c"}).length.tolist()
[2.0, 2.0, 0.0]
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered in postorder: the root is last, and `first[v]..v` is v's subtree."""

    parent: np.ndarray  # int32; -1 at the root
    length: np.ndarray  # of the branch above each node; NaN where none is given
    labels: Sequence[str]  # "" for a node without one
    rooted: bool | None = None  # None where the source does not say
    name: str = ""

    @classmethod
    def from_parents(
        cls,
        parent: ArrayLike,
        length: ArrayLike,
        labels: Sequence[str],
        rooted: bool | None = None,
        name: str = "",
        sibling_order: ArrayLike | None = None,
    ) -> "Tree":
        """Build from nodes in any order. Siblings keep theirs, or follow `sibling_order`."""
        parent = np.asarray(parent, dtype=np.int32)
        order = _postorder(parent, sibling_order)
        position = np.full(len(parent) + 1, -1, dtype=np.int32)
        position[order] = np.arange(len(order))
        lengths = np.asarray(length, dtype=float)[order]
        return cls(position[parent[order]], lengths, [labels[v] for v in order], rooted, name)

    @classmethod
    def star(cls, labels: Sequence[str]) -> "Tree":
        parent = [len(labels)] * len(labels) + [-1]
        return cls.from_parents(parent, [np.nan] * len(parent), [*labels, ""], rooted=True)

    @classmethod
    def joined(cls, trees: Sequence["Tree"]) -> "Tree":
        """Under a new root, with no lengths."""
        *starts, root = np.cumsum([0, *map(len, trees)]).tolist()
        parents = [np.append(t.parent[:-1] + at, root) for t, at in zip(trees, starts, strict=True)]
        labels = [*(label for tree in trees for label in tree.labels), ""]
        return cls.from_parents(
            np.concatenate([*parents, [-1]]), [np.nan] * len(labels), labels, True
        )

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def root(self) -> int:
        return len(self) - 1

    @cached_property
    def child_count(self) -> np.ndarray:
        return np.bincount(self.parent[:-1], minlength=len(self))

    @property
    def is_tip(self) -> np.ndarray:
        return self.child_count == 0

    @property
    def tips(self) -> np.ndarray:
        return np.flatnonzero(self.is_tip)

    @property
    def inner(self) -> np.ndarray:
        return np.flatnonzero(self.child_count)

    @property
    def tip_labels(self) -> list[str]:
        return [self.labels[v] for v in self.tips.tolist()]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in range(len(self))]
        for node, parent in enumerate(self.parent[:-1].tolist()):
            children[parent].append(node)
        return children

    @cached_property
    def first(self) -> np.ndarray:
        """The lowest node of each subtree."""
        first = np.arange(len(self), dtype=np.int32)
        np.minimum.at(first, self.parent[:-1], first[:-1].copy())
        # Each round doubles the number of steps taken down the first children.
        while not np.array_equal(further := first[first], first):
            first = further
        return first

    @property
    def has_lengths(self) -> bool:
        """Whether every branch has a length, and not all are zero."""
        branches = self.length[:-1]
        return bool(not np.isnan(branches).any() and (branches > 0).any())

    def subtree_sums(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of `values` (one row a node) over its subtree."""
        running = np.cumsum(values, axis=0)
        return running - running[self.first] + values[self.first]

    def depths(self) -> np.ndarray:
        """Each node's distance from the root."""
        depth, above = self.length.copy(), self.parent.copy()
        depth[-1], above[-1] = 0.0, self.root
        while (above != self.root).any():
            depth, above = depth + depth[above], above[above]
        return depth

    def tips_of(self, labels: Sequence[str]) -> np.ndarray:
        tip_of = dict(zip(self.tip_labels, self.tips.tolist(), strict=True))
        return np.array([tip_of[label] for label in labels], dtype=np.int64)

    def members(self, node: int) -> list[str]:
        """The labels of the tips below a node."""
        start = int(self.first[node])
        return [self.labels[v] for v in range(start, node + 1) if not self.child_count[v]]

    def common_ancestor(self, nodes: Iterable[int]) -> int:
        nodes = list(nodes)
        lowest, node = min(nodes), max(nodes)
        while self.first[node] > lowest:
            node = self.parent[node]
        return int(node)

    def ancestor_of(self, tip_labels: Collection[str]) -> int:
        wanted = set(tip_labels)
        return self.common_ancestor(v for v in self.tips.tolist() if self.labels[v] in wanted)

    def with_lengths(self, length: np.ndarray) -> "Tree":
        return replace(self, length=length)

    def with_tips(self, parent_of: Mapping[str, int], length: float) -> "Tree":
        """With new tips, given as label and parent node."""
        return Tree.from_parents(
            [*self.parent, *parent_of.values()],
            [*self.length, *[length] * len(parent_of)],
            [*self.labels, *parent_of],
            self.rooted,
            self.name,
        )

    def pruned(self, tip_labels: Collection[str]) -> "Tree":
        """The tree of these tips alone. Nodes left with one child go, and their branches join."""
        wanted = set(tip_labels)
        kept_tip = self.is_tip & np.array([label in wanted for label in self.labels])
        alive = self.subtree_sums(kept_tip) > 0
        kept = kept_tip | (np.bincount(self.parent[:-1][alive[:-1]], minlength=len(self)) > 1)
        if kept.all():
            return self
        above, length = self.parent.tolist(), self.length.tolist()
        for node in np.flatnonzero(alive[:-1] & ~kept[self.parent[:-1]])[::-1].tolist():
            length[node] += length[above[node]]
            above[node] = above[above[node]]
        nodes = np.flatnonzero(kept)
        position = np.append(np.cumsum(kept) - 1, -1).astype(np.int32)
        lengths = np.array(length)[nodes]
        lengths[-1] = 0.0
        labels = [self.labels[v] for v in nodes.tolist()]
        return Tree(position[np.array(above)[nodes]], lengths, labels, self.rooted, self.name)

    def sorted(self) -> "Tree":
        """Siblings ordered by their least tip label, so that equal trees have equal arrays."""
        tips = self.tips.tolist()
        least = [len(self)] * len(self)
        for rank, tip in enumerate(sorted(tips, key=self.labels.__getitem__)):
            least[tip] = rank
        for node, parent in enumerate(self.parent[:-1].tolist()):
            least[parent] = min(least[parent], least[node])
        return Tree.from_parents(
            self.parent, self.length, self.labels, self.rooted, self.name, sibling_order=least
        )


def _postorder(parent: np.ndarray, sibling_order: ArrayLike | None) -> list[int]:
    nodes = np.arange(len(parent)) if sibling_order is None else np.argsort(sibling_order)
    # The extra last list collects the root, whose parent is -1.
    children: list[list[int]] = [[] for _ in range(len(parent) + 1)]
    for node, above in zip(nodes.tolist(), parent[nodes].tolist(), strict=True):
        children[above].append(node)
    order, stack = [], children[-1]
    while stack:
        order.append(stack.pop())
        stack.extend(children[order[-1]])
    return order[::-1]
