import re

import dendropy
import pytest
from builders import clades, lexicon_of, read_csv
from hypothesis import given
from hypothesis import strategies as st

import cldfasr
from cldfasr.characters.exports import safe_names
from cldfasr.trees.source import read_trees

WORDS = {
    "big one": {"1": "a", "x; end;": "ab", "X[end": "b", "end": "b"},
    "2": {"1": "c", "x; end;": "d", "X[end": "", "end": "c"},
}
TAXA = ["L1", "x_end", "X_end_2", "Lend"]


def exported(tmp_path, **options):
    return cldfasr.export(lexicon_of(WORDS), tmp_path / "out", **options).path


def by_dendropy(path):
    matrix = dendropy.StandardCharacterMatrix.get(
        path=path, schema="nexus", preserve_underscores=True
    )
    sets = {name: sorted(s.character_indices) for name, s in matrix.character_subsets.items()}
    return {taxon.label: str(row) for taxon, row in matrix.items()}, sets


@given(st.lists(st.text() | st.sampled_from(["end", "END", "clade", "Clade", "clade_1", "1"])))
def test_names_are_plain_words_and_distinct(names):
    safe = safe_names(names)
    assert len({name.lower() for name in safe}) == len(names)
    for name in safe:
        assert re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,70}", name)
        assert not re.fullmatch(r"end|clade_\d+", name.lower())


def test_binary_nexus(tmp_path):
    rows, sets = by_dendropy(exported(tmp_path))
    assert rows == dict(zip(TAXA, ["1010", "1101", "01??", "0110"], strict=True))
    assert sets == {"big_one": [0, 1], "C2": [2, 3]}
    assert [row["Language_ID"] for row in read_csv(tmp_path / "out" / "taxa.csv")] == [*WORDS["2"]]


def test_ascertainment_columns_are_missing_where_the_concept_is(tmp_path):
    rows, sets = by_dendropy(exported(tmp_path, ascertainment=True))
    assert list(rows.values()) == ["010010", "011001", "001???", "001010"]
    assert sets == {"big_one": [0, 1, 2], "C2": [3, 4, 5]}
    key = read_csv(tmp_path / "out" / "characters.csv")
    assert [row["Cognateset_ID"] + row["Column"] for row in key] == ["a2", "b3", "c5", "d6"]


@pytest.mark.parametrize(
    ("format", "cells"),
    [
        ("nexus", [["10"], ["{01}1"], ["0?"], ["00"]]),
        ("phylip", [["10"], ["?1"], ["0?"], ["00"]]),
        ("bayestraits", [["1", "0"], ["01", "1"], ["0", "-"], ["0", "0"]]),
    ],
)
def test_multistate_cells(tmp_path, format, cells):
    lines = exported(tmp_path, format=format, coding="multistate").read_text().splitlines()
    assert [words[1:] for words in map(str.split, lines) if words[0] in TAXA] == cells


def test_too_many_states_are_never_dropped_unasked(tmp_path):
    words = {"c": {f"l{n}": [f"s{min(n, 33)}"] for n in range(36)}}
    with pytest.raises(cldfasr.InputError, match="--max-states"):
        cldfasr.export(lexicon_of(words), tmp_path / "out", coding="multistate")
    assert not (tmp_path / "out").exists()
    result = cldfasr.export(lexicon_of(words), tmp_path / "out", coding="multistate", max_states=2)
    cells = "".join(by_dendropy(result.path)[0].values())
    assert cells == "1" + "?" * 32 + "000" and "32 rarest" in result.notes[0]


def test_trees_go_with_the_matrix(tmp_path):
    exported(tmp_path, format="bayestraits", tree="(('1':1,end:1):1,'x; end;':2);")
    tree = read_trees(tmp_path / "out" / "trees.nex").trees[0].parse()
    assert clades(tree) == {frozenset(["L1", "Lend"]), frozenset(["L1", "Lend", "x_end"])}
    assert len((tmp_path / "out" / "matrix.txt").read_text().splitlines()) == 3


@pytest.mark.parametrize("options", [{}, {"ascertainment": True}, {"coding": "multistate"}])
def test_mrbayes_reads_nexus(tmp_path, program, options):
    path = exported(tmp_path, **options)
    assert "Successfully read matrix" in program("mb", path.name, folder=path.parent)


@pytest.mark.parametrize("format", ["nexus", "phylip"])
@pytest.mark.parametrize(
    ("coding", "kind", "model"), [("binary", "BIN", "JC2"), ("multistate", "MORPH", "MK")]
)
def test_iqtree_reads_the_matrix_and_we_read_its_tree(
    command, program, tmp_path, format, coding, kind, model
):
    folder = tmp_path / "out"
    code, out, _ = command(
        "asr.export", "--example", "--format", format, "--coding", coding, "--output", folder
    )
    assert code == 0
    matrix, columns = next(folder.glob("matrix.*")), re.search(r"(\d+) characters", out)[1]
    log = program("iqtree2", "-s", matrix, "-m", model, "-st", kind, "-fast")
    assert f"12 sequences with {columns} columns" in log
    tips = {"tree": f"{matrix}.treefile", "tip_map": folder / "taxa.csv"}
    assert len(cldfasr.reconstruct(cldfasr.EXAMPLE, **tips).languages) == 12
