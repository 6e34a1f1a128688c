"""From lists to their distances, by any of the measures in `methods.py`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from cldfasr._util.errors import InputError, check_choice, no_effect
from cldfasr._util.limits import require_memory
from cldfasr._util.plugins import function_at
from cldfasr.alignment.pmi import PMIParameters, published
from cldfasr.characters.cognates import cognate_characters
from cldfasr.distances.bigram import bigram
from cldfasr.distances.cognate import cognate_counts
from cldfasr.distances.derc import ConceptEvidence, derc
from cldfasr.distances.levenshtein import chance_ldn, ldn
from cldfasr.distances.lists import Lists
from cldfasr.distances.matrix import PLACES, DistanceMatrix, Measuring
from cldfasr.distances.methods import MEASURES, Measure
from cldfasr.distances.pairs import Pairs
from cldfasr.lexicon.selection import Selection
from cldfasr.sounds.lists import transcribe


@dataclass(frozen=True, eq=False)
class Compared:
    """The languages `rows` against all."""

    lists: Lists
    rows: np.ndarray
    scores: PMIParameters
    will_reweight: bool

    @cached_property
    def pairs(self) -> Pairs:
        sounds = self.lists.sounds
        assert sounds is not None
        return Pairs(sounds if len(self.rows) == len(sounds) else sounds.take(self.rows), sounds)


class Values(NamedTuple):
    distances: np.ndarray
    # From a weight for each concept, and a number of workers. What chance gives stays as it is.
    reweighted: Callable[[np.ndarray, int | None], np.ndarray] | None = None
    evidence: ConceptEvidence | None = None


@dataclass(frozen=True, eq=False)
class Measured:
    lists: Lists
    matrix: DistanceMatrix
    reweighted: Callable[[np.ndarray, int | None], np.ndarray] | None = None
    evidence: ConceptEvidence | None = None


def measured(
    lists: Lists,
    measure: str,
    scores: PMIParameters | None = None,
    rows: np.ndarray | None = None,
    workers: int | None = None,
    will_reweight: bool = False,
) -> Measured:
    """Without `rows`, of all pairs, as reweighting needs. Without `scores`, by the published."""
    count, how = len(lists.lexicon.languages), MEASURES[measure]
    rows = np.arange(count) if rows is None else rows
    require_memory(how.bytes_a_cell * len(rows) * count, f"Distances of {count:,} languages")
    compared = Compared(lists, rows, scores or published(), will_reweight)
    values, reweighted, evidence = function_at(how.compute)(compared, workers)
    if how.by_sound:
        compared.pairs.blank_out(values, lists.min_shared)
    values[np.arange(len(rows)), rows] = 0
    own = None if scores is published() else scores
    measuring = Measuring(measure, lists.min_shared, lists.transcription, own)
    matrix = DistanceMatrix(lists.lexicon, values.round(PLACES, out=values), rows, measuring)
    return Measured(lists, matrix, reweighted, evidence)


def measure_named(name: str, has_own_scores: bool) -> Measure:
    check_choice("measure", name, MEASURES)
    if has_own_scores and not MEASURES[name].has_scores:
        raise no_effect("pmi", "--measure pmi")
    return MEASURES[name]


def stored_measurement(matrix: DistanceMatrix, selection: Selection) -> Measured:
    """Of the languages selected. It cannot be reweighted."""
    if not matrix.is_square:
        raise InputError("A tree needs the full matrix. Compute the distances without --query.")
    how = matrix.measuring
    matrix = matrix.among(replace(selection, keep_proto=True).of(matrix.lexicon).at_least(2).ids)
    lexicon, sounds = matrix.lexicon, None
    if MEASURES[how.measure].has_scores:
        sounds = transcribe(lexicon, how.transcription).lists(lexicon)
    note = f"The stored {how.measure} distances are used."
    return Measured(Lists(lexicon, sounds, how.transcription, how.min_shared, (note,)), matrix)


def by_pmi(compared: Compared, workers: int | None) -> Values:
    evidence, (count, concepts) = None, compared.pairs.rows.shape
    if compared.will_reweight:
        what = f"The concepts' scores of {count:,} languages (--method paper keeps none)"
        require_memory(count**2 * (concepts // 2 + MEASURES["pmi"].bytes_a_cell), what)
        evidence = ConceptEvidence.empty(compared.pairs)
    values = derc(compared.pairs, compared.scores.scoring(), workers, "PMI distances", evidence)
    return Values(values, evidence.distances if evidence else None, evidence)


def by_bigrams(compared: Compared, workers: int | None) -> Values:
    return Values(bigram(compared.pairs, None, workers), partial(bigram, compared.pairs))


def by_ldn(compared: Compared, workers: int | None) -> Values:
    return Values(ldn(compared.pairs, None, workers), partial(ldn, compared.pairs))


def by_ldnd(compared: Compared, workers: int | None) -> Values:
    pairs = compared.pairs
    values = ldn(pairs, None, workers)
    chance = chance_ldn(pairs, values, workers)
    chance[~(chance > 1e-6)] = np.nan
    return Values(values / chance, lambda weights, workers: ldn(pairs, weights, workers) / chance)


def by_cognates(compared: Compared, workers: int | None) -> Values:
    characters, rows = cognate_characters(compared.lists.lexicon), compared.rows

    def distances(weights: np.ndarray | None, least: int) -> np.ndarray:
        cognate, both = (counts[rows] for counts in cognate_counts(characters, weights))
        return (1 - cognate / np.where(both >= least, both, np.nan)).astype(np.float32)

    values = distances(None, compared.lists.min_shared)
    return Values(values, lambda weights, _: distances(weights, 1))
