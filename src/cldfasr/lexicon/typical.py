"""How typical a form is of its class."""

import numpy as np

from cldfasr.lexicon.model import Lexicon


def atypicality(lexicon: Lexicon, judgment_class: np.ndarray) -> np.ndarray:
    """For each judgment; lower is more typical.

    A form is typical if its letter pairs are common in its class (its mean Dice coefficient with
    the members, taking them all as of average length). Loans and doubtful members come last.
    """
    rows = lexicon.judgments.form
    words = [f" {form.lower()} " for form in lexicon.forms.form[rows]]
    sizes = np.array([len(word) for word in words])
    letters = np.frombuffer("".join(words).encode("utf-32-le", "replace"), dtype=np.uint32)
    owner = np.repeat(np.arange(len(words)), sizes)
    within = np.flatnonzero(owner[:-1] == owner[1:])
    owner = owner[within]
    pairs = (letters[within].astype(np.int64) << 21) + letters[within + 1]
    keys = (judgment_class[owner] << 42) + pairs
    order = np.argsort(keys, kind="stable")
    keys, owner = keys[order], owner[order]
    is_new_pair = np.append(True, keys[1:] != keys[:-1])
    is_first_in_word = is_new_pair | np.append(True, owner[1:] != owner[:-1])
    pair, owner = np.cumsum(is_new_pair)[is_first_in_word], owner[is_first_in_word]
    usual_size = np.bincount(judgment_class, sizes) / np.bincount(judgment_class)
    shared = np.bincount(owner, np.bincount(pair)[pair])
    likeness = shared / (sizes + usual_size[judgment_class])
    is_suspect = lexicon.forms.loan[rows] | lexicon.judgments.doubt
    return is_suspect * likeness.max() - likeness.round(9)
