"""A tree that was inferred from distances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from cldfasr._util.errors import some
from cldfasr.distances.matrix import DistanceMatrix
from cldfasr.io.folder import replacing
from cldfasr.io.metadata import METADATA
from cldfasr.io.provenance import Credits, Run
from cldfasr.io.result_table import ResultTable
from cldfasr.io.writer import Writer
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Names
from cldfasr.lexicon.write import write_attested
from cldfasr.report import plots
from cldfasr.report.methods_text import methods_text
from cldfasr.report.page import REPORT, page
from cldfasr.report.tree_view import TreeView
from cldfasr.results.base import Result, Stored
from cldfasr.results.clades import Clades
from cldfasr.results.distances import Distances
from cldfasr.results.matrix_tables import (
    content_of_matrix,
    facts_of_matrix,
    read_matrix,
    write_matrix,
)
from cldfasr.results.tree_tables import (
    content_of_tree,
    node_ids,
    read_sample,
    read_tree,
    write_tree,
)
from cldfasr.trees.ancestors import Node, find_node, groups_of_result
from cldfasr.trees.groups import single_name
from cldfasr.trees.newick import format_newick
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class DistanceTree(Result):
    """A rooted tree. `reconstruct(source, tree=...)` and `compare_tree` take it as it is."""

    tree: Tree
    nodes: list[Node]  # in the tree's order
    replicates: Sequence[Tree]
    method: str
    matrix: DistanceMatrix
    run: Run

    command = "asr.tree"

    def __repr__(self) -> str:
        name = self.run.origins[0].name
        return f"<DistanceTree of {name} by {self.method}: {len(self.languages):,} languages>"

    @cached_property
    def distances(self) -> Distances:
        title = f"Distances between the languages of {self.run.origins[0].name}"
        return Distances(self.matrix, replace(self.run, title=title))

    @property
    def languages(self) -> list[str]:
        return self.distances.languages

    @property
    def newick(self) -> str:
        return format_newick(self.tree)

    def support(self, languages: Names) -> float | None:
        """Of a group, or of the smallest clade with these languages; None without resampling."""
        groups, name = (
            groups_of_result(self.matrix.lexicon, self.tree, self.nodes),
            single_name(languages),
        )
        if groups.finder.candidates(name) and not groups.named(name):
            return None  # A single language is no clade.
        return self.nodes[find_node(languages, self.tree, self.nodes, groups)].support

    @property
    def clades(self) -> Clades:
        groups = groups_of_result(self.words, self.tree, self.nodes)
        return Clades(self.tree, self.nodes, self.words.languages, groups)

    @property
    def words(self) -> Lexicon:
        return self.matrix.lexicon

    def view(self, classification: TreeSpec | None = None) -> TreeView:
        """What the report and the figure show."""
        return TreeView(self.tree, self.nodes, self.method, self.matrix, self.run, classification)

    def plot(self, output: str | Path | None = None, classification: TreeSpec | None = None) -> Any:
        """The tree as a matplotlib Figure. A large one is folded into its families."""
        return plots.tree(self.view(classification), output)

    def _repr_html_(self) -> str:
        clades = [(self.nodes[v], self.tree.members(v)) for v in self.tree.inner[::-1][:100]]
        rows = [[node.name, len(ids), node.support, some(ids)] for node, ids in clades]
        header = ["Ancestor", "Languages", "Support", "Members"]
        return ResultTable(f"{repr(self)[1:-1]}. Its clades", header, rows)._repr_html_()

    def to_cldf(
        self,
        folder: str | Path,
        report: bool = True,
        *,
        title: str | None = None,
        citation: str | None = None,
        license: str | None = None,
    ) -> Path:
        """Write a CLDF Wordlist with the tree, and return the path of its metadata."""
        lexicon = self.matrix.lexicon
        ids = node_ids(self.tree, self.nodes)[self.tree.tips_of(self.languages)].tolist()
        with replacing(folder, self.run.files) as staging:
            writer = Writer(staging)
            write_tree(writer, lexicon.languages, self.tree, self.nodes, self.replicates)
            write_attested(writer, lexicon, ids)
            write_matrix(writer, self.matrix, ids)
            written = replace(self, run=self._finish(writer, Credits(title, citation, license)))
            if report:
                (staging / REPORT).write_bytes(page(written.view()))
        return Path(folder) / METADATA

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        tree, nodes, _ = read_tree(stored)
        method = stored.facts["method"]
        return cls(tree, nodes, read_sample(stored), method, read_matrix(stored), stored.run)

    def _facts(self) -> dict[str, object]:
        return {"method": self.method} | facts_of_matrix(self.matrix)

    def _methods(self) -> tuple[str, list[str]]:
        return methods_text(self.view())

    def _content(self) -> tuple:
        return content_of_tree(self.tree, self.nodes, self.replicates), content_of_matrix(
            self.matrix
        )
