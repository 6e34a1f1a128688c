"""From a method's scores to what every method returns: states at ancestors, events on branches."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cldfasr._util.parallel import run_tasks
from cldfasr.characters.blocks import Block, blocks
from cldfasr.characters.matrix import Characters
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.loans import Loans
from cldfasr.trees.forest import Forest

PLACES = 7  # of a score, so that a stored one is the one that was computed
_TIE = 1e-9
_CELLS_A_BLOCK, _MOST_CLASSES = 40_000, 500  # so that a block stays in the cache, and cores share


def best_classes(scores: np.ndarray, block: Block) -> np.ndarray:
    """Each ancestor's best class for each concept, and all that tie with it."""
    best = block.reduced(np.maximum, scores)
    return (scores >= best - _TIE * np.maximum(np.abs(best), 1e-3)) & (scores > -np.inf)


@dataclass(frozen=True)
class Scorer:
    """A method, fitted and ready."""

    # For some concepts, ancestors by classes. Higher is better, and -inf rules a class out.
    scores: Callable[[Block], np.ndarray]
    meaning: str  # of a score, for the user
    # Where classes are independent: the score above which one is present even if not selected.
    present_above: float = np.inf
    select: Callable[[np.ndarray, Block], np.ndarray] = best_classes
    parameters: Mapping[str, object] = field(default_factory=dict)
    loans: Loans | None = None  # if it has read them already


def concept_by_concept(scores: Callable[[int], np.ndarray]) -> Callable[[Block], np.ndarray]:
    return lambda block: np.hstack(list(map(scores, block.characters)))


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
    """Only one block's scores are held in full at a time.

    Beside the classes present, those from `min_probability` up are kept, or else the runner-up.
    """
    characters, forest = data.characters, data.forest
    tree, inner = forest.summary, forest.summary.inner

    def of_block(block: Block) -> tuple[States, Events]:
        scores, first_class = scorer.scores(block), block.class_start[0]
        selected = scorer.select(scores, block)
        present = selected | (scores > scorer.present_above + _TIE)
        if min_probability is None:
            notable = _runners_up(scores, present, block)
        else:
            notable = scores >= min_probability
        kept = np.divmod(np.flatnonzero(present | notable), scores.shape[1])
        states = States(
            inner[kept[0]],
            kept[1] + first_class,
            scores[kept].round(PLACES),
            selected[kept],
            present[kept],
        )
        node, k, is_gain = _changes(present, block, characters, forest)
        return states.in_order(characters), Events(node, k + first_class, is_gain, is_gain)

    tasks = blocks(characters, min(_CELLS_A_BLOCK // len(tree) + 1, _MOST_CLASSES))
    parts = list(run_tasks(of_block, tasks, workers, "Reconstructing"))
    states = States(*map(np.concatenate, zip(*(part[0] for part in parts), strict=True)))
    events = Events(*map(np.concatenate, zip(*(part[1] for part in parts), strict=True)))
    loans = scorer.loans or Loans(data.lexicon, characters, forest)
    events = events._replace(is_loan=events.is_gain & loans.are_borrowed(*events[:2]))
    # Each block's rows are in order, and a stable sort of small integers is quick.
    by_node = np.argsort(
        (tree.root - states.node).astype(np.min_scalar_type(len(tree))), stable=True
    )
    return States(*(column[by_node] for column in states)), events.in_order()


def _runners_up(scores: np.ndarray, present: np.ndarray, block: Block) -> np.ndarray:
    """The best of the other classes, where one stands out."""
    best = best_classes(np.where(present, -np.inf, scores), block)
    return best & (block.reduced(np.add, best.astype(int)) <= 2)


def _changes(
    present: np.ndarray, block: Block, characters: Characters, forest: Forest
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Node, class and direction of each change. Branches without data below them have none."""
    tree, has = forest.summary, np.zeros((len(forest.summary), present.shape[1]), dtype=bool)
    has[tree.inner], has[forest.tip_of_language] = present, block.has(characters)
    node, k = np.divmod(np.flatnonzero(has[:-1] != has[tree.parent[:-1]]), present.shape[1])
    has_data = forest.counts_below(characters.known[block.characters].T)[node, block.owner[k]] > 0
    node, k = node[has_data], k[has_data]
    return node, k, has[node, k]
