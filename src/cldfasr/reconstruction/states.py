"""From a method's scores to what every method returns: states at ancestors, events on branches."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cldfasr._util.parallel import run_tasks
from cldfasr.characters.matrix import Cells, Characters
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.loans import Loans
from cldfasr.trees.tree import Tree

PLACES = 7  # of a score, so that a stored one is the one that was computed
_TIE = 1e-9


def best_classes(scores: np.ndarray) -> np.ndarray:
    """Each ancestor's best class, and all that tie with it."""
    best = scores.max(axis=1, keepdims=True)
    return (scores >= best - _TIE * np.maximum(np.abs(best), 1e-3)) & (scores > -np.inf)


@dataclass(frozen=True)
class Scorer:
    """A method, fitted and ready."""

    # For a concept, ancestors by classes. Higher is better, and -inf rules a class out.
    scores: Callable[[int], np.ndarray]
    meaning: str  # of a score, for the user
    # Where classes are independent: the score above which one is present even if not selected.
    present_above: float = np.inf
    select: Callable[[np.ndarray], np.ndarray] = best_classes
    parameters: Mapping[str, object] = field(default_factory=dict)


class States(NamedTuple):
    """Rows ordered by node of the summary tree from the root down, concept, and falling score."""

    node: np.ndarray
    of_class: np.ndarray
    score: np.ndarray
    selected: np.ndarray
    present: np.ndarray

    def in_order(self, characters: Characters) -> "States":
        rank = (self.of_class, -self.score, ~self.selected)
        order = np.lexsort((*rank, characters.class_character[self.of_class], -self.node))
        return States(*(column[order] for column in self))


class Events(NamedTuple):
    """A class is present at one end of a branch only. `node` is the lower end."""

    node: np.ndarray
    of_class: np.ndarray
    is_gain: np.ndarray
    is_loan: np.ndarray  # a gain by borrowing

    def in_order(self) -> "Events":
        order = np.lexsort((self.of_class, -self.node))
        return Events(*(column[order] for column in self))


def collect(
    scorer: Scorer,
    data: WordsOnTrees,
    min_probability: float | None,
    workers: int | None = None,
) -> tuple[States, Events]:
    """Only one concept's scores are held in full at a time.

    Beside the classes present, those from `min_probability` up are kept, or else the runner-up.
    """
    characters, forest = data.characters, data.forest
    tree, inner, tip_of = forest.summary, forest.summary.inner, forest.tip_of_language

    def of_concept(concept: int) -> tuple[States, Events]:
        scores, first_class = scorer.scores(concept), characters.class_start[concept]
        selected = scorer.select(scores)
        present = selected | (scores > scorer.present_above + _TIE)
        notable = (
            _runners_up(scores, present) if min_probability is None else scores >= min_probability
        )
        kept = np.divmod(np.flatnonzero(present | notable), scores.shape[1])
        states = States(
            inner[kept[0]],
            kept[1] + first_class,
            scores[kept].round(PLACES),
            selected[kept],
            present[kept],
        )
        node, k, is_gain = _changes(present, characters.cells[concept], tree, tip_of)
        return states.in_order(characters), Events(node, k + first_class, is_gain, is_gain)

    parts = list(run_tasks(of_concept, characters.coded_characters, workers, "Reconstructing"))
    states = States(*map(np.concatenate, zip(*(part[0] for part in parts), strict=True)))
    events = Events(*map(np.concatenate, zip(*(part[1] for part in parts), strict=True)))
    is_loan = Loans(data.lexicon, characters, tree).are_borrowed(events.node, events.of_class)
    events = events._replace(is_loan=events.is_gain & is_loan)
    # Each concept's rows are in order, and a stable sort of small integers is quick.
    by_node = np.argsort(
        (tree.root - states.node).astype(np.min_scalar_type(len(tree))), stable=True
    )
    return States(*(column[by_node] for column in states)), events.in_order()


def _runners_up(scores: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The best of the other classes, where one stands out."""
    best = best_classes(np.where(present, -np.inf, scores))
    return best & (best.sum(axis=1, keepdims=True) <= 2)


def _changes(
    present: np.ndarray, cells: Cells, tree: Tree, tip_of_language: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Node, class and direction of each change. Branches without data below them have none."""
    tips = np.repeat(tip_of_language, np.diff(cells.start))
    has = np.zeros((len(tree), cells.class_count), dtype=bool)
    has[tree.inner] = present
    has[tips, cells.classes] = True
    has_data = tree.subtree_sums(np.bincount(tips, minlength=len(tree))) > 0
    changed = (has[:-1] != has[tree.parent[:-1]]) & has_data[:-1, None]
    node, k = np.divmod(np.flatnonzero(changed), cells.class_count)
    return node, k, has[node, k]
