import csv
import io
from pathlib import Path

import openpyxl
import pytest
from builders import lexicon_of, random_lexicon, random_tree, read_csv, seeds
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

import cldfasr
from cldfasr.io.latex import latex_text
from cldfasr.io.result_table import ResultTable
from cldfasr.io.table_files import Tables
from cldfasr.io.table_text import markdown_lines, markdown_text
from cldfasr.trees.newick import format_newick

FORMAT_1 = Path(__file__).parents[1] / "formats" / "1"
IBERIAN = "Spanish,Portuguese"
markup = st.text(r"""ab1 .)\`*_[]<>|~$#&;-+={}^%"'!(:""", max_size=12).map(str.strip)


@pytest.fixture(scope="module")
def result():
    return cldfasr.reconstruct(cldfasr.EXAMPLE, gold="Latin")


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    return result.to_cldf(tmp_path_factory.mktemp("romance"), report=False).parent


def test_wordlists_side_by_side_hold_the_states(result, folder):
    words = cldfasr.table(result, ancestors=["root", IBERIAN], max_languages=99)["words"]
    forms = read_csv(folder / "forms.csv")
    for ancestor in ("root", IBERIAN):
        name, members = result.ancestor(ancestor).name, result.members(ancestor)
        rows = [row for row in words if row[f"{name}: form"]]
        shown = [(x["Concept"], x[f"{name}: form"], x[f"{name}: probability"]) for x in rows]
        assert shown == [(x.concept, x.form, x.probability) for x in result.selected(ancestor)]
        for row in rows:
            key = row["Concept"], row[f"{name}: set"]
            have = {x["Language_ID"] for x in forms if (x["Parameter_ID"], x["Cognacy"]) == key}
            assert set(row[f"{name}: languages"].split(", ")) - {""} == have & set(members)
    rival = next(state for state in result.states(concept="head") if not state.selected)
    head = next(row for row in words if row["Concept"] == "head")
    assert head["Root: rivals"].startswith(f"{rival.form} ({rival.probability:.2f})")


def test_witnesses_come_from_different_branches():
    lexicon = lexicon_of({"c": dict.fromkeys("ABCDEF", "a")})
    result = cldfasr.reconstruct(lexicon, "((((A,B),C),(D,E)),F);", "frequency")
    (row,) = cldfasr.table(result, max_languages=3)["words"]
    assert row["Languages"] == "F, A, D and 3 more"


@pytest.mark.parametrize("options", [{}, {"method": "sankoff", "gain_cost": 1.2}])
def test_innovations_are_ranked_and_loans_are_told_apart(options):
    words = {
        "clean": ["a", "a", "a", "a", "a", "n", "n", "n"],
        "leaky": ["n", "a", "a", "a", "a", "n", "n", "n"],
        "borrowed": ["a", "a", "a", "a", "a", "x", "x", "x"],
        "alone": ["a", "a", "a", "a", "a", "a", "a", "n"],
        **{f"kept{n}": ["a"] * 8 for n in range(6)},
    }
    lexicon = lexicon_of({c: dict(zip("ABCDEFGH", row, strict=True)) for c, row in words.items()})
    lexicon.forms.loan[lexicon.forms.form == "borrowed-x"] = True
    tree = "((A:1,B:1):1,(C:1,D:1):1,(E:1,(F:1,G:1,H:1)Hill:1):1);"
    result = cldfasr.reconstruct(lexicon, tree, **options)
    rows = list(cldfasr.table(result, ancestors="Hill", only="innovations")["innovations"])
    facts = ("Kind", "Replaces", "Inside", "With data", "Outside")
    assert {row["Concept"]: [row[x] for x in facts] for row in rows} == {
        "clean": ["innovation", "clean-a", 3, 3, 0],
        "leaky": ["innovation", "leaky-a", 3, 3, 1],
        "borrowed": ["loan", "borrowed-a", 3, 3, 0],
    }
    certainty = {row["Concept"]: row["Certainty"] for row in rows}
    assert certainty["clean"] > certainty["leaky"] > 0.3
    assert [round(x, 2) for x in certainty.values()] == sorted(
        (round(x, 2) for x in certainty.values()), reverse=True
    )


@settings(max_examples=10)
@given(seeds)
def test_every_shared_gain_is_listed_with_its_counts(rng):
    tree = random_tree(rng, 7)
    lexicon = random_lexicon(rng, tree.tip_labels, concepts=4)
    result = cldfasr.reconstruct(lexicon, format_newick(tree), "sankoff")
    expected = []
    for event in result.events():
        if event.kind == "gain" and event.node not in result.languages:
            rows = lexicon.forms.form == f"{event.concept}-{event.cognateset}"
            have = {lexicon.language_ids[x] for x in lexicon.forms.language[rows]}
            inside = len(have.intersection(result.members(event.node)))
            expected += [(event.concept, event.cognateset, inside, len(have) - inside)] * (
                inside > 1
            )
    found = cldfasr.table(result)["innovations"]
    assert sorted((x["Concept"], x["Set"], x["Inside"], x["Outside"]) for x in found) == sorted(
        expected
    )


@pytest.mark.parametrize("ending", ["xlsx", "csv", "md", "tex"])
def test_fresh_loaded_and_command_give_the_same_file(command, result, folder, tmp_path, ending):
    paths = [tmp_path / name / f"table.{ending}" for name in "abc"]
    cldfasr.table(result, paths[0], ancestors=["root", IBERIAN])
    cldfasr.table(cldfasr.load(folder), paths[1], ancestors=["root", IBERIAN])
    words = ["--ancestor", "root", "--ancestor", IBERIAN, "--output", paths[2]]
    code, out, _ = command("asr.table", folder, *words)
    first, *others = [{x.name: x.read_bytes() for x in path.parent.iterdir()} for path in paths]
    assert code == 0 and others == [first, first] and all(name in out for name in first)
    assert len(first) == (2 if ending == "csv" else 1)


def test_forms_stay_text_in_a_workbook_and_in_csv(tmp_path):
    forms = ["=ni", "-an", "+a", "@b", "007", "http://a.b", "{=1}"]
    tables = Tables(
        words=ResultTable("T", ["Form", "P"], [[form, 0.5] for form in forms], ["A note"])
    )
    tables.save(tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    cells = [
        (a.value, a.data_type, a.number_format, b.value) for a, b in list(book["words"].rows)[1:]
    ]
    assert cells == [(form, "s", "@", 0.5) for form in forms]
    assert ("words", "A note") in book["notes"].values
    tables.save(tmp_path / "t.csv")
    rows = csv.DictReader(io.StringIO((tmp_path / "t.csv").read_text(encoding="utf-8-sig")))
    assert [row["Form"] for row in rows] == [f"'{x}" for x in forms[:4]] + forms[4:]


@settings(max_examples=300)
@given(markup.filter(bool))
def test_markdown_shows_any_text_as_it_is(text):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for source, count in [
        (markdown_text(text), 1),
        ("\n".join(markdown_lines([text], [[text]])), 2),
    ]:
        cells = [token.children for token in reader.parse(source) if token.type == "inline"]
        assert [[(x.type, x.content) for x in cell] for cell in cells] == [[("text", text)]] * count


@settings(max_examples=300)
@given(markup)
def test_latex_shows_any_text_as_it_is(text):
    signs = {"textquotedbl": '"', "textquotesingle": "'", "textasciigrave": "`", "textbar": "|"}
    signs |= {"textless": "<", "textgreater": ">", "textasciicircum": "^"}
    context = get_default_latex_context_db()
    context.add_context_category("own", [MacroTextSpec(*x) for x in signs.items()], prepend=True)
    assert (
        LatexNodes2Text(context, strict_latex_spaces=True).latex_to_text(latex_text(text)) == text
    )


def test_results_of_format_1(tmp_path):
    tables = cldfasr.table(FORMAT_1 / "reconstruction", tmp_path / "t.xlsx")
    assert ["dog", "canis", 0.6810679] in [[row[0], *row[2:4]] for row in tables["words"].rows]
    assert [(x["Subgroup"], x["Set"]) for x in tables["innovations"]] == [
        ("Portuguese and Spanish", "comedere"),
        ("French and Italian", "testa"),
    ]
    sizes = [row["Size"] for row in cldfasr.table(FORMAT_1 / "tree")["clades"]]
    assert len(sizes) == 4 and sizes[0] == 5


def test_refusals(command, folder, tmp_path):
    output, before = ["--output", tmp_path / "t.md"], (folder / "states.csv").read_bytes()
    for words, message in [
        ([folder, "--output", tmp_path / "t.docx"], "End it in .xlsx"),
        ([folder, "--output", folder / "states.csv"], "is part of a result"),
        ([folder, *output, "--ancestor", "Spansh,French"], "Did you mean Spanish"),
        ([folder, *output, "--fields", "forms"], "Did you mean form"),
        ([folder, *output, "--fields", "form", "--only", "clades"], "has no effect"),
        ([folder, *output, "--max-languages", "0"], "at least 1"),
        ([FORMAT_1 / "tree", *output, "--only", "words"], "has no words"),
        ([tmp_path, *output], "is no result"),
    ]:
        code, _, errors = command("asr.table", *words)
        assert code == 1 and message in errors
    assert not list(tmp_path.iterdir()) and (folder / "states.csv").read_bytes() == before


def test_latex_sets_the_tables_within_the_page(program, result, tmp_path):
    cldfasr.table(result, tmp_path / "wide.tex", ancestors=["root", IBERIAN])
    cldfasr.table(result, tmp_path / "narrow.tex", only="words", fields="form,probability,rivals")
    signs = [["*a", r"\x{}$&#^_%~<>|"], ["[b]", "--'`\""]]
    Tables(a=ResultTable("50% & [x]", ["a_b", "c"], signs, ["#1"])).save(tmp_path / "signs.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{array,longtable,lscape}"
        r"\begin{document}\input{wide}\input{narrow}\input{signs}\end{document}"
    )
    log = program("pdflatex", "-halt-on-error", "-draftmode", "paper.tex", folder=tmp_path)
    assert r"Overfull \hbox" not in log
