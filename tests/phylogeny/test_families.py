"""Groups in the languages' columns, unrelated families, and believable branch lengths."""

import pytest
from builders import daughters, read_csv, write_csv

from cldfasr import reconstruct
from cldfasr.cli.summary import summary

WEST, EAST = frozenset(["Ama", "Belu", "Cori", "Dena"]), frozenset(["Eko", "Fari", "Gulo", "Hita"])


@pytest.mark.parametrize("file", ["blank-family.csv", "family-spelling.csv"])
def test_a_slip_under_family_does_not_decide_the_root(cases, file):
    result = reconstruct(cases / file)
    assert daughters(result) == {WEST, EAST}
    assert "West (4)" in summary(result) and "East (4)" in summary(result)


@pytest.fixture(params=["named", "unnamed"])
def two_families(request, cases, tmp_path):
    """clean.csv, and three languages that share no set with it."""
    rows = read_csv(cases / "clean.csv")
    strangers = [
        row | {"Language": f"X{row['Language']}", "Form": row["Form"][::-1], "Cognate_Set": "9"}
        for row in rows
        if row["Language"] in ("Ama", "Belu", "Eko")
    ]
    if request.param == "named":
        rows = [row | {"Family": "Main"} for row in rows]
        strangers = [row | {"Family": "Other"} for row in strangers]
    return write_csv(tmp_path / "words.csv", strangers + rows)


def test_the_largest_family_is_reconstructed_unless_the_user_says(two_families):
    result = reconstruct(two_families)
    assert set(result.languages) == WEST | EAST and "--related" in " ".join(result.notes)
    assert set(reconstruct(two_families, clade="XAma,XEko").languages) <= {"XAma", "XBelu", "XEko"}
    assert len(reconstruct(two_families, related=True).languages) == 11


def test_an_outgroup_in_a_given_tree_is_pointed_out(two_families, cases):
    tree = "((XAma,XEko),(((Ama,Belu),(Cori,Dena)),((Eko,Fari),(Gulo,Hita))));"
    assert any("outgroup: XAma, XEko" in note for note in reconstruct(two_families, tree).notes)
    assert not any("outgroup" in x for x in reconstruct(two_families, cases / "tree.nwk").notes)


@pytest.mark.parametrize(
    ("name", "root", "size", "others"),
    [
        ("utoaztecan", "Proto-Uto-Aztecan", 35, "Keresan"),
        ("crossandean", "Proto-Quechua", 42, "Aymaran"),
    ],
)
def test_unrelated_families_in_published_data(data, name, root, size, others):
    result = reconstruct(data / "lexibank" / name, method="frequency")
    assert (result.ancestors[0].name, len(result.languages)) == (root, size)
    assert others in " ".join(result.notes)


@pytest.mark.parametrize(
    "tree", ["zero-lengths.nwk", "((Ama,Belu,Cori,Dena),(Eko,Fari,Gulo,Hita));"]
)
def test_fitted_lengths_stay_off_their_bounds(cases, tree):
    result = reconstruct(cases / "clean.csv", cases / tree if "." in tree else tree, "ml")
    lengths = result.history.tree.length[:-1]
    assert lengths.min() > 0.005 and lengths.max() < 1
    # Where West and East differ, the root is neither of them.
    doubts = [x.probability for x in result.selected() if len(result.states("root", x.concept)) > 1]
    assert min(doubts) < 0.7
