"""How typical a form is of its class."""

import numpy as np

from cldfasr.lexicon.model import Lexicon


def atypicality(lexicon: Lexicon, judgment_class: np.ndarray) -> np.ndarray:
    """For each judgment; lower is more typical.

    A form is typical if its letter pairs are common in its class (the cosine with the class's
    centroid). Loans and doubtful members come after all others.
    """
    rows = lexicon.judgments.form
    words = [f" {form.lower()} " for form in lexicon.forms.form[rows]]
    sizes = np.array([len(word) for word in words])
    letters = np.frombuffer("".join(words).encode("utf-32-le", "replace"), dtype=np.uint32)
    owner = np.repeat(np.arange(len(words)), sizes)
    within = np.flatnonzero(owner[:-1] == owner[1:])
    owner = owner[within]
    pairs = (letters[within].astype(np.int64) << 21) + letters[within + 1]
    _, pair = np.unique((judgment_class[owner] << 42) + pairs, return_inverse=True)
    weight = (1 / np.sqrt(sizes - 1))[owner]
    likeness = np.bincount(owner, np.bincount(pair, weight)[pair] * weight)
    is_suspect = lexicon.forms.loan[rows] | lexicon.judgments.doubt
    return is_suspect * likeness.max() - likeness.round(9)
