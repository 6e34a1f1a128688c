"""Which languages have a class, inside a clade and outside it."""

import bisect
from collections import deque

import numpy as np

from cldfasr._util.errors import some
from cldfasr.reconstruction.history import History


class Evidence:
    """`most` is the number of languages that a list names."""

    def __init__(self, history: History, most: int) -> None:
        self.history, self.tree, self.most = history, history.tree, most
        characters = history.characters
        tips = history.tip_of_language[characters.pair_language]
        order = np.lexsort((tips, characters.pair_class))
        starts = np.cumsum(np.bincount(characters.pair_class))[:-1]
        self._tips_with = [part.tolist() for part in np.split(tips[order], starts)]
        known = np.zeros((len(self.tree), characters.character_count), dtype=int)
        known[history.tip_of_language] = characters.known.T
        self._known_below = self.tree.subtree_sums(known)

    def speakers(self, node: int, of_class: int) -> list[int]:
        """The tips below a node that have the class."""
        tips = self._tips_with[of_class]
        return tips[bisect.bisect_left(tips, self.tree.first[node]) : bisect.bisect(tips, node)]

    def known(self, node: int, of_class: int) -> int:
        """How many languages below a node have any class for that concept."""
        return int(self._known_below[node, self.history.characters.class_character[of_class]])

    def names(self, node: int, of_class: int) -> str:
        """Of as many branches as can be, since the witness of a distant one counts for most."""
        tips = self.speakers(node, of_class)
        singles, branches = list[int](), deque([tips] if tips else [])
        while branches and len(singles) + len(branches) < self.most:
            if len(own := branches.popleft()) == 1:
                singles += own
            else:
                daughters = self.tree.children[self.tree.common_ancestor([own[0], own[-1]])]
                branches += filter(None, (self.speakers(v, of_class) for v in daughters))
        ordered = dict.fromkeys([*singles, *(own[0] for own in branches), *tips])
        return some((self.history.nodes[tip].name for tip in ordered), self.most)
