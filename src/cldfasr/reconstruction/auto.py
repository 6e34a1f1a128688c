"""The default method: two binary models, compounding, signs of age, and competition."""

import numpy as np

from cldfasr.likelihood.models import BinaryModel
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.phylogeny.rooting import root_weights
from cldfasr.reconstruction.age import antiquity, form_diversity, lateness
from cldfasr.reconstruction.competition import (
    Signs,
    Weights,
    likely_classes,
    odds,
    with_companions,
)
from cldfasr.reconstruction.compounds import Compounding, credited, word_families
from cldfasr.reconstruction.loans import InheritedWords
from cldfasr.reconstruction.ml import FITTING_TREES
from cldfasr.reconstruction.states import Scorer, mean_over_trees
from cldfasr.trees.forest import PlacedTree
from cldfasr.trees.source import spread

_FEW_TREES = 10  # of a sample, for the signs that differ little between its trees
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
        self.words = InheritedWords(lexicon, characters)
        self.diversity = form_diversity(lexicon, characters)
        self.antiquity = antiquity(forest.summary)[:, None]
        self.families = word_families(lexicon, characters)
        if families := [family for found in self.families.values() for family in found]:
            self.compounding = Compounding.fitted(families, forest.placed[-1])
            self.parameters["compounding_rate"] = self.compounding.rate
            self.parameters["bare_at_root"] = self.compounding.bare_at_root
        self.is_root_uncertain, roots = forest.root_is_estimated, []
        if self.is_root_uncertain:
            roots = [root_weights(tree) for tree in forest.sample]
            self.antiquity[-1] = 0.5  # Averaging over roots already supplies much of the doubt.
        self.posteriors = [model.posteriors(forest.placed, roots) for model in models]

    def probabilities(self, concept: int) -> np.ndarray:
        signs = self.signs(concept)
        chances = Weights().probabilities(signs)
        if self.words.are_partial:
            return with_companions(chances, signs.present, self.words.together(concept))
        return chances

    def signs(self, concept: int) -> Signs:
        first, after = self.characters.class_start[concept : concept + 2]
        count, families = after - first, self.families.get(concept, [])
        cells = self.words.cells(concept, [family.speakers for family in families])
        by_model = [odds(of_model(cells, count)) for of_model in self.posteriors]
        mean_odds = np.sqrt(by_model[0] * by_model[-1])
        posteriors = mean_odds / (1 + mean_odds)
        few = spread(self.forest.placed, _FEW_TREES)
        present, late = posteriors[:, :count], mean_over_trees(lambda t: lateness(t, cells), few)
        if families:

            def bare(tree: PlacedTree) -> np.ndarray:
                return np.column_stack([self.compounding.bare(family, tree) for family in families])

            present = credited(
                present, families, posteriors[:, count:-1], mean_over_trees(bare, few)
            )
            late[:, [family.base for family in families]] = late[:, count:-1]
        diversity = np.tile(self.diversity[first:after], (len(late), 1))
        signs = Signs(present, diversity, late[:, :count], self.antiquity)
        if self.is_root_uncertain:  # Then so is what is early and what is late.
            signs.diversity[-1] = 0
            signs.lateness[-1] = np.average(signs.lateness[-1], weights=present[-1] + 1e-12)
        return signs
