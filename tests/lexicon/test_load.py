import functools
import http.server
import threading
import zipfile

import pycldf
import pytest
from csvw import Dialect

from cldfasr import InputError, reconstruct
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.characters.cognates import cognate_characters
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Selection, proto_languages

EXPECTED = [("NA", "sun", "sol", "1"), ("nan", "sun", "#sun", "1"), ("nan", "sun", "#sun", "2")]


def judgments(lexicon):
    forms = lexicon.forms
    return [
        (
            lexicon.languages[forms.language[i]].id,
            lexicon.concepts[forms.concept[i]].id,
            forms.form[i],
            name,
        )
        for i, name in zip(lexicon.judgments.form, lexicon.judgments.cognateset, strict=True)
    ]


@pytest.fixture
def dataset(tmp_path):
    """With a renamed column, another dialect, a BorrowingTable and no LanguageTable."""
    (tmp_path / "project").mkdir()
    dataset = pycldf.Wordlist.in_dir(tmp_path / "project/cldf")
    dataset.tablegroup.dialect = Dialect(delimiter=";", commentPrefix=None)
    dataset.add_component("CognateTable", {"name": "Doubt", "datatype": "boolean"})
    dataset.add_component("BorrowingTable")
    dataset.rename_column("FormTable", "Form", "Wort")
    words = [("NA", "sol"), ("nan", "#sun"), ("nan", "uncoded")]
    dataset.write(
        FormTable=[
            {"ID": f"f{i}", "Language_ID": language, "Parameter_ID": "sun", "Wort": form}
            for i, (language, form) in enumerate(words)
        ],
        CognateTable=[
            {"ID": str(i), "Form_ID": form, "Cognateset_ID": name, "Doubt": name == "2"}
            for i, (form, name) in enumerate([("f0", "1"), ("f1", "1"), ("f1", "2")])
        ],
        BorrowingTable=[{"ID": "1", "Target_Form_ID": "f0"}],
    )
    return dataset


def test_every_way_to_name_a_dataset(dataset):
    folder = dataset.directory
    module = folder.parent / "lexibank_old.py"
    module.write_text("import a_package_that_is_gone")
    for source in [
        dataset,
        folder,
        folder.parent,
        folder / dataset.filename,
        folder / "forms.csv",
        module,
    ]:
        assert judgments(load_lexicon(source)) == EXPECTED


def test_a_cldfbench_module_with_its_own_folder(dataset, tmp_path):
    module = tmp_path / "cldfbench_mine.py"
    module.write_text(
        "import cldfbench\nclass Dataset(cldfbench.Dataset):\n"
        f"    id = 'mine'\n    dir = {str(dataset.directory.parent)!r}\n"
    )
    assert judgments(load_lexicon(module)) == EXPECTED


def test_a_url(dataset):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=dataset.directory)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            assert judgments(load_lexicon(f"{address}/{dataset.filename}")) == EXPECTED
            with pytest.raises(InputError, match="404"):
                load_lexicon(f"{address}/nothing.tsv")
        finally:
            server.shutdown()


def test_a_zipped_table(dataset):
    forms = dataset.directory / "forms.csv"
    with zipfile.ZipFile(f"{forms}.zip", "w") as archive:
        archive.write(forms, "forms.csv")
    forms.unlink()
    assert judgments(load_lexicon(dataset.directory)) == EXPECTED


def test_loans_and_doubts_can_be_dropped(dataset):
    lexicon = load_lexicon(dataset)
    assert judgments(Selection(loans=False).of(lexicon).lexicon) == EXPECTED[1:]
    assert judgments(Selection(doubtful=False).of(lexicon).lexicon) == EXPECTED[:2]


@pytest.mark.parametrize(
    "text",
    [
        'ID,Language_ID,Parameter_ID,Form,Cognateset_ID\n1,NA,sun,sol,1\n2,nan,sun,#sun,"1, 2?"',
        "\ufeffMy list, 2024\r\n\r\nlanguage id;PARAMETER_ID;form;Cognacy;\r\n;;;\r\n"
        "NA ; sun;sol;1.0;\r\nnan;sun;#sun;1 2;\r\nnan;sun;uncoded;NA\r\n",
        "@author: me\n# note\nID\tDOCULECT\tCONCEPT\tIPA\tCOGIDS\n1\tNA\tsun\tsol\t-1\n#\n"
        '2\tnan\tsun\t#sun\t1 0 2\n3\tnan\tsun\t"uncoded\t0\n',
    ],
)
def test_tables_as_people_type_them(tmp_path, text):
    (tmp_path / "words.txt").write_text(text, newline="")
    assert judgments(load_lexicon(tmp_path / "words.txt")) == EXPECTED


def test_a_lingpy_wordlist_with_its_conventions():
    rows = [["A", "c", "x", 5, 7], ["B", "c", "y", -5, 7], ["C", "c", "z", 0, 7]]
    wordlist = lingpy.Wordlist(
        dict(enumerate([["doculect", "concept", "ipa", "cogid", "lexstatid"], *rows]))
    )
    lexicon = load_lexicon(wordlist)
    assert cognate_characters(lexicon).binary_matrix().tolist() == [[1], [1], [-1]]
    assert lexicon.forms.loan.tolist() == [False, True, False]
    assert list(load_lexicon(wordlist, Reading("lexstatid")).judgments.cognateset) == ["7"] * 3


def test_one_name_typed_in_several_ways(tmp_path):
    rows = ["K'iche',sun", "K’iche’,MOON", "Old Norse,sun", "Old\xa0Norse,moon", "Proto,moon"]
    (tmp_path / "words.csv").write_text(
        "\n".join(["Language,Concept,Form", *(f"{r},x" for r in rows)])
    )
    lexicon = load_lexicon(tmp_path / "words.csv")
    assert lexicon.language_ids == ["K'iche'", "Old Norse", "Proto"]
    assert [concept.id for concept in lexicon.concepts] == ["sun", "moon"]


def test_proto_languages(tmp_path):
    rows = ["Proto-X,c,a", "protoy,c,a", "Common Z,c,*a", "Old Z,c,a", "Old Z,d,*b"]
    (tmp_path / "words.csv").write_text("\n".join(["Language,Concept,Form", *rows]))
    assert proto_languages(load_lexicon(tmp_path / "words.csv")) == [
        "Proto-X",
        "protoy",
        "Common Z",
    ]


HEADER = b"ID,Language_ID,Parameter_ID,Form\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b\n1,2", "no table of words"),
        (HEADER, "no forms"),
        (HEADER + b"1,A,c,x\n1,B,c,y", "line 3: '1' is also on line 2"),
        (HEADER + b"1,A,bark,x\n2,A,BARK,y", "line 3: 'BARK' looks like 'bark' on line 2"),
        (b'Doculect,Concept,COGID\nA,c,"1,234"', "line 2: '1,234' is a formatted number"),
        (HEADER + b"1,,c,x", "line 2: Language_ID is empty"),
        (HEADER + b"1,A,c,x,y", "line 2: 5 cells"),
        (HEADER + b'1,A,c,"x\n2,B,c,y', "line 2: this is not valid CSV"),
    ],
)
def test_errors_name_file_place_and_cause(tmp_path, content, message):
    (tmp_path / "forms.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"forms.csv.*{message}"):
        load_lexicon(tmp_path / "forms.csv")


def test_a_dangling_key_and_another_module(dataset, tmp_path):
    cognates = dataset.directory / "cognates.csv"
    cognates.write_text(cognates.read_text().replace("f0", "f9"))
    with pytest.raises(InputError, match=r"cognates.csv, line 2: there is no form 'f9'"):
        load_lexicon(dataset)
    with pytest.raises(InputError, match="StructureDataset without a FormTable"):
        load_lexicon(pycldf.StructureDataset.in_dir(tmp_path / "other"))
    with pytest.raises(InputError, match="no file, folder"):
        load_lexicon(tmp_path / "nowhere")


def test_an_empty_cognate_table_is_not_passed_over(dataset):
    dataset["CognateTable"].write([])
    with pytest.raises(InputError, match=r"CognateTable of .* is empty.*--detect-cognates"):
        reconstruct(dataset)


def test_the_same_rows_as_pycldf(data):
    dataset = pycldf.Dataset.from_metadata(data / "lexibank/robinsonap/cldf/cldf-metadata.json")
    form = {
        row["ID"]: (row["Language_ID"], row["Parameter_ID"], row["Form"])
        for row in dataset["FormTable"]
    }
    expected = [(*form[row["Form_ID"]], row["Cognateset_ID"]) for row in dataset["CognateTable"]]
    assert judgments(load_lexicon(dataset)) == list(dict.fromkeys(expected))
