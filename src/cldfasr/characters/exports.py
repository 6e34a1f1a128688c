"""Cognate characters as the matrices that phylogenetic programs read.

No text of the user's reaches these files but through `safe_names`. The NEXUS is written here,
as commonnexus writes no datatype but `standard`.
"""

import csv
import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cldfasr.characters.matrix import Characters

SYMBOLS = (string.digits + string.ascii_uppercase)[:32]  # as many as IQ-TREE reads
MISSING = "?"
LONGEST_NAME = 60
PHYLIP_NAME = 10  # characters: PHYLIP's own programs read what follows as data
# MrBayes takes `standard` data for morphology. But IQ-TREE refuses `restriction`, and BEAST
# misreads its "?". Only MrBayes knows the short form of this command; the others pass over it.
_FOR_MRBAYES = f"form datatype=restriction missing={MISSING} gap=-; [read by MrBayes alone]"
_RESERVED = re.compile(r"(?![a-z])|(all|begin|end|endblock|matrix|root|clade_\d+)$", re.IGNORECASE)


def safe_names(names: Iterable[str], prefix: str = "L", longest: int = LONGEST_NAME) -> list[str]:
    """ASCII words that are no numbers or keywords, and differ even without their case.

    >>> safe_names(["Võro", "voro", "280", "a; end;", "北京"])
    ['Voro', 'voro_2', 'L280', 'a_end', 'L']
    >>> safe_names(["Old High German", "Old High Saxon", "Old High Sax"], longest=8)
    ['Old_High', 'Old_Hi_2', 'Old_Hi_3']
    """
    taken, safe = set(), []
    for name in names:
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", plain).strip("_")[:longest]
        new = stem = (prefix + stem)[:longest] if _RESERVED.match(stem) else stem
        number = 1
        while new.lower() in taken or _RESERVED.match(new):
            number += 1
            suffix = f"_x{number}" if stem.lower().startswith("clade") else f"_{number}"
            new = stem[: longest - len(suffix)] + suffix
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
    is_binary: bool = False

    @classmethod
    def binary(cls, characters: Characters, ascertainment: bool = False) -> "SymbolMatrix":
        """With `ascertainment`, each concept starts with a column of zeros, as BEAST wants."""
        values, concepts = characters.binary_matrix(), characters.class_character
        columns = np.arange(characters.class_count)
        if ascertainment:
            coded = characters.coded_characters
            starts = characters.class_start[coded]
            values = np.insert(values, starts, characters.known[coded].T.astype(int) - 1, axis=1)
            concepts = np.insert(concepts, starts, coded)
            columns = columns + np.searchsorted(starts, columns, side="right")
        cells = np.array(["0", "1", MISSING])[values]
        symbols = np.full(len(columns), "1")
        return cls(safe_names(characters.languages), cells, concepts, columns, symbols, True)

    @classmethod
    def multistate(cls, characters: Characters, max_states: int = len(SYMBOLS)) -> "SymbolMatrix":
        """Symbols go to a concept's classes from the commonest down, while they last."""
        concepts, of_class = np.array(characters.coded_characters), characters.class_character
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
        width = max(PHYLIP_NAME, *map(len, self.taxa))
        lines = []
        for taxon, row in zip(self.taxa, self.cells.tolist(), strict=True):
            text = "".join(row)
            if len(text) > len(row):
                text = "".join(synonyms.format(cell) if len(cell) > 1 else cell for cell in row)
            lines.append(f"{taxon:<{width}} {text}")
        return lines


def data_block(matrix: SymbolMatrix, datatype: str = "", *commands: str) -> str:
    """The start of a NEXUS file."""
    symbols = "".join(sorted({"0", "1", *matrix.class_symbol} - {MISSING}))
    datatype = datatype or f'standard symbols="{symbols}"'
    return _lines(
        "#NEXUS",
        "begin data;",
        "dimensions ntax={} nchar={};".format(*matrix.cells.shape),
        f"format datatype={datatype} missing={MISSING} gap=-;",
        *commands,
        "matrix",
        *matrix.rows("{{{}}}"),
        ";",
        "end;",
    )


def nexus(matrix: SymbolMatrix, concept_ids: Sequence[str], datatype: str = "") -> str:
    """Without a datatype, the file suits MrBayes, BEAST and IQ-TREE alike."""
    commands = [_FOR_MRBAYES] if matrix.is_binary and not datatype else []
    concepts, starts, sizes = np.unique(
        matrix.column_concept, return_index=True, return_counts=True
    )
    names = safe_names((concept_ids[concept] for concept in concepts), prefix="C")
    charsets = (
        f"charset {name} = {start + 1}-{start + size};"
        for name, start, size in zip(names, starts, sizes, strict=True)
    )
    return data_block(matrix, datatype, *commands) + _lines("begin sets;", *charsets, "end;")


def phylip(matrix: SymbolMatrix) -> str:
    """Relaxed PHYLIP, which cannot allow several states in a cell."""
    return _lines("{} {}".format(*matrix.cells.shape), *matrix.rows(MISSING))


def bayestraits(matrix: SymbolMatrix) -> str:
    rows = zip(matrix.taxa, matrix.cells.tolist(), strict=True)
    return _lines(*("\t".join([taxon, *row]).replace(MISSING, "-") for taxon, row in rows))


def write_variants(
    folder: Path,
    format: str,
    matrix: SymbolMatrix,
    concept_ids: Sequence[str],
    languages: Sequence[str],
) -> list[str]:
    """Files for the programs that cannot read the format's main one. Returns notes on them."""
    texts, notes = {}, []
    if format == "nexus" and matrix.is_binary:
        texts["matrix-beast.nex"] = nexus(matrix, concept_ids, "binary")
        texts["matrix-standard.nex"] = nexus(matrix, concept_ids, 'standard symbols="01"')
        notes.append(
            "matrix.nex is for MrBayes and IQ-TREE. matrix-beast.nex has BEAST's binary datatype, "
            "and matrix-standard.nex is plain NEXUS for other programs."
        )
    if (
        format == "nexus"
        and not matrix.is_binary
        and any(len(cell) > 1 for cell in set(matrix.cells.flat))
    ):
        notes.append("IQ-TREE takes a cell with synonyms, such as {01}, for a missing one.")
    if format == "phylip" and max(map(len, matrix.taxa)) > PHYLIP_NAME:
        taxa = write_taxa(folder, languages, "taxa-strict.csv", PHYLIP_NAME)
        texts["matrix-strict.phy"] = phylip(replace(matrix, taxa=taxa))
        notes.append("PHYLIP itself needs matrix-strict.phy, whose names are in taxa-strict.csv.")
    for file, text in texts.items():
        (folder / file).write_text(text, encoding="ascii")
    return notes


def write_taxa(
    folder: Path, languages: Sequence[str], file: str = "taxa.csv", longest: int = LONGEST_NAME
) -> list[str]:
    """The language behind each name, in the form that `--map` takes. Returns the names."""
    names = safe_names(languages, longest=longest)
    _write_csv(folder / file, ["Taxon", "Language_ID"], zip(names, languages, strict=True))
    return names


def write_classes(
    folder: Path, matrix: SymbolMatrix, characters: Characters, concept_ids: Sequence[str]
) -> None:
    concepts = (concept_ids[concept] for concept in characters.class_character)
    columns = (matrix.class_column + 1, matrix.class_symbol, concepts, characters.class_label)
    header = ["Column", "State", "Parameter_ID", "Cognateset_ID"]
    _write_csv(folder / "characters.csv", header, zip(*columns, strict=True))


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
