"""Run a distance measure by its name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cldfasr._util.limits import require_memory
from cldfasr.alignment.pmi import PMIParameters, published
from cldfasr.alignment.pmi_file import as_json
from cldfasr.characters.matrix import Characters
from cldfasr.distances.bigram import bigram
from cldfasr.distances.cognate import cognate_counts
from cldfasr.distances.derc import ConceptEvidence, derc
from cldfasr.distances.levenshtein import chance_ldn, ldn
from cldfasr.distances.lists import Lists
from cldfasr.distances.matrix import PLACES, DistanceMatrix
from cldfasr.distances.pairs import Pairs

_BYTES_A_CELL = {"pmi": 6, "ldn": 6, "bigram": 6, "ldnd": 14, "cognate": 50}

# From a weight for each concept, and a number of workers, to distances.
Reweighted = Callable[[np.ndarray, int | None], np.ndarray]


@dataclass(frozen=True, eq=False)
class Measured:
    matrix: DistanceMatrix
    reweighted: Reweighted | None
    evidence: ConceptEvidence | None = None  # of PMI distances that can be reweighted


def measured(
    lists: Lists,
    measure: str,
    parameters: PMIParameters,
    rows: np.ndarray,
    workers: int | None,
    resampling: bool = False,
) -> Measured:
    """The languages `rows` against all. `resampling` needs all rows."""
    count = len(lists.lexicon.languages)
    require_memory(_BYTES_A_CELL[measure] * len(rows) * count, f"Distances of {count:,} languages")
    settings: dict[str, object] = {"measure": measure, "min_shared": lists.min_shared}
    evidence = None
    if lists.sounds is None:
        values, reweighted = _cognate(Characters.of(lists.lexicon), rows, lists.min_shared)
    else:
        is_square = len(rows) == len(lists.sounds)
        pairs = Pairs(lists.sounds if is_square else lists.sounds.take(rows), lists.sounds)
        evidence = _room_for_evidence(pairs) if resampling and measure == "pmi" else None
        values, reweighted = _by_sound(pairs, measure, parameters, workers, evidence)
        pairs.blank_out(values, lists.min_shared)
        settings["transcription"] = lists.transcription
    if measure == "pmi":
        settings["pmi"] = "published" if parameters is published() else as_json(parameters)
    values[np.arange(len(rows)), rows] = 0
    matrix = DistanceMatrix(lists.lexicon, values.round(PLACES, out=values), rows, settings)
    return Measured(matrix, reweighted if resampling else None, evidence)


def _room_for_evidence(pairs: Pairs) -> ConceptEvidence:
    count, concepts = pairs.rows.shape
    what = f"The concepts' scores of {count:,} languages (--method paper keeps none)"
    require_memory(count**2 * (concepts // 2 + _BYTES_A_CELL["pmi"]), what)
    return ConceptEvidence.empty(pairs)


def _by_sound(
    pairs: Pairs,
    measure: str,
    parameters: PMIParameters,
    workers: int | None,
    evidence: ConceptEvidence | None,
) -> tuple[np.ndarray, Reweighted | None]:
    """Reweighting leaves what a pair's lists give by chance as it is."""
    if measure == "pmi":
        values = derc(pairs, parameters.scoring(), workers, "PMI distances", evidence)
        return values, evidence.distances if evidence else None
    function = bigram if measure == "bigram" else ldn
    values = function(pairs, None, workers)
    if measure != "ldnd":
        return values, lambda weights, workers: function(pairs, weights, workers)
    chance = chance_ldn(pairs, values, workers)
    chance[~(chance > 1e-6)] = np.nan
    return values / chance, lambda weights, workers: ldn(pairs, weights, workers) / chance


def _cognate(
    characters: Characters, rows: np.ndarray, min_shared: int
) -> tuple[np.ndarray, Reweighted | None]:
    def distances(weights: np.ndarray | None, least: int) -> np.ndarray:
        cognate, compared = (counts[rows] for counts in cognate_counts(characters, weights))
        return (1 - cognate / np.where(compared >= least, compared, np.nan)).astype(np.float32)

    return distances(None, min_shared), lambda weights, _: distances(weights, 1)
