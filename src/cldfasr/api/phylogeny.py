"""Reference trees as Jäger & List (2018) made them: MrBayes on the binary matrix."""

import itertools
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from cldfasr._util.errors import InputError
from cldfasr._util.progress import announce
from cldfasr.api.evidence import gather
from cldfasr.api.options import Options
from cldfasr.characters.exports import SymbolMatrix, data_block, safe_names, write_taxa
from cldfasr.characters.matrix import Characters
from cldfasr.io.folder import check_writable, replacing
from cldfasr.io.text import read_bytes
from cldfasr.io.writer import Writer
from cldfasr.lexicon.load import Source
from cldfasr.lexicon.model import Lexicon
from cldfasr.phylogeny import mrbayes
from cldfasr.phylogeny.ages import Ages
from cldfasr.phylogeny.constraints import Constraints, constrain
from cldfasr.phylogeny.convergence import Convergence
from cldfasr.phylogeny.mrbayes import Chains, Posterior
from cldfasr.phylogeny.mrbayes_model import block, model_commands
from cldfasr.results.languages import write_languages
from cldfasr.trees.ancestors import described_nodes
from cldfasr.trees.clades import clade_support, most_credible
from cldfasr.trees.newick import format_newick
from cldfasr.trees.source import TreeSpec, spread
from cldfasr.trees.tree import Tree

WORK, RESULT = "mrbayes", "cldf"


@dataclass(frozen=True, kw_only=True)
class PhylogenyOptions(Options, Chains):
    burnin: float = 0.25
    max_trees: int | None = 100
    mb: str = "mb"
    write_only: bool = False
    read_only: bool = False

    def __post_init__(self) -> None:
        Options.__post_init__(self)
        Chains.__post_init__(self)
        if self.write_only and self.read_only:
            raise InputError("--write-only and --read-only exclude each other. Give one.")
        if not self.burnin >= 0 or (self.max_trees is not None and self.max_trees < 1):
            raise InputError("The burn-in cannot be negative, and at least one tree is needed.")


@dataclass(frozen=True)
class Phylogeny:
    script: Path  # the file to give to MrBayes
    languages: list[str]
    characters: int
    notes: list[str]
    # The rest is None where the files were only written.
    metadata: Path | None = None
    convergence: Convergence | None = None
    generations: int | None = None


def sample_trees(
    source: Source,
    output: str | Path,
    constraints: TreeSpec | None = None,
    ages: Ages | None = None,
    **options: Any,
) -> Phylogeny:
    """Infer a summary tree and a sample with MrBayes, and write them to `output`/cldf.

    MrBayes works in `output`/mrbayes, and a second call goes on from its checkpoint. `constraints`
    is a tree or Glottolog's classification. `options` are the fields of `PhylogenyOptions`.
    """
    chosen, work = PhylogenyOptions(**options), Path(output) / WORK
    check_writable(Path(output) / RESULT)
    check_writable(work)
    evidence = gather(source, chosen)
    known = constrain(evidence, constraints, ages, chosen)
    lexicon = evidence.lexicon.with_languages(known.languages)
    characters, notes = Characters.of(lexicon), evidence.notes + known.notes
    done = mrbayes.checkpoint(work)[0]
    must_run = not (chosen.write_only or chosen.read_only) and done < chosen.end
    program = mrbayes.find_program(chosen.mb) if must_run else []
    _set_up(work, characters, known, chosen)
    started = (work / mrbayes.SCRIPT, known.languages, characters.class_count, notes)
    if chosen.write_only:
        mrbayes.write_script(work, chosen, chosen.seed)
        return Phylogeny(*started)
    if must_run:
        announce(f"MrBayes runs from generation {done:,} to {chosen.end:,}. Ctrl-C pauses it.")
        mrbayes.run(work, program, chosen, chosen.seed)
    language_of = dict(zip(safe_names(known.languages), known.languages, strict=True))
    is_dated = bool(known.priors.ages)
    posterior = mrbayes.read_posterior(work, chosen.runs, chosen.burnin, language_of, is_dated)
    convergence = Convergence.of(posterior.trees, posterior.traces)
    run = _provenance(chosen, posterior, convergence, notes)
    metadata = _write(Path(output), lexicon, known, posterior, chosen.max_trees, run)
    return Phylogeny(*started, metadata, convergence, posterior.generations)


def _set_up(
    work: Path, characters: Characters, known: Constraints, chosen: PhylogenyOptions
) -> None:
    """Write the model, unless MrBayes has already worked on it."""
    matrix, path = SymbolMatrix.binary(characters), work / mrbayes.MODEL
    commands = [*model_commands(matrix.taxa, known.priors), chosen.command()]
    model = data_block(matrix, "restriction") + block(commands)
    if chosen.read_only and not mrbayes.has_samples(work):
        raise InputError(f"{work} has no samples yet. Run `mb {mrbayes.SCRIPT}` in it first.")
    if path.exists() and read_bytes(path).split() == model.encode().split():
        return
    if mrbayes.checkpoint(work)[0] or chosen.read_only:
        raise InputError(
            f"{work} holds a run with other data, constraints, ages or chains. Give the options "
            "that it was started with, or another folder."
        )
    with replacing(work) as staging:
        (staging / mrbayes.MODEL).write_text(model, encoding="ascii")
        write_taxa(staging, characters.languages)


def _provenance(
    chosen: PhylogenyOptions, posterior: Posterior, convergence: Convergence, notes: list[str]
) -> dict[str, object]:
    unrecorded = ("mb", "write_only", "read_only")
    options = {key: x for key, x in chosen.as_provenance().items() if key not in unrecorded}
    return {
        "command": "asr.phylogeny",
        "options": options | {f.name: getattr(chosen, f.name) for f in fields(Chains)},
        "generations": posterior.generations,
        "converged": convergence.converged,
        "convergence": [text for _, text in convergence.checks()],
        "notes": notes,
    }


def _write(
    output: Path,
    lexicon: Lexicon,
    known: Constraints,
    posterior: Posterior,
    sample_size: int | None,
    run: dict[str, object],
) -> Path:
    trees = list(itertools.chain(*posterior.trees))
    summary = most_credible(trees).sorted()
    nodes = described_nodes(summary, lexicon.languages, clade_support(summary, trees))
    origins = [lexicon.origin, *known.origins]
    with replacing(output / RESULT, [file for o in origins for file in o.files]) as staging:
        writer = Writer(staging)
        ids = write_languages(writer, lexicon.languages, summary, nodes)
        id_of = {summary.labels[tip]: ids[tip] for tip in summary.tips}

        def newick(tree: Tree) -> str:
            return format_newick(tree, [id_of.get(label, "") for label in tree.labels])

        sample = [newick(tree) for tree in spread(trees, sample_size or len(trees))]
        writer.trees(
            format_newick(summary, ids), sample, "years" if known.priors.ages else "change"
        )
        model = writer.medium("model", mrbayes.MODEL, "text/plain")
        model.write_bytes(read_bytes(output / WORK / mrbayes.MODEL))
        title = f"Bayesian trees of the languages of {lexicon.origin.name}"
        return output / RESULT / writer.finish("Generic", title, origins, run).name
