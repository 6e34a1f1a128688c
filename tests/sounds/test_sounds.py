import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sound_lists import write_words

from cldfasr import InputError, compute_distances
from cldfasr.lexicon.asjp import is_asjp, parse_asjp
from cldfasr.lexicon.load import load_lexicon
from cldfasr.sounds.lists import system_of, transcribe
from cldfasr.sounds.transcription import SOUNDS, from_asjp, from_ipa, from_segments

# One sound of each class, in the order of SOUNDS, after Brown et al. (2008).
IPA = "ǃ ə n̪ ɲ ʔ θ tʃ ɛ ɢ ʎ ŋ ʃ c χ ʒ a b ts d e f ɡ h i dʒ k l m n o p q r s t u v w x j z"
ASJP_TEXT = """     2    40  1700
(I4,20X,10A1)
   1                    I

MIN/NAN{ST.CHINESE|Sino-Tibetan,Chinese@Sino-Tibetan,Sinitic}\tRosetta
 1   24.50  118.00    46227965   xia   nan
1 I\tgw~a, %wa // lit. \x93me\x94, or so
002     thou\tXXX //
4 this\tcit
MIN/NAN{Aus.DJERAGAN}
 1   40.43   74.00
1 yo\tNa yi /
"""


def lexicon_with(tmp_path, *forms):
    """A form is text, or a pair of text and segments."""
    rows = [("A", f"c{i}", *((f, "") if isinstance(f, str) else f)) for i, f in enumerate(forms)]
    header = ("DOCULECT", "CONCEPT", "FORM", "SEGMENTS")
    return load_lexicon(write_words(tmp_path / "words.tsv", rows, header))


def test_every_class_has_its_ipa():
    assert from_segments(IPA) == from_ipa(IPA) == [SOUNDS]


@pytest.mark.parametrize(
    ("segments", "word"),
    [
        ("t͡ʃʰ ʦ d͡z ʈʂʰ ȵ ɟ ɸ β ð", "CccC5Tpb8"),
        ("kʷʼ ãː ⁿd ɨ mb kp ŋǃ n̪ʰ", "kad3bk!4"),
        ("pʰ ai ⁵³ + ʔ/q aa _ tt ˥˩", "paiqat"),
        ("č š ž ñ ç é ü", "CSZ5Sei"),
    ],
)
def test_segments(segments, word):
    assert from_segments(segments) == [word]


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("ˈtʃɜːtʃ", ["C3C"]),
        ("/ˈpit.sa/", ["pitsa"]),
        ("pittsa", ["pica"]),
        ("c\u030cas", ["Cas"]),
        ("BALAKHA, keta (of people)", ["balakha", "keta"]),
        ("*ma⁵⁵-ta", ["mata"]),
        ("...", []),
    ],
)
def test_unsegmented_forms(form, words):
    assert from_ipa(form) == words


@pytest.mark.parametrize(
    ("form", "words"),
    [('%k"w~a*N', ["kaN"]), ("a ndy$i, hw~a", ["adi", "ha"]), ("XXX", []), ("~a", ["a"])],
)
def test_asjp_modifiers(form, words):
    assert from_asjp(form) == words


@given(st.text(max_size=12))
@settings(max_examples=300)
def test_any_text_gives_words_or_none(text):
    for read in (from_asjp, from_ipa, from_segments):
        assert all(read(text))


@pytest.mark.parametrize(
    ("forms", "system", "first"),
    [
        (["yu", "hEnd", "wat3r"], "asjp", "yu"),
        (["yu", "hænd", "wɔtə"], "ipa", "iu"),
        (["yu", "mata", "Ikan"], "ipa", "iu"),
        (["ma55", "ta21", "ku33"], "ipa", "ma"),
        ([("hEnd", "h a n d"), ("wat3r", "w ɐ t ə r")], "asjp", "hEnd"),
        ([("hand", "h E n d"), ("wäter", "w a t 3 r")], "asjp", "hEnd"),
        ([("church", "tʃ ɜː tʃ"), ("hand", "")], "ipa", "C3C"),
    ],
)
def test_asjp_code_is_told_from_ipa(tmp_path, forms, system, first):
    lexicon = lexicon_with(tmp_path, *forms)
    assert system_of(lexicon) == system
    assert transcribe(lexicon, system).words[0] == [first]


def test_unknown_symbols_are_counted(tmp_path):
    result = transcribe(lexicon_with(tmp_path, "ma?a", "ta?", "вода", "pa"), "ipa")
    assert result.words == [["maa"], ["ta"], [], ["pa"]]
    assert (result.unknown["?"], result.unknown["в"], result.unreadable) == (2, 1, 1)


@pytest.mark.parametrize(
    ("forms", "message"),
    [(["吃", "日頭", "pa"], "not in IPA.*CJK"), (["pa" * 501], "1,002 sounds")],
)
def test_unusable_forms_are_refused(tmp_path, forms, message):
    with pytest.raises(InputError, match=message):
        transcribe(lexicon_with(tmp_path, *forms), "ipa")


@pytest.mark.parametrize(
    ("encoding", "newline"), [("latin-1", "\r\n"), ("utf-8-sig", "\n"), ("utf-8", "\r")]
)
def test_asjp_text(tmp_path, encoding, newline):
    (tmp_path / "lists.txt").write_text(ASJP_TEXT, encoding=encoding, newline=newline)
    lexicon = load_lexicon(tmp_path / "lists.txt")
    first, second = lexicon.languages
    assert (first.id, first.name, second.id) == ("MIN_NAN", "MIN/NAN", "MIN_NAN-2")
    assert (first.columns["ISO639P3code"], first.columns["Longitude"]) == ("nan", "118.00")
    assert first.columns["classification_glottolog"] == "Sino-Tibetan,Sinitic"
    assert second.columns["classification_wals"] == "Aus.DJERAGAN"
    assert [concept.name for concept in lexicon.concepts] == ["I", "you", "this"]
    assert lexicon.forms.form.tolist() == ["gw~a", "wa", "cit", "Na yi"]
    assert lexicon.forms.loan.tolist() == [False, True, False, False]


def test_a_stray_line_in_asjp_text_is_named():
    with pytest.raises(InputError, match=r"lists.txt, line 13: '3 we kita'"):
        parse_asjp(f"{ASJP_TEXT}3 we kita\n".encode(), "lists.txt")


@given(st.integers(0, len(ASJP_TEXT)), st.integers(0, 9), st.text("{}|@\t\n 1/,%X", max_size=6))
@settings(max_examples=300)
def test_damaged_asjp_text_gives_tables_or_our_error(at, length, text):
    with contextlib.suppress(InputError):
        tables = parse_asjp((ASJP_TEXT[:at] + text + ASJP_TEXT[at + length :]).encode(), "lists")
        assert all(len(column) == len(t) for t in tables.values() for column in t.columns)


def test_asjp_12_reads_whole(data):
    path = data / "asjp" / "raw" / "lists-v12.txt"
    lexicon, lines = load_lexicon(path), path.read_bytes().splitlines()
    assert len(lexicon.languages) == sum(b"{" in x and not x[:1].isdigit() for x in lines) == 4336
    assert len(lexicon.concepts) == 100 and is_asjp(lexicon) and system_of(lexicon) == "asjp"
    assert lexicon.forms.form[-1] == "yara"
    assert not transcribe(lexicon, "asjp").unknown


def test_sounds_grouped_with_dots_all_count(cases, tmp_path):
    assert from_segments("m.j a.i !r̝/r.a t./t") == from_segments("m j a i r a t") == ["myairat"]
    assert from_asjp("m.y a") == ["mya"]
    spaced = tmp_path / "spaced.tsv"
    spaced.write_text((cases / "grouped-segments.tsv").read_text().replace(".", " "))
    matrices = [compute_distances(x).values for x in (cases / "grouped-segments.tsv", spaced)]
    assert matrices[0].tolist() == matrices[1].tolist()
