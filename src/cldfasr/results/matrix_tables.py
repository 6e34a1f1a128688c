"""A matrix of distances as a table or a binary file of a result, and back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.alignment.pmi_file import as_json, from_json
from cldfasr.distances.lookup import Lookup
from cldfasr.distances.matrix import PLACES, DistanceMatrix, Measuring
from cldfasr.distances.methods import MEASURES
from cldfasr.io.row_ids import text_keys
from cldfasr.io.tables import text_array
from cldfasr.io.text import read_typed
from cldfasr.io.writer import Column, Writer, decimal_column, id_column
from cldfasr.results.base import Stored, content_of_words

MAX_CSV_PAIRS = 500_000
WITH_DISTANCES = ("asr.distances", "asr.tree")
_TABLE, _BINARY = "distances.csv", "distances.npy"
_PAIR = "Language_A_ID", "Language_B_ID"


def write_matrix(writer: Writer, matrix: DistanceMatrix, ids: Sequence[str]) -> None:
    """`ids` are those of the languages as written."""
    if _file(matrix) == _BINARY:
        np.save(writer.medium("distances", _BINARY, "application/octet-stream"), matrix.values)
        return
    (rows, columns), names = matrix.pairs(), text_array(ids)
    values, keys = matrix.values[rows, columns], text_keys(names)
    table = [
        id_column(keys[matrix.rows[rows]], keys[columns]),
        Column(_PAIR[0], names[matrix.rows[rows]], references="languages.csv"),
        Column(_PAIR[1], names[columns], references="languages.csv"),
        decimal_column("Distance", values, "Empty if the languages share too few concepts", PLACES),
    ]
    writer.table(_TABLE, table, about="The distance of each pair of languages")


def facts_of_matrix(matrix: DistanceMatrix) -> dict[str, object]:
    how, ids = matrix.measuring, matrix.lexicon.language_ids
    settings: dict[str, object] = {"measure": how.measure, "min_shared": how.min_shared}
    if MEASURES[how.measure].by_sound:
        settings["transcription"] = how.transcription
    if MEASURES[how.measure].has_scores:
        settings["pmi"] = as_json(how.own_scores) if how.own_scores else "published"
    query = {} if matrix.is_square else {"rows": [ids[row] for row in matrix.rows]}
    return {
        "distances": {"file": _file(matrix), "languages": len(ids), **query, "settings": settings}
    }


def content_of_matrix(matrix: DistanceMatrix) -> tuple:
    steps = np.rint(np.nan_to_num(matrix.values, nan=-1).astype(float) * 10**PLACES)
    return content_of_words(matrix.lexicon), steps.astype(np.int64)


def read_matrix(stored: Stored) -> DistanceMatrix:
    settings = stored.facts["distances"]["settings"]
    scores = from_json(settings["pmi"]) if isinstance(settings.get("pmi"), dict) else None
    transcription = settings.get("transcription", "")
    measuring = Measuring(settings["measure"], settings["min_shared"], transcription, scores)
    return DistanceMatrix(stored.lexicon, *_values(stored), measuring)


def stored_lookup(source: str | Path) -> Lookup:
    """No words are read, and a large matrix is mapped."""
    stored = Stored.at(source, *WITH_DISTANCES)
    measure = stored.facts["distances"]["settings"]["measure"]
    return Lookup(str(source), list(stored.languages.values()), *_values(stored, "r"), measure)


def _file(matrix: DistanceMatrix) -> str:
    return _TABLE if matrix.pair_count <= MAX_CSV_PAIRS else _BINARY


def _values(stored: Stored, mapping: Literal["r"] | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The matrix, and the language of each of its rows."""
    entry, column_of = stored.facts["distances"], {id: at for at, id in enumerate(stored.languages)}
    if len(column_of) != entry["languages"] or set(entry.get("rows", ())) - set(column_of):
        raise InputError(
            f"The languages in {stored.folder} were changed. Compute the distances again."
        )
    rows = np.array([column_of[id] for id in entry.get("rows", column_of)])
    if entry["file"] == _BINARY:
        return _from_binary(stored.folder / _BINARY, (len(rows), len(column_of)), mapping), rows
    return _from_table(stored.folder / _TABLE, column_of, rows), rows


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
