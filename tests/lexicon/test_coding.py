"""Loans, placeholders, partial cognates, rival codings and repeated rows."""

from collections import Counter

import numpy as np
import pytest
from builders import read_csv, seeds, write_csv
from hypothesis import given

import cldfasr
from cldfasr import InputError
from cldfasr.lexicon.flags import loan_answer
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.lexicon.reading import Reading


@pytest.fixture
def sheet(tmp_path):
    def load(*lines, **reading):
        (tmp_path / "words.csv").write_text("\n".join(lines), encoding="utf-8")
        return load_lexicon(tmp_path / "words.csv", Reading(**reading))

    return load


def states(path, cases, folder):
    cldfasr.reconstruct(path, cases / "tree.nwk").to_cldf(folder)
    return read_csv(folder / "states.csv")


def root_sets(*arguments):
    rows = [x for x in states(*arguments) if (x["Language_ID"], x["Selected"]) == ("root", "true")]
    return {(row["Parameter_ID"], row["Cognateset_ID"]) for row in rows}


@pytest.mark.parametrize(
    ("file", "concepts"),
    [
        ("loan-words.csv", ["salt"]),
        ("no-form.csv", ["salt"]),
        ("placeholders.csv", ["salt", "rain", "egg", "path", "ash"]),
    ],
)
def test_the_root_has_the_inherited_set(cases, tmp_path, file, concepts):
    found = root_sets(cases / file, cases, tmp_path / "out")
    assert {x for x in found if x[0] in concepts} == {(concept, "1") for concept in concepts}
    assert not load_lexicon(cases / file).forms.loan.any()


def test_a_cogid_of_zeros_does_not_hide_cogids(cases, tmp_path):
    pairs = zip(
        read_csv(cases / "clean.csv"),
        (cases / "zero-cogid.tsv").read_text().splitlines()[1:],
        strict=True,
    )
    name = {(row["Concept"], line.split("\t")[-1]): row["Cognate_Set"] for row, line in pairs}

    def scores(rows, name):
        return {
            (x["Language_ID"], x["Parameter_ID"], name((x["Parameter_ID"], x["Cognateset_ID"]))): x[
                "Probability"
            ]
            for x in rows
        }

    ours = scores(states(cases / "zero-cogid.tsv", cases, tmp_path / "a"), name.get)
    assert ours == scores(states(cases / "clean.csv", cases, tmp_path / "b"), lambda key: key[1])


def test_all_cells_with_two_readings_are_listed_and_the_rest_are_read(cases, tmp_path):
    with pytest.raises(InputError, match=r"(?s)line 167: '1,0' may be.*line 168: '1-' may be"):
        cldfasr.reconstruct(cases / "set-cells.csv", cases / "tree.nwk")
    with pytest.raises(InputError, match="line 164: '02-Jan' is a date"):
        cldfasr.reconstruct(cases / "date-cells.csv", cases / "tree.nwk")
    rows = [x for x in read_csv(cases / "set-cells.csv") if x["Cognate_Set"] not in ("1,0", "1-")]
    salt = load_lexicon(write_csv(tmp_path / "words.csv", rows)).with_concepts(["salt"])
    assert list(salt.judgments.cognateset) == list("11121211")
    assert salt.forms.loan.tolist() == [False] * 4 + [True, False]


@pytest.mark.parametrize(
    ("cells", "answer"),
    [
        ("TRUE;1;x;Ja;oui;да;loan;Lehnwort;L;2. probably borrowed", True),
        ("Spanish;esp;< Old Norse;from Malay?;Nahuatl;Tok Pisin;unknown donor", True),
        (";0;FALSCH;nein;нет;inherited;Native;Erbwort;inherited from PIE;?;unknown;n/a", False),
        ("not borrowed;non-loan;kein Lehnwort;5. no evidence for borrowing", False),
        ("maybe;loan?;yes?;yes/no;0.5;2;I;inherited or borrowed;not inherited;not sure", None),
    ],
)
def test_what_a_loan_cell_says(cells, answer):
    assert {cell: loan_answer(cell) for cell in cells.split(";")} == dict.fromkeys(
        cells.split(";"), answer
    )


def test_loan_columns_are_combined_and_unclear_cells_refused(sheet):
    header = "Language,Concept,Form,Cognacy,Loan,Borrowing,Loan_Source,Doubt"
    rows = ["A,c,a,1,,esp,,?", "B,c,b,1,ja,,,certain", "C,c,c,1,,,Thai?,ja", "D,c,d,1,no,,-,nein"]
    lexicon = sheet(header, *rows)
    assert lexicon.forms.loan.tolist() == [True, True, True, False]
    assert lexicon.judgments.doubt.tolist() == [True, False, True, False]
    with pytest.raises(InputError, match=r"(?s)line 6: 'maybe' could mean yes or no.*line 7: '2'"):
        sheet(header, *rows, "E,c,e,1,maybe,,,", "F,c,f,1,2,,,")
    with pytest.raises(InputError, match=r"'see note' could mean yes or no. Under Doubt"):
        sheet(header, *rows, "E,c,e,1,,,,see note")


@pytest.mark.parametrize(
    "pattern", ["{set}", "{set}-{concept}", "{concept}-{set}", "{concept}_{set}"]
)
def test_the_forms_show_whether_0_is_a_set(cases, tmp_path, pattern):
    def coded(file, shift):
        rows = [row for row in read_csv(cases / file) if row["Cognate_Set"].isdecimal()]
        for row in rows:
            row["Cognate_Set"] = pattern.format(
                set=int(row["Cognate_Set"]) - shift, concept=row["Concept"]
            )
        return len(load_lexicon(write_csv(tmp_path / "words.csv", rows)).judgments), len(rows)

    assert coded("clean.csv", 1) == (160, 160)
    assert coded("placeholders.csv", 0) == (170, 176)


def test_na_is_a_word_and_can_be_a_set(sheet):
    header, words = "Language,Concept,Form,Cognate_Set", ["A,not,na,A", "B,not,na,A"]
    alike, unlike = ["C,not,mita,NA", "D,not,mito,NA"], ["C,not,mita,NA", "D,not,korus,NA"]
    assert list(sheet(header, *words, *alike).judgments.cognateset) == ["A", "A", "NA", "NA"]
    assert list(sheet(header, *words, *unlike).judgments.cognateset) == ["A", "A"]
    assert list(sheet(header, *words, "C,not,NA,", "D,not,NA,A").forms.form) == ["na", "na", "NA"]


def test_judgments_without_words_stay(sheet):
    header = "Language,Concept,Form,Cognate_Set"
    assert len(sheet(header, "A,c,,1", "B,c,ba,1", "C,c,-,2").judgments) == 2
    assert len(sheet(header, "A,c,?,1", "B,c,?,1").judgments) == 2


def test_partial_cognacy_gives_morphemes(sheet):
    header = "Language,Concept,Segments,Partial_Cognacy"
    lexicon = sheet(header, "A,c,m.j a + t o,1 2", "B,c,k u + t u,0 2")
    assert coded_segments(lexicon) == ["m.j a", "t o", "t u"]
    assert list(lexicon.forms.form) == ["mja+to", "ku+tu"]


def test_a_program_s_coding_yields_to_the_expert_s(tmp_path):
    (tmp_path / "forms.csv").write_text("ID,Language_ID,Parameter_ID,Form\n1,A,c,a\n2,B,c,b")
    (tmp_path / "cognates.csv").write_text(
        "Form_ID,Cognateset_ID,Cognate_Detection_Method\n1,7,lexstat\n2,7,lexstat\n1,1,expert\n2,2,expert"
    )
    assert list(load_lexicon(tmp_path).judgments.cognateset) == ["1", "2"]
    assert list(load_lexicon(tmp_path, Reading("LexStat")).judgments.cognateset) == ["7", "7"]
    with pytest.raises(InputError, match="the codings are expert, lexstat"):
        load_lexicon(tmp_path, Reading("sca"))


def content(lexicon):
    forms, judgments = lexicon.forms, lexicon.judgments
    words = [
        (lexicon.languages[language].id, lexicon.concepts[concept].id, *rest)
        for language, concept, *rest in zip(
            forms.language, forms.concept, forms.form, forms.loan, strict=True
        )
    ]
    return Counter(words), Counter(
        zip((words[x] for x in judgments.form), judgments.cognateset, judgments.doubt, strict=True)
    )


@given(seeds)
def test_order_and_repeated_rows_change_nothing(cases, tmp_path_factory, rng):
    path = tmp_path_factory.mktemp("rows") / "words.csv"
    rows = [{"ID": n, **row} for n, row in enumerate(read_csv(cases / "placeholders.csv"))]
    again = [rows[n] for n in rng.integers(len(rows), size=30)]
    again += [row | {"ID": f"copy{n}"} for n, row in enumerate(again)]
    again[-1]["Cognate_Set"] += "," + again[-1]["Cognate_Set"]
    lexicon = load_lexicon(write_csv(path, rng.permutation(np.array(rows + again))))
    assert content(lexicon) == content(load_lexicon(cases / "placeholders.csv"))
    assert "Rows that repeat another are merged" in lexicon.notes[-1]


def test_a_merged_row_keeps_what_each_said(sheet):
    rows = ["A,c,a,1?,,one", "A,c,a,1,yes,two", "A,c,a,2,,three"]
    lexicon = sheet("Language,Concept,Form,Cognacy,Loan,Note", *rows, keep_columns="note")
    assert list(lexicon.forms.kept["Note"]) == ["one;two", "three"]
    assert lexicon.forms.loan.tolist() == [True, False] and not lexicon.judgments.doubt.any()


@pytest.mark.parametrize(
    ("name", "zeros"), [("peirosaustroasiatic", False), ("dunnaslian", True), ("robinsonap", True)]
)
def test_set_0_in_published_data(data, tmp_path, name, zeros):
    folder = data / "lexibank" / name / "cldf"
    forms, judged = (
        {x["ID"]: x for x in read_csv(folder / "forms.csv")},
        read_csv(folder / "cognates.csv"),
    )
    sets = {row["Cognateset_ID"] for row in judged}
    assert sets - set(load_lexicon(folder).judgments.cognateset) == (set() if zeros else {"0"})
    rows = [
        {key: form[key] for key in ("Language_ID", "Parameter_ID", "Form")}
        | {"Cognateset_ID": x["Cognateset_ID"].replace("_", "-").split("-")[-1] + "-concept"}
        for x in judged
        for form in [forms[x["Form_ID"]]]
    ]
    assert (
        "0-concept" in load_lexicon(write_csv(tmp_path / "words.csv", rows)).judgments.cognateset
    ) == zeros


def test_loans_by_set_in_iecor(data):
    folder = data / "lexibank/iecor/cldf"
    lexicon, loans = load_lexicon(folder), read_csv(folder / "loans.csv")
    borrowed = {row["Cognateset_ID"] for row in loans}
    forms = {
        x["Form_ID"] for x in read_csv(folder / "cognates.csv") if x["Cognateset_ID"] in borrowed
    }
    assert set(lexicon.forms.id[lexicon.forms.loan]) == forms
    assert lexicon.parallel_loans == {
        x["Cognateset_ID"] for x in loans if x["Parallel_loan_event"] == "true"
    }
    assert Counter(lexicon.root_languages.values())["Proto-Germanic"] == 169


def test_crossandean_has_loans_and_two_levels_of_cognacy(data):
    words = load_lexicon(data / "lexibank/crossandean")
    assert words.forms.loan.sum() == 227 and not any(words.judgments.segment_slice)
    assert any("--ref Partial_Cognacy" in note for note in words.notes)
    parts = load_lexicon(data / "lexibank/crossandean", Reading("Partial_Cognacy"))
    assert "t i j a" in np.array(coded_segments(parts))[parts.judgments.cognateset == "5715"]


@pytest.mark.parametrize(("ref", "column"), [(None, "Broad"), ("fine", "Fine")])
def test_one_coding_of_mixtecan_agrees_with_the_column_of_the_forms(data, ref, column):
    def morphemes(lexicon):
        judgments = lexicon.judgments
        return set(
            zip(
                lexicon.forms.id[judgments.form],
                judgments.cognateset,
                judgments.segment_slice,
                strict=True,
            )
        )

    folder = data / "lexibank/mixtecansubgrouping"
    lexicon = load_lexicon(folder, Reading(ref))
    in_column = {
        (row["ID"], name, str(place))
        for row in read_csv(folder / "cldf/forms.csv")
        for place, name in enumerate(row[f"Partial_Cognacy_{column}"].split(), 1)
    }
    assert len(morphemes(lexicon) ^ in_column) < len(in_column) / 1000  # a few typing errors
    assert f"coding {column.lower()}" in lexicon.notes[0]
