import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import commonnexus
import dendropy
import pycldf
import pytest
from Bio.Nexus import Nexus
from builders import clades, lexicon_of, read_csv
from hypothesis import given
from hypothesis import strategies as st

import cldfasr
from cldfasr.characters.exports import safe_names
from cldfasr.phylogeny.mrbayes_model import block
from cldfasr.trees.newick import parse_newick
from cldfasr.trees.source import read_trees

WORDS = {
    "big one": {"1": "a", "x; end;": "ab", "X[end": "b", "end": "b"},
    "2": {"1": "c", "x; end;": "d", "X[end": "", "end": "c"},
}
TAXA = ["L1", "x_end", "X_end_2", "Lend"]
BEAST = Path("/usr/share/beast2-mcmc")


@pytest.fixture
def phylip(tmp_path):
    """Run one of PHYLIP's programs on a strict file. Its tree comes with the languages' IDs."""
    if not shutil.which("phylip"):
        pytest.skip("PHYLIP is not installed")

    def run(name, path):
        shutil.copy(path, tmp_path / "infile")
        subprocess.run(["phylip", name], input=b"Y\n", cwd=tmp_path, check=True, timeout=20)
        tree = parse_newick((tmp_path / "outtree").read_text().replace("\n", ""))
        ids = {
            row["Taxon"]: row["Language_ID"] for row in read_csv(path.parent / "taxa-strict.csv")
        }
        return replace(tree, labels=[ids.get(label, "") for label in tree.labels])

    return run


def exported(tmp_path, **options):
    return cldfasr.export(lexicon_of(WORDS), tmp_path / "out", **options).path


def by_mrbayes(program, path, command):
    commands = ["set autoclose=yes seed=1 swapseed=1", f"execute {path.name}", command]
    path.with_name("run.nex").write_text("#NEXUS\n" + block(commands))
    return program("mb", "run.nex", folder=path.parent)


def by_dendropy(path):
    matrix = dendropy.StandardCharacterMatrix.get(
        path=path, schema="nexus", preserve_underscores=True
    )
    sets = {name: sorted(s.character_indices) for name, s in matrix.character_subsets.items()}
    return {taxon.label: str(row) for taxon, row in matrix.items()}, sets


AWKWARD = ["end", "END", "clade", "Clade", "clade_1", "1", "clade_1234x", "endblock_of", "1" * 70]


@given(st.lists(st.text() | st.sampled_from(AWKWARD)), st.sampled_from([10, 60]))
def test_names_are_plain_words_and_distinct(names, longest):
    safe = safe_names(names, longest=longest)
    assert len({name.lower() for name in safe}) == len(names)
    for name in safe:
        assert re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) and len(name) <= longest
        assert not re.fullmatch(r"end|clade_\d+", name.lower())


def test_binary_nexus(tmp_path):
    rows, sets = by_dendropy(exported(tmp_path))
    assert rows == dict(zip(TAXA, ["1010", "1101", "01??", "0110"], strict=True))
    assert sets == {"big_one": [0, 1], "C2": [2, 3]}
    assert [row["Language_ID"] for row in read_csv(tmp_path / "out" / "taxa.csv")] == [*WORDS["2"]]


def test_a_strict_reader_takes_the_standard_file(tmp_path):
    found = Nexus.Nexus(exported(tmp_path).with_name("matrix-standard.nex"))
    assert [str(row) for row in found.matrix.values()] == ["1010", "1101", "01??", "0110"]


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


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ({}, "Restriction Noabsencesites"),
        ({"ascertainment": True}, "Restriction Noabsencesites"),
        ({"coding": "multistate"}, "Standard Variable"),
    ],
)
def test_mrbayes_chooses_the_model_for_cognates(tmp_path, program, options, model):
    log = by_mrbayes(program, exported(tmp_path, **options), "showmodel")
    assert re.findall(r"(?:Datatype|Coding) += (\w+)", log) == model.split()


def test_mrbayes_samples_as_from_a_plain_restriction_matrix(tmp_path, program):
    ours = cldfasr.export(cldfasr.EXAMPLE, tmp_path / "out").path
    standard = ours.with_name("matrix-standard.nex")
    plain = tmp_path / "plain.nex"
    plain.write_text(standard.read_text().replace('standard symbols="01"', "restriction"))
    samples = []
    for path in (ours, plain, standard):
        by_mrbayes(program, path, "mcmc ngen=200 samplefreq=50 nruns=1 nchains=1")
        samples.append(Path(f"{path}.p").read_text().splitlines()[1:])
    assert samples[0] == samples[1] != samples[2]


def test_beast_reads_states_and_concepts(tmp_path, program):
    if not (BEAST / "BEAST.base.jar").exists() or not shutil.which("javac"):
        pytest.skip("BEAST 2 or a JDK is not installed")
    binary = exported(tmp_path / "a", ascertainment=True)
    multistate = exported(tmp_path / "b", coding="multistate")
    files = [binary.with_name("matrix-beast.nex"), binary, multistate]
    jars = f"{BEAST}/*:/usr/share/java/antlr4-runtime.jar:/usr/share/java/commons-math3.jar"
    reader = Path(__file__).with_name("ReadWithBeast.java")
    log = program("java", f"-Duser.home={tmp_path}", "-cp", jars, reader, *files)
    assert re.findall("READ (.*)", log) == [
        "binary, 2 parts: 0 1 0 0 1 0, 0 1 1 0 0 1, 0 0 1 01 01 01, 0 0 1 0 1 0",
        "standard, 2 parts: 0 1 0 0 1 0, 0 1 1 0 0 1, 0 0 1 01 01 01, 0 0 1 0 1 0",
        "standard, 2 parts: 1 0, 01 1, 0 01, 0 0",
    ]


def test_phylip_itself_reads_long_names_from_the_strict_file(tmp_path, phylip):
    names = ["Old High German", "Old High Saxon", "Old High Sax", "Võro", "x"]
    words = {c: dict(zip(names, "aabbb", strict=True)) for c in "cd"}
    result = cldfasr.export(lexicon_of(words), tmp_path / "out", "phylip")
    assert "matrix-strict.phy" in result.notes[0]
    tree = phylip("pars", tmp_path / "out" / "matrix-strict.phy")
    assert {frozenset(names[:2]), frozenset(names[2:])} & clades(tree)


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


def test_strict_distances_have_no_gaps_and_short_names(tmp_path, phylip):
    words = {"Old High German": "hant", "Old High Saxon": "hand", "Võro": "kasi", "Finnish": "kesi"}
    rows = [f"{name},c{c},{form}" for name, form in words.items() for c in range(12)]
    rows += [f"Apart,d{c},ka" for c in range(12)]
    (tmp_path / "in.csv").write_text("\n".join(["Language,Concept,Form", *rows]))
    distances = cldfasr.compute_distances(tmp_path / "in.csv", "ldn", min_shared=5)
    out = distances.to_cldf(tmp_path / "out", ["phylip", "nexus"]).parent
    assert pycldf.Dataset.from_metadata(out / "cldf-metadata.json").validate()
    tree, names = phylip("neighbor", out / "distances-strict.phy"), list(words)
    assert set(tree.tip_labels) == set(names)
    assert {frozenset(names[:2]), frozenset(names[2:])} & clades(tree)
    # SplitsTree's reader takes nothing but numbers.
    strict = commonnexus.Nexus.from_file(out / "distances-strict.nex").DISTANCES.get_matrix()
    assert {(a, b): float(x) for a, row in strict.items() for b, x in row.items()} == pytest.approx(
        {(a, b): distances[a, b] for a in names for b in names}
    )
