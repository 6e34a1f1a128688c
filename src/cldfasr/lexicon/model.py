"""The Lexicon: a wordlist in memory, whatever file it came from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import numpy as np

from cldfasr.io.origin import Origin
from cldfasr.io.row_ids import row_ids
from cldfasr.io.tables import blank_array, text_array


@dataclass(frozen=True)
class Language:
    id: str
    name: str
    glottocode: str = ""
    # The other cells of its row. CLDF's own columns go by their usual names, such as Latitude.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Concept:
    id: str
    name: str
    concepticon_id: str = ""


@dataclass(frozen=True, eq=False)
class _Columns:
    """A table of equally long arrays. Text is in object arrays, with "" for an empty cell."""

    id: np.ndarray

    def __len__(self) -> int:
        return len(self.id)

    def __add__(self, other: Self) -> Self:
        columns = self._arrays().items()
        return replace(self, **{name: np.append(own, vars(other)[name]) for name, own in columns})

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, **{name: column[rows] for name, column in self._arrays().items()})

    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: own for name, own in vars(self).items() if isinstance(own, np.ndarray)}


@dataclass(frozen=True, eq=False)
class Forms(_Columns):
    language: np.ndarray  # index into Lexicon.languages
    concept: np.ndarray  # index into Lexicon.concepts
    form: np.ndarray
    value: np.ndarray  # as the source gives it
    segments: np.ndarray  # joined by spaces
    loan: np.ndarray  # bool
    comment: np.ndarray
    source: np.ndarray  # references, joined by ";"
    kept: Mapping[str, np.ndarray] = field(default_factory=dict)  # further columns, by name

    def __add__(self, other: Self) -> Self:
        kept = {
            name: np.concatenate([x.kept.get(name, blank_array(len(x))) for x in (self, other)])
            for name in {**self.kept, **other.kept}
        }
        return replace(super().__add__(other), kept=kept)

    def take(self, rows: np.ndarray) -> Self:
        kept = {name: column[rows] for name, column in self.kept.items()}
        return replace(super().take(rows), kept=kept)


@dataclass(frozen=True, eq=False)
class Judgments(_Columns):
    """A row says that a form belongs to a cognate set."""

    form: np.ndarray  # index into Lexicon.forms
    cognateset: np.ndarray
    doubt: np.ndarray  # bool
    segment_slice: np.ndarray  # joined by spaces
    alignment: np.ndarray  # the same, with "-" for a gap
    method: np.ndarray  # Lexibank's Cognate_Detection_Method
    source: np.ndarray

    def identified(self, forms: Forms) -> Self:
        """With IDs from their content, unless each has one of its own."""
        if len(set(self.id) - {""}) == len(self):
            return self
        ids = row_ids(forms.id[self.form], self.cognateset, self.segment_slice)
        return replace(self, id=text_array(ids))


@dataclass(frozen=True, eq=False)
class Lexicon:
    languages: list[Language]
    concepts: list[Concept]
    forms: Forms
    judgments: Judgments
    origin: Origin
    root_forms: Mapping[str, str] = field(default_factory=dict)  # by cognate set
    has_cognate_table: bool = False  # even an empty one
    notes: tuple[str, ...] = ()  # for the user: how the input was understood
    root_languages: Mapping[str, str] = field(default_factory=dict)  # whose word a root form is
    parallel_loans: frozenset[str] = frozenset()  # sets whose forms were each borrowed apart

    @property
    def language_ids(self) -> list[str]:
        return [language.id for language in self.languages]

    def with_judgments(self, keep: np.ndarray) -> "Lexicon":
        return replace(self, judgments=self.judgments.take(keep))

    def with_forms(self, keep: np.ndarray, judged: np.ndarray | bool = True) -> "Lexicon":
        """Only the forms marked true, with those of their judgments that `judged` marks."""
        judgments = self.judgments.take(keep[self.judgments.form] & judged)
        judgments = replace(judgments, form=_positions(keep)[judgments.form])
        return replace(self, forms=self.forms.take(keep), judgments=judgments)

    def with_languages(self, ids: Collection[str]) -> "Lexicon":
        languages, keep = _chosen(self.languages, ids)
        rest = self.with_forms(keep[self.forms.language])
        forms = replace(rest.forms, language=_positions(keep)[rest.forms.language])
        return replace(rest, languages=languages, forms=forms)

    def with_concepts(self, ids: Collection[str]) -> "Lexicon":
        concepts, keep = _chosen(self.concepts, ids)
        rest = self.with_forms(keep[self.forms.concept])
        forms = replace(rest.forms, concept=_positions(keep)[rest.forms.concept])
        return replace(rest, concepts=concepts, forms=forms)

    def without_loans(self) -> "Lexicon":
        return self.with_forms(~self.forms.loan)

    def without_doubtful(self) -> "Lexicon":
        return self.with_judgments(~self.judgments.doubt)


Entry = TypeVar("Entry", Language, Concept)


def _chosen(entries: list[Entry], ids: Collection[str]) -> tuple[list[Entry], np.ndarray]:
    wanted = set(ids)
    keep = np.array([entry.id in wanted for entry in entries], dtype=bool)
    return [entry for entry in entries if entry.id in wanted], keep


def _positions(keep: np.ndarray) -> np.ndarray:
    return np.cumsum(keep) - 1
