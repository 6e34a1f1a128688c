import argparse
import configparser
import functools
import http.server
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pycldf
import pytest
from builders import clades, read_csv

import cldfasr
from cldfasr.lexicon.asjp import FORTY
from cldfasr.lexicon.load import load_lexicon
from cldfasr.trees.source import read_trees
from cldfbench_datasets import abvd, asjp, bcd, ielex
from cldfbench_datasets.commands import tables, worldtree

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may reach a publisher, or the user's own folder."""
    monkeypatch.setenv("CLDFASR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CLDFASR_SOURCE", str(tmp_path / "copy"))
    return tmp_path / "home"


@pytest.fixture
def shared(data, monkeypatch):
    monkeypatch.setenv("CLDFASR_SOURCE", str(data))
    return data


@pytest.fixture
def small_asjp(tmp_path):
    """A clone of the publisher's repository: two families, and lists that the study leaves out."""
    lists = {
        f"{family}{n}": (f"{family}.G{n % 2}", "False", 40) for family in "pk" for n in range(10)
    }
    lists |= {"PROTO_P": ("p.G0", "False", 40), "OLD": ("p.G0", "True", 40)}
    lists |= {"CREOLE": ("Oth.CREOLES", "False", 40), "SHORT": ("p.G0", "False", 27)}
    (tmp_path / "copy" / "asjp" / "cldf").mkdir(parents=True)
    dataset = pycldf.Wordlist.in_dir(tmp_path / "copy" / "asjp" / "cldf")
    columns = [f"classification_{name}" for name in ("wals", "ethnologue", "glottolog")]
    dataset.add_component("LanguageTable", "long_extinct", *columns)
    dataset.add_component("ParameterTable")
    rng, concepts = np.random.default_rng(0), [*FORTY, "4"]

    @functools.cache
    def syllables(group, concept):
        return "".join(rng.choice(list(sounds)) for sounds in ["ptkmNlsSw", "aiu3E"] * 2)

    forms = [
        {"ID": f"{id}-{c}", "Language_ID": id, "Parameter_ID": c}
        | {"Form": syllables(group[0], c) + syllables(group, c)}
        for id, (group, _, size) in lists.items()
        for c in [*concepts[:size], "4"]
    ]
    languages = [
        {"ID": id, "long_extinct": extinct, **dict.fromkeys(columns, group)}
        for id, (group, extinct, _) in lists.items()
    ]
    parameters = [{"ID": c} for c in concepts]
    path = dataset.directory / "cldf-metadata.json"
    dataset.write(path, FormTable=forms, LanguageTable=languages, ParameterTable=parameters)
    (dataset.directory / "sources.bib").touch()


def study(module, *words):
    parser = argparse.ArgumentParser()
    module.register(parser)
    return module.run(parser.parse_args(list(map(str, words))))


def classes(lexicon):
    forms, judgments = lexicon.forms, lexicon.judgments
    languages = (lexicon.languages[at].id for at in forms.language[judgments.form])
    sets = map(str.lower, judgments.cognateset)
    return set(zip(languages, forms.form[judgments.form], sets, strict=True))


def assert_same_trees(folder, reference):
    ours = read_trees(folder)
    theirs = [
        *read_trees(reference / "summary.nwk").trees,
        *read_trees(reference / "sample.nwk").trees,
    ]
    assert len(ours.trees) == 100
    for one, other in list(zip([ours.summary, *ours.trees], theirs, strict=True))[::10]:
        assert clades(one.parse()) == clades(other.parse())


def test_the_publishers_addresses_are_pinned(monkeypatch):
    monkeypatch.delenv("CLDFASR_SOURCE")
    assert bcd.BCD.sources["words"].places() == [
        "https://raw.githubusercontent.com/lexibank/wangbcd/"
        "2beb377a4dd8724a4332d41bcfa807096c1e92b4/cldf"
    ]


def test_the_entry_points_load_nothing_slow():
    config = configparser.ConfigParser()
    config.read(CHECKOUT / "setup.cfg")
    lines = config["options.entry_points"]["cldfbench.dataset"].strip().splitlines()
    code = ["import sys, pkgutil", "from cldfbench_datasets.commands import tables, worldtree"]
    # cldfbench itself loads openpyxl if it is there, and that loads numpy.
    code.insert(1, "sys.modules['openpyxl'] = None")
    for id, target in (line.split(" = ") for line in lines):
        code.append(f"assert pkgutil.resolve_name({target!r})().id == {id!r}")
    code.append("assert not {'numpy', 'numba', 'lingpy'} & set(sys.modules)")
    assert len(lines) == 4
    subprocess.run([sys.executable, "-c", "\n".join(code)], cwd=CHECKOUT, check=True)


def test_cldfbench_downloads_from_a_server_and_makes_cldf(data, command, home, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=data)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("CLDFASR_SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("cldfbench.dataset.iter_datasets", lambda ep: [bcd.BCD()])
        try:
            assert command("download", "bcd")[0] == 0
        finally:
            server.shutdown()
    assert command("makecldf", "bcd", "--glottolog", "-")[0] == 0
    dataset = pycldf.Dataset.from_metadata(home / "bcd" / "cldf" / "cldf-metadata.json")
    assert dataset.validate()
    assert "Wang" in dataset.properties["dc:bibliographicCitation"]
    assert "creativecommons.org/licenses/by/4.0" in dataset.properties["dc:license"]
    assert [x["ID"] for x in dataset["LanguageTable"] if x["Is_Gold"] == "true"] == ["OldChinese"]
    assert classes(load_lexicon("bcd")) == classes(load_lexicon(data / "bcd"))
    sagart = read_trees(data / "bcd" / "sagart2011.nwk").trees[0].parse()
    assert clades(read_trees("bcd").trees[0].parse()) == clades(sagart)


def test_a_failed_download_leaves_the_earlier_one(small_asjp, tmp_path, home):
    dataset = asjp.ASJP()
    with pytest.raises(SystemExit, match="Run `cldfbench download asjp`"):
        dataset._cmd_makecldf(None)
    dataset.download()
    (tmp_path / "copy" / "asjp" / "cldf" / "forms.csv").unlink()
    with pytest.raises(SystemExit, match=r"Error: Cannot read .*forms\.csv"):
        dataset._cmd_download(None)
    assert (home / "asjp" / "raw" / "words" / "forms.csv").exists()


def test_ielex(shared):
    folder = ielex.IELex().ready()
    assert pycldf.Dataset.from_metadata(folder / "cldf-metadata.json").validate()
    assert classes(load_lexicon(folder)) == classes(load_lexicon(shared / "ielex"))
    assert_same_trees(folder, shared / "ielex")
    options = {"gold": ielex.IELex.gold, "method": "subfamily"}
    scores = cldfasr.reconstruct(folder, shared / "ielex" / "summary.nwk", **options).evaluation
    assert (scores.concepts, scores.gold_classes) == (135, 164)
    assert scores.f_score == pytest.approx(0.553, abs=0.02)

    languages = read_csv(folder / "languages.csv")
    codes = {row["ID"] for row in read_csv(shared / "glottolog" / "languages.csv")}
    assert {row["Glottocode"] for row in languages} <= codes
    assert len({row["Subfamily"] for row in languages if row["Is_Gold"] == "false"}) == 10
    cldfasr.sample_trees(folder, folder.with_name("trees"), write_only=True)
    model = (folder.with_name("trees") / "mrbayes" / "model.nex").read_text()
    assert "calibrate Hittite = uniform(3.300000,3.500000)" in model and "Proto" not in model


def test_abvd(shared):
    folder = abvd.ABVD().ready()
    assert classes(load_lexicon(folder)) == classes(load_lexicon(shared / "abvd"))
    assert_same_trees(folder, shared / "abvd")
    sources = json.loads((folder / "cldf-metadata.json").read_text())["prov:wasDerivedFrom"]
    assert "Gray" in sources[1]["dc:bibliographicCitation"]


def test_asjp_and_the_world_tree(small_asjp, capsys, tmp_path):
    folder = asjp.ASJP().ready()
    assert pycldf.Dataset.from_metadata(folder / "cldf-metadata.json").validate()
    lexicon = load_lexicon(folder)
    assert lexicon.language_ids == [f"{family}{n}" for family in "pk" for n in range(10)]
    assert len(lexicon.concepts) == 40
    assert study(worldtree, "--output", tmp_path / "world") == 0
    assert "| Glottolog | 0.000 | 0.046 | 2 of 2 | 50 of 59 |" in capsys.readouterr().out
    assert (tmp_path / "world" / "tree.nwk").exists()


def test_the_tables_with_given_trees(shared, capsys):
    assert study(tables, "bcd", "--bcd-trees", shared / "bcd" / "sample.nwk") == 0
    out = capsys.readouterr().out
    assert "| mln | binary | sample | " in out and "| 0.614 | 0.594 |" in out


@pytest.mark.skipif(not shutil.which("mb"), reason="MrBayes is not installed")
def test_the_tables_with_mrbayes(shared, capsys):
    assert study(tables, "bcd", "--generations", 10_000) == 0
    out = capsys.readouterr().out
    row = next(line for line in out.splitlines() if "ml | multistate | sample" in line)
    assert "NOT converged" in out and float(row.split("|")[6]) == pytest.approx(0.65, abs=0.03)
