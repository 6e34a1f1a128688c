"""Unusual but valid CLDF, with pycldf as the oracle."""

import base64
import urllib.parse
import zipfile

import pycldf
import pytest
from csvw.metadata import URITemplate
from pycldf.trees import TreeTable

from cldfasr import InputError
from cldfasr.lexicon.load import load_lexicon
from cldfasr.trees.source import read_trees

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


def column(name, term="", **more):
    return {"name": name, **({"propertyUrl": TERMS + term} if term else {}), **more}


@pytest.fixture
def wordlist(tmp_path):
    def build(columns, text, **tables):
        dataset = pycldf.Wordlist.in_dir(tmp_path)
        dataset.remove_columns("FormTable", "Comment", "Source", "Segments")
        for new in columns:
            if dataset.get(("FormTable", new["name"])):
                dataset.remove_columns("FormTable", new["name"])
            dataset.add_columns("FormTable", new)
        (tmp_path / "forms.csv").write_text(text, encoding="utf-8")
        for name, rows in tables.items():
            if name.endswith("Table"):
                dataset.add_component(name).write(rows)
            else:
                dataset.add_table(f"{name}.csv", *rows[0]).write(rows)
        dataset = pycldf.Dataset.from_metadata(dataset.write_metadata())
        assert dataset.validate()
        return load_lexicon(dataset), list(dataset["FormTable"])

    return build


@pytest.mark.parametrize(
    ("separator", "cell", "joiner"),
    [("|", "ts|a|+|k", " "), (";", "ts; a", " "), (".", "ts.a", " "), ("+", "ts a + k u", " + ")],
)
def test_another_separator_of_segments(wordlist, separator, cell, joiner):
    lexicon, rows = wordlist(
        [column("Sounds", "segments", separator=separator)],
        f"ID,Language_ID,Parameter_ID,Form,Sounds\n1,A,c,x,{cell}",
    )
    assert lexicon.forms.segments[0] == joiner.join(map(str.strip, rows[0]["Sounds"]))


@pytest.mark.parametrize(("yes", "no"), [("ja", "nein"), ("B", "I"), ("0", "1")])
def test_booleans_follow_their_format_default_and_title(wordlist, yes, no):
    datatype = {"base": "boolean", "format": f"{yes}|{no}"}
    lexicon, rows = wordlist(
        [column("Loan", datatype=datatype, default=yes, titles="Lehnwort")],
        f"ID,Language_ID,Parameter_ID,Form,Lehnwort\n1,A,c,x,{yes}\n2,A,c,y,{no}\n3,A,c,z,",
    )
    assert lexicon.forms.loan.tolist() == [row["Loan"] for row in rows] == [True, False, True]


def test_a_null_form_is_no_word(wordlist):
    lexicon, rows = wordlist(
        [column("Form", "form", null=["", "NULL?"]), column("Value", "value")],
        "ID,Language_ID,Parameter_ID,Form,Value\n1,A,c,x,x\n2,B,c,,see hand\n3,C,c,NULL?,lacking",
    )
    assert list(lexicon.forms.form) == [row["Form"] for row in rows if row["Form"]] == ["x"]


def test_defaults_and_virtual_columns(wordlist):
    lexicon, rows = wordlist(
        [
            column("Parameter_ID", "parameterReference", default="hand"),
            column("Language_ID", "languageReference", virtual=True, valueUrl="lang-{ID}"),
        ],
        "ID,Form,Parameter_ID\n1,x,\n2,y,foot",
    )
    assert lexicon.language_ids == [row["Language_ID"] for row in rows] == ["lang-1", "lang-2"]
    assert [x.id for x in lexicon.concepts] == [row["Parameter_ID"] for row in rows]


def test_a_form_with_a_list_of_concepts_counts_for_each(wordlist):
    lexicon, rows = wordlist(
        [column("Parameter_ID", "parameterReference", separator=";")],
        "ID,Language_ID,Form,Parameter_ID\n1,A,ruka,hand;arm\n1-arm,B,kol,arm",
        CognateTable=[{"ID": "1", "Form_ID": "1", "Cognateset_ID": "r"}],
        BorrowingTable=[{"ID": "1", "Target_Form_ID": "1"}],
    )
    forms = lexicon.forms
    found = [
        (form, lexicon.concepts[x].id) for form, x in zip(forms.form, forms.concept, strict=True)
    ]
    assert found == [(row["Form"], x) for row in rows for x in row["Parameter_ID"]]
    assert lexicon.judgments.form.tolist() == [0, 1] and forms.loan.tolist() == [True, True, False]
    assert len(set(forms.id)) == len(set(lexicon.judgments.id)) + 1 == 3


def test_loans_by_set_spare_the_donor_and_unclear_flags_get_a_note(wordlist):
    lexicon, _ = wordlist(
        [column("Borrowed")],
        "ID,Language_ID,Parameter_ID,Form,Borrowed\n1,Latin,c,a,\n2,Welsh,c,b,\n3,Irish,c,c,perhaps",
        CognateTable=[{"ID": x, "Form_ID": x, "Cognateset_ID": s} for x, s in ["1s", "2s", "3t"]],
        contact=[{"Cognateset_ID": "s", "Source_languoid": "Latin", "Parallel_loan_event": "true"}],
    )
    assert lexicon.forms.loan.tolist() == [False, True, False] and lexicon.parallel_loans == {"s"}
    assert "could mean yes or no, and count as no: perhaps" in lexicon.notes[0]


ONE, TWO = "((A:1,B:1):1,C:2);", "((A:1,C:1):1,B:2);"


@pytest.fixture
def trees(tmp_path):
    """From the media's rows, and for each tree its ID, medium, name and type."""

    def build(media, listed, value_url=None):
        dataset = pycldf.Generic.in_dir(tmp_path)
        dataset.properties["dc:license"] = "CC-BY-4.0"
        dataset.add_sources("@book{gray, title={Trees}}")
        for component in ("LanguageTable", "MediaTable", "TreeTable"):
            dataset.add_component(component)
        if value_url:
            dataset.remove_columns("MediaTable", "Download_URL")
            dataset["MediaTable", "ID"].valueUrl = URITemplate(value_url)
        dataset.write(
            LanguageTable=[{"ID": id} for id in "ABC"],
            MediaTable=[{"Media_Type": "text/x-nh", **row} for row in media],
            TreeTable=[
                dict(zip(["ID", "Media_ID", "Name", "Tree_Type"], x, strict=True)) for x in listed
            ],
        )
        return dataset

    return build


def newicks(texts):
    return [text.newick.rstrip(";") for text in texts]


@pytest.mark.parametrize(
    ("row", "value_url"),
    [
        ({"Download_URL": "data:text/x-nh," + urllib.parse.quote(ONE)}, None),
        (
            {"Download_URL": "data:text/x-nh;base64," + base64.b64encode(ONE.encode()).decode()},
            None,
        ),
        ({"Download_URL": "trees.zip", "Path_In_Zip": "tree.nwk"}, None),
        ({}, "{ID}.nwk"),
    ],
)
def test_every_place_for_a_tree(trees, tmp_path, row, value_url):
    (tmp_path / "file.nwk").write_text(ONE)
    with zipfile.ZipFile(tmp_path / "trees.zip", "w") as archive:
        for name, tree in {"old/tree.nwk": TWO, "tree.nwk": ONE, "subtree.nwk": TWO}.items():
            archive.writestr(name, tree)
    dataset = trees([{"ID": "file", **row}], [("t", "file", "1", "summary")], value_url)
    source = read_trees(dataset)
    assert newicks(source.trees) == [x.newick_string() for x in TreeTable(dataset)] == [ONE[:-1]]
    assert source.origin.properties["dc:license"] == "CC-BY-4.0"
    assert "gray" in source.origin.bibliography


def test_path_in_zip_is_a_whole_path(trees, tmp_path):
    with zipfile.ZipFile(tmp_path / "trees.zip", "w") as archive:
        archive.writestr("subtree.nwk", ONE)
    medium = {"ID": "m", "Download_URL": "trees.zip", "Path_In_Zip": "tree.nwk"}
    with pytest.raises(InputError, match=r"holds no tree\.nwk"):
        read_trees(trees([medium], [("t", "m", "1", "summary")]))


@pytest.mark.parametrize("size", [0, 2])
def test_a_second_summary_tree_does_not_join_the_sample(trees, tmp_path, size):
    (tmp_path / "all.nwk").write_text("\n".join([ONE, TWO, ONE, ONE]))
    listed = [("mcc", "m", "1", "summary"), ("consensus", "m", "2", "summary")]
    listed += [(f"s{n}", "m", str(n + 3), "sample") for n in range(size)]
    source = read_trees(trees([{"ID": "m", "Download_URL": "all.nwk"}], listed))
    assert newicks(filter(None, [source.summary, *source.trees])) == [ONE[:-1]] * (size + 1)
    assert "consensus" in source.notes[0]
    assert (
        newicks(source.named("consensus").trees) == newicks(source.named("2").trees) == [TWO[:-1]]
    )
