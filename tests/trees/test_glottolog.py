"""Glottolog by default: fetched once when asked for, or read from cldfbench's clone."""

import functools
import hashlib
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from builders import clades, daughters, read_csv, write_csv

from cldfasr import InputError, compare_tree, infer_tree, reconstruct
from cldfasr.trees import glottolog_release as release

# Not the groups that the words suggest.
GROUPS = {"hill1234": ["Ama", "Cori", "Eko"], "vale1234": ["Belu", "Dena"]}
CODES = {name: f"{name.lower():x<4}1234" for names in GROUPS.values() for name in names}
EXPECTED = set(map(frozenset, GROUPS.values()))
_GROUPS = (f"({','.join(CODES[x] + ':1' for x in own)}){code}:1" for code, own in GROUPS.items())
FILES = {
    "classification.nex": "#NEXUS\nBEGIN TREES;\n"
    f"tree test1234 = [&R] ({','.join(_GROUPS)})test1234:1;\nEND;\n",
    "languages.csv": "ID,Name\ntest1234,Testic\nhill1234,Hill\nvale1234,Vale\n",
}


@pytest.fixture
def words(cases, tmp_path):
    rows = [row for row in read_csv(cases / "clean.csv") if row["Language"] in CODES]
    rows = [row | {"Glottocode": CODES[row["Language"]]} for row in rows]
    return write_csv(tmp_path / "words.csv", rows)


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """A local stand-in for the release. Yields the paths that were asked for."""
    (folder := tmp_path / "served").mkdir()
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=folder)
    ) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(release, "URL", f"http://127.0.0.1:{http.server_port}/")
        sums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in FILES.items()}
        monkeypatch.setattr(release, "SHA256", sums)
        monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
        monkeypatch.setattr("platformdirs.user_config_dir", lambda _: tmp_path / "config")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield asked
        http.shutdown()


def test_it_is_offered_then_fetched_once_and_then_the_default(words, server, tmp_path):
    blind = reconstruct(words)
    assert "Add --classification glottolog" in " ".join(blind.notes) and not server
    assert daughters(blind) != EXPECTED
    assert daughters(reconstruct(words, classification="glottolog")) == EXPECTED
    later = reconstruct(words)
    assert daughters(later) == EXPECTED and later.ancestor("Hill").glottocode == "hill1234"
    assert "keeping the groups of Glottolog 5.1" in " ".join(later.notes)
    metadata = json.loads(later.to_cldf(tmp_path / "result").read_text(encoding="utf-8"))
    assert "Glottolog 5.1" in str(metadata["prov:wasDerivedFrom"])
    for options in ({"classification": "none"}, {"infer_tree": True}):
        assert daughters(reconstruct(words, **options)) == daughters(blind)
    assert sorted(server) == ["/classification.nex", "/languages.csv"]


def test_asr_tree_stays_blind(words):
    blind, named = infer_tree(words), infer_tree(words, classification="glottolog")
    assert clades(blind.tree) == clades(named.tree) and compare_tree(named, "glottolog").gqd > 0
    assert clades(infer_tree(words, constrain=True).tree) >= EXPECTED


def test_a_wrong_or_missing_file_is_refused(words, tmp_path):
    (tmp_path / "served" / "languages.csv").write_text("ID,Name\n")
    with pytest.raises(InputError, match=r"languages\.csv does not have the checksum"):
        reconstruct(words, classification="glottolog")
    assert not release.cached() and not list((tmp_path / "cache").rglob("*.csv"))
    (tmp_path / "served" / "languages.csv").unlink()
    with pytest.raises(InputError, match=r"Cannot fetch .*status 404"):
        reconstruct(words, classification="glottolog")


def test_a_damaged_cache_is_mended_only_on_request(server):
    path = release.fetched().location
    with open(path, "a") as stream:
        stream.write("damage")
    assert not release.cached() and len(server) == 2
    assert release.fetched().location == path and len(server) == 3


def test_the_checksums_are_those_of_the_release(data, monkeypatch):
    monkeypatch.undo()
    for name, expected in release.SHA256.items():
        assert hashlib.sha256((data / "glottolog" / name).read_bytes()).hexdigest() == expected


def test_the_clone_that_cldfbench_knows(words, server, tmp_path, program):
    from cldfcatalog import Config

    def languoid(folder, name, level):
        folder.mkdir(parents=True)
        (folder / "md.ini").write_text(f"[core]\nname = {name}\nlevel = {level}\n")
        return folder

    top = languoid(tmp_path / "clone/languoids/tree/test1234", "Testic", "family")
    for code, names in GROUPS.items():
        group = languoid(top / code, code[:4].title(), "family")
        for name in names:
            above = languoid(group / "lang1234", "Lang", "language") if name == "Eko" else group
            languoid(above / CODES[name], name, "dialect" if name == "Eko" else "language")
    with Config.from_file() as config:
        config.add_clone("glottolog", tmp_path / "clone")
    assert "Glottolog of unknown version" in " ".join(reconstruct(words).notes)
    who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
    for step in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["tag", "v4.8"]):
        program("git", *who, *step, folder=tmp_path / "clone")
    result = reconstruct(words)
    assert daughters(result) == EXPECTED and not server
    assert sorted(result.members("Hill")) == GROUPS["hill1234"]
    assert "groups of Glottolog v4.8" in " ".join(result.notes)
