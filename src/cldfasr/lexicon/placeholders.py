"""Cognate sets that only stand for "not coded".

Some authors count their sets from 0, and others put all uncoded words into set 0. `NA` may follow
`MZ`, or come from R. The forms decide: those of a real set resemble each other as those of the
other sets do, and those of a placeholder hardly more than any two words for one concept.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from cldfasr._util.errors import some
from cldfasr.io.tables import marked
from cldfasr.lexicon.cells import GAP_WORDS, NO_FORM, NOT_CODED_MARKS
from cldfasr.lexicon.model import Lexicon

MOST_CONCEPTS = 60
# The likeness that a doubtful set needs, from 0 for chance to 1 for that of the other sets. It
# needs less where its name is to be expected, and least where every concept counts from 0.
NEEDED_IF_USUAL, NEEDED_IF_EXPECTED, NEEDED_OTHERWISE = 0.3, 0.5, 0.7
# The likeness of cognates and of chance pairs, for a list too small to show its own.
USUAL_COGNATES, USUAL_CHANCE = 0.5, 0.1
CLOSE_COGNATES = 0.7  # No set need be more alike than this, even among dialects.

_DOUBTFUL = {"0", "00", "000", "-1", "-9", "-99", "-999", *GAP_WORDS}
_JOINER = "[-_:. ]"
_ENDING = re.compile(rf"{_JOINER}(0+|\?+|NA|N/A|n/a|nan|None|null|[xX]+)$")
_BEGINNING = re.compile(rf"(0+|\?+){_JOINER}(?!.*\D{_JOINER}\d+$)")

Words = set[tuple[int, str]]  # language and form


def without_placeholders(lexicon: Lexicon, notes: list[str]) -> Lexicon:
    names = set(lexicon.judgments.cognateset.tolist())
    dropped = names & NOT_CODED_MARKS
    for mark, sets in sorted(_doubtful_sets(names - dropped).items()):
        if "?" in mark or not _are_real(lexicon, mark, sets, names - sets):
            dropped |= sets
    if not dropped:
        return lexicon
    is_dropped = marked(lexicon.judgments.cognateset, dropped)
    count = len(np.unique(lexicon.judgments.form[is_dropped]))
    notes.append(
        f"Forms in a placeholder for a cognate set ({some(sorted(dropped), 3)}) count as "
        f"not coded: {count:,}."
    )
    return lexicon.with_judgments(~is_dropped)


def _doubtful_sets(names: Collection[str]) -> dict[str, set[str]]:
    """By their mark: `hand-0` and `foot-0` follow one habit, so they are judged together."""
    found = defaultdict(set)
    for name in names:
        if len(name) < 5 and name.casefold() in _DOUBTFUL:
            found[name].add(name)
        elif name[-1] not in "123456789" and (ending := _ENDING.search(name)):
            found[f"…{ending[1]}"].add(name)
        elif name[0] in "0?" and (beginning := _BEGINNING.match(name)):
            found[f"{beginning[1]}…"].add(name)
    return found


def _are_real(lexicon: Lexicon, mark: str, sets: set[str], others: set[str]) -> bool:
    judgments, forms = lexicon.judgments, lexicon.forms
    is_marked, concept = marked(judgments.cognateset, sets), forms.concept[judgments.form]
    code, needed = mark.strip("…"), NEEDED_OTHERWISE
    if not code.strip("0"):
        needed = _needed_of_zero(lexicon, is_marked, in_names=mark != code)
    elif code.isalpha() and _is_among_letters(code, others):
        if len(code) == 1:
            return True
        needed = NEEDED_IF_EXPECTED

    with_mark = set(concept[is_marked].tolist())
    coded = sorted(
        set(concept.tolist()), key=lambda x: (x not in with_mark, lexicon.concepts[x].id)
    )
    words: dict[int, dict[str, Words]] = {x: defaultdict(set) for x in coded[:MOST_CONCEPTS]}
    rows = np.flatnonzero(np.isin(concept, list(words)))
    for name, form in zip(judgments.cognateset[rows], judgments.form[rows].tolist(), strict=True):
        if (word := forms.segments[form] or forms.form[form]) != NO_FORM:
            words[forms.concept[form]][name].add((forms.language[form], word))
    likeness = _relative_likeness(words.values(), sets)
    return needed < NEEDED_OTHERWISE if likeness is None else likeness > needed


def _needed_of_zero(lexicon: Lexicon, is_zero: np.ndarray, in_names: bool) -> float:
    """A real 0 is in every concept if numbers start again in each, and otherwise in one."""
    forms, judgments = lexicon.forms.take(lexicon.judgments.form), lexicon.judgments
    with_zero = len(set(forms.concept[is_zero].tolist()))
    share = with_zero / len(set(forms.concept.tolist()))
    classes = set(
        zip(forms.concept[~is_zero].tolist(), judgments.cognateset[~is_zero], strict=True)
    )
    names = {name for _, name in classes}
    if not (in_names or len(names) < 3 or len(classes) > 1.5 * len(names)):
        return NEEDED_IF_EXPECTED if with_zero == 1 else NEEDED_OTHERWISE
    # Loans are often left uncoded, and resemble each other all the same.
    gathers_loans = 2 * forms.loan[is_zero].sum() > forms.loan.sum() > is_zero.sum() / 4
    if share < 0.5 or gathers_loans:
        return NEEDED_OTHERWISE
    return NEEDED_IF_USUAL if share > 0.97 else NEEDED_IF_EXPECTED


def _is_among_letters(code: str, others: set[str]) -> bool:
    """Whether most other sets are named by letters, and some by as many."""
    letters = re.compile(rf"(?:^|{_JOINER})([{'A-Z' if code.isupper() else 'a-z'}]+)$")
    lengths = [len(found[1]) for name in others if (found := letters.search(name))]
    return 2 * len(lengths) > len(others) and max(lengths) >= len(code)


def _relative_likeness(concepts: Iterable[dict[str, Words]], sets: set[str]) -> float | None:
    """None where the forms show nothing."""
    own, real, chance = (list[tuple[float, int]]() for _ in range(3))
    for classes in concepts:
        profiles = {name: [_profile(form) for _, form in found] for name, found in classes.items()}
        within = {name: _pair_sum(found) for name, found in profiles.items()}
        for name, (total, pairs) in within.items():
            if pairs:
                (own if name in sets else real).append((total / pairs, len(profiles[name])))
        everything = [profile for found in profiles.values() for profile in found]
        total, pairs = np.subtract(
            _pair_sum(everything), np.sum([(0, 0), *within.values()], axis=0)
        )
        if pairs:
            chance.append((total / pairs, len(everything)))
    high, low = min(_mean(real, USUAL_COGNATES), CLOSE_COGNATES), _mean(chance, USUAL_CHANCE)
    return round((_mean(own, 0) - low) / (high - low), 6) if own and high - low > 0.05 else None


def _profile(form: str) -> dict[str, float]:
    """A form's pairs of letters, as a vector of length 1."""
    plain = unicodedata.normalize("NFD", form.casefold())
    letters = "".join(x for x in plain if x.isalpha() and unicodedata.category(x) != "Lm")
    pairs = set(map(str.__add__, f"#{letters}", f"{letters}#"))
    return dict.fromkeys(pairs, len(pairs) ** -0.5)


def _pair_sum(profiles: list[dict[str, float]]) -> tuple[float, int]:
    """The sum of the cosines of all ordered pairs, |Σv|² - n, and the number of those pairs."""
    total: Counter[str] = Counter()
    for profile in profiles:
        total.update(profile)
    count = len(profiles)
    return math.fsum(x * x for x in total.values()) - count, count * (count - 1)


def _mean(weighted: list[tuple[float, int]], default: float) -> float:
    if not weighted:
        return default
    return math.fsum(x * weight for x, weight in weighted) / sum(weight for _, weight in weighted)
