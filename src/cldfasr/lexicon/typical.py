"""How typical a form is of its class."""

from collections.abc import Iterable

import numpy as np

from cldfasr.lexicon.model import Lexicon


def atypicality(lexicon: Lexicon, judgment_class: np.ndarray) -> np.ndarray:
    """For each judgment; lower is more typical. Loans and doubtful members come last."""
    forms = lexicon.forms.form[lexicon.judgments.form]
    is_suspect = lexicon.forms.loan[lexicon.judgments.form] | lexicon.judgments.doubt
    return 2 * is_suspect - likeness(forms, judgment_class).round(9)


def likeness(forms: Iterable[str], judgment_class: np.ndarray) -> np.ndarray:
    """For each judgment, from 0 to 1: the mean Dice coefficient of its form's letter pairs with
    those of the other members of its class, taking them all as of average length."""
    words = [f" {form.lower()} " for form in forms]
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
    members, own = np.bincount(judgment_class), np.bincount(owner)
    usual = np.bincount(judgment_class, own) / members
    shared = (
        np.bincount(owner, np.bincount(pair)[pair] - 1) / np.maximum(members - 1, 1)[judgment_class]
    )
    return 2 * shared / (own + usual[judgment_class])
