"""Bayesian trees on the model of Jäger & List (2018), by our own sampler or by MrBayes."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from cldfasr._util.choices import ENGINES
from cldfasr._util.errors import InputError, check_choice, no_effect
from cldfasr._util.progress import announce
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.exports import SymbolMatrix, data_block, safe_names
from cldfasr.phylogeny import mrbayes
from cldfasr.phylogeny.constraints import Constraints
from cldfasr.phylogeny.inference import words_on_trees
from cldfasr.phylogeny.mrbayes_model import block, model_commands
from cldfasr.phylogeny.posterior import Posterior, Sampling, exclusive, set_up
from cldfasr.phylogeny.sampler import runs, store
from cldfasr.phylogeny.sampler.plan import Plan
from cldfasr.phylogeny.sampler.start import clock_distances
from cldfasr.trees.given import TreeChoice


@dataclass(frozen=True)
class Native:
    sampling: Sampling
    workers: int | None = None

    name: ClassVar[str] = "native"
    folder: ClassVar[str] = "chains"
    script: ClassVar[str] = ""

    def sampled(self, work: Path, known: Constraints) -> tuple[str, Posterior]:
        """The model, and what the runs have sampled since they first started in this folder."""
        characters, model = cognate_characters(known.selected.used), model_text(known)
        plan = Plan.of(characters, known.priors, self.sampling)

        def distances() -> np.ndarray:
            choice = TreeChoice(infer_tree=True, related=True)
            found = words_on_trees(known.selected, choice, workers=self.workers)
            return clock_distances(found.forest.summary, plan.languages)

        set_up(work, model, characters.languages, (work / store.CHECKPOINT).exists())
        with exclusive(work):
            return model, runs.sample(plan, work, distances, self.workers)


@dataclass(frozen=True)
class MrBayes:
    sampling: Sampling
    command: str = "mb"
    write_only: bool = False
    read_only: bool = False

    name: ClassVar[str] = "mrbayes"
    folder: ClassVar[str] = "mrbayes"
    script: ClassVar[str] = mrbayes.SCRIPT

    def __post_init__(self) -> None:
        if self.write_only and self.read_only:
            raise InputError("--write-only and --read-only exclude each other. Give one.")
        if self.sampling.time_limit is not None:
            raise no_effect("time_limit", "--engine native")
        if self.sampling.as_mrbayes:
            raise no_effect("as_mrbayes", "--engine native")
        mrbayes.Chains.of(self.sampling)

    def sampled(self, work: Path, known: Constraints) -> tuple[str, Posterior | None]:
        """From the checkpoint to the end of the chains."""
        chains, seed, ids = mrbayes.Chains.of(self.sampling), self.sampling.seed, known.selected.ids
        if self.read_only and not mrbayes.has_samples(work):
            raise InputError(f"{work} has no samples yet. Run `mb {self.script}` in it first.")
        model, done = model_text(known, chains.command()), mrbayes.checkpoint(work)[0]
        is_to_run = done < chains.end and not (self.write_only or self.read_only)
        program = mrbayes.find_program(self.command) if is_to_run else []
        set_up(work, model, ids, bool(done) or self.read_only)
        if self.write_only:
            mrbayes.write_script(work, chains, seed)
            return model, None
        if program:
            announce(f"MrBayes runs from generation {done:,} to {chains.end:,}. Ctrl-C pauses it.")
            mrbayes.run(work, program, chains, seed)
        language_of = dict(zip(safe_names(ids), ids, strict=True))
        return model, mrbayes.read_posterior(work, self.sampling, language_of)


def choose_engine(
    name: str | None,
    output: Path,
    sampling: Sampling,
    mb: str | None,
    write_only: bool,
    read_only: bool,
    workers: int | None,
) -> Native | MrBayes:
    """Without a name, MrBayes is chosen by an option of its own, or by its run in `output`."""
    is_heated = (sampling.chains or 1) > 1
    own = {"mb": mb, "write_only": write_only, "read_only": read_only, "chains": is_heated}
    given = [option for option, value in own.items() if value]
    if name is not None:
        check_choice("engine", name, ENGINES)
    if name == Native.name and given:
        raise no_effect(given[0], f"--engine {MrBayes.name}")
    is_free = name is None and not (output / Native.folder).exists()
    if given or name == MrBayes.name or (is_free and mrbayes.has_samples(output / MrBayes.folder)):
        return MrBayes(sampling, mb or "mb", write_only, read_only)
    return Native(sampling, workers)


def model_text(known: Constraints, *more: str) -> str:
    """The data and the priors, in MrBayes's language."""
    matrix = SymbolMatrix.binary(cognate_characters(known.selected.used))
    commands = [*model_commands(matrix.taxa, known.priors), *more]
    return data_block(matrix, "restriction") + block(commands)
