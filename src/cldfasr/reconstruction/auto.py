"""The default method: two binary models, loans, compounding, signs of age, and competition."""

import numpy as np

from cldfasr.characters.blocks import Batch, Block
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
from cldfasr.trees.source import spread

_FEW_TREES = 10  # of a sample, for the signs that differ little between its trees
# The least probability of a class that all descendants have: no cousin can outweigh them.
_IF_UNANIMOUS = 0.51
_PULL = 1.0  # Without a prior, a handful of concepts would drive the parameters to their bounds.


def scorer(data: WordsOnTrees, workers: int | None = None) -> Scorer:
    auto = Auto(data, workers)
    return Scorer(
        auto.probabilities,
        "probability",
        select=likely_classes,
        parameters=auto.parameters,
        loans=auto.loans,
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
        self.loans = Loans(lexicon, characters, forest)
        self.companions = companions(lexicon, characters)
        self.diversity = form_diversity(lexicon, characters)
        self.antiquity = antiquity(forest.summary, forest.missed)[:, None]
        self.families = word_families(lexicon, characters)
        if len(self.families):
            self.compounding = Compounding.fitted(self.families, forest.placed[-1])
            self.parameters["compounding_rate"] = self.compounding.rate
            self.parameters["bare_at_root"] = self.compounding.bare_at_root
        self.posteriors = joint_posteriors(models, forest.placed, root_weights(forest))

    def probabilities(self, block: Block) -> np.ndarray:
        signs = self.signs(block)
        chances = Weights().probabilities(signs, block)
        chances = with_companions(chances, signs.present, self.companions, block)
        is_sure = unanimous(self.forest, self.characters, block)
        is_sure[:, self.loans.is_parallel[block.classes]] = False
        return np.maximum(chances, _IF_UNANIMOUS, out=chances, where=is_sure)

    def signs(self, block: Block) -> Signs:
        count, families = len(block.owner), self.families.within(block)
        inherited, borrowed = self.loans.of_block(block)
        old, bases = self.loans.old_loans(block, inherited, borrowed), families.bases
        # Beside the classes, each word family and each old loan is reconstructed as a whole. A
        # language that has only a loan did lose the inherited word: the last columns say so.
        in_families = families.speakers & block.reduced(np.logical_or, inherited)[:, bases]
        lent = np.flatnonzero(borrowed.any(axis=0))
        lent = lent[np.unique(block.owner[lent], return_index=True)[1]]
        lost = block.reduced(np.logical_or, borrowed)[:, lent]
        has = np.hstack([inherited, in_families, old.speakers, lost])
        owner = block.owner[np.concatenate([np.arange(count), bases, old.classes, lent])]
        of_families = slice(count, count + len(families))
        of_loans = slice(of_families.stop, of_families.stop + len(old.classes))

        order = np.argsort(owner, stable=True)
        by_model = self.posteriors(Batch.of(has[:, order], np.bincount(owner)), block.sizes)
        mean_odds = np.sqrt(np.multiply(*odds(by_model))).take(np.argsort(order), axis=1)
        few, cells = spread(self.forest.placed, _FEW_TREES), Cells.of(has)
        late = lateness(few, cells)
        mean_odds[:, :count] *= inherited.any(axis=0)
        as_loan = mean_odds[:, of_loans] * old.weight
        is_loan = as_loan > mean_odds[:, old.classes]
        mean_odds[:, old.classes] = np.where(is_loan, as_loan, mean_odds[:, old.classes])
        late[:, old.classes] = np.where(is_loan, late[:, of_loans], late[:, old.classes])
        posteriors = mean_odds / (1 + mean_odds)
        present = posteriors[:, :count]
        if len(families):
            bare = self.compounding.bare(families, few)
            present = credited(present, families, posteriors[:, of_families], bare)
            late[:, bases] = np.minimum(late[:, bases], late[:, of_families])
        return Signs(present, self.diversity[None, block.classes], late[:, :count], self.antiquity)
