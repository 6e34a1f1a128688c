"""How well does each method do against a gold language?"""

from collections.abc import Mapping
from functools import cache

from cldfasr._util.errors import InputError
from cldfasr.distances.detection import Detection
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny.inference import WordsOnTrees, words_on_trees
from cldfasr.reconstruction.gold import Gold, scores_of_all_methods
from cldfasr.reconstruction.methods import Costs, MethodSettings
from cldfasr.results.comparison import Comparison
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import Ages, TreeChoice
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec


def evaluate(
    source: Source,
    gold: str,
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
    detect_cognates: bool = False,
    transcription: str = "auto",
    ascertainment: bool = False,
    gain_cost: float = 2.0,
    loss_cost: float = 1.0,
    costs: Costs | None = None,
    subfamilies: str | None = None,
    node: Names = None,
    seed: int = 0,
    workers: int | None = None,
) -> Comparison:
    """Score each method and coding, on the summary tree and on the sample if there is one.

    The arguments are those of `reconstruct`.
    """
    if not gold:
        raise InputError("An evaluation needs a gold language. Name one with --gold.")
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    choice = TreeChoice(
        tree, sample, tree_name, burnin, max_trees, infer_tree, tip_map,
        classification, groups, clade, outgroup, rooting, related, keep_outgroup, ages,
    )  # fmt: skip
    settings = MethodSettings(ascertainment, gain_cost, loss_cost, costs, subfamilies)

    selected = selection.of(load_lexicon(source, reading, choice.tips), gold)
    selected = Detection(detect_cognates, transcription).coded(selected, ref, workers)

    @cache
    def trees_for(follow_groups: bool) -> tuple[WordsOnTrees, Gold]:
        data = words_on_trees(
            selected, choice, source, follow_groups, seed, workers, transcription=transcription
        )
        held_out = Gold.of(selected, data, node)
        assert held_out
        return data, held_out

    rows = list(scores_of_all_methods(trees_for, settings, seed, workers))
    data, held_out = trees_for(False)
    sizes = len(data.forest.languages), data.characters.class_count
    return Comparison(held_out.name, data.nodes[held_out.node].name, *sizes, rows, [*data.notes])
