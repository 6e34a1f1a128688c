"""Whether independent Markov chains have come to sample the same distribution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr.trees.clades import clade_keys, tip_keys
from cldfasr.trees.tree import Tree

MAX_SPLIT_DEVIATION = 0.01
MIN_ESS = 200
MAX_PSRF = 1.05
RARE_SPLIT = 0.1  # MrBayes leaves out the clades that are rarer than this in every run.


@dataclass(frozen=True)
class Convergence:
    split_deviation: float  # the average standard deviation of split frequencies between the runs
    ess: Mapping[str, float]  # effective sample size by parameter, summed over the runs
    psrf: Mapping[str, float]  # Gelman and Rubin's potential scale reduction factor

    @classmethod
    def of(cls, trees: Sequence[Sequence[Tree]], traces: Mapping[str, np.ndarray]) -> "Convergence":
        """Trees by run, and for each parameter runs by samples; both without the burn-in."""
        key_of_tip = tip_keys(trees[0][0].tip_labels)
        clades = [[clade_keys(x, key_of_tip)[x.inner[:-1]] for x in run] for run in trees]
        return cls.of_clades(list(map(np.array, clades)), traces)

    @classmethod
    def of_clades(
        cls, clades: Sequence[np.ndarray], traces: Mapping[str, np.ndarray]
    ) -> "Convergence":
        """For each run, its samples by the keys of their clades."""
        # A fixed age may differ in its last digit.
        free = {name: x for name, x in traces.items() if np.ptp(x) > 1e-12 * np.abs(x).max()}
        return cls(
            split_deviation(clades) if clades else np.nan,
            {name: sum(map(effective_size, runs)) for name, runs in free.items()},
            {name: _scale_reduction(runs) for name, runs in free.items()},
        )

    @property
    def converged(self) -> bool:
        return all(passed for passed, _ in self.checks())

    @property
    def least_ess(self) -> tuple[float, str]:
        return min(((n, name) for name, n in self.ess.items()), default=(0, "all"))

    def checks(self) -> list[tuple[bool, str]]:
        """Whether each test is passed, and its figure beside the limit."""
        deviation, (ess, slowest) = self.split_deviation, self.least_ess
        psrf, widest = max(((r, name) for name, r in self.psrf.items()), default=(np.inf, "all"))
        return [
            (
                deviation <= MAX_SPLIT_DEVIATION,
                f"deviation of split frequencies {deviation:.4f} (at most {MAX_SPLIT_DEVIATION})",
            ),
            (ess >= MIN_ESS, f"least ESS {ess:.0f}, of {slowest} (at least {MIN_ESS})"),
            (psrf <= MAX_PSRF, f"greatest PSRF {psrf:.3f}, of {widest} (at most {MAX_PSRF})"),
        ]


def split_deviation(runs: Sequence[np.ndarray]) -> float:
    seen = [np.unique(run, return_counts=True) for run in runs]
    clades = np.unique(np.concatenate([keys for keys, _ in seen]))
    shares = np.zeros((len(runs), len(clades)))
    for own, run, (keys, counts) in zip(shares, runs, seen, strict=True):
        own[np.searchsorted(clades, keys)] = counts / len(run)
    common = shares[:, shares.max(axis=0) >= RARE_SPLIT]
    return float(common.std(axis=0, ddof=1).mean()) if common.size else 0.0


def effective_size(trace: np.ndarray) -> float:
    """By Geyer's initial positive sequence, as in Tracer: autocorrelations are summed in pairs
    until a pair is negative."""
    count = len(trace)
    if not np.ptp(trace):
        return 1.0
    power = np.abs(np.fft.rfft(trace - trace.mean(), 2 * count)) ** 2
    covariance = np.fft.irfft(power)[: count - count % 2]
    pairs = (covariance / covariance[0]).reshape(-1, 2).sum(axis=1)
    return float(count / max(2 * pairs[np.logical_and.accumulate(pairs > 0)].sum() - 1, 1))


def _scale_reduction(runs: np.ndarray) -> float:
    count, within = runs.shape[1], runs.var(axis=1, ddof=1).mean()
    pooled = (count - 1) / count * within + runs.mean(axis=1).var(ddof=1) * (1 + 1 / len(runs))
    return float(np.sqrt(pooled / within)) if within else np.inf
