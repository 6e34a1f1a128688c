"""The language that is learned from, and the one that is scored against."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.errors import InputError, no_effect
from cldfasr._util.jit import kernel
from cldfasr.lexicon.model import Language, Lexicon
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.lexicon.selection import Names, Selected, proto_languages
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.gold import Gold
from cldfasr.reconstruction.protoforms.model import FormScores
from cldfasr.reconstruction.protoforms.sets import (
    AlignedSets,
    SetKey,
    Word,
    coded_words,
    set_keys,
)
from cldfasr.sounds.features import features
from cldfasr.sounds.segmenting import with_segments


@dataclass(frozen=True, eq=False)
class Teacher:
    words: Lexicon  # its own
    is_ancestor: bool
    node: Names  # which one, if the user has said so

    @classmethod
    def of(
        cls, selected: Selected, name: str | None, node: Names, wanted: bool
    ) -> "Teacher | None":
        """`node` is for the gold language, if there is one."""
        if name is None:
            return None
        if not wanted:
            raise no_effect("learn_from", "--protoforms")
        own = selected.finder.one(name).id
        if own == selected.gold:
            raise InputError(
                f"{name} cannot be both held out by --gold and learned from. Choose one."
            )
        node = None if selected.gold else node
        is_proto = own not in selected.ids and own in proto_languages(selected.lexicon)
        return cls(selected.lexicon.with_languages([own]), is_proto or bool(node), node)

    @property
    def language(self) -> Language:
        return self.words.languages[0]

    def out_of(self, selected: Selected) -> Selected:
        """An ancestor is no tip of the tree."""
        return (
            selected.only(set(selected.ids) - {self.language.id}) if self.is_ancestor else selected
        )

    def stands_for(self, selected: Selected, data: WordsOnTrees) -> int | None:
        """An ancestor is found as that of a gold language is."""
        if not self.is_ancestor:
            return None
        found = Gold.of(replace(selected, gold=self.language.id), data, self.node)
        return found.node if found else None


def forms_by_set(language: Lexicon, by_concept: bool) -> dict[SetKey, Word]:
    """A language's commonest word for each set. Loans and doubtful words come last."""
    if not len(language.judgments):
        return {}
    language, found = with_segments(language)[0], defaultdict[SetKey, dict[Word, float]](dict)
    judgments = language.judgments
    weights = np.where(language.forms.loan[judgments.form] | judgments.doubt, 0.001, 1).tolist()
    words, word = coded_words(coded_segments(language))
    spoken = map([*words, ()].__getitem__, word.tolist())
    rows = zip(set_keys(language, by_concept), spoken, weights, strict=True)
    concepts = language.forms.concept[judgments.form].tolist()
    for (key, sounds, weight), _ in set(zip(rows, concepts, strict=True)):
        if sounds:
            found[key][sounds] = found[key].get(sounds, 0) + weight
    return {
        key: min(own, key=lambda x: (-round(own[x], 6), len(x), x)) for key, own in found.items()
    }


def form_scores(sets: AlignedSets, forms: list[str], gold: dict[SetKey, Word]) -> FormScores | None:
    """On the sets that have the gold language and two reflexes. `forms` has one for each set."""
    number: dict[str, int] = {}

    def toneless(segments: str) -> np.ndarray:
        sounds = [x for x in segments.replace(".", " ").split() if features(x).kind != "tone"]
        return np.array([number.setdefault(x, len(number)) for x in sounds], dtype=int)

    compared = np.flatnonzero(np.bincount(sets.set_of_witness) > 1).tolist()
    pairs = [(forms[k], " ".join(gold[sets.keys[k]])) for k in compared if sets.keys[k] in gold]
    if not (found := np.array([_ned(*map(toneless, pair)) for pair in pairs])).size:
        return None
    return FormScores(len(found), *(round(float(x.mean()), 4) for x in (found, found == 0)))


@kernel
def _ned(one: np.ndarray, other: np.ndarray) -> float:
    """The edit distance over the longer length."""
    row = np.arange(len(other) + 1)
    for i in range(len(one)):
        corner, row[0] = row[0], i + 1
        for j in range(len(other)):
            best = min(corner + (one[i] != other[j]), row[j] + 1, row[j + 1] + 1)
            corner, row[j + 1] = row[j + 1], best
    return row[-1] / max(len(one), len(other), 1)
