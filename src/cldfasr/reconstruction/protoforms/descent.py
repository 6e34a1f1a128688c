"""The sets laid out on a tree, and what is believed of their sounds at its nodes."""

from collections.abc import Mapping

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr._util.limits import require_memory
from cldfasr._util.runs import runs_of
from cldfasr.reconstruction.protoforms.branches import KEPT, KINDS, Beliefs, Blocks, run_round
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.sounds.inventory import NOTHING
from cldfasr.trees.tree import Tree

_FIRST_RATE = 1.5
_BYTES_A_CELL = 80


class Descent:
    """A set has a block at each node from its witnesses up to the root.

    `wanted` are further pairs of a set and a node. `given` has the probabilities of the candidates
    at ancestors where they are known. `power` is that of every branch's evidence.
    """

    def __init__(
        self,
        evidence: Evidence,
        tree: Tree,
        wanted: tuple[np.ndarray, np.ndarray] | None = None,
        given: Mapping[int, np.ndarray] | None = None,
        power: float = 1.0,
    ) -> None:
        self.evidence, self.tree, sets = evidence, tree, evidence.sets
        candidates, given = evidence.candidates, given or {}
        fixed_by = np.full(len(tree), -1)
        fixed_by[list(given)] = range(len(given))
        seen = sets.set_of_witness[evidence.witness]
        tips = tree.tips_of(sets.languages)[sets.language[evidence.witness]]
        leaves = np.sort(seen * len(tree) + tips)
        starts = np.union1d(leaves, wanted[0] * len(tree) + wanted[1]) if wanted else leaves
        self._keys = np.sort(_paths(*np.divmod(starts, len(tree)), tree.parent, len(sets)))
        self.node, of_set = np.divmod(self._keys, len(sets))
        self.is_tip = tree.is_tip[self.node]

        ends = of_set * len(tree) + np.array([tree.first[self.node], self.node + 1])
        self.witnesses_below = below = np.diff(np.searchsorted(leaves, ends), axis=0)[0]
        # Above the last common ancestor of a set's witnesses, nothing shows what changed.
        inherited = np.bincount(sets.set_of_witness, sets.is_inherited)[of_set]
        teaches = np.where(self.node == tree.root, inherited > 1, (below > 0) & (below < inherited))
        sizes = np.diff(candidates.start[sets.site_start])[of_set] * ~self.is_tip
        cells = int(sets.width[of_set].sum())
        require_memory(_BYTES_A_CELL * cells + 4 * int(sizes.sum()), "The ancestors' sounds")
        self.blocks = Blocks(
            np.searchsorted(self.node, np.arange(len(tree) + 1)),
            of_set,
            self.block(of_set, np.append(tree.parent[:-1], tree.root)[self.node]),
            np.append(0, np.cumsum(sets.width[of_set])),
            np.append(0, np.cumsum(sizes)),
            teaches.astype(float),
            fixed_by[self.node],
        )
        first_cell = self.blocks.cell_start[self.block(seen, tips)] - sets.site_start[seen]
        self._tip_cells = first_cell[evidence.owner] + evidence.site
        block, offset = runs_of(sets.width[of_set])
        commonest = candidates.sounds[candidates.start[:-1]].astype(np.int16)
        best = commonest[sets.site_start[of_set][block] + offset]
        best[self._tip_cells] = evidence.sound
        self.beliefs = Beliefs(
            np.empty(sizes.sum(), np.float32),
            np.array([*given.values()], np.float32).reshape(-1, len(candidates.sounds)),
            best,
            np.zeros((cells, 2), np.int8),
            np.zeros((cells, KEPT, 2), np.int16),
            np.zeros((cells, KEPT), np.float32),
            np.full((len(tree), KINDS), _FIRST_RATE),
            np.full(len(tree), power),
        )

    def block(self, sets: np.ndarray, nodes: np.ndarray | int) -> np.ndarray:
        return np.searchsorted(self._keys, nodes * len(self.evidence.sets) + sets)

    def cells(self, blocks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each cell of these blocks: its block's place among them, and its number."""
        owner, offset = runs_of(np.diff(self.blocks.cell_start)[blocks])
        return owner, self.blocks.cell_start[blocks][owner] + offset

    def start_from_correspondences(self) -> None:
        """Count each witness's sound as a reflex of the commonest sounds at its site."""
        evidence, (sounds, start, _) = self.evidence, self.evidence.candidates
        at = start[evidence.site, None] + np.arange(KEPT)
        is_there = at < start[evidence.site + 1, None]
        at *= is_there
        share = is_there * np.sqrt(evidence.count[at]) * np.where(sounds[at] == NOTHING, 0.5, 1)
        self.beliefs.change[self._tip_cells, :, 0] = sounds[at]
        self.beliefs.change[self._tip_cells, :, 1] = evidence.sound[:, None]
        self.beliefs.share[self._tip_cells] = share / share.sum(axis=1, keepdims=True)

    def learn(self, rounds: int) -> np.ndarray:
        """Returns the probabilities of the candidates at the root."""
        for _ in range(rounds):
            run_round(self.evidence.candidates, self.blocks, self.evidence.prior, self.beliefs)
        return self.beliefs.value[-len(self.evidence.count) :].astype(float)


@kernel
def _paths(sets: np.ndarray, nodes: np.ndarray, parent: np.ndarray, count: int) -> np.ndarray:
    """A key for each set and each node from these up. The sets are in order."""
    seen, keys = np.full(len(parent), -1), []
    for at in range(len(sets)):
        node = nodes[at]
        while node >= 0 and seen[node] != sets[at]:
            keys.append(node * count + sets[at])
            seen[node], node = sets[at], parent[node]
    return np.array(keys)
