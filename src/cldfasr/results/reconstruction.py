"""The result of a reconstruction: to query, to draw and to write."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from cldfasr.distances.detection import DETECTION_METHOD
from cldfasr.io.folder import replacing
from cldfasr.io.metadata import METADATA
from cldfasr.io.provenance import Credits, Run
from cldfasr.io.result_table import ResultTable
from cldfasr.io.writer import Writer
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Names, concept_finder
from cldfasr.reconstruction.evaluation import Evaluation
from cldfasr.reconstruction.gold import GoldScores
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import Links, lateral_links
from cldfasr.reconstruction.protoforms.model import ProtoForms
from cldfasr.report import plots
from cldfasr.report.history_view import HistoryView
from cldfasr.report.methods_text import methods_text
from cldfasr.report.page import REPORT, page
from cldfasr.results.base import Result, Stored, content_of_words
from cldfasr.results.clades import Clades
from cldfasr.results.history_tables import read_errors, read_history, write_errors, write_history
from cldfasr.results.lingpy_rows import wordlist_rows
from cldfasr.results.network import Link, grouped, lateral_network, write_graphml, write_links
from cldfasr.results.protoform_tables import protoform_facts, read_protoforms, write_protoforms
from cldfasr.results.tree_tables import content_of_tree, node_ids, read_unit
from cldfasr.trees.ancestors import Node, find_node, groups_of_result
from cldfasr.trees.groups import ROOT, Groups, single_name
from cldfasr.trees.newick import format_newick


@dataclass(frozen=True)
class State:
    """One class at one ancestor."""

    node: str
    concept: str
    cognateset: str
    form: str  # the set's root form if the input has one for this ancestor, else a typical reflex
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
    loan: bool  # a gain by borrowing


@dataclass(frozen=True, eq=False, repr=False)
class Reconstruction(Result):
    """An ancestor is named by its ID, by a group such as "Finnic", or by two of its languages."""

    history: History
    run: Run
    groups: Groups
    unit: str = ""  # of the branch lengths
    scores: GoldScores | None = None
    protoforms: ProtoForms | None = None

    command = "asr.reconstruct"

    def __repr__(self) -> str:
        return (
            f"<Reconstruction of {self.run.origins[0].name} by {self.method}: "
            f"{len(self.languages)} languages, {len(self.ancestors)} ancestors>"
        )

    @property
    def method(self) -> str:
        return self.history.method.name

    @property
    def parameters(self) -> dict[str, object]:
        return dict(self.history.parameters)

    @property
    def evaluation(self) -> Evaluation | None:
        return self.scores.evaluation if self.scores else None

    @property
    def languages(self) -> list[str]:
        return self.history.lexicon.language_ids

    @property
    def ancestors(self) -> list[Node]:
        """From the root down."""
        return [self.history.nodes[node] for node in self.history.tree.inner[::-1]]

    @property
    def newick(self) -> str:
        return format_newick(self.history.tree, [node.id for node in self.history.nodes])

    def ancestor(self, node: Names) -> Node:
        return self.history.nodes[self._node(node)]

    def members(self, node: Names) -> list[str]:
        return self.history.tree.members(self._node(node))

    def states(self, node: Names = ROOT, concept: str | None = None) -> list[State]:
        """The classes worth noting at an ancestor, by concept and then from the best down."""
        history, table, at = self.history, self.history.states, self._node(node)
        rows = self._rows(table.node == at, table.of_class, concept)
        scores = table.score[rows].tolist()
        columns = (
            *history.class_ids(table.of_class[rows]),
            history.forms(rows),
            scores if history.method.has_probabilities else [None] * len(rows),
            scores,
            table.selected[rows].tolist(),
            table.present[rows].tolist(),
        )
        return [State(history.nodes[at].id, *row) for row in zip(*columns, strict=True)]

    def selected(self, node: Names = ROOT, concept: str | None = None) -> list[State]:
        return [state for state in self.states(node, concept) if state.selected]

    def events(self, node: Names = None, concept: str | None = None) -> list[Event]:
        """Gains and losses: all, or those on the branch above an ancestor or a language."""
        history, table = self.history, self.history.events
        on_branch = table.node >= 0 if node is None else table.node == self._node(node, tips=True)
        rows = self._rows(on_branch, table.of_class, concept)
        ids = [history.nodes[at].id for at in table.node[rows].tolist()]
        kinds = np.where(table.is_gain[rows], "gain", "loss").tolist()
        classes = history.class_ids(table.of_class[rows])
        return list(map(Event, ids, *classes, kinds, table.is_loan[rows].tolist()))

    def links(self) -> list[Link]:
        """The lateral links, from the heaviest down."""
        return grouped(self.history, self._links)

    def network(self) -> Any:
        """A `networkx.Graph` of the tree's branches and the lateral links."""
        return lateral_network(self.history, self._links)

    def to_wordlist(self) -> Any:
        """A `lingpy.Wordlist` of the attested forms and the ancestors' selected classes."""
        from cldfasr._util.quiet_lingpy import lingpy

        return lingpy.Wordlist(wordlist_rows(self.history))

    @property
    def clades(self) -> Clades:
        return Clades(self.history.tree, self.history.nodes, self.words.languages, self.groups)

    @property
    def words(self) -> Lexicon:
        """The attested ones."""
        return self.history.lexicon

    @cached_property
    def view(self) -> HistoryView:
        """What the report and the figures show."""
        view = HistoryView(self.history, self.run, self.scores, self.unit)
        view.protoforms = self.protoforms
        return view

    def plot_concept(
        self,
        concept: str,
        output: str | Path | None = None,
        beside: "Reconstruction | str | Path | None" = None,
    ) -> Any:
        """The concept on the tree, as a matplotlib Figure; with another result `beside` it."""
        others = [] if beside is None else [Reconstruction.given(beside).view]
        return plots.concept([self.view, *others], concept, output)

    def plot_network(self, output: str | Path | None = None, links: int | None = None) -> Any:
        """The heaviest lateral links over the tree."""
        return plots.network(self.view, links, output)

    def plot_evaluation(self, output: str | Path | None = None) -> Any:
        """The scores against the gold language, beside those of the frequency baseline."""
        return plots.results_against_gold([self.view], output)

    def _repr_html_(self) -> str:
        names = {concept.id: concept.name for concept in self.history.lexicon.concepts}
        score = "Probability" if self.history.method.has_probabilities else "Score"
        rows = [[names[s.concept], s.form, s.cognateset, s.score] for s in self.selected()]
        title = f"{repr(self)[1:-1]}. The words of {self.ancestors[0].name}"
        return ResultTable(title, ["Concept", "Word", "Class", score], rows)._repr_html_()

    def to_cldf(
        self,
        folder: str | Path,
        links: bool = False,
        graphml: bool = False,
        report: bool = True,
        *,
        title: str | None = None,
        citation: str | None = None,
        license: str | None = None,
    ) -> Path:
        """Write a CLDF Wordlist, and return the path of its metadata. MLN always writes links.

        The title, citation and licence stay with the folder when a later run replaces it.
        """
        history = self.history
        with replacing(folder, self.run.files) as staging:
            writer = Writer(staging)
            write_history(writer, history, self.unit)
            if self.protoforms:
                write_protoforms(writer, history, self.protoforms)
            if links or graphml or history.method.writes_links:
                write_links(writer, history, self._links)
            if graphml:
                write_graphml(writer, history, self._links)
            if self.scores:
                write_errors(writer, history, self.scores.node, self.scores.errors)
            written = replace(self, run=self._finish(writer, Credits(title, citation, license)))
            if report:
                (staging / REPORT).write_bytes(page(written.view))
        return Path(folder) / METADATA

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        history, scores = read_history(stored), None
        if facts := stored.facts.get("evaluation"):
            node = node_ids(history.tree, history.nodes).tolist().index(facts["node"])
            found = Evaluation.of(facts), Evaluation.of(facts["baseline"])
            scores = GoldScores(facts["gold"], node, *found, read_errors(stored, history))
        groups = groups_of_result(history.lexicon, history.tree, history.nodes)
        return cls(
            history, stored.run, groups, read_unit(stored), scores, read_protoforms(stored, history)
        )

    def _facts(self) -> dict[str, object]:
        history = self.history
        facts = {"method": self.method, "trees": history.tree_count, "parameters": self.parameters}
        if history.method.has_codings:
            facts["coding"] = history.method.coding
        if DETECTION_METHOD in history.lexicon.judgments.method[:1]:
            facts["cognates"] = DETECTION_METHOD
        if self.protoforms:
            facts["protoforms"] = protoform_facts(self.protoforms)
        if scores := self.scores:
            node = node_ids(history.tree, history.nodes)[scores.node]
            against = {"gold": scores.gold, "node": node, "baseline": asdict(scores.baseline)}
            facts["evaluation"] = asdict(scores.evaluation) | against
        return facts

    def _methods(self) -> tuple[str, list[str]]:
        return methods_text(self.view)

    def _content(self) -> tuple:
        history = self.history
        return (
            content_of_words(history.lexicon),
            content_of_tree(history.tree, history.nodes),
            (self.unit, history.score_meaning, self.scores and self.scores.errors),
            (history.states, history.events, history.selected_words),
            self.protoforms,
        )

    @cached_property
    def _links(self) -> Links:
        return lateral_links(self.history)

    def _node(self, node: Names, tips: bool = False) -> int:
        tree, found = self.history.tree, self.groups.finder.candidates(single_name(node))
        if tips and len(found) == 1 and found[0].id in self.languages:
            return tree.ancestor_of([found[0].id])
        return find_node(node, tree, self.history.nodes, self.groups)

    def _rows(self, chosen: np.ndarray, classes: np.ndarray, concept: str | None) -> np.ndarray:
        rows = np.flatnonzero(chosen)
        if concept is None:
            return rows
        lexicon = self.history.lexicon
        number = lexicon.concepts.index(concept_finder(lexicon).one(concept))
        return rows[self.history.characters.class_character[classes[rows]] == number]
