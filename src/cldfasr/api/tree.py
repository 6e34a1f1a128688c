"""The tree of the languages, from their distances."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr._util.choices import TREE_METHODS
from cldfasr._util.errors import InputError, check_choice, some
from cldfasr.api.distances import Distances, places
from cldfasr.api.options import TreeOptions
from cldfasr.api.plot import plot
from cldfasr.api.pmi import parameters_of
from cldfasr.api.report import add_report
from cldfasr.distances.lists import Lists, chosen_lists
from cldfasr.distances.measures import Measured, measured
from cldfasr.io.folder import replacing
from cldfasr.io.result_table import ResultTable
from cldfasr.io.writer import Writer
from cldfasr.lexicon.load import Source
from cldfasr.lexicon.selection import language_finder
from cldfasr.lexicon.write import write_attested
from cldfasr.phylogeny.from_distances import Builder
from cldfasr.results.languages import write_languages
from cldfasr.results.matrices import stored_run, write_matrix
from cldfasr.sounds.lists import transcribe
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.clades import split_support
from cldfasr.trees.newick import format_newick
from cldfasr.trees.tree import Tree

MOST_SCORES = 3 * 10**9  # that auto keeps by default, at a byte each
_FOR_STORED = {"languages", "exclude_languages", "keep_proto", "outgroup", "rooting", "seed"}


@dataclass(frozen=True, eq=False, repr=False)
class DistanceTree:
    """A rooted tree. `reconstruct(source, tree=...)` and `compare_tree` take it as it is."""

    tree: Tree
    nodes: list[Node]  # in the tree's order
    method: str
    distances: Distances
    notes: list[str]
    options: dict[str, object]
    replicates: Sequence[Tree] = field(default_factory=list)

    def __repr__(self) -> str:
        name = self.distances.matrix.lexicon.origin.name
        return f"<DistanceTree of {name} by {self.method}: {len(self.languages):,} languages>"

    @property
    def languages(self) -> list[str]:
        return self.distances.languages

    @property
    def newick(self) -> str:
        return format_newick(self.tree)

    def support(self, languages: str | Sequence[str]) -> float | None:
        """Of the smallest clade with these languages; None without resampling."""
        members = language_finder(self.distances.matrix.lexicon).ids(languages)
        return self.nodes[self.tree.ancestor_of(members)].support

    def plot(self, output: str | Path | None = None, classification: Any = None) -> Any:
        """The tree as a matplotlib Figure. A large one is folded into its families."""
        return plot("tree", self, classification=classification, output=output)

    def _repr_html_(self) -> str:
        clades = [(self.nodes[v], self.tree.members(v)) for v in self.tree.inner[::-1][:100]]
        rows = [[len(members), node.support, some(members)] for node, members in clades]
        header = ["Languages", "Support", "Members"]
        return ResultTable(f"{repr(self)[1:-1]}. Its clades", header, rows)._repr_html_()

    def to_cldf(self, folder: str | Path, report: bool = True) -> Path:
        """Write a CLDF Wordlist with the tree, and return the path of its metadata."""
        matrix, lexicon = self.distances.matrix, self.distances.matrix.lexicon
        with replacing(folder, lexicon.origin.files) as staging:
            writer = Writer(staging)
            ids = write_languages(writer, lexicon.languages, self.tree, self.nodes)
            id_of = {self.tree.labels[tip]: ids[tip] for tip in self.tree.tips.tolist()}
            written = [id_of[id] for id in self.languages]
            write_attested(writer, lexicon, written)
            sample = [
                format_newick(tree, [id_of.get(label, "") for label in tree.labels])
                for tree in self.replicates
            ]
            writer.trees(format_newick(self.tree, ids), sample)
            run = {"command": "asr.tree", "method": self.method, "options": self.options}
            run |= {"notes": self.notes, "distances": write_matrix(writer, matrix, written)}
            title = f"A tree of the languages of {lexicon.origin.name}"
            metadata = writer.finish("Wordlist", title, [lexicon.origin], run)
            if report:
                add_report(writer)
        return Path(folder) / metadata.name


def infer_tree(
    source: Source | Distances, method: str | None = None, **options: Any
) -> DistanceTree:
    """Infer a rooted tree from a wordlist, from `Distances`, or from a folder with stored ones.

    The default method is "auto"; for stored PMI distances it is "paper", and for other measures
    "bionj". `options` are the fields of `cldfasr.api.options.TreeOptions`.

    >>> from cldfasr import EXAMPLE
    >>> tree = infer_tree(EXAMPLE, languages="Latin,Italian,Spanish,Portuguese", outgroup="Latin")
    >>> tree.tree.members(tree.tree.ancestor_of(["Spanish", "Portuguese"]))
    ['Portuguese', 'Spanish']
    """
    chosen = TreeOptions(**options)
    check_choice("method", method or "auto", TREE_METHODS)
    if isinstance(source, Distances) or stored_run(source):
        lists, found = _stored(source, method, chosen)
        method = _method(method, str(found.matrix.settings["measure"]), "paper")
        outgroup = places(lists, chosen.outgroup)
    else:
        measure = chosen.measure or "pmi"
        parameters = parameters_of(chosen.pmi, measure)
        lists = chosen_lists(source, chosen, measure == "cognate")
        scores = len(lists.lexicon.languages) ** 2 // 2 * len(lists.lexicon.concepts)
        if method is None and measure == "pmi" and scores > MOST_SCORES:
            method = "paper"
            lists.notes.append(
                f"The method is paper, as auto would need over {scores / 1e9:.0f} GB."
            )
        method = _method(method, measure, "auto")
        rows, outgroup = np.arange(len(lists.lexicon.languages)), places(lists, chosen.outgroup)
        reweights = method == "auto" or chosen.bootstrap > 0
        found = measured(lists, measure, parameters, rows, chosen.workers, reweights)
    builder, notes = Builder(lists, found, method, outgroup, chosen), list(lists.notes)
    tree = builder.tree().sorted()
    replicates = builder.replicates()
    support = split_support(tree, replicates) if replicates else None
    notes += builder.notes(tree)
    matrix = found.matrix.take(np.sort(builder.order))
    nodes = described_nodes(tree, matrix.lexicon.languages, support)
    recorded = chosen.as_provenance()
    distances = Distances(matrix, lists.notes, recorded)
    return DistanceTree(tree, nodes, method, distances, notes, recorded, replicates)


def _method(method: str | None, measure: str, for_pmi: str) -> str:
    if method in ("auto", "paper") and measure != "pmi":
        raise InputError(
            f"--method {method} needs PMI distances, not {measure}. Choose mvr or bionj."
        )
    return method or (for_pmi if measure == "pmi" else "bionj")


def _stored(source: Any, method: str | None, options: TreeOptions) -> tuple[Lists, Measured]:
    distances = source if isinstance(source, Distances) else Distances.read(source)
    matrix, settings = distances.matrix, distances.matrix.settings
    given = set(options.as_provenance()) - _FOR_STORED | ({"pmi"} if options.pmi else set())
    given |= {"method auto"} if method == "auto" else set()
    if changed := sorted(given - ({"measure"} if options.measure == distances.measure else set())):
        raise InputError(
            f"--{changed[0].replace('_', '-')} needs the distances to be computed anew. "
            "Give the wordlist instead of stored distances."
        )
    if not matrix.is_square:
        raise InputError("A tree needs the full matrix. Compute the distances without --query.")
    chosen = options.chosen_languages(matrix.lexicon)
    matrix = matrix.take(np.flatnonzero(np.isin(distances.languages, chosen)))
    system, lexicon = str(settings.get("transcription", "")), matrix.lexicon
    sounds = transcribe(lexicon, system).lists(lexicon) if distances.measure == "pmi" else None
    notes = [f"The stored {distances.measure} distances are used."]
    if method is None and distances.measure == "pmi":
        notes.append("The method is paper, as auto needs the wordlist.")
    lists = Lists(lexicon, sounds, system, int(str(settings["min_shared"])), notes)
    return lists, Measured(matrix, None)
