"""What the report shows, in Chromium and Firefox."""

import csv

import pytest
from builders import read_csv

import cldfasr
from cldfasr.reconstruction.methods import METHODS

SCRIPT = "</script><script>document.title='run'</script><!--<img src=x>"


def visit_all_tabs(browser):
    for tab in browser.texts("nav a"):
        browser.run("arguments[0].click()", browser.one("nav a", tab))
        browser.settle()
        assert browser.texts("nav [aria-current]") == [tab]
        (text,) = browser.texts("main")
        assert text and not any(x in text for x in ("undefined", "NaN", "null", "[object"))
        yield tab


def test_search_and_sort_by_doubt(browser, report, result):
    browser.open(report)
    shown = browser.texts("td[data-title=Probability]")
    assert shown == [f"{state.probability:.2f}" for state in result.selected()]
    browser.click("th button", "Doubt")
    least = min(result.selected(), key=lambda state: state.probability)
    assert browser.texts("tbody td")[0] == least.concept
    assert float(browser.texts("tbody td")[2]) == pytest.approx(least.probability, abs=0.006)
    browser.type("WATER", box=1)
    assert browser.texts("tbody td:first-child") == ["water"]


def test_a_concept_on_the_tree(browser, report, result):
    browser.open(report)
    browser.click("tbody a", "eat")
    assert sorted(browser.texts(".tree .name")) == sorted(result.languages)
    assert len(browser.all(".tree .inner")) == len(result.ancestors)
    fills = [chip.get_attribute("fill") for chip in browser.all(".tree .chip rect")]
    colours = set(zip(browser.texts(".tree .chip tspan"), fills, strict=True))
    assert len(colours) == len(dict(colours)) == len(set(fills)) > 1
    for kind in ("gain", "loss"):
        branches = {event.node for event in result.events(concept="eat") if event.kind == kind}
        assert len(browser.all(f".tree .{kind}")) == len(branches) > 0


def test_the_scale_bar_is_as_long_as_a_branch_of_its_length(browser, cases, tmp_path):
    a, b, *rest = cldfasr.reconstruct(cases / "clean.csv", method="frequency").languages
    tree = f"(({a}:20,{b}:80)Hill:20,({':50,'.join(rest)}:50):50);"
    result = cldfasr.reconstruct(cases / "clean.csv", tree, "frequency")
    browser.open(result.to_cldf(tmp_path / "out").with_name("report.html"), "concept")
    assert "Proto-Hill" in browser.texts(".tree .named")
    for note in (" (short branches are drawn longer)", ""):
        assert browser.texts(".scale-bar") == [f"20{note}"]
        hill = f"[data-id={result.ancestor('Hill').id}]"
        lefts = [browser.one(f"{x} .mark").rect["x"] for x in (hill, "[data-id=root]")]
        length = browser.run("return arguments[0].getBBox().width", browser.one(".scale-bar path"))
        assert lefts[0] - lefts[1] == pytest.approx(length, abs=1)
        browser.click("input[type=checkbox]")


def test_branches_and_links_are_those_of_the_tables(browser, report, result):
    browser.open(report, "branches")
    browser.click("option", "Romanian")
    gained = [event.concept for event in result.events("Romanian") if event.kind == "gain"]
    assert browser.texts("#gained td:first-child") == gained != []
    browser.click("nav a", "Lateral network")
    weights = [link.weight for link in result.links()[:20]]
    assert list(map(int, browser.texts("td.number"))) == weights
    assert len(set(browser.texts(".tree .link"))) == len(weights) > 0


def test_an_error_has_the_golds_word_beside_ours(browser, report, result):
    browser.open(report, "gold")
    errors = read_csv(report.with_name("errors.csv"))
    shown = browser.texts("#errors td:first-child"), browser.texts("#errors td:nth-child(3)")
    assert sorted(zip(*shown, strict=True)) == sorted(
        (error["Parameter_ID"], error["Gold_Form"]) for error in errors
    )
    assert f"{result.evaluation.f_score:.3f}" in browser.texts("td")
    browser.click("#errors a", "know")
    (ours,) = result.selected(concept="know")
    for line in browser.texts(".error"):
        assert "Latin has scīre" in line and f"has {ours.form}" in line
    assert len(browser.texts(".error")) == 2


def test_loans_are_marked(browser, cases, tmp_path):
    result = cldfasr.reconstruct(cases / "old-loan.csv", cases / "tree.nwk")
    (loan,) = [event for event in result.events() if event.loan]
    report = result.to_cldf(tmp_path / "out").with_name("report.html")
    browser.open(report, f"branches?ancestor={loan.node}")
    marked = [row for row in browser.texts("#gained tbody tr") if "(loan)" in row]
    assert len(marked) == 1 and marked[0].startswith(loan.concept)
    browser.click("#gained a", loan.concept)
    assert len(browser.all(".tree .loan")) == 1


@pytest.fixture(scope="module", params=METHODS, ids=lambda method: method.title)
def of_each_method(request, tmp_path_factory):
    """A report whose every name and word is markup."""
    method, folder = request.param, tmp_path_factory.mktemp("markup")
    rows = [
        [language, concept, form + SCRIPT, f"{form} a <b>", form + SCRIPT]
        for concept, forms in [(SCRIPT, "ttkkt"), ("two", "pkpkk"), ("three", "mnlrn")]
        for language, form in zip([SCRIPT, "B", "C", "D", "Gold" + SCRIPT], forms, strict=True)
    ] + [["B", "uncoded", "x", "", ""]]
    with (folder / "<b>words.csv").open("w", newline="") as stream:
        header = ["Language", "Concept", "Form", "Segments", "Cognacy"]
        csv.writer(stream).writerows([header, *rows])
    options = {"method": method.name, "coding": method.coding or "binary", "gold": "Gold" + SCRIPT}
    result = cldfasr.reconstruct(folder / "<b>words.csv", **options)
    return result.to_cldf(folder / "out", citation=SCRIPT).with_name("report.html")


def test_every_tab_of_every_method_keeps_markup_as_text(browser, of_each_method):
    browser.open(of_each_method)
    assert len(set(browser.texts("tbody td:first-child"))) == 3
    assert all(browser.texts("td[data-title=Runner-up]") + browser.texts("td[data-title=Word]"))
    for tab in visit_all_tabs(browser):
        assert len(browser.texts("script, img, b")) == 2
        if tab == "Concept on the tree":
            assert SCRIPT in browser.texts(".tree .name")
            assert "<b>" in browser.texts(".alignment .sound")
    assert browser.driver.title.endswith("<b>words")
    assert browser.texts("#credits") == [f"Cite as: {SCRIPT}"]


def test_a_large_tree_starts_folded_into_its_families(browser, world):
    browser.open(world)
    assert {"Hill-Top (180)", "Lake (180)", "Sand (180)"} <= set(browser.texts(".tree .name"))
    assert list(visit_all_tabs(browser)) == ["Tree", "Families", "Methods"]
    browser.click("nav a", "Families")
    assert browser.texts("tbody td:first-child") == ["Hill-Top", "Lake", "Sand"]
    assert browser.texts("tbody td:nth-child(3)") == ["1.00"] * 3


def test_the_heat_map_has_the_distances(browser, tmp_path):
    tree = cldfasr.infer_tree(cldfasr.EXAMPLE, "nj", measure="ldn")
    browser.open(tree.to_cldf(tmp_path / "out").with_name("report.html"), "distances")
    distance = round(tree.distances["French", "Latin"], 4)
    assert f"French – Latin: {distance:g}" in browser.texts(".heatmap title")
    rows = csv.DictReader(browser.saved("CSV")[1].decode("utf-8-sig").splitlines())
    assert [float(row["Latin"]) for row in rows if row[""] == "French"] == [distance]
