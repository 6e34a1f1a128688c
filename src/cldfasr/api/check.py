"""What do a wordlist and its trees hold, before a long run?"""

from collections.abc import Mapping

from cldfasr.distances.detection import Detection
from cldfasr.io.provenance import recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny.inference import words_on_trees
from cldfasr.results.check import Check
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import Ages, TreeChoice
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec


def check(
    source: Source,
    tree: TreeSpec | None = None,
    *,
    ref: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    languages_in: str | None = None,
    keep_columns: Names = None,
    languages: Names = None,
    exclude_languages: Names = None,
    concepts: Names = None,
    exclude_concepts: Names = None,
    loans: bool = True,
    doubtful: bool = True,
    keep_proto: bool = False,
    sample: TreeSpec | None = None,
    tree_name: str | None = None,
    burnin: float = 0,
    max_trees: int | None = None,
    infer_tree: bool = False,
    tip_map: TipMap | None = None,
    classification: TreeSpec | None = None,
    groups: GroupTable | None = None,
    clade: Names = None,
    outgroup: Names = None,
    rooting: str = "auto",
    related: bool = False,
    keep_outgroup: bool = False,
    ages: Ages | None = None,
    workers: int | None = None,
) -> Check:
    """Read and match as `reconstruct` would, and count. Nothing is reconstructed or written."""
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    choice = TreeChoice(
        tree, sample, tree_name, burnin, max_trees, infer_tree, tip_map,
        classification, groups, clade, outgroup, rooting, related, keep_outgroup, ages,
    )  # fmt: skip
    selected = selection.of(load_lexicon(source, reading, choice.tips))
    has_trees = choice.names_trees or (selected.lexicon.origin.has_trees and not infer_tree)
    if not (has_trees or recorded(choice) or classification):
        return Check.of(selected)
    coded = selected if has_trees else Detection().coded(selected, ref, workers)
    data = words_on_trees(coded, choice, source, True, workers=workers, fit_lengths=False)
    return Check.of(selected.only(data.forest.languages) if clade else selected, data)
