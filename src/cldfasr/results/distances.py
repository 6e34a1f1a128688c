"""The distances between languages: to look up and to write."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from cldfasr._util.choices import EXPORT_FORMATS
from cldfasr._util.errors import InputError, check_choice
from cldfasr.distances.explain import explain
from cldfasr.distances.exports import EXPORTERS
from cldfasr.distances.lookup import Lookup
from cldfasr.distances.matrix import DistanceMatrix
from cldfasr.io.folder import replacing
from cldfasr.io.metadata import METADATA
from cldfasr.io.provenance import Credits, Run
from cldfasr.io.result_table import ResultTable
from cldfasr.io.writer import Writer
from cldfasr.lexicon.selection import Names
from cldfasr.lexicon.write import language_columns, write_attested
from cldfasr.results.base import Result, Stored
from cldfasr.results.matrix_tables import (
    WITH_DISTANCES,
    content_of_matrix,
    facts_of_matrix,
    read_matrix,
    write_matrix,
)

_SHOWN = 20
_OF_THE_TREE = {
    "ages",
    "constrain",
    "languages",
    "exclude_languages",
    "keep_proto",
    "groups",
    "outgroup",
    "rooting",
    "seed",
}


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Result):
    """`distances["English", "Dutch"]` is a pair's distance; languages go by ID, name or code."""

    matrix: DistanceMatrix
    run: Run

    command = "asr.distances"

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        """Those in the output folder of `asr.distances` or `asr.tree`."""
        return cls.from_stored(Stored.at(folder, *WITH_DISTANCES))

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        return cls(read_matrix(stored), stored.run)

    @classmethod
    def among(cls, source: object) -> "Distances | None":
        """The distances that a source is or holds; None if it is a mere wordlist."""
        if isinstance(source, Distances):
            return source
        stored = Stored.find(source)
        return cls.read(stored.folder) if stored and stored.command in WITH_DISTANCES else None

    def changed_by(self, options: Mapping[str, object], has_own_scores: bool) -> list[str]:
        """Those of a tree's options that would need other distances than these."""
        same = {"measure"} if options.get("measure") == self.measure else set()
        return sorted(set(options) - _OF_THE_TREE - same) + ["pmi"] * has_own_scores

    def __repr__(self) -> str:
        size = f"{len(self.rows):,} by {len(self.languages):,} languages"
        return f"<Distances in {self.matrix.lexicon.origin.name} by {self.measure}: {size}>"

    @property
    def measure(self) -> str:
        return self.matrix.measuring.measure

    @property
    def values(self) -> np.ndarray:
        """`rows` by `languages`; NaN for a pair with too few shared concepts."""
        return self.matrix.values

    @cached_property
    def languages(self) -> list[str]:
        return self.matrix.lexicon.language_ids

    @cached_property
    def rows(self) -> list[str]:
        """All languages, or those of the query."""
        return [self.languages[row] for row in self.matrix.rows]

    def __getitem__(self, pair: tuple[str, str]) -> float:
        one, other = ([self.lookup.lists(name)] for name in pair)
        return float(self.lookup.means(one, other)[0, 0])

    def table(self, languages: Names) -> ResultTable:
        """The distances among some languages."""
        return self.lookup.table(languages)

    def nearest(self, language: str, count: int = 10) -> ResultTable:
        return self.lookup.nearest(language, count)

    def explain(self, one: str, other: str) -> ResultTable:
        """The aligned words of two languages, with each pair's share of their similarity."""
        return explain(self.matrix, self.lookup, one, other)

    def between_groups(self, file: str | Path) -> ResultTable:
        """Weighted distances, from a table with the columns Group, Language and Share."""
        return self.lookup.groups(file)

    def _repr_html_(self) -> str:
        shown = zip(self.rows, self.values[:_SHOWN, :_SHOWN].tolist(), strict=False)
        rows, header = [[id, *row] for id, row in shown], ["", *self.languages[:_SHOWN]]
        notes = [f"The first {_SHOWN} are shown."] * (len(self.languages) > _SHOWN)
        return ResultTable(repr(self)[1:-1], header, rows, notes)._repr_html_()

    def to_cldf(
        self,
        folder: str | Path,
        formats: str | Sequence[str] = (),
        *,
        title: str | None = None,
        citation: str | None = None,
        license: str | None = None,
    ) -> Path:
        """Write a CLDF Wordlist, and return the path of its metadata.

        `formats` may ask for "phylip" and "nexus" files in the same folder.
        """
        formats, lexicon = checked_formats(formats, self.matrix.is_square), self.matrix.lexicon
        with replacing(folder, self.run.files) as staging:
            writer = Writer(staging)
            columns = language_columns(lexicon.languages, self.languages)
            writer.table("languages.csv", columns, "LanguageTable")
            write_attested(writer, lexicon, self.languages)
            write_matrix(writer, self.matrix, self.languages)
            for name in formats:
                EXPORTERS[name](writer, self.matrix)
            self._finish(writer, Credits(title, citation, license))
        return Path(folder) / METADATA

    @cached_property
    def lookup(self) -> Lookup:
        lexicon, rows = self.matrix.lexicon, self.matrix.rows
        return Lookup(lexicon.origin.location, lexicon.languages, self.values, rows, self.measure)

    def _facts(self) -> dict[str, object]:
        return facts_of_matrix(self.matrix)

    def _content(self) -> tuple:
        return content_of_matrix(self.matrix)


def checked_formats(formats: str | Sequence[str], is_square: bool) -> list[str]:
    names = [formats] if isinstance(formats, str) else list(dict.fromkeys(formats))
    for name in names:
        check_choice("format", name, EXPORT_FORMATS)
    if names and not is_square:
        raise InputError("PHYLIP and NEXUS need the full matrix. Leave out --query or --format.")
    return names
