import csv
import itertools

import browser as browsers
import pytest

import cldfasr


@pytest.fixture(scope="session", params=browsers.PROGRAMS)
def running(request):
    if not browsers.is_installed(request.param):
        pytest.skip(f"{' and '.join(browsers.PROGRAMS[request.param])} are not installed")
    browser = browsers.Browser(request.param)
    yield browser
    browser.quit()


@pytest.fixture
def browser(running):
    """No test may leave an error on the console, or ask for anything but the report."""
    running.requests()
    yield running
    running.settle()
    assert running.messages() == []
    asked = [url for url in running.requests() if not url.startswith(("data:", "blob:", "about:"))]
    assert all(url.partition("#")[0].endswith("/report.html") for url in asked)
    assert asked or running.name == "firefox"


@pytest.fixture(scope="session")
def result():
    return cldfasr.reconstruct(cldfasr.EXAMPLE, gold="Latin")


@pytest.fixture(scope="session")
def report(result, tmp_path_factory):
    return result.to_cldf(tmp_path_factory.mktemp("romance"), links=True).with_name("report.html")


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """The report of a tree of three families with 180 languages each, and of some strays."""
    folder = tmp_path_factory.mktemp("world")
    families = [("Hill-Top", "ptk", 180), ("Lake", "mnl", 180), ("Sand", "szh", 180)]
    families += [("Spurious", "bdg", 2), ("Mixed Language", "wyr", 2)]
    languages, forms = [["ID", "Name", "Glottolog_Name", "Family"]], []
    for family, sounds, size in families:
        for number, vowels in zip(range(size), itertools.product("aeiou", repeat=4), strict=False):
            id = f"{sounds}{number}"
            languages.append([id, f"{family[:4]}{number}", f"Speech of {id[::-1]}", family])
            forms += [[id, f"c{c}", sounds + vowels[c % 4] + sounds[c % 3]] for c in range(12)]
    forms = [["ID", "Language_ID", "Parameter_ID", "Form"], *([n, *x] for n, x in enumerate(forms))]
    for name, rows in [("languages.csv", languages), ("forms.csv", forms)]:
        with (folder / name).open("w", newline="") as stream:
            csv.writer(stream).writerows(rows)
    tree = cldfasr.infer_tree(
        folder, "nj", measure="ldn", transcription="asjp", keep_columns="Glottolog_Name"
    )
    return tree.to_cldf(folder / "out").with_name("report.html")
