"""What other commands make of a sample: reconstructions, the report and the figure."""

import browser
import platformdirs
import pytest
from builders import clades

import cldfasr
from cldfasr.phylogeny.sampler import plan, runs

AGES = {"Latin": (2000, 2100), "root": (2100, 2600)}
FEW = {"languages": "Spanish,Portuguese,French,Occitan,Italian,Sicilian"}


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dated")
    return folder, cldfasr.sample_trees(cldfasr.EXAMPLE, folder, ages=AGES, generations=2400)


def test_the_figure_has_a_bar_for_each_uncertain_age(dated, command, tmp_path):
    folder, result = dated
    axes = cldfasr.plot("tree", result).axes[0]
    widths = sorted(bar[1, 0] - bar[0, 0] for bar in axes.collections[0].get_segments())
    spans = sorted(age.upper - age.lower for age in result.ages.values() if age.upper)
    assert len(spans) == 13 and widths == pytest.approx([x * widths[-1] / spans[-1] for x in spans])
    assert command("asr.plot", "tree", folder, "--output", tmp_path / "tree.svg")[0] == 0
    assert "Years before the present" in (tmp_path / "tree.svg").read_text()


def test_a_reconstruction_keeps_the_ages(dated, tmp_path):
    folder, trees = dated
    result = cldfasr.reconstruct(cldfasr.EXAMPLE, folder, method="sankoff")
    assert cldfasr.load(result.to_cldf(tmp_path, report=False)) == result
    assert result.ancestor("root").age.median == trees.ages["root"].median
    assert result.ancestor("root").age == pytest.approx(trees.ages["root"], abs=60)
    assert cldfasr.reconstruct(cldfasr.EXAMPLE, method="sankoff").ancestor("root").age is None


@pytest.mark.skipif(not browser.is_installed(), reason="Chromium is not installed")
def test_the_report_draws_them(dated, tmp_path):
    folder, trees = dated
    cldfasr.reconstruct(cldfasr.EXAMPLE, folder, method="sankoff").to_cldf(tmp_path)
    page = browser.Browser()
    try:
        page.open(tmp_path / "report.html", "network")
        said = f"{round(trees.ages['root'].median + 1e-6):,} years old (95%: 2,"
        assert len(page.all("rect.age")) == 13 and not page.messages()
        assert any(said in text for text in page.texts("svg title"))
    finally:
        page.driver.quit()


def test_one_command_samples_and_reconstructs(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "FIRST_TEST", 300)
    options = {"method": "ml", "max_trees": 30, **FEW}
    monkeypatch.setattr(runs, "TIME_LIMIT", 0)
    with pytest.raises(cldfasr.InputError, match="time limit"):
        cldfasr.reconstruct(cldfasr.EXAMPLE, "bayes", **options)
    assert list(platformdirs.user_cache_path("cldfasr").glob("parts/*/chains"))

    monkeypatch.setattr(runs, "TIME_LIMIT", 60)
    result = cldfasr.reconstruct(cldfasr.EXAMPLE, "bayes", **options)
    assert result.history.tree_count == 30 and "have converged" in result.notes[-1]
    assert frozenset(["Spanish", "Portuguese"]) in clades(result.history.tree)
    assert not list(platformdirs.user_cache_path("cldfasr").glob("parts/*/chains"))


@pytest.mark.parametrize("option", [{"outgroup": "Latin"}, {"rooting": "midpoint"}, {"burnin": 9}])
def test_options_of_other_trees_are_refused(option):
    with pytest.raises(cldfasr.InputError, match="has no effect"):
        cldfasr.reconstruct(cldfasr.EXAMPLE, "bayes", **option)
