"""Maximum likelihood: fit a model once, then average its posteriors over the trees."""

import numpy as np

from cldfasr.characters.blocks import Batch
from cldfasr.likelihood.models import BinaryModel, MultistateModel
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.states import Scorer
from cldfasr.trees.source import spread

FITTING_TREES = 2  # Trees of one sample give nearly the same parameters.


def binary(data: WordsOnTrees, ascertainment: bool = False, workers: int | None = None) -> Scorer:
    return _scorer(BinaryModel.of(data.characters, ascertainment), data, 0.5, workers)


def multistate(
    data: WordsOnTrees, ascertainment: bool = False, workers: int | None = None
) -> Scorer:
    return _scorer(MultistateModel(ascertainment=ascertainment), data, np.inf, workers)


def _scorer(
    start: BinaryModel | MultistateModel,
    data: WordsOnTrees,
    present_above: float,
    workers: int | None,
) -> Scorer:
    characters, trees = data.characters, spread(data.forest.placed, FITTING_TREES)
    model, log_likelihood = start.fitted(characters, trees, workers)
    posteriors = model.posteriors(data.forest.placed)
    parameters: dict[str, float] = {
        name: vars(model)[name] for name in ("ones", "rate", "shape") if name in vars(model)
    }
    parameters["tree_height"] = float(np.mean([tree.height for tree in trees]))
    parameters["log_likelihood"] = float(log_likelihood)
    return Scorer(
        lambda block: posteriors(Batch.of(block.has(characters), block.sizes)),
        "probability",
        present_above,
        parameters=parameters,
    )
