"""Bayesian trees, by our own sampler or by MrBayes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cldfasr._util.errors import check_at_least, no_effect
from cldfasr.distances.detection import Detection
from cldfasr.io.folder import check_writable
from cldfasr.io.provenance import Run, recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny.ages import Ages
from cldfasr.phylogeny.constraints import constrain
from cldfasr.phylogeny.posterior import Sampling
from cldfasr.phylogeny.sampling import choose_engine
from cldfasr.phylogeny.summary import SAMPLE_SIZE, SampledTrees
from cldfasr.results.phylogeny import Phylogeny
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import TreeChoice
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec

RESULT = "cldf"


def sample_trees(
    source: Source,
    output: str | Path,
    constraints: TreeSpec | None = None,
    ages: Ages | None = None,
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
    detect_cognates: bool = False,
    transcription: str = "auto",
    tree_name: str | None = None,
    tip_map: TipMap | None = None,
    classification: TreeSpec | None = None,
    groups: GroupTable | None = None,
    clade: Names = None,
    gold: str | None = None,
    engine: str | None = None,
    generations: int | None = None,
    time_limit: float | None = None,
    prior_only: bool = False,
    as_mrbayes: bool = False,
    sample_every: int | None = None,
    runs: int = 2,
    chains: int | None = None,
    burnin: float = 0.25,
    max_trees: int | None = SAMPLE_SIZE,
    seed: int = 0,
    mb: str | None = None,
    write_only: bool = False,
    read_only: bool = False,
    title: str | None = None,
    citation: str | None = None,
    license: str | None = None,
    workers: int | None = None,
) -> Phylogeny:
    """Infer a summary tree and a sample, and write them to `output`/cldf.

    The runs go on until they converge, or for `time_limit` minutes, and a second call goes on from
    their checkpoint. `constraints` is a tree or Glottolog's classification. The keywords are the
    options of `asr.phylogeny`.
    """
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    choice = TreeChoice(
        constraints,
        tree_name=tree_name,
        tip_map=tip_map,
        classification=classification,
        groups=groups,
        clade=clade,
    )
    detection = Detection(detect_cognates, transcription)
    sampling = Sampling(
        generations=generations, sample_every=sample_every, runs=runs, chains=chains,
        time_limit=time_limit, prior_only=prior_only, as_mrbayes=as_mrbayes, burnin=burnin,
        seed=seed,
    )  # fmt: skip
    chosen = choose_engine(engine, Path(output), sampling, mb, write_only, read_only, workers)
    check_at_least(1, max_trees=max_trees, workers=workers)
    work, folder = Path(output) / chosen.folder, Path(output) / RESULT
    if write_only and (title or citation or license):
        raise no_effect("title" if title else "citation" if citation else "license", "--read-only")
    check_writable(folder)
    check_writable(work)

    selected = selection.of(load_lexicon(source, reading, choice.tips), gold)
    known = constrain(detection.coded(selected, ref, workers), choice, ages)
    model, found = chosen.sampled(work, known)

    own = {"gold": gold, "engine": chosen.name, "max_trees": max_trees, **vars(sampling)}
    options, lexicon = recorded(reading, selection, choice, detection, **own), known.selected.used
    kind = "Prior" if prior_only else "Bayesian"
    name = f"{kind} trees of the languages of {lexicon.origin.name}"
    notes = [*known.selected.notes, *(found.notes if found else ())]
    run = Run(name, [lexicon.origin, *known.origins], options, notes)
    script = work / chosen.script if chosen.script else None
    if not found:
        return Phylogeny(lexicon.languages, model, run, script=script)
    trees = SampledTrees.of(found, known.groups, bool(known.priors.ages), max_trees)
    result = Phylogeny(lexicon.languages, model, run, trees, script=script)
    metadata = result.to_cldf(folder, title=title, citation=citation, license=license)
    return replace(result, metadata=metadata)
