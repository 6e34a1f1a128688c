"""What a wordlist offers as evidence once gold, proto- and unwanted languages are set aside."""

from dataclasses import dataclass, field

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr.api.options import Options
from cldfasr.distances.detection import with_detected_cognates
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.model import Language, Lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Finder, language_finder, proto_languages

_DETECTED = (
    "The wordlist has no cognate judgments, so cognate sets are detected automatically. "
    "If a column has them, name it with --ref."
)
_REPLACED = "Cognate sets are detected automatically, in place of the wordlist's own."


@dataclass(frozen=True)
class Evidence:
    lexicon: Lexicon  # all languages, with the chosen words
    finder: Finder[Language]
    usable: list[str]
    gold: Lexicon | None
    notes: list[str] = field(default_factory=list)


def gather(source: Source, options: Options) -> Evidence:
    whole = load_lexicon(source, Reading(options.ref))
    lexicon, finder = options.of_words(whole), language_finder(whole)
    gold = finder.one(options.gold).id if options.gold else None
    usable, notes = [id for id in options.chosen_languages(lexicon) if id != gold], list[str]()
    protos = set() if options.keep_proto else set(proto_languages(whole))
    why = "Proto-languages left out (--keep-proto keeps them)"
    usable = _without(usable, protos, why, finder, notes)
    if whole.has_cognate_table and not (len(whole.judgments) or options.detect_cognates):
        raise InputError(
            f"The CognateTable of {whole.origin.location} is empty. Fill it, name a column of the "
            "forms with --ref, or use --detect-cognates."
        )
    if options.detect_cognates or not len(whole.judgments):
        lexicon, remarks = with_detected_cognates(
            lexicon, usable, gold, options.transcription, options.workers
        )
        notes += [_REPLACED if len(whole.judgments) else _DETECTED, *remarks]
    if not len(lexicon.judgments):
        raise InputError(
            f"{whole.origin.location} has no cognate judgments for the words chosen. "
            "Choose others, name another column with --ref, or use --detect-cognates."
        )
    coded = np.unique(lexicon.forms.language[lexicon.judgments.form])
    uncoded = set(usable) - {lexicon.languages[language].id for language in coded}
    usable = _without(usable, uncoded, "Languages left out, with no coded form", finder, notes)
    return Evidence(
        lexicon, finder, usable, lexicon.with_languages([gold]) if gold else None, notes
    )


def _without(
    usable: list[str], left_out: set[str], why: str, finder: Finder[Language], notes: list[str]
) -> list[str]:
    if names := [finder.one(id).name for id in usable if id in left_out]:
        notes.append(f"{why}: {some(names)}.")
    usable = [id for id in usable if id not in left_out]
    if len(usable) < 2:
        raise InputError(
            f"{finder.where} has {len(usable)} usable languages, and two are needed. "
            + (" ".join(notes) or "Choose more.")
        )
    return usable
