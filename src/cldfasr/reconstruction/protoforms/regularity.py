"""The regular reflexes of an ancestor's sounds, the words that break them, branches' changes."""

from collections.abc import Sequence

import numpy as np

from cldfasr.lexicon.model import Lexicon
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.guesses import segments_of
from cldfasr.reconstruction.protoforms.model import IrregularWord, SoundLaw
from cldfasr.reconstruction.protoforms.rules import Contexts, Laws
from cldfasr.reconstruction.protoforms.sets import AlignedSets, neighbours
from cldfasr.sounds.features import GAP
from cldfasr.sounds.inventory import NOTHING

_FIRM_COUNT, _FIRM_SHARE = 4, 0.7  # of a law that a word can break


class Regularity:
    """`names` are the concept and the ID of each set, and `sounds` the ancestor's at each site."""

    def __init__(self, sets: AlignedSets, names: np.ndarray, sounds: list[str]) -> None:
        self.sets, self.names = sets, names
        self.proto = proto = np.array([sets.inventory.number[x] for x in sounds])
        self.contexts = Contexts(sets.inventory, np.bincount(proto, minlength=len(sets.inventory)))

    def correspondences(
        self, lexicon: Lexicon, is_old: np.ndarray
    ) -> tuple[list[SoundLaw], list[IrregularWord]]:
        """Learned from the inherited witnesses of the sets that reach back to the ancestor.

        All words of the sets with two witnesses are held against them.
        """
        sets, teaches = self.sets, np.zeros(len(lexicon.judgments), bool)
        is_compared = np.append(np.bincount(sets.set_of_witness) > 1, False)
        teaches[sets.witness] = sets.is_inherited & is_old[sets.set_of_witness]
        judgments = np.flatnonzero(is_compared[sets.set_of_judgment])
        owner, site, new = sets.cells(judgments)
        place = np.searchsorted(sets.languages, lexicon.language_ids)[lexicon.forms.language]
        place = place[lexicon.judgments.form[judgments]][owner]
        bits, old = self.contexts.of(sets.set_of_site, self.proto)[site], self.proto[site]
        laws = Laws.of(self.contexts, place, old, new, bits, counts := teaches[judgments][owner])
        rows = self._rows(laws, sets.languages, np.where(counts, sets.set_of_site[site], -1), True)
        rows.sort(key=lambda row: row.old)
        return rows, self._irregular(lexicon, laws, judgments, owner, _is_missing(owner, old, new))

    def changes(self, descent: Descent, node_ids: Sequence[str]) -> list[SoundLaw]:
        """From the root down."""
        root = descent.tree.root
        blocks = np.flatnonzero((descent.blocks.weight > 0) & (descent.node != root))
        owner, below = descent.cells(blocks)
        above = descent.cells(descent.blocks.above[blocks])[1]
        old, new = (descent.beliefs.best[cells].astype(int) for cells in (above, below))
        place, bits = root - descent.node[blocks][owner], self.contexts.of(owner, old)
        # Sounds that a branch never changes need no law.
        group = place * len(self.sets.inventory) + old
        own = np.flatnonzero((np.bincount(group, old != new) > 1)[group])
        laws = Laws.of(self.contexts, place[own], old[own], new[own], bits[own], own >= 0)
        return self._rows(laws, node_ids[::-1], descent.blocks.of_set[blocks][owner[own]], False)

    def _rows(
        self, laws: Laws, places: Sequence[str], of_set: np.ndarray, unchanged: bool
    ) -> list[SoundLaw]:
        """`of_set` is -1 for an observation that is no example."""
        sounds, size = self.sets.inventory.sounds, len(self.sets)
        group = laws.place * len(sounds) + laws.old
        changes = (np.bincount(group, laws.is_regular & (laws.old != laws.new)) > 0)[group]
        is_shown = laws.is_regular & (changes | unchanged & (laws.old != NOTHING))
        is_example = (
            is_shown[laws.outcome_of] & (of_set >= 0) & (laws.old + laws.new > 0)[laws.outcome_of]
        )
        outcome, examples = np.divmod(
            np.unique((laws.outcome_of * size + of_set)[is_example]), size
        )
        bounds = np.searchsorted(outcome, np.arange(len(group) + 1)).tolist()
        concepts, names = self.names[:, examples].tolist()
        return [
            SoundLaw(
                places[laws.place[at]],
                sounds[laws.old[at]],
                laws.context[at],
                sounds[laws.new[at]],
                int(laws.count[at]),
                int(laws.total[at]),
                ";".join(concepts[bounds[at] : bounds[at + 1]]),
                ";".join(names[bounds[at] : bounds[at + 1]]),
            )
            for at in np.flatnonzero(is_shown).tolist()
        ]

    def _irregular(
        self,
        lexicon: Lexicon,
        laws: Laws,
        judgments: np.ndarray,
        owner: np.ndarray,
        is_missing: np.ndarray,
    ) -> list[IrregularWord]:
        """From the most surprising down: the log odds against its reflexes, summed."""
        names, usual = np.array(self.sets.inventory.sounds, dtype=object), laws.usual
        is_firm = laws.count[usual] >= np.maximum(_FIRM_COUNT, _FIRM_SHARE * laws.total)
        breaks = is_firm & ~laws.is_regular & (laws.old != NOTHING)
        odds = breaks * np.log((laws.count[usual] + 1) / np.maximum(laws.count, 1))
        cells = np.flatnonzero(~is_missing & (laws.old + laws.new > 0)[laws.outcome_of])
        owner, outcome = owner[cells], laws.outcome_of[cells]
        surprise = np.bincount(owner, odds[outcome], len(judgments)).round(2)
        texts = np.full(len(usual), "", dtype=object)
        for at in np.flatnonzero(breaks).tolist():
            old, new, due = names[[laws.old[at], laws.new[at], laws.new[usual[at]]]]
            texts[at] = f"*{old} > {new.replace(GAP, '∅')}, not {due.replace(GAP, '∅')}"
        seen, due = names[laws.new], names[np.where(breaks, laws.new[usual], laws.new)]
        seen, due, texts = (column[outcome].tolist() for column in (seen, due, texts))
        bounds, forms = np.searchsorted(owner, np.arange(len(judgments) + 1)), lexicon.forms
        found, ids = [], lexicon.language_ids
        for word in np.flatnonzero(surprise).tolist():
            own, form = slice(*bounds[word : word + 2]), lexicon.judgments.form[judgments[word]]
            where = ids[forms.language[form]], lexicon.concepts[forms.concept[form]].id
            how = segments_of(seen[own]), segments_of(due[own]), "; ".join(filter(None, texts[own]))
            cognateset = lexicon.judgments.cognateset[judgments[word]]
            facts = float(surprise[word]), bool(forms.loan[form])
            found.append(IrregularWord(forms.id[form], *where, cognateset, *how, *facts))
        return sorted(set(found), key=lambda row: (-row.surprise, *row[1:], row.form_id))


def _is_missing(owner: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """A word that lacks two or more sounds at one end lacks a morpheme, and breaks no law."""
    is_missing = np.zeros(len(owner), bool)
    for side in neighbours(owner, new != NOTHING):
        is_lost = (side < 0) & (new == NOTHING) & (old != NOTHING)
        is_missing |= is_lost & (np.bincount(owner, is_lost) > 1)[owner]
    return is_missing
