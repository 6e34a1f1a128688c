"""Cognate sets for a wordlist that has none."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.choices import TRANSCRIPTIONS
from cldfasr._util.errors import InputError, check_choice, no_effect
from cldfasr._util.parallel import run_tasks
from cldfasr.alignment.pmi import published
from cldfasr.distances.clustering import clusters, similarities
from cldfasr.distances.lists import transcription_notes
from cldfasr.io.tables import text_array
from cldfasr.lexicon.model import Judgments, Lexicon
from cldfasr.lexicon.selection import Selected
from cldfasr.sounds.lists import SoundLists, system_of, transcribe

DETECTION_METHOD = "automatic (cldfasr: PMI scores with average linkage)"
MAX_WORDS_A_CONCEPT = 20_000

_DETECTED = (
    "The wordlist has no cognate judgments, so cognate sets are detected automatically. "
    "If a column has them, name it with --ref."
)
_REPLACED = "Cognate sets are detected automatically, in place of the wordlist's own."


@dataclass(frozen=True)
class Detection:
    detect_cognates: bool = False
    transcription: str = "auto"

    def coded(self, selected: Selected, ref: str | None, workers: int | None = None) -> Selected:
        """With cognate sets, the wordlist's or else detected ones, in every language used."""
        check_choice("transcription", self.transcription, TRANSCRIPTIONS)
        if self.detect_cognates and ref:
            raise InputError("Give either --ref or --detect-cognates.")
        lexicon, where = selected.at_least(2).lexicon, selected.lexicon.origin.location
        if self.detect_cognates or not (selected.is_coded or lexicon.has_cognate_table):
            lexicon, remarks = with_detected_cognates(
                lexicon, selected.ids, selected.gold, self.transcription, workers
            )
            why = _REPLACED if selected.is_coded else _DETECTED
            selected = replace(selected, lexicon=lexicon).noting(why, *remarks)
        elif not selected.is_coded:
            raise InputError(
                f"The CognateTable of {where} is empty. Fill it, name a column of the forms with "
                "--ref, or use --detect-cognates."
            )
        elif self.transcription != "auto":
            raise no_effect("transcription", "--detect-cognates")
        if not len(lexicon.judgments):
            raise InputError(
                f"{where} has no cognate judgments for the words chosen. Choose others, name "
                "another column with --ref, or use --detect-cognates."
            )
        counts = np.bincount(lexicon.forms.language[lexicon.judgments.form])
        coded = [lexicon.languages[language].id for language in np.flatnonzero(counts)]
        return selected.only(coded, "Languages left out, with no coded form").at_least(2)


def with_detected_cognates(
    lexicon: Lexicon,
    languages: Collection[str],
    gold: str | None = None,
    transcription: str = "auto",
    workers: int | None = None,
    threshold: float = 0.0,
) -> tuple[Lexicon, list[str]]:
    """The lexicon with new judgments in place of its own, and notes.

    Only the words of `languages` are clustered. Those of `gold` join the finished clusters.
    """
    ids = np.array(lexicon.language_ids, dtype=object)
    is_used = np.isin(lexicon.forms.language, np.flatnonzero(np.isin(ids, list(languages))))
    is_gold = (ids == gold)[lexicon.forms.language]
    used = lexicon.with_forms(is_used)
    transcribed = transcribe(used, system_of(used, transcription))
    rows, words = np.flatnonzero(is_used), transcribed.words
    if is_gold.any():
        rows = np.append(rows, np.flatnonzero(is_gold))
        words = words + transcribe(lexicon.with_forms(is_gold), transcribed.system).words
    form = np.repeat(rows, [len(synonyms) for synonyms in words])
    flat = [word for synonyms in words for word in synonyms]
    sets = _set_numbers(lexicon, form, flat, is_gold[form], threshold, workers)
    notes = transcription_notes(transcribed, transcription == "auto")
    return replace(lexicon, judgments=_judgments(lexicon, form, sets), root_forms={}), notes


def _set_numbers(
    lexicon: Lexicon,
    form: np.ndarray,
    words: list[str],
    is_gold: np.ndarray,
    threshold: float,
    workers: int | None,
) -> np.ndarray:
    """For each word, the number of its set within its concept."""
    concept, scoring = lexicon.forms.concept[form], published().scoring()
    shape = len(lexicon.languages), len(lexicon.concepts)
    lists = SoundLists.of(lexicon.forms.language[form], concept, words, shape)
    number_of = {word: number for number, word in enumerate(lists.words)}
    word = np.array([number_of[each] for each in words])

    def cluster(rows: np.ndarray) -> np.ndarray:
        is_held = is_gold[rows]
        numbers = np.zeros(len(rows), dtype=int)
        own, place, counts = np.unique(
            word[rows[~is_held]], return_inverse=True, return_counts=True
        )
        _check_size(lexicon, concept[rows[0]], len(own))
        if len(own):
            heads = clusters(similarities(lists, own, own, scoring), counts * 1.0, threshold)
            sets = _by_size(heads, counts)
            numbers[~is_held] = sets[place] + 1
            for at in np.flatnonzero(is_held):
                alike = similarities(lists, word[rows[at : at + 1]], own, scoring)[0]
                means = np.bincount(sets, alike * counts) / np.bincount(sets, counts)
                numbers[at] = means.argmax() + 1 if means.max() > threshold else 0
        return numbers

    order = np.argsort(concept, kind="stable")
    tasks = np.split(order, np.flatnonzero(np.diff(concept[order])) + 1)
    numbers = np.concatenate(list(run_tasks(cluster, tasks, workers, "Detecting cognates")))
    return numbers[np.argsort(order)]


def _by_size(heads: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Number the clusters from 0, largest first."""
    order = np.argsort(-np.bincount(heads, counts), kind="stable")
    return np.argsort(order)[heads]


def _check_size(lexicon: Lexicon, concept: int, words: int) -> None:
    if words > MAX_WORDS_A_CONCEPT:
        raise InputError(
            f"{lexicon.origin.location} has {words:,} different words for "
            f"{lexicon.concepts[concept].name}, and cognates are detected among at most "
            f"{MAX_WORDS_A_CONCEPT:,}. Choose fewer with --languages."
        )


def _judgments(lexicon: Lexicon, form: np.ndarray, sets: np.ndarray) -> Judgments:
    """Set 0 holds the gold words that fit no cluster."""
    size = int(sets.max()) + 1
    form, sets = np.divmod(np.unique(form * size + sets), size)
    concepts = lexicon.forms.concept[form].tolist()
    names = (f"{lexicon.concepts[c].id}-{n}" for c, n in zip(concepts, sets.tolist(), strict=True))
    empty = text_array([""] * len(form))
    doubt, method = np.zeros(len(form), dtype=bool), text_array([DETECTION_METHOD] * len(form))
    return Judgments(empty, form, text_array(names), doubt, empty, empty, method, empty)
