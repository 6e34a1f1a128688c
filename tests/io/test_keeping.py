"""A second run loses nothing that the user did to the first one's output, and opens nothing."""

import json
import os
import shutil
import stat
import sys
from pathlib import Path

import pycldf
import pytest
from builders import read_credits

import cldfasr
from cldfasr import EXAMPLE, InputError
from cldfasr.io.files import write_whole
from cldfasr.io.folder import replacing, write_into
from cldfasr.io.keeping import KeptFileWarning
from cldfasr.io.metadata import METADATA

pytestmark = pytest.mark.filterwarnings("error::cldfasr.io.keeping.KeptFileWarning")

RELEASED = Path(__file__).parents[1] / "formats" / "1"
NO_TITLE = ('"dc:title": "Ancestral words reconstructed from romance",', "")
MINE = {"dc:title": "Mine", "dc:bibliographicCitation": "Me. 2027.", "dc:license": "CC0"}


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: folder)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def run(out, method="frequency"):
    return cldfasr.reconstruct(EXAMPLE, method=method).to_cldf(out)


def write(out, files):
    with replacing(out) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)


def texts(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".cldfasr")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def describe(path):
    dataset = pycldf.Dataset.from_metadata(path)
    dataset.properties.update(MINE)
    dataset.add_table("mine.csv", "ID")
    dataset["mine.csv"].write([{"ID": "1"}])
    dataset.write_metadata()


def test_metadata_added_with_pycldf_outlive_every_run(out):
    describe(path := run(out))
    dataset = pycldf.Dataset.from_metadata(path)
    dataset["forms.csv", "Form"].common_props["dc:description"] = "As heard"
    dataset.add_provenance(wasDerivedFrom={"dc:title": "My notebooks"})
    dataset.write_metadata()
    for method in ("sankoff", "ml"):
        dataset = pycldf.Dataset.from_metadata(run(out, method))
        assert read_credits(out) == MINE and dataset.validate()
        assert dataset.properties["prov:wasGeneratedBy"][0]["method"] == method
        assert dataset.properties["prov:wasDerivedFrom"][-1]["dc:title"] == "My notebooks"
        assert dataset["forms.csv", "Form"].common_props["dc:description"] == "As heard"
        assert list(dataset["mine.csv"]) == [{"ID": "1"}]
        assert "<title>Mine" in (out / "report.html").read_text()


def test_metadata_edited_by_hand(out, command):
    metadata = json.loads(run(out).read_text())
    description = metadata["tables"][0]["tableSchema"]["columns"][-1].pop("dc:description")
    metadata["tables"][0]["dc:description"] = "Ours"
    (out / METADATA).write_text(json.dumps(metadata | {"keywords": ["é"]}), encoding="utf-8-sig")
    assert description not in (out / ".cldfasr").read_text()
    words = ["asr.tree", "--example", "--output", out]
    assert "Kept your metadata" in command(*words)[2]
    found = json.loads((out / METADATA).read_text())
    assert (found["keywords"], found["tables"][0]["dc:description"]) == (["é"], "Ours")
    assert description not in str(found) and not (out / "edited").exists()


def test_an_untouched_title_is_the_new_runs(out):
    run(out)
    cldfasr.compute_distances(EXAMPLE).to_cldf(out)
    assert read_credits(out)["dc:title"].startswith("Distances")


@pytest.mark.parametrize(
    "change",
    [('"dc:title"', '"dc:title",'), ('"decimal"', '"float"'), ('"frequency"', '"mine"'), NO_TITLE],
)
def test_edits_that_cannot_be_taken_over_are_kept_whole(out, change):
    path = run(out)
    clean = path.read_text()
    path.write_text(mine := clean.replace(*change))
    with pytest.warns(KeptFileWarning, match=METADATA):
        run(out)
    assert (path.read_text(), (out / "edited" / METADATA).read_text()) == (clean, mine)


def test_metadata_that_were_taken_over_stay_the_users(out):
    describe(run(out))
    run(out)
    with pytest.warns(KeptFileWarning):
        cldfasr.export(EXAMPLE, out)
    assert read_credits(out / "edited") == MINE


def test_each_changed_file_is_kept_once(out, command):
    write(out, {"a": "1", "b": "1", "gone": "1", "sub/c": "1", "sub/d": "1"})
    for name in ("a", "gone", "sub/c", "sub/own", "new"):
        (out / name).write_text("mine")
    (out / "empty").mkdir()
    second = {"a": "2", "b": "2", "new": "2", "sub/c": "2"}
    with pytest.warns(KeptFileWarning) as told:
        write(out, second)
    assert f"{out / 'edited'}: a, gone, sub/c" in str(told[0].message)
    kept = ["edited/a", "edited/gone", "edited/sub/c", "sub/own", "earlier/new"]
    write(out, second)
    assert texts(out) == second | dict.fromkeys(kept, "mine") and (out / "empty").is_dir()
    (out / "a").write_text("again")
    code, _, err = command("asr.export", "--example", "--output", out)
    assert code == 0 and f"Kept in {out / 'edited-2'}: a " in err
    assert (texts(out)["edited/a"], texts(out)["edited-2/a"]) == ("mine", "again")


def test_an_input_is_never_moved_out_of_the_way(out):
    write(out, {"a": "1"})
    (tree := out / "tree.nwk").write_text("mine")
    with pytest.raises(InputError, match="holds the input"), replacing(out, [str(tree)]) as staging:
        (staging / "tree.nwk").write_text("ours")
    assert texts(out) == {"a": "1", "tree.nwk": "mine"}


@pytest.mark.parametrize("is_described", [False, True])
def test_a_folder_of_the_first_release_loses_nothing(out, is_described):
    shutil.copytree(RELEASED / "tree", out)
    if is_described:
        describe(out / METADATA)
    before = texts(out)
    with pytest.warns(KeptFileWarning, match="earlier"):
        run(out)
    run(out, "sankoff")
    after = texts(out)
    assert all(text in (after.get(x), after.get(f"earlier/{x}")) for x, text in before.items())
    ours = {"dc:title": "Ancestral words reconstructed from romance"}
    assert read_credits(out) == (MINE if is_described else ours)
    assert ("mine.csv" in after[METADATA]) == is_described


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_nothing_private_is_ever_open(out):
    write(out, {"a": "1", "b": "1"})
    (out / "own").mkdir()
    (out / "own" / "notes").touch()
    modes = {".": 0o750, "a": 0o600, "b": 0o664, "own": 0o500, "own/notes": 0o400}
    for name, bits in modes.items():
        (out / name).chmod(bits)
    if os.getuid() == 0:
        os.chown(out / "b", 12, 34)
    owner = (out / "b").stat()[4:6]
    with replacing(out) as staging:
        assert mode(staging.parent) == 0o700
        for name in "abc":
            (staging / name).write_text("2")
    write_into(out, "a", b"3")
    write_into(out, "d", b"3")
    assert {x: mode(out / x) for x in [*modes, "c", "d"]} == modes | {"c": 0o600, "d": 0o600}
    assert (out / "b").stat()[4:6] == owner and list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("stray", [".DS_Store", "Thumbs.db", "desktop.ini", "._x"])
def test_a_stray_file_does_not_make_a_folder_anothers(out, stray):
    out.mkdir()
    (out / stray).write_text("x")
    write(out, {"a": "1"})
    assert texts(out) == {stray: "x", "a": "1"}


def test_a_file_written_later_is_the_results(out):
    write(out, {"a": "1"})
    write_into(out, "report.html", b"1")
    write_into(out, "report.html", b"2").write_text("mine")
    with pytest.warns(KeptFileWarning):
        write_into(out, "report.html", b"3")
    assert (out / "report.html").read_text() == "3"
    write(out, {"a": "2"})
    assert texts(out) == {"a": "2", "report.edited.html": "mine"}


def test_a_single_file_is_replaced_only_if_it_is_as_we_wrote_it(tmp_path):
    (path := tmp_path / "a.svg").write_text("drawn by hand")
    path.chmod(0o600)
    with pytest.warns(KeptFileWarning, match=r"a\.earlier\.svg"):
        write_whole(path, b"1")
    write_whole(path, b"2")
    for text in ("red", "blue"):
        path.write_text(text)
        with pytest.warns(KeptFileWarning):
            write_whole(path, b"3")
    kept = {"a.earlier.svg": "drawn by hand", "a.edited.svg": "red", "a.edited-2.svg": "blue"}
    assert texts(tmp_path) == kept | {"a.svg": "3"}
    assert {mode(path) for path in tmp_path.iterdir()} == {0o600}


def test_edited_pmi_scores_are_kept(tmp_path):
    cldfasr.PMIScores().write(path := tmp_path / "pmi.json")
    path.write_text(mine := json.dumps(json.loads(path.read_text()) | {"gap_open": -9}))
    with pytest.warns(KeptFileWarning):
        cldfasr.PMIScores().write(path)
    assert (tmp_path / "pmi.edited.json").read_text() == mine


def test_mrbayess_folder_keeps_edits_and_samples_without_a_checkpoint(out):
    cldfasr.sample_trees(EXAMPLE, out, write_only=True)
    cldfasr.sample_trees(EXAMPLE, out, write_only=True, seed=3)
    for name in ("run.nex", "chain.run1.t"):
        (out / "mrbayes" / name).write_text("mine")
    with pytest.warns(KeptFileWarning), pytest.raises(InputError, match="stopped early"):
        cldfasr.sample_trees(EXAMPLE, out, mb=f"'{sys.executable}' -c pass")
    (out / "mrbayes" / "model.nex").write_text("mine")
    with pytest.warns(KeptFileWarning):
        cldfasr.sample_trees(EXAMPLE, out, write_only=True)
    kept = {name for name, text in texts(out / "mrbayes").items() if text == "mine"}
    assert kept == {"run.edited.nex", "earlier/chain.run1.t", "edited/model.nex"}
