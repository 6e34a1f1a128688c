r"""Columns as CSV, byte for byte as the csv module writes them, which takes twice as long.

>>> list(csv_blocks([[1, 2], ["a,b", None]]))
[b'1,"a,b"\r\n2,\r\n']
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

_BLOCK_ROWS = 2000  # so few that their cells stay in the processor's cache
_needs_quotes = re.compile(r'[,"\r\n]').search


def csv_blocks(columns: Sequence[Iterable]) -> Iterator[bytes]:
    """Two or more columns of equal length."""
    whole: list[Any] = [x if isinstance(x, Sequence | np.ndarray) else list(x) for x in columns]
    if len(set(map(len, whole))) > 1:
        raise ValueError("The columns differ in length.")
    for start in range(0, len(whole[0]), _BLOCK_ROWS):
        block = [_fields(column[start : start + _BLOCK_ROWS]) for column in whole]
        yield "\r\n".join([*map(",".join, zip(*block, strict=True)), ""]).encode()


def _fields(cells: Any) -> Sequence[str]:
    cells = cells.tolist() if isinstance(cells, np.ndarray) else cells
    try:
        text = "".join(cells)
    except TypeError:
        cells = ["" if cell is None else f"{cell}" for cell in cells]
        text = "".join(cells)
    if '"' in text or "\n" in text or "\r" in text:
        return ['"' + x.replace('"', '""') + '"' if _needs_quotes(x) else x for x in cells]
    return [f'"{x}"' if "," in x else x for x in cells] if "," in text else cells
