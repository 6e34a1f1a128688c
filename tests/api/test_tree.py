import numpy as np
import pycldf
import pytest
from builders import clades, random_tree, read_csv
from sound_lists import evolved_words, write_words

import cldfasr
from cldfasr import EXAMPLE, InputError, compare_tree, compute_distances, infer_tree
from cldfasr.distances.methods import MEASURES
from cldfasr.lexicon.load import load_lexicon
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.trees.newick import format_newick

RNG = np.random.default_rng(3)
TRUTH = random_tree(RNG, 12, 2)
TRUTH = TRUTH.with_lengths(TRUTH.length.clip(0.3))
ROWS = evolved_words(RNG, TRUTH, 200, 0.08, 0.05)


@pytest.fixture
def words(tmp_path):
    return write_words(tmp_path / "words.tsv", ROWS)


@pytest.mark.parametrize(
    "options", [*({"method": m} for m in TREE_METHODS), {"measure": "ldn"}, {"measure": "ldnd"}]
)
def test_the_true_tree_of_a_simulation_is_found(words, options):
    tree = infer_tree(words, outgroup=TRUTH.members(TRUTH.root - 1), **options)
    assert clades(tree.tree) == clades(TRUTH) and tree.notes[-1] == "Rooted on the outgroup."


def test_the_order_of_rows_does_not_change_the_tree(words, tmp_path):
    turned = write_words(tmp_path / "turned.tsv", ROWS[::-1])
    one, other = infer_tree(words).tree, infer_tree(turned).tree
    assert one.labels == other.labels and one.length == pytest.approx(other.length, abs=1e-5)


def test_midpoint_rooting(words):
    tree = infer_tree(words, rooting="midpoint").tree
    depths = [tree.depths()[tree.first[v] : v + 1].max() for v in tree.children[tree.root]]
    assert depths[0] == pytest.approx(depths[1])


def test_an_outgroup_that_is_no_clade_is_reported():
    assert "no clade" in infer_tree(EXAMPLE, outgroup="French,Portuguese").notes[-1]


@pytest.mark.parametrize("measure", MEASURES)
def test_support_is_seeded_and_the_same_for_any_workers(measure):
    def supports(**options):
        tree = infer_tree(EXAMPLE, measure=measure, bootstrap=20, **options)
        assert tree.newick == infer_tree(EXAMPLE, measure=measure).newick
        return [node.support for node in tree.nodes]

    assert supports(workers=1) == supports(workers=3) != supports(seed=1)


def test_support_tells_signal_from_noise(words, tmp_path):
    noise = [
        (id, c, ROWS[i][2]) for (id, c, _), i in zip(ROWS, RNG.permutation(len(ROWS)), strict=True)
    ]
    means = []
    for path in (words, write_words(tmp_path / "noise.tsv", noise)):
        tree = infer_tree(path, bootstrap=30)
        means.append(np.mean([tree.support(tree.tree.members(v)) for v in tree.tree.inner[:-1]]))
    assert means[0] > 0.9 > 0.6 > means[1]


@pytest.mark.parametrize("method", ["paper", "nj"])
def test_stored_distances_give_the_same_tree_and_are_not_computed_again(
    tmp_path, monkeypatch, method
):
    direct, distances = infer_tree(EXAMPLE, method), compute_distances(EXAMPLE)
    fewer = infer_tree(EXAMPLE, method, exclude_languages="French")
    sources = [distances, distances.to_cldf(tmp_path / "d"), direct.to_cldf(tmp_path / "t").parent]
    monkeypatch.delattr("cldfasr.distances.measures.derc")
    for source in sources:
        assert infer_tree(source, method).newick == direct.newick
        assert infer_tree(source, method, exclude_languages="French").newick == fewer.newick


@pytest.mark.parametrize(
    ("stored", "options", "message"),
    [
        ({}, {"method": "auto"}, "--method auto needs the distances to be computed anew"),
        ({}, {"bootstrap": 5}, "--bootstrap needs"),
        ({}, {"measure": "ldn"}, "--measure needs"),
        ({}, {"pmi": "other.json"}, "--pmi needs"),
        ({"measure": "ldn"}, {"method": "paper"}, "needs PMI distances"),
        ({"query": "French"}, {}, "full matrix"),
    ],
)
def test_options_that_stored_distances_cannot_serve(stored, options, message):
    with pytest.raises(InputError, match=message):
        infer_tree(compute_distances(EXAMPLE, **stored), **options)


def test_the_default_is_the_best_method_that_the_input_allows():
    stored = infer_tree(compute_distances(EXAMPLE))
    assert stored.method == "paper" and "auto needs the wordlist" in stored.notes[1]
    assert [infer_tree(EXAMPLE, measure=m).method for m in (None, "ldn")] == ["auto", "bionj"]
    with pytest.raises(InputError, match="auto needs PMI distances"):
        infer_tree(EXAMPLE, "auto", measure="ldn")


def test_a_list_without_distances_to_others_is_left_out(tmp_path):
    absent = {"t0": range(100), "t1": range(95, 200), "t2": range(95, 200)}
    rows = [row for row in ROWS if int(row[1][1:]) not in absent.get(row[0], ())]
    path = write_words(tmp_path / "words.tsv", rows)
    tree = infer_tree(path, bootstrap=2)
    assert set(TRUTH.tip_labels) - set(tree.tree.tip_labels) == {"t0"} and ": t0." in tree.notes[1]
    assert set(TRUTH.tip_labels) - set(infer_tree(path, outgroup="t0").languages) == {"t1", "t2"}


@pytest.mark.parametrize("count", [2, 3, 5])
def test_few_and_identical_lists(tmp_path, count):
    rows = [(f"l{i}", c, word) for i in range(count) for _, c, word in ROWS[:20]]
    for measure in ("pmi", "ldn"):
        tree = infer_tree(write_words(tmp_path / "words.tsv", rows), measure=measure, bootstrap=2)
        assert len(tree.tree.tips) == count and tree.tree.length == pytest.approx(0, abs=0.05)


def test_the_result_is_valid_and_serves_reconstruction(tmp_path):
    text = EXAMPLE.read_text(encoding="utf-8").replace("\tFrench\t", "\tFrench (Paris)\t")
    (source := tmp_path / "words.tsv").write_text(text, encoding="utf-8")
    tree = infer_tree(source, bootstrap=5)
    assert pycldf.Dataset.from_metadata(tree.to_cldf(tmp_path / "out")).validate()
    rows = read_csv(tmp_path / "out" / "languages.csv")
    assert all(bool(row["Support"]) == (row["Is_Reconstructed"] == "true") for row in rows)
    for given in (tree, tmp_path / "out" / "tree.nwk", tmp_path / "out"):
        assert clades(cldfasr.reconstruct(source, given).history.tree) == clades(tree.tree)


def test_comparison_with_another_tree(words):
    result = compare_tree(infer_tree(words), format_newick(TRUTH))
    assert (result.gqd, result.quartets, result.recovered()) == (0, 495, (2, 2))
    result = compare_tree("((a,b),(c,d),(e,x));", "((a,c),(b,d),(e,y));")
    assert (result.gqd, result.languages) == (1, 5) and ": x." in result.notes[-1]


def test_comparison_with_columns(tmp_path):
    rows = ["ID,Family,Sub Group", "a,F,G", "b,F,G", "c,F,H", "d,K,", "e,K,", "f,,"]
    (tmp_path / "languages.csv").write_text("\n".join(rows))
    (tree := tmp_path / "tree.nwk").write_text("((a,c),b,((d,f),e));")
    assert compare_tree(tree, "family").gqd == 0
    result = compare_tree(tree, "Family,Sub Group")
    assert (result.gqd, result.languages) == (2 / 5, 5)
    assert [(f.name, f.f) for f in result.families] == [("F", 1), ("K", 1)]
    with pytest.raises(InputError, match="columns are: Family, Sub Group"):
        compare_tree(tree, "Stock")


def test_a_part_of_the_world_tree_agrees_with_glottolog(data):
    lexicon = load_lexicon(data / "asjp" / "cldf")
    tree = infer_tree(lexicon.with_languages(lexicon.language_ids[::8]))
    for classification in ("classification_glottolog", data / "glottolog" / "classification.nex"):
        result = compare_tree(tree, classification)
        good, families = result.recovered(10)
        assert result.gqd < 0.1 and result.languages > 850 and good > families / 2 > 4
    assert any("vary least" in note for note in tree.notes)  # Unrelated families have no root.


def test_the_default_method_of_huge_data_is_the_papers(monkeypatch):
    monkeypatch.setattr("cldfasr.phylogeny.from_distances.MOST_SCORES", 1000)
    tree = cldfasr.infer_tree(EXAMPLE)
    assert (tree.method, cldfasr.infer_tree(EXAMPLE, "auto").method) == ("paper", "auto")
    assert any("The method is paper" in note for note in tree.notes)
