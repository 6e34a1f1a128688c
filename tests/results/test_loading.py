"""A result loads back as the object that was written."""

import pytest

import cldfasr
from cldfasr import EXAMPLE, InputError
from cldfasr.reconstruction.methods import METHODS


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.title)
def test_a_reconstruction(method, tmp_path):
    options = {"method": method.name, "coding": method.coding or "binary", "gold": "Latin"}
    result = cldfasr.reconstruct(EXAMPLE, **options)
    result.to_cldf(tmp_path / "one")
    loaded = cldfasr.load(tmp_path / "one")
    assert loaded == result != cldfasr.reconstruct(EXAMPLE, **options, exclude_concepts="eat")
    assert (loaded.states(), loaded.events()) == (result.states(), result.events())
    assert (loaded.evaluation, loaded.links()) == (result.evaluation, result.links())
    loaded.to_cldf(tmp_path / "two")
    for file in (tmp_path / "one").glob("*.csv"):
        assert (tmp_path / "two" / file.name).read_bytes() == file.read_bytes(), file.name


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("compute_distances", {}),
        ("compute_distances", {"measure": "ldnd", "query": "French"}),
        ("infer_tree", {"bootstrap": 3}),
    ],
)
def test_distances_and_trees(function, options, tmp_path):
    make = getattr(cldfasr, function)
    result = make(EXAMPLE, **options)
    result.to_cldf(tmp_path / "out")
    loaded = cldfasr.load(tmp_path / "out")
    assert type(loaded) is type(result)
    assert loaded == result != make(EXAMPLE, **options, exclude_languages="Latin")


def test_loans_and_root_forms_survive(data, tmp_path):
    result = cldfasr.reconstruct(data / "lexibank/iecor", clade="Indic")
    result.to_cldf(tmp_path / "out", report=False)
    loaded = cldfasr.load(tmp_path / "out")
    assert loaded == result and loaded.states() == result.states()
    assert cldfasr.reconstruct(tmp_path / "out").selected()[0].form == result.selected()[0].form


def test_what_is_no_result_is_refused(tmp_path):
    with pytest.raises(InputError, match=tmp_path.name):
        cldfasr.load(tmp_path)


def test_a_language_may_be_called_root(cases, tmp_path):
    (tmp_path / "words.csv").write_text((cases / "clean.csv").read_text().replace("Ama", "root"))
    result = cldfasr.reconstruct(tmp_path / "words.csv", gold="Hita")
    result.to_cldf(tmp_path / "out")
    assert cldfasr.load(tmp_path / "out") == result
