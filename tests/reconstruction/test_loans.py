"""A loan is an event on a branch."""

import numpy as np
import pytest
from builders import evolved_lexicon, random_tree, read_csv, seeds, write_csv
from hypothesis import given, settings

from cldfasr import reconstruct
from cldfasr.trees.newick import format_newick


def sets(result, node, concept):
    return [state.cognateset for state in result.selected(node, concept)]


def with_salt(cases, tmp_path, words):
    """A word is its set, with `*` for a loan."""
    languages = ["Ama", "Belu", "Cori", "Dena", "Eko", "Fari", "Gulo", "Hita"]
    rows = [
        {"Language": id, "Concept": "salt", "Form": f"w{word[0]}", "Cognate_Set": word[0]}
        | {"Loan": "yes" * word.count("*")}
        for id, word in zip(languages, words.split(), strict=True)
    ]
    path = write_csv(tmp_path / "words.csv", read_csv(cases / "clean.csv") + rows)
    return reconstruct(path, cases / "tree.nwk")


def test_an_old_loan_is_gained_on_the_branch_above_its_clade(cases, tmp_path):
    result = reconstruct(cases / "old-loan.csv", cases / "tree.nwk")
    assert (sets(result, "West", "salt"), sets(result, "root", "salt")) == (["1"], ["2"])
    result.to_cldf(tmp_path / "out")
    rows = [row for row in read_csv(tmp_path / "out/events.csv") if row["Loan"] == "true"]
    assert [
        (x["Language_ID"], x["Parameter_ID"], x["Cognateset_ID"], x["Event"]) for x in rows
    ] == [(result.ancestor("West").id, "salt", "1", "gain")]


@pytest.mark.parametrize(
    ("words", "west", "root"),
    [
        ("1* 1* 1* 3 2 2 2 2", "1", "2"),  # replaced since in one language
        ("1* 1* 1* 1 2 2 2 2", "1", "2"),  # not flagged in one
        ("1* 1* 1* 1* 2 2 3 4", "1", "2"),  # commoner than any inherited word
        ("1* 2 1* 2 2 2 2 2", "2", "2"),  # borrowed twice, beside the inherited word
        ("1* 1* 2 2 1* 1* 1* 2", "2", "2"),  # a recent loan in most of the family
    ],
)
def test_the_branch_of_a_loan_is_inferred(cases, tmp_path, words, west, root):
    result = with_salt(cases, tmp_path, words)
    assert (sets(result, "West", "salt"), sets(result, "root", "salt")) == ([west], [root])


@settings(max_examples=15)
@given(seeds)
def test_a_loan_into_any_clade_is_there_and_not_above(tmp_path_factory, rng):
    tree = random_tree(rng, 9, most_children=2)
    lexicon, clade = evolved_lexicon(rng, tree, 25)[0], tree.members(rng.choice(tree.inner[:-1]))
    forms = lexicon.forms
    rows = [
        {"Language": lexicon.languages[language].id, "Concept": lexicon.concepts[concept].id}
        | {"Form": form, "Cognacy": name, "Loan": ""}
        for language, concept, form, name in zip(
            forms.language, forms.concept, forms.form, lexicon.judgments.cognateset, strict=True
        )
    ]
    for row in rows:
        if row["Concept"] == "c0" and row["Language"] in clade:
            row.update(Form="foreign", Cognacy="s99", Loan="yes")
    path = write_csv(tmp_path_factory.mktemp("loan") / "words.csv", rows)
    result = reconstruct(path, "[&R]" + format_newick(tree))
    borrower = result.ancestor(clade)
    assert sets(result, borrower.id, "c0") == ["s99"]
    assert "s99" not in [state.cognateset for state in result.states(borrower.parent, "c0")]
    assert [(x.node, x.cognateset) for x in result.events() if x.loan] == [(borrower.id, "s99")]


def test_proto_indo_european_has_no_persian_loans(data):
    result = reconstruct(data / "lexibank/iecor")
    lexicon, characters = result.history.lexicon, result.history.characters
    inherited = characters.observed_class[~lexicon.forms.loan[lexicon.judgments.form]]
    selected = {state.cognateset for state in result.selected()}
    assert selected <= set(characters.class_label[np.unique(inherited)])
    assert [state.form for state in result.selected("root", "dog")] == ["*k̑u̯ón-"]
