"""The tabs of proto-forms, in Chromium."""

import browser as chromium
import pytest
from sound_laws import NEWICK, family

import cldfasr

MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    if not chromium.is_installed():
        pytest.skip("chromium and chromedriver are not installed")
    rows, laws = family(0, sets=120)
    rows = [x | {"Concept": x["Concept"] + MARKUP} for x in rows]
    result = cldfasr.protoforms(rows, NEWICK, "sankoff", gold="Proto")
    folder = result.to_cldf(tmp_path_factory.mktemp("laws")).parent
    browser = chromium.Browser()
    yield browser, folder / "report.html", rows, laws
    assert browser.messages() == []
    browser.driver.quit()


def test_a_form_stands_above_its_aligned_reflexes(page):
    browser, report, rows, _ = page
    browser.open(report, "protoforms")
    browser.click("button.opener")
    assert MARKUP in browser.texts(".proto-set h3")[0] and not browser.all("main img")
    assert browser.texts(".proto-set tr.proto .sound") == rows[0]["Segments"].split()
    assert len(browser.all(".proto-set tr")) > 1


def test_a_change_leads_to_its_examples(page):
    browser, report, _, laws = page
    old, new, context = laws["A"]
    browser.open(report, "sound-changes")
    browser.click("button.opener", f"*{old} > {new}" + f" / {context}" * bool(context))
    assert len(browser.all(".proto-set")) > 2 and set(browser.texts(".sound.shown")) == {new}


def test_a_correspondence_leads_to_its_examples(page):
    browser, report, *_ = page
    browser.open(report, "correspondences")
    reflex = browser.texts("button.opener")[0]
    browser.click("button.opener")
    assert set(browser.texts(".sound.shown")) == {reflex}
    shown, address = browser.texts(".proto-set h3"), browser.driver.current_url
    browser.open(report, address.partition("#")[2])
    assert browser.texts(".proto-set h3") == shown


def test_the_stored_result_gives_the_same_report(page):
    report = page[1]
    again = cldfasr.write_report(report.parent, report.parent.with_name("again.html"))
    assert again.read_bytes() == report.read_bytes()
