"""What differs on Windows, on macOS and in sandboxes."""

import sys

import psutil
import pytest

import cldfasr
from cldfasr._util.limits import free_memory
from cldfasr.phylogeny import mrbayes


@pytest.mark.parametrize("is_linux", [True, False])
def test_memory_is_known_where_swap_space_is_not(monkeypatch, is_linux):
    def fail():
        raise RuntimeError("performance counters are disabled")

    monkeypatch.setattr(psutil, "swap_memory", fail)
    monkeypatch.setattr(psutil, "LINUX", is_linux)
    assert 0 < free_memory() <= psutil.virtual_memory().total


def test_a_windows_path_survives_in_a_command(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr("os.sep", "\\")
        words = mrbayes._words(r'mpiexec "C:\Program Files\mb.exe" C:\new')
    assert words == ["mpiexec", "C:/Program Files/mb.exe", "C:/new"]
    with pytest.raises(cldfasr.InputError, match="was not found"):
        mrbayes.find_program("O'Brien/mb")


def test_one_mrbayes_at_a_time_works_in_a_folder(tmp_path):
    with mrbayes.exclusive(tmp_path), pytest.raises(cldfasr.InputError, match="already running"):
        mrbayes.run(tmp_path, [sys.executable], mrbayes.Chains(), 0)
    with pytest.raises(cldfasr.InputError, match="stopped early"):
        mrbayes.run(tmp_path, [sys.executable, "-c", "pass"], mrbayes.Chains(), 0)
