"""Features, the direction of change, and the splitting of forms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldfasr.sounds.change import ANYWHERE, BEFORE_FRONT, BETWEEN_VOWELS, change_costs
from cldfasr.sounds.features import features, sounds_in
from cldfasr.sounds.inventory import Inventory
from cldfasr.sounds.segmenting import Habits


@pytest.mark.parametrize(
    ("sound", "kind", "plain", "marks"),
    [
        ("t͡sʼ", "consonant", "ts", {"glottalized"}),
        ("ⁿd", "consonant", "d", {"nasalized"}),
        ("mb", "consonant", "b", {"nasalized"}),
        ("ç", "consonant", "ç", set()),
        ("ɐ̃ʊ̃", "vowel", "ɐʊ", {"nasalized"}),
        ("aa", "vowel", "a", {"long"}),
        ("˧˥", "tone", "˧˥", set()),
        ("月", "unknown", "月", set()),
    ],
)
def test_features(sound, kind, plain, marks):
    found = features(sound)
    assert (found.kind, found.plain, found.marks) == (kind, plain, marks)


def test_annotations_and_boundaries_are_no_sounds():
    assert sounds_in("ṅ/ŋ a + k.i/j a. ( - ) .") == ("ŋ", "a", "k.j", "a")


@pytest.mark.parametrize(
    ("old", "new", "position"),
    [
        ("p", "f", ANYWHERE),
        ("s", "h", ANYWHERE),
        ("k", "ʔ", ANYWHERE),
        ("h", "-", ANYWHERE),
        ("k", "tʃ", BEFORE_FRONT),
        ("t", "d", BETWEEN_VOWELS),
    ],
)
def test_lenition_and_loss_cost_less_than_their_reverses(old, new, position):
    inventory = Inventory.of([old, new])
    costs, one, other = change_costs(inventory), inventory.number[old], inventory.number[new]
    assert costs[position, one, other] < costs[position, other, one]


def test_spelling_is_read_by_the_languages_own_habits():
    assert Habits.of(["ya'a", "nguya"]).segments("nga'ya") == "ng/ŋ a '/ʔ y/j a"
    assert Habits.of(["tyŋ", "ʔyl"]).segments("'tsyng") == "ts y n g"


@given(st.text("aáŋngy'tʃːʰ̃ˈ -+(),[]*?#_~3.", max_size=8))
def test_any_text_is_split_into_sounds_with_features(form):
    for habits in (Habits(), Habits(True, True, True)):
        segments = habits.segments(form)
        assert segments == " ".join(segments.split())
        assert all(features(sound).kind != "gap" for sound in sounds_in(segments))
