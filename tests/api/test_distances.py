import json
import math
from pathlib import Path

import commonnexus
import dendropy
import numpy as np
import pycldf
import pytest
from builders import lexicon_of, random_tree, read_csv
from sound_lists import evolved_words, write_words

import cldfasr
from cldfasr import EXAMPLE, Distances, InputError, PMIScores, compute_distances
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.distances.methods import MEASURES
from cldfasr.lexicon.asjp import FORTY
from cldfasr.results import matrix_tables as matrices


@pytest.fixture
def gappy(tmp_path):
    """t0 and t1 have twelve concepts each, but only four in common."""
    rng = np.random.default_rng(0)
    absent = {"t0": range(8), "t1": range(12, 20)}
    rows = evolved_words(rng, random_tree(rng, 6), 20)
    rows = [row for row in rows if int(row[1][1:]) not in absent.get(row[0], ())]
    return write_words(tmp_path / "words.tsv", rows)


def test_published_distances(data):
    expected = {
        ("ENGLISH", "STANDARD_GERMAN"): 0.4931,
        ("ENGLISH", "DUTCH"): 0.4194,
        ("ENGLISH", "FINNISH"): 0.8607,
        ("ITALIAN", "SPANISH"): 0.2753,
    }
    distances = compute_distances(data / "asjp" / "cldf", query="ENGLISH,SPANISH")
    assert {pair: distances[pair] for pair in expected} == pytest.approx(expected, abs=0.003)
    assert distances.values.shape == (2, 7435)


def test_han_characters_are_refused_but_their_cognates_compared(data):
    with pytest.raises(InputError, match=r"not in IPA.*--measure cognate"):
        compute_distances(data / "bcd" / "cldf")
    distances = compute_distances(data / "bcd" / "cldf", "cognate")
    assert distances["Beijing", "Taiyuan"] < distances["Beijing", "Xiamen"]


def test_cognate_distance():
    words = {"x": {"A": "ab", "B": "b"}, "y": {"A": "a", "B": "c"}, "z": {"A": "a", "B": ""}}
    assert compute_distances(lexicon_of(words), "cognate")["A", "B"] == 0.5


@pytest.mark.parametrize("measure", MEASURES)
def test_a_query_gives_rows_of_the_full_matrix(measure):
    full = compute_distances(EXAMPLE, measure)
    some = compute_distances(EXAMPLE, measure, query=["French", "Spanish"])
    assert np.array_equal(some.values, full.values[[full.rows.index(id) for id in some.rows]])
    assert some["Italian", "French"] == full["Italian", "French"] > 0 == some["French", "French"]
    with pytest.raises(InputError, match="query"):
        some["Italian", "Latin"]


def test_a_distance_does_not_depend_on_the_other_languages():
    two = compute_distances(EXAMPLE, languages="French,Italian")
    assert two["French", "Italian"] == compute_distances(EXAMPLE)["French", "Italian"]


@pytest.mark.parametrize("measure", ["pmi", "ldn", "ldnd", "bigram"])
def test_too_few_shared_concepts_give_no_distance(gappy, measure, tmp_path):
    distances = compute_distances(gappy, measure)
    assert math.isnan(distances["t0", "t1"]) and np.isnan(distances.values).sum() == 2
    assert "under 10 concepts (see --min-shared): 1." in distances.notes[-1]
    distances.to_cldf(tmp_path / "out", ["phylip", "nexus"])
    assert sum(row["Distance"] == "" for row in read_csv(tmp_path / "out" / "distances.csv")) == 1
    assert (tmp_path / "out" / "distances.phy").read_text().count(" NA") == 2
    assert compute_distances(gappy, measure, min_shared=4)["t0", "t1"] > 0


def test_asjp_defaults_and_what_they_leave_out(tmp_path):
    sizes = {"ONE": 41, "TWO": 41, "PROTO_ONE": 41, "SHORT": 27}
    lines = [
        line
        for name, size in sizes.items()
        for line in [
            f"{name}{{A.B|}}",
            *(f"{n} x\tt3{'ka' * (int(n) % 3)} //" for n in [*FORTY, 4][:size]),
        ]
    ]
    (path := tmp_path / "lists.txt").write_text("\n".join(lines))
    usual = compute_distances(path)
    assert usual.languages == ["ONE", "TWO"] and len(usual.matrix.lexicon.concepts) == 40
    assert all(word in " ".join(usual.notes) for word in ("40-item", "PROTO_ONE", "SHORT"))
    wide = compute_distances(path, keep_proto=True, min_items=20, all_concepts=True)
    assert wide.languages == list(sizes) and len(wide.matrix.lexicon.concepts) == 41
    with pytest.raises(InputError, match="with under 28 concepts"):
        compute_distances(path, query="SHORT")


def test_the_user_overrides_the_transcription(tmp_path):
    rows = [("A", "x", "ya"), ("A", "y", "ku"), ("B", "x", "ia"), ("B", "y", "ku")]
    path = write_words(tmp_path / "words.tsv", rows)
    assert compute_distances(path, "ldn")["A", "B"] == 0
    assert compute_distances(path, "ldn", transcription="asjp")["A", "B"] == 0.25


@pytest.mark.parametrize("query", [None, "t1,t4"])
@pytest.mark.parametrize("most_pairs", [3, 100])
def test_results_are_valid_and_read_back(gappy, tmp_path, monkeypatch, query, most_pairs):
    monkeypatch.setattr(matrices, "MAX_CSV_PAIRS", most_pairs)
    distances = compute_distances(gappy, query=query)
    assert pycldf.Dataset.from_metadata(distances.to_cldf(tmp_path / "out")).validate()
    stored = Distances.read(tmp_path / "out")
    assert np.array_equal(stored.values, distances.values, equal_nan=True)
    assert (stored.rows, stored.languages) == (distances.rows, distances.languages)
    assert (tmp_path / "out" / "distances.npy").exists() == (most_pairs == 3)
    if most_pairs == 100:
        rows = read_csv(tmp_path / "out" / "distances.csv")
        pairs = {frozenset([row["Language_A_ID"], row["Language_B_ID"]]) for row in rows}
        assert len(rows) == len(pairs) == (9 if query else 15)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("distances.csv", ",0.", ",x", r"distances.csv, line \d+: Distance must be"),
        ("distances.csv", ",t2,", ",t9,", "no language 't9'"),
        ("cldf-metadata.json", '"format": 2', '"format": 3', "later release"),
        ("cldf-metadata.json", '"languages": 6', '"languages": 7', "were changed"),
    ],
)
def test_damaged_results_are_refused(gappy, tmp_path, file, old, new, message):
    path = compute_distances(gappy).to_cldf(tmp_path / "out").with_name(file)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        Distances.read(tmp_path / "out")


def test_phylip_and_nexus_open_elsewhere(tmp_path, rscript):
    rng = np.random.default_rng(0)
    names = {"t0": "Old Norse (West)", "t1": "nan", "t2": "N'Ko"}
    rows = [(names[id], *rest) for id, *rest in evolved_words(rng, random_tree(rng, 3), 9)]
    distances = compute_distances(write_words(tmp_path / "words.tsv", rows))
    distances.to_cldf(tmp_path / "out", ["phylip", "nexus"])
    lower = distances.values[np.triu_indices(3, 1)]
    phylip = rscript(f"cat(readDist('{tmp_path}/out/distances.phy'))")
    assert list(map(float, phylip.split())) == pytest.approx(lower)
    nexus = tmp_path / "out" / "distances.nex"
    taxa = dendropy.DataSet.get(path=nexus, schema="nexus").taxon_namespaces[0]
    assert taxa.labels() == distances.languages
    block = commonnexus.Nexus.from_file(nexus).DISTANCES.get_matrix()
    assert float(block["nan"]["N'Ko"]) == distances["nan", "N'Ko"]


def test_scores_are_stored_and_used(tmp_path):
    scores = cldfasr.train_pmi(EXAMPLE)
    scores.write(tmp_path / "pmi.json")
    assert PMIScores.read(tmp_path / "pmi.json").scorer == scores.scorer
    own = compute_distances(EXAMPLE, pmi=tmp_path / "pmi.json").values
    assert np.array_equal(own, compute_distances(EXAMPLE, pmi=scores).values)
    assert not np.array_equal(own, compute_distances(EXAMPLE).values)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda file: file.update(version=2), "later release"),
        (lambda file: file.update(gap_open=1), "gap_open <= gap_extend"),
        (lambda file: file["scores"].pop("a"), "lacks 'a'"),
        (lambda file: file["scores"]["a"].reverse(), "must score the same"),
        (lambda file: file["scores"].update(a=[None] * 41), "must be numbers"),
        (lambda file: file.clear(), "lacks 'format'"),
    ],
)
def test_bad_files_of_scores_are_refused(tmp_path, change, message):
    PMIScores().write(path := tmp_path / "pmi.json")
    change(content := json.loads(path.read_text()))
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=message):
        PMIScores.read(path)


def test_scores_never_replace_another_file(tmp_path):
    Path(path := tmp_path / "notes.json").write_text("mine")
    with pytest.raises(InputError, match="another file name"):
        PMIScores().write(path)
    assert path.read_text() == "mine"


def test_scores_work_in_lingpys_aligners():
    scores = PMIScores()
    first, second, score = lingpy.pw_align("hEnd", "hant", scores.gop, scores.scale, scores.scorer)
    assert (first, second, score) == ([*"hEnd"], [*"hant"], pytest.approx(4.804, abs=5e-4))
    assert lingpy.sw_align("ohEnd", "hant", scores.scorer)[0][0] == ["o"]
    words = lingpy.Multiple(["s t a r", "S t E r n", "e s t e r"])
    words.prog_align(classes=False, sonar=False, scoredict=scores.scorer)
    assert ["".join(row) for row in words.alm_matrix] == ["-star-", "-StErn", "ester-"]


def test_the_lingpy_class():
    wordlist = cldfasr.PMI(EXAMPLE)
    assert isinstance(wordlist, lingpy.Wordlist)
    published = wordlist.compute_distances()["French", "Italian"]
    assert published == compute_distances(EXAMPLE)["French", "Italian"]
    assert wordlist.infer_tree().newick == cldfasr.infer_tree(EXAMPLE).newick
    rows = [wordlist.get_dict(row="night")[name][0] for name in ("Italian", "Latin")]
    first, second, score = wordlist.align(*rows)
    assert first[:2] == second[:2] == ["n", "o"] and score == PMIScores().score("note", "nox")
    wordlist.train()
    assert wordlist.compute_distances()["French", "Italian"] != published


def test_the_lingpy_class_reads_cldf(data):
    folder = data / "lexibank" / "robinsonap" / "cldf"
    wordlist = cldfasr.PMI.from_cldf(folder / "cldf-metadata.json")
    assert (
        wordlist.compute_distances("ldn")["abui", "kamang"]
        == (compute_distances(folder, "ldn")["abui", "kamang"])
    )
