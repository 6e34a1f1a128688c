"""The word that stands for a class at an ancestor: its root form, or a typical reflex.

A reflex is typical if it shares many pairs of letters with the other reflexes below the ancestor.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.characters.matrix import Characters
from cldfasr.io.tables import text_array
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.lexicon.selection import loose
from cldfasr.lexicon.typical import LetterPairs, likeness_within
from cldfasr.trees.ancestors import Node
from cldfasr.trees.groups import without_proto
from cldfasr.trees.tree import Tree

COMPUTED = -2  # in place of a reflex, for a proto-form


class AncestralWords(NamedTuple):
    form: np.ndarray
    segments: np.ndarray
    reflex: np.ndarray  # the row of the attested form that stands in; -1 for a root form


class TypicalWords:
    def __init__(
        self, lexicon: Lexicon, characters: Characters, tree: Tree, nodes: Sequence[Node]
    ) -> None:
        self.lexicon, self.characters, self.tree, self.nodes = lexicon, characters, tree, nodes
        forms, rows = lexicon.forms, lexicon.judgments.form
        self._words, self._segments = forms.form[rows], forms.segments[rows]
        if any(lexicon.judgments.segment_slice):
            parts = text_array(coded_segments(lexicon))
            spelled = text_array(part.replace(" ", "") for part in parts)
            self._words = np.where(parts != self._segments, spelled, self._words)
            self._segments = parts
        tips = tree.tips_of(lexicon.language_ids)[forms.language[rows]]
        keys = characters.observed_class * len(tree) + tips
        # The reflexes of a class below a node are then a run of judgments.
        self._order = np.argsort(keys, kind="stable")
        self._keys, self._pairs = keys[self._order], LetterPairs.of(self._words[self._order])
        is_suspect = (forms.loan[rows] | lexicon.judgments.doubt)[self._order]
        # Small terms settle ties: by the whole class, and then by the letters themselves.
        in_class = self._pairs.likeness(characters.observed_class[self._order])
        self._bonus = -2.0 * is_suspect + 1e-4 * in_class + 1e-10 * self._pairs.checksums()

    def at(self, nodes: np.ndarray, classes: np.ndarray) -> AncestralWords:
        judgments = self._reflexes(nodes, classes)
        reflexes = self.lexicon.judgments.form[judgments]
        found = AncestralWords(self._words[judgments], self._segments[judgments], reflexes)
        if self.lexicon.root_forms:
            roots = self._roots(nodes, self.characters.class_label[classes])
            has = roots != ""
            found.form[has], found.segments[has], found.reflex[has] = roots[has], "", -1
        return found

    def _reflexes(self, nodes: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Judgments: among the node's descendants, if any has the class."""
        keys, base = self._keys, classes * len(self.tree)
        begin = np.searchsorted(keys, base + self.tree.first[nodes])
        end = np.searchsorted(keys, base + nodes, side="right")
        has_none = begin == end
        begin[has_none] = np.searchsorted(keys, base[has_none])
        end[has_none] = np.searchsorted(keys, base[has_none] + len(self.tree))
        runs, run = np.unique(begin * (len(keys) + 1) + end, return_inverse=True)
        return self._order[_best(self._pairs, self._bonus, *np.divmod(runs, len(keys) + 1))[run]]

    def _roots(self, nodes: np.ndarray, sets: np.ndarray) -> np.ndarray:
        """Where the wordlist says whose word a root form is, it stands for that ancestor alone."""
        roots, owners = self.lexicon.root_forms, self.lexicon.root_languages
        if not owners:
            return text_array(roots.get(name, "") for name in sets)
        # Square brackets mark the source of a loan.
        key_of = {x: "[" not in x and loose(without_proto(x)) for x in {"", *owners.values()}}
        keys = [loose(node.short_name) or None for node in self.nodes]
        pairs = zip(nodes.tolist(), sets, strict=True)
        return text_array(
            roots.get(x, "") * (key_of[owners.get(x, "")] == keys[v]) for v, x in pairs
        )


@kernel
def _best(pairs: LetterPairs, bonus: np.ndarray, begin: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The most typical word of each run."""
    best, counts, alike = begin.copy(), np.zeros(pairs.kinds, np.int64), np.empty(len(bonus))
    for run in range(len(begin)):
        likeness_within(pairs, begin[run], end[run], counts, alike)
        for word in range(begin[run], end[run]):
            if alike[word] + bonus[word] > alike[best[run]] + bonus[best[run]]:
                best[run] = word
    return best
