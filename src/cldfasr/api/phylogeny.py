"""Bayesian trees, by MrBayes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from cldfasr._util.errors import InputError, check_at_least, no_effect
from cldfasr.distances.detection import Detection
from cldfasr.io.folder import check_writable
from cldfasr.io.provenance import Run, recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny import mrbayes
from cldfasr.phylogeny.ages import Ages
from cldfasr.phylogeny.constraints import constrain
from cldfasr.phylogeny.sampling import Sampler
from cldfasr.results.phylogeny import Phylogeny
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import TreeChoice
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec

WORK, RESULT = "mrbayes", "cldf"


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
    generations: int = 2_000_000,
    sample_every: int = 500,
    runs: int = 2,
    chains: int = 4,
    burnin: float = 0.25,
    max_trees: int | None = 100,
    seed: int = 0,
    mb: str = "mb",
    write_only: bool = False,
    read_only: bool = False,
    title: str | None = None,
    citation: str | None = None,
    license: str | None = None,
    workers: int | None = None,
) -> Phylogeny:
    """Infer a summary tree and a sample with MrBayes, and write them to `output`/cldf.

    MrBayes works in `output`/mrbayes, and a second call goes on from its checkpoint. `constraints`
    is a tree or Glottolog's classification. The keywords are the options of `asr.phylogeny`.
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
    lengths = mrbayes.Chains(
        generations=generations, sample_every=sample_every, runs=runs, chains=chains
    )
    if write_only and read_only:
        raise InputError("--write-only and --read-only exclude each other. Give one.")
    if write_only and (title or citation or license):
        raise no_effect("title" if title else "citation" if citation else "license", "--read-only")
    check_at_least(0, burnin=burnin, seed=seed)
    check_at_least(1, max_trees=max_trees)
    work, folder = Path(output) / WORK, Path(output) / RESULT
    check_writable(folder)
    check_writable(work)

    selected = selection.of(load_lexicon(source, reading, choice.tips), gold)
    known = constrain(detection.coded(selected, ref, workers), choice, ages)
    sampler = Sampler(work, known, lengths, seed)
    own = {"gold": gold, "burnin": burnin, "max_trees": max_trees, "seed": seed, **vars(lengths)}
    options, lexicon = recorded(reading, selection, choice, detection, **own), known.selected.used
    name = f"Bayesian trees of the languages of {lexicon.origin.name}"
    run = Run(name, [lexicon.origin, *known.origins], options, [*known.selected.notes])
    script = work / mrbayes.SCRIPT
    if write_only:
        return Phylogeny(lexicon.languages, sampler.write_script(), run, script=script)
    model = sampler.set_up(must_exist=True) if read_only else sampler.run(mb)
    result = Phylogeny(lexicon.languages, model, run, sampler.trees(burnin, max_trees))
    metadata = result.to_cldf(folder, title=title, citation=citation, license=license)
    return replace(result, metadata=metadata, script=script)
