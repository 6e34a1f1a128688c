import itertools
import logging
from collections import Counter

import networkx
import numpy as np
import pycldf
import pytest
from builders import evolved_lexicon, lexicon_of, random_lexicon, random_tree, read_csv, seeds
from hypothesis import given
from phybo_files import node_names, plain_phybo, write_for_phybo
from scipy.stats import kruskal

import cldfasr
from cldfasr.reconstruction import mln
from cldfasr.trees.newick import format_newick

TREE = "(((a,b),(c,d)),((e,f),(g,h)));"
# Both x and y are in a and g only: too far apart to be inherited.
BORROWED = {
    "one": dict(zip("abcdefgh", "xppppqxq", strict=True)),
    "two": dict(zip("abcdefgh", "yrrrrryr", strict=True)),
    "three": dict.fromkeys("abcdefgh", "s"),
}


def scenarios(history, weights):
    """For each class, its gains (1) and losses (0) by the name of the node."""
    characters, tree = history.characters, history.tree
    tip_of, names = history.tip_of_language, node_names(tree)
    has = mln.presences(tree, tip_of, mln.Attested.of(characters), weights)
    has[tip_of[characters.pair_language], characters.pair_class] = 1
    changed = has != np.vstack([has[tree.parent[:-1]], 0 * has[:1]])
    return [
        {names[v]: int(has[v, k]) for v in np.flatnonzero(changed[:, k])}
        for k in range(characters.class_count)
    ]


def assert_as_phybo(result, phybo):
    assert phybo.best_model == "w-{gain}-{loss}".format(**result.parameters)
    for gain, loss in mln.WEIGHTS:
        ours = scenarios(result.history, (gain, loss))
        for name, (events, _) in phybo.gls[f"w-{gain}-{loss}"].items():
            assert Counter(ours[int(name.split(":")[0]) - 1].values()) == Counter(
                e for _, e in events
            )


@given(seeds)
def test_gains_and_losses_are_as_many_as_lingpys(rng):
    from lingpy.compare.phylogeny import get_gls
    from lingpy.thirdparty.cogent import LoadTree

    tree = random_tree(rng, int(rng.integers(3, 16)), most_children=4)
    lexicon = random_lexicon(rng, tree.tip_labels, concepts=3, letters="abc"[: rng.integers(2, 4)])
    history = cldfasr.reconstruct(lexicon, format_newick(tree), "mln").history
    names = node_names(history.tree)
    theirs = LoadTree(treestring=format_newick(history.tree, names))
    taxa = [names[tip] for tip in history.tip_of_language]
    for weights in mln.WEIGHTS:
        columns = history.characters.binary_matrix().T.tolist()
        for column, ours in zip(columns, scenarios(history, weights), strict=True):
            if column.count(1) > 1:
                events = get_gls(column, taxa, theirs, weights=weights)
                assert Counter(ours.values()) == Counter(event for _, event in events)


@given(seeds)
def test_the_statistic_is_proportional_to_scipys(rng):
    one, other = np.append(rng.integers(0, 9, 11), 9), rng.integers(0, 12, 7)
    factor = (12 + 7 - 1) * 12 / 7
    assert mln._kruskal_wallis(one, other) * factor == pytest.approx(kruskal(one, other).statistic)


def test_bcd_as_phybo(data, tmp_path):
    bcd = data / "bcd"
    result = cldfasr.reconstruct(bcd / "cldf", bcd / "summary.nwk", "mln", gold="OldChinese")
    phybo = plain_phybo(result.history, tmp_path)
    assert_as_phybo(result, phybo)
    assert phybo.best_model == "w-2-1"
    assert result.evaluation.f_score == pytest.approx(0.645, abs=0.001)

    name_of = dict(
        zip(
            (n.id for n in result.history.nodes),
            node_names(result.history.tree),
            strict=True,
        )
    )
    ours = {frozenset([name_of[x.one], name_of[x.other]]): x.weight for x in result.links()}
    edges = phybo.graph["w-2-1"].edges(data="weight")
    theirs = {frozenset(ends): weight for *ends, weight in edges if weight}
    assert sum(ours.values()) == sum(theirs.values())
    # Equally good links are told apart by different rules.
    assert (Counter(ours) & Counter(theirs)).total() >= 0.85 * sum(theirs.values())


def test_ielex_as_the_reference(data):
    ielex = data / "ielex"
    result = cldfasr.reconstruct(
        ielex / "cldf", ielex / "summary.nwk", "mln", gold="Proto-Indo-European"
    )
    assert result.parameters == {"gain": 2, "loss": 1}
    assert result.evaluation.f_score == pytest.approx(0.366, abs=0.001)


def test_the_subclass_gives_phybos_results_and_leaves_no_trace(tmp_path, capfd, caplog):
    rng = np.random.default_rng(1)
    tree = random_tree(rng, 12, most_children=2)
    lexicon, _ = evolved_lexicon(rng, tree, concepts=40, rate=0.5)
    result = cldfasr.reconstruct(lexicon, format_newick(tree), "mln")
    files = write_for_phybo(result.history, tmp_path)
    with caplog.at_level(logging.INFO):
        fast = cldfasr.PhyBo(*files)
        fast.analyze()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["tree.tre", "words.qlc"]
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")

    plain = plain_phybo(result.history, tmp_path)
    assert_as_phybo(result, plain)
    assert_as_phybo(result, fast)
    for model in plain.gls:
        assert sorted(fast.dists[model]) == sorted(plain.dists[model])
        for node, classes in plain.acs[model].items():
            assert sorted(fast.acs[model][node]) == sorted(classes)


def test_a_sample_scores_a_class_by_its_share_of_the_trees():
    words = {"c": dict(zip("abcd", "xxyy", strict=True)), "d": dict.fromkeys("abcd", "z")}
    together, apart = "((a:1,b:1):1,(c:1,d:1):1);", "((a:1,c:1):1,(b:1,d:1):1);"
    alone = cldfasr.reconstruct(lexicon_of(words), apart, "mln").selected("root", "c")
    assert {state.cognateset for state in alone} == {"x", "y"}
    for trees, share in [(apart * 3 + together, 0.75), (apart + together * 3, 0.25)]:
        states = cldfasr.reconstruct(lexicon_of(words), trees, "mln").states("root", "c")
        assert [(s.score, s.selected) for s in states] == [(share, True)] * 2


def test_a_wide_polytomy_and_a_deep_tree():
    tips = [f"t{number}" for number in range(1500)]
    words = {"c": {tip: "x" if number % 10 else "y" for number, tip in enumerate(tips)}}
    words["d"] = dict.fromkeys(tips, "z")
    star = "(" + ",".join(f"{tip}:1" for tip in tips) + ");"
    ladder = "(" * 1499 + "t1:1," + ":1,".join(f"{tip}:1)" for tip in [tips[0], *tips[2:]]) + ";"
    for tree in (star, ladder):
        result = cldfasr.reconstruct(lexicon_of(words), tree, "mln")
        assert [state.cognateset for state in result.selected()] == ["x", "z"]
        assert len(result.links()) == 149


@pytest.mark.parametrize("method", ["mln", "ml", "sankoff"])
def test_links_join_the_origins_of_a_class(method):
    tree = TREE.replace(",", ":1,").replace(")", ":1)")
    result = cldfasr.reconstruct(lexicon_of(BORROWED), tree, method)
    link = result.links()[0]
    assert (link.one, link.other, link.classes) == ("a", "g", (("one", "x"), ("two", "y")))
    graph = result.network()
    assert graph["a"]["g"] == {"kind": "lateral", "weight": 2, "classes": link.classes}
    branches = [edge for *edge, kind in graph.edges(data="kind") if kind == "vertical"]
    assert networkx.is_tree(networkx.Graph(branches)) and len(branches) == 14


@given(seeds)
def test_each_class_has_the_heaviest_spanning_tree_of_its_origins(rng):
    tree = random_tree(rng, 20)
    lexicon = random_lexicon(rng, tree.tip_labels, concepts=4, letters="abcdefg")
    result = cldfasr.reconstruct(lexicon, format_newick(tree), "mln")
    origins = {}
    for x in [*result.selected(), *(e for e in result.events() if e.kind == "gain")]:
        origins.setdefault((x.concept, x.cognateset), set()).add(x.node)
    shared = Counter(frozenset(p) for at in origins.values() for p in itertools.combinations(at, 2))
    for of_class, nodes in origins.items():
        complete = networkx.complete_graph(nodes)
        for a, b, data in complete.edges(data=True):
            data["weight"] = shared[frozenset([a, b])]
        ours = complete.edge_subgraph(
            (x.one, x.other) for x in result.links() if of_class in x.classes
        )
        assert len(ours.edges) == len(nodes) - 1
        assert ours.size("weight") == networkx.maximum_spanning_tree(complete).size("weight")


def test_the_files_of_the_network(command, tmp_path):
    rows = [[id, c, "w", name] for c, words in BORROWED.items() for id, name in words.items()]
    text = "".join(
        "\t".join(row) + "\n" for row in [["Language", "Concept", "Form", "Cognacy"], *rows]
    )
    (tmp_path / "words.tsv").write_text(text.replace("one\t", "<one>&\t"))
    words = [
        "asr.reconstruct",
        tmp_path / "words.tsv",
        "--tree",
        TREE,
        "--output",
        tmp_path / "out",
    ]
    assert command(*words, "--method", "mln", "--graphml")[0] == 0
    assert pycldf.Dataset.from_metadata(tmp_path / "out" / "cldf-metadata.json").validate()
    assert [list(row.values())[1:] for row in read_csv(tmp_path / "out" / "links.csv")[:2]] == [
        ["a", "g", "<one>&", "x", "2"],
        ["a", "g", "two", "y", "2"],
    ]
    graph = networkx.read_graphml(tmp_path / "out" / "network.graphml")
    assert graph["a"]["g"]["classes"] == "<one>&: x; two: y"
    assert command(*words)[0] == 0 and not (tmp_path / "out" / "links.csv").exists()
    assert command(*words, "--links")[0] == 0 and (tmp_path / "out" / "links.csv").exists()


def test_a_wordlist_of_singletons_has_no_states_and_no_links(tmp_path):
    words = {"c": dict(zip("abc", "xyz", strict=True))}
    result = cldfasr.reconstruct(lexicon_of(words), "((a,b),c);", "mln")
    assert result.selected() == result.links() == []
    assert pycldf.Dataset.from_metadata(result.to_cldf(tmp_path / "out")).validate()
