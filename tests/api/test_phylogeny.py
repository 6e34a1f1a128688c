import json
import re
import shutil
import subprocess
import sys
import time

import dendropy
import numpy as np
import pycldf
import pytest
from builders import clades, lexicon_of, read_csv
from scipy.signal import lfilter

import cldfasr
from cldfasr.phylogeny import mrbayes
from cldfasr.phylogeny.convergence import Convergence, effective_size
from cldfasr.trees.newick import parse_newick
from cldfasr.trees.source import read_trees

needs_mrbayes = pytest.mark.skipif(not shutil.which("mb"), reason="MrBayes is not installed")

SHORT = {"engine": "mrbayes", "generations": 8000, "sample_every": 50, "chains": 1}
IBERIAN = frozenset(["Spanish", "Portuguese", "Galician"])
AGES = {"Latin": (2000, 2100), "Spanish,Portuguese,Galician": (900, 1200)}
GUIDE = "((French,Romanian)Odd,Spanish,(Italian,Sicilian),Sardinian);"


def model(folder, *arguments, **options):
    cldfasr.sample_trees(cldfasr.EXAMPLE, folder, *arguments, write_only=True, **options)
    text = (folder / "mrbayes" / "model.nex").read_text()
    taxa = [row["Language_ID"] for row in read_csv(folder / "mrbayes" / "taxa.csv")]
    found = re.findall(r"constraint (\w+) = ([\d ]+);", text)
    return text, {frozenset(taxa[int(n) - 1] for n in ids.split()): name for name, ids in found}


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dated")
    return folder, cldfasr.sample_trees(cldfasr.EXAMPLE, folder, ages=AGES, **SHORT)


def test_the_papers_settings_and_the_constraints(tmp_path):
    text, constraints = model(tmp_path, GUIDE)
    assert set(constraints) == {
        frozenset(["French", "Romanian"]),
        frozenset(["Italian", "Sicilian"]),
    }
    for setting in [
        *("ntax=6 ", "coding=noabsencesites", "rates=gamma", "clock:birthdeath", "sampleprob=0.2"),
        *("samplestrat=random", "clockvarpr=igr", "igrvarpr=exp(200)", "offsetexponential(0,1)"),
    ]:
        assert setting in text


def test_constraints_from_glottolog(data, tmp_path):
    glottolog = data / "glottolog" / "classification.nex"
    result = cldfasr.sample_trees(
        data / "bcd", tmp_path, glottolog, gold="OldChinese", write_only=True
    )
    numbers = [result.languages.index(id) + 1 for id in ("Taibei", "Xiamen", "Zhanping")]
    assert "= {} {} {};".format(*numbers) in (tmp_path / "mrbayes" / "model.nex").read_text()
    assert "OldChinese" not in result.languages


def test_ages_as_people_type_them(tmp_path):
    ages = tmp_path / "ages.csv"
    rows = ["My dates", "", "group;MIN AGE;max_age", "odd;1500;1600,5", "Latin;2000;2100"]
    ages.write_text("\ufeff" + "\r\n".join([*rows, "Spanish,Sicilian;1800;1800", "Root;2000;3000"]))
    text, constraints = model(tmp_path / "out", GUIDE, ages)
    assert f"{constraints[frozenset(['French', 'Romanian'])]} = uniform(1.500000,1.600500)" in text
    assert f"{constraints[frozenset(['Spanish', 'Italian', 'Sicilian'])]} = fixed(1.800000)" in text
    assert "treeagepr=uniform(2.000000,3.000000)" in text and "Latin" not in text


@pytest.mark.parametrize(
    ("ages", "message"),
    [
        ({"Latin": (2100, 2000)}, "the smaller first"),
        ({"Latin": (-50, 100)}, "before the present"),
        ({"Latin": (2.0, 2.2)}, "no separator in thousands"),
        ({"Latn": (100, 200)}, "Did you mean Latin"),
        ({"Latin": (2000, 2100), "Latin,French": (100, 200)}, "must be older than its descendant"),
        ({"Latin,French": (50, 90), "French,Italian": (50, 90)}, "overlaps"),
    ],
)
def test_impossible_ages_are_refused_before_anything_is_written(tmp_path, ages, message):
    with pytest.raises(cldfasr.InputError, match=message):
        model(tmp_path / "out", None, ages)
    assert not (tmp_path / "out").exists()


def test_without_mrbayes_it_says_how_to_install_it(command, tmp_path):
    words = ["asr.phylogeny", "--example", "--output", tmp_path / "out", "--mb", tmp_path / "mb"]
    code, _, error = command(*words)
    assert code == 1 and "apt install mrbayes" in error and not (tmp_path / "out").exists()


def test_a_failing_mrbayes_is_quoted(tmp_path):
    script = tmp_path / "fails.py"
    script.write_text("print('Error: out of memory'); raise SystemExit(3)")
    with pytest.raises(cldfasr.InputError, match=r"exit code 3.*out of memory"):
        cldfasr.sample_trees(cldfasr.EXAMPLE, tmp_path / "out", mb=f"{sys.executable} {script}")


def test_effective_size_of_an_autoregressive_chain():
    noise = np.random.default_rng(0).normal(size=50_000)
    for memory in (0, 0.5, 0.95):
        expected = len(noise) * (1 - memory) / (1 + memory)
        assert effective_size(lfilter([1], [1, -memory], noise)) == pytest.approx(
            expected, rel=0.15
        )


def test_each_check_of_convergence_can_fail_alone():
    one, other = parse_newick("((a,b),(c,d));"), parse_newick("((a,c),(b,d));")
    noise = np.random.default_rng(0).normal(size=(2, 1000))

    def passed(trees, trace):
        return [ok for ok, _ in Convergence.of(trees, {"x": trace, "fixed": 0 * trace}).checks()]

    assert passed([[one], [one]], noise) == [True, True, True]
    assert passed([[one], [other]], noise) == [False, True, True]
    assert passed([[one], [one]], noise[:, :50]) == [True, False, True]
    assert passed([[one], [one]], noise + np.array([[0], [2]])) == [True, True, False]


@needs_mrbayes
def test_a_real_run_gives_dated_trees_that_reconstruct_takes(dated):
    folder, result = dated
    assert pycldf.Dataset.from_metadata(result.metadata).validate()
    source = read_trees(folder)
    assert len(source.trees) == 100 and source.unit == "years"
    for tree in (text.parse() for text in source.trees):
        age = tree.depths().max() - tree.depths()
        assert IBERIAN in clades(tree) and 899 < age[tree.ancestor_of(IBERIAN)] < 1201
        assert 1999 < age[tree.ancestor_of(["Latin"])] < 2101
    assert cldfasr.reconstruct(cldfasr.EXAMPLE, folder).history.tree_count == 100
    assert json.loads(result.metadata.read_text())["prov:wasGeneratedBy"][0]["converged"] is False


@needs_mrbayes
def test_the_summary_and_its_support_are_dendropys(dated):
    folder, _ = dated
    trees = dendropy.TreeList()
    for run in (1, 2):
        path = folder / "mrbayes" / f"chain.run{run}.t"
        trees.read(path=path, schema="nexus", tree_offset=161 // 4, rooting="force-rooted")
    # Otherwise DendroPy passes over clades of all tips but one, as if there were no root.
    best = trees.maximum_product_of_split_support_tree(include_external_splits=True)
    shares = trees.split_distribution().split_frequencies
    best.encode_bipartitions()
    theirs = {
        frozenset(tip.taxon.label for tip in node.leaf_iter()): shares[
            node.bipartition.split_bitmask
        ]
        for node in best.internal_nodes()
    }
    ours = read_trees(folder).summary.parse()
    support = {row["ID"]: row["Support"] for row in read_csv(folder / "cldf" / "languages.csv")}
    found = {frozenset(ours.members(v)): float(support[ours.labels[v]]) for v in ours.inner}
    assert found == pytest.approx(theirs, abs=1e-4)


@needs_mrbayes
def test_the_diagnostics_are_mrbayess_own(dated, program, tmp_path):
    folder, result = dated
    work = shutil.copytree(folder / "mrbayes", tmp_path / "copy")
    (work / "sum.nex").write_text("#NEXUS\nbegin mrbayes;\nexecute model.nex;\nsumt;\nsump; end;\n")
    log = program("mb", "sum.nex", folder=work)
    deviation = float(re.search(r"deviation of split frequencies = ([\d.]+)", log)[1])
    assert result.convergence.split_deviation == pytest.approx(deviation, abs=1e-5)
    rows = [line.split("\t") for line in (work / "chain.pstat").read_text().splitlines()[2:]]
    assert len(rows) > 5
    for name, *_, mean_ess, psrf in rows:
        if name in result.convergence.ess:
            # MrBayes counts the first run's variance twice, which lowers its figure.
            assert -1e-4 < result.convergence.psrf[name] - float(psrf) < float(psrf) - 0.99
            assert 0.5 < result.convergence.ess[name] / (2 * float(mean_ess)) < 2


@needs_mrbayes
def test_written_here_run_elsewhere_and_read_later(command, program, tmp_path):
    words = ["asr.phylogeny", "--example", "--output", tmp_path, "--generations", 4000]
    assert "mb run.nex" in command(*words, "--write-only")[1]
    assert "no samples yet" in command(*words, "--read-only")[2]
    program("mb", "run.nex", folder=tmp_path / "mrbayes")
    code, out, _ = command(*words, "--read-only", "--mb", "absent")
    assert code == 0 and "After 4,000 generations the chains have NOT converged" in out
    assert len(read_trees(tmp_path).trees) == 2 * 7

    samples = (tmp_path / "mrbayes" / "chain.run1.t").read_bytes()
    assert "other data" in command(*words, "--exclude-languages", "French")[2]
    assert (tmp_path / "mrbayes" / "chain.run1.t").read_bytes() == samples


@needs_mrbayes
def test_a_killed_run_is_read_and_resumed(tmp_path):
    work, options = tmp_path / "mrbayes", {**SHORT, "ages": AGES, "generations": 10**8}
    cldfasr.sample_trees(cldfasr.EXAMPLE, tmp_path, write_only=True, **options)
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(["mb", "run.nex"], cwd=work, **quiet) as process:
        while process.poll() is None and not (work / "chain.ckp~").exists():
            time.sleep(0.01)
        time.sleep(0.2)
        process.kill()
    assert (
        cldfasr.sample_trees(cldfasr.EXAMPLE, tmp_path, read_only=True, **options).generations > 0
    )

    if (work / "chain.ckp").exists() and (work / "chain.ckp~").exists():
        (work / "chain.ckp").write_bytes((work / "chain.ckp").read_bytes()[:300])
    done = mrbayes.checkpoint(work)[0]
    before = (work / "chain.run1.p").read_text().splitlines()[2 : 2 + done // 50]
    result = cldfasr.sample_trees(
        cldfasr.EXAMPLE, tmp_path, **options | {"generations": done + 1000}
    )
    after = (work / "chain.run1.p").read_text().splitlines()[2:]
    assert done > 0 and after[: len(before)] == before
    assert [int(row.split()[0]) for row in after] == list(range(0, result.generations + 1, 50))


@needs_mrbayes
def test_names_cannot_break_the_nexus(tmp_path):
    names = ["a'; quit; end;", "[&R", "1", "clade_1", "北京", "上海", "root", "matrix"]
    words = {f"c{c}": {id: "xyz"[n // (c + 1) % 3] for n, id in enumerate(names)} for c in range(5)}
    ages = {"[&R": (100, 200), "1,clade_1": (300, 400)}
    result = cldfasr.sample_trees(
        lexicon_of(words), tmp_path, ages=ages, **SHORT | {"generations": 400}
    )
    assert pycldf.Dataset.from_metadata(result.metadata).validate()
    assert cldfasr.reconstruct(lexicon_of(words), tmp_path).languages == names


@needs_mrbayes
def test_the_root_stays_where_the_constraints_put_it_against_the_data(tmp_path):
    guide = "((French,Spanish),(Portuguese,Galician,Occitan,Romanian));"
    cldfasr.sample_trees(cldfasr.EXAMPLE, tmp_path, guide, **SHORT | {"sample_every": 10})
    for text in read_trees(tmp_path).trees:
        assert clades(parse_newick(guide)) <= clades(text.parse())


def test_the_age_of_a_language_left_out_is_said_to_be_unused(tmp_path):
    options = {"ages": {"Latin": (2000, 2200)}, "gold": "Latin", "write_only": True}
    notes = cldfasr.sample_trees(cldfasr.EXAMPLE, tmp_path / "out", **options).notes
    assert "Ages not used, as these are left out: Latin." in notes
