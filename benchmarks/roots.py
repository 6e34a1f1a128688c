"""How well the inferred trees are rooted, from the words alone.

python benchmarks/roots.py [NAME ...]   the triplet error on twelve families, or on those named
python benchmarks/roots.py constants    learn the weights of the signs, leaving out each family
python benchmarks/roots.py simulated [N]   the calibration of root probabilities, on N families
"""

import sys
from dataclasses import dataclass

import numpy as np
from families import TWELVE, errors_by_root, groups_of, largest_family
from measure import print_table
from scipy import optimize, special
from standards import Scenario, Simulated
from steps import on_trees

from cldfasr import infer_tree
from cldfasr.distances.lists import ListRules
from cldfasr.lexicon.selection import Selection
from cldfasr.phylogeny.root_places import RootClues, Signs, root_signs
from cldfasr.phylogeny.rooting import rooted_by_variance, unrooted
from cldfasr.trees.clades import split_keys
from cldfasr.trees.newick import parse_newick

WITH_BRANCHES = [
    *("abvd", "crossandean", "iecor", "ielex"),
    *("mixtecansubgrouping", "peirosaustroasiatic", "utoaztecan"),
]
# How much a case counts in learning. Branches of one family share their languages.
KINDS = {
    "The twelve": 3,
    "Their branches, and Sinitic": 1,
    "ASJP families": 1,
    "ASJP branches": 0.5,
}


def errors(names):
    rows = []
    for family in map(largest_family, names):
        tree = infer_tree(family.lexicon).tree
        for_words = on_trees(family.lexicon).forest.summary
        best = errors_by_root(tree, family.expected.pruned(tree.tip_labels))[:-1].min()
        rows.append([*map(family.error, (for_words, tree, rooted_by_variance(tree))), best])
    table = zip([*names, "Mean"], [*rows, np.mean(rows, axis=0)], strict=True)
    header = [
        "Triplet error",
        "`asr.reconstruct`",
        "`asr.tree`",
        "`--rooting variance`",
        "Best root",
    ]
    print_table(header, ([name, *(f"{x:.3f}" for x in row)] for name, row in table))


@dataclass
class Case:
    kind: str
    stock: str
    signs: np.ndarray  # signs by places by branches
    errors: np.ndarray  # by branch
    fit: np.ndarray  # by branch: how nearly it is the best root
    by_variance: float

    @classmethod
    def of(cls, kind, family):
        lists = ListRules().lists(family.lexicon, Selection())
        tree = unrooted(infer_tree(family.lexicon).tree)
        signs = root_signs(tree, RootClues(lists.sounds, lists.lexicon.language_ids))[:, 0]
        found = errors_by_root(tree, family.expected.pruned(tree.tip_labels))[:-1]
        # One language on the wrong side of the root spoils about 3 / n of the triplets.
        fit = np.exp(-(found - found.min()) * len(tree.tips) / 0.3) + 1e-4
        return cls(kind, family.stock, signs, found, fit, family.error(rooted_by_variance(tree)))

    def chances(self, weights):
        return special.softmax(np.tensordot(weights, self.signs, 1))

    def error(self, weights):
        return self.errors[self.chances(weights).sum(axis=0).argmax()]

    def loss(self, weights):
        """With its gradient."""
        chances = self.chances(weights)
        right = chances * self.fit
        slopes = np.tensordot(self.signs, chances - right / right.sum(), 2)
        return KINDS[self.kind] * np.append(-np.log(right.sum()), slopes)


def all_cases():
    twelve, branches, families, their_branches = KINDS
    yield Case.of(branches, largest_family("liusinitic"))
    for name in TWELVE:
        yield Case.of(twelve, whole := largest_family(name))
        for family in groups_of(name, range(12)) if name in WITH_BRANCHES else ():
            if len(family.expected.tips) < 0.8 * len(whole.expected.tips):
                yield Case.of(branches, family)
    for family in groups_of("asjp", range(4)):
        yield Case.of(families if family.name.endswith(family.stock) else their_branches, family)


def learned(cases):
    def loss(weights):
        total = sum(case.loss(weights) for case in cases)
        return total[0], total[1:]

    return optimize.minimize(loss, np.ones(len(Signs())), jac=True, tol=1e-2).x


def constants():
    cases = list(all_cases())
    stocks = sorted({case.stock for case in cases})
    without = {stock: learned([x for x in cases if x.stock != stock]) for stock in stocks}
    spread = np.percentile(list(without.values()), [0, 100], axis=0)
    rows = zip(["Of all", "Least", "Greatest"], [learned(cases), *spread], strict=True)
    print_table(["Weights", *Signs._fields], ([name, *row.round(2)] for name, row in rows))
    rows = []
    for kind in KINDS:
        own = [x for x in cases if x.kind == kind]
        found = [
            (x.by_variance, x.error(without[x.stock]), x.error(Signs()), x.errors.min())
            for x in own
        ]
        rows.append([kind, len(own), *(f"{error:.3f}" for error in np.mean(found, axis=0))])
    print_table(["Triplet error", "Cases", "Variance", "Left out", "As shipped", "Best root"], rows)


def simulated(count=300):
    """Every branch is a forecast. The true root is on the one that best parts the true sides."""
    chances, truths = [], []
    for seed in range(1000, 1000 + count):
        scenario = Scenario((10, 20, 40)[seed % 3], concepts=100, gains=(0.7, 1.5)[seed % 2])
        family = Simulated("", scenario, seed)
        result, truth = infer_tree(family.lexicon), parse_newick(family.history.tree())
        tree, side = result.tree, truth.members(truth.children[-1][0])
        inside = tree.subtree_sums(np.bincount(tree.tips_of(side), minlength=len(tree)))
        wrong = len(side) + tree.subtree_sums(tree.is_tip) - 2 * inside
        wrong, own = np.minimum(wrong, len(tree.tips) - wrong), result.nodes
        wrong[-1] = wrong[-2]
        is_branch = split_keys(tree) != split_keys(tree)[-2]
        is_best = wrong[is_branch] == wrong.min()
        chances += [x.root_probability for x, kept in zip(own, is_branch, strict=True) if kept]
        truths += (is_best / is_best.sum()).tolist()
    chances, truths = np.array(chances), np.array(truths)
    bins = np.digitize(chances, edges := [0.02, 0.1, 0.3, 0.5, 0.7, 0.9])
    rows = [
        [low, (own := bins == n).sum(), f"{chances[own].mean():.3f}", f"{truths[own].mean():.3f}"]
        for n, low in enumerate([0, *edges])
    ]
    print_table(["Probability from", "Branches", "Mean probability", "Share with the root"], rows)


if __name__ == "__main__":
    words = sys.argv[1:]
    if words == ["constants"]:
        constants()
    elif words[:1] == ["simulated"]:
        simulated(*map(int, words[1:]))
    else:
        errors(words or TWELVE)
