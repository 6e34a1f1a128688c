"""One name for what was typed in several ways."""

import unicodedata
from collections import Counter, defaultdict

from cldfasr.io.tables import Table

_APOSTROPHES = str.maketrans("‘’´`", "''''")


def composed(cells: list[str]) -> list[str]:
    """An accent is the same accent, whether typed as one character or two."""
    forms = {cell: unicodedata.normalize("NFC", cell) for cell in set(cells)}
    return cells if all(map(str.__eq__, forms, forms.values())) else [forms[x] for x in cells]


def unified(table: Table, cells: list[str], partners: list[str]) -> list[str]:
    """Spellings that differ in case, spaces or apostrophes become the commonest of them.

    `partners` are the concepts if these are the languages, and the reverse. Where two spellings
    have words for one partner they may be meant to differ, so that is not guessed.
    """
    spellings = defaultdict(list)
    counts = Counter(cells)
    for cell in sorted(counts, key=lambda cell: (-counts[cell], not cell.isascii())):
        plain = unicodedata.normalize("NFKC", cell.translate(_APOSTROPHES)).casefold()
        spellings[" ".join(plain.split()).rstrip(".")].append(cell)
    usual = {cell: same[0] for same in spellings.values() if len(same) > 1 for cell in same}
    first_row: dict[tuple[str, str], int] = {}
    for row, cell in enumerate(cells if usual else ()):
        other = first_row.setdefault((usual[cell], partners[row]), row) if cell in usual else row
        if cells[other] != cell:
            raise table.error(
                row,
                f"{cell!r} looks like {cells[other]!r} on line {table.lines[other]}. "
                "Spell them alike, or clearly apart.",
            )
    return [usual.get(cell, cell) for cell in cells] if usual else cells
