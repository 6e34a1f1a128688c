"""Run the README and every page of docs/, each in an empty folder, block by block.

A fence `sh` or `python` is run. `csv file=NAME`, of any language, is saved as that file. Any other
is only shown: use `console` for what needs a download or a long time. In `sh`, the lines that set
up or test the project itself (`pip`, `make`, `git`) are passed over.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

import cldfasr

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def blocks(page):
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [block for block in found if block[0] in ("sh", "python") or block[1]]


def add_stand_ins(text):
    """For the files of their own that a page tells readers to give."""
    if "my-dataset" in text:
        cldfasr.compute_distances(cldfasr.EXAMPLE).to_cldf("my-dataset/cldf")
    for workbook in (ROOT / "docs").glob("*.xlsx"):
        if workbook.name in text and not Path(workbook.name).exists():
            shutil.copy(workbook, ".")
    if "posterior.trees" in text:
        cldfasr.infer_tree(cldfasr.EXAMPLE, bootstrap=4).to_cldf("sample", report=False)
        shutil.copy("sample/sample.nwk", "posterior.trees")


def run_line(line, command):
    words = shlex.split(line, comments=True)
    if not words or words[0] in ("pip", "make", "git"):
        return
    if "mrbayes" in words and not shutil.which("mb"):
        pytest.skip("MrBayes is not installed")
    if words[0] == "cldfbench" and not {"|", ">", "&&"} & set(words):
        code, _, errors = command(*words[1:])  # in this process, which spares seconds each time
        assert code == 0, f"{line}\n{errors}"
    else:
        subprocess.run(["bash", "-eo", "pipefail", "-c", line], check=True)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, file, text in blocks(page):
        add_stand_ins(text)
        if file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        else:
            for line in text.replace("\\\n", " ").splitlines():
                run_line(line, command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_tutorial_shows_its_workbook():
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    for row in openpyxl.load_workbook(ROOT / "docs" / "words.xlsx").active.values:
        assert f"| {' | '.join(row)} |" in text


def test_the_command_reference_is_current():
    script = runpy.run_path(ROOT / "docs" / "commands.py")
    is_current = script["PAGE"].read_text(encoding="utf-8") == script["page"]()
    assert is_current, "Run python docs/commands.py"
