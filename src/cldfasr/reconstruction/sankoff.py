"""Weighted parsimony as a method, and the costs that a user gives it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.characters.matrix import Characters
from cldfasr.io.text import read_typed
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import concept_finder
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction import parsimony
from cldfasr.reconstruction.methods import Costs
from cldfasr.reconstruction.states import Scorer, concept_by_concept

MAX_COST = 1e9


def binary(data: WordsOnTrees, gain_cost: float, loss_cost: float) -> Scorer:
    characters, forest = data.characters, data.forest
    gain, loss = (
        _checked(gain_cost, "The cost of a gain"),
        _checked(loss_cost, "The cost of a loss"),
    )

    def scores(concept: int) -> np.ndarray:
        cells = characters.cells[concept]
        total = np.zeros((forest.ancestor_count, cells.class_count))
        for tree in forest.placed:
            margin, _ = parsimony.binary_upward(*tree[:2], *cells, gain, loss)
            parsimony.binary_downward(*tree[:2], margin, gain, loss)
            parsimony.add_rows(margin, tree.ancestors, total)
        return total / len(forest.placed)

    meaning = "cost with the class absent less cost with it present"
    return Scorer(
        concept_by_concept(scores),
        meaning,
        present_above=0,
        parameters={"gain": gain, "loss": loss},
    )


def multistate(data: WordsOnTrees, costs: Costs | None = None) -> Scorer:
    characters, forest = data.characters, data.forest
    matrices = cost_matrices(costs, data.lexicon, characters) if costs else {}

    def scores(concept: int) -> np.ndarray:
        cells, costs = characters.cells[concept], matrices.get(concept, np.empty((0, 0)))
        total = np.zeros((forest.ancestor_count, cells.class_count))
        for tree in forest.placed:
            cost = parsimony.multistate_costs(*tree[:2], *cells, costs)
            parsimony.add_rows(cost, tree.ancestors, total)
        return (total.min(axis=1, keepdims=True) - total) / len(forest.placed)

    return Scorer(concept_by_concept(scores), "cost of the best class less cost of this one")


def cost_matrices(costs: Costs, lexicon: Lexicon, characters: Characters) -> dict[int, np.ndarray]:
    """A matrix for each concept with a listed change. The changes not listed cost 1."""
    places: dict[str, dict[int, int]] = defaultdict(dict)
    for number, concept in enumerate(characters.class_character.tolist()):
        places[characters.class_label[number]][concept] = number - characters.class_start[concept]
    finder, matrices = concept_finder(lexicon), {}
    for where, concept_name, source, target, value in _cost_rows(costs):
        cost = _checked(value, f"{where}: the cost", allow_zero=True)
        for concept in places[source].keys() & places[target].keys():
            if not concept_name or lexicon.concepts[concept] in finder.candidates(concept_name):
                if concept not in matrices:
                    matrices[concept] = 1 - np.eye(characters.cells[concept].class_count)
                matrices[concept][places[source][concept], places[target][concept]] = cost
    if not matrices:
        raise InputError(
            f"{costs if isinstance(costs, str | Path) else 'The costs'}: no row names two cognate "
            "sets of one concept. Use the IDs of the sets, as they are in the wordlist."
        )
    return matrices


def _cost_rows(costs: Costs) -> list[tuple[str, str, str, str, object]]:
    if isinstance(costs, Mapping):
        keys = [("", *map(str, key))[-3:] for key in costs]
        return [
            (f"{a} to {b}", c, a, b, cost)
            for (c, a, b), cost in zip(keys, costs.values(), strict=True)
        ]
    table = read_typed(costs, [["From"], ["To"], ["Cost"]], "From, To and Cost")
    return list(
        zip(
            [f"{table.name}, line {line}" for line in table.lines],
            table.optional("Parameter_ID", "Concept"),
            [cell.removesuffix(".0") for cell in table.required("From")],
            [cell.removesuffix(".0") for cell in table.required("To")],
            table.numbers("Cost"),
            strict=True,
        )
    )


def _checked(value: object, what: str, allow_zero: bool = False) -> float:
    cost = float(value) if isinstance(value, int | float | np.number) else math.nan
    if not (0 < cost <= MAX_COST or (allow_zero and cost == 0)):
        least = "from 0" if allow_zero else "above 0 and"
        raise InputError(f"{what} must be a number {least} up to {MAX_COST:g}, not {value}.")
    return cost
