import json
import shutil

import dendropy
import numpy as np
import pycldf
import pytest
from builders import clades, lexicon_of, read_csv

import cldfasr
from cldfasr._util import parallel, progress
from cldfasr.phylogeny.sampler import plan, runs, tour
from cldfasr.trees.dates import node_ages
from cldfasr.trees.newick import format_newick, parse_newick

AGES = {"Latin": (2000, 2100), "Spanish,Portuguese,Galician": (900, 1200), "root": (2100, 2600)}
SHORT = {"generations": 2400, "ages": AGES}


@pytest.fixture(autouse=True)
def short_warm_up(monkeypatch):
    monkeypatch.setattr(plan, "WARM_UP", 40)
    monkeypatch.setattr(runs, "WARM_UP", 40)


def sampled(folder, source=cldfasr.EXAMPLE, **options):
    return cldfasr.sample_trees(source, folder, **SHORT | options)


def trees(result):
    return [result.newick, *map(format_newick, result.trees.sample)]


def test_by_default_it_runs_until_it_converges_and_needs_no_mrbayes(command, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "ages.csv").write_text("Group,Min_Age,Max_Age\nroot,1800,2200\n")
    words = [
        "asr.phylogeny",
        "--example",
        "--ages",
        tmp_path / "ages.csv",
        "--output",
        tmp_path / "x",
    ]
    code, out, _ = command(*words)
    result = cldfasr.load(tmp_path / "x")
    assert code == 0 and "have converged" in out and result.convergence.converged
    assert f"The root is {result.ages['root'].median:,.0f} years old" in out
    assert frozenset(["Spanish", "Portuguese", "Galician"]) in clades(result.trees.summary)
    assert command(*words)[1] == out and cldfasr.load(tmp_path / "x") == result


def test_the_result_has_ages_and_reads_back_and_reconstructs(tmp_path):
    result = sampled(tmp_path)
    assert pycldf.Dataset.from_metadata(result.metadata).validate()
    assert cldfasr.load(tmp_path) == result and result.generations == 2400
    assert not result.convergence.converged
    summary, ages = result.trees.summary, result.ages
    median = [ages[node.id].median for node in result.trees.nodes]
    assert ages["root"].median - summary.depths() == pytest.approx(median)
    assert 2000 <= ages["Latin"].lower < ages["Latin"].median < ages["Latin"].upper <= 2100
    assert ages["French"] == (0, 0, 0) and (summary.length >= 0).all()
    assert cldfasr.reconstruct(cldfasr.EXAMPLE, tmp_path).history.tree_count == 100


def test_the_trace_is_a_table_that_matches_the_trees(tmp_path):
    result = sampled(tmp_path, sample_every=60, burnin=30, max_trees=None)
    runs = [np.genfromtxt(tmp_path / "chains" / f"run{n}.log", names=True) for n in (1, 2)]
    assert runs[0]["Gen"].tolist() == list(range(60, 2401, 60))
    heights = [tree.depths().max() for tree in result.trees.sample]
    assert heights == pytest.approx([*runs[0]["root_age"][30:], *runs[1]["root_age"][30:]])
    assert runs[0]["LnL"].tolist() != runs[1]["LnL"].tolist()
    tracked = dendropy.TreeList.get(path=tmp_path / "cldf" / "sample.nwk", schema="newick")
    assert len(tracked) == 20


def test_the_diagnostics_are_those_of_the_trees(tmp_path):
    from cldfasr.phylogeny.convergence import Convergence

    result = sampled(tmp_path, max_trees=None)
    halves = result.trees.sample[:75], result.trees.sample[75:]
    assert 0 < result.convergence.split_deviation == Convergence.of(halves, {}).split_deviation


def test_workers_stops_and_the_order_of_rows_change_no_tree(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "MOST_SAMPLES", 30)
    expected = sampled(tmp_path / "plain", workers=1)
    assert len(expected.trees.sample) == 2 * 19  # every fourth of 100, after the burn-in
    assert trees(sampled(tmp_path / "seed", seed=1)) != trees(expected)

    advanced = plan.Plan.advanced

    def interrupted(self, cycles, chain):
        if cycles.stop > 0:
            raise KeyboardInterrupt
        return advanced(self, cycles, chain)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(plan.Plan, "advanced", interrupted)
        sampled(tmp_path / "paused")
    assert (tmp_path / "paused" / "chains" / "checkpoint.npz").exists()
    sampled(tmp_path / "paused", generations=1000, workers=3)
    assert trees(sampled(tmp_path / "paused", workers=2)) == trees(expected)
    assert len(tour.tour.signatures) == 1  # A resumed run compiles nothing anew.

    header, *rows = cldfasr.EXAMPLE.read_text(encoding="utf-8").splitlines()[2:]
    (tmp_path / "turned.tsv").write_text("\n".join([header, *rows[::-1]]), encoding="utf-8")
    assert trees(sampled(tmp_path / "turned", tmp_path / "turned.tsv")) == trees(expected)


def test_a_cluster_gives_the_same_trees(tmp_path):
    distributed = pytest.importorskip("distributed")
    quiet = {"processes": False, "dashboard_address": None, "n_workers": 1}
    with distributed.LocalCluster(**quiet) as cluster, parallel.job(cluster.scheduler_address):
        found = sampled(tmp_path / "far")
        assert cluster.workers[0].state.executed_count > 2
    assert trees(found) == trees(sampled(tmp_path / "near"))


def test_the_time_limit_ends_the_runs_and_says_so(tmp_path):
    with pytest.raises(cldfasr.InputError, match=r"time limit of 0 minutes.*Repeat the command"):
        sampled(tmp_path, time_limit=0)
    sampled(tmp_path)
    result = sampled(tmp_path, generations=None, time_limit=0)
    assert result.notes == ["The time limit of 0 minutes ended the runs."]
    assert json.loads(result.metadata.read_text())["prov:wasGeneratedBy"][0]["converged"] is False


def test_progress_shows_the_least_ess_and_the_time_left(tmp_path, monkeypatch):
    import contextlib

    shown = []
    monkeypatch.setattr(runs, "status", lambda _: contextlib.nullcontext(shown.append))
    with progress.shown():
        sampled(tmp_path)
    assert "warming up" in shown[0] and "least ESS" in shown[-1] and "0.0 min left" in shown[-1]


def test_the_prior_alone_knows_the_constraints_and_no_cognates(tmp_path):
    result = sampled(
        tmp_path, prior_only=True, generations=9600, ages={"French,Romanian": (50, 90)}
    )
    shares = [
        np.mean([frozenset(pair) in clades(tree) for tree in result.trees.sample])
        for pair in (["French", "Romanian"], ["Spanish", "Portuguese"])
    ]
    assert shares[0] == 1 and shares[1] < 0.2 and result.run.title.startswith("Prior trees")


@pytest.mark.parametrize(
    "other",
    [
        {"seed": 1},
        {"prior_only": True},
        {"as_mrbayes": True},
        {"ages": None},
        {"exclude_concepts": "eat"},
    ],
)
def test_a_folder_with_another_run_is_left_alone(tmp_path, other):
    sampled(tmp_path, generations=240)
    before = (tmp_path / "chains" / "checkpoint.npz").read_bytes()
    with pytest.raises(cldfasr.InputError, match="holds a run with other"):
        sampled(tmp_path, **other)
    assert (tmp_path / "chains" / "checkpoint.npz").read_bytes() == before


def test_a_damaged_checkpoint_is_named(tmp_path):
    sampled(tmp_path, generations=240)
    path = tmp_path / "chains" / "checkpoint.npz"
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(cldfasr.InputError, match=r"checkpoint\.npz is damaged"):
        sampled(tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"engine": "native", "write_only": True}, "--write-only has no effect"),
        ({"engine": "native", "chains": 4}, "--chains has no effect"),
        ({"engine": "mrbayes", "time_limit": 5}, "--time-limit has no effect"),
        ({"engine": "mrbayes", "as_mrbayes": True}, "--as-mrbayes has no effect"),
        ({"prior_only": True, "as_mrbayes": True}, "--as-mrbayes has no effect"),
        ({"engine": "beast"}, "Unknown engine"),
        ({"generations": 10}, "--generations must be from 192"),
        ({"time_limit": float("nan")}, "--time-limit must be at least 0"),
        ({"runs": 1}, "--runs 2 or more"),
    ],
)
def test_options_that_cannot_act_are_refused(tmp_path, options, message):
    with pytest.raises(cldfasr.InputError, match=message):
        sampled(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_odd_names_and_lists_without_any_signal(tmp_path):
    names = ["a\tb", "[&R", "1", "北京", "root"]
    words = lexicon_of({f"c{c}": dict.fromkeys(names, "x") for c in range(5)})
    result = sampled(tmp_path, words, ages={"a\tb": (100, 200), "北京": (50, 50)}, generations=400)
    assert pycldf.Dataset.from_metadata(result.metadata).validate()
    assert cldfasr.load(tmp_path) == result and result.ages["北京"] == (50, 50, 50)
    lines = (tmp_path / "chains" / "run1.log").read_text().splitlines()
    assert len({line.count("\t") for line in lines}) == 1


def test_ages_are_medians_with_the_shortest_interval():
    ages = [*range(1, 20), 100]
    sample = [parse_newick(f"((a:{x},b:{x}):{200 - x},c:200);") for x in ages[:-1]]
    sample.append(parse_newick("((a:7,c:7):93,b:100);"))
    found = node_ages(sample[0], sample, np.array([200] * 19 + [100]), "years")
    assert found[sample[0].ancestor_of("ab")] == (10.5, 1, 19) and found[-1] == (200, 200, 200)


@pytest.mark.skipif(not shutil.which("mb"), reason="MrBayes is not installed")
def test_mrbayes_samples_the_prior_and_gives_ages_too(tmp_path):
    options = {"engine": "mrbayes", "prior_only": True, "chains": 1, "sample_every": 50}
    result = sampled(tmp_path, **options)
    trace = np.genfromtxt(tmp_path / "mrbayes" / "chain.run1.p", names=True, skip_header=1)
    rows = {row["ID"]: row for row in read_csv(tmp_path / "cldf" / "node_ages.csv")}
    assert not trace["LnL"].any() and 2100 <= result.ages["root"].median <= 2600
    assert rows["French"]["Age"] == "0.0" and 2000 <= float(rows["Latin"]["Age"]) <= 2100


def test_tracers_reader_finds_the_columns_and_their_means(tmp_path, program):
    """BEAST 1's loganalyser reads traces with the code that Tracer uses."""
    sampled(tmp_path, generations=4800)
    printed = program("loganalyser", "-burnin", 0, tmp_path / "chains" / "run1.log")
    header, *rows = (
        x.split("\t") for x in (tmp_path / "chains" / "run1.log").read_text().splitlines()
    )
    means = {x.split()[0]: x.split()[1] for x in printed.splitlines() if len(x.split()) > 4}
    expected = np.array(rows, float).mean(axis=0)[1:]
    assert [float(means[name]) for name in header[1:]] == pytest.approx(
        expected, rel=1e-2, abs=1e-3
    )
