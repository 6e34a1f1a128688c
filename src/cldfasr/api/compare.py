"""How well does a tree agree with an expert classification?"""

from cldfasr._util.errors import check_at_least
from cldfasr.lexicon.load import Source
from cldfasr.results.tree import DistanceTree
from cldfasr.trees.comparison import (
    TreeComparison,
    compared,
    languages_of,
)
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec, read_trees


def compare_tree(
    tree: TreeSpec,
    classification: TreeSpec,
    *,
    dataset: Source | None = None,
    tip_map: TipMap | None = None,
    tree_name: str | None = None,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> TreeComparison:
    """The generalized quartet distance, and each family's F-score.

    `classification` is a column of the languages, Glottolog's classification.nex, or another tree.
    The languages are those of `dataset`, or else those that come with the tree.

    >>> compare_tree("((a,b),(c,d),e);", "((a,b),(c,d,e));").gqd
    0.0
    """
    check_at_least(1, samples=samples)
    source = read_trees(tree)
    source = source.named(tree_name) if tree_name else source
    own = tree.distances.matrix.lexicon if isinstance(tree, DistanceTree) else None
    languages = languages_of(source, own if dataset is None else dataset)
    return compared(source, languages, classification, tip_map, samples, seed, workers)
