import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from builders import random_tree

import cldfasr
from cldfasr import EXAMPLE, InputError
from cldfasr._util import checkpoints, cluster
from cldfasr._util.fingerprint import fingerprint
from cldfasr._util.parallel import job, run_tasks


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def squares(log, stop_at=None, offset=0):
    def square(number):
        with open(log, "a") as stream:
            stream.write(f"{number} ")
        return number**2 + offset

    log.write_text("")
    with job():
        for count, result in enumerate(run_tasks(square, range(20), 1, "Squares")):
            if count == stop_at:
                raise KeyboardInterrupt
            yield result


def test_an_interrupted_step_goes_on_from_its_finished_parts(tmp_path, cache, monkeypatch):
    monkeypatch.setattr(checkpoints, "LONG_SECONDS", 0)
    log = tmp_path / "log"
    with pytest.raises(KeyboardInterrupt):
        list(squares(log, stop_at=11))
    assert list(squares(log, offset=1)) == [n**2 + 1 for n in range(20)]
    assert len(log.read_text().split()) == 20
    assert list(squares(log)) == [n**2 for n in range(20)]
    assert log.read_text().split() == [str(n) for n in range(12, 20)]
    assert list((cache / "parts").iterdir()) == []


STEP = """
FACTOR = 2
def helper(n): return n * FACTOR
def make():
    def step(n): return helper(n) + 1 if n < 5 else step(n - 1)
    return step
"""


@pytest.mark.parametrize("change", [("+ 1", "+ 2"), ("n * F", "n + F"), ("= 2", "= 3")])
def test_changed_code_on_the_same_lines_is_another_step(change):
    def of(source):
        exec(source, scope := {"__name__": "script"})
        return fingerprint(scope["make"]())

    assert of(STEP) == of(STEP) != of(STEP.replace(*change))


def test_a_change_anywhere_in_the_package_makes_another_step(tmp_path):
    unwanted = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(cldfasr.__path__[0], tmp_path / "cldfasr", ignore=unwanted)
    code = "from cldfasr._util.fingerprint import fingerprint; print(fingerprint(abs))"

    def name():
        return subprocess.check_output(
            [sys.executable, "-c", code], cwd=tmp_path, text=True
        ).strip()

    assert name() == fingerprint(abs)
    with (package / "trees" / "tree.py").open("a") as stream:
        stream.write("CHANGED = True\n")
    assert name() != fingerprint(abs)


def test_a_short_step_leaves_nothing(tmp_path, cache):
    with pytest.raises(KeyboardInterrupt):
        list(squares(tmp_path / "log", stop_at=11))
    assert not cache.exists()


@pytest.mark.parametrize(("seconds", "is_kept"), [(0, True), (60, False)])
def test_bulky_results_are_kept_only_if_the_step_is_long(cache, monkeypatch, seconds, is_kept):
    monkeypatch.setattr(checkpoints, "BULKY_BYTES", 10_000)
    monkeypatch.setattr(checkpoints, "BULKY_SECONDS", seconds)
    with job():
        assert len(list(run_tasks(np.zeros, [1000] * 9, 1, "Zeros"))) == 9
        assert len(list(cache.glob("parts/*/*"))) == 5 * is_kept


KILLED_AFTER_SOME_PARTS = """
import os, sys
from cldfbench.__main__ import main
from cldfasr._util import checkpoints
checkpoints.LONG_SECONDS = 0
save = checkpoints.Checkpoint.save
def save_and_die(self):
    save(self)
    if self.count == 7 and os.environ["PYTHONHASHSEED"] == "1":
        os._exit(9)
checkpoints.Checkpoint.save = save_and_die
sys.exit(main())
"""


@pytest.mark.parametrize(
    "words", [["asr.reconstruct", "--max-trees", "3"], ["asr.tree", "--bootstrap", "12"]]
)
def test_a_killed_command_resumes_with_the_same_result(tmp_path, command, words):
    def run(hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "XDG_CACHE_HOME": str(tmp_path / "xdg")}
        arguments = [*words, "--example", "--output", tmp_path / "resumed"]
        script = [sys.executable, "-c", KILLED_AFTER_SOME_PARTS]
        return subprocess.run([*script, *arguments], env=env, capture_output=True, text=True)

    assert run("1").returncode == 9
    assert "Resuming: 7 of" in run("2").stderr
    command(*words, "--example", "--output", tmp_path / "whole")
    for path in (tmp_path / "whole").iterdir():
        assert path.read_bytes() == (tmp_path / "resumed" / path.name).read_bytes()


@pytest.fixture(scope="module")
def dask():
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as local, Client(local) as client:
        yield client


def everything():
    reconstruction = cldfasr.reconstruct(EXAMPLE, gold="Latin", max_trees=4)
    tree = cldfasr.infer_tree(EXAMPLE, bootstrap=6)
    supports = [node.support for node in tree.nodes]
    return reconstruction.states(), tree.newick, supports, tree.distances.values.tolist()


def test_a_cluster_gives_the_local_result(dask, monkeypatch):
    monkeypatch.setattr("cldfasr.reconstruction.states._MOST_CLASSES", 2)

    def tasks_run():
        return dask.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    before = tasks_run()
    with job(dask.scheduler.address):
        remote = everything()
    assert tasks_run() > before + 60
    assert remote == everything()


def test_a_killed_worker_costs_only_time(dask, tmp_path):
    tree = random_tree(np.random.default_rng(0), 20)

    def depth_and_process(node):
        time.sleep(0.05)
        return tree.depths()[node], os.getpid()

    results = []
    with job(dask.scheduler.address):
        for result in run_tasks(depth_and_process, range(len(tree)), label="Depths"):
            results.append(result)
            if len(results) == 3:
                assert result[1] != os.getpid()
                os.kill(result[1], signal.SIGKILL)
    assert [depth for depth, _ in results] == tree.depths().tolist()


def test_the_command_and_a_scheduler_without_workers(dask, command, tmp_path, monkeypatch):
    from distributed import LocalCluster

    words = ["asr.distances", "--example", "--output", tmp_path / "out", "--scheduler"]
    assert command(*words, dask.scheduler.address)[0] == 0
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty,
        pytest.raises(InputError, match="No Dask scheduler with workers"),
        job(empty.scheduler_address),
    ):
        pass
