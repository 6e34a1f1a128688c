"""Sums and minima over every assignment of states to the inner nodes of a small tree."""

import itertools

import numpy as np


def _over_assignments(tree, state_count, allowed, weights, fold_tip, combine):
    assignments = np.array(list(itertools.product(range(state_count), repeat=len(tree.inner))))
    column = {node: assignments[:, i] for i, node in enumerate(tree.inner)}
    terms = []
    for node, parent in enumerate(tree.parent[:-1]):
        rows = weights(node)[column[parent]]
        if node in column:
            terms.append(rows[np.arange(len(rows)), column[node]])
        else:
            terms.append(fold_tip(rows[:, allowed[tree.labels[node]]], axis=1))
    return assignments, combine(terms, axis=0)


def joint_probabilities(tree, length, frequencies, allowed):
    """Inner nodes by states: the probability of the data together with that state."""
    pi = np.array(frequencies)

    def transition(node):
        return pi + (np.eye(len(pi)) - pi) * np.exp(-length[node])

    states, chance = _over_assignments(tree, len(pi), allowed, transition, np.sum, np.prod)
    chance = chance * pi[states[:, -1]]
    return np.array([np.bincount(column, chance, len(pi)) for column in states.T])


def least_costs(tree, costs, allowed):
    """Inner nodes by states: the least cost of the tree with that state."""
    states, cost = _over_assignments(tree, len(costs), allowed, lambda _: costs, np.min, np.sum)
    return np.array([[cost[column == s].min() for s in range(len(costs))] for column in states.T])


def binary_tips(characters, number):
    cells = characters.binary_matrix()[:, number]
    return {id: [0, 1] if x < 0 else [x] for id, x in zip(characters.languages, cells, strict=True)}


def multistate_tips(characters, concept):
    block = characters.binary_matrix()[:, characters.class_character == concept]
    return dict(zip(characters.languages, map(np.flatnonzero, block), strict=True))
