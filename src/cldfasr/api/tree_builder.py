"""From distances to rooted trees, for all concepts and for resampled ones."""

from typing import Literal

import numpy as np

from cldfasr.api.lists import Lists
from cldfasr.api.measures import Measured
from cldfasr.api.options import TreeOptions
from cldfasr.distances.bigram import bigram
from cldfasr.distances.pairs import Pairs
from cldfasr.distances.sdm import sdm
from cldfasr.errors import InputError, some
from cldfasr.parallel import run_tasks
from cldfasr.phylogeny.joining import join
from cldfasr.phylogeny.rooting import rooted_at_midpoint, rooted_by_variance, rooted_on_outgroup
from cldfasr.trees.tree import Tree

PAPER_WEIGHTS = (10, 1)  # of the PMI and the bigram distances

_JOINING: dict[str, Literal["nj", "bionj", "mvr"]] = {"nj": "nj", "bionj": "bionj", "mvr": "mvr"}
# Above this many languages, replicates run one at a time: each takes much memory.
_SIDE_BY_SIDE = 2000


class Builder:
    """Makes rooted trees of the languages whose distances are all known."""

    def __init__(
        self, lists: Lists, found: Measured, method: str, outgroup: np.ndarray, options: TreeOptions
    ) -> None:
        self.lists, self.found, self.method, self.options = lists, found, method, options
        ids = lists.lexicon.language_ids
        kept = found.matrix.complete_part(np.isin(found.matrix.rows, outgroup)).tolist()
        # In the order of their IDs, so that ties do not depend on the order of the rows.
        self.order = np.array(sorted(kept, key=ids.__getitem__))
        self.labels = [ids[at] for at in self.order]
        self.outgroup = {ids[at] for at in outgroup}.intersection(self.labels)
        if len(kept) < 2:
            raise InputError(
                f"A tree needs two languages that share {lists.min_shared} concepts. "
                "Choose more languages, or lower --min-shared."
            )
        if len(self.outgroup) == len(kept):
            raise InputError("The outgroup has all the languages. Name only those outside.")

    def tree(self, weights: np.ndarray | None, workers: int | None) -> Tree:
        values, variances = self.found.matrix.values, None
        if weights is not None and self.found.reweighted:
            # A pair that is left without a shared concept keeps the distance it has in all data.
            resampled = self.found.reweighted(weights, workers)
            values = np.where(np.isnan(resampled), values, resampled)
        values = self._ordered(values)
        if self.method == "paper":
            assert self.lists.sounds is not None
            pairs = Pairs(self.lists.sounds, self.lists.sounds)
            values, variances = sdm(
                [values, self._ordered(bigram(pairs, weights, workers))], PAPER_WEIGHTS
            )
        tree = join(values, self.labels, _JOINING.get(self.method, "mvr"), variances)
        if self.outgroup:
            return rooted_on_outgroup(tree, self.outgroup)
        root = rooted_at_midpoint if self.options.rooting == "midpoint" else rooted_by_variance
        return root(tree)

    def replicates(self) -> list[Tree]:
        """Trees from concepts drawn with replacement."""
        concepts, workers = len(self.lists.lexicon.concepts), self.options.workers
        random = np.random.default_rng(self.options.seed)
        draws = list(
            random.multinomial(concepts, [1 / concepts] * concepts, self.options.bootstrap)
        )
        outer, inner = (workers, 1) if len(self.order) <= _SIDE_BY_SIDE else (1, workers)
        return list(
            run_tasks(lambda weights: self.tree(weights, inner), draws, outer, "Resampling")
        )

    def notes(self, tree: Tree) -> list[str]:
        notes, kept = [], set(self.labels)
        if dropped := [each.name for each in self.lists.lexicon.languages if each.id not in kept]:
            notes.append(
                f"Lists left out, as they share under {self.lists.min_shared} concepts with "
                f"others (see --min-shared): {some(dropped)}."
            )
        if not self.outgroup:
            is_midpoint = self.options.rooting == "midpoint"
            how = "at the midpoint" if is_midpoint else "where the distances to the tips vary least"
            return [*notes, f"Rooted {how}; --outgroup or --rooting change that."]
        if self.outgroup in [set(tree.members(child)) for child in tree.children[tree.root]]:
            return [*notes, "Rooted on the outgroup."]
        return [*notes, "The outgroup is no clade. The root parts it best from the rest."]

    def _ordered(self, values: np.ndarray) -> np.ndarray:
        ordered = values[np.ix_(self.order, self.order)]
        np.fill_diagonal(ordered, 0)
        return ordered
