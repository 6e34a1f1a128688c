"""Age ranges of ancient languages and of clades, from a table or from the wordlist."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cldfasr._util.errors import InputError
from cldfasr.io.tables import Table, column_key
from cldfasr.io.text import read_typed
from cldfasr.lexicon.model import Language

# In years. Less is taken for a slip: millennia, or thousands written as 2.000.
YOUNGEST, OLDEST = 20, 1_000_000
_GROUP = ("Group", "Language", "Language_ID", "Clade", "Name", "ID")
_LEAST, _GREATEST = ("Min_Age", "Min"), ("Max_Age", "Max")

# A CSV file, or the least and greatest age by group.
Ages = str | Path | Mapping[str, tuple[float, float]]


class Dated(NamedTuple):
    where: str
    group: str
    least: float  # years before the present
    greatest: float


def read_ages(ages: Ages | None, languages: Sequence[Language]) -> Iterator[Dated]:
    """Those in the languages' columns Min_Age and Max_Age, and then those given."""
    rows = [[language.id, *_own_age(language)] for language in languages]
    lines = [number for number, row in enumerate(rows) if any(row[1:])]
    header = [_GROUP[0], _LEAST[0], _GREATEST[0]]
    own = Table.of_rows(
        "The languages' ages", header, [rows[n] for n in lines], [n + 2 for n in lines]
    )
    found = _rows(own)
    if isinstance(ages, Mapping):
        found += [Dated("The ages", str(group), *age) for group, age in ages.items()]
    elif ages is not None:
        table = read_typed(ages, [_GROUP, _LEAST, _GREATEST], "Group, Min_Age and Max_Age")
        if not len(table):
            raise InputError(f"{ages} has no ages. Add a row for each group, or leave out --ages.")
        found += _rows(table)
    for dated in found:
        if not 0 <= dated.least <= dated.greatest <= OLDEST or 0 < dated.greatest < YOUNGEST:
            raise InputError(
                f"{dated.where}: {dated.group} cannot be from {dated.least:g} to "
                f"{dated.greatest:g} years old. Give years before the present, the smaller first, "
                "with no separator in thousands."
            )
        yield dated


def _own_age(language: Language) -> list[str]:
    cells = {column_key(name): cell for name, cell in language.columns.items()}
    return [cells.get(column_key(names[0]), "") for names in (_LEAST, _GREATEST)]


def _rows(table: Table) -> list[Dated]:
    places = [f"{table.name}, line {line}" for line in table.lines]
    columns = table.required(*_GROUP), table.numbers(*_LEAST), table.numbers(*_GREATEST)
    return list(map(Dated, places, *columns))
