from dataclasses import replace

import numpy as np
import pytest
from brute_force import binary_tips, joint_probabilities, multistate_tips
from builders import evolved_lexicon, lexicon_of, random_lexicon, random_tree, seeds
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from steps import on_trees

from cldfasr.characters.blocks import Batch
from cldfasr.characters.cognates import cognate_characters
from cldfasr.likelihood.models import BinaryModel, MultistateModel, gamma_rates, joint_posteriors
from cldfasr.phylogeny.lengths import with_fitted_lengths
from cldfasr.trees.forest import placed
from cldfasr.trees.newick import format_newick, parse_newick


def small_case(rng):
    tree = random_tree(rng, rng.integers(2, 9), most_children=6, zero_share=0.2)
    characters = cognate_characters(random_lexicon(rng, tree.tip_labels))
    return tree, characters, placed(tree, characters.languages)


def marginals(model, characters, tree):
    """Inner nodes by classes."""
    return model.posteriors([tree])(Batch.joined([x for x in characters.cells if x.class_count]))


def test_gamma_rates_are_the_means_of_the_quartiles():
    draws = stats.gamma.ppf((np.arange(400_000) + 0.5) / 400_000, 0.7, scale=1 / 0.7)
    assert gamma_rates(0.7) == pytest.approx(draws.reshape(4, -1).mean(axis=1), rel=1e-4)


@given(seeds, st.booleans())
def test_binary_equals_brute_force(rng, ascertainment):
    tree, characters, on_tree = small_case(rng)
    model = BinaryModel(*rng.uniform([0.05, 0.2, 0.4], [0.9, 3, 3]), ascertainment)

    def joint(tips):
        lengths = (on_tree.length * model.rate * rate for rate in gamma_rates(model.shape))
        pi = [1 - model.ones, model.ones]
        return np.mean([joint_probabilities(tree, length, pi, tips) for length in lengths], axis=0)

    expected, posteriors = 0, []
    for number in range(characters.class_count):
        tips = binary_tips(characters, number)
        both = joint(tips)
        unseen = joint({id: s if len(s) == 2 else [0] for id, s in tips.items()})[-1].sum()
        expected += np.log(both[-1].sum() / (1 - unseen * ascertainment))
        posteriors.append(both[:, 1] / both.sum(axis=1))
    assert model.log_likelihood(characters, on_tree)[0] == pytest.approx(expected, abs=1e-9)
    assert marginals(model, characters, on_tree) == pytest.approx(np.array(posteriors).T, abs=1e-10)


@given(seeds, st.booleans())
def test_multistate_equals_brute_force(rng, ascertainment):
    tree, characters, on_tree = small_case(rng)
    model = MultistateModel(rng.uniform(0.2, 3), ascertainment)
    expected, posteriors = 0, []
    for concept in characters.coded_characters:
        count, tips = characters.cells[concept].class_count, multistate_tips(characters, concept)
        known = [id for id, cell in zip(tips, characters.known[concept], strict=True) if cell]
        fixed = (tree, on_tree.length * model.rate, [1 / count] * count)
        joint = joint_probabilities(*fixed, tips)
        expected += np.log(joint[-1].sum())
        if ascertainment and count > 1 and len(known) > 1:
            constant = joint_probabilities(*fixed, tips | {id: [0] for id in known})[-1].sum()
            expected -= np.log(1 - count * constant)
        posteriors.append(joint / joint.sum(axis=1, keepdims=True))
    assert model.log_likelihood(characters, on_tree) == pytest.approx(expected, abs=1e-8)
    assert marginals(model, characters, on_tree) == pytest.approx(np.hstack(posteriors), abs=1e-10)


@given(seeds, st.booleans(), st.sampled_from([0, 2.5]))
def test_gradient_equals_finite_differences(rng, ascertainment, usual_classes):
    _, characters, tree = small_case(rng)
    model, step = BinaryModel(0.3, 1.5, 0.8, ascertainment, usual_classes), 1e-6
    log, by_length, by_parameter = model.log_likelihood(characters, tree)
    direction = rng.normal(size=len(tree.length))
    moved = tree._replace(length=tree.length * np.exp(step * direction))
    slope = (model.log_likelihood(characters, moved)[0] - log) / step
    assert slope == pytest.approx(by_length @ direction, abs=1e-4)
    for name, expected in zip(["rate", "shape", "ones"], by_parameter, strict=True):
        other = replace(model, **{name: getattr(model, name) * np.exp(step)})
        slope = (other.log_likelihood(characters, tree)[0] - log) / step
        assert slope == pytest.approx(expected, abs=1e-4)


def test_trees_and_roots_are_averaged():
    rng = np.random.default_rng(2)
    trees = [random_tree(rng, 6) for _ in range(2)]
    characters = cognate_characters(random_lexicon(rng, trees[0].tip_labels, concepts=1))
    model, cells = BinaryModel(0.3), Batch.joined(characters.cells[:1])
    weights = [rng.dirichlet(np.ones(len(tree))) * ~tree.is_tip for tree in trees]
    each = [marginals(model, characters, placed(tree, characters.languages)) for tree in trees]
    expected = np.mean(
        [w[t.inner] @ rows for w, t, rows in zip(weights, trees, each, strict=True)], axis=0
    )
    both = [placed(tree, characters.languages, trees[0]) for tree in trees]
    assert joint_posteriors([model], both, weights)(cells, cells.class_count)[
        0, -1
    ] == pytest.approx(expected)
    assert model.posteriors(both)(cells)[-1] == pytest.approx((each[0][-1] + each[1][-1]) / 2)


def test_a_polytomy_of_900_equals_the_closed_form():
    names = [f"t{i}" for i in range(900)]
    words = {name: "a" if i < 455 else "b" for i, name in enumerate(names)}
    characters = cognate_characters(lexicon_of({"c": words}))
    tree = placed(parse_newick(f"({':1,'.join(names)}:1);"), characters.languages)
    model = BinaryModel(0.5, rate=0.01, shape=1.0)
    flip = -np.expm1(-0.01 * gamma_rates(1.0)) / 2
    logs = np.array([n * np.log(flip) + (900 - n) * np.log1p(-flip) for n in (455, 445)])
    expected = special.logsumexp(logs) - np.log(8)
    assert model.log_likelihood(characters, tree)[0] == pytest.approx(2 * expected)
    absent = np.exp(special.logsumexp(logs[0]) - special.logsumexp(logs))
    assert marginals(model, characters, tree)[0] == pytest.approx(
        [1 - absent, absent], rel=1e-6, abs=0
    )
    flip = -np.expm1(-0.01) / 2
    logs = [n * np.log(flip) + (900 - n) * np.log1p(-flip) for n in (445, 455)]
    found = marginals(MultistateModel(0.01), characters, tree)[0]
    assert found == pytest.approx(special.softmax(logs), rel=1e-6, abs=0)


def test_fitted_lengths_follow_the_true_ones():
    rng = np.random.default_rng(1)
    tree = random_tree(rng, 12, most_children=2)
    characters = cognate_characters(evolved_lexicon(rng, tree, 1500)[0])
    fitted = with_fitted_lengths(tree.with_lengths(np.full(len(tree), np.nan)), characters)
    below_root = np.flatnonzero(tree.parent[:-1] != tree.root)
    assert np.corrcoef(tree.length[below_root], fitted.length[below_root])[0, 1] > 0.9


PHANGORN = """
x <- as.matrix(read.table("{folder}/matrix.txt", row.names=1, colClasses="character"))
data <- phyDat(x, type="USER", levels=c({levels}), ambiguity="-1")
tree <- read.tree("{folder}/tree.nwk")
quiet <- pml.control(trace=0)
show <- function(values) cat(sprintf("%.12g", values), "\\n")
"""


@pytest.fixture
def bcd(data, tmp_path):
    problem = on_trees(data / "bcd", data / "bcd/summary.nwk", gold="OldChinese")
    characters, tree = problem.characters, problem.forest.summary
    labels = [label or f"n{node}" for node, label in enumerate(tree.labels)]
    scaled = tree.with_lengths(problem.forest.placed[0].length)
    (tmp_path / "tree.nwk").write_text(format_newick(scaled, labels))
    table = np.column_stack([characters.languages, characters.binary_matrix()])
    np.savetxt(tmp_path / "matrix.txt", table, fmt="%s")
    return (
        characters,
        tree,
        problem.forest.placed[0],
        PHANGORN.format(folder=tmp_path, levels='"0","1"'),
    )


def test_binary_equals_phangorn_at_all_nodes(bcd, rscript):
    characters, tree, on_tree, setup = bcd
    model, log = BinaryModel.of(characters).fitted(characters, [on_tree])
    # phangorn's lengths count changes of state, ours count redraws.
    script = f"""
    tree$edge.length <- tree$edge.length * {model.rate * 2 * model.ones * (1 - model.ones)!r}
    bf <- c({1 - model.ones!r}, {model.ones!r})
    fit <- pml(tree, data, bf=bf, k=4, shape={model.shape!r})
    show(fit$logLik)
    show(optim.pml(fit, optRate=TRUE, optGamma=TRUE, optEdge=FALSE, control=quiet)$logLik)
    states <- ancestral.pml(fit, type="marginal")
    for (node in c({",".join(f"'n{node}'" for node in tree.inner)})) {{
      index <- Ntip(tree) + match(node, tree$node.label)
      show(states[[index]][attr(data, "index"), 2])
    }}
    """
    at_ours, at_theirs, *rows = [
        np.fromstring(line, sep=" ") for line in rscript(setup + script).splitlines()
    ]
    assert log == pytest.approx(at_ours[0], abs=1e-6)
    assert log >= at_theirs[0] - 1e-3
    assert marginals(model, characters, on_tree) == pytest.approx(np.array(rows), abs=1e-6)


def test_fitted_lengths_are_as_likely_as_phangorns(bcd, rscript, tmp_path):
    characters, tree, _, setup = bcd
    ones = characters.share_of_ones
    (tmp_path / "fitted.nwk").write_text(format_newick(with_fitted_lengths(tree, characters)))
    script = f"""
    bf <- c({1 - ones!r}, {ones!r})
    best <- function(tree, edges) optim.pml(pml(unroot(tree), data, bf=bf, k=4),
        optGamma=TRUE, optEdge=edges, control=quiet)$logLik
    tree$edge.length[] <- 0.02
    show(c(best(read.tree("{tmp_path}/fitted.nwk"), FALSE), best(tree, TRUE)))
    """
    ours, theirs = map(float, rscript(setup + script).split())
    # The prior on the lengths costs a little likelihood: far less than a unit for each branch.
    assert theirs - 3 < ours < theirs + 0.1
