import csv
import io
import json
import shutil

import numpy as np
import pycldf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cldfasr
from cldfasr import EXAMPLE
from cldfasr.io.csv_text import csv_blocks
from cldfasr.io.origin import Origin, without_paths
from cldfasr.io.writer import Column, Writer, decimal_column, id_column

cells = st.text('a,"\r\n #é\t', max_size=3) | st.none() | st.integers() | st.floats()


@given(st.lists(st.tuples(cells, cells, st.text(max_size=3))), st.sampled_from([1, 700]))
def test_tables_are_what_the_csv_module_writes(rows, times):
    rows = rows * times
    csv.writer(expected := io.StringIO()).writerows(rows)
    first, second, third = ([row[n] for row in rows] for n in range(3))
    blocks = csv_blocks([iter(first), second, np.array(third, dtype=object)])
    assert b"".join(blocks) == expected.getvalue().encode()


def test_decimals_have_no_exponent_and_gaps_are_empty():
    assert decimal_column("x", [1e-12, None, 0.25], places=2).cells == ["0.00", "", "0.25"]
    assert decimal_column("x", np.array([np.nan, -3]), places=1).cells == ["", "-3.0"]


def test_references_become_foreign_keys_and_every_origin_is_credited(tmp_path):
    writer = Writer(tmp_path)
    values = [id_column(["#a"]), Column("Language_ID", ["#a"], "languageReference")]
    writer.table("x.csv", [*values, Column("Região", ["#a"], references="languages.csv")])
    writer.table("languages.csv", [Column("ID", ["#a"], "id"), Column("N", [""])], "LanguageTable")
    words = Origin("w", "w", bibliography="@book{a, year={1}}\n@book{b, year={2}}")
    theirs = "@book{b,  year={2}}\n@misc{A, year={3}}\n@misc{c, year={4}}"
    tree = Origin("t", "t", properties={"dc:license": "CC0"}, bibliography=theirs)
    dataset = pycldf.Dataset.from_metadata(writer.finish("Generic", "X", [words, tree], {}))
    keys = dataset["x.csv"].tableSchema.foreignKeys
    assert sorted(key.columnReference[0] for key in keys) == ["Language_ID", "Região"]
    assert [row["ID"] for row in dataset["languages.csv"]] == ["#a"]
    assert {x.id: x["year"] for x in dataset.sources} == {"a": "1", "b": "2", "A_2": "3", "c": "4"}
    assert dataset.properties["prov:wasDerivedFrom"][1]["dc:license"] == "CC0"


@pytest.fixture
def private(tmp_path):
    (folder := tmp_path / "my secret").mkdir()
    return folder


def test_folders_are_taken_out_of_text_and_nothing_else_is(private):
    plain = ["/a/ and /e/ merge", "he/she", "1/2", "https://example.org/tmp/x", "a / b", "/tmp/"]
    assert without_paths(plain) == plain
    texts = [f"{private}/a.csv and '{private}/b c.csv'", f"file://{private}/a", private / "a"]
    assert without_paths({"x": texts}) == {"x": ["a.csv and 'b c.csv'", "a", "a"]}
    url = "https://me:secret@example.org/a.nwk?key=secret"
    assert without_paths(f"{url} is short.", [Origin(url, "a")]) == "a.nwk is short."


def test_no_result_holds_a_local_path(private, tmp_path, command):
    words = shutil.copy(EXAMPLE, private)
    tree = "((Spanish:1,Portuguese:1):1,(French:1,it:1):1);\n"
    (private / "cut.nwk").write_text(tree * 2 + tree[:20])
    (private / "one.nwk").write_text(tree)
    (private / "map.csv").write_text("Taxon,Language_ID\nit,Italian\n")
    (private / "ages.csv").write_text("Group,Min_Age,Max_Age\nroot,1000,2000\n")
    cldfasr.PMIScores(about={"notes": [f"From {words}."]}).write(pmi := private / "pmi.json")
    mapped, out = ["--map", private / "map.csv"], tmp_path / "out"
    bayesian = ["--constraints", private / "one.nwk", "--ages", private / "ages.csv", *mapped]
    short = ["--generations", 4000, "--mb", shutil.which("mb")]
    runs = [
        ["asr.reconstruct", "--tree", private / "cut.nwk", *mapped],
        ["asr.export", "--tree", private / "cut.nwk", *mapped],
        ["asr.distances", "--pmi", pmi],
        ["asr.tree", "--pmi", pmi],
        ["asr.phylogeny", *bayesian, *(short if shutil.which("mb") else ["--write-only"])],
    ]
    for name, *options in runs:
        code, _, err = command(name, words, *options, "--output", out / name)
        assert code == 0, err
    for path in [pmi, *filter(lambda path: path.is_file(), out.rglob("*"))]:
        assert b"secret" not in path.read_bytes() and bytes(tmp_path) not in path.read_bytes(), path
    run = json.loads((out / "asr.reconstruct" / "cldf-metadata.json").read_text())
    assert "cut.nwk breaks off" in str(run["prov:wasGeneratedBy"])
