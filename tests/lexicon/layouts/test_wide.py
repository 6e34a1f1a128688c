"""Each layout gives the words of the long table."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sheet_files import (
    FILE_TYPES,
    classes,
    code_rows,
    concept_pair_rows,
    form_rows,
    long_rows,
    pair_rows,
    save,
    set_rows,
    turned,
    words_of,
)

import cldfasr
from cldfasr._util.errors import InputError
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.reading import Reading

LAYOUTS = [set_rows, form_rows, code_rows, pair_rows, concept_pair_rows]


def expected(words, layout):
    if layout is form_rows:
        return sorted({(*word[:3], "") for word in words})
    if layout is code_rows:
        return sorted({(*word[:2], "?", word[3]) for word in words})
    return sorted(set(words))


@pytest.mark.parametrize("kind", FILE_TYPES)
@pytest.mark.parametrize("side", ["columns", "rows"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_file_type_and_side(read, clean, layout, side, kind, tmp_path):
    rows = layout(clean)
    lexicon = read(turned(rows) if side == "rows" else rows, kind)
    assert words_of(lexicon) == expected(clean, layout)
    notes = " ".join(lexicon.notes)
    assert f"The languages are in the {side}" in notes and str(tmp_path) not in notes
    assert ("sheet 'Words'" in notes) == (kind in ("xlsx", "xls", "ods"))


@pytest.fixture(scope="module", params=["ielex", "lexibank/walworthpolynesian"])
def real(request, data):
    """Coded words without separators in them, and with sets numbered within each concept."""
    lexicon = load_lexicon(data / request.param)
    names = {concept.id: concept.name for concept in lexicon.concepts}
    assert len(set(names.values())) == len(names)
    numbers, words = {}, []
    for language, concept, form, name in words_of(lexicon):
        form = " ".join(re.sub(r"[,;/~()\[\]\"]", " ", form).split())
        if name and any(map(str.isalpha, form)) and form.lower() != "xxx":
            own = numbers.setdefault(concept, {})
            words.append((language, names[concept], form, str(own.setdefault(name, len(own) + 1))))
    return words


@pytest.mark.parametrize("side", ["columns", "rows"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_real_data(read, real, layout, side):
    rows = turned(layout(real)) if side == "rows" else layout(real)
    kind = "xls" if len(rows[0]) < 256 and layout is pair_rows else "csv"
    assert words_of(read(rows, kind)) == expected(words_of(read(long_rows(real))), layout)


@pytest.mark.parametrize("name", ["set-rows", "pairs", "codes", "forms"])
def test_the_cases(cases, clean, name):
    words = words_of(load_lexicon(cases / f"wide-{name}.csv"))
    assert classes(words) == ([] if name == "forms" else classes(clean))
    forms = {word[:3] for word in words}
    assert forms == {(*w[:2], "?" if name == "codes" else w[2]) for w in clean}


@pytest.mark.parametrize("layout", [set_rows, code_rows, concept_pair_rows])
def test_the_same_ancestors(read, clean, cases, layout):
    def selected(lexicon):
        result = cldfasr.reconstruct(lexicon, cases / "tree.nwk")
        nodes = (["Ama", "Hita"], ["Ama", "Dena"], ["Gulo", "Hita"])
        return [sorted((s.concept, s.cognateset) for s in result.selected(x)) for x in nodes]

    long = selected(read(long_rows(clean)))
    assert len(long[0]) >= 20 and selected(read(turned(layout(clean)), "xlsx")) == long


@given(st.data())
def test_random_wordlists(tmp_path_factory, data):
    languages = [f"Lect {letter}a" for letter in "KLMNOP"[: data.draw(st.integers(3, 6))]]
    concepts = ["hand", "name", "dog", "root", "I", "count", "no", "eye"]
    form = st.text("ptkaiŋ", min_size=3, max_size=5)
    entries = st.lists(st.tuples(form, st.sampled_from("123")), min_size=1, max_size=2)
    words = [(x, c, *entry) for x in languages for c in concepts for entry in data.draw(entries)]
    layout, is_turned = data.draw(st.sampled_from(LAYOUTS)), data.draw(st.booleans())
    rows = turned(layout(words)) if is_turned else layout(words)
    path = save(tmp_path_factory.getbasetemp() / "random.csv", rows)
    assert words_of(load_lexicon(path)) == expected(words, layout)


@pytest.fixture
def foreign(clean):
    """With concepts that are not in English."""
    return [
        (language, f"le {concept[::-1]}", form, name) for language, concept, form, name in clean
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("side", ["columns", "rows"])
@pytest.mark.parametrize(
    "names", [("L{}", "c{}"), ("Language {}", "Concept {}"), ("lang_{}", "word_{}"), ("{}", "{}")]
)
def test_numbered_names(read, clean, layout, side, names):
    numbers = [sorted({word[i] for word in clean}) for i in (0, 1)]
    words = [
        (*(names[i].format(numbers[i].index(word[i]) + 11) for i in (0, 1)), *word[2:])
        for word in clean
    ]
    rows = turned(layout(words)) if side == "rows" else layout(words)
    assert words_of(read(rows, languages_in=side)) == expected(words, layout)


def test_a_sheet_that_shows_no_side_is_not_guessed(read, foreign):
    rows = turned(code_rows(foreign))
    with pytest.raises(InputError, match="--languages-in rows"):
        read(rows)
    by_option, by_tree = read(rows, languages_in="rows"), read(rows, tips=["ama", "Belu", "Cori"])
    assert words_of(by_option) == words_of(by_tree) == expected(foreign, code_rows)
    assert "the tree has their names" in by_tree.notes[0]
    with pytest.raises(InputError, match="Did you mean rows"):
        read(rows, languages_in="row")


def test_a_heading_in_the_corner_counts_if_the_cells_agree(read, foreign):
    assert "by the heading 'Meaning'" in read(form_rows(foreign)).notes[0]
    with pytest.raises(InputError, match="--languages-in"):
        read(turned(form_rows(foreign)))


def test_the_tree_is_read_only_if_needed(cases):
    lexicon = load_lexicon(cases / "wide-codes.csv", Reading(), lambda: pytest.fail("read"))
    assert lexicon.language_ids[0] == "Ama"


@pytest.mark.parametrize(
    "text", ["", "Dear Ann,", "Name|Age\nAnn|3", "Name|Age|Town\nAnn|3|Ulm\nBo|4|Rom\nCy|5|Zug"]
)
def test_what_is_no_wordlist_is_refused_with_an_example(read, text):
    with pytest.raises(InputError, match="Concept  Latin  Spanish") as error:
        read(text)
    assert ("'Name', 'Age'" in str(error.value)) == text.startswith("Name")


def test_an_error_names_the_sheet_and_the_cell(read, clean):
    rows = turned(code_rows(clean))
    rows[3][4] = "02-Jan"
    with pytest.raises(InputError, match=r"(?s)sheet 'Words'.*cell E4"):
        read(rows, "xlsx")


def test_a_language_named_twice_is_refused(read, clean):
    rows = form_rows(clean)
    rows[0][5] = "Ama"
    with pytest.raises(InputError, match="'Ama' is the name of column B, column F"):
        read(rows)
