import json
import re

import pycldf
import pytest
from builders import lexicon_of, random_tree, read_csv, seeds
from hypothesis import given
from hypothesis import strategies as st

import cldfasr
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.reconstruction.methods import METHODS
from cldfasr.report.layout import Layout
from cldfasr.report.methods_text import methods_text

RUNS = [
    ["asr.reconstruct", "--example"],
    ["asr.reconstruct", "--example", "--method", "sankoff", "--coding", "multistate"],
    ["asr.tree", "--example", "--bootstrap", "3"],
]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("run", RUNS)
def test_a_stored_result_gives_the_page_of_the_run(command, tmp_path, run):
    assert command(*run, "--output", tmp_path / "a")[0] == 0
    assert command(*run, "--output", tmp_path / "b", "--no-report")[0] == 0
    assert set(contents(tmp_path / "a")) - set(contents(tmp_path / "b")) == {"report.html"}
    assert command("asr.report", tmp_path / "b")[0] == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    # A report made later does not outlive its result.
    assert command(*run, "--output", tmp_path / "b", "--no-report")[0] == 0
    assert not (tmp_path / "b" / "report.html").exists()


def test_refusals(command, tmp_path):
    folder, mine = tmp_path / "result", tmp_path / "mine.html"
    cldfasr.reconstruct(cldfasr.EXAMPLE, method="frequency").to_cldf(folder)
    cldfasr.compute_distances(cldfasr.EXAMPLE).to_cldf(tmp_path / "distances")
    mine.write_text("mine")
    states, before = folder / "states.csv", (folder / "report.html").read_bytes()
    states.write_bytes(states.read_bytes().replace(b",root,", b",rot,", 1))
    for words, message in [
        ([tmp_path], "is no result of cldfasr"),
        ([tmp_path / "distances"], "Give one of asr.reconstruct or asr.tree"),
        ([folder, "--output", mine], "is no report of cldfasr"),
        ([folder, "--classification", "Family"], "has no effect"),
        ([folder], "states.csv, line 2: there is no language 'rot'"),
    ]:
        code, _, errors = command("asr.report", *words)
        assert code == 1 and message in errors
    assert mine.read_text() == "mine" and (folder / "report.html").read_bytes() == before


def test_each_cause_of_error(tmp_path):
    words = {  # for A, B, C, D, E and the gold
        "right": ["a", "a", "a", "a", "a", "a"],
        "branch": ["b", "a", "a", "a", "a", "b"],
        "tie": ["a", "b", "a", "b", "", "a"],
        "synonym": ["a", "ab", "a", "ab", "a", "ab"],
        "unscored": ["a", "a", "a", "a", "a", "z"],
    }
    lexicon = lexicon_of({c: dict(zip("ABCDEG", row, strict=True)) for c, row in words.items()})
    lexicon.forms.loan[lexicon.forms.form == "branch-a"] = True
    lexicon.forms.form[lexicon.forms.form == "branch-a"] = "branch-b-ish"
    tree = "((A:1,B:1):1,(C:1,(D:1,E:1):1):1);"
    metadata = cldfasr.reconstruct(lexicon, tree, "frequency", gold="G").to_cldf(tmp_path / "out")
    rows = read_csv(metadata.with_name("errors.csv"))
    assert {r["Parameter_ID"] + r["Cognateset_ID"]: r["Gold_Form"] for r in rows} == {
        "brancha": "branch-b",
        "branchb": "branch-b",
        "tieb": "tie-a",
        "synonymb": "synonym-b",
    }
    assert {(r["Parameter_ID"], r["Cognateset_ID"], r["Error"], r["Causes"]) for r in rows} == {
        ("branch", "a", "false proposal", "compound;flagged loan"),
        ("branch", "b", "miss", "one branch only;compound"),
        ("tie", "b", "false proposal", "tie"),
        ("synonym", "b", "miss", "several origins;synonym in the gold"),
    }
    assert pycldf.Dataset.from_metadata(metadata).validate()


@pytest.mark.parametrize("node", [None, "Spanish,French"])
def test_errors_and_baseline_agree_with_the_scores(tmp_path, node):
    options = {"gold": "Latin", "node": node, "tree": cldfasr.infer_tree(cldfasr.EXAMPLE)}
    result = cldfasr.reconstruct(cldfasr.EXAMPLE, method="ml", **options)
    metadata = result.to_cldf(tmp_path / "out", report=False)
    kinds = [row["Error"] for row in read_csv(metadata.with_name("errors.csv"))]
    scores = result.evaluation
    hits = scores.gold_classes - kinds.count("miss")
    assert hits / scores.gold_classes == scores.recall
    assert hits / (hits + kinds.count("false proposal")) == scores.precision
    stored = json.loads(metadata.read_bytes())["prov:wasGeneratedBy"][0]["evaluation"]
    baseline = cldfasr.reconstruct(cldfasr.EXAMPLE, method="frequency", **options).evaluation
    assert stored["baseline"]["f_score"] == baseline.f_score


def test_the_methods_paragraph_has_the_settings_and_their_references(tmp_path):
    options = {
        "gain_cost": 3.5,
        "gold": "Latin",
        "loans": False,
        "exclude_concepts": ["eat", "dog"],
    }
    result = cldfasr.reconstruct(cldfasr.EXAMPLE, method="sankoff", **options)
    text, references = methods_text(cldfasr.load(result.to_cldf(tmp_path / "out")).view)
    for phrase in [
        *("weighted 3.5:1", "binary characters", "12 languages", "58 concepts", "eat and dog"),
        *("loans were left out", "Languages were joined by", "The root was placed"),
    ]:
        assert phrase in text
    assert [x.split(",")[0] for x in references] == ["Forkel", "Gascuel", "Jäger", "Sankoff"]


def test_every_methods_paragraph_is_prose_and_cites_what_it_lists():
    views = [
        cldfasr.reconstruct(
            cldfasr.EXAMPLE, None, x.name, coding=x.coding or "binary", gold="Latin"
        ).view
        for x in METHODS
    ] + [cldfasr.infer_tree(cldfasr.EXAMPLE, x, outgroup="Latin").view() for x in TREE_METHODS]
    assert (
        "The root was placed" in methods_text(cldfasr.infer_tree(cldfasr.EXAMPLE, "nj").view())[0]
    )
    for view in views:
        text, references = methods_text(view)
        assert not re.search(r"[={}_]|--|\bauto\b|True|False|None", text), text
        assert len(set(re.findall(r"\w+\.? \(?(?:19|20)\d\d\)", text))) == len(references)


@given(seeds, st.integers(2, 40), st.integers(3, 20))
def test_a_folded_tree_shows_each_language_once(rng, tips, most):
    tree = random_tree(rng, tips)
    layout = Layout.of(tree)
    opened = layout.opened(most)
    rows = layout.rows(opened)
    ends = [node for node in rows if node not in opened]
    assert [rows[node] for node in ends] == list(range(len(ends)))
    assert len(ends) == tips if tips <= most else most - 2 <= len(ends) <= most
    assert sorted(x for node in ends for x in tree.members(node)) == sorted(tree.tip_labels)
    assert 0 in layout.rows(layout.opened_to([0]))
