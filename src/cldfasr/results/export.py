"""A wordlist written as CLDF, or as the matrix that another program reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cldfasr._util.choices import CODINGS
from cldfasr._util.errors import InputError, check_choice, some
from cldfasr.characters import exports as formats
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.exports import MISSING, SYMBOLS, SymbolMatrix
from cldfasr.characters.matrix import Characters
from cldfasr.io.folder import replacing
from cldfasr.io.origin import Origin
from cldfasr.io.writer import Writer
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Selected
from cldfasr.lexicon.write import language_columns, write_attested
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.results.tree_tables import node_ids, write_tree
from cldfasr.trees.exports import nexus_trees

_FILES = {"nexus": "matrix.nex", "phylip": "matrix.phy", "bayestraits": "matrix.txt"}


@dataclass(frozen=True)
class Export:
    path: Path  # of the matrix, or of the metadata
    languages: int
    characters: int
    notes: list[str]


@dataclass(frozen=True)
class MatrixCoding:
    coding: str = "binary"
    ascertainment: bool = False
    max_states: int | None = None


def write_wordlist(
    output: str | Path, selected: Selected, data: WordsOnTrees | None, options: Mapping[str, object]
) -> Export:
    lexicon, notes, origins = _content(selected, data)
    ids = lexicon.language_ids
    with replacing(output, [file for origin in origins for file in origin.files]) as staging:
        writer = Writer(staging)
        if data:
            tree, sample = data.forest.summary, data.forest.sample if data.forest.is_sample else ()
            write_tree(writer, lexicon.languages, tree, data.nodes, sample, data.unit)
            ids = node_ids(tree, data.nodes)[data.forest.tip_of_language].tolist()
        else:
            writer.table("languages.csv", language_columns(lexicon.languages, ids), "LanguageTable")
        write_attested(writer, lexicon, ids)
        title = str(lexicon.origin.properties.get("dc:title", lexicon.origin.name))
        run = {"command": "asr.export", "options": options, "notes": notes}
        metadata = writer.finish("Wordlist", title, origins, run)
    return Export(
        Path(output) / metadata.name, len(ids), cognate_characters(lexicon).class_count, notes
    )


def write_matrix_folder(
    output: str | Path,
    format: str,
    how: MatrixCoding,
    selected: Selected,
    data: WordsOnTrees | None,
) -> Export:
    (lexicon, notes, origins), forest = _content(selected, data), data and data.forest
    characters, concepts = cognate_characters(lexicon), [concept.id for concept in lexicon.concepts]
    matrix = _matrix(characters, concepts, how)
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


def _content(
    selected: Selected, data: WordsOnTrees | None
) -> tuple[Lexicon, list[str], list[Origin]]:
    if data:
        return data.lexicon, [*data.notes], [data.lexicon.origin, *data.origins]
    return selected.used, [*selected.notes], [selected.lexicon.origin]


def _matrix(characters: Characters, concepts: list[str], options: MatrixCoding) -> SymbolMatrix:
    check_choice("coding", options.coding, CODINGS)
    max_states = options.max_states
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
        notes.append(f"There are {len(symbols)} states. MrBayes and BEAST need --max-states 10.")
    return notes
