"""Which sets get a form at which ancestors."""

from typing import NamedTuple

import numpy as np

from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.protoforms.model import AS_IF, BASES, COMMON_ANCESTOR, SELECTED
from cldfasr.reconstruction.protoforms.sets import AlignedSets


class Places(NamedTuple):
    node: np.ndarray
    concept: np.ndarray
    of_set: np.ndarray
    basis: np.ndarray  # its place among the BASES


def main_concepts(history: History, sets: AlignedSets) -> np.ndarray:
    """For each set, the concept that most languages have it for."""
    characters, of_set = history.characters, _sets_of_classes(history, sets)
    concepts = characters.class_character
    order = np.lexsort((by_id(history)[concepts], -np.bincount(characters.pair_class), of_set))
    return concepts[order[np.searchsorted(of_set[order], np.arange(len(sets)))]]


def by_id(history: History) -> np.ndarray:
    """The place of each concept in the order of their IDs."""
    return np.argsort(np.argsort([concept.id for concept in history.lexicon.concepts]))


def selected_places(history: History, sets: AlignedSets) -> Places:
    """For each selected state. The set is -1 where it has no sounds."""
    nodes, classes = (x[history.states.selected] for x in history.states[:2])
    concepts, of_set = history.characters.class_character, _sets_of_classes(history, sets)
    return Places(nodes, concepts[classes], of_set[classes], 0 * nodes + BASES.index(SELECTED))


def all_places(history: History, sets: AlignedSets, concepts: np.ndarray, top: int) -> Places:
    """From the root down. Every set with two witnesses has a form at `top` and the root."""
    tree, selected = history.tree, np.array(selected_places(history, sets))
    selected = selected[:, selected[2] >= 0]
    compared = np.flatnonzero(np.bincount(sets.set_of_witness) > 1)
    nodes = [
        _common_ancestors(history, sets)[compared],
        0 * compared + top,
        0 * compared + tree.root,
    ]
    bases = np.repeat([BASES.index(x) for x in (COMMON_ANCESTOR, AS_IF, AS_IF)], len(compared))
    of_set = np.tile(compared, len(nodes))
    more = np.array([np.concatenate(nodes), concepts[of_set], of_set, bases])
    keys, first = np.unique(more[0] * len(sets) + of_set, return_index=True)
    is_new = ~np.isin(keys, selected[0] * len(sets) + selected[2])
    found = np.hstack([selected, more[:, first[is_new]]])
    return Places(*found[:, np.lexsort((found[2], by_id(history)[found[1]], -found[0]))])


def _common_ancestors(history: History, sets: AlignedSets) -> np.ndarray:
    """Of each set's witnesses. A loan does not take its set back to an older ancestor."""
    tree, of_set = history.tree, sets.set_of_witness
    counts = sets.is_inherited | (np.bincount(of_set, sets.is_inherited) < 2)[of_set]
    tips = tree.tips_of(sets.languages)[sets.language[counts]]
    start = np.searchsorted(of_set[counts], np.arange(len(sets)))
    ends = np.minimum.reduceat(tips, start) * len(tree) + np.maximum.reduceat(tips, start)
    pairs, pair = np.unique(ends, return_inverse=True)
    return np.array([tree.common_ancestor(divmod(x, len(tree))) for x in pairs.tolist()])[pair]


def _sets_of_classes(history: History, sets: AlignedSets) -> np.ndarray:
    found = np.full(history.characters.class_count, -1)
    np.maximum.at(found, history.characters.observed_class, sets.set_of_judgment)
    return found
