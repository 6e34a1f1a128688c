"""Which languages and which tree a run ends up with."""

import numpy as np
import pytest
from builders import clades, evolved_lexicon, lexicon_of
from steps import on_trees, with_gold

from cldfasr import EXAMPLE, InputError
from cldfasr.trees.newick import format_newick, parse_newick

WORDS = lexicon_of(
    {
        "sun": {"A": "a", "B": "a", "C": "b", "D": "b", "E": "c", "Proto-AB": "a", "Mute": ""},
        "moon": {"A": "a", "B": "b", "C": "c", "D": "c", "E": "c", "Proto-AB": "a"},
    }
)


def shaped(tree, source=WORDS, **options):
    words = on_trees(source, tree, **options)
    topology = words.forest.summary.with_lengths(words.forest.summary.length * np.nan)
    labels = [
        label * tip for label, tip in zip(topology.labels, topology.is_tip.tolist(), strict=True)
    ]
    return format_newick(topology, labels), " ".join(words.notes)


def test_what_is_left_out_is_said():
    tree, notes = shaped("((((A,B),Proto-AB),((C,D))),X,Mute);")
    assert tree == "((A,B),(C,D));"
    for words in ["keeps them): Proto-AB", "no coded form: Mute", "language (1): X", "tip (1): E"]:
        assert words in notes
    assert "fitted to the cognates" in notes
    assert "Proto-AB" not in shaped(None)[0]
    assert "Proto-AB" in shaped(None, keep_proto=True)[0]


def test_unrooted_trees_are_rooted_and_rooted_ones_kept():
    unrooted = "(A:1,B:1,(E:9,(C:1,D:1):1):1);"
    tree, notes = shaped(unrooted)
    assert tree == "(((A,B),(C,D)),E);"
    assert "most probable" in notes
    assert "vary least" in shaped(unrooted, rooting="variance")[1]
    assert shaped(unrooted, rooting="midpoint")[0] == tree
    for kept in (
        shaped("[&R]" + unrooted),
        shaped(unrooted, rooting="keep"),
        shaped("(A,B,(E,(C,D)));"),
    ):
        assert kept[0] == "(A,B,((C,D),E));"
        assert "Rooted" not in kept[1]


def test_an_outgroup_roots_the_tree_and_goes():
    tree = "(A:1,B:1,(E:9,(C:1,(D:1,Far_Away:1):1):1):1);"
    assert shaped(tree, outgroup="far away")[0] == "((((A,B),E),C),D);"
    assert shaped(tree, outgroup="A")[0] == "(B,((C,D),E));"
    with pytest.raises(InputError, match="no language or group 'Z'"):
        shaped(tree, outgroup="Z")


def test_clades_and_chosen_languages():
    tree = "((A,B),(((C,D)West)Low,E));"
    assert shaped(tree, clade="C,E")[0] == "((C,D),E);"
    assert shaped(tree, clade="low")[0] == shaped(tree, languages=["C", "D"])[0] == "(C,D);"
    assert shaped(tree, exclude_languages="A,C")[0] == "(B,(D,E));"
    with pytest.raises(InputError, match="--classification"):
        shaped(tree, clade="west1234")


def test_inner_labels_that_are_languages():
    words, gold = with_gold(WORDS, "((A:1,B:1)Proto-AB:1,(C:1,D:1)E:1);", gold="Proto-AB")
    tree = words.forest.summary
    assert tree.members(gold.node) == ["A", "B"]
    assert tree.length[tree.labels.index("E")] == 0


def test_refusals(tmp_path):
    with pytest.raises(InputError, match=r"only 2 of 6 tips.*--map"):
        shaped("(A,B,P,Q,R,S);")
    (tmp_path / "two.nwk").write_text("(A,B,C,D);(A,B,C,E);")
    with pytest.raises(InputError, match=r"tree 2.*differ in their tips: D, E"):
        shaped(tmp_path / "two.nwk")
    with pytest.raises(InputError, match="no cognate judgments"):
        shaped(None, lexicon_of({"c": {"A": "", "B": ""}, "d": {"A": "k"}}), concepts="c")
    with pytest.raises(InputError, match="2 are needed"):
        shaped(None, languages="A")


def test_the_inferred_tree_is_the_true_one():
    truth = parse_newick("(((a:1,b:1):2,(c:2,d:2):1):2,((e:1,f:1):3,g:4):1);")
    words, _ = evolved_lexicon(np.random.default_rng(0), truth, 600, rate=0.1)
    assert clades(on_trees(words, None).forest.summary) == clades(truth)


def test_lists_without_a_common_concept_still_get_a_tree():
    words = {"one": {"A": "a", "B": "a", "C": "b"}, "two": {"B": "c", "C": "d", "D": "d"}}
    assert shaped(None, lexicon_of(words))[0] == "((A,B),(C,D));"


def test_glottolog(data):
    glottolog = data / "glottolog/classification.nex"
    tree, notes = shaped(glottolog, EXAMPLE, gold="Latin")
    assert "(Galician,Portuguese)" in tree
    assert "fitted" in notes
    wu = on_trees(data / "bcd", glottolog, clade="wuch1236").forest.summary
    assert wu.tip_labels == ["Ningbo", "Shanghai", "Shanghai_B", "Suzhou", "Wenzhou"]


def test_a_phlorest_dataset(data):
    options = {"max_trees": 3, "gold": "Proto-Indo-European"}
    words = on_trees(data / "ielex", data / "phlorest/bouckaert_et_al2012", **options)
    assert (len(words.forest.sample), words.unit) == (3, "years")
    shared = parse_newick((data / "ielex/summary.nwk").read_text())
    languages = words.forest.languages
    assert len(languages) == 99
    assert clades(words.forest.summary) == clades(shared.pruned(languages))
