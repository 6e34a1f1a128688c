import pytest

from cldfasr.lexicon.cells import Habits, UnreadableCell, is_no_form, read_cell

NUMBERS, LETTERS = ["1", "2", "3"] * 3, ["A", "B", "AB"] * 3
NAMES = ["hand-1", "hand-2", "eye-1"] * 3


def read(cell, column):
    codes = read_cell(cell, Habits.of([cell, *column]))
    return [code.name + "?" * code.doubt + "<" * code.loan for code in codes if code.name]


@pytest.mark.parametrize(
    ("column", "cells", "sets"),
    [
        (NUMBERS, ["1", "1.0", "1.00", "1,00", "１", "1,", "1, NA", "1, n/a"], ["1"]),
        (NUMBERS, ["1/2", "1 & 2", "1+2", "1 2", "1,2", "1; 2", "1 and 2", "1|2"], ["1", "2"]),
        (NUMBERS, ["1 (loan)", "1 loan", "1 [Borrowed]", "1 (loan from Old Norse)"], ["1<"]),
        (NUMBERS, ["1?", "1 ?", "?1", "1 (?)", "1??", "1 (doubtful)"], ["1?"]),
        (NUMBERS, ["1, 5?", "1/5?", "1 5 ?"], ["1", "5?"]),
        (NUMBERS, ["1 or 2"], ["1?", "2?"]),
        (NUMBERS, ["1/2/3"], ["1", "2", "3"]),
        (NUMBERS, ["1a/2"], ["1a", "2"]),
        (NUMBERS, ["1,108"], ["1", "108"]),
        (NUMBERS, ["", "?", "–", "Ø", "XXX", "n/a", "NA", "nan", "#N/A", "x", "loan"], []),
        (["0", "1", "2"], ["1,0"], ["1", "0"]),
        (["2,0", "3,0"], ["1,0"], ["1"]),
        (["1.1", "2.1", "2.2"], ["1.2"], ["1.2"]),
        (["1", "9000", "20000"], ["45293"], ["45293"]),
        (LETTERS, ["D/I", "D I", "D, I", "D & I"], ["D", "I"]),
        (LETTERS, ["NA"], ["NA"]),
        (LETTERS, ["N/A", "-"], []),
        (NAMES, ["hand-1/hand-2", "hand-1, hand-2"], ["hand-1", "hand-2"]),
        *((NAMES, [x], [x]) for x in ["hand/arm-1", "EYE 2", "mar-12", "*k(w)i-", "lie (down)-1"]),
        (["EYE 1", "EAR 1", "I 1"], ["EYE 2"], ["EYE 2"]),
        (["EYE 1", "EAR 1", "I 1"], ["EAT (V) 2"], ["EAT (V) 2"]),
        (["1 hand", "2 hand"], ["1 eye"], ["1 eye"]),
    ],
)
def test_cells_with_one_meaning(column, cells, sets):
    assert {cell: read(cell, column) for cell in cells} == dict.fromkeys(cells, sets)


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        (["02-Jan", "2-Jan", "Jan-02", "2. Mrz", "01-févr", "2 January 2024", "1月2日"], "date"),
        (["1/2/2024", "01.02.2024", "01/02", "1/2/24", "01.02.", "Jan 2, 2024"], "date"),
        (["2024-01-02", "2024-01-02 00:00:00", "2024-01-02T00:00:00", "45293", "45293.0"], "date"),
        (["1-", "(1)", "1,0", "1.2", "1-2"], "may be"),
        (["1E+05", "1.000", "1,001"], "formatted"),
        (["#REF!", "###"], "error"),
        (["1 (not a loan)", "1 see note", "1*", "same as 2"], "more than"),
    ],
)
def test_cells_without_one_meaning(cells, why):
    for cell in cells:
        with pytest.raises(UnreadableCell, match=why):
            read(cell, NUMBERS)


def test_marks_for_no_form_and_words_that_look_like_them():
    assert all(map(is_no_form, ["", "-", " — ", "??", "XXX", "N/A", "(missing)", "∅"]))
    assert not any(map(is_no_form, ["na", "NA", "nan", "none", "ø", "x", "-a", "ʔ", "!"]))
