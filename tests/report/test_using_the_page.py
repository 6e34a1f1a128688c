"""Everyday work with the report, in Chromium and Firefox."""

import csv
import io
import re
from xml.etree import ElementTree

import dendropy
import openpyxl
import pypdfium2
import pytest
import python_calamine
from builders import clades, lexicon_of
from PIL import Image
from selenium.webdriver import Keys

import cldfasr

FORMS = ["=ni", "-an", "+a", "@b", 'a,"b"', "<&>_x0041_", "007", "ʔaŋ˥"]
LONG_NAME = "Southern Highland Valley Dialect of the Upper River"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Of 50 languages on a ladder, with one word for each concept."""
    names = [LONG_NAME, *(f"L{number}" for number in range(1, 50))]
    lexicon = lexicon_of({f"c{c}": dict.fromkeys(names, "a") for c in range(len(FORMS))})
    lexicon.forms.form[:] = [FORMS[concept] for concept in lexicon.forms.concept]
    tree = f"'{LONG_NAME}':1"
    for name in names[1:]:
        tree = f"({tree},{name}:1){'Hill' * (name == 'L20')}:1"
    result = cldfasr.reconstruct(lexicon, f"{tree};", "frequency")
    return result.to_cldf(tmp_path_factory.mktemp("awkward")).with_name("report.html")


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_saved_table_keeps_its_forms_as_text(browser, awkward):
    browser.open(awkward, "words?sort=-Concept")
    name, content = browser.saved("Workbook")
    assert name == "Words-of-Root.xlsx"
    header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.rows
    assert {(row[1].data_type, row[1].number_format) for row in rows} == {("s", "@")}
    assert [cell.value for cell in header[:2]] == ["Concept", "Word"] and rows[0][4].value > 0
    cells = (
        python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0)
        .to_python()
    )
    assert [row[1] for row in cells[1:]] == FORMS[::-1]
    rows = csv.DictReader(io.StringIO(browser.saved("CSV")[1].decode("utf-8-sig")))
    assert [row["Word"] for row in rows][::-1] == [f"'{x}" for x in FORMS[:4]] + FORMS[4:]


def test_a_tree_is_saved_as_svg_png_and_newick(browser, report, result):
    browser.open(report, "concept?concept=eat")
    picture = ElementTree.fromstring(browser.saved("SVG")[1])
    assert {*result.languages, "comer"} <= set(picture.itertext())
    image = Image.open(io.BytesIO(browser.saved("PNG")[1])).convert("RGB")
    assert image.width == 3 * int(picture.get("width"))
    assert (0, 114, 178) in {colour for _, colour in image.getcolors(2**24)}
    tree = dendropy.Tree.get(data=browser.saved("Newick")[1].decode(), schema="newick")
    saved = {frozenset(x.taxon.label for x in v.leaf_iter()) for v in tree.internal_nodes()}
    assert saved == clades(result.history.tree)


def test_printing_cuts_off_no_name(browser, awkward):
    browser.open(awkward, "concept")
    inside = ""
    for page in pypdfium2.PdfDocument(browser.printed()):
        width, height = page.get_size()
        inside += page.get_textpage().get_text_bounded(20, 0, width - 20, height) + "\n"
    before_the_table = inside.partition("Reflexes of")[0]
    assert LONG_NAME in before_the_table
    assert all(f"L{number}" in before_the_table for number in range(1, 50))


def test_the_address_and_back_give_the_same_view(browser, report, result, tmp_path):
    iberian = result.ancestor(["Spanish", "Portuguese"])
    browser.open(report)
    browser.click("option", f"{iberian.name} (3)")
    browser.click("th button", "Doubt")
    browser.type("a", box=1)
    words, address = browser.texts("h2, td"), browser.view
    browser.click("tbody a", "head")
    browser.click(".card button", "Fold")
    browser.click(".legend button")
    tree, tree_address = browser.texts("h2, .tree"), browser.view
    assert "Spanish" not in browser.texts(".tree .name")
    browser.click("nav a", "Stability")
    browser.back()
    assert browser.texts("h2, .tree") == tree
    browser.back(), browser.back()
    assert browser.texts("h2, td") == words
    browser.open(report, tree_address)
    assert browser.texts("h2, .tree") == tree and browser.all("[aria-pressed=true]")

    # Another run numbers its nodes and concepts otherwise.
    later = cldfasr.reconstruct(
        cldfasr.EXAMPLE, method="ml", exclude_languages="Catalan,Latin", exclude_concepts="all"
    )
    later = later.to_cldf(tmp_path / "later").with_name("report.html")
    browser.open(later, address)
    assert browser.texts("h2") == [iberian.name] and browser.texts("[aria-sort]") == ["Doubt"]
    assert browser.all("input")[-1].get_attribute("value") == "a"
    browser.open(later, tree_address)
    assert browser.texts("h2")[0] == "‘head’" and not browser.all(".warning")
    browser.open(later, "concept?concept=all")
    assert "no concept all" in browser.texts(".warning")[0]


def test_names_and_probabilities_show_on_a_phone(browser, report):
    outside = """return [...document.querySelectorAll(arguments[0])].filter(e => {
        const box = e.getBoundingClientRect();
        return box.width === 0 || box.left < 0 || box.right > 390}).map(e => e.textContent)"""
    for view, shown in [
        ("words", "td[data-title=Probability], .chip, td:first-child, th"),
        ("concept?concept=head&ancestor=root", ".tree .name, .tree .chip, .card .legend"),
        ("network", ".tree .name, td:first-child"),
        ("gold", "td:not(:empty)"),
    ]:
        browser.open(report, view, width=390)
        assert browser.texts(shown) and browser.run(outside, shown) == []
        assert browser.run("return document.documentElement.scrollWidth") <= 390


def tab_to(browser, wanted):
    is_there = "return document.activeElement.matches(arguments[0])"
    assert any(browser.press(Keys.TAB) and browser.run(is_there, wanted) for _ in range(30))


def test_the_keyboard_reaches_and_folds_everything(browser, report, result):
    browser.open(report)
    tab_to(browser, "nav a[href='#concept']")
    assert browser.press(Keys.ENTER).text == "Concept on the tree"
    tab_to(browser, "select")
    browser.press(Keys.DOWN)
    assert browser.press(Keys.DOWN).tag_name == "select" and browser.texts("h2")[0] == "‘belly’"
    tab_to(browser, ".legend button")
    assert browser.press(Keys.SPACE).get_attribute("aria-pressed") == "true"
    tab_to(browser, "[data-id=root]")
    assert browser.press(Keys.SPACE).get_attribute("aria-expanded") == "false"
    assert len(browser.all(".tree .name")) == 1
    assert browser.press(Keys.RIGHT).get_attribute("aria-expanded") == "true"
    reached = [browser.press(Keys.HOME).get_attribute("data-id")]
    reached += [browser.press(Keys.DOWN).get_attribute("data-id") for _ in range(22)]
    assert set(reached) == {*result.languages, *(node.id for node in result.ancestors)}
    parent = browser.press(Keys.LEFT, Keys.ENTER).get_attribute("data-id")
    tab_to(browser, ".card a")
    browser.press(Keys.ENTER)
    assert browser.texts("h2") == [result.ancestor(parent).name]
    tab_to(browser, "th button")
    assert browser.press(Keys.ENTER).text == "Concept" and browser.all("[aria-sort]")


def test_an_ancestor_is_found_by_name_by_member_and_by_its_pie(browser, awkward):
    browser.open(awkward)
    assert len(browser.all("option")) < 5
    browser.type("hill\n")
    assert browser.texts("h2") == ["Proto-Hill"]
    browser.type("l47")
    assert [text[-4:] for text in browser.texts(".matches button")] == ["(48)", "(49)", "(50)"]
    browser.type("L2, upper river\n")
    (name,) = browser.texts("h2")
    assert sorted(re.split(", | and ", name.removeprefix("Ancestor of "))) == [
        "L1",
        "L2",
        LONG_NAME,
    ]
    browser.open(awkward, "concept")
    browser.type("hill\n")
    assert browser.texts(".marked .named") == ["Proto-Hill"]
    browser.click(".card button", "Close")
    browser.click(".node:has(.named) .mark")
    browser.click(".card a", "Its wordlist")
    assert browser.texts("h2") == ["Proto-Hill"] and len(browser.all("tbody tr")) == len(FORMS)


def test_the_world_tree_is_searched_by_any_name(browser, world):
    browser.open(world)
    for text, found in [("mnl17", "Lake17"), ("speech of 12hzs", "Sand21"), ("hill 3", "Hill3")]:
        browser.type(f"{text}\n")
        assert browser.texts(".marked .name") == [found]
    browser.type("hilltop\n")
    assert browser.texts(".marked .named") == ["Hill-Top"]


def test_and_more_gives_the_rest(browser, awkward, world):
    browser.open(awkward, "concept")
    browser.click("td button", "and 44 more")
    assert browser.texts("td[data-title=Languages]")[0].count(", ") == 49
    browser.open(world, "tree?find=lake1")
    browser.click(".matches .more")
    assert len(browser.all(".matches button")) == 91


def test_unfolding_a_large_tree_draws_what_is_in_sight(browser, world):
    browser.open(world)
    browser.click("button", "Unfold all")
    assert browser.one(".tree").rect["height"] > 544 * 22
    assert len(browser.texts(".tree .name")) < 150
    browser.run("scrollTo(0, 1e6)")
    browser.wait(lambda: browser.all("[data-first='540'] .name"))
    browser.run("dispatchEvent(new Event('beforeprint'))")
    assert len(set(browser.texts(".tree .name"))) == 544
