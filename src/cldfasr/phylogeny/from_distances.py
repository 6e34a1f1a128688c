"""The estimators of `methods.py`, and which of them suits which distances."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from cldfasr._util.errors import InputError, check_choice
from cldfasr.characters.cognates import cognate_characters
from cldfasr.distances.bigram import bigram
from cldfasr.distances.lists import Lists
from cldfasr.distances.measures import Measured
from cldfasr.distances.methods import MEASURES
from cldfasr.distances.pairs import Pairs
from cldfasr.distances.sdm import sdm
from cldfasr.phylogeny.from_similarities import AveragedJoining
from cldfasr.phylogeny.from_words import MOST_AVERAGED, WordJoining
from cldfasr.phylogeny.grouping import joined_in_groups
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.trees.expert import Paths
from cldfasr.trees.tree import Tree

PAPER_WEIGHTS = (10, 1)  # of the PMI and the bigram distances
MOST_SCORES = 3 * 10**9  # of pairs and concepts that are kept by default, at a byte each


def suited_method(
    method: str | None, measure: str, lists: Lists, is_stored: bool
) -> tuple[str, list[str]]:
    """The one named, or else the first in the table that can be used; and a note on why."""
    if method is not None:
        check_choice("method", method, TREE_METHODS)
        if TREE_METHODS[method].needs_pmi and not MEASURES[measure].has_scores:
            raise InputError(
                f"--method {method} needs PMI distances, not {measure}. Choose mvr or bionj."
            )
        if TREE_METHODS[method].needs_evidence and is_stored:
            raise needs_wordlist(f"method {method}")
        return method, []
    scores = len(lists.lexicon.languages) ** 2 // 2 * len(lists.lexicon.concepts)
    if not MEASURES[measure].has_scores:
        return "bionj", []
    if is_stored:
        return "paper", ["The method is paper, as auto needs the wordlist."]
    if scores > MOST_SCORES:
        return "paper", [f"The method is paper, as auto would need over {scores / 1e9:.0f} GB."]
    return "auto", []


def needs_wordlist(option: str) -> InputError:
    return InputError(
        f"--{option.replace('_', '-')} needs the distances to be computed anew. "
        "Give the wordlist instead of stored distances."
    )


@dataclass(frozen=True, eq=False)
class DistanceJoining:
    found: Measured
    order: np.ndarray  # the rows to join
    paths: Paths
    rule: Literal["nj", "bionj", "mvr"]
    with_bigrams: bool = False

    def tree(self, workers: int | None) -> Tree:
        return self._joined(self.found.matrix.values, None, workers)

    def reweighted(self, weights: np.ndarray) -> Tree:
        assert self.found.reweighted
        values = self.found.reweighted(weights, 1)
        # A pair that is left without a shared concept keeps the distance it has in all data.
        return self._joined(
            np.where(np.isnan(values), self.found.matrix.values, values), weights, 1
        )

    def _joined(self, values: np.ndarray, weights: np.ndarray | None, workers: int | None) -> Tree:
        values, variances, sounds = ordered(values, self.order), None, self.found.lists.sounds
        if self.with_bigrams and sounds is not None:
            bigrams = ordered(bigram(Pairs(sounds, sounds), weights, workers), self.order)
            values, variances = sdm([values, bigrams], PAPER_WEIGHTS)
        labels = _labels(self.found, self.order)
        return joined_in_groups(values, labels, self.rule, variances, self.paths)


merged = partial(DistanceJoining, rule="mvr", with_bigrams=True)
mvr = partial(DistanceJoining, rule="mvr")
bionj = partial(DistanceJoining, rule="bionj")
nj = partial(DistanceJoining, rule="nj")


def averaged(
    found: Measured, order: np.ndarray, paths: Paths, with_cognates: bool = True
) -> AveragedJoining | WordJoining:
    assert found.evidence
    lexicon, labels = found.lists.lexicon, _labels(found, order)
    concepts = [concept.id for concept in lexicon.concepts]
    if not with_cognates or len(labels) > MOST_AVERAGED:
        lexicon = lexicon.with_judgments(np.zeros(len(lexicon.judgments), dtype=bool))
    if not (paths or len(lexicon.judgments)):
        return AveragedJoining(found.evidence, order, labels, concepts)
    evidence, ids = found.evidence, lexicon.language_ids
    return WordJoining(labels, concepts, evidence, ids, cognate_characters(lexicon), paths)


from_forms = partial(averaged, with_cognates=False)


def ordered(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    square = values[np.ix_(order, order)]
    np.fill_diagonal(square, 0)
    return square


def _labels(found: Measured, order: np.ndarray) -> list[str]:
    ids = found.lists.lexicon.language_ids
    return [ids[at] for at in order]
