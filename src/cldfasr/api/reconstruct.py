"""Which words did the ancestors use?"""

from collections.abc import Mapping

from cldfasr._util.choices import BAYES
from cldfasr._util.errors import check_at_least, no_effect
from cldfasr._util.overheads import without_overheads
from cldfasr.distances.detection import Detection
from cldfasr.io.provenance import Run, recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny.inference import words_on_trees
from cldfasr.reconstruction.gold import Gold
from cldfasr.reconstruction.history import run_method
from cldfasr.reconstruction.methods import NEGLIGIBLE, Costs, MethodSettings, find_method
from cldfasr.reconstruction.protoforms.run import with_protoforms
from cldfasr.reconstruction.protoforms.teacher import Teacher
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import Ages, TreeChoice
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec


@without_overheads()
def reconstruct(
    source: Source,
    tree: TreeSpec | None = None,
    method: str = "auto",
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
    coding: str = "binary",
    min_probability: float = NEGLIGIBLE,
    protoforms: bool = False,
    learn_from: str | None = None,
    keep_alignments: bool = False,
    gold: str | None = None,
    node: Names = None,
    seed: int = 0,
    workers: int | None = None,
) -> Reconstruction:
    """Reconstruct the cognate classes of every ancestor, for every concept.

    `source` is a path, URL or dataset ID, a pycldf Dataset, a LingPy Wordlist, a DataFrame or a
    list of dictionaries. `tree` is a tree file, a CLDF dataset with trees, or a Newick string;
    without it a tree is inferred, and with "bayes" a Bayesian sample. The keywords are the options
    of `asr.reconstruct`. Raises `InputError` on input that it cannot use.

    >>> from cldfasr import EXAMPLE
    >>> result = reconstruct(EXAMPLE, method="sankoff", exclude_languages="Latin")
    >>> [state.cognateset for state in result.selected(["Spanish", "Portuguese"], "eat")]
    ['comedere']
    """
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    is_bayes = isinstance(tree, str) and tree == BAYES
    choice = TreeChoice(
        None if is_bayes else tree, sample, tree_name, burnin, max_trees, infer_tree, tip_map,
        classification, groups, clade, outgroup, rooting, related, keep_outgroup, ages,
    )  # fmt: skip
    detection, chosen = Detection(detect_cognates, transcription), find_method(method, coding)
    settings = MethodSettings(
        ascertainment, gain_cost, loss_cost, costs, subfamilies, min_probability
    )
    settings.check(chosen)
    check_at_least(0, seed=seed)
    if keep_alignments and not protoforms:
        raise no_effect("keep_alignments", "--protoforms")

    selected = selection.of(load_lexicon(source, reading, choice.tips), gold)
    selected = detection.coded(selected, ref, workers)
    if teacher := Teacher.of(selected, learn_from, node, protoforms):
        selected = teacher.out_of(selected)
    if is_bayes:
        from cldfasr.phylogeny.bayes import words_on_sampled_trees  # No other run needs it.

        data = words_on_sampled_trees(selected, choice, seed, workers)
    else:
        data = words_on_trees(
            selected,
            choice,
            source,
            chosen.follows_groups,
            seed,
            workers,
            transcription=transcription,
        )
    held_out = Gold.of(selected, data, None if teacher and teacher.node else node)
    history = run_method(data, chosen, settings, workers)
    forms, notes = None, list[str]()
    if protoforms:
        how = teacher, held_out, keep_alignments, seed, workers
        history, forms, notes = with_protoforms(history, selected, data, *how)

    options = recorded(
        reading, selection, choice, detection, settings, gold=gold, node=node, seed=seed
    )
    options |= recorded(protoforms=protoforms or None, learn_from=learn_from)
    options |= recorded(keep_alignments=keep_alignments or None)
    origins = [data.lexicon.origin, *data.origins]
    run = Run(
        f"Ancestral words reconstructed from {origins[0].name}",
        origins,
        options,
        [*data.notes, *notes],
    )
    scores = held_out.scores(history, seed) if held_out else None
    return Reconstruction(history, run, data.groups, data.unit, scores, forms)
