"""The lists that a distance measure compares: which, and in what sounds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.choices import TRANSCRIPTIONS
from cldfasr._util.errors import InputError, check_at_least, check_choice, no_effect, some
from cldfasr._util.limits import MAX_FORMS_A_LIST
from cldfasr.characters.cognates import cognate_characters
from cldfasr.lexicon import asjp
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Names, Selected, Selection, language_finder
from cldfasr.sounds.lists import SoundLists, Transcribed, system_of, transcribe

MIN_SHARED = 10


@dataclass(frozen=True, eq=False)
class Lists:
    lexicon: Lexicon  # the languages and concepts used
    sounds: SoundLists | None  # None where cognate sets are compared
    transcription: str
    min_shared: int
    notes: tuple[str, ...] = ()

    @property
    def selected(self) -> Selected:
        return Selected(self.lexicon, self.lexicon.language_ids)

    def places(self, names: Names) -> np.ndarray:
        """Of the named languages, in rising order."""
        try:
            ids = language_finder(self.lexicon).ids(names)
        except InputError as error:
            left_out = [note for note in self.notes if note.startswith(("Proto", "Lists"))]
            raise InputError(" ".join([str(error), *left_out])) from None
        return np.flatnonzero(np.isin(self.lexicon.language_ids, ids))


@dataclass(frozen=True)
class ListRules:
    """How words are read, and what a list must have to be compared."""

    transcription: str = "auto"
    all_concepts: bool = False
    min_items: int | None = None
    min_shared: int | None = None

    def __post_init__(self) -> None:
        check_choice("transcription", self.transcription, TRANSCRIPTIONS)
        check_at_least(1, min_items=self.min_items, min_shared=self.min_shared)

    def lists(self, whole: Lexicon, selection: Selection, by_sound: bool = True) -> Lists:
        is_asjp = asjp.is_asjp(whole)
        only_forty = is_asjp and not (self.all_concepts or selection.concepts)
        selected = _checked(_with_concepts(selection.of(whole), only_forty))
        lexicon = selected.used
        if by_sound:
            transcribed = transcribe(lexicon, system := system_of(whole, self.transcription))
            selected = selected.noting(
                *transcription_notes(transcribed, self.transcription == "auto")
            )
            sounds = transcribed.lists(lexicon)
            items = sounds.attested.sum(axis=1)
        elif self.transcription != "auto":
            raise no_effect("transcription", "a measure that compares sounds")
        else:
            system, sounds, items = "", None, _coded_items(lexicon)
        concepts = len(lexicon.concepts)
        min_shared = self.min_shared or min(MIN_SHARED, math.ceil(concepts / 2))
        usual = min(asjp.MIN_ITEMS, math.ceil(0.7 * concepts)) if is_asjp else min_shared
        long = np.flatnonzero(items >= (least := self.min_items or usual))
        why = f"Lists left out, with under {least} concepts (see --min-items)"
        selected = selected.only([selected.ids[at] for at in long], why).at_least(2)
        sounds = None if sounds is None else sounds.take(long)
        return Lists(selected.used, sounds, system, min_shared, selected.notes)


def _with_concepts(selected: Selected, only_forty: bool) -> Selected:
    """Concepts without any form do not count: their number enters the PMI distance."""
    lexicon = selected.lexicon
    used = {lexicon.concepts[i].id for i in np.unique(lexicon.forms.concept)}
    if only_forty and (others := used - set(asjp.FORTY)):
        note = f"Only ASJP's 40-item list is used; --all-concepts adds the other {len(others)}."
        selected, used = selected.noting(note), used - others
    if len(used) == len(lexicon.concepts):
        return selected
    return replace(selected, lexicon=lexicon.with_concepts(used))


def _checked(selected: Selected) -> Selected:
    lexicon = selected.at_least(2).within_limits().used
    if len(lexicon.concepts) < 2:
        raise InputError(
            f"{lexicon.origin.location} has {len(lexicon.concepts)} usable concepts, and "
            "distances need two. Choose others with --concepts."
        )
    sizes = np.bincount(lexicon.forms.language, minlength=1)
    if sizes.max() > MAX_FORMS_A_LIST:
        raise InputError(
            f"{lexicon.origin.location}: {lexicon.languages[sizes.argmax()].name} has "
            f"{sizes.max():,} forms, and the limit is {MAX_FORMS_A_LIST:,}. Choose fewer concepts."
        )
    return selected


def _coded_items(lexicon: Lexicon) -> np.ndarray:
    if not len(lexicon.judgments):
        raise InputError(
            f"{lexicon.origin.location} has no cognate judgments. Name their column with --ref, "
            "or choose a measure that compares sounds."
        )
    return cognate_characters(lexicon).known.sum(axis=0)


def transcription_notes(transcribed: Transcribed, is_guessed: bool) -> list[str]:
    name = {"asjp": "ASJP code", "ipa": "IPA"}[transcribed.system]
    notes = [f"The forms are read as {name}{' (see --transcription)' * is_guessed}."]
    if unknown := transcribed.unknown:
        counts = some((f"{symbol} ({n:,})" for symbol, n in unknown.most_common()), 10)
        notes.append(f"Unknown symbols left out, {unknown.total():,} in all: {counts}.")
    if transcribed.unreadable:
        notes.append(f"Forms left out, with mostly unknown symbols: {transcribed.unreadable:,}.")
    return notes
