"""How well a tree agrees with an expert classification."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cldfasr._util.errors import InputError, some
from cldfasr.io.result_table import ResultTable
from cldfasr.io.tables import column_key
from cldfasr.io.text import read_typed
from cldfasr.lexicon.assemble import read_languages
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder
from cldfasr.trees.expert import column_paths
from cldfasr.trees.families import Family, family_scores, tree_of_paths
from cldfasr.trees.glottolog import Classification, is_classification
from cldfasr.trees.glottolog_release import KEYWORD
from cldfasr.trees.matching import TipMap, glottocode_in
from cldfasr.trees.quartets import quartet_distance
from cldfasr.trees.relabel import relabel
from cldfasr.trees.source import TreeSource, TreeSpec, read_trees
from cldfasr.trees.tree import Tree

WELL_RECOVERED = 0.95


@dataclass(frozen=True)
class TreeComparison:
    gqd: float  # NaN if the classification resolves no quartet
    standard_error: float | None  # None where the GQD is exact
    unresolved: float  # the share of the quartets that the tree leaves open
    quartets: int
    languages: int
    families: list[Family]  # largest first
    notes: list[str]

    def _repr_html_(self) -> str:
        rows = [[x.name, x.size, x.f, x.precision, x.recall] for x in self.families]
        title = f"GQD {self.gqd:.4f}, on {self.languages:,} languages"
        header = ["Family", "Size", "F", "Precision", "Recall"]
        return ResultTable(title, header, rows, self.notes)._repr_html_()

    def recovered(self, min_size: int = 2) -> tuple[int, int]:
        """Of the families of this size or more: how many have F >= 0.95, and how many there are."""
        scores = [family.f for family in self.families if family.size >= min_size]
        return sum(f >= WELL_RECOVERED for f in scores), len(scores)


def compared(
    source: TreeSource,
    languages: Sequence[Language],
    classification: TreeSpec,
    tip_map: TipMap | None,
    samples: int | None,
    seed: int,
    workers: int | None,
) -> TreeComparison:
    found, notes = _matched(source, languages, tip_map)
    on_tree = set(found.tip_labels)
    languages = [language for language in languages if language.id in on_tree]
    expected = expected_tree(classification, languages, notes)
    common = on_tree.intersection(expected.tip_labels)
    if len(common) < 4:
        raise InputError(
            f"{classification} classifies {len(common)} of the tree's languages, and a comparison "
            "needs four. Give the languages, with Glottocodes or a classification, with --dataset."
        )
    if left_out := [language.name for language in languages if language.id not in common]:
        notes.append(f"Left out, as they are not classified: {some(left_out)}.")
    found = found.pruned(common)
    quartets = quartet_distance(found, expected, samples, seed, workers)
    if math.isnan(quartets.distance):
        notes.append("There is no GQD: the classification resolves no set of four languages.")
    counts = quartets.standard_error, quartets.unresolved, quartets.count, len(common)
    return TreeComparison(quartets.distance, *counts, family_scores(found, expected), notes)


def languages_of(source: TreeSource, dataset: Source | None) -> Sequence[Language]:
    """Those of the dataset, or else those that come with the tree."""
    if isinstance(dataset, str | Path) and Path(dataset).name == "languages.csv":
        return read_languages(read_typed(dataset, [["ID"]], "ID"))
    if dataset is not None:
        return load_lexicon(dataset).languages
    if source.taxa:
        return source.taxa
    labels = (source.summary or source.trees[0]).parse().tip_labels
    beside = Path(source.origin.location).with_name("languages.csv")
    if source.origin.files and beside.exists():
        languages = read_languages(read_typed(beside, [["ID"]], "ID"))
        if {language.id for language in languages}.issuperset(labels):
            return languages
    return [Language(label, label, glottocode_in(label)) for label in labels]


def _matched(
    source: TreeSource, languages: Sequence[Language], tip_map: TipMap | None = None
) -> tuple[Tree, list[str]]:
    """The one tree of a source, with language IDs on its tips."""
    where = source.origin.location
    if not source.summary and len(source.trees) > 1:
        raise InputError(
            f"{where} has {len(source.trees)} trees, and a comparison takes one. "
            "Give a summary tree; for TREE, --tree-name chooses one."
        )
    finder, ids = Finder(languages, "language", where), [language.id for language in languages]
    texts = [source.summary or source.trees[0]]
    found = relabel(texts, source.taxa, finder, (), tip_map)
    if len(tips := set(found.trees[0].tip_labels).intersection(ids)) < 4:
        raise InputError(
            f"Only {len(tips)} tips of {where} match the languages ({some(ids, 3)}), and a "
            "comparison needs four. Check the tree, or map its tips to languages with --map."
        )
    return found.trees[0].pruned(tips), found.notes()


def expected_tree(
    classification: TreeSpec, languages: Sequence[Language], notes: list[str]
) -> Tree:
    columns = {column_key(name): name for name in languages[0].columns}
    if isinstance(classification, str):
        names = [columns.get(column_key(name), "") for name in classification.split(",")]
        if all(names):
            return tree_of_paths(column_paths(languages, names))
        is_source = set(classification) & set("(/.") or classification == KEYWORD
        if not (is_source or Path(classification).exists()):
            have = f"The columns are: {some(columns.values(), 20)}." if columns else ""
            raise InputError(
                f"{classification!r} is neither a file nor a column of the languages. "
                + (have or "Give the tree's languages with --dataset.")
            )
    source = read_trees(classification)
    if is_classification(source):
        glottolog = Classification.of(source)
        return tree_of_paths({x.id: glottolog.path(x.glottocode) for x in languages})
    tree, remarks = _matched(source, languages)
    notes += [f"In the classification: {remark}" for remark in remarks]
    return tree
