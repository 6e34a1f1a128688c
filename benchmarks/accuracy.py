"""The yardstick: score methods on every gold standard, with given trees and with none.

python benchmarks/accuracy.py [METHOD ...]   F and calibration; by default frequency, ml and auto
python benchmarks/accuracy.py parts          what each part of auto adds
python benchmarks/accuracy.py constants      learn auto's constants, leaving out each family
"""

import sys

import numpy as np
from measure import print_table
from scipy import optimize
from standards import REAL, SIMULATED

from cldfasr.api.methods import run_method, scored
from cldfasr.api.options import Options
from cldfasr.reconstruction.auto import Auto, Parts
from cldfasr.reconstruction.competition import Signs, Weights, likely_classes
from cldfasr.reconstruction.evaluation import score


def calibration_error(pairs):
    """The expected calibration error in ten bins. Only the rows that a result lists count: the
    many classes near 0 would hide any error."""
    probabilities, truth = map(np.concatenate, zip(*pairs, strict=True))
    bins = np.minimum((probabilities * 10).astype(int), 9)
    return np.abs(np.bincount(bins, probabilities - truth)).sum() / len(bins)


def predictions(standard, problem, history, node, truth):
    states, concept = history.states, problem.characters.class_concept
    rows = (states.node == node) & np.isin(
        concept[states.of_class], standard.known_concepts(problem)
    )
    return states.score[rows], truth[states.of_class[rows]]


def compare(methods):
    runs = [(method, trees) for trees in ("given", "none") for method in methods]
    table = {standard.name: [] for standard in REAL + SIMULATED}
    pooled = {name: {run: [] for run in runs} for name in ("gold", "simulated roots", "all nodes")}
    for standard in REAL + SIMULATED:
        for run in runs:
            problem = standard.problem(*run)
            history = run_method(problem, run[0], Options())
            table[standard.name].append(scored(problem, history, 0).f_score)
            if not history.is_probability:
                continue
            found = predictions(standard, problem, history, problem.gold.node, problem.gold.classes)
            pooled["gold" if standard in REAL else "simulated roots"][run].append(found)
            if standard in SIMULATED and run[1] == "given":
                tree = problem.forest.summary
                for node in tree.inner:
                    truth = standard.truth(problem, int(tree.labels[node][1:]))
                    pooled["all nodes"][run].append(
                        predictions(standard, problem, history, node, truth)
                    )
    for name, standards in [
        ("BCD, IELex and ABVD", REAL[:3]),
        ("the first seven", REAL[:7]),
        ("all eleven", REAL),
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

    def __init__(self, standard, trees="given", parts=None):
        self.standard, self.problem = standard, standard.problem("auto", trees)
        problem, characters = self.problem, self.problem.characters
        auto = Auto(problem.lexicon, characters, problem.forest, parts=parts)
        row = np.searchsorted(problem.forest.summary.inner, problem.gold.node)
        # One row a concept, padded with classes that cannot be present.
        place = np.arange(characters.class_count) - characters.class_start[characters.class_concept]
        self.cells = characters.class_concept, place
        self.signs = Signs(*np.zeros((4, characters.concept_count, place.max() + 1)))
        self.signs.lateness[:], self.signs.antiquity[:] = 1e3, 1
        for concept in characters.coded_concepts:
            for padded, sign in zip(self.signs, auto.signs(concept), strict=True):
                padded[concept, : characters.cells[concept].class_count] = sign[row]
        self.is_known = np.isin(characters.class_concept, standard.known_concepts(problem))

    def log_loss(self, weights):
        """For each gold class."""
        chances, truth = weights.probabilities(self.signs)[self.cells], self.problem.gold.classes
        right = np.where(truth, chances, 1 - chances)[self.is_known]
        return -np.log(right.clip(1e-6)).sum() / truth.sum()

    def f_score(self, weights):
        selected = np.flatnonzero(likely_classes(weights.probabilities(self.signs))[self.cells])
        return score(selected, self.problem.gold.classes, self.problem.characters).f_score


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


def parts():
    def cases(**off):
        return [
            [Case(standard, trees, Parts(**off)) for standard in standards]
            for standards, trees in [(REAL, "given"), (REAL, "none"), (SIMULATED, "given")]
        ]

    whole, weights = cases(), Weights()
    variants = {
        "Nothing": (whole, weights),
        "Rates by concept": (cases(by_concept=False), weights),
        "The paper's model": (cases(papers_model=False), weights),
        "Loan flags": (cases(loans=False), weights),
        "Compounds": (cases(compounds=False), weights),
        "Uncertain root": (cases(uncertain_root=False), weights),
        "Signs of age": (whole, weights._replace(diversity=0, lateness=0.01)),
        "Competition": (whole, weights._replace(evidence=1, synonymy=1)),
    }
    rows = [
        [name]
        + [
            f"{np.mean([c.f_score(used) for c in group]):.3f} "
            f"({np.mean([c.log_loss(used) for c in group]):.2f})"
            for group in groups
        ]
        for name, (groups, used) in variants.items()
    ]
    print_table(["Left out: mean F (log loss)", "Real, trees", "Real, no tree", "Simulated"], rows)


if __name__ == "__main__":
    task = {"parts": parts, "constants": constants}.get("".join(sys.argv[1:]))
    task() if task else compare(sys.argv[1:] or ["frequency", "ml", "auto"])
