"""The result of a reconstruction, to query and to write."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr.api.methods import baseline_scored
from cldfasr.api.options import Options
from cldfasr.api.plot import plot
from cldfasr.api.problem import Problem
from cldfasr.api.report import add_report
from cldfasr.distances.detection import DETECTION_METHOD
from cldfasr.io.folder import replacing
from cldfasr.io.result_table import ResultTable
from cldfasr.io.writer import Writer
from cldfasr.lexicon.selection import Names, concept_finder, loose
from cldfasr.reconstruction.causes import errors_at
from cldfasr.reconstruction.evaluation import Evaluation
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import Links, lateral_links
from cldfasr.results.ancestral import write_history
from cldfasr.results.lingpy_rows import wordlist_rows
from cldfasr.results.network import grouped, lateral_network
from cldfasr.trees.ancestors import ROOT, Node
from cldfasr.trees.groups import single_name
from cldfasr.trees.newick import format_newick


@dataclass(frozen=True)
class State:
    """One class at one ancestor."""

    node: str
    concept: str
    cognateset: str
    form: str  # the set's root form if the input has one, else a typical reflex
    probability: float | None
    score: float
    selected: bool
    present: bool


@dataclass(frozen=True)
class Event:
    """A gain or loss on the branch above `node`."""

    node: str
    concept: str
    cognateset: str
    kind: str


@dataclass(frozen=True)
class Link:
    """Classes that arose on the branches above both nodes, each as concept and cognate set."""

    one: str
    other: str
    classes: tuple[tuple[str, str], ...]

    @property
    def weight(self) -> int:
        return len(self.classes)


class Reconstruction:
    """An ancestor is named by its ID or name, by a Glottocode, or by two of its languages."""

    def __init__(
        self,
        problem: Problem,
        history: History,
        method: str,
        options: Options,
        evaluation: Evaluation | None,
    ) -> None:
        self.problem, self.history, self.options = problem, history, options
        self.method = method
        self.evaluation = evaluation
        self.parameters = dict(history.parameters)
        self.notes = problem.notes

    def __repr__(self) -> str:
        return (
            f"<Reconstruction of {self.history.lexicon.origin.name} by {self.method}: "
            f"{len(self.languages)} languages, {len(self.ancestors)} ancestors>"
        )

    @property
    def languages(self) -> list[str]:
        return self.history.lexicon.language_ids

    @property
    def ancestors(self) -> list[Node]:
        """From the root down."""
        return [self.history.nodes[node] for node in self.history.forest.summary.inner[::-1]]

    @property
    def newick(self) -> str:
        return format_newick(self.history.forest.summary, [node.id for node in self.history.nodes])

    def ancestor(self, node: Names) -> Node:
        return self.history.nodes[self._node(node)]

    def members(self, node: Names) -> list[str]:
        return self.history.forest.summary.members(self._node(node))

    def states(self, node: Names = ROOT, concept: str | None = None) -> list[State]:
        """The classes worth noting at an ancestor, by concept and then from the best down."""
        history, table = self.history, self.history.states
        rows = self._rows(table.node == self._node(node), table.of_class, concept)
        forms = history.ancestral_forms(rows)[0]
        columns = (column[rows].tolist() for column in table)
        return [
            State(*self._ids(at, k), form, score if history.is_probability else None, score, *flags)
            for form, at, k, score, *flags in zip(forms, *columns, strict=True)
        ]

    def selected(self, node: Names = ROOT, concept: str | None = None) -> list[State]:
        return [state for state in self.states(node, concept) if state.selected]

    def events(self, node: Names = None, concept: str | None = None) -> list[Event]:
        """Gains and losses: all, or those on the branch above an ancestor or a language."""
        table = self.history.events
        on_branch = table.node >= 0 if node is None else table.node == self._node(node, tips=True)
        rows = self._rows(on_branch, table.of_class, concept)
        return [
            Event(*self._ids(at, k), "gain" if is_gain else "loss")
            for at, k, is_gain in zip(*(column[rows].tolist() for column in table), strict=True)
        ]

    def links(self) -> list[Link]:
        """The lateral links, from the heaviest down."""
        return [Link(*link) for link in grouped(self.history, self._links)]

    def network(self) -> Any:
        """A `networkx.Graph` of the tree's branches and the lateral links."""
        return lateral_network(self.history, self._links)

    def to_wordlist(self) -> Any:
        """A `lingpy.Wordlist` of the attested forms and the ancestors' selected classes."""
        from cldfasr._util.quiet_lingpy import lingpy

        return lingpy.Wordlist(wordlist_rows(self.history))

    def plot_concept(
        self, concept: str, output: str | Path | None = None, beside: Any = None
    ) -> Any:
        """The concept on the tree, as a matplotlib Figure; with another result `beside` it."""
        return plot("concept", self, *filter(None, [beside]), concept=concept, output=output)

    def plot_network(self, output: str | Path | None = None, links: int | None = None) -> Any:
        """The heaviest lateral links over the tree."""
        return plot("network", self, links=links, output=output)

    def plot_evaluation(self, output: str | Path | None = None) -> Any:
        """The scores against the gold language, beside those of the frequency baseline."""
        return plot("evaluation", self, output=output)

    def _repr_html_(self) -> str:
        names = {concept.id: concept.name for concept in self.history.lexicon.concepts}
        header = [
            "Concept",
            "Word",
            "Class",
            "Probability" if self.history.is_probability else "Score",
        ]
        rows = [[names[s.concept], s.form, s.cognateset, s.score] for s in self.selected()]
        return ResultTable(f"{repr(self)[1:-1]}. The root's words", header, rows)._repr_html_()

    def to_cldf(
        self, folder: str | Path, links: bool = False, graphml: bool = False, report: bool = True
    ) -> Path:
        """Write a CLDF Wordlist, and return the path of its metadata. MLN always writes links."""
        lateral = self._links if links or graphml or self.method == "mln" else None
        origins = [self.history.lexicon.origin, *self.problem.origins]
        gold, unit = self.problem.gold, self.problem.unit
        errors = errors_at(self.history, gold.node, gold.classes) if gold else None
        with replacing(folder, [file for origin in origins for file in origin.files]) as staging:
            writer = Writer(staging)
            metadata = write_history(
                writer, self.history, origins, self._run(), unit, lateral, graphml, errors
            )
            if report:
                add_report(writer)
        return Path(folder) / metadata.name

    def _run(self) -> dict[str, object]:
        run = {
            "command": "asr.reconstruct",
            "method": self.method,
            "options": self.options.as_provenance(),
            "trees": len(self.history.forest.sample),
            "parameters": self.parameters,
            "notes": self.notes,
        }
        if self.method in ("ml", "sankoff"):
            run["coding"] = self.options.coding
        if DETECTION_METHOD in self.problem.lexicon.judgments.method[:1]:
            run["cognates"] = DETECTION_METHOD
        if self.evaluation and (gold := self.problem.gold):
            against = {"gold": gold.name, "node": self.history.nodes[gold.node].id}
            baseline = asdict(baseline_scored(self.problem, self.options.seed))
            run["evaluation"] = against | asdict(self.evaluation) | {"baseline": baseline}
        return run

    @cached_property
    def _links(self) -> Links:
        return lateral_links(self.history)

    @cached_property
    def _inner_nodes(self) -> dict[str, int]:
        inner = {v: self.history.nodes[v] for v in self.history.forest.summary.inner.tolist()}
        return {loose(n.name): v for v, n in inner.items()} | {n.id: v for v, n in inner.items()}

    def _node(self, node: Names, tips: bool = False) -> int:
        tree, groups, name = self.history.forest.summary, self.problem.groups, single_name(node)
        if (
            tips
            and len(found := groups.finder.candidates(name)) == 1
            and found[0].id in self.languages
        ):
            return tree.ancestor_of([found[0].id])
        known = self._inner_nodes.get(name, self._inner_nodes.get(loose(name)))
        return groups.node(node, tree) if known is None else known

    def _rows(self, chosen: np.ndarray, classes: np.ndarray, concept: str | None) -> np.ndarray:
        rows = np.flatnonzero(chosen)
        if concept is None:
            return rows
        lexicon = self.history.lexicon
        number = lexicon.concepts.index(concept_finder(lexicon).one(concept))
        return rows[self.history.characters.class_concept[classes[rows]] == number]

    def _ids(self, node: int, of_class: int) -> tuple[str, str, str]:
        history, characters = self.history, self.history.characters
        concept = history.lexicon.concepts[characters.class_concept[of_class]]
        return history.nodes[node].id, concept.id, characters.class_set[of_class]
