"""The clades that only one of two trees has, and those whose support moved."""

from typing import Any

import numpy as np

from cldfasr._util.errors import some
from cldfasr.changes.matching import matched_ancestors, shared_keys
from cldfasr.io.result_table import ResultTable
from cldfasr.results.clades import Clades

LEAST_SHIFT = 0.1  # of a support or a probability that is worth a row
_LEAST_STRETCH = 0.05


def tree_table(old: Clades, new: Clades) -> ResultTable:
    """A clade of one tree is described by how the closest of the other differs from it."""
    matches, lost, gained = matched_ancestors(old, new)
    rows: list[list[Any]] = []
    for change, own, other, nodes in [("lost", old, new, lost), ("new", new, old, gained)]:
        closest = _Closest(own, other)
        for node in sorted(nodes, key=lambda v: (-closest.sizes[v], own.nodes[v].name)):
            support = own.nodes[node].support
            supports = (support, None) if own is old else (None, support)
            name, size = own.nodes[node].short_name, closest.sizes[node]
            rows.append([change, name, size, *supports, closest.described(node)])
    sizes = new.tree.subtree_sums(new.tree.is_tip).tolist()
    for before, node in sorted(matches.items(), reverse=True):
        was, now = old.nodes[before].support, new.nodes[node].support
        if was is not None and now is not None and round(abs(was - now), 6) >= LEAST_SHIFT:
            rows.append(["support", new.nodes[node].short_name, sizes[node], was, now, ""])
    notes = [f"Clades in both trees: {len(matches):,}. Only the languages of both count."]
    if stretched := _stretched(old, new, matches):
        notes.append(f"Branches whose length differs by over {_LEAST_STRETCH:.0%}: {stretched:,}.")
    header = ["Change", "Clade", "Size", "Old support", "New support", "The other tree has it"]
    return ResultTable("Tree", header, rows, notes)


def _stretched(old: Clades, new: Clades, matches: dict[int, int]) -> int:
    pairs = [*matches.items(), *_same_tips(old, new).items()]
    was, now = old.tree.length[[v for v, _ in pairs]], new.tree.length[[v for _, v in pairs]]
    return int((np.abs(was - now) > _LEAST_STRETCH * np.maximum(was, now)).sum())


def _same_tips(own: Clades, other: Clades) -> dict[int, int]:
    keys = shared_keys(own.languages, other.languages)
    tip_of = {keys[1][other.tree.labels[v]]: v for v in other.tree.tips.tolist()}
    own_keys = {v: keys[0][own.tree.labels[v]] for v in own.tree.tips.tolist()}
    return {v: tip_of[key] for v, key in own_keys.items() if key in tip_of}


class _Closest:
    """For a clade of one tree, the node of the other whose members fit best, by F-score."""

    def __init__(self, own: Clades, other: Clades) -> None:
        self.own, self.other = own, other
        self.sizes = own.tree.subtree_sums(own.tree.is_tip).tolist()
        self.tips, self.twins = np.array([*_same_tips(own, other).items()], int).reshape(-1, 2).T
        self.other_sizes = self._counts(self.twins)

    def described(self, node: int) -> str:
        inside = (self.own.tree.first[node] <= self.tips) & (self.tips < node)
        fits = self._counts(self.twins[inside]) / (self.other_sizes + inside.sum())
        best = int(np.argmax(fits))
        in_best = (self.other.tree.first[best] <= self.twins) & (self.twins <= best)
        differences = {"with": in_best & ~inside, "without": inside & ~in_best}
        return "; ".join(
            f"{word} {some((self.own.nodes[tip].name for tip in self.tips[chosen].tolist()), 4)}"
            for word, chosen in differences.items()
            if chosen.any()
        )

    def _counts(self, tips: np.ndarray) -> np.ndarray:
        return self.other.tree.subtree_sums(np.bincount(tips, minlength=len(self.other.tree)))
