import re
import shutil
from itertools import pairwise

import numpy as np
import pytest
from dated_trees import CASES, likelihoods, members, mover_at, prior_draws, simulated
from scipy import special

import cldfasr
from cldfasr.characters.cognates import cognate_characters
from cldfasr.lexicon.load import load_lexicon
from cldfasr.likelihood.pooled import Pools
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler import prior
from cldfasr.phylogeny.sampler.glide import Glider
from cldfasr.phylogeny.sampler.nodes import NODE
from cldfasr.phylogeny.sampler.sides import in_place
from cldfasr.trees.newick import parse_newick


def with_data(case, count):
    rng = np.random.default_rng(1)
    for nodes, theta in prior_draws(CASES[case], count, rng, rounds=10):
        # Branches without any change meet the kernel's floor, which pruning by hand lacks.
        nodes["log_length"], theta[prior.SHAPE] = nodes["log_length"].clip(-8), 0.0
        if pools := simulated(nodes, theta, 21, rng):
            yield mover_at(CASES[case], nodes, theta, pools, rng)


def test_the_likelihood_is_that_of_plain_pruning():
    movers = list(with_data("dated tips", 12))
    for mover in movers:
        found = likelihoods(mover.chain.nodes, mover.chain.theta, mover.model.pools.states)
        seen, unseen = found[:, :-2].mean(axis=0), found[:, -2:].mean(axis=0)
        expected = np.log(seen).sum() - 21 * np.log1p(-unseen).sum()
        assert mover.pruned.log == pytest.approx(expected, abs=1e-7)
        assert mover.pruned.weights == pytest.approx((found[:, :-2] / seen / 4).T)
    assert len(movers) > 5


@pytest.mark.parametrize("case", CASES)
def test_a_point_stands_for_its_state_and_the_gradient_is_that_of_its_density(case):
    for mover in with_data(case, 6):
        nodes, theta = mover.chain.nodes, mover.chain.theta
        glider = Glider(mover.target, nodes, theta, 0.3)
        assert glider.chart.nodes["age"] == pytest.approx(nodes["age"])
        assert glider.chart.nodes["log_length"] == pytest.approx(nodes["log_length"])
        point, steps = glider.start.point, 1e-6 * np.eye(len(glider.start.point))
        rises = [glider._spot(point + x).log - glider._spot(point - x).log for x in steps]
        assert glider.start.gradient == pytest.approx(np.array(rises) / 2e-6, rel=0.03, abs=0.05)


@pytest.mark.parametrize("case", ["dated tips", "dated clades"])
def test_the_rows_that_moves_leave_behind_are_right(case):
    """After many changes to the tree, each branch's effect is what pruning from scratch gives."""
    for mover in with_data(case, 8):
        mover.move_branches(100)
        nodes, theta, sides = mover.chain.nodes, mover.chain.theta, mover.sides
        rows, bounds, states = sides.columns.rows, sides.columns.bounds, []
        for first, after in pairwise(bounds):
            odds = rows[:6, first + 8 : after]
            states.append(np.where(odds == 1, -1, odds > 1))

        def log_likelihood(nodes, theta=theta, states=states, pools=mover.model.pools):
            unseen = likelihoods(nodes, theta, pools.states[:, -2:]).mean(axis=0)
            own = [np.log(likelihoods(nodes, theta, x)[r]).sum() for r, x in enumerate(states)]
            return sum(own) - 21 * np.log1p(-unseen).sum()

        for v in np.flatnonzero(nodes["parent"] >= 0):
            longer, length = nodes.copy(), np.exp(nodes["log_length"][v])
            longer["log_length"][v] = np.log(length + 0.1)
            now = in_place(sides, nodes, v, length, True)
            gain = in_place(sides, nodes, v, length + 0.1, False) - now
            assert gain == pytest.approx(log_likelihood(longer) - log_likelihood(nodes), abs=1e-5)


def states_of_mrbayes(folder, ages):
    """Its samples, each as its row of the trace, nodes and parameters."""
    header, *rows = (x.split("\t") for x in (folder / "chain.run1.p").read_text().splitlines()[1:])
    texts = re.findall(r"\[&R\] (.*)", (folder / "chain.run1.t").read_text())
    for row, text in zip(rows, texts, strict=True):
        row = dict(zip(header, map(float, row), strict=True))
        tree = parse_newick(re.sub(r"\[.*?\]", "", text))
        changes = parse_newick(re.sub(r":[^\[]*\[&B \S+ (.*?)\]", r":\1", text)).length
        number, clock = np.full(len(tree) + 1, -1), row.get("clockrate", 1)
        number[tree.tips] = [int(label) - 1 for label in tree.tip_labels]
        number[tree.inner] = np.arange(len(tree.tips), len(tree))
        nodes = np.zeros(len(tree), NODE)
        for v, children in enumerate(tree.children):
            node = nodes[number[v]]
            node["parent"], node["log_length"] = number[tree.parent[v]], np.log(changes[v] or 1)
            node["left"], node["right"] = number[children] if children else (-1, -1)
        nodes["age"][number[:-1]] = (row["TH"] - tree.depths()) / clock
        is_old = np.array([len(x) > 1 or x in ages for x in members(nodes)])
        nodes["greatest"][is_old], nodes["age"][~is_old], nodes["log_length"][-1] = np.inf, 0, 0
        shares = row["pi(1)"], row["relative_extinction"], row.get("relative_fossilization", 0.5)
        ones, turnover, fossil = special.logit(shares)
        logs = np.log([row["alpha"], row["net_speciation"], row["igrvar"], clock])
        yield row, nodes, np.array([ones, *logs[:2], turnover, fossil, *logs[2:]])


@pytest.mark.skipif(not shutil.which("mb"), reason="MrBayes is not installed")
@pytest.mark.parametrize(
    "ages",
    [
        {},
        {"Spanish,Portuguese": (900, 1200)},
        {"root": (2000, 3000)},
        {"Latin": (2000, 2200), "Occitan": (700, 700)},
        {"Latin": (2000, 2200), "root": (2200, 4000)},
    ],
)
def test_the_likelihood_and_the_prior_are_mrbayess(tmp_path, program, ages):
    whole = load_lexicon(cldfasr.EXAMPLE)
    lexicon = whole.with_forms(whole.forms.language != whole.forms.concept % 5)
    options = {"generations": 3000, "sample_every": 100, "chains": 1, "write_only": True}
    cldfasr.sample_trees(lexicon, tmp_path, ages=ages or None, **options)
    script = tmp_path / "mrbayes" / "run.nex"
    script.write_text(script.read_text().replace("set ", "set precision=15 usebeagle=no "))
    program("mb", "run.nex", folder=script.parent)

    ids, characters = lexicon.language_ids, cognate_characters(lexicon)
    groups = {name: ids if name == "root" else name.split(",") for name in ages}
    known = Priors([], {frozenset(map(ids.index, groups[x])): age for x, age in ages.items()})
    assert not characters.known.all(axis=1).any()
    pools, differences = Pools.of(characters, np.arange(len(ids))).ignoring_gaps(), []
    for row, nodes, theta in states_of_mrbayes(script.parent, known.ages):
        mover = mover_at(known, nodes, theta, pools, np.random.default_rng(0))
        assert mover.pruned.log == pytest.approx(row["LnL"], abs=2e-3)  # It has single precision.
        # Its density is over the parameters themselves, and the rates of the branches.
        times = (nodes["age"][nodes["parent"]] - nodes["age"])[:-1] * np.exp(theta[prior.CLOCK])
        logits = theta[[prior.ONES, prior.TURNOVER, prior.FOSSIL]]
        jacobian = (nodes["log_length"][:-1] - np.log(times)).sum() + theta.sum() - logits.sum()
        jacobian += np.log(special.expit(logits) * special.expit(-logits)).sum()
        differences.append(mover.log_prior - jacobian - row["LnPr"])
    assert len(differences) > 30 and np.ptp(differences) < 1e-6
