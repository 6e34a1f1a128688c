"""The minimal lateral network method, as in LingPy's `PhyBo.analyze` (List et al. 2014).

Of five pairs of weights for gain and loss, it keeps the one under which the ancestors'
vocabularies are most like the living ones in size.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cldfasr._util.parallel import run_tasks
from cldfasr.characters.matrix import Characters
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.mln_scenarios import add_presences
from cldfasr.reconstruction.states import Scorer, concept_by_concept
from cldfasr.trees.tree import Tree

WEIGHTS = ((3, 1), (5, 2), (2, 1), (3, 2), (1, 1))
HOMOPLASY = 0.05  # PhyBo takes this share off each ancestor's vocabulary.


class Attested(NamedTuple):
    """Class `k` is found in the languages `languages[start[k]:start[k + 1]]`."""

    languages: np.ndarray
    start: np.ndarray

    @classmethod
    def of(cls, characters: Characters) -> "Attested":
        order = np.argsort(characters.pair_class, kind="stable")
        start = np.searchsorted(characters.pair_class[order], np.arange(characters.class_count + 1))
        return cls(characters.pair_language[order], start)

    def part(self, first: int, end: int) -> "Attested":
        start = self.start[first : end + 1]
        return Attested(self.languages[start[0] : start[-1]], start - start[0])


def presences(
    tree: Tree, tip_of: np.ndarray, attested: Attested, weights: tuple[int, int], each: bool = True
) -> np.ndarray:
    """Nodes by classes: 1 where an inner node has the class. Without `each`, the row sums."""
    count = len(attested.start) - 1
    columns = np.arange(count) * each
    out = np.zeros((len(tree), count if each else 1), dtype=np.int32)
    tips = tip_of[attested.languages]
    add_presences(tree.parent, tree.child_count, tips, attested.start, *weights, columns, out)
    return out


def scorer(data: WordsOnTrees, workers: int | None = None) -> Scorer:
    """Each tree has its own weights. A class that no tree gives to an ancestor is ruled out."""
    characters, forest = data.characters, data.forest
    attested, trees = Attested.of(characters), forest.sample
    # Inner nodes have the language -1 and sort first.
    tips = [np.argsort(tree.language)[-len(forest.languages) :] for tree in forest.placed]

    def choose(number: int) -> tuple[int, int]:
        return best_weights(trees[number], tips[number], attested)

    chosen = list(run_tasks(choose, range(len(trees)), workers, "Choosing weights"))

    def scores(concept: int) -> np.ndarray:
        part = attested.part(*characters.class_start[concept : concept + 2])
        total = np.zeros((forest.ancestor_count, len(part.start) - 1), dtype=np.int32)
        for tree, tip_of, weights, placed in zip(trees, tips, chosen, forest.placed, strict=True):
            total += presences(tree, tip_of, part, weights)[placed.ancestors]
        return np.where(total > 0, total / len(trees), -np.inf)

    (gain, loss), votes = Counter(chosen).most_common(1)[0]
    parameters = {"gain": gain, "loss": loss}
    if len(trees) > 1:
        parameters["trees_with_these_weights"] = votes
    meaning = "share of the trees whose scenario has the class"
    return Scorer(concept_by_concept(scores), meaning, present_above=0.5, parameters=parameters)


def best_weights(tree: Tree, tip_of: np.ndarray, attested: Attested) -> tuple[int, int]:
    """Classes of a single language count in no vocabulary."""
    sizes = np.diff(attested.start)
    living = np.bincount(attested.languages[np.repeat(sizes > 1, sizes)], minlength=len(tip_of))

    def difference(weights: tuple[int, int]) -> float:
        counts = presences(tree, tip_of, attested, weights, each=False)[tree.inner, 0]
        return _kruskal_wallis(living, discounted(counts))

    return min(WEIGHTS, key=difference)


def discounted(counts: np.ndarray, homoplasy: float = HOMOPLASY) -> np.ndarray:
    return (counts - counts * homoplasy + 0.5).astype(int)


def _kruskal_wallis(one: np.ndarray, other: np.ndarray) -> float:
    """H, but for a factor that the sizes fix. Importing scipy.stats takes longer than the method.

    It is the squared shift of one group's mean rank, over the variance of all ranks.
    """
    pooled = np.concatenate([one, other])
    ordered = np.sort(pooled)
    ranks = np.searchsorted(ordered, pooled) + np.searchsorted(ordered, pooled, side="right")
    return float((ranks[: len(one)].mean() - ranks.mean()) ** 2 / (ranks.var() or 1))
