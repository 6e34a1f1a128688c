"""A wordlist's own alignments, as the start of ours."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from cldfasr.alignment.multiple import BRACKETS, given_sites, own_alignments
from cldfasr.alignment.profiles import FIXED, Given, Words
from cldfasr.lexicon.model import Lexicon
from cldfasr.sounds.features import GAP, sounds_in

# In nats, for each sound. A linguist may know why two like sounds do not correspond, so only
# a plain slip is mended.
_HOLD = 3.0


def given_alignment(
    lexicon: Lexicon, words: Words, word_of: np.ndarray, is_kept: bool
) -> tuple[Given, np.ndarray]:
    """Also the sets in which one word is aligned in two ways. `word_of` is by judgment.

    A set with EDICTOR's brackets has been gone over, and is kept.
    """
    given, is_split = Given.none(words), np.zeros(len(words.set_start) - 1, dtype=bool)
    # Some wordlists only copy the segments into the column.
    if not any(row if is_kept else GAP in row for row in lexicon.judgments.alignment):
        return given, is_split
    counts = Counter(zip(word_of.tolist(), own_alignments(lexicon), strict=True))
    rows, starts = defaultdict[int, list[str]](list), words.start.tolist()
    for word, row in sorted(counts, key=lambda pair: (-counts[pair], pair)):
        rows[word] += [row] * (len(sounds_in(row)) == starts[word + 1] - starts[word])
    for k, (first, after) in enumerate(pairwise(words.set_start.tolist())):
        own = [rows[word] or [""] for word in range(first, after)]
        is_fixed = is_kept or any(BRACKETS & set(row.split()) for each in own for row in each)
        for word, sites in enumerate(given_sites([each[0] for each in own]), first):
            if sites:
                given.sites[starts[word] : starts[word + 1]] = sites
                given.hold[word] = FIXED if is_fixed else _HOLD
                is_split[k] |= not is_fixed and any(
                    x != y for x, y in pairwise(given_sites(rows[word]))
                )
    return given, is_split
