import csv
import io
import itertools

import numpy as np
import pycldf
import pytest

import cldfasr

ISO = {"Spanish": "spa", "Galician": "por", "Portuguese": "por", "French": "fra", "Latin": "aka"}
GROUPS = "Group,Language,Share\nA,Spanish,75\nA,fra,25\nB,por,40\nB,French,10\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two lists share an ISO code, and one has another's code for its name."""
    folder = tmp_path_factory.mktemp("lookup") / "out"
    cldfasr.compute_distances(cldfasr.EXAMPLE).to_cldf(folder)
    rows = list(csv.reader((folder / "languages.csv").read_text().splitlines()))
    rows = [[*rows[0], "ISO639P3code"]] + [
        [id, "AKA" if id == "Italian" else name, *rest, ISO.get(id, "")]
        for id, name, *rest in rows[1:]
    ]
    (folder / "languages.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    metadata = folder / "cldf-metadata.json"
    cldf = pycldf.Dataset.from_metadata(metadata)
    cldf.add_columns("LanguageTable", "ISO639P3code")
    cldf.write_metadata()
    return folder


@pytest.fixture(scope="module")
def d(folder):
    return cldfasr.Distances.read(folder)


def test_names_and_codes(d):
    cell = d.values[d.languages.index("French"), d.languages.index("Spanish")]
    assert d["fra", "SPA"] == d["stan1290", "spanish"] == pytest.approx(cell)
    assert d["por", "fra"] == pytest.approx(
        (d["Galician", "fra"] + d["Portuguese", "fra"]) / 2, 1e-5
    )
    assert d["por", "por"] == d["fra", "French"] == d["aka", "Latin"] == d["AKA", "Italian"] == 0
    assert "por is the mean of 2 lists: Portuguese, Galician." in d.table("por,fra").notes


def test_nearest(d):
    others = [id for id in d.languages if ISO.get(id) != "por"]
    expected = sorted(others, key=lambda id: d["por", id])[:3]
    assert [row["ID"] for row in d.nearest("por", 3)] == expected


def test_a_query_answers_for_its_own_languages(d):
    part = cldfasr.compute_distances(cldfasr.EXAMPLE, query="French")
    assert part["Spanish", "French"] == part["French", "Spanish"] == d["French", "Spanish"]
    assert [row["ID"] for row in part.nearest("Spanish")] == ["French"]
    with pytest.raises(cldfasr.InputError, match="was in the query"):
        part.table("French,Spanish,Italian")


def test_pmi_shares_follow_the_ranks_of_the_scores():
    """Evidence by its definition, from every score of one list against the other."""
    concepts = ["water", "night", "eat", "dog", "hand", "eye", "blood", "bone"]  # no synonyms
    options = {"languages": "Spanish,French", "concepts": concepts}
    rows = list(cldfasr.compute_distances(cldfasr.EXAMPLE, **options).explain("French", "Spanish"))
    words = [[row[name].replace("-", "") for row in rows] for name in ("French", "Spanish")]
    score = cldfasr.PMIScores().score
    scores = np.array([[score(a, b) for b in words[1]] for a in words[0]])
    chance = scores[~np.eye(len(rows), dtype=bool)]
    ranks = [np.arange((chance > x).sum(), (chance >= x).sum() + 1) + 1 for x in scores.diagonal()]
    evidence = np.array([-np.log(rank / (len(chance) + 1)).mean() for rank in ranks])
    assert [row["Share"] for row in rows] == pytest.approx(evidence / evidence.sum(), abs=0.002)
    assert [row["Score"] for row in rows] == list(scores.diagonal())
    assert all(len(row["French"]) == len(row["Spanish"]) for row in rows)
    assert "sang" in words[0] and "sangre" in words[1]


@pytest.mark.parametrize("measure", ["ldn", "cognate"])
def test_the_scores_add_up_to_the_distance(measure):
    distances = cldfasr.compute_distances(cldfasr.EXAMPLE, measure)
    rows = list(distances.explain("Italian", "Romanian"))
    mean = np.mean([row["Score"] for row in rows])
    assert 1 - mean == pytest.approx(distances["Italian", "Romanian"], abs=1e-4)
    assert sum(row["Share"] for row in rows) == pytest.approx(1)


@pytest.mark.parametrize(
    "text",
    [
        GROUPS,
        "\ufeffCensus\n\ncountry;LANGUAGE;share\n"
        "A;spanish;0,75\na ;FRA;0,25\n\nB;por;0,8\nB;French;0,2",
        "Group\tLanguage\tShare\nA\tspa\t75%\nA\tfra\t25 %\nB\tpor\t80%\nB\tfra\t20%\n",
    ],
)
def test_groups(command, folder, d, tmp_path, text):
    (tmp_path / "groups.csv").write_text(text, encoding="utf-8")
    code, out, _ = command("asr.lookup", folder, "--groups", tmp_path / "groups.csv", "--csv")
    found = {row["Group"]: row for row in csv.DictReader(io.StringIO(out))}
    shares = {"A": {"spa": 0.75, "fra": 0.25}, "B": {"por": 0.8, "fra": 0.2}}
    assert code == 0 and list(found) == ["A", "B"]
    for one, other in itertools.product(shares, repeat=2):
        pairs = itertools.product(shares[one].items(), shares[other].items())
        expected = sum(p * q * d[a, b] for (a, p), (b, q) in pairs)
        assert float(found[one][other]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("C,Frensh,1", "line 6: .* Did you mean French"),
        ("C,French,-1", "line 6: the share must be"),
        ("C,French,many", "line 6: Share must be a number"),
        ("B,Latin,5%", "line 6: some shares have %"),
        ("C,French,0", "all shares of C are 0"),
    ],
)
def test_bad_groups(d, tmp_path, row, message):
    (tmp_path / "groups.csv").write_text(GROUPS + row)
    with pytest.raises(cldfasr.InputError, match=message):
        d.between_groups(tmp_path / "groups.csv")


def test_a_tree_with_a_binary_matrix(command, tmp_path, monkeypatch, d):
    monkeypatch.setattr("cldfasr.results.matrix_tables.MAX_CSV_PAIRS", 1)
    cldfasr.infer_tree(d, "nj").to_cldf(tmp_path / "tree")
    assert (tmp_path / "tree" / "distances.npy").exists()
    assert command("asr.lookup", tmp_path / "tree", "por")[1] == f"{d.nearest('por')}\n"


def test_the_command(command, folder, d):
    assert f"{d['fra', 'spa']:.4f}" in command("asr.lookup", folder, "fra,spa")[1]
    assert "closest of 2 pairs" in command("asr.lookup", folder, "por", "spa", "--why")[1]
    assert command("asr.lookup", folder, "spa", "--nearest", "2", "--csv")[1].count("\n") == 3
    for words in ([], ["fra", "--why"], ["fra", "French", "--why"], ["fra", "spa", "--nearest", 1]):
        code, _, errors = command("asr.lookup", folder, *words)
        assert code == 1 and errors.startswith("Error: ")
