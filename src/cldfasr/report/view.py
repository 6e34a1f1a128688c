"""What the report and the figures show of any result with a tree."""

import re
from typing import Any

import numpy as np

from cldfasr.report.layout import Layout
from cldfasr.results.stored import Stored


def method_name(run: dict[str, Any]) -> str:
    return ", ".join(run[key] for key in ("method", "coding") if key in run)


class View:
    def __init__(self, stored: Stored) -> None:
        self.title, self.run, self.sources = stored.title, stored.run, stored.sources
        self.tree, self.languages = stored.tree, stored.languages
        self.method = method_name(self.run)
        self.layout = Layout.of(self.tree)
        self.names = [language.name for language in self.languages]
        self.support: np.ndarray = stored.numbers("languages.csv", "Support")[stored.row_of_node]

    def clade_name(self, node: int) -> str:
        """Short enough for a folded clade: "A … B" for "Ancestor of A and B"."""
        if not re.match("Ancestor of .+ and ", self.names[node]):
            return self.names[node]
        children = self.tree.children[node]
        return " … ".join(self.names[self.tree.first[children[i]]] for i in (0, -1))
