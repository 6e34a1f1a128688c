"""Where the root is put, and how sure that is."""

import functools
import itertools
import zlib

import numpy as np
import pytest
from builders import clades, daughters, random_tree, read_csv, seeds, write_csv
from hypothesis import given, settings

import cldfasr
from cldfasr import InputError, infer_tree, reconstruct
from cldfasr.phylogeny import family_roots
from cldfasr.phylogeny.averaging import path_lengths
from cldfasr.phylogeny.contrasts import at_places
from cldfasr.phylogeny.dated_tips import missed_change, with_dated_tips
from cldfasr.phylogeny.erosion import kept_consonants
from cldfasr.phylogeny.family_roots import with_families_regrown
from cldfasr.phylogeny.root_places import RootClues, rooted_where_likely
from cldfasr.phylogeny.rooting import depth_moments, rooted_on_branch, unrooted
from cldfasr.reconstruction.age import antiquity
from cldfasr.reconstruction.root_average import root_weights
from cldfasr.sounds.lists import SoundLists
from cldfasr.trees.forest import Forest
from cldfasr.trees.newick import format_newick, parse_newick

COLUMNS = ["Language", "Concept", "Segments", "Cognacy"]
SMALL = parse_newick("((a1:2,a2:2):3,((c1:1.5,c2:1.5):2,(b1:2,b2:2):2):1.5);")


def first_split(tree):
    return {frozenset(tree.members(child)) for child in tree.children[-1]}


def worn_words(tree, concepts=120):
    """Rows of a wordlist. Along the tree, consonants are lost and words replaced."""
    rng, rows = np.random.default_rng(0), []

    def new_word():
        return [rng.choice(list(sounds)) for sounds in ["ptkbdgmnslr", "aeiou"] * 4]

    for concept in range(concepts):
        words = {tree.root: (tree.root, new_word())}
        for node in range(tree.root - 1, -1, -1):
            (name, word), time = words[tree.parent[node]], tree.length[node]
            if rng.random() > np.exp(-0.06 * time):
                name, word = node, new_word()
            word = [x for x in word if x in "aeiou" or rng.random() < np.exp(-0.04 * time)]
            words[node] = name, word
            if tree.is_tip[node]:
                cells = tree.labels[node], f"c{concept}", " ".join(word), f"c{concept}s{name}"
                rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return [row | {"Form": row["Segments"].replace(" ", "")} for row in rows]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("roots") / "small.csv", worn_words(SMALL))


@settings(max_examples=15)
@given(seeds)
def test_contrasts_and_depths_against_least_squares(rng):
    tree = random_tree(rng, 7)
    noise, values, share = rng.uniform(0.1, 1, len(tree)), rng.normal(size=len(tree)), rng.random()
    at_root, misfit = at_places(tree, noise, values, np.array([share]), tree.length)
    mean, mean_square = depth_moments(tree, np.array([share]), added := values**2 * tree.is_tip)
    for node in range(tree.root):
        moved, noisy = (
            rooted_on_branch(tree.with_lengths(x), node, share * x[node])
            for x in (tree.length, noise)
        )
        depth, variance = (x.depths()[x.tips_of(tree.tip_labels)] for x in (moved, noisy))
        shared = (variance[:, None] + variance - path_lengths([noisy], tree.tip_labels)) / 2
        precision, seen = np.linalg.inv(shared), values[tree.tips] + depth
        best = (precision @ seen).sum() / precision.sum()
        assert at_root[0, node] == pytest.approx(best, abs=1e-3)
        assert misfit[0, node] == pytest.approx((seen - best) @ precision @ (seen - best), 1e-3)
        assert mean[0, node] == pytest.approx((depth + added[tree.tips]).mean())
        assert mean_square[0, node] == pytest.approx(((depth + added[tree.tips]) ** 2).mean())


@settings(max_examples=15)
@given(seeds)
def test_chances_do_not_depend_on_the_old_root_or_the_unit(rng):
    tree, clues = random_tree(rng, 9, 2), RootClues(ages={"t1": 500, "t4": 2000})
    moved = rooted_on_branch(tree.with_lengths(tree.length * 7), rng.integers(tree.root), 0.01)
    (one, chances), (other, same) = (rooted_where_likely(x, clues) for x in (tree, moved))
    assert clades(one) == clades(other) and same.of_split == pytest.approx(chances.of_split)
    assert chances.on(one).sum() == pytest.approx(1) and chances.on(one).argmax() == one.root
    weights = root_weights(Forest(one, [one], [], chances.on(one), [chances.on(one)]))[0]
    assert weights.sum() == pytest.approx(1) and not weights[one.tips].any()


def test_only_look_alikes_show_lost_consonants():
    words = ["manukat", "patilos", "manua", "pailo", "Ni", "Xe"]
    lists = SoundLists.of([0, 0, 1, 1, 2, 2], [0, 1] * 3, words, (3, 2))
    full, worn, strange = kept_consonants(lists, np.arange(3))
    assert 1.5 < full - worn <= 2 and np.isnan(strange)


def test_lost_consonants_overrule_a_bad_clock(tmp_path):
    # The b's have changed so fast that a clock puts the root above them.
    a, b, c = (f"(({x}1:1.5,{x}2:1.5):.5,({x}3:1.5,{x}4:1.5):.5)" for x in "abc")
    truth = parse_newick(f"({a}:1,({c}:1,{b}:3):1);")
    words = write_csv(tmp_path / "words.csv", worn_words(truth))
    tree = infer_tree(words).tree
    assert clades(tree) == clades(truth) != clades(rooted_where_likely(tree, RootClues())[0])
    for given_tree in (None, format_newick(unrooted(tree))):
        assert daughters(reconstruct(words, given_tree)) == first_split(truth)


@pytest.mark.parametrize("name", ["asr.tree", "asr.reconstruct"])
def test_the_root_and_its_rivals_are_shown_and_stored(command, tmp_path, name):
    code, out, _ = command(name, "--example", "--output", tmp_path / "result")
    rows = read_csv(tmp_path / "result" / "languages.csv")
    chances = sorted((float(row["Root_Probability"]) for row in rows), reverse=True)
    assert code == 0 and sum(chances) == pytest.approx(1, abs=1e-4)
    assert f"this root is {chances[0]:.2f}. Its rivals:\n    {chances[1]:.2f}  " in out
    result = cldfasr.load(tmp_path / "result")
    assert getattr(result, "history", result).nodes[-1].root_probability == chances[0]
    assert f"({chances[1]:.2f})" in (tmp_path / "result" / "report.html").read_text("utf-8")
    command(name, "--example", "--outgroup", "Romanian", "--output", tmp_path / "result")
    assert "Root_Probability" not in read_csv(tmp_path / "result" / "languages.csv")[0]


def test_forms_are_used_even_if_they_are_fewer_than_their_morphemes(tmp_path):
    truth = parse_newick("(((a:3,b:3):3,c:6):3,(d:4,e:4):5);")
    lines = ["ID\tDOCULECT\tCONCEPT\tFORM\tCOGIDS"]
    for row in worn_words(truth):
        sets = " ".join(f"{zlib.crc32(row['Concept'].encode()) % 999 + 1}{x}" for x in range(6))
        lines.append(
            "\t".join([str(len(lines)), row["Language"], row["Concept"], row["Form"], sets])
        )
    (tmp_path / "words.tsv").write_text("\n".join(lines), encoding="utf-8")
    result = reconstruct(tmp_path / "words.tsv")
    assert "from the forms and the cognates" in " ".join(result.notes)


@pytest.mark.parametrize("form", [lambda row: row["Cognacy"], lambda _: "字"])
def test_without_usable_forms_the_cognates_give_the_tree(tmp_path, form):
    truth = parse_newick("(((a:3,b:3):3,c:6):3,(d:4,e:4):5);")
    rows = [row | {"Form": form(row), "Segments": ""} for row in worn_words(truth)]
    result = reconstruct(write_csv(tmp_path / "codes.csv", rows))
    assert clades(result.history.tree) == clades(truth)
    assert "for lack of usable forms" in " ".join(result.notes)


def test_cognates_place_a_language_whose_script_is_unknown(tmp_path):
    blank = {"Form": "字", "Segments": ""}
    rows = [row | blank if row["Language"] == "c1" else row for row in worn_words(SMALL)]
    result = reconstruct(write_csv(tmp_path / "mixed.csv", rows))
    assert clades(result.history.tree) == clades(SMALL)
    assert "the forms and the cognates" in " ".join(result.notes)


def test_a_root_group_can_be_kept(small):
    kept = reconstruct(small, outgroup="c1,c2", keep_outgroup=True)
    assert frozenset(["c1", "c2"]) in daughters(kept)
    assert "c1" not in reconstruct(small, outgroup="c1,c2").languages
    with pytest.raises(InputError, match="--keep-outgroup has no effect"):
        reconstruct(small, keep_outgroup=True)


ANCIENT = parse_newick("((x:.4,y:.4):.4,((a:2,b:2):3,((c:2,d:2):2,(e:2,f:2):2):1):1);")


def test_ancient_languages_are_not_taken_for_slow_ones():
    ages, tree = {"x": 5200, "y": 5200}, unrooted(ANCIENT)
    undated, dated = (rooted_where_likely(tree, RootClues(ages=x))[1] for x in ({}, ages))
    assert dated.on(ANCIENT)[-1] > 0.5 > undated.on(ANCIENT)[-1]
    missed = missed_change(ANCIENT, ages)
    assert missed[ANCIENT.tips_of("xa")] == pytest.approx([5.2, 0])
    assert antiquity(ANCIENT, missed)[0] == pytest.approx(5.6 / 6)


def test_an_age_corrects_a_branch():
    tree = parse_newick("(((x:3,a:4):1,(y:1,b:4):1):1,(z:3,c:6):0);")
    dated = with_dated_tips(tree, dict.fromkeys("xyz", 3000))
    assert 1 < dated.length[0] < 2.9 and dated.length[1] == 4


def test_ages_from_a_file(tmp_path):
    rows = worn_words(ANCIENT)
    words = write_csv(tmp_path / "words.csv", rows)
    ages = [{"Language": id, "Min_Age": 5000, "Max_Age": 5400} for id in "xy"]
    for infer in (infer_tree, reconstruct):
        dated = infer(words, ages=write_csv(tmp_path / "ages.csv", ages))
        assert "ages are used: y, x." in " ".join(dated.notes)
        assert dated.newick != infer(words).newick
    with pytest.raises(InputError, match="no language or group 'q'"):
        infer_tree(words, ages={"q": (100, 200)})
    with pytest.raises(InputError, match="--ages has no effect"):
        reconstruct(words, "[&R]((x:1,y:1):1,(a:1,b:1):1);", ages={"x": (100, 200)})


def test_the_ages_of_iecor(data):
    names = "Hittite,Vedic: Early,Latin,English,Hindi"
    result = infer_tree(data / "lexibank/iecor", languages=names, outgroup="Hittite")
    assert "ages are used: Hittite, Vedic: Early, Latin." in " ".join(result.notes)


def test_strangers_do_not_root_a_family():
    def family(name):
        halves = []
        for half in "ab":
            halves.append(f"{name}{half}0")
            for n in range(1, 6):
                halves[-1] = f"({halves[-1]}:{0.001 if n > 1 else 0.1},{name}{half}{n}:.1)"
        return parse_newick("({}:.3,{}:.3);".format(*halves))

    own = {name: family(name) for name in "xy"}
    wrong = [rooted_on_branch(tree, 0, 0.05) for tree in own.values()]
    world = wrong[0].joined(wrong)
    lengths = np.concatenate([*(np.append(tree.length[:-1], 0.8) for tree in wrong), [0]])
    world = with_families_regrown(
        world.with_lengths(lengths), lambda ids: own[ids[0][0]], RootClues()
    )
    for name, half in itertools.product("xy", "ab"):
        assert frozenset(f"{name}{half}{n}" for n in range(6)) in clades(world)


@pytest.mark.parametrize("method", ["auto", "paper", "nj"])
def test_a_tree_keeps_groups_only_on_request(small, method):
    groups = {"a1": "X", "b1": "X", "c1": "X", "a2": "Y", "b2": "Y", "c2": "Y"}
    assert clades(infer_tree(small, method, groups=groups).tree) >= {frozenset(["b1", "b2"])}
    tree = infer_tree(small, method, groups=groups, constrain=True).tree
    assert first_split(tree) == {frozenset(["a1", "b1", "c1"]), frozenset(["a2", "b2", "c2"])}
    assert tree.has_lengths and tree.depths().max() < 2


def test_true_groups_leave_the_tree_as_it_is(small):
    free = infer_tree(small).tree
    kept = infer_tree(small, groups={id: id[0] for id in free.tip_labels}, constrain=True).tree
    assert kept.labels == free.labels and kept.length == pytest.approx(free.length, abs=1e-4)
    with pytest.raises(InputError, match="--constrain needs groups"):
        infer_tree(small, constrain=True)


def test_an_unclassified_language_stays_with_its_nearest(small):
    groups = {"a1": "X", "b1": "Y", "b2": "Y", "c1": "Y"}
    assert daughters(reconstruct(small, groups=groups)) == first_split(SMALL)
    assert first_split(infer_tree(small, groups=groups, constrain=True).tree) == first_split(SMALL)


def test_stored_distances_take_groups_and_ages(small):
    groups = {"a1": "X", "b1": "X", "c1": "X", "a2": "Y", "b2": "Y", "c2": "Y"}
    stored, ages = cldfasr.compute_distances(small), {"a1": (900, 1100)}
    result = infer_tree(stored, groups=groups, constrain=True, ages=ages)
    assert frozenset(["a1", "b1", "c1"]) in first_split(result.tree)


def test_stray_lists_on_a_family_s_stem_do_not_hide_it():
    members = functools.reduce(lambda a, b: f"({a}:0.001,m{b}:0.7)", range(1, 60), "m0")
    tree = parse_newick(f"((({members}:0.06,stray:0.78):0.01,a:0.9):0.1,(b:0.9,c:0.9):0.1);")
    (family,) = family_roots._families(tree, family_roots._heights(tree))
    assert set(tree.members(family)) == {f"m{number}" for number in range(60)}
