"""Files as earlier releases wrote them, a folder for each format version. Never rewrite them."""

import json
import shutil
from pathlib import Path

import pytest
from builders import read_csv

import cldfasr
from cldfasr.alignment import pmi_file
from cldfasr.io import writer as cldf

VERSIONS = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())
each_version = pytest.mark.parametrize("stored", VERSIONS, ids=lambda path: path.name)


def test_the_current_formats_have_fixtures():
    assert int(VERSIONS[-1].name) == max(cldf.FORMAT_VERSION, pmi_file.FORMAT_VERSION)


@each_version
def test_a_reconstruction_opens(stored, tmp_path):
    folder = stored / "reconstruction"
    assert cldfasr.write_report(folder, tmp_path / "report.html").stat().st_size
    assert cldfasr.plot("concept", folder, concept="eat").axes
    loaded = cldfasr.load(folder)
    states = [state for node in loaded.ancestors for state in loaded.states(node.id)]
    assert sorted((x.node, x.cognateset, x.selected) for x in states) == sorted(
        (row["Language_ID"], row["Cognateset_ID"], row["Selected"] == "true")
        for row in read_csv(folder / "states.csv")
    )
    assert len(loaded.events()) == len(read_csv(folder / "events.csv"))
    again = cldfasr.reconstruct(folder)
    rows = read_csv(folder / "languages.csv")
    assert {node.id for node in again.ancestors} == {
        row["ID"] for row in rows if row["Is_Reconstructed"] == "true"
    }


@each_version
def test_a_tree_and_its_distances_open(stored, tmp_path):
    folder = stored / "tree"
    distances = cldfasr.Distances.read(folder)
    for row in read_csv(folder / "distances.csv"):
        assert distances[row["Language_A_ID"], row["Language_B_ID"]] == float(row["Distance"])
    assert len(cldfasr.infer_tree(folder).languages) == 5
    assert cldfasr.reconstruct(cldfasr.EXAMPLE, folder).history.tree_count == 2
    assert cldfasr.write_report(folder, tmp_path / "report.html").stat().st_size


@each_version
def test_pmi_parameters_open(stored):
    content = json.loads((stored / "pmi.json").read_text())
    parameters = pmi_file.read_parameters(stored / "pmi.json")
    assert parameters.matrix.tolist() == list(content["scores"].values())


@pytest.mark.parametrize("stored", VERSIONS[1:], ids=lambda path: path.name)
def test_proto_forms_and_dated_trees_open(stored):
    forms = cldfasr.load(stored / "protoforms").protoforms
    rows = read_csv(stored / "protoforms" / "protoforms.csv")
    best = [
        x["Segments"] for x in rows if (x["Language_ID"], x["Cognateset_ID"]) == ("root", "luna")
    ]
    assert [form.segments for form in forms.of("luna")] == best != []
    ages = {
        row["ID"]: float(row["Age"]) for row in read_csv(stored / "phylogeny" / "node_ages.csv")
    }
    assert cldfasr.load(stored / "phylogeny").ages["root"][0] == pytest.approx(ages["root"])


def test_a_later_format_is_refused(tmp_path):
    folder = shutil.copytree(VERSIONS[-1] / "tree", tmp_path / "tree")
    metadata = json.loads((folder / cldf.METADATA).read_text())
    metadata["prov:wasGeneratedBy"][0]["format"] += 1
    (folder / cldf.METADATA).write_text(json.dumps(metadata))
    for read in (cldfasr.Distances.read, cldfasr.write_report):
        with pytest.raises(cldfasr.InputError, match="later release"):
            read(folder)
