import csv
import re
from pathlib import Path

import pytest
from builders import clades, lexicon_of, random_tree, seeds
from hypothesis import given, settings

import cldfasr
from cldfasr.trees.newick import format_newick

FORMAT_1 = Path(__file__).parents[1] / "formats" / "1"
TREE = "((A:1,B:1):1,((C:1,D:1):1,E:1):1);"
WORDS = {"eat": "aabbb", "sun": "aaaaa", "dog": "abccd", "two": "aaabb"}


def rows():
    return [
        {"Language": language, "Concept": concept, "Form": name + language, "Cognacy": name}
        for concept, names in WORDS.items()
        for language, name in zip("ABCDE", names, strict=True)
    ]


def run(words=None, tree=TREE, method="sankoff", **options):
    return cldfasr.reconstruct(words or rows(), tree, method, **options)


def edited(language, concept, **cells):
    is_it = (language, concept).__eq__
    return [x | cells if is_it((x["Language"], x["Concept"])) else x for x in rows()]


def listed(tables):
    return {name: table.rows for name, table in tables.items() if table.rows}


@settings(max_examples=10)
@given(seeds)
def test_renumbered_sets_and_shuffled_rows_are_no_change(rng):
    number = dict(zip("abcd", rng.permutation(list("abcd")), strict=True))
    words = [row | {"Cognacy": number[row["Cognacy"]]} for row in rng.permutation(rows())]
    assert listed(cldfasr.diff(run(), run(words))) == {}


def test_a_corrected_set_and_what_follows_from_it():
    found = listed(cldfasr.diff(run(), run(edited("C", "two", Cognacy="b"))))
    assert found["input"] == [["cognate set", "C", "two", "aC [a]", "aC [b]"]]
    changed = [
        [re.sub(r"\w\w \[", "[", x) for x in row[1:]] for row in found["words"] if row[0] == "word"
    ]
    assert changed == [["Root", "two", "[a] 2", "[a] 1; [b] 1"]]
    assert set(found) == {"input", "words"}


@pytest.mark.parametrize(
    ("words", "row"),
    [
        (edited("E", "dog", Form="typo"), ["form", "E", "dog", "dE [d]", "typo [d]"]),
        (edited("E", "dog", Form="typo", Cognacy="z"), ["form", "E", "dog", "dE [d]", "typo [z]"]),
        (edited("E", "sun", Cognacy="z"), ["cognate set", "E", "sun", "aE [a]", "aE [z]"]),
        (edited("E", "dog", Cognacy="c"), ["cognate set", "E", "dog", "dE [d]", "dE [c]"]),
        (edited("E", "sun", Cognacy=""), ["cognate set", "E", "sun", "aE [a]", "aE"]),
        (
            [x | {"Subgroup": "Hill" * (x["Language"] == "E")} for x in rows()],
            ["subgroup", "E", "", "", "Hill"],
        ),
        (rows()[:-1], ["word removed", "E", "two", "bE [b]", ""]),
        ([*rows(), rows()[0] | {"Form": "x"}], ["word added", "A", "eat", "", "x [a]"]),
        (rows()[:-5], ["concept removed", "", "two", "", ""]),
    ],
)
def test_each_edit_is_one_row(words, row):
    assert cldfasr.diff(run(), run(words))["input"].rows == [row]


def test_words_are_those_of_a_plain_comparison_of_states():
    old, new = run(method="ml"), run(method="frequency")
    expected = {
        (ancestor.name, concept)
        for ancestor in old.ancestors
        for concept in WORDS
        if len(
            {frozenset(s.cognateset for s in x.selected(ancestor.id, concept)) for x in (old, new)}
        )
        > 1
    }
    found = cldfasr.diff(old, new)
    assert {(x["Ancestor"], x["Concept"]) for x in found["words"]} == expected != set()
    assert ["method", "ml", "frequency"] in found["options"].rows


@settings(max_examples=15)
@given(seeds)
def test_clades_are_compared_on_the_languages_of_both(rng):
    trees = [random_tree(rng, tips) for tips in (6, 8)]
    lexicon = lexicon_of({"c": dict.fromkeys(trees[1].tip_labels, "a")})
    old, new = (cldfasr.reconstruct(lexicon, format_newick(x), "frequency") for x in trees)
    before, after = clades(old.history.tree), clades(new.history.tree.pruned(old.languages))
    found = cldfasr.diff(old, new)
    changes = [row["Change"] for row in found["tree"]]
    assert [changes.count(x) for x in ("lost", "new")] == [len(before - after), len(after - before)]
    assert f"compared: {len(before & after)}." in found["words"].notes[0]
    assert [row["Change"] for row in found["input"]] == ["language added"] * 2


def test_a_language_that_moved_is_named():
    moved = run(tree="(((A:1,B:1):1,E:1):1,(C:1,D:1):1);")
    found = cldfasr.diff(run(), moved, ancestors=["C,E"])
    assert [(row[0], row[-1]) for row in found["tree"].rows] == [
        ("lost", "without E"),
        ("new", "without E"),
    ]
    assert {row["Ancestor"] for row in found["words"]} == {"Root"}


def test_the_command_on_format_1_and_its_refusals(command, tmp_path):
    old, new = FORMAT_1 / "reconstruction", tmp_path / "new"
    cldfasr.load(old).to_cldf(new)
    code, out, _ = command("asr.diff", old, new)
    assert code == 0 and all(f"{x}: no differences" in out for x in ("Input", "Tree", "words"))
    code, out, _ = command("asr.diff", old, FORMAT_1 / "tree", "--output", tmp_path / "d.csv")
    assert code == 0 and "Italian and Sardinian" in out and "d-options.csv" in out
    with (tmp_path / "d.csv").open(encoding="utf-8-sig") as stream:
        assert next(csv.DictReader(stream))["Clade"] == "French and Sardinian"
    other = run().to_cldf(tmp_path / "other", report=False).parent
    distances = cldfasr.compute_distances(rows(), measure="cognate").to_cldf(tmp_path / "distances")
    for words, message in [
        ([old, other], "no language in common"),
        ([old, distances], "has no tree"),
        ([old, FORMAT_1 / "tree", "--ancestor", "root"], "has no effect"),
    ]:
        code, _, errors = command("asr.diff", *words)
        assert code == 1 and message in errors
