import numpy as np
import pycldf
import pytest
from builders import read_csv
from sound_lists import write_words
from steps import coded

from cldfasr import EXAMPLE, InputError, reconstruct
from cldfasr.distances.detection import DETECTION_METHOD, with_detected_cognates
from cldfasr.lexicon.load import load_lexicon

WORDS = {
    "hand": {"A": "mano", "B": "manu", "C": "man", "D": "ruka", "E": "reka"},
    "fish": {"A": "peske", "B": "piski", "C": "riba", "D": "riba", "E": "ryba"},
    "sun": {"A": "sol", "B": "sole", "C": "sol", "D": "sul", "E": "kitap"},
}
ROWS = [(id, concept, word) for concept, words in WORDS.items() for id, word in words.items()]


def sets_in(lexicon):
    forms, judgments = lexicon.forms, lexicon.judgments
    ids = [lexicon.language_ids[at] for at in forms.language[judgments.form]]
    return set(zip(ids, forms.form[judgments.form], judgments.cognateset, strict=True))


def test_a_wordlist_without_judgments_is_reconstructed_and_marked(tmp_path):
    result = reconstruct(write_words(tmp_path / "words.tsv", ROWS))
    assert [state.cognateset for state in result.selected("root", "sun")] == ["sun-1"]
    assert "detected automatically" in result.notes[0]
    metadata = result.to_cldf(tmp_path / "out")
    assert pycldf.Dataset.from_metadata(metadata).validate()
    assert f'"cognates": "{DETECTION_METHOD}"' in metadata.read_text(encoding="utf-8")
    rows = read_csv(tmp_path / "out" / "cognates.csv")[: len(ROWS)]
    assert {row["Cognate_Detection_Method"] for row in rows} == {DETECTION_METHOD}
    assert "".join(row["Cognateset_ID"][-1] for row in rows) == "11122" + "22111" + "11112"


def test_the_order_of_rows_changes_nothing(tmp_path):
    paths = write_words(tmp_path / "a.tsv", ROWS), write_words(tmp_path / "b.tsv", ROWS[::-1])
    one, other = (sets_in(coded(path).lexicon) for path in paths)
    assert one == other


@pytest.mark.parametrize(
    ("name", "options"),
    [("G", {"gold": "G"}), ("Proto-G", {}), ("G", {"exclude_languages": "G"})],
)
def test_languages_that_are_not_used_do_not_bridge_clusters(tmp_path, name, options):
    rows = [("A", "c", "manu"), ("B", "c", "kano"), (name, "c", "mano")]
    path = write_words(tmp_path / "words.tsv", rows)
    bridged = coded(path, keep_proto=True).lexicon
    assert len(set(bridged.judgments.cognateset)) == 1
    assert len(set(coded(path, **options).lexicon.judgments.cognateset)) == 2


def test_gold_words_join_the_finished_clusters(tmp_path):
    gold = [("G", "hand", "roka"), ("G", "fish", "nunu"), ("G", "moon", "luna")]
    evidence = coded(write_words(tmp_path / "words.tsv", ROWS + gold), gold="G")
    expected = {("G", "roka", "hand-2"), ("G", "nunu", "fish-0"), ("G", "luna", "moon-0")}
    assert sets_in(evidence.lexicon.with_languages(["G"])) == expected


def test_detection_can_be_forced():
    own, forced = (coded(EXAMPLE, detect_cognates=flag) for flag in (False, True))
    assert DETECTION_METHOD not in own.lexicon.judgments.method
    assert set(forced.lexicon.judgments.method) == {DETECTION_METHOD}
    assert reconstruct(EXAMPLE, gold="Latin", detect_cognates=True).evaluation.f_score > 0.7
    with pytest.raises(InputError, match="either --ref or"):
        reconstruct(EXAMPLE, ref="COGNACY", detect_cognates=True)


def test_han_characters_are_refused(tmp_path):
    path = write_words(tmp_path / "words.tsv", [("A", "sun", "日頭"), ("B", "sun", "太陽")])
    with pytest.raises(InputError, match=r"not in IPA.*CJK"):
        reconstruct(path)


def test_too_many_words_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("cldfasr.distances.detection.MAX_WORDS_A_CONCEPT", 4)
    with pytest.raises(InputError, match="5 different words for hand"):
        reconstruct(write_words(tmp_path / "words.tsv", ROWS))


def test_most_pairs_agree_with_the_experts_on_polynesian(data):
    lexicon = load_lexicon(data / "lexibank" / "walworthpolynesian")
    found = with_detected_cognates(lexicon, lexicon.language_ids)[0].judgments
    ours = dict(zip(found.form, found.cognateset, strict=True))
    form, expert = lexicon.judgments.form[::3], lexicon.judgments.cognateset[::3]
    concept, sets = lexicon.forms.concept[form], np.array([ours.get(at, "") for at in form])
    true, proposed = (
        (expert[:, None] == expert) & (concept[:, None] == concept),
        sets[:, None] == sets,
    )
    assert 2 * (true & proposed).sum() / (true.sum() + proposed.sum()) > 0.85
