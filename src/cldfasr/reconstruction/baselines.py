"""The baselines, which only count an ancestor's descendants."""

import numpy as np

from cldfasr._util.errors import InputError, suggestion
from cldfasr.characters.matrix import Cells
from cldfasr.io.tables import column_key
from cldfasr.lexicon.model import Lexicon
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.states import Scorer, concept_by_concept
from cldfasr.trees.expert import column_paths
from cldfasr.trees.forest import Forest


def frequency(data: WordsOnTrees) -> Scorer:
    """The class or classes found in most descendants."""
    characters, forest = data.characters, data.forest

    def scores(concept: int) -> np.ndarray:
        counts = descendants_with(characters.cells[concept], forest)[forest.summary.inner]
        return np.where(counts > 0, counts, -np.inf)

    return Scorer(concept_by_concept(scores), "descendants with the class")


def subfamily(data: WordsOnTrees, subfamilies: str | None = None) -> Scorer:
    """Every class found in at least two sub-families.

    `subfamilies` is the languages' column that names them. For an ancestor that does not span two
    of them, they are its daughters in the summary tree.
    """
    characters, forest = data.characters, data.forest
    subfamily_of = _subfamilies(data.lexicon, subfamilies)
    tree, names = forest.summary, np.array(subfamily_of, dtype=str)
    groups = [names == name for name in sorted(set(subfamily_of) - {""})]
    spanned = np.zeros(len(tree), dtype=int)
    for group in groups:
        spanned += (
            tree.subtree_sums(np.isin(np.arange(len(tree)), forest.tip_of_language[group])) > 0
        )

    def scores(concept: int) -> np.ndarray:
        cells = characters.cells[concept]
        counts = np.zeros((len(tree), cells.class_count))
        np.add.at(counts, tree.parent[:-1], descendants_with(cells, forest)[:-1] > 0)
        if groups:
            named = np.sum([descendants_with(cells, forest, group) > 0 for group in groups], axis=0)
            counts[spanned > 1] = named[spanned > 1]
        return np.where(counts > 0, counts, -np.inf)[tree.inner]

    return Scorer(
        concept_by_concept(scores),
        "sub-families with the class",
        select=lambda counts, _: counts >= 2,
    )


def descendants_with(cells: Cells, forest: Forest, among: np.ndarray | bool = True) -> np.ndarray:
    """Nodes of the summary tree by classes: how many languages below have the class."""
    sizes = np.diff(cells.start)
    has = np.zeros((len(forest.summary), cells.class_count), dtype=np.int32)
    counted = np.repeat(np.broadcast_to(among, sizes.shape), sizes)
    has[np.repeat(forest.tip_of_language, sizes), cells.classes] = counted
    return forest.summary.subtree_sums(has)


def _subfamilies(lexicon: Lexicon, wanted: str | None) -> list[str]:
    """Each language's, from the column named or from one called Subfamily."""
    columns = list(lexicon.languages[0].columns)
    for column in columns:
        if column_key(column) == column_key(wanted or "Subfamily"):
            return ["".join(path) for path in column_paths(lexicon.languages, [column]).values()]
    if wanted:
        raise InputError(
            f"The languages of {lexicon.origin.location} have no column {wanted!r}. "
            + (suggestion(wanted, columns) if columns else "Add it.")
        )
    return []
