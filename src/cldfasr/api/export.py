"""Cognate characters in the formats of other programs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr._util.choices import MATRIX_FORMATS
from cldfasr._util.errors import InputError, check_choice, some
from cldfasr.api.evidence import gather
from cldfasr.api.options import Options
from cldfasr.api.problem import prepare
from cldfasr.characters import exports as formats
from cldfasr.characters.exports import MISSING, SYMBOLS, SymbolMatrix
from cldfasr.characters.matrix import Characters
from cldfasr.io.folder import check_writable, replacing
from cldfasr.lexicon.load import Source
from cldfasr.trees.exports import nexus_trees
from cldfasr.trees.source import TreeSpec

_FILES = dict(zip(MATRIX_FORMATS, ("matrix.nex", "matrix.phy", "matrix.txt"), strict=True))


@dataclass(frozen=True)
class Export:
    path: Path  # of the matrix
    languages: int
    characters: int
    notes: list[str]


def export(
    source: Source,
    output: str | Path,
    format: str = "nexus",
    tree: TreeSpec | None = None,
    max_states: int | None = None,
    **options: Any,
) -> Export:
    """Write a matrix to the folder `output`, with tables of its taxa and characters.

    With `tree`, only its languages are written, and the trees too. `options` are those of
    `reconstruct`; `ascertainment` adds the columns of zeros that BEAST wants.
    """
    check_choice("format", format, MATRIX_FORMATS)
    check_writable(output)
    chosen, forest = Options(**options), None
    if tree is None and chosen.sample is None and not chosen.infer_tree:
        if chosen.clade or chosen.outgroup:
            raise InputError("--clade and --outgroup need a tree. Give --tree, or use --languages.")
        evidence = gather(source, chosen)
        lexicon, notes = evidence.lexicon.with_languages(evidence.usable), evidence.notes
        origins = [lexicon.origin]
    else:
        problem = prepare(source, tree, chosen)
        lexicon, notes, forest = problem.lexicon, problem.notes, problem.forest
        origins = [lexicon.origin, *problem.origins]
    characters, concepts = Characters.of(lexicon), [concept.id for concept in lexicon.concepts]
    matrix = _matrix(characters, concepts, chosen, max_states)
    with replacing(output, [file for origin in origins for file in origin.files]) as staging:
        (staging / _FILES[format]).write_text(_text(matrix, concepts, format), encoding="ascii")
        formats.write_taxa(staging, characters.languages)
        formats.write_classes(staging, matrix, characters, concepts)
        notes += formats.write_variants(staging, format, matrix, concepts, characters.languages)
        if forest:
            trees = nexus_trees(forest.sample, characters.languages)
            (staging / "trees.nex").write_text(trees, encoding="ascii")
    return Export(
        Path(output) / _FILES[format],
        len(matrix.taxa),
        matrix.cells.shape[1],
        notes + _losses(matrix, format),
    )


def _matrix(
    characters: Characters, concepts: list[str], options: Options, max_states: int | None
) -> SymbolMatrix:
    if options.coding == "binary":
        if max_states is not None:
            raise InputError("--max-states has no effect here. It needs --coding multistate.")
        return SymbolMatrix.binary(characters, options.ascertainment)
    if options.ascertainment:
        raise InputError("--ascertainment has no effect here. It needs --coding binary.")
    if max_states is not None and not 2 <= max_states <= len(SYMBOLS):
        raise InputError(f"--max-states must be from 2 to {len(SYMBOLS)}, not {max_states}.")
    crowded = np.flatnonzero(np.diff(characters.class_start) > len(SYMBOLS))
    if max_states is None and len(crowded):
        raise InputError(
            f"Programs read at most {len(SYMBOLS)} states, and these concepts have more: "
            f"{some(concepts[c] for c in crowded)}. Use --coding binary, or write the rarest "
            f"classes as missing with --max-states {len(SYMBOLS)} (for MrBayes, 10)."
        )
    return SymbolMatrix.multistate(characters, max_states or len(SYMBOLS))


def _text(matrix: SymbolMatrix, concepts: list[str], format: str) -> str:
    if format == "nexus":
        return formats.nexus(matrix, concepts)
    return formats.phylip(matrix) if format == "phylip" else formats.bayestraits(matrix)


def _losses(matrix: SymbolMatrix, format: str) -> list[str]:
    notes = []
    if rare := np.count_nonzero(matrix.class_symbol == MISSING):
        notes.append(f"The {rare:,} rarest classes have no symbol, and count as missing.")
    if format == "phylip" and (several := (np.char.str_len(matrix.cells.astype(str)) > 1).sum()):
        notes.append(f"PHYLIP has no synonyms: {several:,} cells with several classes are missing.")
    if len(symbols := set(matrix.class_symbol) - {MISSING}) > 10 and format == "nexus":
        notes.append(f"There are {len(symbols)} states. MrBayes needs --max-states 10.")
    return notes
