"""What a result carries, and that it reads back as it was written."""

import csv
import logging
from dataclasses import replace

import numpy as np
import pycldf
import pytest

from cldfasr import InputError
from cldfasr.io.tables import text_array
from cldfasr.io.writer import Writer
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.write import language_columns, write_attested

ROW = {
    "ID": "a 1",
    "Language": "Old Norse",
    "Concept": "to go (v.)",
    "Form": "ganga",
    "Tokens": "g a  ŋ.g a",
    "Alignment": " g a  ( - ) ŋ.g a",
    "Cognate_Set": "go 1",
    "Clade": "North",
    "Min_Age": "700",
    "ISO639P3code": "Norse",
    "Note": "secret",
    "Comment": "secret",
    "Source": "secret; [p. 1",
    "Cognacy?": "secret",
    "Größe (cm)": "secret",
    "_": "secret",
}


@pytest.fixture
def words(tmp_path):
    with open(tmp_path / "words.csv", "w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(
            [ROW, ROW.values(), (ROW | {"ID": "#2", "Form": 'g"a\nb'}).values()]
        )
    return tmp_path / "words.csv"


def written(lexicon, folder, validate=True):
    folder.mkdir()
    writer, ids = Writer(folder), lexicon.language_ids
    writer.table("languages.csv", language_columns(lexicon.languages, ids), "LanguageTable")
    write_attested(writer, lexicon, ids)
    metadata = writer.finish("Wordlist", "test", [lexicon.origin], {})
    assert not validate or pycldf.Dataset.from_metadata(metadata).validate(logging.getLogger())
    return folder


def held(lexicon):
    def lists(columns):
        return {k: lists(x) if isinstance(x, dict) else list(x) for k, x in columns.items()}

    languages = [
        replace(x, columns={k: v for k, v in x.columns.items() if v}) for x in lexicon.languages
    ]
    of_sets = lexicon.root_forms, lexicon.root_languages, lexicon.parallel_loans
    return (
        lists(vars(lexicon.forms)),
        lists(vars(lexicon.judgments)),
        languages,
        lexicon.concepts,
        of_sets,
    )


def test_a_sheet_s_other_columns_stay_private(words, tmp_path):
    lexicon = load_lexicon(words)
    folder = written(lexicon, tmp_path / "out")
    assert not any("secret" in file.read_text(encoding="utf-8") for file in folder.iterdir())
    assert lexicon.languages[0].columns == {
        "Clade": "North",
        "Min_Age": "700",
        "ISO639P3code": "Norse",
    }
    assert lexicon.judgments.alignment[0] == "g a ( - ) ŋ.g a"


def test_so_do_those_of_tables_beside_a_bare_forms_file(tmp_path):
    (tmp_path / "forms.csv").write_text("ID,Language_ID,Parameter_ID,Form\n1,A,c,a")
    (tmp_path / "languages.csv").write_text("ID,Family,Consultant\nA,F,Maria\nA,F,Maria")
    (tmp_path / "cognates.csv").write_text("Form_ID,Cognateset_ID,Source\n1,1.0,hearsay")
    lexicon = load_lexicon(tmp_path)
    assert lexicon.languages[0].columns == {"Family": "F"}
    assert (lexicon.judgments.cognateset[0], lexicon.judgments.source[0]) == ("1", "")
    assert (
        "Consultant"
        in load_lexicon(tmp_path, Reading(keep_columns="consultant")).languages[0].columns
    )


def test_kept_columns_are_written_and_read_again(words, tmp_path):
    lexicon = load_lexicon(
        words, Reading(keep_columns=["note,Comment", "Source", "Größe (cm)", "Cognate_Set"])
    )
    assert list(lexicon.forms.kept) == ["Cognate_Set", "Note", "Größe__cm"]
    assert (lexicon.forms.comment[0], lexicon.forms.source[0]) == ("secret", ROW["Source"])
    assert held(load_lexicon(written(lexicon, tmp_path / "out"))) == held(lexicon)
    with pytest.raises(InputError, match=r"no column 'Notes' to keep. Did you mean Note"):
        load_lexicon(words, Reading(keep_columns="Notes"))


def test_a_result_is_read_without_any_guess(words, tmp_path):
    lexicon = load_lexicon(words)
    lexicon = replace(
        lexicon,
        forms=replace(lexicon.forms, form=text_array(["-", "-"])),
        judgments=replace(
            lexicon.judgments, cognateset=text_array(["?", "?"]), doubt=np.array([True, False])
        ),
        root_forms={"?": "*gang-"},
        root_languages={"?": "Proto-Germanic"},
        parallel_loans=frozenset("?"),
    )
    again = load_lexicon(written(lexicon, tmp_path / "out"))
    assert held(again) == held(lexicon) and not again.notes


@pytest.mark.parametrize("name", ["iecor", "mixtecansubgrouping", "savelyevturkic", "dravlex"])
def test_published_data_come_back_the_same(data, tmp_path, name):
    lexicon = load_lexicon(data / "lexibank" / name)
    assert held(load_lexicon(written(lexicon, tmp_path / "all", validate=False))) == held(lexicon)
    written(lexicon.with_concepts([lexicon.concepts[0].id]), tmp_path / "part")
