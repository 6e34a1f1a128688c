"""Bayesian trees, and how far the run that samples them has come."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from cldfasr._util.errors import InputError
from cldfasr.io.folder import replacing
from cldfasr.io.metadata import METADATA
from cldfasr.io.provenance import Credits, Run
from cldfasr.io.writer import Writer
from cldfasr.lexicon.model import Language
from cldfasr.phylogeny.convergence import Convergence
from cldfasr.phylogeny.posterior import MODEL
from cldfasr.phylogeny.summary import SampledTrees
from cldfasr.report import plots
from cldfasr.results.base import Result, Stored, content_of_languages
from cldfasr.results.clades import Clades
from cldfasr.results.tree_tables import (
    content_of_tree,
    read_sample,
    read_tree,
    read_unit,
    write_tree,
)
from cldfasr.trees.dates import NodeAge
from cldfasr.trees.expert import Experts
from cldfasr.trees.groups import Groups
from cldfasr.trees.newick import format_newick


@dataclass(frozen=True, eq=False, repr=False)
class Phylogeny(Result):
    taxa: list[Language]
    model: str  # as MrBayes reads it
    run: Run
    trees: SampledTrees | None = None  # None where MrBayes's files were only written
    metadata: Path | None = None  # of the dataset that holds the trees
    script: Path | None = None  # the file to give to MrBayes

    command = "asr.phylogeny"

    def __repr__(self) -> str:
        return f"<Phylogeny of {self.run.origins[0].name}: {len(self.taxa):,} languages>"

    @property
    def languages(self) -> list[str]:
        return [language.id for language in self.taxa]

    @property
    def generations(self) -> int | None:
        return self.trees.generations if self.trees else None

    @property
    def convergence(self) -> Convergence | None:
        return self.trees.convergence if self.trees else None

    @property
    def ages(self) -> dict[str, NodeAge]:
        """By the ID of each language and ancestor, such as "root"."""
        return {node.id: node.age for node in self._sampled.nodes if node.age}

    def plot(self, output: str | Path | None = None) -> Any:
        """The summary tree with its ages and their intervals, as a matplotlib Figure."""
        if not self.ages:
            raise InputError("These trees have no ages yet. Repeat their command to add them.")
        trees = self._sampled
        return plots.dated_tree(trees.summary, trees.nodes, trees.unit, output)

    @property
    def newick(self) -> str:
        return format_newick(self._sampled.summary)

    @property
    def clades(self) -> Clades:
        groups = Groups(self.taxa, Experts.of(self.taxa).groups)
        return Clades(self._sampled.summary, self._sampled.nodes, self.taxa, groups)

    def to_cldf(
        self,
        folder: str | Path,
        *,
        title: str | None = None,
        citation: str | None = None,
        license: str | None = None,
    ) -> Path:
        """Write a CLDF dataset of the trees, and return the path of its metadata."""
        trees = self._sampled
        with replacing(folder, self.run.files) as staging:
            writer = Writer(staging)
            write_tree(writer, self.taxa, trees.summary, trees.nodes, trees.sample, trees.unit)
            writer.medium("model", MODEL, "text/plain").write_bytes(self.model.encode())
            self._finish(writer, Credits(title, citation, license), "Generic")
        return Path(folder) / METADATA

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        (tree, nodes, _), facts = read_tree(stored), stored.facts
        convergence = _convergence(facts["convergence"], facts.get("diagnostics"))
        rest = read_sample(stored), read_unit(stored), facts["generations"], convergence
        taxa, metadata = list(stored.languages.values()), stored.folder / METADATA
        return cls(taxa, stored.text(MODEL), stored.run, SampledTrees(tree, nodes, *rest), metadata)

    @property
    def _sampled(self) -> SampledTrees:
        if not self.trees:
            raise InputError(
                "MrBayes has not run yet, so there are no trees. Leave out write_only."
            )
        return self.trees

    def _facts(self) -> dict[str, object]:
        if not (convergence := self.convergence):
            return {}
        return {
            "generations": self.generations,
            "converged": convergence.converged,
            "convergence": [text for _, text in convergence.checks()],
            # As text, since JSON has no infinity.
            "diagnostics": asdict(convergence)
            | {"psrf": {k: str(x) for k, x in convergence.psrf.items()}},
        }

    def _content(self) -> tuple:
        trees = self.trees and content_of_tree(
            self.trees.summary, self.trees.nodes, self.trees.sample
        )
        return content_of_languages(self.taxa), self.model, trees, self.trees and self.trees.unit


def _convergence(checks: Sequence[str], figures: dict | None) -> Convergence:
    """Format 1 has only the worst figures, in the texts of its three checks."""
    if figures is None:
        worst = [re.findall(r" (\S+?)(?:, of (.*))? \(at", text)[0] for text in checks]
        (deviation, _), (ess, slowest), (psrf, widest) = worst
        return Convergence(float(deviation), {slowest: float(ess)}, {widest: float(psrf)})
    psrf_of = {name: float(value) for name, value in figures["psrf"].items()}
    return Convergence(figures["split_deviation"], figures["ess"], psrf_of)
