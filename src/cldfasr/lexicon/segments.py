"""Segments as a Lexicon holds them: joined by spaces, with + between morphemes.

EDICTOR groups sounds with dots so that they take one site of an alignment. The groups are kept.

>>> ungrouped("m.j a + t a"), spelled("m.j a + t a")
('m j a + t a', 'mja+ta')
"""

import re

from cldfasr.io.tables import Table

# In "a./a", the dot belongs to the source's symbol.
_GROUPING_DOT = re.compile(r"(?<=[^\s/])\.(?=[^\s/])")


def ungrouped(segments: str) -> str:
    """With a space between all sounds."""
    return _GROUPING_DOT.sub(" ", segments) if "." in segments else segments


def spelled(segments: str) -> str:
    return ungrouped(segments).replace(" ", "")


def read_segments(table: Table, *names: str, term: str) -> list[str]:
    """Where the items of a list have spaces in them, they are morphemes and not sounds."""
    column = table.find(*names, term=term)
    are_morphemes = table.separators.get(column or "", " ") != " " and any(
        " " in item for cell in set(table.cells(column)) for item in table.items(column, cell)
    )
    return table.optional(*names, term=term, joiner=" + " if are_morphemes else " ")
