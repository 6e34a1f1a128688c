"""The moves of single branches, made in turn round the tree.

An order taken from the present tree would bias the chain. But the node whose turn it is counts as
part of the state, and stepping to the next is one-to-one, so all turns stay equally likely.
"""

import math

import numpy as np
from numpy.random import Generator

from cldfasr._util.jit import kernel
from cldfasr.likelihood.local import keep
from cldfasr.phylogeny.sampler.chance import accepts
from cldfasr.phylogeny.sampler.nodes import following, length, small
from cldfasr.phylogeny.sampler.prior import Rates
from cldfasr.phylogeny.sampler.regraft import draw_stem, regraft, stem_of
from cldfasr.phylogeny.sampler.sides import Sides, in_place, make_stale

RESIZES = 3  # tries in a turn
_FIRMER = 3.0  # A regraft changes the stem's length less than a move of that alone does.


@kernel(_nrt=False)
def tour(
    sides: Sides, nodes: np.ndarray, v: int, turns: int, pull: float, rates: Rates, rng: Generator
) -> tuple[int, float]:
    """Returns the last node, and the share of new lengths that were accepted."""
    for node in range(len(nodes)):
        nodes[node].is_stale = nodes[node].left >= 0
    sides.held[0], accepted = -1, 0
    for _ in range(turns):
        v = following(nodes, v)
        if nodes[v].parent < 0:
            v = following(nodes, v)
        now = in_place(sides, nodes, v, length(nodes, v), True)
        if regraft(sides, nodes, stem_of(nodes, v, _FIRMER * pull, rates, rng), now, rates, rng):
            now = in_place(sides, nodes, v, length(nodes, v), False)
            keep(sides.columns)
        accepted += resize(sides, nodes, v, now, pull, rates, rng)
    return v, accepted / (RESIZES * turns)


@small
def resize(
    sides: Sides, nodes: np.ndarray, v: int, now: float, pull: float, rates: Rates, rng: Generator
) -> int:
    """Each proposal keeps the prior, so the likelihood alone decides. More pull, shorter steps."""
    time, accepted = nodes[nodes[v].parent].age - nodes[v].age, 0
    for _ in range(RESIZES):
        log_length = draw_stem(stem_of(nodes, v, pull, rates, rng), time, rates, rng)
        log = in_place(sides, nodes, v, math.exp(log_length), False)
        if accepts(log - now, rng):
            nodes[v].log_length, now, accepted = log_length, log, accepted + 1
            keep(sides.columns)
            make_stale(nodes, nodes[v].parent)
    return accepted
