"""The characters as the default method reads them: without loans, and with word families."""

from collections.abc import Sequence

import numpy as np

from cldfasr.characters.matrix import Cells, Characters
from cldfasr.lexicon.model import Lexicon


class InheritedWords:
    def __init__(self, lexicon: Lexicon, characters: Characters) -> None:
        self.characters, forms = characters, lexicon.judgments.form
        self.are_partial = any(lexicon.judgments.segment_slice)
        order = np.argsort(characters.judgment_class, kind="stable")
        self._form, self._class = forms[order], characters.judgment_class[order]
        self._language = lexicon.forms.language[self._form]
        self._is_loan = lexicon.forms.loan[self._form]

    def cells(self, concept: int, groups: Sequence[np.ndarray]) -> Cells:
        """The concept's classes, then one for each group of languages, then one for all loans.

        A language that has only a loan did lose the inherited word, so it is not missing.
        """
        rows, classes = self._of_concept(concept)
        count = self.characters.cells[concept].class_count
        has = np.zeros((len(self.characters.languages), count + len(groups) + 1), dtype=bool)
        has[self._language[rows], np.where(self._is_loan[rows], -1, classes)] = True
        for column, group in enumerate(groups, start=count):
            has[:, column] = group & has[:, :count].any(axis=1)
        found = np.flatnonzero(has)
        start = np.searchsorted(found, np.arange(len(has) + 1) * has.shape[1])
        return Cells(start, found % has.shape[1], has.shape[1])

    def together(self, concept: int) -> np.ndarray:
        """For classes j and k, the share of j's forms that also belong to k; 0 for j = k."""
        rows, classes = self._of_concept(concept)
        _, form = np.unique(self._form[rows], return_inverse=True)
        has = np.zeros((form.max() + 1, classes.max() + 1))
        has[form, classes] = 1
        both = has.T @ has
        return (both - np.diag(both.diagonal())) / (both.diagonal()[:, None] + 1)

    def _of_concept(self, concept: int) -> tuple[slice, np.ndarray]:
        first, after = self.characters.class_start[concept : concept + 2]
        rows = slice(*np.searchsorted(self._class, [first, after]))
        return rows, self._class[rows] - first
