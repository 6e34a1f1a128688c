"""What a wordlist offers as evidence once gold, proto- and unwanted languages are set aside."""

from dataclasses import dataclass, field

import numpy as np

from cldfasr.api.options import Options
from cldfasr.errors import InputError, some
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.model import Language, Lexicon
from cldfasr.lexicon.selection import Finder, language_finder, proto_languages


@dataclass(frozen=True)
class Evidence:
    lexicon: Lexicon  # all languages, with the chosen words
    finder: Finder[Language]
    usable: list[str]
    gold: Lexicon | None
    notes: list[str] = field(default_factory=list)


def gather(source: Source, options: Options) -> Evidence:
    whole = load_lexicon(source, options.ref)
    lexicon, finder = options.of_words(whole), language_finder(whole)
    where = whole.origin.location
    if not len(lexicon.judgments):
        raise InputError(
            f"{where} has no cognate judgments for the words chosen. Fill the CognateTable, "
            "add a column Cognateset_ID or COGID, or name the column with --ref."
        )
    gold = finder.one(options.gold).id if options.gold else None
    usable = [id for id in options.chosen_languages(lexicon) if id != gold]
    coded = np.unique(lexicon.forms.language[lexicon.judgments.form])
    uncoded = set(usable) - {lexicon.languages[language].id for language in coded}
    protos = set() if options.keep_proto else set(proto_languages(whole))
    notes = []
    for left_out, why in [
        (protos, "Proto-languages left out (--keep-proto keeps them)"),
        (uncoded, "Languages left out, with no coded form"),
    ]:
        if names := [finder.one(id).name for id in usable if id in left_out]:
            notes.append(f"{why}: {some(names)}.")
            usable = [id for id in usable if id not in left_out]
    if len(usable) < 2:
        raise InputError(
            f"{where} has {len(usable)} usable languages, and two are needed. "
            + (" ".join(notes) or "Choose more.")
        )
    return Evidence(
        lexicon, finder, usable, lexicon.with_languages([gold]) if gold else None, notes
    )
