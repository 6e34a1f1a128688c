"""Distances in a CLDF result, in PHYLIP and in NEXUS; and reading them back from CLDF."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.distances.matrix import PLACES, DistanceMatrix
from cldfasr.io.origin import CREDITS
from cldfasr.io.tables import text_array
from cldfasr.io.text import read_typed
from cldfasr.io.writer import (
    FORMAT_VERSION,
    METADATA,
    Column,
    Writer,
    decimal_column,
    row_numbers,
)
from cldfasr.lexicon.assemble import read_languages
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.model import Language

MAX_CSV_PAIRS = 500_000
_TABLE, _BINARY = "distances.csv", "distances.npy"
_PAIR = "Language_A_ID", "Language_B_ID"


def write_matrix(writer: Writer, matrix: DistanceMatrix, ids: Sequence[str]) -> dict[str, object]:
    """`ids` are those of the languages as written. Returns the entry for the provenance."""
    file = _TABLE if matrix.pair_count <= MAX_CSV_PAIRS else _BINARY
    if file == _BINARY:
        np.save(writer.medium("distances", file, "application/octet-stream"), matrix.values)
    else:
        (rows, columns), names = matrix.pairs(), text_array(ids)
        values = matrix.values[rows, columns]
        table = [
            row_numbers(len(values)),
            Column(_PAIR[0], names[matrix.rows[rows]], references="languages.csv"),
            Column(_PAIR[1], names[columns], references="languages.csv"),
            decimal_column(
                "Distance",
                np.where(np.isnan(values), np.array(None), values).tolist(),
                "Empty if the languages share too few concepts",
                PLACES,
            ),
        ]
        writer.table(file, table, about="The distance of each pair of languages")
    query = {} if matrix.is_square else {"rows": [ids[row] for row in matrix.rows]}
    return {"file": file, "languages": len(ids), **query, "settings": matrix.settings}


def stored_run(source: object) -> tuple[Path, dict[str, Any]] | None:
    """The metadata file and provenance, if the source is one of our results with distances."""
    if not isinstance(source, str | Path):
        return None
    path = Path(source).expanduser()
    path = path if path.name == METADATA else path / METADATA
    try:
        run = json.loads(path.read_bytes())["prov:wasGeneratedBy"][0]
        return (path, run) if run["dc:title"] == "cldfasr" and "distances" in run else None
    except (OSError, ValueError, LookupError, TypeError):
        return None  # whatever else it is, the readers of wordlists will say


def _checked_run(source: str | Path) -> tuple[Path, dict[str, Any]]:
    stored = stored_run(source)
    if stored is None:
        raise InputError(f"{source} holds no distances. Give the output folder of asr.distances.")
    if stored[1]["format"] > FORMAT_VERSION:
        raise InputError(f"{source} was written by a later release. Upgrade cldfasr.")
    return stored


def read_matrix(source: str | Path) -> DistanceMatrix:
    path, run = _checked_run(source)
    lexicon, entry = load_lexicon(source), run["distances"]
    # Ancestors, which a tree's result lists after the languages, have no forms.
    ids = lexicon.language_ids
    lexicon = lexicon.with_languages([ids[i] for i in np.unique(lexicon.forms.language)])
    # Results made from this one should still credit the wordlist's authors.
    credits = json.loads(path.read_bytes())["prov:wasDerivedFrom"][0]
    properties = {key: credits[key] for key in CREDITS if key in credits}
    lexicon = replace(lexicon, origin=replace(lexicon.origin, properties=properties))
    return DistanceMatrix(lexicon, *_values(path, entry, lexicon.language_ids), entry["settings"])


def read_for_lookup(source: str | Path) -> tuple[list[Language], np.ndarray, np.ndarray, str]:
    """The languages, values, rows and measure. No words are read, and a large matrix is mapped."""
    path, run = _checked_run(source)
    table, entry = read_typed(path.with_name("languages.csv"), [["ID"]], "ID"), run["distances"]
    is_ancestor = table.flags("Is_Reconstructed") & (run["command"] == "asr.tree")
    languages = [x for x, skip in zip(read_languages(table), is_ancestor, strict=True) if not skip]
    values, rows = _values(path, entry, [language.id for language in languages], "r")
    return languages, values, rows, entry["settings"]["measure"]


def _values(
    path: Path, entry: dict[str, Any], ids: Sequence[str], mapping: Literal["r"] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The matrix, and the language of each of its rows."""
    column_of, source = {id: column for column, id in enumerate(ids)}, path.parent
    if len(column_of) != entry["languages"] or set(entry.get("rows", ())) - set(column_of):
        raise InputError(f"The languages in {source} were changed. Compute the distances again.")
    rows = np.array([column_of[id] for id in entry.get("rows", column_of)])
    if entry["file"] == _BINARY:
        values = _from_binary(path.with_name(_BINARY), (len(rows), len(column_of)), mapping)
    else:
        values = _from_table(path.with_name(_TABLE), column_of, rows)
    return values, rows


def _from_binary(path: Path, shape: tuple[int, int], mapping: Literal["r"] | None) -> np.ndarray:
    try:
        values = np.load(path, mapping)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"Cannot read {path}: {error}. Compute the distances again.") from None
    if values.shape != shape or values.dtype != np.float32:
        raise InputError(f"{path} does not fit the languages. Compute the distances again.")
    return values


def _from_table(path: Path, column_of: dict[str, int], rows: np.ndarray) -> np.ndarray:
    table = read_typed(path, [[name] for name in (*_PAIR, "Distance")], ", ".join(_PAIR))
    first, second = (table.resolve(table.required(n), column_of, "language") for n in _PAIR)
    distances = np.full(len(table), np.nan, dtype=np.float32)
    for row, cell in enumerate(table.optional("Distance")):
        try:
            distances[row] = float(cell.replace(",", ".") or "nan")
        except ValueError:
            distances[row] = -1
    for row in np.flatnonzero((distances < 0) | np.isinf(distances)).tolist():
        raise table.error(row, "Distance must be a number from 0 up, or empty. Correct it.")
    # The extra last row takes the pairs' other halves, where those have no row.
    row_of = np.full(len(column_of), -1)
    row_of[rows] = np.arange(len(rows))
    values = np.full((len(rows) + 1, len(column_of)), np.nan, dtype=np.float32)
    values[row_of[first], second] = values[row_of[second], first] = distances
    values[row_of[rows], rows] = 0
    return values[:-1]
