"""From distances to rooted trees, for all concepts and for resampled ones."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr._util.parallel import run_tasks
from cldfasr.api.options import TreeOptions
from cldfasr.distances.bigram import bigram
from cldfasr.distances.lists import Lists
from cldfasr.distances.measures import Measured
from cldfasr.distances.pairs import Pairs
from cldfasr.distances.sdm import sdm
from cldfasr.phylogeny.from_similarities import AveragedJoining, trees_at_once
from cldfasr.phylogeny.joining import join
from cldfasr.phylogeny.rooting import rooted_at_midpoint, rooted_by_variance, rooted_on_outgroup
from cldfasr.trees.tree import Tree

PAPER_WEIGHTS = (10, 1)  # of the PMI and the bigram distances

_JOINING: dict[str, Literal["nj", "bionj", "mvr"]] = {"nj": "nj", "bionj": "bionj", "mvr": "mvr"}
_BYTES_A_CELL = 32  # of the matrix, while one tree is made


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

    def tree(self) -> Tree:
        if self.method != "auto":
            return self._rooted(self._joined(None, self.options.workers))
        return self._rooted(self.averaged.tree(self.options.workers))

    @property
    def averaged(self) -> AveragedJoining:
        assert self.found.evidence
        concepts = [concept.id for concept in self.lists.lexicon.concepts]
        return AveragedJoining(self.found.evidence, self.order, self.labels, concepts)

    def replicates(self) -> list[Tree]:
        """Trees from concepts drawn with replacement."""
        concepts = len(self.lists.lexicon.concepts)
        random = np.random.default_rng(self.options.seed)
        draws = random.multinomial(concepts, [1 / concepts] * concepts, self.options.bootstrap)
        return self._each(lambda row: self._rooted(self._joined(row, 1)), draws, "Resampling")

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

    def _each(
        self, make: Callable[[np.ndarray], Tree], weights: np.ndarray, label: str
    ) -> list[Tree]:
        """A tree for each row of weights; as many at a time as half the free memory holds."""
        if not len(weights):
            return []
        workers = trees_at_once(len(self.lists.lexicon.languages), self.options.workers)
        return list(run_tasks(make, list(weights), workers, label))

    def _joined(self, weights: np.ndarray | None, workers: int | None) -> Tree:
        if self.method == "auto":
            assert weights is not None
            return self.averaged.reweighted(weights)
        values, variances = self.found.matrix.values, None
        if weights is not None and self.found.reweighted:
            # A pair that is left without a shared concept keeps the distance it has in all data.
            resampled = self.found.reweighted(weights, workers)
            values = np.where(np.isnan(resampled), values, resampled)
        values = self._ordered(values)
        if self.method == "paper":
            values, variances = sdm([values, self._bigrams(weights, workers)], PAPER_WEIGHTS)
        return join(values, self.labels, _JOINING.get(self.method, "mvr"), variances)

    def _bigrams(self, weights: np.ndarray | None, workers: int | None) -> np.ndarray:
        assert self.lists.sounds is not None
        return self._ordered(bigram(Pairs(self.lists.sounds, self.lists.sounds), weights, workers))

    def _rooted(self, tree: Tree) -> Tree:
        if self.outgroup:
            return rooted_on_outgroup(tree, self.outgroup)
        root = rooted_at_midpoint if self.options.rooting == "midpoint" else rooted_by_variance
        return root(tree)

    def _ordered(self, values: np.ndarray) -> np.ndarray:
        ordered = values[np.ix_(self.order, self.order)]
        np.fill_diagonal(ordered, 0)
        return ordered
