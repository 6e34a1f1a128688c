"""LingPy classes, used the way `LexStat` is.

>>> from cldfasr import EXAMPLE
>>> asr = ASR(EXAMPLE)
>>> result = asr.reconstruct(gold="Latin")
>>> [state.cognateset for state in result.selected("root", "night")]
['nox']
"""

import os
from typing import Any

from cldfasr.api.evaluate import Comparison, evaluate
from cldfasr.api.reconstruct import reconstruct
from cldfasr.api.result import Reconstruction
from cldfasr.quiet_lingpy import lingpy
from cldfasr.trees.source import TreeSpec


class ASR(lingpy.Wordlist):
    """A Wordlist that reconstructs its ancestors. `ref` names the column of cognate sets."""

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
