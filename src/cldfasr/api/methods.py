"""Run a method, chosen by name, on a prepared problem."""

import numpy as np

from cldfasr._util.errors import InputError, suggestion
from cldfasr.api.options import Options
from cldfasr.api.problem import Problem
from cldfasr.io.tables import column_key
from cldfasr.lexicon.model import Lexicon
from cldfasr.reconstruction import baselines, sankoff
from cldfasr.reconstruction.auto import Auto
from cldfasr.reconstruction.evaluation import Evaluation, score
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.ml import likelihood_scorer
from cldfasr.reconstruction.mln import mln_scorer
from cldfasr.reconstruction.states import Scorer, collect


def run_method(problem: Problem, method: str, options: Options) -> History:
    scorer = _scorer(problem, method, options)
    data = (problem.characters, problem.forest)
    states, events = collect(scorer, *data, options.min_probability, options.workers)
    return History(
        problem.lexicon,
        *data,
        states,
        events,
        scorer.is_probability,
        scorer.meaning,
        scorer.parameters,
    )


def scored(problem: Problem, history: History, seed: int) -> Evaluation | None:
    if problem.gold is None:
        return None
    states = history.states
    selected = states.of_class[states.selected & (states.node == problem.gold.node)]
    return score(selected, problem.gold.classes, problem.characters, seed)


def baseline_scored(problem: Problem, seed: int) -> Evaluation:
    """The classes found in most of the gold node's descendants, against the gold language."""
    assert problem.gold
    tree, node, characters = problem.forest.summary, problem.gold.node, problem.characters
    tips = problem.forest.tip_of_language[characters.pair_language]
    below = characters.pair_class[(tree.first[node] <= tips) & (tips <= node)]
    counts = np.bincount(below, minlength=characters.class_count)
    most = np.ones(characters.concept_count, dtype=int)
    np.maximum.at(most, characters.class_concept, counts)
    selected = np.flatnonzero(counts == most[characters.class_concept])
    return score(selected, problem.gold.classes, characters, seed)


def _scorer(problem: Problem, method: str, options: Options) -> Scorer:
    data = (problem.characters, problem.forest)
    if method == "auto":
        return Auto(problem.lexicon, *data, options.workers).scorer()
    if method == "ml":
        return likelihood_scorer(*data, options.coding, options.ascertainment, options.workers)
    if method == "mln":
        return mln_scorer(*data, options.workers)
    if method == "frequency":
        return baselines.frequency_scorer(*data)
    if method == "subfamily":
        return baselines.subfamily_scorer(*data, _subfamilies(problem.lexicon, options.subfamilies))
    if options.coding == "binary":
        return sankoff.binary_scorer(*data, options.gain_cost, options.loss_cost)
    costs = options.costs
    matrices = sankoff.cost_matrices(costs, problem.lexicon, problem.characters) if costs else {}
    return sankoff.multistate_scorer(*data, matrices)


def _subfamilies(lexicon: Lexicon, wanted: str | None) -> list[str]:
    """Each language's sub-family, from the column named or from one called Subfamily."""
    columns = list(lexicon.languages[0].columns)
    for column in columns:
        if column_key(column) == column_key(wanted or "Subfamily"):
            return [language.columns[column] for language in lexicon.languages]
    if wanted:
        raise InputError(
            f"The languages of {lexicon.origin.location} have no column {wanted!r}. "
            + (suggestion(wanted, columns) if columns else "Add it.")
        )
    return []
