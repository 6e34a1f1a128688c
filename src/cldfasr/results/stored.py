"""A written result as columns of text: all that reports and figures know of a run."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.garbage import collected_rarely
from cldfasr.io.text import decode, read_bytes, read_typed
from cldfasr.io.writer import FORMAT_VERSION, METADATA
from cldfasr.lexicon.model import Language
from cldfasr.trees.newick import parse_newick
from cldfasr.trees.tree import Tree

_OF_THE_TREE = ("ID", "Name", "Glottocode", "Is_Reconstructed", "Parent_ID", "Support")


class Stored:
    """`written` has the cells of tables that are still in memory, which spares reading them."""

    def __init__(self, source: str | Path, written: Mapping[str, Any] | None = None) -> None:
        path = Path(source).expanduser()
        self.folder = path.parent if path.name == METADATA else path
        self._tables: dict[str, Mapping[str, Sequence[str]]] = dict(written or {})
        try:
            metadata = json.loads((self.folder / METADATA).read_bytes())
            self.run: dict[str, Any] = metadata["prov:wasGeneratedBy"][0]
            self.sources = [x for x in metadata["prov:wasDerivedFrom"] if "sha256" in x]
            self.title: str = metadata["dc:title"]
            self.command: str = self.run["command"]
            self.files = {table["url"] for table in metadata["tables"]}
            is_later = self.run["format"] > FORMAT_VERSION
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError(
                f"{source} is no result of cldfasr. Give the output folder of a run."
            ) from None
        if is_later:
            raise InputError(f"{source} was written by a later release. Upgrade cldfasr.")

    def require(self, *commands: str) -> None:
        if self.command not in commands:
            raise InputError(
                f"{self.folder} is a result of {self.command}. Give one of {' or '.join(commands)}."
            )

    @collected_rarely()
    def table(self, file: str) -> Mapping[str, Sequence[str]]:
        if file not in self._tables:
            table = read_typed(self.folder / file, [["ID"]], "ID")
            self._tables[file] = {name: table.cells(name) for name in table.header}
        return self._tables[file]

    def column(self, file: str, name: str) -> Sequence[str]:
        if name not in self.table(file):
            raise self.changed(file, f"it has no column {name}")
        return self.table(file)[name]

    def places(self, file: str, name: str, place_of: Mapping[str, int]) -> np.ndarray:
        """Follow a foreign key."""
        try:
            return np.fromiter(map(place_of.__getitem__, self.column(file, name)), np.int64)
        except KeyError as key:
            raise self.changed(file, f"its {name} {key} is unknown") from None

    def flags(self, file: str, name: str) -> np.ndarray:
        cells = self.column(file, name)
        return self.places(file, name, {x: x.lower() == "true" for x in set(cells)}) > 0

    def numbers(self, file: str, name: str) -> np.ndarray:
        """NaN for an empty cell."""
        try:
            return np.array([float(cell or "nan") for cell in self.column(file, name)])
        except ValueError:
            raise self.changed(file, f"not every {name} is a number") from None

    @cached_property
    def tree(self) -> Tree:
        path = self.folder / "tree.nwk"
        tree = parse_newick(decode(read_bytes(path), str(path)), str(path))
        if sorted(tree.labels) != sorted(self.column("languages.csv", "ID")):
            raise self.changed("tree.nwk", "its labels are not the IDs in languages.csv")
        return tree

    @cached_property
    def node_of(self) -> dict[str, int]:
        return {label: node for node, label in enumerate(self.tree.labels)}

    @cached_property
    def row_of_node(self) -> np.ndarray:
        """In languages.csv."""
        return np.argsort(self.places("languages.csv", "ID", self.node_of))

    @cached_property
    def languages(self) -> list[Language]:
        """One for each node of the tree, with the input's own columns."""
        ids, names, codes = (self.column("languages.csv", name) for name in _OF_THE_TREE[:3])
        own = {k: x for k, x in self.table("languages.csv").items() if k not in _OF_THE_TREE}
        return [
            Language(ids[row], names[row], codes[row], {k: x[row] for k, x in own.items()})
            for row in self.row_of_node.tolist()
        ]

    def changed(self, file: str, problem: str) -> InputError:
        return InputError(
            f"{self.folder / file} was changed: {problem}. Restore it, or repeat the run."
        )
