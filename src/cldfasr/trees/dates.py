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


def given_ages(summary: Tree, sample: Sequence[Tree], unit: str) -> list[NodeAge]:
    """Of trees that were read, whose youngest languages count as living. The summary keeps its own
    ages, and the sample gives their intervals. There are none unless the unit is years."""
    if unit != YEARS or len(sample) < 2:
        return []
    found = node_ages(summary, sample, np.array([tree.depths().max() for tree in sample]), unit)
    own = node_ages(summary, [summary], summary.depths().max(keepdims=True), unit)
    return [age._replace(median=x.median) for age, x in zip(found, own, strict=True)]
