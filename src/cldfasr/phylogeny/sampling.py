"""Bayesian trees as Jäger & List (2018) made them: MrBayes on the binary matrix."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cldfasr._util.errors import InputError
from cldfasr._util.progress import announce
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.exports import SymbolMatrix, data_block, safe_names, write_taxa
from cldfasr.io.folder import replacing
from cldfasr.io.text import read_bytes
from cldfasr.phylogeny import mrbayes
from cldfasr.phylogeny.constraints import Constraints
from cldfasr.phylogeny.convergence import Convergence
from cldfasr.phylogeny.mrbayes import Chains
from cldfasr.phylogeny.mrbayes_model import block, model_commands
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.clades import clade_support, most_credible
from cldfasr.trees.source import spread
from cldfasr.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class SampledTrees:
    summary: Tree
    nodes: list[Node]
    sample: Sequence[Tree]
    unit: str
    generations: int
    convergence: Convergence


@dataclass(frozen=True, eq=False)
class Sampler:
    work: Path  # MrBayes's folder
    known: Constraints
    chains: Chains
    seed: int

    def set_up(self, must_exist: bool = False) -> str:
        """Write the model, unless MrBayes has already worked on it, and return it."""
        work, characters = self.work, cognate_characters(self.known.selected.used)
        matrix, path = SymbolMatrix.binary(characters), work / mrbayes.MODEL
        commands = [*model_commands(matrix.taxa, self.known.priors), self.chains.command()]
        model = data_block(matrix, "restriction") + block(commands)
        if must_exist and not mrbayes.has_samples(work):
            raise InputError(f"{work} has no samples yet. Run `mb {mrbayes.SCRIPT}` in it first.")
        if path.exists() and read_bytes(path).split() == model.encode().split():
            return model
        if mrbayes.checkpoint(work)[0] or must_exist:
            raise InputError(
                f"{work} holds a run with other data, constraints, ages or chains. Give the "
                "options that it was started with, or another folder."
            )
        with replacing(work) as staging:
            (staging / mrbayes.MODEL).write_text(model, encoding="ascii")
            write_taxa(staging, characters.languages)
        return model

    def write_script(self) -> str:
        model = self.set_up()
        mrbayes.write_script(self.work, self.chains, self.seed)
        return model

    def run(self, command: str) -> str:
        """From the checkpoint to the end of the chains."""
        done, end = mrbayes.checkpoint(self.work)[0], self.chains.end
        program = mrbayes.find_program(command) if done < end else []
        model = self.set_up()
        if program:
            announce(f"MrBayes runs from generation {done:,} to {end:,}. Ctrl-C pauses it.")
            mrbayes.run(self.work, program, self.chains, self.seed)
        return model

    def trees(self, burnin: float, sample_size: int | None) -> SampledTrees:
        ids, is_dated = self.known.selected.ids, bool(self.known.priors.ages)
        language_of = dict(zip(safe_names(ids), ids, strict=True))
        found = mrbayes.read_posterior(self.work, self.chains.runs, burnin, language_of, is_dated)
        trees = list(itertools.chain(*found.trees))
        summary = most_credible(trees).sorted()
        return SampledTrees(
            summary,
            described_nodes(summary, self.known.groups, clade_support(summary, trees)),
            spread(trees, sample_size or len(trees)),
            "years" if is_dated else "change",
            found.generations,
            Convergence.of(found.trees, found.traces),
        )
