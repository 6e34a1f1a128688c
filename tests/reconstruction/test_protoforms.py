"""Proto-forms and sound laws, on families whose history is known."""

import inspect
import itertools
import random

import numpy as np
import pycldf
import pytest
from builders import read_csv
from sound_laws import NEWICK, family, found_changes, row

import cldfasr
from cldfasr.reconstruction.protoforms import shapes
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.sets import aligned_sets
from cldfasr.sounds.inventory import EDGE


def run(rows, tree=NEWICK, **options):
    return cldfasr.protoforms(rows, tree, "sankoff", workers=1, **options)


def of_language(rows, language):
    return {x["Cognateset_ID"]: x["Segments"] for x in rows if x["Language"] == language}


def without(rows, language, every=3):
    return [x for x in rows if x["Language"] != language or int(x["Cognateset_ID"]) % every]


def best(result, language, basis=None):
    rows = (x for x in result.protoforms.forms if x.rank == 1 and x.language == language)
    return {x.cognateset: x.segments for x in rows if basis in (None, x.basis)}


def wordlist(**languages):
    return [
        row(name, k, word.split())
        for name, words in languages.items()
        for k, word in enumerate(words.split(","), 1)
    ]


@pytest.fixture(scope="module")
def simulated():
    rows, laws = family(0)
    return rows, laws, run(rows, gold="Proto")


def test_changes_are_found_on_their_branch_with_their_context():
    """The two branches at the root can be mistaken for each other, but no others."""
    wrong = []
    for rows, laws in map(family, range(6)):
        assert len(laws) == 14
        wrong += found_changes(run(rows, gold="Proto")) ^ {(x, *law) for x, law in laws.items()}
    assert len(wrong) <= 3 and {tips for tips, *_ in wrong} <= {"ABCD", "EFGH"}


def test_the_root_is_recovered_and_scored(simulated):
    rows, _, result = simulated
    truth, found = of_language(rows, "Proto"), best(result, "root")
    exact = np.mean([found[k] == truth[k] for k in truth])
    assert exact > 0.9
    assert result.protoforms.scores.exact == pytest.approx(exact, abs=1e-4)


def test_correspondences_name_the_sets_that_show_them(simulated):
    rows, laws, result = simulated
    old, new, context = laws["A"]
    (law,) = (x for x in result.protoforms.correspondences if x[:4] == ("A", old, context, new))
    proto, reflexes = best(result, "root"), of_language(rows, "A")
    assert len(sets := law.cognatesets.split(";")) > 5
    assert all(old in proto[k].split() and proto[k] != reflexes[k] for k in sets)


def test_the_gold_language_informs_nothing(simulated):
    rows, _, result = simulated
    blind = run([x for x in rows if x["Language"] != "Proto"]).protoforms
    assert (blind.forms, blind.changes) == (result.protoforms.forms, result.protoforms.changes)


def test_order_repeats_and_names_of_sets_change_nothing():
    rows = without(family(1, sets=60)[0], "Proto")
    others = [x | {"Cognateset_ID": str(1000 - int(x["Cognateset_ID"]))} for x in rows + rows[:9]]
    random.Random(0).shuffle(others)

    def found(rows):
        forms = run(rows, learn_from="Proto").protoforms.forms
        return sorted(x._replace(cognateset="") for x in forms)

    assert found(rows) == found(others)


def test_evidence_is_passed_as_brute_force_sums_it():
    """In the first round nothing has been learned, so the prior alone is the model."""
    tree = "((A:1,B:1):1,C:1);"
    history = cldfasr.reconstruct(wordlist(A="p", B="f", C="b"), tree, "sankoff").history
    evidence = Evidence.of(aligned_sets(history.lexicon, False))
    descent, number = Descent(evidence, history.tree), evidence.sets.inventory.number
    odds = evidence.prior.odds[evidence.prior.position[0, 0]].astype(float)
    steps = np.eye(len(odds)) + descent.beliefs.rate[0, 0] * odds
    steps /= steps.sum(axis=1, keepdims=True)
    sounds = evidence.candidates.sounds
    expected = np.zeros(len(sounds))
    for (at, root), inner in itertools.product(enumerate(sounds), sounds):
        tips = steps[inner, number["p"]] * steps[inner, number["f"]] * steps[root, number["b"]]
        expected[at] += odds[EDGE, root] * steps[root, inner] * tips
    assert len(sounds) > 3
    assert descent.learn(1) == pytest.approx(expected / expected.sum(), rel=1e-4)


def test_shapes_weigh_the_sites_as_brute_force_weighs_the_forms():
    rows = wordlist(A="p a t ⁵,m u", B="p l a ³,m u n", C="a s ⁵,u")
    evidence = Evidence.of(aligned_sets(cldfasr.reconstruct(rows).history.lexicon, False))
    sets, (sounds, start, site_start) = evidence.sets, evidence.candidates
    kinds, chances = shapes.kinds_of(sets.inventory), np.random.default_rng(0).random(len(sounds))
    odds, expected = shapes.shape_odds(sets, kinds), np.zeros(len(sounds))
    for first, after in itertools.pairwise(site_start):
        for form in itertools.product(*map(range, start[first:after], start[first + 1 :])):
            own = [0, 0, *(x for x in kinds[sounds[[*form]]] if x >= 0), 0]
            expected[[*form]] += chances[[*form]].prod() * odds[own[:-2], own[1:-1], own[2:]].prod()
    assert shapes.well_shaped(sets, evidence.candidates, chances, 1) == pytest.approx(expected)
    nasal, vowel = kinds[[sets.inventory.number[x] for x in "mu"]]
    assert odds[0, nasal, vowel] > 1 > odds[0, nasal, nasal]


def test_an_ancestor_can_have_a_sound_that_no_daughter_keeps():
    reflexes = {"A": "ʔ", "B": "x", "C": "kʰ", "D": "tʃ"}
    words = {name: ",".join(f"{x} {v} m a" for v in "aeiou") for name, x in reflexes.items()}
    assert {x[0] for x in best(run(wordlist(**words), "(A,B,C,D);"), "root").values()} == {"k"}


def test_loans_are_no_evidence_and_head_the_irregular_words():
    rows, _ = family(0)
    borrowed = [x for x in rows if x["Language"] == "A"][:40:8]
    for x in borrowed:
        x |= {"Segments": " ".join(["z", "ɛ", *x["Segments"].split()[2:]]), "Loan": "yes"}
    rows = [{"Loan": ""} | x for x in rows]
    flagged, dropped = run(rows, gold="Proto"), run(rows, gold="Proto", loans=False)
    names = {x["Cognateset_ID"] for x in borrowed}
    assert all(best(flagged, "root")[k] == best(dropped, "root")[k] for k in names)
    first = flagged.protoforms.irregular[:5]
    assert {(x.language, x.cognateset, x.loan) for x in first} == {("A", k, True) for k in names}


@pytest.mark.parametrize("language", ["Proto", "C"])
def test_missing_forms_are_predicted(language):
    rows, _ = family(3)
    result, truth = run(without(rows, language), learn_from=language), of_language(rows, language)
    found = best(result, language, "predicted")
    held_out = [k for k in truth if int(k) % 3 == 0]
    assert np.mean([found[k] == truth[k] for k in held_out]) > 0.9
    assert best(result, language, "given") == {k: x for k, x in truth.items() if int(k) % 3}
    assert (language in result.languages) == (language == "C")
    assert result.protoforms.of(held_out[0])[0].language == language


def test_an_ancestor_gets_the_forms_learned_for_it():
    rows = [x | {"Language": x["Language"].replace("Proto", "Old")} for x in family(3, 60)[0]]
    result = run(without(rows, "Old"), learn_from="Old", node="root")
    assert best(result, "root").items() <= best(result, "Old").items()
    assert result.selected("root", "c1")[0].form == "*" + rows[0]["Form"]


def test_the_experts_slips_are_listed():
    rows, _ = family(5)
    slips = [x for x in rows if x["Language"] == "Proto" and x["Segments"][0] == "m"][:3]
    expected = {(x["Cognateset_ID"], x["Segments"]) for x in slips}
    for x in slips:
        x["Segments"] = "s" + x["Segments"][1:]
    found = run(rows, learn_from="Proto").protoforms.contradicted
    assert expected <= {(x.cognateset, x.expected) for x in found} and len(found) <= 6


def test_calibration_finds_how_often_a_model_is_right():
    random = np.random.default_rng(0)
    stated, witnesses = random.uniform(0.05, 0.95, 20_000), np.full(20_000, 4)
    true = 1 / (1 + np.e * np.sqrt(1 / stated - 1))
    line = Calibration.fitted(stated, witnesses, random.random(20_000) < true)
    assert line(stated, witnesses) == pytest.approx(true, abs=0.02)


def test_rivals_are_ranked_and_share_one_probability():
    forms = cldfasr.protoforms(cldfasr.EXAMPLE, method="sankoff", gold="Latin").protoforms.forms
    groups = [list(own) for _, own in itertools.groupby(forms, key=lambda x: x[:3])]
    assert any(len(own) > 1 for own in groups)
    for own in groups:
        chances = [x.probability for x in own]
        assert chances == sorted(chances, reverse=True) and sum(chances) <= 1
        assert len({x.segments for x in own}) == len(own) == own[-1].rank
        assert len(own[0].sound_probabilities.split()) == len(own[0].segments.split())


def test_sets_numbered_anew_for_each_concept_stay_apart():
    rows = [x | {"Cognateset_ID": "1"} for x in wordlist(A="m a,k u", B="m a,k u", C="m a,k u")]
    found = run(rows, "((A,B),C);").protoforms
    assert [found.of("1", concept=x)[0].form for x in ("c1", "c2")] == ["ma", "ku"]
    with pytest.raises(cldfasr.InputError, match="Several concepts"):
        found.of("1")


def test_morphemes_are_compared_across_concepts_and_tones_stay_last(tmp_path):
    lines = ["ID\tDOCULECT\tCONCEPT\tFORM\tTOKENS\tCOGIDS"]
    for language, concept, tokens, sets in [
        ("A", "tear", "m i k ⁵ + s u i ³", "1 2"),
        ("B", "eye", "m i ʔ ⁵⁵", "1"),
        ("C", "eye", "m i k ⁴", "1"),
        ("B", "water", "s u ³¹", "2"),
        *((x, "dog", "k u ³³", "3") for x in "ABC"),
        *((x, "fish", "ŋ a ³³", "4") for x in "ABC"),
    ]:
        lines.append(f"{len(lines)}\t{language}\t{concept}\tx{len(lines)}\t{tokens}\t{sets}")
    (tmp_path / "words.tsv").write_text("\n".join(lines), encoding="utf-8")
    result = run(tmp_path / "words.tsv", "((A,B),C);")
    assert result.protoforms.of("1")[0].segments.startswith("m i k ")
    assert {"s u i ³", "s u - ³¹"} < set(result.history.lexicon.judgments.alignment)


def test_a_set_has_forms_where_it_is_selected_and_where_its_reflexes_meet():
    rows = [row(x, 1, "ma") for x in "CDEFGH"] + [row(x, 2, "ku") | {"Concept": "c1"} for x in "AB"]
    result = run(rows)
    own = {x.language: x.basis for x in result.protoforms.forms if x.cognateset == "2"}
    assert own == {result.ancestor(["A", "B"]).id: "selected", "root": "as if inherited"}
    rows = [row(x, 1, "ma") for x in "BDEFGH"] + [row(x, 2, "ku") | {"Concept": "c1"} for x in "AC"]
    assert (
        run(rows).protoforms.of("2", result.ancestor(["A", "C"]).id)[0].basis == "common ancestor"
    )


def aligned_rows(own):
    rows = wordlist(A="p a t,m u", B="b a t,m u", C="a t,m u")
    return [x | {"Alignment": text} for x, text in zip(rows, own, strict=True)]


@pytest.mark.parametrize(
    ("own", "options"),
    [("- - a t", {"keep_alignments": True}), ("( - - ) a t", {})],
)
def test_the_wordlists_alignments_are_kept_if_asked_or_bracketed(own, options):
    odd = ["p a t -", "", "b a t -", "", own, ""]
    result = run(aligned_rows(odd), "(A,B,C);", **options)
    assert list(result.history.lexicon.judgments.alignment) == [x or "m u" for x in odd]
    assert len(result.protoforms.of("1")[0].alignment.split()) == 4
    assert not any("improved" in note for note in result.notes)


def test_an_alignment_that_can_be_argued_for_is_kept():
    rows = wordlist(A="p a t", B="b a t", C="h a t")
    own = ["- p a t", "- b a t", "h - a t"]
    given = [x | {"Alignment": text} for x, text in zip(rows, own, strict=True)]
    assert list(run(given, "(A,B,C);").history.lexicon.judgments.alignment) == own
    assert run(rows, "(A,B,C);").history.lexicon.judgments.alignment[2] == "h a t"


def test_a_word_without_an_alignment_joins_those_of_its_set():
    rows = aligned_rows(["p a t -", "", "b a - t", "", "", ""])
    found = run(rows, "(A,B,C);", keep_alignments=True).history.lexicon.judgments.alignment
    assert list(found[:3:2]) == ["p a t -", "b a - t"] and found[4] in ("- a t -", "- a - t")


def test_slips_in_the_wordlists_alignments_are_mended_and_named():
    rows = [x for x in family(0, missing=0)[0] if x["Language"] != "Proto"]
    true = run(rows).history.lexicon.judgments.alignment.tolist()
    slipped = {str(k) for k in range(1, 300, 10)}
    for x, own in zip(rows, true, strict=True):
        shifted = f"- {own}" if x["Language"] == "C" else f"{own} -"
        x["Alignment"] = shifted if x["Cognateset_ID"] in slipped else own
    result = run(rows)
    assert result.history.lexicon.judgments.alignment.tolist() == true
    assert any("improved in 30 of 300 sets" in note for note in result.notes)


def test_there_must_be_alignments_to_keep():
    with pytest.raises(cldfasr.InputError, match="needs a wordlist with alignments"):
        run(wordlist(A="p a", B="p a", C="a"), "(A,B,C);", keep_alignments=True)
    with pytest.raises(cldfasr.InputError, match="needs --protoforms"):
        cldfasr.reconstruct(cldfasr.EXAMPLE, keep_alignments=True)


def test_two_correspondences_go_back_to_two_sounds():
    """B has merged them. That i is the commoner and the plainer sound must not decide."""
    frames = [f"{c} {{}} {d} a" for c in "ptkmns" for d in "ptkmns"]
    vowels = {"A": "iɨ", "B": "ii", "C": "iɨ"}
    words = {x: ",".join(f.format(v) for v in own for f in frames) for x, own in vowels.items()}
    found = best(run(wordlist(**words), "(A:1,(B:1,C:1):1);"), "root")
    assert [found[str(k)].split()[1] for k in range(1, 73)] == ["i"] * 36 + ["ɨ"] * 36


@pytest.mark.parametrize(
    "options",
    [["--gold", "Latin"], ["--learn-from", "Latin", "--node", "root"], ["--learn-from", "French"]],
)
def test_the_command_writes_valid_cldf_that_loads_back(command, tmp_path, options):
    words = "--example", "--method", "sankoff", *options
    assert command("asr.protoforms", *words, "--output", tmp_path / "a")[0] == 0
    assert command("asr.reconstruct", "--protoforms", *words, "--output", tmp_path / "b")[0] == 0
    keywords = {
        k[2:].replace("-", "_"): x for k, x in zip(options[::2], options[1::2], strict=True)
    }
    result = cldfasr.protoforms(cldfasr.EXAMPLE, method="sankoff", **keywords)
    assert cldfasr.load(tmp_path / "a") == result == cldfasr.load(tmp_path / "b")
    assert pycldf.Dataset.from_metadata(tmp_path / "a" / "cldf-metadata.json").validate()

    forms = {x["ID"]: x for x in read_csv(tmp_path / "a" / "forms.csv")}
    at_root = [x for x in forms.values() if x["Language_ID"] == "root"]
    assert at_root and all((x["Form"][0], x["Form_Type"]) == ("*", "computed") for x in at_root)
    widths = {}
    for judgment in read_csv(tmp_path / "a" / "cognates.csv"):
        if (form := forms[judgment["Form_ID"]])["Form_Type"] == "attested":
            cells = judgment["Alignment"].split()
            assert [x for x in cells if x != "-"] == form["Segments"].split()
            assert widths.setdefault(judgment["Cognateset_ID"], len(cells)) == len(cells)


def test_the_function_has_all_keywords_of_reconstruct():
    own, other = (
        dict(inspect.signature(x).parameters) for x in (cldfasr.protoforms, cldfasr.reconstruct)
    )
    assert own | {"protoforms": other["protoforms"]} == other


def test_lingpys_class_has_the_method():
    wordlist = cldfasr.ASR(cldfasr.EXAMPLE)
    result = wordlist.protoforms(method="sankoff", gold="Latin")
    assert wordlist.result is result and result.protoforms.of("luna")[0].form == "luna"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learn_from": "Prot"}, "Did you mean Proto"),
        ({"learn_from": "Proto", "gold": "Proto"}, "cannot be both"),
        ({"learn_from": "Proto", "concepts": "c1,c2"}, "forms for 2 of .* 5 are needed"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(options, message):
    with pytest.raises(cldfasr.InputError, match=message):
        run(family(0, sets=9, missing=0)[0], **options)


def test_learning_needs_protoforms():
    with pytest.raises(cldfasr.InputError, match="--learn-from has no effect"):
        cldfasr.reconstruct(cldfasr.EXAMPLE, learn_from="Latin")


@pytest.mark.parametrize("word", ["月亮", "вода"])
def test_forms_that_are_not_phonetic_are_refused(word):
    rows = [row(x, 1, [word]) | {"Segments": ""} for x in "ABC"]
    with pytest.raises(cldfasr.InputError, match=f"not phonetic, such as '{word}'"):
        run(rows, "(A,B,C);")


@pytest.mark.parametrize(("languages", "losing"), [("AB", "B"), ("ABC", "C"), ("ABC", "BC")])
def test_a_sound_that_is_regularly_lost_goes_back_to_the_root(languages, losing):
    words = ",".join(f"{a} {v} {b} a" for a in "hptkm" for v in "aiu" for b in "ln")
    own = {x: words.replace("h ", "") if x in losing else words for x in languages}
    found = best(cldfasr.protoforms(wordlist(**own)), "root")
    assert [found[str(k)] for k in range(1, 31)] == words.split(",")
