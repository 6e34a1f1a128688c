"""A tree in a result: its nodes as the LanguageTable, and Newick whose labels are their IDs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cldfasr.io.writer import Column, Writer, decimal_column, flag_column
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.write import language_columns
from cldfasr.results.ages import with_stored_ages, write_ages
from cldfasr.results.base import Stored
from cldfasr.trees.ancestors import SUPPORT_PLACES, Node
from cldfasr.trees.files import split_trees
from cldfasr.trees.newick import format_newick, label_safe
from cldfasr.trees.tree import Tree

_ROOT_PROBABILITY = "Root_Probability"


def node_ids(tree: Tree, nodes: Sequence[Node]) -> np.ndarray:
    """The ID under which each node is written."""
    ids = np.array([node.id for node in nodes], dtype=object)
    ids[tree.tips] = label_safe(ids[tree.tips].tolist(), set(ids[tree.inner]))
    return ids


def write_tree(
    writer: Writer,
    languages: Sequence[Language],
    tree: Tree,
    nodes: Sequence[Node],
    sample: Sequence[Tree] = (),
    unit: str = "",
) -> None:
    """The languages come first, then their ancestors from the root down."""
    ids, inner = node_ids(tree, nodes), tree.inner[::-1].tolist()
    order = tree.tips_of([language.id for language in languages]).tolist() + inner
    ancestors = [Language(ids[v], nodes[v].name, nodes[v].glottocode) for v in inner]
    parents = [ids[tree.parent[node]] if node != tree.root else "" for node in order]
    support = [nodes[node].support for node in order]
    columns = [
        *language_columns([*languages, *ancestors], ids[order].tolist()),
        flag_column("Is_Reconstructed", ~tree.is_tip[order]),
        Column("Parent_ID", parents, references="languages.csv"),
        decimal_column("Support", support, "Share of trees with the clade", SUPPORT_PLACES),
    ]
    if nodes[-1].root_probability is not None:
        chances = [nodes[node].root_probability for node in order]
        about = "That the root lies on the branch above; for the root, that it lies where it is"
        columns.append(decimal_column(_ROOT_PROBABILITY, chances, about, SUPPORT_PLACES))
    writer.table("languages.csv", columns, "LanguageTable")
    id_of = dict(zip(tree.tip_labels, ids[tree.tips], strict=True))
    others = [format_newick(x, [id_of.get(label, "") for label in x.labels]) for x in sample]
    writer.trees(format_newick(tree, ids.tolist()), others, unit)
    write_ages(writer, ids.tolist(), nodes, unit)


def read_tree(stored: Stored) -> tuple[Tree, list[Node], dict[str, int]]:
    """The summary tree, its nodes, and the node of each ID as written."""
    table, written = stored.language_table, _trees(stored, "tree.nwk")[0]
    ids, names, codes = table.required("ID"), table.optional("Name"), table.optional("Glottocode")
    # A language that proto-forms were learned from has a row, even if it is not on the tree.
    on_tree = ids[: len(written)] if "protoforms" in stored.facts else ids
    if sorted(written.labels) != sorted(on_tree) or set(written.tip_labels) != set(
        stored.languages
    ):
        raise stored.changed("tree.nwk", "its labels are not the IDs in languages.csv")
    row_of, tree = table.index(ids), _as_read(stored, written)
    support, chances = (_shares(stored, column) for column in ("Support", _ROOT_PROBABILITY))
    nodes = []
    for node, label in enumerate(written.labels):
        row, parent = row_of[label], written.labels[written.parent[node]]
        about = names[row], codes[row], None if node == tree.root else parent
        nodes.append(Node(tree.labels[node] or label, *about, support[row], chances[row]))
    nodes = with_stored_ages(stored, written.labels, nodes)
    return tree, nodes, {label: node for node, label in enumerate(written.labels)}


def read_sample(stored: Stored) -> list[Tree]:
    if "sample" not in stored.table("trees.csv").optional("Tree_Type"):
        return []
    return [_as_read(stored, tree) for tree in _trees(stored, "sample.nwk")]


def read_unit(stored: Stored) -> str:
    return "".join(stored.table("trees.csv").optional("Tree_Branch_Length_Unit")[:1])


def content_of_tree(tree: Tree, nodes: Sequence[Node], sample: Sequence[Tree] = ()) -> tuple:
    return format_newick(tree, [node.id for node in nodes]), nodes, list(map(format_newick, sample))


def _shares(stored: Stored, column: str) -> list[float | None]:
    try:
        return [float(cell) if cell else None for cell in stored.language_table.optional(column)]
    except ValueError:
        raise stored.changed("languages.csv", f"not every {column} is a number") from None


def _trees(stored: Stored, file: str) -> list[Tree]:
    texts = split_trees(stored.text(file).encode(), str(stored.folder / file))[0]
    return [text.parse() for text in texts]


def _as_read(stored: Stored, tree: Tree) -> Tree:
    labels = [stored.languages[x].id if x in stored.languages else "" for x in tree.labels]
    return replace(tree, labels=labels, rooted=True, name="")
