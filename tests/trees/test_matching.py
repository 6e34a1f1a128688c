import pytest

from cldfasr import InputError
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder
from cldfasr.trees.matching import match_labels, read_tip_map

LANGUAGES = [
    Language("1", "Old Norse", "oldn1244"),
    Language("2", "Provençal", "occi1239"),
    Language("3", "Shanghai", "wuch1236"),
    Language("4", "Suzhou", "wuch1236"),
    Language("5", "Ido"),
    Language("6", "Ido"),
    Language("7", "English", "stan1293"),
]
FINDER = Finder(LANGUAGES, "language", "the list")


def test_by_id_name_spelling_and_glottocode():
    labels = ["5", "Shanghai", "old_norse", "Provenc\u0327al", "Englisch [stan1293][eng]-l-", "?"]
    matching = match_labels(labels, LANGUAGES)
    assert matching.language_of == dict(zip(labels, "53127", strict=False))
    assert matching.counts == {"ID": 1, "name": 3, "Glottocode": 1}


def test_nothing_is_guessed_not_even_by_elimination():
    matching = match_labels(["Ido", "Shanghai", "wuch1236", "oldnorse", "OLD NORSE"], LANGUAGES)
    assert matching.language_of == {"Shanghai": "3"}
    assert set(matching.ambiguous) == {"Ido", "wuch1236", "oldnorse", "OLD NORSE"}


def test_a_tree_datasets_glottocodes_count():
    taxa = [Language("ON", "Norse", "oldn1244")]
    assert match_labels(["ON"], LANGUAGES, taxa).language_of == {"ON": "1"}


@pytest.mark.parametrize(
    "text",
    [
        "a b,Old Norse\nIdo,6\nSuzhou,\n",
        "Old Norse,a b\n6,Ido\n,Suzhou\n",
        '\ufeffTips, by me\r\n\r\nTip;Language\r\n"a_b";1\r\n;\r\nIdo; 6\r\nSuzhou;\r\n',
        "tip\tlanguage\nA B\toldn1244\nIdo\t6\nSuzhou\t\nelsewhere\tnothing",
    ],
)
def test_a_map_overrides_and_leaves_out(tmp_path, text):
    (tmp_path / "map").write_text(text)
    labels = ["a b", "Ido", "Suzhou", "English"]
    given = read_tip_map(tmp_path / "map", labels, FINDER)
    found = match_labels(labels, LANGUAGES, given=given).language_of
    assert found == {"a b": "1", "Ido": "6", "English": "7"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,1\nb,Englsh", "line 2.*Did you mean English"),
        ("a,1\nb,1", "line 2.*mapped twice"),
        ("a,Ido", "fits several"),
        ("x,1\ny,2", "no row names a tip"),
    ],
)
def test_bad_maps(tmp_path, text, message):
    (tmp_path / "map").write_text(text)
    with pytest.raises(InputError, match=message):
        read_tip_map(tmp_path / "map", ["a", "b"], FINDER)
