"""Random draws that the moves share."""

import math

from numpy.random import Generator

from cldfasr.phylogeny.sampler.nodes import small
from cldfasr.phylogeny.sampler.prior import Rates, log_add


@small
def accepts(log_ratio: float, rng: Generator) -> bool:
    """The Metropolis-Hastings test, which NaN fails."""
    return -rng.standard_exponential() < log_ratio


@small
def draw_log_gamma(shape: float, rng: Generator) -> float:
    """Exact even where the draw itself would underflow."""
    return math.log(rng.standard_gamma(shape + 1)) - rng.standard_exponential() / shape


@small
def divided(
    log_length: float, times: tuple[float, float], rates: Rates, rng: Generator
) -> tuple[float, float]:
    """The log lengths of a branch's two parts, drawn from their prior given the sum.

    Gamma variables of one scale add up to another. So a move that joins and divides branches
    in this way need weigh only the undivided ones.
    """
    first = draw_log_gamma(times[0] * rates.per_time, rng)
    second = draw_log_gamma(times[1] * rates.per_time, rng)
    whole = log_add(first, second)
    return log_length + (first - whole), log_length + (second - whole)
