"""How far apart are the languages?"""

from collections.abc import Mapping
from pathlib import Path

from cldfasr.distances.lists import ListRules
from cldfasr.distances.measures import measure_named, measured
from cldfasr.io.provenance import Run, recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.results.distances import Distances
from cldfasr.results.pmi import PMIScores


def compute_distances(
    source: Source,
    measure: str = "pmi",
    *,
    ref: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    languages_in: str | None = None,
    keep_columns: Names = None,
    languages: Names = None,
    exclude_languages: Names = None,
    concepts: Names = None,
    exclude_concepts: Names = None,
    loans: bool = True,
    doubtful: bool = True,
    keep_proto: bool = False,
    transcription: str = "auto",
    all_concepts: bool = False,
    min_items: int | None = None,
    min_shared: int | None = None,
    pmi: PMIScores | str | Path | None = None,
    query: Names = None,
    workers: int | None = None,
) -> Distances:
    """The distances between all languages, or between those of `query` and all others.

    `source` is as for `reconstruct`, or a file in ASJP's text format. The keywords are the options
    of `asr.distances`.

    >>> from cldfasr import EXAMPLE
    >>> distances = compute_distances(EXAMPLE)
    >>> distances["Spanish", "Portuguese"] < distances["Spanish", "Romanian"]
    True
    """
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    rules = ListRules(transcription, all_concepts, min_items, min_shared)
    by_sound, scores = measure_named(measure, pmi is not None).by_sound, PMIScores.given(pmi)

    lists = rules.lists(load_lexicon(source, reading), selection, by_sound)
    rows = lists.places(query) if query else None
    matrix = measured(lists, measure, scores.parameters, rows, workers).matrix

    options, origin = recorded(reading, selection, rules, query=query), lists.lexicon.origin
    title = f"Distances between the languages of {origin.name}"
    return Distances(matrix, Run(title, [origin], options, [*lists.notes, *matrix.notes]))
