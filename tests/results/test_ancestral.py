import json
import sqlite3
import subprocess
import sys

import pycldf
import pytest
from builders import read_csv

from cldfasr import EXAMPLE, InputError, reconstruct
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.io.folder import replacing

AWKWARD = ["Old Norse", "Old_Norse", "K'iche' (x, y)", "root", "NA", "#1", "Provençal"]


def cldf(*words):
    done = subprocess.run([sys.executable, "-m", "pycldf", *words], capture_output=True, text=True)
    assert (done.returncode, "WARNING" in done.stderr) == (0, False), done.stderr


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return reconstruct(EXAMPLE, gold="Latin").to_cldf(tmp_path_factory.mktemp("result"))


def test_validate_and_createdb(written, tmp_path):
    cldf("validate", written)
    cldf("createdb", written, tmp_path / "db")
    query = 'select count(*) from "states.csv" where cldf_languageReference = "root" and Selected'
    assert sqlite3.connect(tmp_path / "db").execute(query).fetchone()[0] >= 60


def test_lingpy_loads_sets_and_ancestors(written):
    wordlist = lingpy.Wordlist.from_cldf(
        written, columns=("language_id", "concept_name", "form", "cogid")
    )
    (root,), (french,) = (wordlist.get_dict(col=name)["night"] for name in ("root", "French"))
    assert wordlist[root, "cogid"] == wordlist[french, "cogid"] > 0
    assert lingpy.Wordlist.from_cldf(written)[root, "cognacy"] == "nox"


def test_cldfviz_draws_the_tree(written, command, tmp_path):
    assert (
        command("cldfviz.tree", "--tree-dataset", written, "--output", tmp_path / "t.svg")[0] == 0
    )
    assert "Sardinian" in (tmp_path / "t.svg").read_text()


def test_the_same_input_gives_the_same_bytes(written, tmp_path):
    words = [sys.executable, "-m", "cldfbench", "asr.reconstruct", "--example", "--workers", "1"]
    subprocess.run([*words, "--output", tmp_path], check=True, capture_output=True)
    assert files(tmp_path) == files(written.parent)


def test_provenance_without_local_paths(written):
    metadata = json.loads(written.read_text())
    (run,) = metadata["prov:wasGeneratedBy"]
    assert (run["format"], run["options"]) == (2, {"gold": "Latin", "seed": 0})
    assert len(metadata["prov:wasDerivedFrom"][0]["sha256"]) == 64
    assert str(EXAMPLE.parent) not in written.read_text()


def test_a_result_is_input_again_without_its_ancestors(written):
    again = reconstruct(written, method="ml")
    first = reconstruct(EXAMPLE, exclude_languages="Latin", tree=written.parent, method="ml")
    assert len(again.languages) == 12
    assert again.states() == first.states()


def test_awkward_names_stay_valid(tmp_path):
    rows = [
        f"{name}\tc{c}\tform\t{(i + c) % 3 + 1}" for i, name in enumerate(AWKWARD) for c in range(3)
    ]
    (tmp_path / "in.tsv").write_text("\n".join(["DOCULECT\tCONCEPT\tIPA\tCOGID", *rows]))
    cldf("validate", reconstruct(tmp_path / "in.tsv", method="sankoff").to_cldf(tmp_path / "out"))
    languages = read_csv(tmp_path / "out/languages.csv")
    assert [row["Name"] for row in languages if row["Is_Reconstructed"] == "false"] == AWKWARD
    assert [row["ID"] for row in languages if not row["Parent_ID"]] == ["root"]
    assert {row["Probability"] for row in read_csv(tmp_path / "out/states.csv")} == {""}


def test_a_root_form_is_preferred_to_a_reflex(tmp_path):
    dataset = pycldf.Wordlist.in_dir(tmp_path / "in")
    dataset.add_component("CognateTable")
    dataset.add_component("CognatesetTable", "Root_Form")
    words = [(f"{language}{c}", language, c) for language in "AB" for c in "12"]
    dataset.write(
        FormTable=[
            {"ID": i, "Language_ID": a, "Parameter_ID": c, "Form": "w"} for i, a, c in words
        ],
        CognateTable=[{"ID": i, "Form_ID": i, "Cognateset_ID": c} for i, _, c in words],
        CognatesetTable=[{"ID": "1", "Root_Form": "*wa"}, {"ID": "2"}],
    )
    reconstruct(dataset).to_cldf(tmp_path / "out")
    forms = read_csv(tmp_path / "out/forms.csv")[4:]
    assert [(f["Form"], f["Form_Type"], f["Reflex_ID"]) for f in forms] == [
        ("*wa", "root", ""),
        ("w", "reflex", "A2"),
    ]


@pytest.mark.parametrize("name", ["bcd", "lexibank/liusinitic"])
def test_published_data_keeps_its_sources(data, tmp_path, name):
    metadata = reconstruct(data / name, method="frequency").to_cldf(tmp_path)
    cldf("validate", metadata)
    assert read_csv(tmp_path / "forms.csv")[0]["Source"]
    assert "creativecommons" in json.loads(metadata.read_text())["dc:license"]


def test_only_our_own_files_are_replaced(tmp_path):
    out = tmp_path / "out"
    with replacing(out) as staging:
        (staging / "old.csv").write_text("old")
    (out / "notes.txt").write_text("mine")
    before = files(out)
    with pytest.raises(KeyboardInterrupt), replacing(out) as staging:
        (staging / "new.csv").write_text("half")
        raise KeyboardInterrupt
    assert (files(out), list(tmp_path.iterdir())) == (before, [out])
    with pytest.raises(InputError, match="holds the input"), replacing(out, [str(out / "old.csv")]):
        pass
    with replacing(out) as staging:
        (staging / "new.csv").write_text("new")
    assert set(files(out)) == {".cldfasr", "new.csv", "notes.txt"}
    with pytest.raises(InputError, match="did not write"), replacing(tmp_path):
        pass
