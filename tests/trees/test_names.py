"""Ancestors are called by their groups, and found by those names."""

import pytest
from builders import daughters, read_csv, write_csv

import cldfasr
from cldfasr import InputError, reconstruct

WEST = ["Ama", "Belu", "Cori", "Dena"]
BARE = "(((Ama,Belu),(Cori,Dena)),((Eko,Fari),(Gulo,Hita)));"


@pytest.fixture(params=["labels", "columns", "file", "dictionary"])
def options(request, cases, tmp_path):
    """Each way to say what West is."""
    if request.param == "labels":
        return {"source": cases / "clean.csv", "tree": cases / "tree.nwk"}
    if request.param == "columns":
        return {"source": cases / "family-spelling.csv"}
    ids = {row["Language"] for row in read_csv(cases / "clean.csv")}
    groups = {id: "West" if id in WEST else "East" for id in sorted(ids)}
    if request.param == "dictionary":
        return {"source": cases / "clean.csv", "tree": BARE, "groups": groups}
    rows = [{"Language": id, "Group": group} for id, group in groups.items()]
    return {"source": cases / "clean.csv", "groups": write_csv(tmp_path / "groups.csv", rows)}


@pytest.mark.parametrize("name", ["West", "proto-west"])
def test_a_group_s_name_serves_everywhere(options, name, tmp_path):
    result = reconstruct(**options)
    assert (result.ancestor(name).name, sorted(result.members(name))) == ("Proto-West", WEST)
    clade = reconstruct(**options, clade=name)
    assert (clade.ancestors[0].name, sorted(clade.languages)) == ("Proto-West", WEST)
    assert not set(reconstruct(**options, outgroup=name).languages) & set(WEST)
    assert reconstruct(**options, gold="Ama", node=name).evaluation.f_score > 0.8
    result.to_cldf(tmp_path / "out")
    assert "Proto-West" in {row["Name"] for row in read_csv(tmp_path / "out/languages.csv")}
    assert cldfasr.load(tmp_path / "out").selected(name) == result.selected(name)


def test_a_table_of_groups_needs_no_header(cases, tmp_path):
    (tmp_path / "groups.txt").write_text("".join(f"{id}\tWest\n" for id in WEST))
    result = reconstruct(cases / "clean.csv", BARE, groups=tmp_path / "groups.txt")
    assert sorted(result.members("West")) == WEST


def test_other_ancestors_are_told_apart(cases):
    names = [node.name for node in reconstruct(cases / "clean.csv", BARE).ancestors]
    assert len(set(names)) == len(names) and "Ancestor of Ama and Belu" in names


def test_an_unknown_name_or_tip_gets_candidates(cases):
    with pytest.raises(InputError, match="West"):
        reconstruct(cases / "clean.csv", cases / "tree.nwk", clade="Proto-Wets")
    notes = reconstruct(cases / "clean.csv", BARE.replace("Belu", "Bellu")).notes
    assert any("Bellu" in note and "Belu" in note for note in notes)


@pytest.mark.parametrize(
    ("dataset", "group", "size"), [("iecor", "Germanic", 23), ("peirosaustroasiatic", "Katuic", 16)]
)
def test_clades_of_published_data(data, dataset, group, size):
    result = reconstruct(data / "lexibank" / dataset, clade=group)
    assert (result.ancestors[0].name, len(result.languages)) == (f"Proto-{group}", size)
    assert len(daughters(result)) > 1


def test_a_root_form_stands_only_for_its_own_language(data):
    result = reconstruct(data / "lexibank/iecor", method="frequency")
    assert result.selected("root", "five")[0].form == "*pénkʷe"
    assert not result.selected("Germanic", "five")[0].form.startswith("*")


def test_an_inner_ancestor_s_reflex_is_typical_of_its_own_descendants(cases, tmp_path):
    forms = ["fimf", "fimf", "fimm", "penke", "penke", "penke", "penke", "penki"]
    rows = [row for row in read_csv(cases / "clean.csv") if row["Concept"] == "hand"]
    rows = [row | {"Form": form} for row, form in zip(rows, forms, strict=True)]
    result = reconstruct(write_csv(tmp_path / "words.csv", rows), cases / "tree.nwk")
    assert [result.selected(node)[0].form for node in ("West", "root")] == ["fimf", "penke"]


def test_a_family_may_be_too_wide_a_name_for_the_root(data):
    source, glottolog = data / "lexibank/walworthpolynesian", data / "glottolog/classification.nex"
    assert any("only a branch" in note for note in reconstruct(source, method="frequency").notes)
    named = reconstruct(source, classification=glottolog)
    assert named.ancestors[0].name == "Proto-Polynesian"
    assert not any("only a branch" in note for note in named.notes)
