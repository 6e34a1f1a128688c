"""Distances in PHYLIP and NEXUS.

PHYLIP and SplitsTree take no missing distance, and PHYLIP no name of over ten characters. Where
the matrix has those, a second, "strict" file is written that they can read.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cldfasr._util.progress import announce
from cldfasr.characters.exports import PHYLIP_NAME, write_taxa
from cldfasr.distances.matrix import PLACES, DistanceMatrix
from cldfasr.io.writer import Writer
from cldfasr.trees.newick import label_safe


def write_phylip(writer: Writer, matrix: DistanceMatrix) -> None:
    """Square, with names of any length."""
    labels = label_safe(matrix.lexicon.language_ids)
    _write(writer, "phylip", "distances.phy", _phylip(matrix, labels))
    if matrix.undefined_count or not all(x.isascii() and len(x) <= PHYLIP_NAME for x in labels):
        complete = _complete(matrix, "PHYLIP", "distances-strict.phy")
        taxa = writer.medium("phylip-taxa", "taxa-strict.csv", "text/csv")
        names = write_taxa(taxa.parent, complete.lexicon.language_ids, taxa.name, PHYLIP_NAME)
        _write(writer, "phylip-strict", "distances-strict.phy", _phylip(complete, names))


def write_nexus(writer: Writer, matrix: DistanceMatrix) -> None:
    _write(writer, "nexus", "distances.nex", _nexus(matrix))
    if matrix.undefined_count:
        complete = _complete(matrix, "SplitsTree", "distances-strict.nex")
        _write(writer, "nexus-strict", "distances-strict.nex", _nexus(complete))


def _complete(matrix: DistanceMatrix, program: str, file: str) -> DistanceMatrix:
    kept = matrix.complete_part(np.zeros(len(matrix.rows), dtype=bool))
    complete = matrix.among([matrix.lexicon.languages[at].id for at in kept])
    lacking = len(matrix.rows) - len(complete.rows)
    without = f" It leaves out {lacking:,} of the languages, which lack distances."
    announce(f"Give {program} the file {file}.{without if lacking else ''}")
    return complete


def _write(writer: Writer, id: str, file: str, lines: Iterator[str]) -> None:
    with writer.medium(id, file, "text/plain").open("w", encoding="utf-8") as stream:
        stream.writelines(lines)


def _phylip(matrix: DistanceMatrix, labels: Sequence[str]) -> Iterator[str]:
    yield f"{len(labels)}\n"
    yield from _rows(matrix, [label.ljust(PHYLIP_NAME) for label in labels], "NA")


def _nexus(matrix: DistanceMatrix) -> Iterator[str]:
    """commonnexus needs a dictionary of all pairs, and 0.3 s for 300 languages."""
    labels = ["'" + id.replace("'", "''") + "'" for id in matrix.lexicon.language_ids]
    size = f"  DIMENSIONS NTAX={len(labels)};\n"
    yield f"#NEXUS\n\nBEGIN TAXA;\n{size}  TAXLABELS {' '.join(labels)};\nEND;\n\n"
    yield f"BEGIN DISTANCES;\n{size}  FORMAT TRIANGLE=BOTH DIAGONAL LABELS;\n  MATRIX\n"
    yield from _rows(matrix, labels, "?")
    yield "  ;\nEND;\n"


def _rows(matrix: DistanceMatrix, labels: Sequence[str], undefined: str) -> Iterator[str]:
    pattern = f" %.{PLACES}f" * len(labels)
    for label, row in zip(labels, matrix.values, strict=True):
        yield label + (pattern % tuple(row.tolist())).replace("nan", undefined) + "\n"


EXPORTERS = {"phylip": write_phylip, "nexus": write_nexus}
