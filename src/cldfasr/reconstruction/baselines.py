"""The baselines, which only count an ancestor's descendants."""

import numpy as np

from cldfasr._util.errors import InputError, suggestion
from cldfasr.characters.blocks import Block
from cldfasr.io.tables import column_key
from cldfasr.lexicon.model import Lexicon
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.states import Scorer
from cldfasr.trees.expert import column_paths


def frequency(data: WordsOnTrees) -> Scorer:
    """The class or classes found in most descendants."""
    characters, forest = data.characters, data.forest

    def scores(block: Block) -> np.ndarray:
        counts = forest.counts_below(block.has(characters))[forest.summary.inner]
        return np.where(counts > 0, counts, -np.inf)

    return Scorer(scores, "descendants with the class")


def subfamily(data: WordsOnTrees, subfamilies: str | None = None) -> Scorer:
    """Every class found in at least two sub-families.

    `subfamilies` is the languages' column that names them. For an ancestor that does not span two
    of them, they are its daughters in the summary tree.
    """
    characters, forest = data.characters, data.forest
    subfamily_of = _subfamilies(data.lexicon, subfamilies)
    tree, names = forest.summary, np.array(subfamily_of, dtype=str)
    groups = [names == name for name in sorted(set(subfamily_of) - {""})]
    members = np.array(groups, dtype=bool).reshape(-1, len(characters.languages)).T
    spanned = np.count_nonzero(forest.counts_below(members), axis=1)

    def scores(block: Block) -> np.ndarray:
        has = block.has(characters)
        counts = np.zeros((len(tree), has.shape[1]))
        np.add.at(counts, tree.parent[:-1], forest.counts_below(has)[:-1] > 0)
        if groups:
            named = np.sum([forest.counts_below(has & x[:, None]) > 0 for x in groups], axis=0)
            counts[spanned > 1] = named[spanned > 1]
        return np.where(counts > 0, counts, -np.inf)[tree.inner]

    return Scorer(scores, "sub-families with the class", select=lambda counts, _: counts >= 2)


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
