"""How far apart are the languages?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr._util.choices import EXPORT_FORMATS, MEASURES
from cldfasr._util.errors import InputError, check_choice
from cldfasr.api.options import DistanceOptions
from cldfasr.api.pmi import parameters_of
from cldfasr.distances.explain import explain
from cldfasr.distances.exports import EXPORTERS
from cldfasr.distances.lists import Lists, chosen_lists
from cldfasr.distances.lookup import Lookup
from cldfasr.distances.matrix import DistanceMatrix
from cldfasr.distances.measures import measured
from cldfasr.io.folder import replacing
from cldfasr.io.result_table import ResultTable
from cldfasr.io.writer import Writer
from cldfasr.lexicon.load import Source
from cldfasr.lexicon.selection import Names, language_finder
from cldfasr.lexicon.write import language_columns, write_attested
from cldfasr.results.matrices import read_matrix, stored_run, write_matrix

_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Distances:
    """`distances["English", "Dutch"]` is a pair's distance; languages go by ID, name or code."""

    matrix: DistanceMatrix
    notes: list[str]
    options: dict[str, object]

    @classmethod
    def read(cls, folder: str | Path) -> "Distances":
        """Those in the output folder of `asr.distances` or `asr.tree`."""
        matrix, stored = read_matrix(folder), stored_run(folder)
        assert stored
        return cls(matrix, stored[1].get("notes", []), stored[1].get("options", {}))

    def __repr__(self) -> str:
        size = f"{len(self.rows):,} by {len(self.languages):,} languages"
        return f"<Distances in {self.matrix.lexicon.origin.name} by {self.measure}: {size}>"

    @property
    def measure(self) -> str:
        return str(self.matrix.settings["measure"])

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

    def to_cldf(self, folder: str | Path, formats: str | Sequence[str] = ()) -> Path:
        """Write a CLDF Wordlist, and return the path of its metadata.

        `formats` may ask for "phylip" and "nexus" files in the same folder.
        """
        formats = checked_formats(formats, self.matrix.is_square)
        lexicon = self.matrix.lexicon
        with replacing(folder, lexicon.origin.files) as staging:
            writer = Writer(staging)
            columns = language_columns(lexicon.languages, self.languages)
            writer.table("languages.csv", columns, "LanguageTable")
            write_attested(writer, lexicon, self.languages)
            run = {"command": "asr.distances", "options": self.options, "notes": self.notes}
            run["distances"] = write_matrix(writer, self.matrix, self.languages)
            for name in formats:
                EXPORTERS[name](writer, self.matrix)
            title = f"Distances between the languages of {lexicon.origin.name}"
            metadata = writer.finish("Wordlist", title, [lexicon.origin], run)
        return Path(folder) / metadata.name

    @cached_property
    def lookup(self) -> Lookup:
        lexicon, rows = self.matrix.lexicon, self.matrix.rows
        return Lookup(lexicon.origin.location, lexicon.languages, self.values, rows, self.measure)


def compute_distances(source: Source, measure: str = "pmi", **options: Any) -> Distances:
    """The distances between all languages, or between those of `query=` and all others.

    `source` is as for `reconstruct`, or a file in ASJP's text format. `options` are the fields of
    `cldfasr.api.options.DistanceOptions`.

    >>> from cldfasr import EXAMPLE
    >>> distances = compute_distances(EXAMPLE)
    >>> distances["Spanish", "Portuguese"] < distances["Spanish", "Romanian"]
    True
    """
    check_choice("measure", measure, MEASURES)
    chosen = DistanceOptions(**options)
    parameters = parameters_of(chosen.pmi, measure)
    lists = chosen_lists(source, chosen, measure == "cognate")
    rows = places(lists, chosen.query) if chosen.query else np.arange(len(lists.lexicon.languages))
    matrix = measured(lists, measure, parameters, rows, chosen.workers).matrix
    notes = list(lists.notes)
    if undefined := matrix.undefined_count:
        notes.append(
            f"Pairs without a distance, as they share under {lists.min_shared} concepts "
            f"(see --min-shared): {undefined:,}."
        )
    return Distances(matrix, notes, chosen.as_provenance())


def places(lists: Lists, names: Names) -> np.ndarray:
    """Of the named languages among those used, in rising order."""
    try:
        ids = language_finder(lists.lexicon).ids(names)
    except InputError as error:
        left_out = [note for note in lists.notes if note.startswith(("Proto", "Lists"))]
        raise InputError(" ".join([str(error), *left_out])) from None
    return np.flatnonzero(np.isin(lists.lexicon.language_ids, ids))


def checked_formats(formats: str | Sequence[str], is_square: bool) -> list[str]:
    names = [formats] if isinstance(formats, str) else list(dict.fromkeys(formats))
    for name in names:
        check_choice("format", name, EXPORT_FORMATS)
    if names and not is_square:
        raise InputError("PHYLIP and NEXUS need the full matrix. Leave out --query or --format.")
    return names
