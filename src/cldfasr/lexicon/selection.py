"""Choose the languages, concepts and forms that a run uses."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from cldfasr._util.errors import InputError, some, suggestion
from cldfasr._util.limits import MAX_CONCEPTS, MAX_LANGUAGES, check_limit
from cldfasr.lexicon.model import Concept, Language, Lexicon

Entry = TypeVar("Entry", Language, Concept)
Names = str | Sequence[str] | None


def loose(name: str) -> str:
    """A name without case, spaces and punctuation.

    >>> loose("Old_Norse") == loose("old norse") != loose("Old Norsé")
    True
    """
    composed = unicodedata.normalize("NFC", name).casefold()
    return "".join(c for c in composed if unicodedata.category(c)[0] in "LMN")


class Finder(Generic[Entry]):
    """Look up languages or concepts by ID, name, loosely spelled ID or name, or catalogue code."""

    def __init__(self, entries: Sequence[Entry], what: str, where: str) -> None:
        self.entries: Sequence[Entry] = entries
        self.what, self.where = what, where
        keys: list[Callable[[Entry], Iterable[str]]] = [
            lambda entry: [entry.id],
            lambda entry: [entry.name],
            lambda entry: {loose(entry.id), loose(entry.name)},
            lambda entry: [entry.glottocode if isinstance(entry, Language) else ""],
        ]
        self.indexes: list[dict[str, list[Entry]]] = [defaultdict(list) for _ in keys]
        for entry in entries:
            for index, key in zip(self.indexes, keys, strict=True):
                for value in filter(None, key(entry)):
                    index[value].append(entry)

    def candidates(self, name: str) -> list[Entry]:
        keys = (name, name, loose(name), name.lower())
        found = (index.get(key) for index, key in zip(self.indexes, keys, strict=True))
        return next(filter(None, found), [])

    def one(self, name: str) -> Entry:
        found = self.candidates(str(name).strip())
        if not found:
            known = {*self.indexes[0], *self.indexes[1]}
            hint = suggestion(str(name), sorted(known))
            raise InputError(f"{self.where} has no {self.what} {name!r}. {hint}")
        if len(found) > 1:
            raise InputError(
                f"{name!r} fits several {self.what}s in {self.where}. "
                f"Use one of their IDs: {some(entry.id for entry in found)}."
            )
        return found[0]

    def ids(self, names: Names) -> list[str]:
        return [self.one(name).id for name in self.split(names)]

    def split(self, names: Names) -> list[str]:
        """Each item is a name, or else several names with commas between them."""
        items = [names] if isinstance(names, str) else map(str, names or ())
        return [
            name.strip()
            for item in items
            for name in ([item] if self.candidates(item) else item.split(","))
            if name.strip()
        ]


def language_finder(lexicon: Lexicon) -> Finder[Language]:
    return Finder(lexicon.languages, "language", lexicon.origin.location)


def concept_finder(lexicon: Lexicon) -> Finder[Concept]:
    return Finder(lexicon.concepts, "concept", lexicon.origin.location)


@dataclass(frozen=True, eq=False)
class Selected:
    """A wordlist, and which of its languages a run uses."""

    lexicon: Lexicon  # all languages, with the chosen words
    ids: list[str]  # in the order of the wordlist
    gold: str | None = None  # held out
    notes: tuple[str, ...] = ()
    is_coded: bool = True  # whether the wordlist had any cognate judgments before the choice

    @cached_property
    def finder(self) -> Finder[Language]:
        return language_finder(self.lexicon)

    @cached_property
    def used(self) -> Lexicon:
        is_whole = len(self.ids) == len(self.lexicon.languages)
        return self.lexicon if is_whole else self.lexicon.with_languages(self.ids)

    def names(self, ids: Collection[str]) -> list[str]:
        wanted = set(ids)
        return [language.name for language in self.lexicon.languages if language.id in wanted]

    def noting(self, *notes: str) -> "Selected":
        return replace(self, notes=(*self.notes, *notes))

    def only(self, ids: Collection[str], why: str = "") -> "Selected":
        """With `why`, a note names the others. It may hold `{count}`."""
        wanted = set(ids)
        if not (others := self.names(set(self.ids) - wanted)):
            return self
        rest = replace(self, ids=[id for id in self.ids if id in wanted])
        return rest.noting(f"{why.format(count=len(others))}: {some(others)}.") if why else rest

    def at_least(self, count: int) -> "Selected":
        if len(self.ids) < count:
            reasons = [note for note in self.notes if "left out" in note]
            raise InputError(
                f"{self.lexicon.origin.location} has too few usable languages: {len(self.ids)}, "
                f"and {count} are needed. {' '.join(reasons) or 'Choose more.'}"
            )
        return self

    def within_limits(self) -> "Selected":
        where = self.lexicon.origin.location
        check_limit(len(self.ids), MAX_LANGUAGES, where, "languages", "Choose some.")
        check_limit(len(self.lexicon.concepts), MAX_CONCEPTS, where, "concepts", "Choose some.")
        return self


@dataclass(frozen=True)
class Selection:
    """What part of a wordlist to use. Languages and concepts go by ID or name."""

    languages: Names = None
    exclude_languages: Names = None
    concepts: Names = None
    exclude_concepts: Names = None
    loans: bool = True
    doubtful: bool = True
    keep_proto: bool = False

    def of(self, whole: Lexicon, gold: str | None = None) -> Selected:
        ids = whole.language_ids
        if self.languages or self.exclude_languages:
            ids = _chosen(language_finder(whole), ids, self.languages, self.exclude_languages)
        gold = language_finder(whole).one(gold).id if gold else None
        ids, is_coded = [id for id in ids if id != gold], len(whole.judgments) > 0
        selected = Selected(self._words(whole), ids, gold, whole.notes, is_coded)
        attested = set(ids) - set(() if self.keep_proto else proto_languages(whole))
        return selected.only(attested, "Proto-languages left out (--keep-proto keeps them)")

    def _words(self, lexicon: Lexicon) -> Lexicon:
        if self.concepts or self.exclude_concepts:
            ids = [concept.id for concept in lexicon.concepts]
            chosen = _chosen(concept_finder(lexicon), ids, self.concepts, self.exclude_concepts)
            lexicon = lexicon.with_concepts(chosen)
        if not self.loans:
            lexicon = lexicon.without_loans()
        return lexicon if self.doubtful else lexicon.without_doubtful()


def _chosen(finder: Finder, ids: list[str], wanted: Names, unwanted: Names) -> list[str]:
    chosen = set(finder.ids(wanted) or ids) - set(finder.ids(unwanted))
    return [id for id in ids if id in chosen]


def proto_languages(lexicon: Lexicon) -> list[str]:
    """Reconstructed languages: flagged so, named Proto-..., or with most forms starred."""
    forms, count = lexicon.forms, len(lexicon.languages)
    is_starred = [form.startswith("*") for form in forms.form]
    starred = np.bincount(forms.language, weights=is_starred, minlength=count)
    mostly_starred = 2 * starred > np.bincount(forms.language, minlength=count)
    return [
        language.id
        for language, has_stars in zip(lexicon.languages, mostly_starred, strict=True)
        if has_stars
        or is_flagged_reconstructed(language)
        or any(re.match("proto.", loose(name)) for name in (language.id, language.name))
    ]


def is_flagged_reconstructed(language: Language) -> bool:
    return any(
        loose(column) in ("isreconstructed", "isproto") and cell.lower() in ("true", "yes", "1")
        for column, cell in language.columns.items()
    )
