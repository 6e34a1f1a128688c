"""A sheet from a pandas or polars DataFrame or a list of dictionaries, with neither imported."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cldfasr.io.sheets import Sheet, cell_text

# What the two libraries call a column that had no heading.
_NO_HEADING = re.compile(r"Unnamed: \d+(_level_\d+)?|__UNNAMED__\d+|_duplicated_\d+")


def frame_sheet(source: Any) -> Sheet | None:
    """None for anything else.

    >>> frame_sheet([{"Gloss": "two", "Ama": 2.0}, {"Gloss": "one"}]).rows()
    [(1, ['Gloss', 'Ama']), (2, ['two', '2']), (3, ['one', ''])]
    """
    rows: Iterable[Iterable[object]]
    if isinstance(source, list | tuple) and all(isinstance(row, Mapping) for row in source):
        name, keys = "The list", list(dict.fromkeys(key for row in source for key in row))
        headers, rows = [keys], ([row.get(key) for key in keys] for row in source)
    elif hasattr(source, "iter_rows") and hasattr(source, "schema"):
        name, headers, rows = "The DataFrame", [source.columns], source.iter_rows()
    elif hasattr(source, "itertuples"):
        name, (headers, rows) = "The DataFrame", _from_pandas(source)
    else:
        return None
    cells = [["" if _NO_HEADING.fullmatch(str(c)) else cell_text(c) for c in h] for h in headers]
    cells += [list(map(cell_text, row)) for row in rows]
    return Sheet(name, list(enumerate(cells, start=1)))


def _from_pandas(frame: Any) -> tuple[list[list[Any]], Iterable[Sequence[object]]]:
    """An index that only numbers the rows is left out. Each level of the columns is a row."""
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    levels = range(frame.columns.nlevels)
    headers = [list(frame.columns.get_level_values(level)) for level in levels]
    return headers, frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
