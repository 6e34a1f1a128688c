"""The default method: two binary models, loans, compounding, signs of age, and competition."""

from collections.abc import Callable, Sequence

import numpy as np

from cldfasr.characters.matrix import Cells
from cldfasr.likelihood.models import BinaryModel, joint_posteriors
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.age import antiquity, form_diversity, lateness
from cldfasr.reconstruction.competition import (
    Signs,
    Weights,
    likely_classes,
    odds,
    with_companions,
)
from cldfasr.reconstruction.compounds import Compounding, credited, word_families
from cldfasr.reconstruction.derivations import companions
from cldfasr.reconstruction.loans import Loans
from cldfasr.reconstruction.ml import FITTING_TREES
from cldfasr.reconstruction.root_average import root_weights
from cldfasr.reconstruction.states import Scorer
from cldfasr.reconstruction.unanimity import unanimous
from cldfasr.trees.forest import PlacedTree
from cldfasr.trees.source import spread

_FEW_TREES = 10  # of a sample, for the signs that differ little between its trees
# The least probability of a class that all descendants have: no cousin can outweigh them.
_IF_UNANIMOUS = 0.51
_PULL = 1.0  # Without a prior, a handful of concepts would drive the parameters to their bounds.


def scorer(data: WordsOnTrees, workers: int | None = None) -> Scorer:
    auto = Auto(data, workers)
    return Scorer(
        auto.probabilities, "probability", select=likely_classes, parameters=auto.parameters
    )


class Auto:
    def __init__(self, data: WordsOnTrees, workers: int | None = None) -> None:
        lexicon, characters, forest = data.lexicon, data.characters, data.forest
        self.characters, self.forest = characters, forest
        starts = [BinaryModel.by_concept(characters), BinaryModel.of(characters)]
        trees = spread(forest.placed, FITTING_TREES)
        models = [start.fitted(characters, trees, workers, _PULL)[0] for start in starts]
        self.parameters = {
            name + "_by_concept" * model.ascertainment: vars(model)[name]
            for model in models
            for name in ("ones", "rate", "shape")
        }
        self.loans = Loans(lexicon, characters, forest.summary)
        self.companions = companions(lexicon, characters)
        self.diversity = form_diversity(lexicon, characters)
        self.antiquity = antiquity(forest.summary, forest.missed)[:, None]
        self.families = word_families(lexicon, characters)
        if families := [family for found in self.families.values() for family in found]:
            self.compounding = Compounding.fitted(families, forest.placed[-1])
            self.parameters["compounding_rate"] = self.compounding.rate
            self.parameters["bare_at_root"] = self.compounding.bare_at_root
        self.posteriors = joint_posteriors(models, forest.placed, root_weights(forest))

    def probabilities(self, concept: int) -> np.ndarray:
        signs = self.signs(concept)
        chances = Weights().probabilities(signs)
        if concept in self.companions:
            chances = with_companions(chances, signs.present, self.companions[concept])
        tree, tips = self.forest.summary, self.forest.tip_of_language
        is_sure = unanimous(tree, tips, self.characters.cells[concept])
        is_sure[:, self.loans.parallel(concept)] = False
        return np.maximum(chances, _IF_UNANIMOUS, out=chances, where=is_sure)

    def signs(self, concept: int) -> Signs:
        first, after = self.characters.class_start[concept : concept + 2]
        count, families = after - first, self.families.get(concept, [])
        inherited, borrowed = self.loans.of_concept(concept)
        old = self.loans.old_loans(concept, inherited, borrowed)
        # Beside the classes, each word family and each old loan is reconstructed as a whole. A
        # language that has only a loan did lose the inherited word: the last column says so.
        in_families = [family.speakers & inherited.any(axis=1) for family in families]
        cells = Cells.of(
            np.column_stack([inherited, *in_families, old.speakers, borrowed.any(axis=1)])
        )
        of_families = slice(count, count + len(families))
        of_loans = slice(of_families.stop, -1)

        mean_odds = np.sqrt(np.multiply(*odds(self.posteriors(cells, count))))
        few = spread(self.forest.placed, _FEW_TREES)
        late = _mean_over(few, lambda tree: lateness(tree, cells))
        mean_odds[:, :count] *= inherited.any(axis=0)
        as_loan = mean_odds[:, of_loans] * old.weight
        is_loan = as_loan > mean_odds[:, old.classes]
        mean_odds[:, old.classes] = np.where(is_loan, as_loan, mean_odds[:, old.classes])
        late[:, old.classes] = np.where(is_loan, late[:, of_loans], late[:, old.classes])
        posteriors = mean_odds / (1 + mean_odds)
        present = posteriors[:, :count]
        if families:

            def bare(tree: PlacedTree) -> np.ndarray:
                return np.column_stack([self.compounding.bare(family, tree) for family in families])

            present = credited(present, families, posteriors[:, of_families], _mean_over(few, bare))
            bases = [family.base for family in families]
            late[:, bases] = np.minimum(late[:, bases], late[:, of_families])
        diversity = np.tile(self.diversity[first:after], (len(late), 1))
        return Signs(present, diversity, late[:, :count], self.antiquity)


def _mean_over(
    trees: Sequence[PlacedTree], of_tree: Callable[[PlacedTree], np.ndarray]
) -> np.ndarray:
    total = of_tree(trees[0])
    for tree in trees[1:]:
        total += of_tree(tree)
    return total / len(trees)
