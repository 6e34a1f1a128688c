import datetime
import time
import zipfile

import openpyxl
import pytest
from sheet_files import save

from cldfasr._util.errors import InputError
from cldfasr.io import workbooks
from cldfasr.io.text import read_typed
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder
from cldfasr.phylogeny.ages import read_ages
from cldfasr.trees.matching import read_tip_map

KINDS = ["xlsx", "xls", "ods"]
AGES = [["Ages"], ["Group", "Min_Age", "Max_Age"], ["West", "1000", 1500.5]]


@pytest.mark.parametrize("kind", KINDS)
def test_ages(tmp_path, kind):
    (dated,) = read_ages(save(tmp_path / f"ages.{kind}", AGES, About=[["Read me"]]), [])
    assert dated[1:] == ("West", 1000, 1500.5) and dated.where.endswith("sheet 'Words', line 3")


@pytest.mark.parametrize("kind", KINDS)
def test_a_map(tmp_path, kind):
    rows = [["", "Language", "Tip"], ["", "Ama", "12"], ["", "", "out"]]
    path = save(tmp_path / f"map.{kind}", rows, About=[["Read", "me"]])
    finder = Finder([Language("a", "Ama")], "language", "the wordlist")
    assert read_tip_map(path, ["12", "out"], finder) == {"12": "a", "out": ""}


def test_dates_and_errors_stay_visible(tmp_path):
    rows = [["ID", "B", "C"], [datetime.date(2024, 1, 2), "#NAME?", True]]
    table = read_typed(save(tmp_path / "a.xlsx", rows), [["ID"]], "ID")
    assert table.columns == [["2024-01-02"], ["#NAME?"], ["True"]]


def refused_quickly(path, message):
    start = time.process_time()
    with pytest.raises(InputError, match=message):
        load_lexicon(path)
    assert time.process_time() - start < 4


def rewritten(path, member, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    members[member] = members[member].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_stray_cell_far_away(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    refused_quickly(tmp_path / "far.xlsx", "1,048,576 by 16,384")
    rows = [["x"], *[[]] * 65_000, [""] * 255 + ["x"]]
    refused_quickly(save(tmp_path / "far.xls", rows), "65,002 by 256")


def test_a_row_that_is_repeated_without_end(tmp_path):
    row = b"<table:table-row"
    path = save(tmp_path / "many.ods", AGES)
    rewritten(path, "content.xml", row + b">", row + b' table:number-rows-repeated="999999999">')
    refused_quickly(path, "the limit is 10,000,000")


def test_an_archive_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10**6)
    path = save(tmp_path / "big.xlsx", AGES)
    rewritten(path, "xl/workbook.xml", b"<sheets>", b" " * 10**6 + b"<sheets>")
    refused_quickly(path, "bytes unpacked, and the limit is 1,000,000")


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file(tmp_path, kind):
    path = save(tmp_path / f"a.{kind}", AGES)
    path.write_bytes(path.read_bytes()[:700])
    refused_quickly(path, "Cannot read .* as a workbook")


@pytest.mark.parametrize("copies", [1, 300])
@pytest.mark.parametrize(
    ("encoding", "named", "words"),
    [
        ("utf-8", None, "ʔɛ̃ŋ tʰi˧˦ ɓlɔːj ð"),
        ("utf-16", "UTF-16", "ʔɛ̃ŋ tʰi˧˦ ɓlɔːj"),
        ("cp1252", "Windows-1252", "tête cœur niño mão øje höfuð"),
        ("cp1252", "Windows-1252", "père"),
        ("cp1250", "Windows-1250", "ręka księżyc głowa ząb hvězda žlutý"),
        ("cp1251", "Windows-1251", "рука нога глаз звезда"),
        ("gbk", "GB 18030", "手 眼睛 星星 月亮 太阳"),
    ],
)
def test_encodings(tmp_path, encoding, named, words, copies):
    rows = (f"L{n};c{i};{w}" for n in range(copies) for i, w in enumerate(words.split()))
    (path := tmp_path / "a.csv").write_bytes(
        "\r\n".join(["Language;Concept;Form", *rows]).encode(encoding)
    )
    lexicon = load_lexicon(path)
    assert lexicon.forms.form.tolist() == words.split() * copies
    assert named in lexicon.notes[0] if named else not lexicon.notes
