import shutil

import pandas as pd
import polars as pl
import pytest
from sheet_files import FILE_TYPES, code_rows, long_rows, pair_rows, save, turned, words_of

from cldfasr._util.errors import InputError
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.reading import Reading

WEST = ["Ama", "Belu", "Cori", "Dena"]


@pytest.mark.parametrize("kind", FILE_TYPES)
def test_a_title_and_notes(read, clean, kind):
    rows = [["My words"], [], *long_rows(clean), [], ["Thanks"], ["Source: my own notes"]]
    assert words_of(read(rows, kind)) == clean


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_merged_languages(tmp_path, clean, kind):
    rows = long_rows([(w[0] if n % 20 == 0 else "", *w[1:]) for n, w in enumerate(clean)])
    merged = [((start, 0), (start + 19, 0)) for start in range(1, 161, 20)]
    assert words_of(load_lexicon(save(tmp_path / f"words.{kind}", rows, merged))) == clean


@pytest.mark.parametrize(
    "header",
    [
        ("Lect", "Item", "Lexeme", "Cog"),
        ("Ort", "Sinn", "Wort", "Nr"),
        ("Ort", "Gloss", "IPA", "K"),
    ],
)
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 1, 3, 0)])
@pytest.mark.parametrize("side", [None, "rows", "columns"])
def test_unknown_headers(read, clean, header, order, side):
    rows = [[row[i] for i in order] for row in [header, *clean]]
    with pytest.raises(InputError, match=r"(?s)a row for each word, but.*--column language="):
        read(rows, languages_in=side)
    columns = dict(zip(("language", "concept", "form", "cognates"), header, strict=True))
    assert words_of(read(rows, columns=columns)) == clean


def test_numbered_languages_under_unknown_headers(read, clean):
    numbers = {name: str(n) for n, name in enumerate(dict.fromkeys(w[0] for w in clean))}
    rows = [["Ort", "Sinn", "Wort", "Laut"], *([numbers[x], c, f, f + "ː"] for x, c, f, _ in clean)]
    with pytest.raises(InputError, match="a row for each word, but"):
        read(rows)


def test_a_named_column_goes_before_a_usual_one(read):
    text = "Language|Lect|Concept|Form|Said|From\nL|Ama|salt|x|sol|yes\nL|Belu|salt|y|sal|"
    lexicon = read(text, columns={"language": "lect", "form": "Said", "loan": "From"})
    assert words_of(lexicon) == [("Ama", "salt", "sol", ""), ("Belu", "salt", "sal", "")]
    assert lexicon.forms.loan.tolist() == [True, False]


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        ({"columns": {"langauge": "Language"}}, "Did you mean language"),
        ({"columns": {"form": "Fomr"}}, "Did you mean Form"),
        ({"columns": {"language": "Langauge"}}, "Did you mean Language"),
        ({"columns": {"form": "Form", "value": "form"}}, "two roles"),
        ({"languages_in": "rows"}, "Leave out --languages-in"),
        ({"sheet": "Words"}, "Leave out --sheet"),
    ],
)
def test_options_that_cannot_act(read, clean, reading, message):
    with pytest.raises(InputError, match=message):
        read(long_rows(clean), **reading)


def test_a_cldf_dataset_takes_no_options_of_sheets(data):
    with pytest.raises(InputError, match="Leave out --column"):
        load_lexicon(data / "ielex", Reading(columns={"language": "Lect"}))


def test_unknown_columns_of_forms_and_sets_are_pointed_out(read, clean):
    assert (
        "--column cognates=Klasse"
        in read([["Language", "Concept", "Form", "Klasse"], *clean]).notes[0]
    )
    with pytest.raises(InputError, match="--column form=NAME"):
        read([["Language", "Concept", "Wort", "Klasse"], *clean])


def test_rows_that_are_commented_out(cases):
    assert len(load_lexicon(cases / "commented-rows.tsv").concepts) == 20


def test_quotation_marks_between_tabs(tmp_path):
    (path := tmp_path / "words.tsv").write_text(
        'ID\tDOCULECT\tCONCEPT\tIPA\tVALUE\n1\tAma\thand\t"mito\t"two\nlines, ""quoted"""\n'
        '2\tBelu\thand\tmita"\t"x\n3\tCori\thand\t"mi"t\t\n'
    )
    forms = load_lexicon(path).forms
    assert forms.form.tolist() == ['"mito', 'mita"', '"mi"t']
    assert forms.value[0] == 'two\nlines, "quoted"'


def test_sources_beside_a_bare_table_of_forms(tmp_path, cases):
    shutil.copy(cases / "clean.csv", tmp_path / "forms.csv")
    (tmp_path / "sources.bib").write_text("@book{a, title={Words}}")
    assert load_lexicon(tmp_path / "forms.csv").origin.bibliography == "@book{a, title={Words}}"


def test_versions_and_sheets_have_their_own_names(tmp_path, clean):
    rows = long_rows(clean)
    files = [save(tmp_path / f"words.v{n}.csv", rows) for n in (1, 2)]
    assert [load_lexicon(file).origin.name for file in files] == ["words.v1", "words.v2"]
    book = save(tmp_path / "words.xlsx", rows, Old=rows[:41])
    names = [load_lexicon(book, Reading(sheet=s)).origin.name for s in (None, "old", "2")]
    assert names == ["words", "words-Old", "words-Words"]


def test_the_first_sheet_with_a_wordlist(tmp_path, clean):
    languages = [
        ["Language", "Village", "Teacher", "Boat"],
        *([x, "Ulm", "Ann", "no"] for x in WEST),
    ]
    book = save(tmp_path / "a.xlsx", pair_rows(clean), About=[["Read me"]], Languages=languages)
    lexicon = load_lexicon(book, tips=lambda: WEST)
    assert words_of(lexicon) == clean
    assert lexicon.notes[0].startswith("Read the sheet 'Words'. Passed over: 'About', 'Languages'")
    with pytest.raises(InputError, match="Did you mean Words"):
        load_lexicon(book, Reading(sheet="Wrds"))


@pytest.mark.parametrize("layout", [long_rows, pair_rows, lambda w: turned(code_rows(w))])
@pytest.mark.parametrize(
    "frame", [pd.read_csv, pl.read_csv, lambda path: pd.read_csv(path, index_col=0)]
)
def test_frames(tmp_path, clean, layout, frame):
    path = save(tmp_path / "words.csv", layout(clean[1:]))
    assert words_of(load_lexicon(frame(path))) == words_of(load_lexicon(path))


def test_a_list_of_dictionaries():
    rows = [
        {"doculect": "Ama", "concept": "hand", "tokens": ["m", "a"], "cogid": 1.0},
        {"doculect": "Belu", "concept": "hand", "ipa": "pi", "cogid": None},
    ]
    assert words_of(load_lexicon(rows)) == [("Ama", "hand", "ma", "1"), ("Belu", "hand", "pi", "")]
