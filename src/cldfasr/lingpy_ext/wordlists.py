"""LingPy classes, used the way `LexStat` is.

>>> from cldfasr import EXAMPLE
>>> asr = ASR(EXAMPLE)
>>> result = asr.reconstruct(gold="Latin")
>>> [state.cognateset for state in result.selected("root", "night")]
['nox']
"""

import itertools
import os
from functools import cached_property
from typing import Any

from cldfasr._util.errors import InputError
from cldfasr._util.garbage import collected_rarely
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.api.distances import Distances, compute_distances
from cldfasr.api.evaluate import Comparison, evaluate
from cldfasr.api.pmi import PMIScores, train_pmi
from cldfasr.api.reconstruct import reconstruct
from cldfasr.api.tree import DistanceTree, infer_tree
from cldfasr.lexicon.load import load_lexicon
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.sounds.lists import system_of, transcribe
from cldfasr.trees.source import TreeSpec


class ASR(lingpy.Wordlist):
    """A Wordlist that reconstructs its ancestors. `ref` names the column of cognate sets."""

    @collected_rarely()
    def __init__(self, filename: Any, ref: str | None = None, **keywords: Any) -> None:
        is_path = isinstance(filename, os.PathLike)
        super().__init__(os.fspath(filename) if is_path else filename, **keywords)
        self.ref = ref
        self.result: Reconstruction | None = None

    def reconstruct(
        self, tree: TreeSpec | None = None, method: str = "auto", **options: Any
    ) -> Reconstruction:
        """As `cldfasr.reconstruct`; the result also stays in `self.result`."""
        self.result = reconstruct(self, tree, method, **{"ref": self.ref, **options})
        return self.result

    def evaluate(self, gold: str, tree: TreeSpec | None = None, **options: Any) -> Comparison:
        """As `cldfasr.evaluate`."""
        return evaluate(self, gold, tree, **{"ref": self.ref, **options})


class PMI(lingpy.Wordlist):
    """A Wordlist that measures distances between its languages, and infers their tree.

    `scores` are the published ones, unless others are given (as PMIScores or a file) or trained.
    """

    @collected_rarely()
    def __init__(
        self, filename: Any, scores: Any = None, transcription: str = "auto", **keywords: Any
    ) -> None:
        is_path = isinstance(filename, os.PathLike)
        super().__init__(os.fspath(filename) if is_path else filename, **keywords)
        is_file = isinstance(scores, str | os.PathLike)
        self.scores: PMIScores = PMIScores.read(scores) if is_file else scores or PMIScores()
        self.transcription = transcription

    def train(self, **options: Any) -> PMIScores:
        """As `cldfasr.train_pmi`; the new scores are used from now on."""
        self.scores = train_pmi(self, **self._options(None, options))
        return self.scores

    def compute_distances(self, measure: str = "pmi", **options: Any) -> Distances:
        """As `cldfasr.compute_distances`."""
        return compute_distances(self, measure, **self._options(measure, options))

    def infer_tree(self, method: str | None = None, **options: Any) -> DistanceTree:
        """As `cldfasr.infer_tree`."""
        return infer_tree(self, method, **self._options(options.get("measure") or "pmi", options))

    def align(self, one: int, other: int) -> tuple[list[str], list[str], float]:
        """The words of two rows in ASJP code, aligned by LingPy, and their score."""
        for row in (one, other):
            if not self._words.get(str(row)):
                raise InputError(f"The wordlist has no readable word in a row with the ID {row}.")
        pairs = itertools.product(self._words[str(one)], self._words[str(other)])
        best = max(pairs, key=lambda pair: self.scores.score(*pair))
        return *self.scores.align(*best), self.scores.score(*best)

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        lexicon = load_lexicon(self)
        words = transcribe(lexicon, system_of(lexicon, self.transcription)).words
        return dict(zip(lexicon.forms.id, words, strict=True))

    def _options(self, measure: str | None, given: dict[str, Any]) -> dict[str, Any]:
        scores = {"pmi": self.scores} if measure == "pmi" else {}
        return {"transcription": self.transcription, **scores, **given}
