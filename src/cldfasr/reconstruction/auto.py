"""The default method: a binary model by concept, compounding, an uncertain root, and competition."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cldfasr.lexicon.characters import Characters
from cldfasr.lexicon.inherited import Words
from cldfasr.lexicon.model import Lexicon
from cldfasr.likelihood.models import BinaryModel
from cldfasr.phylogeny.rooting import root_weights
from cldfasr.reconstruction.competition import Competition, likely_classes, with_companions
from cldfasr.reconstruction.compounds import Compounding, credited, word_families
from cldfasr.reconstruction.states import Scorer, mean_over_trees
from cldfasr.trees.forest import Forest, PlacedTree
from cldfasr.trees.source import spread

_FITTING_TREES = 2
_COMPOUNDING_TREES = 10


@dataclass(frozen=True, kw_only=True)
class Parts:
    """The parts of the method. Benchmarks switch them off to measure what each adds."""

    by_concept: bool = True
    loans: bool = True
    compounds: bool = True
    uncertain_root: bool = True
    competition: Competition | None = Competition()


ALL_PARTS = Parts()


def auto_scorer(
    lexicon: Lexicon,
    characters: Characters,
    forest: Forest,
    workers: int | None = None,
    parts: Parts = ALL_PARTS,
) -> Scorer:
    start = BinaryModel.by_concept(characters) if parts.by_concept else BinaryModel.of(characters)
    model, _ = start.fitted(characters, spread(forest.placed, _FITTING_TREES), workers)
    parameters = {"rate": model.rate, "shape": model.shape, "ones": model.ones}
    trees = _Trees(forest, parts.uncertain_root)
    families = word_families(lexicon, characters) if parts.compounds else {}
    if families:
        everything = [family for found in families.values() for family in found]
        compounding = Compounding.fitted(everything, forest.placed[-1])
        parameters |= {
            "compounding_rate": compounding.rate,
            "bare_at_root": compounding.bare_at_root,
        }
    words = Words(lexicon, characters, parts.loans)

    def scores(concept: int) -> np.ndarray:
        count, kin = characters.cells[concept].class_count, families.get(concept, [])
        cells = words.cells(concept, [family.allowed.any(axis=1) for family in kin])
        mean = trees.mean(lambda tree: model.marginals(tree, cells, count)).clip(0, 1)
        present = mean[:, :count]
        if kin:
            few = spread(forest.placed, _COMPOUNDING_TREES)
            bare = mean_over_trees(
                lambda tree: np.array([compounding.bare(f, tree) for f in kin]), few
            )
            present = credited(present, kin, mean[:, count:-1], bare.T)
        if parts.competition is None:
            return present
        chances = parts.competition.probabilities(present)
        return (
            with_companions(chances, present, words.together(concept))
            if words.are_partial
            else chances
        )

    if parts.competition is None:
        return Scorer(scores, "probability", True, parameters=parameters)
    return Scorer(scores, "probability", True, select=likely_classes, parameters=parameters)


class _Trees:
    """Averages over the trees and, where their root is only an estimate, over its places.

    The model is reversible, so the posterior at any node is also that of a root put there.
    """

    def __init__(self, forest: Forest, heed_root: bool) -> None:
        self.trees, self.root_weights = forest.placed, {}
        if forest.root_is_estimated and heed_root:
            pairs = list(zip(forest.sample, forest.placed, strict=True))
            self.trees = [
                on._replace(ancestors=np.append(on.ancestors, t.inner)) for t, on in pairs
            ]
            self.root_weights = {
                id(on): root_weights(t) for on, t in zip(self.trees, forest.sample, strict=True)
            }

    def mean(self, posteriors: Callable[[PlacedTree], np.ndarray]) -> np.ndarray:
        def over_roots(tree: PlacedTree) -> np.ndarray:
            weights = self.root_weights[id(tree)]
            ancestors, everywhere = np.split(posteriors(tree), [-len(weights)])
            ancestors[-1] = weights @ everywhere
            return ancestors

        return mean_over_trees(over_roots if self.root_weights else posteriors, self.trees)
