"""What the runs sample, and when they are tuned, sampled and tested.

All of it is counted in cycles and none in time, so that the trees depend on the seed alone.
"""

import math
from dataclasses import dataclass

import numpy as np

from cldfasr._util.limits import require_memory
from cldfasr.characters.matrix import Characters
from cldfasr.likelihood.local import Columns
from cldfasr.likelihood.pooled import Pools
from cldfasr.phylogeny.posterior import Sampling, check_length
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler.chain import Chain, Mover
from cldfasr.phylogeny.sampler.samples import Recorder
from cldfasr.phylogeny.sampler.target import Model

WARM_UP = 500  # cycles that tune the steps, and give no samples
FIRST_TEST, GROWTH = 1000, 1.2  # the cycle of the first test, and the factor to each next one
MOST_SAMPLES = 8000  # of a run: beyond them, every second one is dropped
_VERSION = 2  # of the checkpoint


@dataclass(frozen=True, eq=False)
class Plan:
    """A generation is the turn of one branch. A cycle has at most one turn for each branch."""

    languages: list[str]  # sorted, so that the order of the rows does not matter
    priors: Priors
    model: Model
    ones: float  # a first guess
    sampling: Sampling
    recorder: Recorder

    @staticmethod
    def of(characters: Characters, priors: Priors, sampling: Sampling) -> "Plan":
        order = np.argsort(characters.languages)
        languages, priors = [characters.languages[at] for at in order], priors.in_order(order)
        pools = Pools.joined([], len(order)) if sampling.prior_only else Pools.of(characters, order)
        pools = pools.ignoring_gaps() if sampling.as_mrbayes else pools
        model, recorder = Model.of(pools, priors), Recorder(languages, priors)
        plan = Plan(languages, priors, model, characters.share_of_ones / 2, sampling, recorder)
        if sampling.generations:
            check_length(sampling.generations, plan.interval)
        size = 8 * Columns.width(pools) * plan.branches + 3 * MOST_SAMPLES * recorder.dtype.itemsize
        require_memory(size * sampling.runs, f"{sampling.runs} runs on {len(order):,} languages")
        return plan

    @property
    def branches(self) -> int:
        return 2 * len(self.languages) - 2

    @property
    def interval(self) -> int:
        """The generations from one sample to the next, before any are dropped."""
        return self.sampling.sample_every or self.branches

    @property
    def cycles_a_sample(self) -> int:
        return -(-self.interval // self.branches)

    @property
    def settings(self) -> dict[str, object]:
        """Those that a run cannot change on its way."""
        names = "seed", "runs", "prior_only", "as_mrbayes"
        own = {name: getattr(self.sampling, name) for name in names}
        return {"version": _VERSION, "interval": self.interval, **own}

    def generation(self, cycle: int) -> int:
        return cycle * self.interval // self.cycles_a_sample

    def spacing(self, cycle: int) -> int:
        """The generations between the samples that are kept at this point."""
        excess = max(cycle // self.cycles_a_sample - 1, 0) // MOST_SAMPLES
        return self.interval << excess.bit_length()

    def next_stop(self, cycle: int) -> int:
        """The first cycle, from this one on, at which the runs may end."""
        if self.sampling.generations:
            return max(-(-self.sampling.generations // self.interval) * self.cycles_a_sample, cycle)
        stop = FIRST_TEST
        while stop < cycle:
            stop = math.ceil(stop * GROWTH)
        return stop

    def chains(self, distances: np.ndarray) -> list[Chain]:
        generators = np.random.default_rng(self.sampling.seed).spawn(self.sampling.runs)
        return [
            Chain.starting(self.model, self.priors, distances, self.ones, rng) for rng in generators
        ]

    def advanced(self, cycles: range, chain: Chain) -> tuple[Chain, np.ndarray]:
        """A copy of the chain after these cycles, and their samples."""
        mover, samples = Mover(self.model, chain.copy()), []
        for cycle in cycles:
            if cycle < 0:
                mover.cycle(self.branches, gain=(WARM_UP + cycle + 1) ** -0.5)
                continue
            generation = self.generation(cycle + 1)
            mover.cycle(generation - self.generation(cycle))
            if generation % self.spacing(cycles.stop) == 0:
                samples.append(self.recorder.record(mover, generation))
        return mover.chain, np.array(samples, self.recorder.dtype)
