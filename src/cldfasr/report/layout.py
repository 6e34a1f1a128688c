"""Where the nodes of a tree are drawn, in the report and in figures alike.

An ancestor stands where its daughters divide in half. Folding a clade moves no such place, so the
page is given the rows of the whole tree, and only closes the gaps that its folds leave.

>>> from cldfasr.trees.newick import parse_newick
>>> layout = Layout.of(parse_newick("((a:1,b:1):1,c:1);"))
>>> layout.rows(layout.opened(9)), layout.rows(layout.opened(2))
({3: 0, 0: 1, 1: 2, 2: 1.5, 4: 0.5}, {3: 0, 2: 1, 4: 0.5})
"""

import heapq
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from cldfasr.trees.tree import Tree

MOST_ROWS = 60  # A tree with more tips starts folded.


@dataclass(frozen=True, eq=False)
class Layout:
    """A drawing puts a node at `a * depth + b * level`, so that no branch is shorter than b."""

    tree: Tree
    children: list[list[int]]  # from the top down: the smaller clade first
    size: list[int]  # the number of tips
    depth: np.ndarray  # from 0 at the root to 1 at the farthest tip
    reach: np.ndarray  # the mean depth of the tips below
    level: np.ndarray
    height: float  # of the tree, in its own unit

    @classmethod
    def of(cls, tree: Tree) -> "Layout":
        sizes = tree.subtree_sums(tree.is_tip)
        size = sizes.tolist()
        depth = tree.with_lengths(np.nan_to_num(tree.length).clip(0)).depths()
        height = float(depth.max())
        depth = (depth / (height or 1)).round(6)  # A stored tree is then drawn exactly alike.
        reach = tree.subtree_sums(depth * tree.is_tip) / sizes
        level = tree.with_lengths(np.ones(len(tree))).depths().astype(int)
        children = [sorted(nodes, key=size.__getitem__) for nodes in tree.children]
        return cls(tree, children, size, depth, reach, level, height)

    def opened(self, most_rows: int = MOST_ROWS) -> set[int]:
        """The inner nodes to unfold, largest first, so that the tree fills this many rows."""
        opened, rows = set[int](), 1
        waiting = [(0, self.tree.root)]
        while waiting:
            node = heapq.heappop(waiting)[1]
            more = len(self.children[node]) - 1
            if more < 0 or (opened and rows + more > most_rows):
                continue
            opened.add(node)
            rows += more
            for child in self.children[node]:
                heapq.heappush(waiting, (-self.size[child], child))
        return opened

    def opened_to(self, nodes: Iterable[int]) -> set[int]:
        """The inner nodes to unfold so that these show."""
        is_wanted = np.isin(np.arange(len(self.tree)), list(nodes))
        has_one_below = self.tree.subtree_sums(is_wanted) > is_wanted
        return {self.tree.root, *np.flatnonzero(has_one_below).tolist()}

    def rows(self, opened: Collection[int], hidden: Collection[int] = ()) -> dict[int, float]:
        """The row of each node that shows. Those that end a row come first, from the top down."""
        rows: dict[int, float] = {}
        upper_edge = {}
        waiting, inner = [self.tree.root], []
        while waiting:
            node = waiting.pop()
            upper_edge[node] = len(rows) - 0.5
            if node in opened:
                inner.append((node, [c for c in self.children[node] if c not in hidden]))
                waiting += inner[-1][1][::-1]
            else:
                rows[node] = len(rows)
        for node, children in reversed(inner):
            middle = children[len(children) // 2]
            rows[node] = upper_edge[middle] if len(children) > 1 else rows[middle]
        return rows

    def unfolded(self) -> dict[int, float]:
        return self.rows(set(self.tree.inner.tolist()))
