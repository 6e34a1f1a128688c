"""benchmarks/sampler.py runs these checks on many more draws."""

import numpy as np
import pytest
from dated_trees import CASES, MOVES, calibration, drifts, members, mover_at, prior_draws
from hypothesis import given
from hypothesis import strategies as st

from cldfasr.likelihood.pooled import Pools
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler import glide
from cldfasr.phylogeny.sampler.chain import Chain, Mover
from cldfasr.phylogeny.sampler.chart import go_to
from cldfasr.phylogeny.sampler.prior import log_prior
from cldfasr.phylogeny.sampler.start import clock_distances
from cldfasr.phylogeny.sampler.target import Model
from cldfasr.trees.newick import parse_newick


@pytest.mark.parametrize("case", CASES)
def test_each_move_and_all_together_keep_the_prior(case):
    for name, (scores, share_moved) in drifts(CASES[case], MOVES, 250, classes=0).items():
        assert np.abs(scores).max() < 4 and share_moved > 0.02, name


@pytest.mark.parametrize("case", ["constrained", "dated tips"])
def test_with_data_they_keep_the_posterior(case):
    moves = {name: MOVES[name] for name in ("branches", "glide", "jump", "cycle")}
    for name, (scores, share_moved) in drifts(CASES[case], moves, 400, classes=20).items():
        assert np.abs(scores).max() < 4 and share_moved > 0.3, name


def test_a_move_without_its_jacobian_would_be_noticed(monkeypatch):
    from cldfasr.phylogeny.sampler import chain

    right = chain.jumped
    monkeypatch.setattr(chain, "jumped", lambda *given: (*right(*given)[:2], 0.0))
    assert np.abs(drifts(CASES["undated"], {"": MOVES["jump"]}, 250, 0)[""][0]).max() > 4


def test_a_glide_without_its_jacobian_would_be_noticed(monkeypatch):
    def without(chart, point):
        go_to(chart, point)
        return log_prior(chart.nodes, chart.theta, chart.process)

    monkeypatch.setattr(glide, "go_to", without)
    assert np.abs(drifts(CASES["undated"], {"": MOVES["glide"]}, 250, 0)[""][0]).max() > 4


def test_one_long_chain_finds_the_whole_prior():
    known, rng = CASES["dated tips and clades"], np.random.default_rng(0)
    draws = list(prior_draws(known, 1200, rng))
    mover, chain = mover_at(known, *draws[0], None, rng, pull=1.0), []
    for _ in range(4000):
        mover.cycle(10)
        chain.append(mover.chain.nodes.copy())

    def figures(nodes):
        groups = members(nodes)
        shown = [
            frozenset(x) in groups for x in ([0, 1], [1, 2], [4, 5], [1, 2, 3], [0, 1, 2, 3, 4])
        ]
        return [*shown, nodes["age"].max() < 2.5, nodes["age"][0] < 0.5]

    expected = np.mean([figures(nodes) for nodes, _ in draws], axis=0)
    assert np.mean(list(map(figures, chain)), axis=0) == pytest.approx(expected, abs=0.07)


def test_true_roots_and_clades_are_covered_at_their_rates():
    ranks, clades = calibration(CASES["dated tips and clades"], 50, classes=40, cycles=120)
    assert np.mean(abs(ranks - 0.5) < 0.475) > 0.8 and 0.3 < np.mean(abs(ranks - 0.5) < 0.25) < 0.7
    for low, high in [(0, 0.5), (0.5, 1)]:
        support, is_true = clades[(low < clades[:, 0]) & (clades[:, 0] <= high)].T
        assert abs((support - is_true).sum()) < 3 * np.sqrt((support * (1 - support)).sum())
    assert np.mean(clades[clades[:, 1] == 1, 0]) > 0.4  # The prior alone gives about a quarter.


@st.composite
def consistent_priors(draw):
    """Some clades and ages of a random dated tree, as ranges or as fixed."""
    count, rng = draw(st.integers(4, 30)), np.random.default_rng(draw(st.integers(0, 999)))
    age_of = {frozenset([x]): rng.choice([0, 0, rng.uniform(50, 3000)]) for x in range(count)}
    tops, clades = list(age_of), []
    while len(tops) > 1:
        one, other = (tops.pop(rng.integers(len(tops))) for _ in range(2))
        age_of[one | other] = max(age_of[one], age_of[other]) + rng.choice([1, 500]) * rng.random()
        tops.append(one | other)
        clades += [one | other] * (rng.random() < 0.3)
    ages = {
        group: tuple(age * (1 + rng.choice([0, 0.5]) * rng.random(2) * [-1, 1]))
        for group, age in age_of.items()
        if age and (len(group) == 1 or rng.random() < 0.3)
    }
    return count, Priors(clades, ages if draw(st.booleans()) else {}), rng


@given(consistent_priors())
def test_every_state_keeps_every_constraint(drawn):
    count, known, rng = drawn
    model, distances = Model.of(Pools.joined([], count), known), rng.random((count, count)) + 0.1
    mover = Mover(model, Chain.starting(model, known, distances + distances.T, 0.1, rng))
    for _ in range(8):
        nodes = mover.chain.nodes
        age_of = dict(zip(members(nodes), 1000 * nodes["age"], strict=True))
        assert np.isfinite(mover.log_prior) and len(age_of) == 2 * count - 1
        assert set(known.clades) <= set(age_of)
        assert all(a - 1e-6 <= age_of[x] <= b + 1e-6 for x, (a, b) in known.ages.items())
        mover.cycle(2 * count - 2, gain=0.3)


def test_runs_start_from_the_given_tree_each_disturbed_in_its_own_way():
    tree = parse_newick("((c:1,(a:0.9,d:0.9):0.1):9,(e:1,b:3):8);")
    distances = clock_distances(tree, list("abcde"))
    assert distances[0, 1:] == pytest.approx([10, 1, 0.9, 10]) and distances[1, 4] == 2
    model = Model.of(Pools.joined([], 5), known := Priors([], {}))
    starts = [
        frozenset(members(Chain.starting(model, known, distances, 0.1, rng).nodes))
        for rng in np.random.default_rng(0).spawn(20)
    ]
    assert len(set(starts)) > 1 and all(frozenset([0, 2, 3]) in start for start in starts)
