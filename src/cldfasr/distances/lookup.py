"""Questions to distances that are already computed.

A Glottocode or ISO code stands for all lists that have it, and its distance is their mean.
"""

import functools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr.distances.matrix import PLACES
from cldfasr.io.result_table import ResultTable
from cldfasr.io.tables import column_key
from cldfasr.io.text import read_typed
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder, Names
from cldfasr.lexicon.spellings import unified

Lists = tuple[int, ...]  # columns of the matrix

_ISO_COLUMNS = ("iso639p3code", "iso6393", "isocode", "iso")
_GROUP = ("Group", "Country", "Region")
_LANGUAGE = ("Language", "Language_ID", "Glottocode", "ISO", "ISO639P3code", "Doculect")
_SHARE = ("Share", "Weight", "Speakers", "Population", "Percent")


class Lookup:
    """`values` has a column for each language, and a row for those in `rows`."""

    def __init__(
        self,
        where: str,
        languages: list[Language],
        values: np.ndarray,
        rows: np.ndarray,
        measure: str,
    ) -> None:
        self.languages, self._values, self._rows, self._measure = languages, values, rows, measure
        self._finder = Finder(languages, "language", where)
        self._column_of = {language.id: at for at, language in enumerate(self.languages)}
        self._row_of = np.full(len(self.languages), -1)
        self._row_of[rows] = np.arange(len(rows))
        self._with_code: dict[str, list[int]] = defaultdict(list)
        for at, language in enumerate(self.languages):
            for code in filter(None, _codes(language)):
                self._with_code[code.lower()].append(at)

    def split(self, names: Names) -> list[str]:
        return self._finder.split(names)

    def lists(self, name: str) -> Lists:
        """An exact ID or name comes first, then a code in small letters, then any spelling.

        So "aka" is the code of Akan even beside a list named AKA.
        """
        name = str(name).strip()
        named = self._finder.candidates(name)
        is_exact = any(name in (language.id, language.name) for language in named)
        is_code = name.islower() or not named or named[0].glottocode == name.lower()
        if is_code and not is_exact and name.lower() in self._with_code:
            return tuple(self._with_code[name.lower()])
        return (self._column_of[self._finder.one(name).id],)

    def of_lists(self, one: Sequence[int], other: Sequence[int]) -> np.ndarray:
        """The distances of single lists, from whichever half of the matrix has them."""
        rows, others = self._row_of[list(one)], self._row_of[list(other)]
        is_absent = (rows < 0)[:, None] & (others < 0) & np.not_equal.outer(one, other)
        for a, b in np.argwhere(is_absent)[:1]:
            first, second = self.languages[one[a]].id, self.languages[other[b]].id
            raise InputError(f"Neither {first} nor {second} was in the query. Add one of them.")
        values = self._values[np.ix_(rows, np.array(other))].astype(float)
        if (rows < 0).any():
            values[rows < 0] = self._values[np.ix_(others, np.array(one))].T[rows < 0]
        values[np.equal.outer(one, other)] = 0
        return values.round(PLACES)

    def means(self, ones: Sequence[Lists], others: Sequence[Lists]) -> np.ndarray:
        """Over the pairs of lists that have a distance. A language is at 0 from itself."""
        values = self.of_lists(*([at for lists in side for at in lists] for side in (ones, others)))
        starts = [np.cumsum([0, *map(len, side[:-1])]) for side in (ones, others)]
        sums, counts = (
            np.add.reduceat(np.add.reduceat(cells, starts[0], axis=0), starts[1], axis=1)
            for cells in (np.nan_to_num(values), 1 - np.isnan(values))
        )
        means = (sums / np.where(counts, counts, np.nan)).round(PLACES)
        number = {lists: at for at, lists in enumerate([*ones, *others])}
        means[np.equal.outer(*([number[x] for x in side] for side in (ones, others)))] = 0
        return means

    def table(self, languages: Names) -> ResultTable:
        names = list(dict.fromkeys(self.split(languages)))
        if len(names) < 2:
            raise InputError("A table of distances needs two different languages. Name more.")
        lists = [self.lists(name) for name in names]
        return self._square("Language", names, self.means(lists, lists), self.notes(names))

    def nearest(self, language: str, count: int) -> ResultTable:
        if count < 1:
            raise InputError(f"--nearest must be at least 1, not {count}.")
        own, everyone = self.lists(language), range(len(self.languages))
        others = everyone if (self._row_of[list(own)] >= 0).all() else self._rows.tolist()
        values = self.means([own], [(at,) for at in others])[0]
        found = [i for i in np.argsort(values, kind="stable") if values[i] >= 0]
        found = [i for i in found if others[i] not in own][:count]
        near = [self.languages[others[i]] for i in found]
        rows = [
            [x.id, x.name, *_codes(x), float(values[i])] for x, i in zip(near, found, strict=True)
        ]
        notes = self.notes([language])
        notes += ["Only the languages of the query are searched."] * (others is not everyone)
        header = ["ID", "Name", "Glottocode", "ISO", "Distance"]
        return ResultTable(f"Nearest to {language}, by {self._measure}", header, rows, notes)

    def groups(self, file: str | Path) -> ResultTable:
        """The sum over all pairs of languages of share times share times distance."""
        groups, names, lists, shares = self._read_groups(file)
        distinct = {x: at for at, x in enumerate(dict.fromkeys(lists))}
        labels = {x: at for at, x in enumerate(dict.fromkeys(groups))}
        weights = np.zeros((len(labels), len(distinct)))
        np.add.at(weights, ([labels[x] for x in groups], [distinct[x] for x in lists]), shares)
        totals = weights.sum(axis=1)
        if empty := [label for label, total in zip(labels, totals, strict=True) if not total]:
            raise InputError(f"{file}: all shares of {some(empty)} are 0. Correct or delete them.")
        values = self.means(list(distinct), list(distinct))
        for pair in np.argwhere(np.isnan(values))[:1]:
            one, other = (names[lists.index(list(distinct)[at])] for at in pair)
            raise InputError(
                f"{file}: {one} and {other} share too few concepts to have a distance. "
                "Replace one by a close relative, or delete it."
            )
        weights /= totals[:, None]
        notes = ["Each group's shares are scaled to add up to 1.", *self.notes(names)]
        return self._square("Group", list(labels), weights @ values @ weights.T, notes)

    def notes(self, names: Sequence[str]) -> list[str]:
        """What each name that is not a list's own was taken for."""
        notes = []
        for name in dict.fromkeys(names):
            found = [self.languages[at] for at in self.lists(name)]
            if len(found) > 1:
                notes.append(
                    f"{name} is the mean of {len(found)} lists: {some(x.id for x in found)}."
                )
            elif name.casefold() not in (found[0].id.casefold(), found[0].name.casefold()):
                notes.append(f"{name} is {found[0].name}.")
        return notes

    def _square(
        self, what: str, names: list[str], values: np.ndarray, notes: list[str]
    ) -> ResultTable:
        rows = [[name, *row] for name, row in zip(names, values.tolist(), strict=True)]
        return ResultTable(f"Distances by {self._measure}", [what, *names], rows, notes)

    def _read_groups(
        self, file: str | Path
    ) -> tuple[list[str], list[str], list[Lists], list[float]]:
        table = read_typed(file, [_GROUP, _LANGUAGE, _SHARE], "Group, Language and Share")
        if not len(table):
            raise InputError(f"{file} has no rows. Add one for each language of each group.")
        groups, names = table.required(*_GROUP), table.required(*_LANGUAGE)
        cells = table.columns[table.header.index(table.find(*_SHARE) or "")]
        is_percent = [cell.strip().endswith("%") for cell in cells]
        cells[:] = [cell.strip().removesuffix("%") for cell in cells]
        shares, lists = table.numbers(*_SHARE), []
        for row, (name, share) in enumerate(zip(names, shares, strict=True)):
            if not 0 <= share < np.inf:
                raise table.error(row, f"the share must be a number from 0 up, not {share}.")
            if is_percent[row] != is_percent[0]:
                raise table.error(row, "some shares have % and some do not. Write all alike.")
            try:
                lists.append(self.lists(name))
            except InputError as error:
                raise table.error(row, str(error)) from None
        return unified(table, groups, names), names, lists, shares


def _codes(language: Language) -> tuple[str, str]:
    """Its Glottocode and its ISO code."""
    iso = (cell for name, cell in language.columns.items() if _is_iso(name))
    return language.glottocode, next(iso, "")


@functools.cache
def _is_iso(column: str) -> bool:
    return column_key(column) in _ISO_COLUMNS
