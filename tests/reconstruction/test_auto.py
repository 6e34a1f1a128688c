import itertools

import numpy as np
import pytest
from builders import clades, lexicon_of, random_lexicon, random_tree, seeds
from hypothesis import given
from scipy import linalg

from cldfasr import reconstruct
from cldfasr.characters.blocks import Block, blocks
from cldfasr.characters.cognates import cognate_characters
from cldfasr.likelihood.compounding import bare_probabilities
from cldfasr.reconstruction.age import lateness
from cldfasr.reconstruction.competition import Signs, Weights
from cldfasr.trees.forest import placed

TREE = "(((A:1,B:1):1,(C:1,D:1):1):1,((E:1,F:1):1,G:2):1);"


def wordlist(tmp_path, rows, header="Language,Concept,Form,Cognacy"):
    """The rows, among concepts that follow the tree."""
    patterns = ["1111111", "1111222", "1122333", "1111112", "1211111", "1111221"] * 3
    padding = "," * (header.count(",") - 3)
    filler = [
        f"{language},c{c},w{c}x{name},{name}{padding}"
        for c, pattern in enumerate(patterns)
        for language, name in zip("ABCDEFG", pattern, strict=True)
    ]
    (tmp_path / "words.csv").write_text("\n".join([header, *rows, *filler]), encoding="utf-8")
    return tmp_path / "words.csv"


@given(seeds)
def test_compounding_equals_brute_force_on_the_rate_matrix(rng):
    tree = random_tree(rng, rng.integers(2, 7), most_children=4)
    on_tree, allowed = placed(tree, tree.tip_labels), rng.random((len(tree.tips), 3)) < 0.4
    allowed[0, 0] = True
    extending, shedding, bare = rng.uniform(0.1, [3, 3, 0.9])
    rates = np.array([[0, extending / 2, extending / 2], [shedding, 0, 0], [shedding, 0, 0]])
    steps = [linalg.expm((rates - np.diag(rates.sum(axis=1))) * t) for t in on_tree.length]
    joint = np.zeros((len(tree), 3))
    for states in itertools.product(range(3), repeat=len(tree.inner)):
        state = dict(zip(tree.inner, states, strict=True))
        chance = [bare, (1 - bare) / 2, (1 - bare) / 2][states[-1]]
        for node, parent in enumerate(tree.parent[:-1]):
            row, own = steps[node][state[parent]], allowed[on_tree.language[node]]
            chance *= row[state[node]] if node in state else row[own].sum() if own.any() else 1
        joint[tree.inner, states] += chance
    log, found = bare_probabilities(
        *on_tree[:2],
        on_tree.length,
        allowed,
        np.array(allowed.shape[1:]),
        extending,
        shedding,
        bare,
    )
    assert log == pytest.approx(np.log(joint[-1].sum()))
    assert found[tree.inner, 0] == pytest.approx(joint[tree.inner, 0] / joint[-1].sum())


@given(seeds)
def test_competition_equals_the_sum_over_all_sets(rng):
    signs, weights = Signs(*rng.uniform(0.01, 0.99, (3, 1, 4)), antiquity=1), Weights()
    odds = signs.present / (1 - signs.present)
    age = weights.diversity * signs.diversity - weights.lateness * signs.lateness
    each = (odds**weights.evidence * np.exp(age))[0]
    sets = np.array(list(itertools.product([False, True], repeat=4)))
    chances = np.array([each[s].prod() * weights.synonymy ** max(s.sum() - 1, 0) for s in sets])
    assert weights.probabilities(signs, Block([0], np.array([0, 4])))[0] == pytest.approx(
        chances @ sets / chances.sum()
    )


@given(seeds)
def test_lateness_is_the_depth_of_the_common_ancestor(rng):
    tree = random_tree(rng, 8)
    characters = cognate_characters(random_lexicon(rng, tree.tip_labels, concepts=1))
    found, depth = (
        lateness([placed(tree, characters.languages)], characters.cells[0]),
        tree.depths(),
    )
    for row, node in enumerate(tree.inner):
        height = depth[tree.first[node] : node].max() - depth[node]
        for k, column in enumerate(characters.binary_matrix().T):
            speakers = set(np.array(characters.languages)[column == 1]) & set(tree.members(node))
            below = depth[tree.ancestor_of(speakers)] - depth[node] if len(speakers) > 1 else height
            assert found[row, k] == pytest.approx(below / height)


@pytest.mark.parametrize(
    "words",
    [
        ["日头", "日头", "日子", "日子", "日光", "日光", "日"],
        ["mata-hari", "mata-hari", "mata ni", "mata ni", "si-mata", "si-mata", "mata"],
    ],
)
def test_a_word_that_survives_in_compounds(tmp_path, words):
    rows = [
        f"{a},sun,{word},{name}" for a, word, name in zip("ABCDEFG", words, "1122334", strict=True)
    ]
    result = reconstruct(wordlist(tmp_path, rows), TREE)
    assert [state.form for state in result.selected("root", "sun")] == [words[-1]]
    assert [state.form for state in result.selected("A,B", "sun")] == [words[0]]
    paper = reconstruct(wordlist(tmp_path, rows), TREE, "ml")
    assert paper.states("root", "sun")[0].probability < result.states("root", "sun")[0].probability


def test_partial_cognates_give_morphemes(tmp_path):
    rows = [f"{a},moon,x,1 2,j y + l a" for a in "ABCDEFG"]
    rows += [f"{a},sun,x,3 {4 + i // 2},r i + t {a}" for i, a in enumerate("ABCDEF")] + [
        "G,sun,ri,3,r i"
    ]
    result = reconstruct(wordlist(tmp_path, rows, "Doculect,Concept,Form,COGIDS,Tokens"), TREE)
    assert {state.form for state in result.selected("root", "moon")} == {"jy", "la"}
    assert [state.form for state in result.selected("root", "sun")] == ["ri"]


def test_a_flagged_loan_is_no_evidence(tmp_path):
    def root_word(flag):
        cells = zip("ABCDEFG", "1213222", ["", flag, "", "", flag, flag, ""], strict=True)
        rows = [f"{a},tea,w{name},{name},{loan}" for a, name, loan in cells]
        rows[-1] = "G,tea,w4,4,"
        path = wordlist(tmp_path, rows, "Language,Concept,Form,Cognacy,Loan")
        return reconstruct(path, TREE).selected("root", "tea")[0].cognateset

    assert (root_word(""), root_word("yes")) == ("2", "1")


def test_the_datasets_classification_shapes_the_inferred_tree(tmp_path):
    groups = ["north", "north", "south", "", "south", "south", "north"]
    rows = [f"{a},c,w,1,{group}" for a, group in zip("ABCDEFG", groups, strict=True)]
    path = wordlist(tmp_path, rows, "Language,Concept,Form,Cognacy,Subfamily")
    tree = reconstruct(path).history.tree
    assert {frozenset(tree.members(v)) for v in tree.children[-1]} == {
        frozenset("ABG"),
        frozenset("CDEF"),
    }
    free = reconstruct(path, infer_tree=True)
    assert frozenset("EFG") in clades(free.history.tree)
    assert free.ancestor("E,F").support > 0.5


def test_it_beats_the_papers_best_on_compounds(data):
    folder = data / "bcd"
    scores = [
        reconstruct(folder, folder / "sample.nwk", method, gold="OldChinese").evaluation.f_score
        for method in ("ml", "auto")
    ]
    assert scores[1] >= max(0.76, scores[0] + 0.1)


def test_a_single_concept_does_not_drive_the_parameters_to_their_bounds():
    words = lexicon_of({"c": {"A": "x", "B": "x", "C": "y"}})
    result = reconstruct(words, "((A:1,B:1):1,C:2);")
    assert all(0.05 < value < 10 for value in result.parameters.values())
    assert [state.cognateset for state in result.selected()] == ["x"]


@pytest.mark.parametrize("name", ["liusinitic", "crossandean"])
def test_the_size_of_the_blocks_changes_nothing(data, monkeypatch, name):
    """These have partial cognates and loans, whose columns the concepts of a block must not mix."""
    found = []
    for size in (1, 5000):
        monkeypatch.setattr(
            "cldfasr.reconstruction.states.blocks",
            lambda characters, _, size=size: blocks(characters, size),
        )
        found.append(reconstruct(data / "lexibank" / name, max_trees=3))
    assert found[0] == found[1]
