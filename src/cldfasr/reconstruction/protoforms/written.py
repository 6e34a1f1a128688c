"""The alignments as rows of the wordlist."""

from dataclasses import replace

import numpy as np

from cldfasr._util.errors import some
from cldfasr._util.runs import numbered, taken_runs
from cldfasr.alignment.multiple import written_rows
from cldfasr.alignment.profiles import UNPLACED
from cldfasr.io.tables import text_array
from cldfasr.lexicon.model import Lexicon
from cldfasr.reconstruction.protoforms.sets import AlignedSets


def with_alignments(lexicon: Lexicon, sets: AlignedSets) -> tuple[Lexicon, list[str]]:
    """A set whose own alignment is whole, and was not improved, keeps its rows. Also notes."""
    judgments, of_set, words = lexicon.judgments, sets.set_of_judgment, sets.words
    is_new = np.bincount(words.set_of_word()[words.word_of_sound()], sets.sites != sets.given_sites)
    is_new += np.bincount(of_set + 1, judgments.alignment == "")[1:]
    rows = np.flatnonzero(np.append((is_new > 0) | sets.is_split, False)[of_set])
    # A judgment with a slice is of one morpheme.
    pairs = zip(text_array(sets.segments)[rows], judgments.segment_slice[rows], strict=True)
    texts, text = numbered([text.replace("+", "") if part else text for text, part in pairs])
    entries, entry = np.unique(sets.word_of_judgment[rows] * len(texts) + text, return_inverse=True)
    word, text = np.divmod(entries, max(len(texts), 1))
    where = words.set_of_word()[word], sets.sites[taken_runs(words.start, word)[0]]
    alignment = judgments.alignment.copy()
    alignment[rows] = text_array(written_rows([texts[at] for at in text.tolist()], *where))[entry]
    return replace(lexicon, judgments=replace(judgments, alignment=alignment)), _improved(sets)


def _improved(sets: AlignedSets) -> list[str]:
    """A note on the sets in which two sounds have come to share a site, or have ceased to."""
    given = np.flatnonzero(sets.given_sites != UNPLACED)
    of_set = sets.words.set_of_word()[sets.words.word_of_sound()[given]]
    size = max(sets.sites.max(), sets.given_sites.max()) + 1
    old, new = (of_set * size + sites[given] for sites in (sets.given_sites, sets.sites))
    kinds = [
        np.bincount(np.unique(keys) // size**power, minlength=len(sets))
        for keys, power in ((old, 1), (new, 1), (old * size + new % size, 2))
    ]
    if not (changed := np.flatnonzero(np.ptp(kinds, axis=0) + sets.is_split).tolist()):
        return []
    names = [" ".join(filter(None, sets.keys[k])) for k in changed]
    return [
        f"The wordlist's alignments were improved in {len(changed):,} of "
        f"{np.count_nonzero(kinds[0]):,} sets (--keep-alignments keeps them): {some(names)}."
    ]
