import gzip

import pytest
from builders import lexicon_of

import cldfasr
from cldfasr import InputError

WORDS = lexicon_of(
    {
        "sun": {"A": "ab", "B": "a", "C": "c", "Mute": "", "Proto-X": "z"},
        "moon": {"A": "a", "B": "a"},
        "star": {"A": "a"},
    }
)


def test_the_counts():
    found = cldfasr.check(WORDS, "((A,B),(C,Y));")
    assert found.coverage == pytest.approx({"A": 1, "B": 2 / 3, "C": 1 / 3, "Mute": 0})
    assert (found.synonym_share, found.singletons, found.on_tree) == (1 / 7, 3, ["A", "B", "C"])
    for words in ["Proto-X", "Mute (0%), C (33%)", "two languages (1): star", "no language (1): Y"]:
        assert words in str(found)


def test_the_command_writes_nothing(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, _ = command("asr.check", "--example")
    assert (code, "13 languages, 60 concepts" in out, list(tmp_path.iterdir())) == (0, True, [])


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="600,000 inner nodes, and the limit is 500,000"):
        cldfasr.check(WORDS, "(" * 600_000 + "A,B" + ")" * 600_000)
    monkeypatch.setattr("cldfasr.io.datasets.MAX_FILE_BYTES", 1000)
    (tmp_path / "trees.gz").write_bytes(gzip.compress(b"(A,B);" * 1000))
    with pytest.raises(InputError, match="unzips to more than the limit"):
        cldfasr.check(WORDS, tmp_path / "trees.gz")
