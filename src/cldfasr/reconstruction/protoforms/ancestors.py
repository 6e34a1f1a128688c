"""Which sets get a form at which ancestors, and what those forms are."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.protoforms import fitted, roots
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.guesses import Guesses, Spelling
from cldfasr.reconstruction.protoforms.model import AS_IF, COMMON_ANCESTOR, SELECTED
from cldfasr.reconstruction.protoforms.sets import AlignedSets

_ROUNDS_BELOW_ROOT = 3


class Place(NamedTuple):
    node: int
    concept: str
    of_set: int


def main_concepts(history: History, sets: AlignedSets) -> list[str]:
    """For each set, the concept that most languages have it for."""
    lexicon, characters = history.lexicon, history.characters
    of_set, found = _sets_of_classes(history, sets).tolist(), [""] * (len(sets) + 1)
    ids = [lexicon.concepts[at].id for at in characters.class_character.tolist()]
    sizes = Counter(characters.pair_class.tolist())
    for k in sorted(sizes, key=lambda k: (-sizes[k], ids[k]), reverse=True):
        found[of_set[k]] = ids[k]
    return found[:-1]


def selected_places(history: History, sets: AlignedSets) -> list[Place]:
    """For each selected state. The set is -1 where it has no sounds."""
    nodes, classes = (x[history.states.selected] for x in history.states[:2])
    concepts, of_set = history.class_ids(classes)[0], _sets_of_classes(history, sets)[classes]
    return list(map(Place, nodes.tolist(), concepts, of_set.tolist()))


def places(history: History, sets: AlignedSets, concepts: list[str], top: int) -> dict[Place, str]:
    """With the basis of each. Every set with two witnesses has a form at `top` and the root."""
    tree, found = (
        history.tree,
        {x: SELECTED for x in selected_places(history, sets) if x.of_set >= 0},
    )
    taken = {(place.node, place.of_set) for place in found}
    tips = tree.tips_of(sets.languages)[sets.language].tolist()
    bounds = np.searchsorted(sets.set_of_witness, np.arange(len(sets) + 1)).tolist()
    for k in np.flatnonzero(np.diff(bounds) > 1).tolist():
        own = slice(bounds[k], bounds[k + 1])
        # A loan does not take its set back to an older ancestor.
        heirs = [x for x, counts in zip(tips[own], sets.is_inherited[own], strict=True) if counts]
        bases = {tree.root: AS_IF, top: AS_IF}
        bases[tree.common_ancestor(heirs if len(heirs) > 1 else tips[own])] = COMMON_ANCESTOR
        found |= {Place(v, concepts[k], k): x for v, x in bases.items() if (v, k) not in taken}
    return found


def _sets_of_classes(history: History, sets: AlignedSets) -> np.ndarray:
    found = np.full(history.characters.class_count, -1)
    np.maximum.at(found, history.characters.observed_class, sets.set_of_judgment)
    return found


def descend(
    history: History, sets: AlignedSets, wanted: list[Place], known: tuple[int, list[str]] | None
) -> Descent:
    """The root's sounds are settled first, and then the others between it and the tips.

    `known` is an ancestor, with its sound at each site.
    """
    sets = sets.with_sounds(known[1]) if known else sets
    required = np.array([sets.inventory.number[x] for x in known[1]]) if known else None
    evidence, tree = Evidence.of(sets, required), history.tree
    pairs = np.array([(x.of_set, x.node) for x in wanted], dtype=int).reshape(-1, 2).T
    descent = Descent(evidence, tree, (pairs[0], pairs[1]))
    if known and required is not None:
        descent.fix(known[0], evidence.candidates.sounds == required[evidence.site_of_candidate])
    if known and known[0] == tree.root:
        descent.learn(roots.ROUNDS)
    else:
        descent.fix(tree.root, roots.root_chances(evidence, roots.signs(descent), fitted.WEIGHTS))
        descent.learn(_ROUNDS_BELOW_ROOT)
    return descent


def spellings(
    descent: Descent, of_set: np.ndarray, nodes: np.ndarray | int
) -> list[list[Spelling]]:
    """Tones are only labels for their correspondences, so they count for nothing."""
    inventory, starts = descent.evidence.sets.inventory, descent.blocks.belief_start
    where = descent.beliefs.value, starts[descent.block(of_set, nodes)]
    guesses = Guesses.among(descent.evidence, of_set, *where)
    lines = Calibration(*fitted.OF_SOUNDS), Calibration(*fitted.OF_FORMS)
    return guesses.spelled(inventory.sounds, *lines, ~inventory.is_tone)
