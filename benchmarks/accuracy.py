"""The yardstick: score methods on every gold standard, with given trees and with none.

python benchmarks/accuracy.py [METHOD ...]   F and calibration; by default frequency, ml and auto
python benchmarks/accuracy.py constants      learn auto's constants, leaving out each family
"""

import sys

import numpy as np
from measure import print_table
from scipy import optimize
from standards import REAL, SIMULATED

from cldfasr.characters.blocks import blocks
from cldfasr.reconstruction.auto import Auto
from cldfasr.reconstruction.competition import Signs, Weights, likely_classes
from cldfasr.reconstruction.evaluation import score
from cldfasr.reconstruction.history import run_method
from cldfasr.reconstruction.methods import MethodSettings, find_method


def calibration_error(pairs):
    """The expected calibration error in ten bins. Only the rows that a result lists count: the
    many classes near 0 would hide any error."""
    probabilities, truth = map(np.concatenate, zip(*pairs, strict=True))
    bins = np.minimum((probabilities * 10).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - truth)).sum() / len(bins)


def predictions(standard, data, history, node, truth):
    states, concept = history.states, data.characters.class_character
    rows = (states.node == node) & np.isin(concept[states.of_class], standard.known_concepts(data))
    return states.score[rows], truth[states.of_class[rows]]


def compare(methods):
    runs = [(method, trees) for trees in ("given", "none") for method in methods]
    table = {standard.name: [] for standard in REAL + SIMULATED}
    pooled = {name: {run: [] for run in runs} for name in ("gold", "simulated roots", "all nodes")}
    for standard in REAL + SIMULATED:
        for run in runs:
            method = find_method(run[0])
            data, gold = standard.prepared(method, run[1])
            history = run_method(data, method, MethodSettings())
            table[standard.name].append(gold.evaluation(history).f_score)
            if not history.method.has_probabilities:
                continue
            found = predictions(standard, data, history, gold.node, gold.classes)
            pooled["gold" if standard in REAL else "simulated roots"][run].append(found)
            if standard in SIMULATED and run[1] == "given":
                tree = data.forest.summary
                for node in tree.inner:
                    truth = standard.truth(data, int(tree.labels[node][1:]))
                    pooled["all nodes"][run].append(
                        predictions(standard, data, history, node, truth)
                    )
    for name, standards in [
        ("BCD, IELex and ABVD", REAL[:3]),
        ("all real standards", REAL),
    ]:
        table[f"Mean of {name}"] = np.mean([table[s.name] for s in standards], axis=0)
    rows = [[name, *(f"{f:.3f}" for f in scores)] for name, scores in table.items()]
    for name, by_run in pooled.items():
        errors = [f"{calibration_error(pairs):.3f}" if pairs else "" for pairs in by_run.values()]
        rows.append([f"Calibration error, {name}", *errors])
    print_table(
        ["F", *(f"{m}, {'trees' if trees == 'given' else 'no tree'}" for m, trees in runs)], rows
    )


class Case:
    """The signs that auto sees at a standard's ancestor, so that weights can be tried quickly."""

    def __init__(self, standard):
        data, gold = standard.prepared(find_method("auto"), "given")
        self.standard, self.data, self.gold = standard, data, gold
        auto, characters = Auto(data), data.characters
        row = np.searchsorted(data.forest.summary.inner, gold.node)
        (self.block,) = blocks(characters, characters.class_count)
        own = [np.broadcast_arrays(*auto.signs(block)) for block in blocks(characters, 500)]
        self.signs = Signs(*np.hstack([[sign[row] for sign in signs] for signs in own]))
        self.is_known = np.isin(characters.class_character, standard.known_concepts(data))

    def log_loss(self, weights):
        """For each gold class."""
        chances, truth = weights.probabilities(self.signs, self.block), self.gold.classes
        right = np.where(truth, chances, 1 - chances)[self.is_known]
        return -np.log(right.clip(1e-6)).sum() / truth.sum()

    def f_score(self, weights):
        chances = weights.probabilities(self.signs, self.block)
        selected = np.flatnonzero(likely_classes(chances, self.block))
        return score(selected, self.gold.classes, self.data.characters).f_score


def learned(cases):
    def loss(values):
        # Four families are few, so the two weights that no model calls for are shrunk towards 0.
        fit = sum(case.standard.weight * case.log_loss(Weights(*values)) for case in cases)
        return fit + 0.02 * values[2:] @ values[2:]

    bounds = [(0.1, 1), (0.005, 1), (0, 5), (0.01, 5)]
    return Weights(*optimize.minimize(loss, [0.5, 0.1, 1, 1], bounds=bounds).x)


def constants():
    cases, rows = [Case(standard) for standard in REAL], []
    for family in [*dict.fromkeys(standard.family for standard in REAL), "None"]:
        weights = learned([case for case in cases if case.standard.family != family])
        held_out = [case for case in cases if case.standard.family == family]
        scores = ", ".join(f"{c.standard.name} {c.f_score(weights):.3f}" for c in held_out)
        rows.append([family, *(f"{value:.2f}" for value in weights), scores])
    print_table(["Family left out", *Weights._fields, "F of its standards"], rows)


if __name__ == "__main__":
    words = sys.argv[1:]
    constants() if words == ["constants"] else compare(words or ["frequency", "ml", "auto"])
