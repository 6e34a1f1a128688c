"""Signs of age that the binary model does not see."""

from collections.abc import Sequence

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.characters.matrix import Cells, Characters
from cldfasr.io.tables import text_array
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import spelled_sounds
from cldfasr.lexicon.typical import likeness
from cldfasr.trees.forest import PlacedTree
from cldfasr.trees.tree import Tree


def antiquity(tree: Tree, missed: np.ndarray | float = 0) -> np.ndarray:
    """For each ancestor, its mean distance from its descendants, as a share of the root's.

    An ancient language counts as if it had lived on, by the change that it `missed`.
    """
    depth = tree.depths() + missed
    height = tree.subtree_sums(depth * tree.is_tip) / tree.subtree_sums(tree.is_tip) - depth
    return (height[tree.inner] / height[-1]).clip(0, 1)


def form_diversity(lexicon: Lexicon, characters: Characters) -> np.ndarray:
    """For each class, how much more its forms differ than is usual: young words look alike."""
    spelled = text_array(map(spelled_sounds, lexicon.forms.form.tolist()))[lexicon.judgments.form]
    rows, count = np.flatnonzero(spelled != ""), characters.class_count
    of_class = characters.observed_class[rows]
    members = np.bincount(of_class, minlength=count)
    if not (members > 2).any():
        return np.zeros(count)
    alike = np.bincount(of_class, likeness(spelled[rows], of_class), count) / members.clip(1)
    return np.where(members > 1, alike[members > 2].mean() - alike, 0)


def lateness(trees: Sequence[PlacedTree], cells: Cells) -> np.ndarray:
    """Ancestors by classes: where the descendants that have the class branch apart, on average.

    0 is at the ancestor itself, and 1 at the present or if fewer than two have it.
    """
    total = np.zeros((len(trees[0].ancestors), cells.class_count))
    for tree in trees:
        total += _lateness(*tree[:2], tree.length, *cells)[tree.ancestors]
    return total / len(trees)


@kernel
def _lateness(
    parent: np.ndarray,
    language: np.ndarray,
    length: np.ndarray,
    start: np.ndarray,
    classes: np.ndarray,
    class_count: int,
) -> np.ndarray:
    # The distance down to the branching: -1 for no descendant with the class, infinite for one.
    distance, height = np.zeros((len(parent), class_count)), np.zeros(len(parent))
    for v in range(len(parent)):
        for k in range(class_count):
            distance[v, k] = -1.0
    for v in range(len(parent)):
        if language[v] >= 0:
            for cell in range(start[language[v]], start[language[v] + 1]):
                distance[v, classes[cell]] = np.inf
        above = parent[v]
        if above >= 0:
            height[above] = max(height[above], height[v] + length[v])
        for k in range(class_count):
            own = distance[v, k]
            if own >= 0 and above >= 0:
                distance[above, k] = own + length[v] if distance[above, k] < 0 else 0.0
            distance[v, k] = 1.0 if own < 0 or own >= height[v] else own / height[v]
    return distance
