import numpy as np
import pytest
from brute_force import binary_tips, least_costs, multistate_tips
from builders import lexicon_of, random_lexicon, random_tree, seeds
from hypothesis import given
from hypothesis import strategies as st
from steps import on_trees

from cldfasr import InputError, reconstruct
from cldfasr.characters.blocks import blocks
from cldfasr.reconstruction import parsimony, sankoff
from cldfasr.trees.newick import format_newick


def small_case(rng):
    tree = random_tree(rng, rng.integers(2, 8), most_children=4)
    data = on_trees(random_lexicon(rng, tree.tip_labels, concepts=1), "[&R]" + format_newick(tree))
    return data.forest.summary, data.characters, data


@given(seeds)
def test_binary_equals_brute_force(rng):
    tree, characters, data = small_case(rng)
    gain, loss = rng.uniform(0.1, 4, 2)
    matrix = np.array([[0, gain], [loss, 0]])
    costs = np.array(
        [
            least_costs(tree, matrix, binary_tips(characters, k))
            for k in range(characters.class_count)
        ]
    )
    scores = sankoff.binary(data, gain, loss).scores(*blocks(data.characters, 99))
    assert scores == pytest.approx((costs[..., 0] - costs[..., 1]).T)
    _, absent = parsimony.binary_upward(
        *data.forest.placed[0][:2], *characters.cells[0], gain, loss
    )
    assert absent == pytest.approx(costs[:, -1, 0])


@given(seeds, st.booleans())
def test_multistate_equals_brute_force(rng, is_weighted):
    tree, characters, data = small_case(rng)
    matrix = 1 - np.eye(characters.class_count)
    if is_weighted:
        matrix *= rng.uniform(0, 4, matrix.shape)
    costs = least_costs(tree, matrix, multistate_tips(characters, 0))
    sets = characters.class_label
    by_pair = {(sets[i], sets[j]): cost for (i, j), cost in np.ndenumerate(matrix)}
    scorer = sankoff.multistate(data, by_pair if is_weighted else None)
    assert scorer.scores(*blocks(data.characters, 99)) == pytest.approx(costs.min() - costs)


WORDS = lexicon_of({"sun": {"A": "x", "B": "y"}, "moon": {"A": "x", "B": "y"}})


def root_sets(costs):
    result = reconstruct(WORDS, "(A:1,B:1);", "sankoff", coding="multistate", costs=costs)
    return [(state.concept, state.cognateset) for state in result.selected()]


def test_directed_costs_break_a_tie(tmp_path):
    assert root_sets({("x", "y"): 0.5}) == [("sun", "x"), ("moon", "x")]
    file = tmp_path / "costs.csv"
    file.write_text("My costs\n\nconcept;from;to;cost\nmoon;y;x;0,5\n")
    assert root_sets(file) == [("sun", "x"), ("sun", "y"), ("moon", "y")]


@pytest.mark.parametrize(
    ("row", "message"),
    [("x;y;-1", "line 2: the cost"), ("x;y;1,000", "ambiguous"), ("p;q;1", "no row names")],
)
def test_bad_costs(tmp_path, row, message):
    (tmp_path / "costs.csv").write_text(f"From;To;Cost\n{row}\n")
    with pytest.raises(InputError, match=message):
        root_sets(tmp_path / "costs.csv")
