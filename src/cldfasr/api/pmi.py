"""Which sounds correspond?"""

from collections.abc import Mapping

from cldfasr._util.errors import InputError, check_at_least
from cldfasr.distances.lists import ListRules
from cldfasr.distances.training import trained
from cldfasr.io.provenance import recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.results.pmi import PMIScores


def train_pmi(
    source: Source,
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
    share: float = 0.01,
    rounds: int = 10,
    workers: int | None = None,
) -> PMIScores:
    """Learn PMI scores from a wordlist, without cognate judgments, as `asr.pmi` does."""
    check_at_least(1, rounds=rounds)
    if not 0 < share <= 1:
        raise InputError(f"--share must be above 0 and at most 1, not {share}.")
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    rules = ListRules(transcription, all_concepts, min_items, min_shared)

    lists = rules.lists(load_lexicon(source, reading), selection)
    parameters, remarks = trained(lists, share, rounds, workers)

    options = recorded(reading, selection, rules, share=share, rounds=rounds)
    notes = [*lists.notes, *remarks]
    about = {"source": lists.lexicon.origin.as_provenance(), "options": options, "notes": notes}
    return PMIScores(parameters, notes, dict[str, object](about))
