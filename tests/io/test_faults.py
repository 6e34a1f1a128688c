"""Kills, full disks, rival runs and read-only installs leave an earlier result whole."""

import itertools
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cldfasr
from cldfasr import EXAMPLE
from cldfasr.io.folder import replacing

# Dies before its nth call to the file system.
DYING_WRITER = """
import os, sys
from cldfasr.io.folder import replacing
folder, last = sys.argv[1], int(sys.argv[2])
calls = 0
def die(event, _):
    global calls
    calls += event in ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.link")
    if calls == last:
        os._exit(9)
sys.addaudithook(die)
with replacing(folder) as staging:
    for name in "ab":
        (staging / name).write_text("new")
"""


def write(folder, text):
    with replacing(folder) as staging:
        for name in "ab":
            (staging / name).write_text(text)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_kill_before_any_step_loses_nothing(tmp_path):
    out, seen = tmp_path / "out", set()
    for last in itertools.count(1):
        write(out, "old")
        (out / "notes").write_text("mine")
        code = subprocess.call([sys.executable, "-c", DYING_WRITER, out, str(last)])
        if not out.exists():
            with pytest.raises(KeyboardInterrupt), replacing(out):
                raise KeyboardInterrupt
        found = contents(out)
        assert (found["a"], found["notes"]) == (found["b"], b"mine")
        seen.add(found["a"])
        if code != 9:
            break
    assert (code, seen, list(tmp_path.iterdir())) == (0, {b"old", b"new"}, [out])


def test_rival_runs_write_in_turn(tmp_path):
    script = """
import sys
from cldfasr.io.folder import replacing
for _ in range(60):
    with replacing(sys.argv[1]) as staging:
        for name in "ab":
            (staging / name).write_text(sys.argv[2])
"""
    write(tmp_path / "out", "old")
    (tmp_path / "out/notes").write_text("mine")
    runs = [subprocess.Popen([sys.executable, "-c", script, tmp_path / "out", x]) for x in "xyz"]
    assert [run.wait() for run in runs] == [0, 0, 0]
    found = contents(tmp_path / "out")
    assert (found["a"], found["notes"]) == (found["b"], b"mine")


def cldfbench(*words, limit=None, **keywords):
    def restrict():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(limit[0], (limit[1], limit[1]))

    words = [sys.executable, "-m", "cldfbench", *map(str, words)]
    restriction = restrict if limit else None
    return subprocess.run(words, capture_output=True, text=True, preexec_fn=restriction, **keywords)


def test_a_full_disk(tmp_path):
    words = ["asr.reconstruct", "--example", "--method", "frequency", "--output", tmp_path / "out"]
    assert cldfbench(*words).returncode == 0
    before = contents(tmp_path / "out")
    done = cldfbench(*words, "--no-loans", limit=(resource.RLIMIT_FSIZE, 20_000))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Nothing was changed" in done.stderr
    assert (contents(tmp_path / "out"), len(list(tmp_path.iterdir()))) == (before, 1)


def test_ctrl_c_exits_with_130(command, tmp_path, monkeypatch):
    # Not a real signal, which a test run in the background ignores.
    interrupt = lambda _: signal.default_int_handler(signal.SIGINT, None)  # noqa: E731
    monkeypatch.setattr("cldfasr.io.writer.csv_blocks", interrupt)
    code, _, err = command("asr.reconstruct", "--example", "--output", tmp_path / "out")
    assert (code, err.splitlines()[-1], list(tmp_path.iterdir())) == (130, "Interrupted.", [])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
@pytest.mark.parametrize("name", ["asr.reconstruct", "asr.tree", "asr.distances"])
def test_work_that_cannot_fit_in_memory_is_refused(tmp_path, name):
    rows = (f"L{i},c{c},{'ptk'[i % 3]}a,{i % 7}" for i in range(29_000) for c in range(2))
    (tmp_path / "big.csv").write_text("\n".join(["Language,Concept,Form,Cognacy", *rows]))
    words = [name, tmp_path / "big.csv", "--output", tmp_path / "out"]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = cldfbench(*words, limit=(resource.RLIMIT_AS, 3 * 10**9), env=env)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "GB are free" in done.stderr


def test_an_install_with_nowhere_to_cache(tmp_path):
    """A file in the place of each cache folder blocks it, even for root."""
    unwanted = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(
        Path(cldfasr.__file__).parent, tmp_path / "site/cldfasr", ignore=unwanted
    )
    for folder in [package, *filter(Path.is_dir, package.iterdir())]:
        (folder / "__pycache__").touch()
    (tmp_path / "cache").touch()
    env = os.environ | {
        "PYTHONPATH": str(package.parent),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    code = "import cldfasr; print(cldfasr.reconstruct(cldfasr.EXAMPLE, method='sankoff'), cldfasr)"
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "13 languages" in done.stdout, done.stderr
    assert str(package) in done.stdout


def test_a_media_path_cannot_make_us_write_elsewhere(tmp_path):
    source = cldfasr.reconstruct(EXAMPLE, method="frequency").to_cldf(tmp_path / "a/in").parent
    (source / "tree.nwk").rename(tmp_path / "a/outside.nwk")
    media = source / "media.csv"
    media.write_text(media.read_text().replace("tree.nwk", "../outside.nwk"))
    before = set(tmp_path.rglob("*"))
    out = cldfasr.reconstruct(source, method="frequency").to_cldf(tmp_path / "b/out").parent
    assert set(tmp_path.rglob("*")) - before == {out.parent, out, *out.iterdir()}
