import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cldfasr import EXAMPLE

CHECKOUT = Path(__file__).parents[2]


def test_the_example(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, _ = command("asr.reconstruct", "--example")
    assert code == 0
    for words in [
        "12 languages, 60 concepts",
        "rate",
        "Least certain",
        "against the wordlist's Latin",
        "romance-asr",
    ]:
        assert words in out
    assert (tmp_path / "romance-asr/states.csv").exists()


def test_options_reach_the_method(command, tmp_path):
    options = [
        "--method",
        "sankoff",
        "--gain-cost",
        "3",
        "--no-loans",
        "--concepts",
        "eat,dog",
        "--concepts",
        "red",
    ]
    code, out, _ = command("asr.reconstruct", EXAMPLE, *options, "--output", tmp_path)
    assert (code, "3 concepts" in out) == (0, True)
    (run,) = json.loads((tmp_path / "cldf-metadata.json").read_text())["prov:wasGeneratedBy"]
    assert (run["parameters"]["gain"], run["options"]["loans"]) == (3, False)


def test_the_table(command):
    code, out, _ = command("asr.evaluate", "--example")
    assert code == 0
    assert {"frequency", "subfamily", "sankoff", "ml"} <= {
        line[:11].strip() for line in out.splitlines()
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "either a DATASET or --example"),
        (["nowhere"], "nowhere is no file"),
        (["--example", "--gold", "Latn"], "Did you mean Latin"),
        (["--example", "--tree", EXAMPLE], "holds no tree"),
        (["--example", "--workers", "0"], "at least 1"),
    ],
)
def test_errors_are_short_and_write_nothing(command, tmp_path, words, message):
    code, out, err = command("asr.reconstruct", *words, "--output", tmp_path / "out")
    assert (code, out, err.count("\n"), list(tmp_path.iterdir())) == (1, "", 1, [])
    assert message in err


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_it_runs_when_installed_elsewhere(tmp_path, kind):
    def run(*words, **keywords):
        done = subprocess.run(words, capture_output=True, text=True, cwd=tmp_path, **keywords)
        assert done.returncode == 0, done.stderr
        return done.stdout

    unwanted = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    copy = shutil.copytree(CHECKOUT, tmp_path / "copy", ignore=unwanted)
    if kind == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", copy)
        (package,) = (tmp_path / "dist").glob("*.whl")
    else:
        git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (["init"], ["add", "."], ["commit", "-m", "all"]):
            run(*git, *words)
        package = f"git+{copy.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", package)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert "site" in run(sys.executable, "-c", "import cldfasr; print(cldfasr.EXAMPLE)", env=env)
    words = ["asr.reconstruct", "--example", "--method", "frequency"]
    assert "against the wordlist's Latin" in run(sys.executable, "-m", "cldfbench", *words, env=env)


def test_an_error_keeps_its_lines(command, cases):
    code, _, errors = command("asr.reconstruct", cases / "set-cells.csv")
    assert code == 1
    assert [line.split()[2] for line in errors.splitlines()[1:3]] == ["'1,0'", "'1-'"]
