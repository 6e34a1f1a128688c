"""The report as a user meets it, in Chromium."""

import csv

import browser as chromium
import pytest
from builders import read_csv

import cldfasr

SCRIPT = "</script><script>document.title='run'</script><!--<img src=x>"


@pytest.fixture(scope="module")
def running():
    if not chromium.is_installed():
        pytest.skip("chromium and chromedriver are not installed")
    browser = chromium.Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(running):
    yield running
    assert running.messages() == []
    asked = [url for url in running.requests() if not url.startswith("data:")]
    assert asked and all(url.partition("#")[0].endswith("/report.html") for url in asked)


@pytest.fixture(scope="module")
def result():
    return cldfasr.reconstruct(cldfasr.EXAMPLE, gold="Latin")


@pytest.fixture(scope="module")
def report(result, tmp_path_factory):
    return result.to_cldf(tmp_path_factory.mktemp("romance"), links=True).with_name("report.html")


def visit_all_tabs(browser):
    for tab in browser.texts("nav a"):
        browser.click("nav a", tab)
        assert browser.texts("nav [aria-current]") == [tab]
        assert browser.all("main > *")
        yield tab


def test_search_and_sort_by_doubt(browser, report, result):
    browser.open(report)
    assert len(browser.all("tbody tr")) == len(result.selected())
    browser.click("th button", "Doubt")
    least = min(result.selected(), key=lambda state: state.probability)
    assert browser.texts("tbody td")[0] == least.concept
    assert float(browser.texts("tbody td")[3]) == pytest.approx(least.probability, abs=0.006)
    browser.search("WATER")
    assert browser.texts("tbody td:first-child") == ["water"]


def test_choose_another_ancestor(browser, report, result):
    browser.open(report)
    ancestor = result.ancestor(["Spanish", "Portuguese"])
    browser.click("option", f"{ancestor.name} ({len(result.members(ancestor.id))})")
    browser.search("comedere")
    assert browser.texts("tbody td:first-child") == ["eat"]


def test_open_a_concept_and_fold_a_clade(browser, report, result):
    browser.open(report)
    browser.click("tbody a", "eat")
    assert sorted(browser.texts(".rows .name")) == sorted(result.languages)
    assert len(browser.all(".tree .inner")) == len(result.ancestors)
    chips = browser.all(".rows .chip")
    colours = {(c.text.split()[-1], c.value_of_css_property("background-color")) for c in chips}
    assert len(colours) == len(dict(colours)) == len(set(dict(colours).values())) > 1
    for kind in ("gain", "loss"):
        branches = {event.node for event in result.events(concept="eat") if event.kind == kind}
        assert len(browser.all(f".tree .{kind}")) == len(branches) > 0

    ancestor = result.ancestor(["Spanish", "Portuguese"])
    members = result.members(ancestor.id)
    titles = [title.split(":")[0] for title in browser.texts(".tree .inner > title")]
    browser.all(".tree .inner")[titles.index(ancestor.name)].click()
    assert len(browser.all(".rows .name")) == len(result.languages) - len(members) + 1
    assert "Spanish" not in browser.texts(".rows .name")
    browser.search("spani\n")
    assert browser.texts(".rows .name.marked") == ["Spanish"]


def test_branches_links_and_errors_are_those_of_the_tables(browser, report, result):
    browser.open(report, "branches")
    browser.click("option", "Romanian")
    gained = [event.concept for event in result.events("Romanian") if event.kind == "gain"]
    assert browser.texts("#gained td:first-child") == gained != []
    browser.click("nav a", "Lateral network")
    weights = [link.weight for link in result.links()[:20]]
    assert list(map(int, browser.texts("td.number"))) == weights
    assert len(browser.all(".tree .link")) == len(weights) > 0
    browser.click("nav a", "Against the gold")
    errors = read_csv(report.with_name("errors.csv"))
    assert sorted(browser.texts("#errors td:first-child")) == sorted(
        e["Parameter_ID"] for e in errors
    )
    assert f"{result.evaluation.f_score:.3f}" in browser.texts("td")


def test_named_ancestors_show_on_the_tree(browser, cases, tmp_path):
    names = cldfasr.reconstruct(cases / "clean.csv", method="frequency").languages
    tree = f"(({','.join(names[:3])})Hill,({','.join(names[3:])}));"
    result = cldfasr.reconstruct(cases / "clean.csv", tree, "frequency")
    browser.open(result.to_cldf(tmp_path / "out").with_name("report.html"), "concept")
    assert "Proto-Hill" in browser.texts(".tree text.named")
    figure = result.plot_concept(result.selected()[0].concept)
    assert "Proto-Hill" in [text.get_text() for text in figure.axes[0].texts]


def test_loans_are_marked(browser, cases, tmp_path):
    result = cldfasr.reconstruct(cases / "old-loan.csv", cases / "tree.nwk")
    (loan,) = [event for event in result.events() if event.loan]
    browser.open(result.to_cldf(tmp_path / "out").with_name("report.html"), "branches")
    node = result.ancestor(loan.node)
    browser.click("option", f"{node.name} ({len(result.members(node.id))})")
    marked = [row for row in browser.texts("#gained tbody tr") if "(loan)" in row]
    assert len(marked) == 1 and marked[0].startswith(loan.concept)
    browser.click("#gained a", loan.concept)
    assert len(browser.all(".tree .loan")) == 1
    figure = result.plot_concept(loan.concept)
    assert [line.get_marker() for line in figure.axes[0].lines].count("D") == 1


@pytest.mark.parametrize("method", ["auto", "sankoff", "mln", "subfamily"])
def test_markup_in_the_data_stays_text(browser, tmp_path, method):
    rows = [
        [language, concept, form + SCRIPT, f"{form} a <b>", form + SCRIPT]
        for concept, forms in [(SCRIPT, "ttkkt"), ("two", "pkpkk"), ("three", "mmmnn")]
        for language, form in zip([SCRIPT, "B", "C", "D", "Gold" + SCRIPT], forms, strict=True)
    ] + [["B", "uncoded", "x", "", ""]]
    with (tmp_path / "<b>words.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(
            [["Language", "Concept", "Form", "Segments", "Cognacy"], *rows]
        )
    result = cldfasr.reconstruct(tmp_path / "<b>words.csv", method=method, gold="Gold" + SCRIPT)
    browser.open(result.to_cldf(tmp_path / "out").with_name("report.html"))
    for _ in visit_all_tabs(browser):
        assert len(browser.all("script")) == 2 and not browser.all("img, b")
    browser.click("nav a", "Concept on the tree")
    assert SCRIPT in browser.texts(".rows .name")
    assert any(text.startswith("t</script><script>") for text in browser.texts(".rows .chip"))
    assert "<b>" in browser.texts(".alignment .sound")
    assert browser.driver.title.endswith("<b>words")
    browser.click("option", "uncoded")
    assert browser.texts(".rows .chip") == ["x"]


def test_a_large_tree_starts_folded_into_its_families(browser, tmp_path):
    rows = [
        [f"{family}{number}", family, f"c{c}", sound + "aeiou"[c % 5] + sound + "aiu"[number % 3]]
        for family, sounds in [("Hill", "ptk"), ("Lake", "mnl"), (SCRIPT, "szh")]
        for number in range(24)
        for c, sound in enumerate(sounds * 4)
    ]
    with (tmp_path / "words.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([["Language", "Family", "Concept", "Form"], *rows])
    tree = cldfasr.infer_tree(tmp_path / "words.csv", "nj", measure="ldn", transcription="asjp")
    browser.open(tree.to_cldf(tmp_path / "out").with_name("report.html"))
    assert sorted(browser.texts(".rows .name")) == [f"24 × {x}" for x in (SCRIPT, "Hill", "Lake")]
    browser.search("lake1\n")
    assert browser.texts(".rows .name.marked") == ["Lake1"]
    assert list(visit_all_tabs(browser)) == ["Tree", "Families", "Heat map", "Methods"]
    browser.click("nav a", "Families")
    assert browser.texts("tbody td:nth-child(3)") == ["1.00"] * 3
    browser.click("nav a", "Heat map")
    distance = round(tree.distances["Hill0", "Lake1"], 4)
    assert f"Hill0 – Lake1: {distance:g}" in browser.texts(".heatmap title")
