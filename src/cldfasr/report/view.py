"""What the report and the figures show of any result with a tree."""

from collections.abc import Sequence

import numpy as np

from cldfasr.io.provenance import Run
from cldfasr.report.layout import Layout
from cldfasr.trees.ancestors import Node
from cldfasr.trees.tree import Tree


class View:
    def __init__(self, tree: Tree, nodes: Sequence[Node], method: str, run: Run) -> None:
        self.tree, self.nodes, self.method, self.run = tree, nodes, method, run
        self.layout = Layout.of(tree)
        self.names = [node.name for node in nodes]
        self.named = [node for node in tree.inner.tolist() if nodes[node].is_named]
        self.support = np.array([node.support for node in nodes], dtype=float)
