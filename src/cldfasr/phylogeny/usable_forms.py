"""Whether a wordlist's forms can help with its tree, and what they then tell."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.limits import require_memory
from cldfasr.alignment.pmi import published
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.matrix import Characters
from cldfasr.distances.derc import ConceptEvidence, derc
from cldfasr.distances.pairs import Pairs
from cldfasr.lexicon.model import Entry, Lexicon
from cldfasr.phylogeny.from_cognates import CognateJoining
from cldfasr.phylogeny.from_words import MOST_AVERAGED, WordJoining
from cldfasr.sounds.lists import SoundLists, system_of, transcribe

LEAST_WORDS = 10  # in a list. With fewer, the ranks of their scores say little.
MOST_WORD_PAIRS = 10**11  # about a minute's work


@dataclass(frozen=True, eq=False)
class Wordlist:
    """Of which the forms may be missing, mere codes, or in a script that cannot be read."""

    whole: Lexicon
    transcription: str = "auto"

    @cached_property
    def lexicon(self) -> Lexicon:
        """Without the concepts that only one language has, since their number enters the scores;
        and sorted by ID, since rounding can decide between equally good trees."""
        forms, count = self.whole.forms, len(self.whole.languages)
        speakers = np.bincount(np.unique(forms.concept * count + forms.language) // count)
        used = np.flatnonzero(speakers >= min(2, speakers.max()))
        lexicon = self.whole.with_concepts([self.whole.concepts[at].id for at in used])
        languages, language = _by_id(lexicon.languages, lexicon.forms.language)
        concepts, concept = _by_id(lexicon.concepts, lexicon.forms.concept)
        forms = replace(lexicon.forms, language=language, concept=concept)
        return replace(lexicon, languages=languages, concepts=concepts, forms=forms)

    @cached_property
    def characters(self) -> Characters:
        return cognate_characters(self.lexicon)

    @cached_property
    def sounds(self) -> SoundLists | None:
        lexicon = self.lexicon
        try:
            lists = transcribe(lexicon, system_of(lexicon, self.transcription)).lists(lexicon)
        except InputError:
            return None
        # Forms that are the same throughout each set are the sets' names, or say no more.
        distinct = len(np.unique(lists.concept * len(lists.words) + lists.word))
        return lists if distinct > self._codings else None

    @property
    def _codings(self) -> int:
        """How many ways forms are coded in. Each compound of partial cognates is one."""
        characters, form = self.characters, self.lexicon.judgments.form
        codes = np.random.default_rng(0).integers(2**52, size=characters.class_count)
        of_form = np.zeros(len(self.lexicon.forms), dtype=np.int64)
        np.add.at(of_form, form, codes[characters.observed_class])
        return len(np.unique(of_form[form]))

    def joining(self, workers: int | None) -> tuple[WordJoining | CognateJoining, str]:
        """The best estimator that the data allow, and what it works from."""
        ids, sounds = self.lexicon.language_ids, self.sounds
        rows = np.flatnonzero([] if sounds is None else sounds.attested.sum(axis=1) >= LEAST_WORDS)
        alone, shares = CognateJoining(self.characters), "the shares of cognates (MVR)"
        if sounds is None or 2 * len(rows) <= len(ids):
            return alone, f"{shares}, for lack of usable forms"
        if len(ids) > MOST_AVERAGED or len(sounds.word) ** 2 // 2 > MOST_WORD_PAIRS:
            return alone, f"{shares}, as the forms are too many to compare"
        require_memory(len(rows) ** 2 * sounds.shape[1] // 2, f"A tree of {len(ids):,} languages")
        sounds = sounds.take(rows)
        evidence = ConceptEvidence.empty(Pairs(sounds, sounds))
        derc(evidence.pairs, published().scoring(), workers, "Comparing forms", evidence)
        concepts, known = [x.id for x in self.lexicon.concepts], [ids[at] for at in rows]
        joining = WordJoining(ids, concepts, evidence, known, self.characters)
        return joining, "the forms and the cognates"


def _by_id(entries: list[Entry], references: np.ndarray) -> tuple[list[Entry], np.ndarray]:
    order = np.argsort([entry.id for entry in entries])
    return [entries[at] for at in order], np.argsort(order)[references]
