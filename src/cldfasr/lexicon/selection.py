"""Choose the languages, concepts and forms that a run uses."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from cldfasr._util.errors import InputError, some, suggestion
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


@dataclass(frozen=True, kw_only=True)
class Selection:
    """What part of a wordlist to use. Languages and concepts go by ID or name."""

    languages: Names = None
    exclude_languages: Names = None
    concepts: Names = None
    exclude_concepts: Names = None
    loans: bool = True
    doubtful: bool = True
    keep_proto: bool = False

    def chosen_languages(self, lexicon: Lexicon) -> list[str]:
        if not (self.languages or self.exclude_languages):
            return lexicon.language_ids
        finder = language_finder(lexicon)
        return _chosen(finder, lexicon.language_ids, self.languages, self.exclude_languages)

    def of_words(self, lexicon: Lexicon) -> Lexicon:
        """All languages, with the chosen concepts, forms and judgments."""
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
