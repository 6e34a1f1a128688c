"""The sounds of the sets at the ancestors, and the forms that they make."""

import numpy as np

from cldfasr.reconstruction.protoforms import fitted
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.guesses import Guesses, Spellings
from cldfasr.reconstruction.protoforms.roots import root_chances
from cldfasr.reconstruction.protoforms.sets import AlignedSets
from cldfasr.trees.tree import Tree

_ROUNDS_BELOW_ROOT = 4


def descend(
    tree: Tree,
    sets: AlignedSets,
    wanted: tuple[np.ndarray, np.ndarray],
    known: tuple[int, list[str]] | None,
    workers: int | None = None,
) -> Descent:
    """The root's sounds are settled first, and then the others between it and the tips.

    `wanted` are pairs of a set and a node. `known` is an ancestor, with its sound at each site.
    """
    required, given = None, {}
    if known:
        sets = sets.with_sounds(known[1])
        required = np.array([sets.inventory.number[x] for x in known[1]])
    evidence = Evidence.of(sets, required)
    if known and required is not None:
        given[known[0]] = evidence.candidates.sounds == required[evidence.site_of_candidate]
    if tree.root not in given:
        given[tree.root] = root_chances(evidence, tree, given, workers=workers)
    descent = Descent(evidence, tree, wanted, given)
    descent.learn(_ROUNDS_BELOW_ROOT)
    return descent


def spellings(descent: Descent, of_set: np.ndarray, nodes: np.ndarray) -> Spellings:
    """Tones are only labels for their correspondences, so they count for nothing."""
    inventory, starts = descent.evidence.sets.inventory, descent.blocks.belief_start
    where = descent.beliefs.value, starts[descent.block(of_set, nodes)]
    guesses = Guesses.among(descent.evidence, of_set, *where)
    lines = Calibration(*fitted.OF_SOUNDS), Calibration(*fitted.OF_FORMS)
    return guesses.spelled(inventory.sounds, *lines, ~inventory.is_tone)
