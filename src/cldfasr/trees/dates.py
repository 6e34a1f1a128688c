"""The ages of a summary tree's nodes, across a sample of dated trees."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfasr.trees.clades import common_ancestors
from cldfasr.trees.tree import Tree

CREDIBILITY = 0.95
YEARS = "years"


class NodeAge(NamedTuple):
    median: float
    lower: float  # the ends of the shortest interval that holds 95% of the sample
    upper: float


def age_places(unit: str) -> int:
    return 1 if unit == YEARS else 8


def node_ages(
    summary: Tree, sample: Sequence[Tree], root_ages: np.ndarray, unit: str
) -> list[NodeAge]:
    """In a tree that lacks a clade, the last common ancestor of its languages stands for it. So
    no node's median is above its parent's."""
    ages = [
        root_age - tree.depths()[common_ancestors(summary, tree)]
        for tree, root_age in zip(sample, root_ages, strict=True)
    ]
    ordered, held = np.sort(ages, axis=0), math.ceil(CREDIBILITY * len(sample))
    first = (ordered[held - 1 :] - ordered[: len(sample) - held + 1]).argmin(axis=0)
    lower, upper = np.take_along_axis(ordered, np.array([first, first + held - 1]), axis=0)
    figures = np.column_stack([np.median(ordered, axis=0), lower, upper])
    # Sums of lengths that were read from a file leave living languages a trace of an age.
    figures[figures < 1e-5 * figures[-1, 0]] = 0.0
    return [NodeAge(*row) for row in figures.round(age_places(unit)).tolist()]
