"""A wordlist as CLDF, or its cognates in the formats of other programs."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cldfasr._util.choices import MATRIX_FORMATS
from cldfasr._util.errors import check_choice, no_effect
from cldfasr.distances.detection import Detection
from cldfasr.io.folder import check_writable
from cldfasr.io.provenance import recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny.inference import words_on_trees
from cldfasr.results.export import Export, MatrixCoding, write_matrix_folder, write_wordlist
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import Ages, TreeChoice
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec


def export(
    source: Source,
    output: str | Path,
    format: str = "nexus",
    tree: TreeSpec | None = None,
    max_states: int | None = None,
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
    coding: str = "binary",
    ascertainment: bool = False,
    gold: str | None = None,
    workers: int | None = None,
) -> Export:
    """Write a matrix with tables of its taxa and characters, or a CLDF Wordlist, to `output`.

    With `tree`, only its languages are written, and the trees too. `ascertainment` adds the
    columns of zeros that BEAST wants.
    """
    check_choice("format", format, MATRIX_FORMATS)
    check_writable(output)
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    choice = TreeChoice(
        tree, sample, tree_name, burnin, max_trees, infer_tree, tip_map,
        classification, groups, clade, outgroup, rooting, related, keep_outgroup, ages,
    )  # fmt: skip
    detection = Detection(detect_cognates, transcription)
    matrix, is_wordlist = MatrixCoding(coding, ascertainment, max_states), format == "cldf"
    if is_wordlist:
        selection = replace(selection, keep_proto=True)  # A conversion loses no language.
        for option in recorded(matrix):
            raise no_effect(option, "the format of a matrix")

    selected = selection.of(load_lexicon(source, reading, choice.tips), gold)
    has_trees = choice.names_trees or bool(recorded(choice) or classification)
    if has_trees or recorded(detection) or not is_wordlist:
        selected = detection.coded(selected, ref, workers)
    follow_groups = bool(groups or classification)
    data = (
        words_on_trees(selected, choice, source, follow_groups, 0, workers) if has_trees else None
    )
    if is_wordlist:
        options = recorded(reading, selection, choice, detection, gold=gold)
        return write_wordlist(output, selected, data, options)
    return write_matrix_folder(output, format, matrix, selected, data)
