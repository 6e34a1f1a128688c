"""Cognate judgments as characters: each concept is one, and its cognate sets are its classes."""

from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon


def cognate_characters(lexicon: Lexicon) -> Characters:
    """A language without a coded form for a concept is missing for it."""
    forms, judgments = lexicon.forms, lexicon.judgments
    observed = forms.language[judgments.form], forms.concept[judgments.form], judgments.cognateset
    return Characters.observed(lexicon.language_ids, len(lexicon.concepts), *observed)
