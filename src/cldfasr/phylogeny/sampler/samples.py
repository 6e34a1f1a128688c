"""What is kept of a chain's state: a row of the trace, and the tree."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from cldfasr.characters.exports import safe_names
from cldfasr.phylogeny.priors import YEARS_PER_UNIT, Priors
from cldfasr.phylogeny.sampler.chain import Mover
from cldfasr.phylogeny.sampler.prior import CLOCK, FOSSIL, NET, ONES, SHAPE, TURNOVER, VARIANCE
from cldfasr.trees.clades import tip_keys
from cldfasr.trees.tree import Tree

# The names are MrBayes's, so that Tracer can lay the two engines' traces side by side.
_PARAMETERS = {
    "pi(1)": (ONES, expit),
    "alpha": (SHAPE, math.exp),
    "net_speciation": (NET, math.exp),
    "relative_extinction": (TURNOVER, expit),
    "igrvar": (VARIANCE, math.exp),
    "clockrate": (CLOCK, math.exp),
    "relative_fossilization": (FOSSIL, expit),
}


class Recorder:
    """A sample is a record. Its nodes are in postorder, and `node` gives the language of a tip."""

    def __init__(self, languages: Sequence[str], priors: Priors) -> None:
        self.languages, size = languages, 2 * len(languages) - 1
        self._years = YEARS_PER_UNIT if priors.ages else 1
        used = list(_PARAMETERS)[: 5 + bool(priors.ages) + priors.has_ancient_tips]
        self._parameters = [_PARAMETERS[name] for name in used]
        tips = sorted(min(group) for group in priors.ages if len(group) == 1)
        ancient = [f"age({name})" for name in np.array(safe_names(languages))[tips]]
        self._ancient = np.array(tips, int)
        self.names = ["LnL", "LnPr", "TH", "TL", *used, *["root_age"] * bool(priors.ages), *ancient]
        self._is_dated = bool(priors.ages)
        by_node = [("node", "i4", size), ("parent", "i4", size), ("age", "f8", size)]
        self.dtype = np.dtype([("generation", "i8"), ("trace", "f8", len(self.names)), *by_node])

    def record(self, mover: Mover, generation: int) -> tuple:
        nodes, theta = mover.chain.nodes, mover.chain.theta
        order, parent = mover.target.order, mover.target.parent
        age, clock = nodes["age"][order], math.exp(theta[CLOCK])
        time = (age[parent] - age).sum()
        trace = [mover.pruned.log, mover.log_prior, age[-1] * clock, time * clock]
        trace += [natural(theta[at]) for at, natural in self._parameters]
        if self._is_dated:
            trace += [age[-1] * self._years, *nodes["age"][self._ancient] * self._years]
        return generation, trace, order, parent, age * self._years

    def traces(self, runs: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
        """For each name, runs by samples."""
        columns = np.array([samples["trace"] for samples in runs]).transpose(2, 0, 1)
        return dict(zip(self.names, columns, strict=True))

    def clades(self, samples: np.ndarray) -> np.ndarray:
        """Samples by the keys of their clades, without the root's."""
        of_node = np.zeros(samples["node"].shape[1], np.uint64)
        of_node[: len(self.languages)] = list(tip_keys(self.languages).values())
        keys, every = of_node[samples["node"].T], np.arange(len(samples))
        for v, parent in enumerate(samples["parent"].T[:-1]):
            keys[parent, every] += keys[v]
        is_inner = samples["node"][:, :-1] >= len(self.languages)
        return keys.T[:, :-1][is_inner].reshape(len(samples), -1)

    def tree(self, sample: np.void) -> Tree:
        labels = [*self.languages, *[""] * len(self.languages)]
        parent, age = sample["parent"].copy(), sample["age"]
        return Tree(parent, age[parent] - age, [labels[v] for v in sample["node"].tolist()], True)

    def log(self, samples: np.ndarray) -> bytes:
        """The trace, as Tracer reads it."""
        row = "\t".join(["%d", *["%.10g"] * len(self.names)])
        rows = zip(samples["generation"].tolist(), samples["trace"].tolist(), strict=True)
        lines = ["\t".join(["Gen", *self.names]), *(row % (at, *trace) for at, trace in rows)]
        return "".join(f"{line}\n" for line in lines).encode("ascii")
