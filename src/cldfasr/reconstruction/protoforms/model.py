"""Proto-forms and sound laws as plain rows. Languages and ancestors go by their IDs."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cldfasr._util.errors import InputError

# Why a set has a form at an ancestor, or in the language learned from.
SELECTED, COMMON_ANCESTOR, AS_IF, GIVEN, PREDICTED = BASES = (
    "selected", "common ancestor", "as if inherited", "given", "predicted",
)  # fmt: skip


class ProtoForm(NamedTuple):
    language: str
    concept: str
    cognateset: str
    segments: str
    probability: float
    alignment: str  # of the best form: its sound or a gap at each site of the set
    sound_probabilities: str  # of the best form: one for each segment
    rank: int  # 1 for the best form
    basis: str

    @property
    def form(self) -> str:
        return self.segments.replace(" ", "")


class SoundLaw(NamedTuple):
    """In a language, or on the branch that leads to it, `old` is `new`. A gap is "-"."""

    language: str
    old: str
    context: str
    new: str
    examples: int
    cases: int  # of the old sound in this context, whatever became of it
    concepts: str  # of the examples, joined by ";"
    cognatesets: str  # the same


class IrregularWord(NamedTuple):
    form_id: str
    language: str
    concept: str
    cognateset: str
    segments: str
    expected: str
    breaks: str
    surprise: float
    loan: bool


class Contradiction(NamedTuple):
    """A given form, and the one that is predicted without it."""

    language: str
    concept: str
    cognateset: str
    segments: str
    expected: str
    probability: float


class FormScores(NamedTuple):
    """Against a gold language, without tones."""

    sets: int
    ned: float
    exact: float


@dataclass(frozen=True, repr=False)
class ProtoForms:
    forms: list[ProtoForm]
    correspondences: list[SoundLaw]
    changes: list[SoundLaw]
    irregular: list[IrregularWord]
    contradicted: list[Contradiction]
    ancestor: str  # whose sounds the correspondences start from
    learned_from: str = ""
    learned_name: str = ""
    scores: FormScores | None = None

    def __repr__(self) -> str:
        return f"<ProtoForms: {len(self.forms):,} forms, {len(self.changes):,} laws on branches>"

    def of(self, cognateset: str, language: str = "", concept: str = "") -> list[ProtoForm]:
        """A set's best form and its rivals: by default in the language learned from, or else at
        the root. `concept` is needed where the sets are numbered anew for each concept."""
        rows = self._by_set.get((language or self.learned_from or "root", str(cognateset)), [])
        rows = [row for row in rows if concept in ("", row.concept)]
        if len({row.alignment for row in rows if row.rank == 1}) > 1:
            raise InputError(f"Several concepts have a set {cognateset}. Give the concept's ID.")
        return [row for row in rows if row.concept == rows[0].concept]

    @cached_property
    def _by_set(self) -> dict[tuple[str, str], list[ProtoForm]]:
        found: dict[tuple[str, str], list[ProtoForm]] = {}
        for row in self.forms:
            found.setdefault((row.language, row.cognateset), []).append(row)
        return found
