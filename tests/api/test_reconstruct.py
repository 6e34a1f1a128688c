import subprocess
import sys

import numpy as np
import pytest
from builders import evolved_lexicon, lexicon_of, random_lexicon, random_tree, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

import cldfasr
from cldfasr import EXAMPLE, InputError, reconstruct
from cldfasr.trees.newick import format_newick

PAPER = [(method, coding) for method in ("ml", "sankoff") for coding in ("binary", "multistate")]
METHODS = [*PAPER, ("auto", "binary")]
WORDS = lexicon_of(
    {
        "sun": {"A": "a", "B": "a", "C": "b", "D": "b", "E": "a"},
        "moon": {"A": "c", "B": "c", "C": "c", "D": "d", "E": ""},
    }
)
TREE = "(((A:1,B:1):1,(C:1,D:1)South:1):1,E:3);"


def everything(result):
    return [state for ancestor in result.ancestors for state in result.states(ancestor.id)]


def assert_same(one, other):
    def scores(result):
        return {(s.node, s.concept, s.cognateset, s.selected): s.score for s in everything(result)}

    assert scores(one) == pytest.approx(scores(other), abs=1e-5)


def test_queries_by_node_and_concept():
    result = reconstruct(WORDS, TREE, "sankoff")
    assert result.ancestor("south") == result.ancestor("C,D") == result.ancestor(["D", "C"])
    assert result.members("South") == ["C", "D"]
    (state,) = result.selected("South", "sun")
    assert (state.cognateset, state.form, state.probability) == ("b", "sun-b", None)
    assert {(e.node, e.cognateset, e.kind) for e in result.events()} == {
        (state.node, "a", "loss"),
        (state.node, "b", "gain"),
        ("D", "c", "loss"),
        ("D", "d", "gain"),
    }
    assert [event.concept for event in result.events("D")] == ["moon", "moon"]
    with pytest.raises(InputError, match="Did you mean moon"):
        result.states("root", "mon")


@pytest.mark.parametrize(("method", "coding"), METHODS)
def test_a_simulated_history_is_recovered(method, coding):
    rng = np.random.default_rng(3)
    tree = random_tree(rng, 30, most_children=2)
    words, truth = evolved_lexicon(rng, tree, 100, rate=0.1)
    result = reconstruct(words, format_newick(tree), method, coding=coding)
    hits = [
        state.cognateset == f"s{truth[int(state.concept[1:]), node]}"
        for node in tree.inner
        for state in result.selected(tree.members(node))
    ]
    assert np.mean(hits) > 0.95


@settings(max_examples=15)
@given(seeds, st.sampled_from(METHODS), st.sampled_from([1e-9, 1e7]))
def test_neither_time_unit_nor_order_nor_workers_matter(rng, method, unit):
    tree = random_tree(rng, 7, zero_share=0.2)
    words = evolved_lexicon(rng, tree, concepts=30)[0]
    shuffled = tree.from_parents(
        tree.parent, tree.length * unit, tree.labels, sibling_order=rng.permutation(len(tree))
    )
    one = reconstruct(words, "[&R]" + format_newick(tree), method[0], coding=method[1], workers=1)
    other = reconstruct(
        words, "[&R]" + format_newick(shuffled), method[0], coding=method[1], workers=3
    )
    assert_same(one, other)


@settings(max_examples=15)
@given(seeds, st.sampled_from(METHODS))
def test_events_lead_from_the_root_to_every_language(rng, method):
    tree = random_tree(rng, 7)
    words = random_lexicon(rng, tree.tip_labels, concepts=1)
    result = reconstruct(words, "[&R]" + format_newick(tree), method[0], coding=method[1])
    has = {"root": {state.cognateset for state in result.states() if state.present}}
    for node in result.history.nodes[-2::-1]:
        changes = result.events(node.id)
        assert all((e.cognateset in has[node.parent]) == (e.kind == "loss") for e in changes)
        has[node.id] = has[node.parent] ^ {event.cognateset for event in changes}
    for number, id in enumerate(words.language_ids):
        assert has[id] == set(words.judgments.cognateset[words.forms.language == number])


@pytest.mark.parametrize(("method", "coding"), METHODS)
def test_a_caterpillar_of_10000_tips_with_200_states(method, coding):
    count = 10_000
    newick = "(" * (count - 1) + "t0:1" + "".join(f",t{i}:1):1" for i in range(1, count)) + ";"
    words = lexicon_of({"c": {f"t{i}": [f"s{i // 50}"] for i in range(count)}})
    result = reconstruct(words, newick, method, coding=coding)
    assert np.isfinite(result.history.states.score).all()
    for last in (25, 5025, 9999):
        (state,) = result.selected(["t0", f"t{last}"])
        assert state.cognateset == f"s{last // 50}"


@pytest.mark.parametrize(
    "tree", [None, "(((A,B),(C,D)),E,G);", "((A:1,G:5):1,B:2,((C:1,D:1):1,E:4):1);"]
)
@pytest.mark.parametrize(("method", "coding"), [("auto", "binary"), ("ml", "multistate")])
def test_the_gold_language_informs_nothing(tree, method, coding):
    def with_gold(sun, moon):
        words = {
            "sun": {"A": "a", "B": "a", "C": "b", "D": "b", "E": "a", "G": sun},
            "moon": {"A": "c", "B": "c", "C": "c", "D": "d", "E": "e", "G": moon},
        }
        return reconstruct(lexicon_of(words), tree, method, coding=coding, gold="G")

    one, other = with_gold("a", "c"), with_gold("bxyz", "cde")
    assert everything(one) == everything(other)
    assert one.newick == other.newick
    assert one.evaluation != other.evaluation


def test_a_sample_is_averaged_at_the_summarys_clades(tmp_path):
    trees = [TREE, TREE, "(((A:1,C:1):1,(B:1,D:1):1):1,E:3);"]
    (tmp_path / "sample.nwk").write_text("\n".join(trees))
    result = reconstruct(WORDS, tmp_path / "sample.nwk", "sankoff")
    assert [result.ancestor(pair).support for pair in ("C,D", "A,D")] == pytest.approx([2 / 3, 1])
    # In the third tree the common ancestor of C and D is that of A to D, where b ties.
    assert result.selected("C,D", "sun")[0].cognateset == "b"
    singles = [reconstruct(WORDS, tree, "sankoff").states("root", "sun")[0] for tree in trees]
    assert result.states("root", "sun")[0].score == pytest.approx(
        np.mean([s.score for s in singles])
    )


def test_an_ancestors_reflex_is_a_descendants_and_no_loan(tmp_path):
    rows = ["A,kata,0", "B,kata,0", "C,kata,1", "D,hada,0", "E,kata,0"]
    lines = ["Language,Form,Loan,Concept,Cognacy", *(f"{row},c,1" for row in rows)]
    (tmp_path / "words.csv").write_text("\n".join(lines))
    result = reconstruct(tmp_path / "words.csv", TREE)
    assert [result.selected(node)[0].form for node in ("root", "South")] == ["kata", "hada"]


def test_an_option_without_effect_is_refused():
    with pytest.raises(InputError, match="needs --method sankoff --coding binary"):
        reconstruct(WORDS, TREE, gain_cost=3)
    with pytest.raises(TypeError, match="codng"):
        reconstruct(WORDS, TREE, codng="binary")


def test_the_lingpy_class_and_the_way_back():
    asr = cldfasr.ASR(EXAMPLE)
    result = asr.reconstruct(gold="Latin")
    assert asr.result is result
    assert_same(result, reconstruct(EXAMPLE, gold="Latin"))
    assert len(asr.evaluate("Latin").rows) >= 6
    wordlist = result.to_wordlist()
    (root,), (spanish,) = (wordlist.get_dict(col=name)["water"] for name in ("root", "Spanish"))
    assert wordlist[root, "cogid"] == wordlist[spanish, "cogid"] > 0
    asr.calculate("tree", ref="cognacy")
    assert len(asr.reconstruct(tree=asr.tree, gold="Latin").languages) == 12


def test_importing_prints_nothing_and_leaves_logging_alone(tmp_path):
    code = """
import logging, sys
handler = logging.FileHandler(sys.argv[1], "w")
logging.basicConfig(handlers=[handler], level=logging.ERROR)
import cldfasr, cldfasr.commands.reconstruct
assert not {"numpy", "numba", "lingpy"} & set(sys.modules)
cldfasr.ASR(cldfasr.EXAMPLE).reconstruct().to_wordlist()
assert (logging.root.handlers, logging.root.level) == ([handler], logging.ERROR)
logging.error("mine")
"""
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "log"], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert (tmp_path / "log").read_text() == "ERROR:root:mine\n"
