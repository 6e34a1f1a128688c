"""Results that can be kept in git, and published."""

import json
from pathlib import Path

import pycldf
import pytest
from builders import read_credits, read_csv
from hypothesis import given
from hypothesis import strategies as st

import cldfasr
from cldfasr.io.row_ids import row_ids

pytestmark = pytest.mark.filterwarnings("error::cldfasr.io.keeping.KeptFileWarning")

GIVEN = ["--title", "My <words>", "--citation", "Me. 2027. *Words*.", "--license", "CC0-1.0"]
STORED = {
    "dc:title": "My <words>",
    "dc:bibliographicCitation": "Me. 2027. *Words*.",
    "dc:license": "CC0-1.0",
}


def lines(folder):
    return {(x.name, line) for x in folder.glob("*.csv") for line in x.read_text().splitlines()}


def test_a_new_word_in_a_new_set_changes_only_rows_about_it(cases, tmp_path):
    rows = read_csv(cases / "clean.csv")
    added = rows[0] | {"Form": "zzz", "Cognate_Set": "0new"}
    for name, words in [("old", rows), ("new", [added, *rows])]:
        result = cldfasr.reconstruct(words, cases / "tree.nwk", "sankoff")
        result.to_cldf(tmp_path / name, report=False)
    changed = lines(tmp_path / "old") ^ lines(tmp_path / "new")
    assert 3 <= len(changed) < 15
    assert all(",hand," in line or ",0new," in line for _, line in changed)
    assert pycldf.Dataset.from_metadata(tmp_path / "new" / "cldf-metadata.json").validate()


def test_distances_keep_their_ids_without_a_language(tmp_path):
    for name, left_out in [("old", None), ("new", "Latin")]:
        found = cldfasr.compute_distances(cldfasr.EXAMPLE, "cognate", exclude_languages=left_out)
        found.to_cldf(tmp_path / name)
    assert lines(tmp_path / "new") < lines(tmp_path / "old")


@given(st.lists(st.sampled_from("abcdefgh"), max_size=30))
def test_ids_are_distinct_and_free(texts):
    ids = row_ids(texts)
    assert len(set(ids)) == len(texts) and all(len(id) == 11 and id.isdecimal() for id in ids)
    others = row_ids(texts, taken=ids[:1])
    assert len(set(others) - set(ids[:1])) == len(texts)
    assert all(a == b for text, a, b in zip(texts, ids, others, strict=True) if text != texts[0])
    # With few digits, different texts meet too.
    assert len(set(row_ids(texts, digits=2))) == len(texts)


@pytest.mark.parametrize(
    "run",
    [
        ["asr.reconstruct", "--example", "--method", "frequency"],
        ["asr.tree", "--example", "--method", "nj", "--measure", "cognate"],
        ["asr.distances", "--example", "--measure", "cognate"],
    ],
    ids=lambda run: run[0],
)
def test_credits_reach_metadata_readme_and_report_and_outlive_runs(command, tmp_path, run):
    run = [*run, "--output", tmp_path]
    for words in (GIVEN, [], ["--exclude-concepts", "eat"]):
        assert command(*run, *words)[0] == 0
        assert read_credits(tmp_path) == STORED and cldfasr.load(tmp_path).run.title == "My <words>"
        readme = (tmp_path / "README.md").read_text()
        assert readme.startswith(r"# My \<words\>") and r"\*Words\*" in readme and "CC0" in readme
        assert f"| forms.csv | {len(read_csv(tmp_path / 'forms.csv'))} |" in readme
        for report in tmp_path.glob("report.html"):
            page = report.read_text()
            assert "<h1>My &lt;words&gt;" in page and "Cite as: Me. 2027" in page
    assert command(*run, "--title", "Other", "--citation", "")[0] == 0
    assert read_credits(tmp_path) == {"dc:title": "Other", "dc:license": "CC0-1.0"}
    assert command(*run, "--title", "")[0] == 0
    assert read_credits(tmp_path)["dc:title"].endswith(" romance")


def test_the_users_own_readme_stays(tmp_path):
    result = cldfasr.reconstruct(cldfasr.EXAMPLE, method="frequency")
    result.to_cldf(tmp_path, report=False)
    manifest = json.loads((tmp_path / ".cldfasr").read_text())
    del manifest["files"]["README.md"]  # as in a folder from before there was one
    (tmp_path / ".cldfasr").write_text(json.dumps(manifest))
    (tmp_path / "README.md").write_text("mine")
    result.to_cldf(tmp_path, report=False)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_the_citation_file_names_this_version():
    text = (Path(__file__).parents[2] / "CITATION.cff").read_text()
    assert f"\nversion: {cldfasr.__version__}\n" in text
