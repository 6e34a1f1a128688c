"""The clades of a tree."""

from collections.abc import Sequence

from cldfasr._util.errors import some
from cldfasr.io.result_table import ResultTable
from cldfasr.trees.ancestors import Node
from cldfasr.trees.tree import Tree


def clade_table(tree: Tree, nodes: Sequence[Node], chosen: Sequence[int], most: int) -> ResultTable:
    """`most` is the number of members that a row names."""
    rows = []
    for node in chosen:
        tips = tree.tips[(tree.first[node] <= tree.tips) & (tree.tips < node)].tolist()
        above = nodes[tree.parent[node]].short_name if node != tree.root else ""
        members = some((nodes[tip].name for tip in tips), most)
        rows.append([nodes[node].short_name, above, len(tips), nodes[node].support, members])
    note = "Support is the share of the sampled trees that have the clade, where there is a sample."
    header = ["Clade", "Part of", "Size", "Support", "Languages"]
    return ResultTable("The clades of the tree", header, rows, [note])
