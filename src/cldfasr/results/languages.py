"""The LanguageTable of a result, and the tree whose labels are its IDs."""

from collections.abc import Sequence

from cldfasr.io.writer import Column, Writer, decimal_column, flag_column
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.write import language_columns
from cldfasr.trees.ancestors import Node
from cldfasr.trees.newick import label_safe
from cldfasr.trees.tree import Tree


def node_ids(tree: Tree, nodes: Sequence[Node]) -> list[str]:
    """The ID under which each node is written."""
    ids, tips = [node.id for node in nodes], tree.tips.tolist()
    safe = label_safe([ids[tip] for tip in tips], {ids[node] for node in tree.inner})
    for tip, id in zip(tips, safe, strict=True):
        ids[tip] = id
    return ids


def write_languages(
    writer: Writer, languages: Sequence[Language], tree: Tree, nodes: Sequence[Node]
) -> list[str]:
    """The languages, then their ancestors from the root down. Returns the ID of each node."""
    ids = node_ids(tree, nodes)
    tip_of = dict(zip(tree.tip_labels, tree.tips.tolist(), strict=True))
    order = [tip_of[language.id] for language in languages] + tree.inner[::-1].tolist()
    ancestors = [
        Language(ids[v], nodes[v].name, nodes[v].glottocode) for v in order[len(languages) :]
    ]
    parents = [ids[tree.parent[node]] if node != tree.root else "" for node in order]
    columns = [
        *language_columns([*languages, *ancestors], [ids[node] for node in order]),
        flag_column("Is_Reconstructed", ~tree.is_tip[order]),
        Column("Parent_ID", parents, references="languages.csv"),
        decimal_column(
            "Support", [nodes[node].support for node in order], "Share of trees with the clade", 4
        ),
    ]
    writer.table("languages.csv", columns, "LanguageTable")
    return ids
