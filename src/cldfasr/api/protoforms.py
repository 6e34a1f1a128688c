"""What did the ancestors' words sound like?"""

from collections.abc import Mapping

from cldfasr.api.reconstruct import reconstruct
from cldfasr.lexicon.load import Source
from cldfasr.lexicon.selection import Names
from cldfasr.reconstruction.methods import NEGLIGIBLE, Costs
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import Ages
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec


def protoforms(
    source: Source,
    tree: TreeSpec | None = None,
    method: str = "auto",
    *,
    learn_from: str | None = None,
    keep_alignments: bool = False,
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
    coding: str = "binary",
    min_probability: float = NEGLIGIBLE,
    gold: str | None = None,
    node: Names = None,
    seed: int = 0,
    workers: int | None = None,
) -> Reconstruction:
    """`reconstruct`, with the forms of the sets and the sound laws in the result's `protoforms`.

    `learn_from` names a language whose forms are taken as known. Its form is then predicted for
    every set that lacks one. With `keep_alignments`, the wordlist's own are not improved.

    >>> from cldfasr import EXAMPLE
    >>> protoforms(EXAMPLE, gold="Latin").protoforms.of("luna")[0].form
    'luna'
    """
    return reconstruct(**locals(), protoforms=True)
