"""Age ranges of ancient languages and of clades, from a table or from the wordlist."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cldfasr._util.errors import InputError
from cldfasr.io.tables import Table, column_key
from cldfasr.io.text import read_typed
from cldfasr.lexicon.model import Language
from cldfasr.trees.given import Ages
from cldfasr.trees.groups import ROOT, Groups

# In years. Less is taken for a slip: millennia, or thousands written as 2.000.
YOUNGEST, OLDEST = 20, 1_000_000
_GROUP = ("Group", "Language", "Language_ID", "Clade", "Name", "ID")
_LEAST, _GREATEST = ("Min_Age", "Min"), ("Max_Age", "Max")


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


def language_ages(ages: Ages | None, groups: Groups) -> tuple[dict[str, float], list[str]]:
    """The middle of each ancient language's range, by its ID; and the groups that have an age."""
    found, others = {}, []
    for row in read_ages(ages, groups.languages):
        try:
            if groups.finder.candidates(row.group):
                found[groups.finder.one(row.group).id] = (row.least + row.greatest) / 2
                continue
            if row.group.casefold() != ROOT:
                groups.ids(row.group, ())  # It refuses a name that nothing knows.
            others.append(row.group)
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
    return {id: age for id, age in found.items() if age}, others


def _own_age(language: Language) -> list[str]:
    cells = {column_key(name): cell for name, cell in language.columns.items()}
    own = [cells.get(column_key(names[0]), "") for names in (_LEAST, _GREATEST)]
    return own if any(own) else _range_of_prior(cells)


def _range_of_prior(cells: Mapping[str, str]) -> list[str]:
    """IE-CoR gives a distribution. The range that stands for it has the same mean."""

    def number(name: str) -> float:
        try:
            return float(cells.get(column_key(name), ""))
        except ValueError:
            return 0

    if mean := number("normalMean"):
        margin = min(2 * number("normalStDev"), mean)
        return [f"{mean - margin:f}", f"{mean + margin:f}"]
    if mean := number("logNormalMean"):
        return [f"{number('logNormalOffset') + step * mean:f}" for step in (0, 2)]
    return ["", ""]


def _rows(table: Table) -> list[Dated]:
    places = [f"{table.name}, line {line}" for line in table.lines]
    columns = table.required(*_GROUP), table.numbers(*_LEAST), table.numbers(*_GREATEST)
    return list(map(Dated, places, *columns))
