"""LingPy classes, used the way `LexStat` is.

>>> from cldfasr import EXAMPLE
>>> asr = ASR(EXAMPLE)
>>> result = asr.reconstruct(gold="Latin")
>>> [state.cognateset for state in result.selected("root", "night")]
['nox']
"""

import functools
import inspect
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from cldfasr._util.errors import InputError
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.api import distances, evaluate, pmi, protoforms, reconstruct, tree
from cldfasr.distances.methods import MEASURES
from cldfasr.lexicon.load import load_lexicon
from cldfasr.results.pmi import PMIScores
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.sounds.lists import system_of, transcribe

Keywords = ParamSpec("Keywords")
Returned = TypeVar("Returned")


def _as_method(
    function: Callable[Concatenate[Any, Keywords], Returned], kept_in: str = ""
) -> Callable[Concatenate[Any, Keywords], Returned]:
    """A public function with the wordlist as its source. What it returns may be kept there."""

    @functools.wraps(function)
    def method(self: Any, /, *arguments: Keywords.args, **keywords: Keywords.kwargs) -> Returned:
        given = inspect.signature(function).bind(self, *arguments, **keywords)
        given.arguments.update(self._settings(function, given.arguments) | given.arguments)
        result = function(*given.args, **given.kwargs)
        if kept_in:
            setattr(self, kept_in, result)
        return result

    return method


class ASR(lingpy.Wordlist):
    """A Wordlist that reconstructs its ancestors. `ref` names the column of cognate sets.

    `keywords` go to LingPy's Wordlist. The last reconstruction stays in `result`.
    """

    def __init__(self, filename: Any, ref: str | None = None, **keywords: Any) -> None:
        super().__init__(_as_lingpy_wants(filename), **keywords)
        self.ref = ref
        self.result: Reconstruction | None = None

    reconstruct = _as_method(reconstruct.reconstruct, kept_in="result")
    protoforms = _as_method(protoforms.protoforms, kept_in="result")
    evaluate = _as_method(evaluate.evaluate)

    def _settings(self, function: Callable, given: dict[str, Any]) -> dict[str, Any]:
        return {"ref": self.ref}


class PMI(lingpy.Wordlist):
    """A Wordlist that measures distances between its languages, and infers their tree.

    `scores` are the published ones, unless others are given (as PMIScores or a file) or trained.
    """

    def __init__(
        self,
        filename: Any,
        scores: PMIScores | str | Path | None = None,
        transcription: str = "auto",
        **keywords: Any,
    ) -> None:
        super().__init__(_as_lingpy_wants(filename), **keywords)
        self.scores, self.transcription = PMIScores.given(scores), transcription

    train = _as_method(pmi.train_pmi, kept_in="scores")
    compute_distances = _as_method(distances.compute_distances)
    infer_tree = _as_method(tree.infer_tree)

    def align(self, one: int, other: int) -> tuple[list[str], list[str], float]:
        """The words of two rows in ASJP code, aligned by LingPy, and their score."""
        for row in (one, other):
            if not self._words.get(str(row)):
                raise InputError(f"The wordlist has no readable word in a row with the ID {row}.")
        pairs = itertools.product(self._words[str(one)], self._words[str(other)])
        best = max(pairs, key=lambda pair: self.scores.score(*pair))
        return *self.scores.align(*best), self.scores.score(*best)

    @functools.cached_property
    def _words(self) -> dict[str, list[str]]:
        lexicon = load_lexicon(self)
        words = transcribe(lexicon, system_of(lexicon, self.transcription)).words
        return dict(zip(lexicon.forms.id, words, strict=True))

    def _settings(self, function: Callable, given: dict[str, Any]) -> dict[str, Any]:
        measure = MEASURES.get(given.get("measure", ""), MEASURES["pmi"])
        settings: dict[str, Any] = {"transcription": self.transcription} if measure.by_sound else {}
        takes_scores = measure.has_scores and function is not pmi.train_pmi
        return settings | ({"pmi": self.scores} if takes_scores else {})


def _as_lingpy_wants(filename: Any) -> Any:
    return os.fspath(filename) if isinstance(filename, os.PathLike) else filename
