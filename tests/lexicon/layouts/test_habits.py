"""Invented sheets with the habits of published ones."""

import pytest
from sheet_files import (
    classes,
    code_rows,
    concept_pair_rows,
    form_rows,
    pair_rows,
    save,
    set_rows,
    turned,
    words_of,
)

from cldfasr._util.errors import InputError
from cldfasr.lexicon.layouts.wide import synonyms
from cldfasr.lexicon.load import load_lexicon

LAYOUTS = [set_rows, form_rows, code_rows, pair_rows, concept_pair_rows]
WEST = ("Ama", "Belu", "Cori", "Dena")


@pytest.fixture(params=["columns", "rows"])
def either_way(request, read):
    def load(rows, **options):
        if isinstance(rows, str):
            rows = [line.strip().split("|") for line in rows.strip().splitlines()]
        return read(turned(rows) if request.param == "rows" else rows, **options)

    return load


@pytest.mark.parametrize("layout", LAYOUTS)
def test_extra_columns_and_rows(either_way, read, clean, layout):
    header, *body = layout(clean)
    numbers = {name: str(n + 1) for n, name in enumerate(dict.fromkeys(r[0] for r in body if r[0]))}
    numbers[""] = ""

    def about(label, value):
        cells = [value(name) if name not in ("", "Set") else "" for name in header[1:]]
        return ["", label, "", "", *cells, ""]

    rows = [
        ["No.", "Gloss", "Spanish", "Concepticon_ID", *header[1:], "Notes"],
        about("Subgroup", lambda name: "West" if name in WEST else "East"),
        about("Glottocode", lambda name: f"{name.lower():x<4}1234"),
        about("Latitude", lambda name: "12.5"),
        *(
            [numbers[r[0]], r[0], r[0] and f"x{r[0]}o", numbers[r[0]], *r[1:], r[0] and "check"]
            for r in body
        ),
        about("Source", lambda name: f"Smith {len(name)}"),
    ]
    lexicon = either_way(rows)
    assert words_of(lexicon) == words_of(read(layout(clean)))
    ama = lexicon.languages[0]
    assert (ama.glottocode, ama.columns["Subgroup"]) == ("amax1234", "West")
    assert lexicon.concepts[1].concepticon_id == "2"
    passed_over = next(note for note in lexicon.notes if note.startswith("Passed over"))
    assert all(name in passed_over for name in ("No.", "Spanish", "Notes", "Latitude", "Source"))


@pytest.mark.parametrize("kind", ["csv", "xlsx", "xls", "ods"])
def test_a_title_merged_cells_spaces_and_notes(tmp_path, clean, kind):
    header, *body = pair_rows(clean)
    rows = [
        ["A comparative wordlist"] + [""] * 16,
        [""] * 17,
        ["", "West", *[""] * 7, "East", *[""] * 7],
        header,
        ["", *["Form", "Set"] * 8],
        *([f" {row[0]} ", *row[1:]] for row in body),
        [],
        ["Note: collected in 1970"],
        ["Sources:", "my own notes"],
    ]
    merged = [((0, 0), (0, 16)), ((2, 1), (2, 8)), ((2, 9), (2, 16)), ((3, 0), (4, 0))]
    merged += [((3, column), (3, column + 1)) for column in range(1, 17, 2)]
    lexicon = load_lexicon(save(tmp_path / f"words.{kind}", rows, merged))
    assert words_of(lexicon) == clean
    assert [x.columns["Subgroup"] for x in lexicon.languages] == ["West"] * 4 + ["East"] * 4


@pytest.mark.parametrize("layout", [set_rows, form_rows])
def test_concepts_after_the_languages(read, clean, layout):
    rows = layout(clean)
    assert words_of(read([row[::-1] for row in rows])) == words_of(read(rows))


def test_blocks_beneath_each_other(read, clean):
    concepts, rows = sorted({word[1] for word in clean}), []
    for start in range(0, 20, 5):
        part = [word for word in clean if word[1] in concepts[start : start + 5]]
        rows += [[], *turned(concept_pair_rows(part))]
    lexicon = read(rows, "tsv")
    assert words_of(lexicon) == clean and "in 4 blocks" in lexicon.notes[0]


def test_a_repeated_header_repeated_rows_and_totals(read, clean):
    header, *body = code_rows(clean)
    totals = [["Sum", *map(str, range(70, 78))], ["Possible", *["100"] * 8]]
    lexicon = read([header, *body[:9], header, body[9], *body[9:], *totals])
    assert classes(words_of(lexicon)) == classes(clean)


def test_several_rows_of_glosses_and_two_names_for_each_language(either_way, clean):
    header, *body = code_rows(clean)
    rows = [
        ["Words", "", "", *(f"語{chr(0x4E00 + n)}" for n in range(8))],
        ["", "français", "anglais", *header[1:]],
        *([f"W{n}", f"le {row[0][::-1]}", *row] for n, row in enumerate(body)),
    ]
    assert classes(words_of(either_way(rows))) == classes(clean)


def test_a_second_gloss_that_is_headed_above_the_names(either_way, clean):
    header, *body = form_rows(clean)
    rows = [
        ["Meaning 1", "Meaning 2", *(f"語{chr(0x4E00 + n)}" for n in range(8))],
        ["(English)", "(Town dialect)", *header[1:]],
        *([row[0], f"{row[0]}ワ", *row[1:]] for row in body),
    ]
    assert either_way(rows).language_ids == header[1:]


def test_groups_without_a_heading(either_way, clean):
    rows = form_rows(clean)
    rows[0][0] = ""
    lexicon = either_way([["", *["West"] * 4, *["East"] * 4], *rows])
    assert [(x.id, x.columns["Subgroup"]) for x in lexicon.languages][3:5] == [
        ("Dena", "West"),
        ("Eko", "East"),
    ]


def test_a_group_that_is_left_blank_stays_unknown(either_way, clean):
    header, *body = form_rows(clean)
    family = ["Family", "West", "West", "", "West", *["East"] * 4]
    assert either_way([header, *body, family]).languages[2].columns["Family"] == ""


def test_roots_with_several_fields_for_each_language(either_way):
    lexicon = either_way("""
        Meaning||Ama|||Belu|||Cori||
        |root|Spelling|IPA|Comments|Spelling|IPA|Comments|Spelling|IPA|Comments
        fire (n.)|*toga, *tonga|toga|toɣa||tova|towa|also heat|||
        |*ul (< X 1975: 4)|||||||ull|ul ~ ule|
        nose (n.)|*oŋo|ongo|oŋo||ono|ono||on|on|
        go (v.)|*ge-|ge|gə-||||||gi|
        |*di||||di|di||||""")
    assert [word[2:] for word in words_of(lexicon) if word[1] == "fire (n.)"] == [
        ("toɣa", "*toga, *tonga"),
        ("towa", "*toga, *tonga"),
        ("ul", "*ul (< X 1975: 4)"),
        ("ule", "*ul (< X 1975: 4)"),
    ]


@pytest.mark.parametrize("heading", ["", "Proto-Amic", "Wurzel", None])
def test_sets_are_known_by_their_gaps(either_way, clean, heading):
    star = "" if heading == "Wurzel" else "*"
    rows = [[c, f"{star}{c}{'a' * int(n)}", *cells] for c, n, *cells in set_rows(clean)[1:]]
    rows = [["Gloss", heading, *set_rows(clean)[0][2:]], *rows]
    lexicon = either_way([[row[0], *row[2:]] for row in rows] if heading is None else rows)
    assert classes(words_of(lexicon)) == classes(clean) and len(lexicon.languages) == 8


def test_numbers_of_sets_before_the_concepts(either_way, clean):
    header, *body = set_rows(clean)
    rows = [[f"{n:03}{'abc'[int(row[1]) - 1]}", row[0], *row[2:]] for n, row in enumerate(body)]
    lexicon = either_way([["My_number", "My_meaning", *header[2:]], *rows])
    assert classes(words_of(lexicon)) == classes(clean)


@pytest.mark.parametrize("joined", [False, True])
def test_ones_and_zeros(either_way, clean, joined):
    header, *body = set_rows(clean)
    rows = [header, *([*r[:2], *("0" if c == "-" else "1" for c in r[2:])] for r in body)]
    if joined:
        rows = [["", *header[2:]], *([f"{r[0]}_{r[1]}", *r[2:]] for r in rows[1:])]
    assert classes(words_of(either_way(rows))) == classes(clean)


def test_synonyms_in_further_rows_are_no_sets(either_way):
    lexicon = either_way("""
        Gloss|Ama|Belu|Cori
        hand|mito|mita|mit
        |pala||
        bark|kul|kula|---
        dog|asu|#|aso
        bark|wau|wawa|wo""")
    assert not len(lexicon.judgments) and len(lexicon.forms) == 11
    assert [concept.id for concept in lexicon.concepts] == ["hand", "bark", "dog", "bark (2)"]
    assert "bark (2)" in lexicon.notes[-1]


def test_a_letter_for_each_language_in_one_column(either_way):
    lexicon = either_way("""
        Word|Gloss|Scores|Ama|Belu|Cori
        1|all|aab|ro|prok|paj
        2|to bite|a*a|dat|nap|dait
        3|dog|Aaa|ksu|ksaw|sɔ""")
    assert classes(words_of(lexicon)) == [
        ("all", ["Ama", "Belu"]),
        ("all", ["Cori"]),
        ("dog", ["Ama", "Belu", "Cori"]),
        ("to bite", ["Ama", "Cori"]),
    ]


def test_pairs_that_are_not_regular(either_way):
    lexicon = either_way("""
        English|Ama|Belu|Cori
        I|a|u|mi
        *I|a|a|b
        egg|nok|noki|nuk
        woman|meno;mat|meno, menu|#
        *woman|a&b|a|*
        eye|sik|siki|sig
        *eye|a|a|a""")
    found = [(w[0], *w[2:]) for w in words_of(lexicon) if w[1] in ("woman", "egg")]
    assert found == [
        ("Ama", "nok", ""),
        ("Ama", "mat", "b"),
        ("Ama", "meno", "a"),
        ("Belu", "noki", ""),
        ("Belu", "meno", "a"),
        ("Belu", "menu", "a"),
        ("Cori", "nuk", ""),
    ]


def test_names_above_a_second_row_of_names(either_way, clean):
    header, *body = pair_rows(clean)
    rows = [["No.", "English", *[""] * 16], ["", "", *header[1:]]]
    rows += [[f"  {n + 1}.  ", *row] for n, row in enumerate(body)]
    assert words_of(either_way(rows)) == clean


@pytest.mark.parametrize("headings", [("{}", "{}_cog"), ("{} form", "{} set"), ("{}", "Cognacy")])
def test_headings_of_pairs(either_way, clean, headings):
    rows = pair_rows(clean)
    rows[0][1:] = [heading.format(name) for name in rows[0][1::2] for heading in headings]
    assert words_of(either_way(rows)) == clean
    rows = concept_pair_rows(clean)
    for forms, codes in zip(rows[1::2], rows[2::2], strict=True):
        forms[0], codes[0] = (heading.format(forms[0]) for heading in headings)
    assert words_of(either_way(rows)) == clean


def test_sets_before_their_forms_are_not_given_to_the_neighbour(read, clean):
    rows = [
        [r[0], *(r[i + 1 - j] for i in range(1, 17, 2) for j in (0, 1))] for r in pair_rows(clean)
    ]
    rows[0][1::2] = ["Set"] * 8
    with pytest.raises(InputError, match="before their forms"):
        read(rows)


def test_english_is_a_language_among_its_relatives(read):
    lexicon = read("""
        Concept|English|Dutch|Swedish
        hand|hand|hand|hand
        fish|fish|vis|fisk
        stone|stone|steen|sten""")
    assert lexicon.language_ids == ["English", "Dutch", "Swedish"]


def test_concepts_that_sound_like_headings(either_way):
    names = ["name", "family", "hand", "root", "dog", "eye", "language", "count", "set", "no"]
    rows = [["", "Ama", "Belu", "Cori"], *([n, f"{n}a", f"{n}o", f"{n}u"] for n in names)]
    assert [concept.id for concept in either_way(rows).concepts] == names


def test_numbered_concepts_and_categories(read, clean):
    header, *body = code_rows(clean)
    rows = [header, *([f"{n + 1}.", *row[1:]] for n, row in enumerate(body))]
    assert len(read(rows, languages_in="columns").concepts) == 20
    header, *body = form_rows(clean)
    rows = [[*header, "Bereich"], *([*row, ["Tier", "Ding"][n % 2]] for n, row in enumerate(body))]
    assert len(read(rows).languages) == 8


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("ka/ku,ki; ko", ["ka", "ku", "ki", "ko"]),
        ("t'u:b, k'a'", ["t'u:b", "k'a'"]),
        ("mudu 'hair, fur', wai", ["mudu 'hair, fur'", "wai"]),
        ("'ani; 'utar", ["'ani", "'utar"]),
        ("/kata/", ["kata"]),
        ("kw~a", ["kw~a"]),
    ],
)
def test_synonyms(cell, forms):
    assert synonyms(cell) == forms
