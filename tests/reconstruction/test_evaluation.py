import pytest
from builders import lexicon_of

from cldfasr import evaluate, reconstruct

# F of an independent implementation: frequency; then Sankoff and ML, each multistate and binary,
# each on the summary tree and on the sample.
REFERENCE = {
    ("bcd", "OldChinese"): (
        (23, 1511, 136, 138),
        [0.614, 0.564, 0.564, 0.635, 0.635, 0.650, 0.642, 0.640, 0.640],
    ),
    ("ielex", "Proto-Indo-European"): (
        (103, 3383, 135, 164),
        [0.582, 0.504, 0.588, 0.598, 0.635, 0.662, 0.676, 0.669, 0.676],
    ),
    ("abvd", "280"): (
        (396, 13158, 168, 188),
        [0.622, 0.645, 0.710, 0.637, 0.689, 0.775, 0.792, 0.807, 0.820],
    ),
}


@pytest.mark.parametrize(("name", "gold"), REFERENCE)
def test_the_published_table(data, name, gold):
    folder = data / name
    table = evaluate(folder, gold, folder / "summary.nwk", sample=folder / "sample.nwk")
    sizes, expected = REFERENCE[name, gold]
    rows = [row.evaluation for row in table.rows if row.method in ("frequency", "sankoff", "ml")]
    assert (table.languages, table.characters, rows[0].concepts, rows[0].gold_classes) == sizes
    assert round(rows[0].f_score, 3) == expected[0]
    assert [row.f_score for row in rows] == pytest.approx(expected, abs=0.02)
    assert all(row.f_interval[0] < row.f_score < row.f_interval[1] for row in rows)


def test_only_attested_gold_classes_count():
    words = lexicon_of(
        {
            "hit": {"A": "a", "B": "a", "C": "b", "G": "ab"},
            "miss": {"A": "a", "B": "a", "C": "b", "G": "bz"},
            "lost": {"A": "a", "B": "a", "C": "a", "G": "z"},
        }
    )
    scores = reconstruct(words, "((A,B),C);", "frequency", gold="G").evaluation
    assert (scores.concepts, scores.gold_classes) == (2, 3)
    assert (scores.precision, scores.recall, scores.f_score) == pytest.approx((1 / 2, 1 / 3, 2 / 5))


def test_subfamilies_are_the_daughters_or_a_column(tmp_path):
    file = tmp_path / "words.csv"
    rows = ["A,c,x,one", "B,c,y,two", "C,c,x,one", "D,c,y,three"]
    file.write_text(
        "\n".join(["Language,Concept,Cognacy,Branch", *rows]).replace("Branch", "Subgroup")
    )

    def root(**options):
        result = reconstruct(file, "((A,B),(C,D));", "subfamily", **options)
        return [state.cognateset for state in result.selected()]

    assert root() == ["x", "y"]
    assert root(subfamilies="subgroup") == ["y"]


def test_an_inner_node_by_the_gold_languages_glottocode(data):
    result = reconstruct(
        data / "abvd",
        data / "abvd/summary.nwk",
        "frequency",
        gold="Proto-Oceanic (Blust)",
        classification=data / "glottolog/classification.nex",
    )
    members = result.members(result.history.nodes[result.scores.node].id)
    names = {lang.name for lang in result.history.lexicon.languages if lang.id in members}
    assert {"Hawaiian", "Banoni"} <= names
    assert "Balinese" not in names
