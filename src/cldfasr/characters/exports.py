"""Cognate characters as the matrices that phylogenetic programs read.

No text of the user's reaches these files but through `safe_names`.
"""

import csv
import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cldfasr.characters.matrix import Characters

SYMBOLS = (string.digits + string.ascii_uppercase)[:32]  # as many as IQ-TREE reads
MISSING = "?"
LONGEST_NAME = 60
_RESERVED = re.compile(r"(?![a-z])|(all|begin|end|endblock|matrix|root|clade_\d+)$", re.IGNORECASE)


def safe_names(names: Iterable[str], prefix: str = "L") -> list[str]:
    """ASCII words that are no numbers or keywords, and differ even without their case.

    >>> safe_names(["Võro", "voro", "280", "a; end;", "北京"])
    ['Voro', 'voro_2', 'L280', 'a_end', 'L']
    """
    taken, safe = set(), []
    for name in names:
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", plain).strip("_")[:LONGEST_NAME]
        new = stem = prefix + stem if _RESERVED.match(stem) else stem
        number = 1
        while new.lower() in taken or _RESERVED.match(new):
            number += 1
            new = f"{stem}_x{number}" if stem.lower() == "clade" else f"{stem}_{number}"
        taken.add(new.lower())
        safe.append(new)
    return safe


@dataclass(frozen=True)
class SymbolMatrix:
    taxa: list[str]  # safe names
    cells: np.ndarray  # languages by columns: the symbols that are allowed there, or MISSING
    column_concept: np.ndarray
    class_column: np.ndarray
    class_symbol: np.ndarray  # MISSING for a class that has none

    @classmethod
    def binary(cls, characters: Characters, ascertainment: bool = False) -> "SymbolMatrix":
        """With `ascertainment`, each concept starts with a column of zeros, as BEAST wants."""
        values, concepts = characters.binary_matrix(), characters.class_concept
        columns = np.arange(characters.class_count)
        if ascertainment:
            coded = characters.coded_concepts
            starts = characters.class_start[coded]
            values = np.insert(values, starts, characters.known[coded].T.astype(int) - 1, axis=1)
            concepts = np.insert(concepts, starts, coded)
            columns = columns + np.searchsorted(starts, columns, side="right")
        cells = np.array(["0", "1", MISSING])[values]
        symbols = np.full(len(columns), "1")
        return cls(safe_names(characters.languages), cells, concepts, columns, symbols)

    @classmethod
    def multistate(cls, characters: Characters, max_states: int = len(SYMBOLS)) -> "SymbolMatrix":
        """Symbols go to a concept's classes from the commonest down, while they last."""
        concepts, of_class = np.array(characters.coded_concepts), characters.class_concept
        order = np.lexsort((-np.bincount(characters.pair_class), of_class))
        ranks = np.argsort(order) - characters.class_start[of_class]
        symbols = np.array([*SYMBOLS[:max_states], MISSING])[np.minimum(ranks, max_states)]
        columns = np.searchsorted(concepts, of_class)
        cells = np.full((len(characters.languages), len(concepts)), MISSING, dtype=object)
        for language, k in zip(characters.pair_language, characters.pair_class, strict=True):
            both = cells[language, columns[k]] + symbols[k]
            cells[language, columns[k]] = "".join(sorted(both.replace(MISSING, ""))) or MISSING
        return cls(safe_names(characters.languages), cells, concepts, columns, symbols)

    def rows(self, synonyms: str) -> list[str]:
        """Name and cells. `synonyms` formats a cell with several symbols."""
        width = max(10, *map(len, self.taxa))
        lines = []
        for taxon, row in zip(self.taxa, self.cells.tolist(), strict=True):
            text = "".join(row)
            if len(text) > len(row):
                text = "".join(synonyms.format(cell) if len(cell) > 1 else cell for cell in row)
            lines.append(f"{taxon:<{width}} {text}")
        return lines


def data_block(matrix: SymbolMatrix, datatype: str = "") -> str:
    """The start of a NEXUS file."""
    symbols = "".join(sorted({"0", "1", *matrix.class_symbol} - {MISSING}))
    datatype = datatype or f'standard symbols="{symbols}"'
    return _lines(
        "#NEXUS",
        "begin data;",
        "dimensions ntax={} nchar={};".format(*matrix.cells.shape),
        f"format datatype={datatype} missing={MISSING} gap=-;",
        "matrix",
        *matrix.rows("{{{}}}"),
        ";",
        "end;",
    )


def nexus(matrix: SymbolMatrix, concept_ids: Sequence[str]) -> str:
    concepts, starts, sizes = np.unique(
        matrix.column_concept, return_index=True, return_counts=True
    )
    names = safe_names((concept_ids[concept] for concept in concepts), prefix="C")
    charsets = (
        f"charset {name} = {start + 1}-{start + size};"
        for name, start, size in zip(names, starts, sizes, strict=True)
    )
    return data_block(matrix) + _lines("begin sets;", *charsets, "end;")


def phylip(matrix: SymbolMatrix) -> str:
    """Relaxed PHYLIP, which cannot allow several states in a cell."""
    return _lines("{} {}".format(*matrix.cells.shape), *matrix.rows(MISSING))


def bayestraits(matrix: SymbolMatrix) -> str:
    rows = zip(matrix.taxa, matrix.cells.tolist(), strict=True)
    return _lines(*("\t".join([taxon, *row]).replace(MISSING, "-") for taxon, row in rows))


def write_taxa(folder: Path, languages: Sequence[str]) -> None:
    """The language behind each name, in the form that `--map` takes."""
    rows = zip(safe_names(languages), languages, strict=True)
    _write_csv(folder / "taxa.csv", ["Taxon", "Language_ID"], rows)


def write_classes(
    folder: Path, matrix: SymbolMatrix, characters: Characters, concept_ids: Sequence[str]
) -> None:
    concepts = (concept_ids[concept] for concept in characters.class_concept)
    columns = (matrix.class_column + 1, matrix.class_symbol, concepts, characters.class_set)
    header = ["Column", "State", "Parameter_ID", "Cognateset_ID"]
    _write_csv(folder / "characters.csv", header, zip(*columns, strict=True))


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
