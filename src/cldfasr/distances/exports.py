"""Distances in PHYLIP and NEXUS."""

from collections.abc import Iterator, Sequence

from cldfasr.distances.matrix import PLACES, DistanceMatrix
from cldfasr.io.writer import (
    Writer,
)
from cldfasr.trees.newick import label_safe


def write_phylip(writer: Writer, matrix: DistanceMatrix) -> None:
    """Square, with names of any length."""
    labels = label_safe(matrix.lexicon.language_ids)
    with writer.medium("phylip", "distances.phy", "text/plain").open("w", encoding="utf-8") as file:
        file.write(f"{len(labels)}\n")
        file.writelines(_lines(matrix, [f"{label:<10}" for label in labels], "NA"))


def write_nexus(writer: Writer, matrix: DistanceMatrix) -> None:
    labels = ["'" + id.replace("'", "''") + "'" for id in matrix.lexicon.language_ids]
    size = f"  DIMENSIONS NTAX={len(labels)};\n"
    with writer.medium("nexus", "distances.nex", "text/plain").open("w", encoding="utf-8") as file:
        file.write(f"#NEXUS\n\nBEGIN TAXA;\n{size}  TAXLABELS {' '.join(labels)};\nEND;\n\n")
        file.write(f"BEGIN DISTANCES;\n{size}  FORMAT TRIANGLE=BOTH DIAGONAL LABELS;\n  MATRIX\n")
        file.writelines(_lines(matrix, labels, "?"))
        file.write("  ;\nEND;\n")


def _lines(matrix: DistanceMatrix, labels: Sequence[str], undefined: str) -> Iterator[str]:
    pattern = f" %.{PLACES}f" * len(labels)
    for label, row in zip(labels, matrix.values, strict=True):
        yield label + (pattern % tuple(row.tolist())).replace("nan", undefined) + "\n"


EXPORTERS = {"phylip": write_phylip, "nexus": write_nexus}
