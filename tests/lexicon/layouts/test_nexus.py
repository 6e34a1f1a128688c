import pytest
from commonnexus import Nexus
from sheet_files import classes, words_of

import cldfasr
from cldfasr._util.errors import InputError
from cldfasr.lexicon.load import load_lexicon

ROWS = "Ama 010 01\n'Belu b' 001 01\nCori 011 ??"
CLASSES = [("dog", ["Ama", "Belu b"]), ("hand", ["Ama", "Cori"]), ("hand", ["Belu b", "Cori"])]


@pytest.fixture
def load(tmp_path):
    def run(matrix, commands="", after="", format="", columns=5):
        (path := tmp_path / "data.nex").write_text(
            f"#NEXUS\n[a comment]\nbegin data; dimensions ntax=3 nchar={columns};\n"
            f"format missing=? gap=- {format};\n{commands}\nmatrix\n{matrix}\n;\nend;\n{after}"
        )
        return load_lexicon(path)

    return run


@pytest.mark.parametrize("block", ["sets", "assumptions", "mrbayes"])
def test_charsets(load, block):
    after = f"begin {block}; charset both=1-5; charset hand = 1 2-3; CHARSET 'dog'=4-.; end;"
    assert classes(words_of(load(ROWS, after=after))) == CLASSES


@pytest.mark.parametrize(
    "labels",
    [
        "charstatelabels 1 hand_ascertainment, 2 hand_1, 3 hand_2, 4 dog_ascertainment, 5 dog_1;",
        "charstatelabels 1 hand_group,\n2 hand_cognate_4, 3 'hand_lexeme_9', 4 dog-0, 5 dog-1;",
        "charlabels hand_A hand_B [note] hand_C dog1 dog2;",
    ],
)
def test_labels(load, labels):
    assert classes(words_of(load(ROWS, labels))) == CLASSES


@pytest.mark.parametrize(
    ("matrix", "format"),
    [
        ("Ama 010\n'Belu b' 001\nCori 011\n\nAma 01 [x]\n'Belu b' 01\nCori --", "interleave"),
        ("Ama\n010\n01\n'Belu b' 0\n0101\nCori 011??", "datatype=restriction"),
        ("Ama 01001\n'Belu b' .01..\nCori ..1??", "datatype=binary matchchar=."),
    ],
)
def test_ways_to_write_the_rows(load, matrix, format):
    after = "begin sets; charset hand=1-3; charset dog=4-5; end;"
    assert classes(words_of(load(matrix, after=after, format=format))) == CLASSES


def test_several_states(load):
    matrix = "Ama 0a\n'Belu b' 1A\nCori (0,1)?"
    lexicon = load(matrix, "charlabels hand dog;", format='symbols="01A"', columns=2)
    assert classes(words_of(lexicon)) == CLASSES


@pytest.mark.parametrize(
    "options", [{}, {"ascertainment": True}, {"coding": "multistate"}], ids=str
)
def test_our_own_export(tmp_path, cases, clean, options):
    cldfasr.export(cases / "clean.csv", tmp_path / "out", format="nexus", **options)
    path = next((tmp_path / "out").glob("*.nex"))
    assert classes(words_of(load_lexicon(path))) == classes(clean)


def test_columns_without_concepts_agree_with_commonnexus(data, tmp_path):
    path = data / "phlorest/bouckaert_et_al2012/cldf/data.nex"
    lexicon = load_lexicon(path)
    assert "no charsets or labels" in lexicon.notes[0]
    hittite = Nexus.from_file(path).characters.get_matrix()["Hittite"]
    names = {"0": "absent", "1": "present"}
    assert {(w[1], w[3]) for w in words_of(lexicon.with_languages(["Hittite"]))} == {
        (f"character_{column}", names[state]) for column, state in hittite.items() if state
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"columns": 6}, "NCHAR is 6"),
        ({"columns": "x"}, "not valid NEXUS"),
        ({"format": "datatype=dna"}, "DNA"),
        ({"format": "transpose"}, "a row for each taxon"),
        ({"after": "begin sets; charset a=1-999999999999; end;"}, "not within NCHAR=5"),
    ],
)
def test_what_is_refused(load, arguments, message):
    with pytest.raises(InputError, match=message):
        load(ROWS, **arguments)


def test_a_file_of_trees(tmp_path):
    (path := tmp_path / "a.nex").write_text("#NEXUS\nbegin trees; tree a = (A,B); end;")
    with pytest.raises(InputError, match="--tree"):
        load_lexicon(path)
