"""The lists that a distance measure compares: which, and in what sounds."""

import math
from dataclasses import dataclass, field

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr._util.limits import MAX_CONCEPTS, MAX_FORMS_A_LIST, MAX_LANGUAGES
from cldfasr.api.options import ListOptions
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon import asjp
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import proto_languages
from cldfasr.sounds.lists import SoundLists, Transcribed, system_of, transcribe

MIN_SHARED = 10


@dataclass(frozen=True, eq=False)
class Lists:
    lexicon: Lexicon  # the languages and concepts used
    sounds: SoundLists | None  # None where cognate sets are compared
    transcription: str
    min_shared: int
    notes: list[str] = field(default_factory=list)


def chosen_lists(source: Source, options: ListOptions, cognates: bool = False) -> Lists:
    whole, notes = load_lexicon(source, Reading(options.ref)), list[str]()
    lexicon = _with_concepts(options.of_words(whole), asjp.is_asjp(whole), options, notes)
    wanted = set(options.chosen_languages(lexicon))
    protos = set() if options.keep_proto else wanted.intersection(proto_languages(whole))
    lexicon = _without(lexicon, protos, "Proto-languages left out (--keep-proto keeps them)", notes)
    lexicon = lexicon.with_languages(wanted)
    _check_size(lexicon, notes)
    if cognates:
        system, sounds, items = "", None, _coded_items(lexicon)
    else:
        transcribed = transcribe(lexicon, system := system_of(whole, options.transcription))
        notes += transcription_notes(transcribed, options.transcription == "auto")
        sounds = transcribed.lists(lexicon)
        items = sounds.attested.sum(axis=1)
    concepts = len(lexicon.concepts)
    min_shared = options.min_shared or min(MIN_SHARED, math.ceil(concepts / 2))
    usual = min(asjp.MIN_ITEMS, math.ceil(0.7 * concepts)) if asjp.is_asjp(whole) else min_shared
    least = options.min_items or usual
    short = {id for id, count in zip(lexicon.language_ids, items, strict=True) if count < least}
    why = f"Lists left out, with under {least} concepts (see --min-items)"
    lexicon = _without(lexicon, short, why, notes)
    _check_size(lexicon, notes)
    sounds = None if sounds is None else sounds.take(np.flatnonzero(items >= least))
    return Lists(lexicon, sounds, system, min_shared, notes)


def _with_concepts(
    lexicon: Lexicon, is_asjp: bool, options: ListOptions, notes: list[str]
) -> Lexicon:
    """Concepts without any form do not count: their number enters the PMI distance."""
    used = [lexicon.concepts[i].id for i in np.unique(lexicon.forms.concept)]
    others = set(used) - set(asjp.FORTY)
    if is_asjp and others and not (options.all_concepts or options.concepts):
        notes.append(
            f"Only ASJP's 40-item list is used; --all-concepts adds the other {len(others)}."
        )
        used = [id for id in used if id not in others]
    return lexicon if len(used) == len(lexicon.concepts) else lexicon.with_concepts(used)


def _without(lexicon: Lexicon, ids: set[str], why: str, notes: list[str]) -> Lexicon:
    if not ids:
        return lexicon
    names = [language.name for language in lexicon.languages if language.id in ids]
    notes.append(f"{why}: {some(names)}.")
    return lexicon.with_languages(set(lexicon.language_ids) - ids)


def _check_size(lexicon: Lexicon, notes: list[str]) -> None:
    for what, count, most in [
        ("languages", len(lexicon.languages), MAX_LANGUAGES),
        ("concepts", len(lexicon.concepts), MAX_CONCEPTS),
    ]:
        if not 2 <= count <= most:
            remedy = " ".join(notes) if count < 2 and notes else f"Choose others with --{what}."
            raise InputError(
                f"{lexicon.origin.location} has {count:,} usable {what}, and distances need "
                f"between 2 and {most:,}. {remedy}"
            )
    sizes = np.bincount(lexicon.forms.language, minlength=1)
    if sizes.max() > MAX_FORMS_A_LIST:
        raise InputError(
            f"{lexicon.origin.location}: {lexicon.languages[sizes.argmax()].name} has "
            f"{sizes.max():,} forms, and the limit is {MAX_FORMS_A_LIST:,}. Choose fewer concepts."
        )


def _coded_items(lexicon: Lexicon) -> np.ndarray:
    if not len(lexicon.judgments):
        raise InputError(
            f"{lexicon.origin.location} has no cognate judgments. Name their column with --ref, "
            "or choose a measure that compares sounds."
        )
    return Characters.of(lexicon).known.sum(axis=0)


def transcription_notes(transcribed: Transcribed, is_guessed: bool) -> list[str]:
    name = {"asjp": "ASJP code", "ipa": "IPA"}[transcribed.system]
    notes = [f"The forms are read as {name}{' (see --transcription)' * is_guessed}."]
    if unknown := transcribed.unknown:
        counts = some((f"{symbol} ({n:,})" for symbol, n in unknown.most_common()), 10)
        notes.append(f"Unknown symbols left out, {unknown.total():,} in all: {counts}.")
    if transcribed.unreadable:
        notes.append(f"Forms left out, with mostly unknown symbols: {transcribed.unreadable:,}.")
    return notes
