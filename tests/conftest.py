import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded, and without deadlines, which a first compilation would miss.
settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, suppress_health_check=HealthCheck
)
settings.load_profile("quick")

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmark data."""
    folder = Path(os.environ.get("CLDFASR_DATA", CHECKOUT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no benchmark data: set CLDFASR_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def rscript():
    """Run R code, with ape and phangorn loaded, and return what it prints."""

    def run(code, check=True):
        command = ["Rscript", "-e", "suppressMessages({library(ape); library(phangorn)})", "-e"]
        return subprocess.run([*command, code], capture_output=True, text=True, check=check)

    if not shutil.which("Rscript") or run("1", check=False).returncode:
        pytest.skip("R with ape and phangorn is not installed")
    return lambda code: run(code).stdout


@pytest.fixture
def command(capsys):
    """Run a cldfbench command in this process; return its exit code, stdout and stderr."""
    from cldfbench.__main__ import main

    def run(*words):
        code = main(["--no-config", *map(str, words)])
        return (code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def program():
    """Run an installed program in a folder, and return what it prints; skip without it."""

    def run(name, *words, folder=None):
        if not shutil.which(name):
            pytest.skip(f"{name} is not installed")
        pipes = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = subprocess.run([name, *map(str, words)], cwd=folder, **pipes)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def cases():
    """Small invented wordlists of eight languages; most are clean.csv with one thing changed."""
    return CHECKOUT / "tests" / "cases"
