"""Maximum likelihood: fit a model once, then average its posteriors over the trees."""

import numpy as np

from cldfasr.characters.matrix import Characters
from cldfasr.likelihood.models import BinaryModel, MultistateModel
from cldfasr.reconstruction.states import Scorer
from cldfasr.trees.forest import Forest
from cldfasr.trees.source import spread

FITTING_TREES = 2  # Trees of one sample give nearly the same parameters.


def likelihood_scorer(
    characters: Characters,
    forest: Forest,
    coding: str = "binary",
    ascertainment: bool = False,
    workers: int | None = None,
) -> Scorer:
    is_binary = coding == "binary"
    model: BinaryModel | MultistateModel = MultistateModel(ascertainment=ascertainment)
    if is_binary:
        model = BinaryModel.of(characters, ascertainment)
    trees = spread(forest.placed, FITTING_TREES)
    model, log_likelihood = model.fitted(characters, trees, workers)
    posteriors = model.posteriors(forest.placed)
    parameters: dict[str, float] = {
        name: vars(model)[name] for name in ("ones", "rate", "shape") if name in vars(model)
    }
    parameters["tree_height"] = float(np.mean([tree.height for tree in trees]))
    parameters["log_likelihood"] = float(log_likelihood)
    return Scorer(
        lambda concept: posteriors(characters.cells[concept]),
        "posterior probability",
        is_probability=True,
        present_above=0.5 if is_binary else np.inf,
        parameters=parameters,
    )
