"""What all results share: their run, writing a folder whole, and reading one back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.io.folder import draft_in
from cldfasr.io.metadata import METADATA
from cldfasr.io.origin import Origin
from cldfasr.io.provenance import Credits, Run
from cldfasr.io.tables import Table
from cldfasr.io.text import decode, read_bytes, read_typed
from cldfasr.io.writer import FORMAT_VERSION, Writer
from cldfasr.lexicon.assemble import read_languages
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.model import Language, Lexicon
from cldfasr.results.readme import README, readme

_OF_THE_TREE = ("Is_Reconstructed", "Parent_ID", "Support", "Root_Probability")
_SETTINGS = ("method", "coding", "trees", "cognates", "generations")
_ORIGINAL_ID = "Original_ID"
_WRITTEN_ANEW = {"@context", "dc:conformsTo", "dc:title", "dc:source", "dialect", "tables"}
_WRITTEN_ANEW |= {"prov:wasDerivedFrom", "prov:wasGeneratedBy"}


@dataclass(frozen=True, eq=False)
class Stored:
    """A result's folder, on its way back to the object that wrote it."""

    folder: Path
    metadata: Mapping[str, Any]

    @classmethod
    def find(cls, source: object) -> "Stored | None":
        """None for anything but a folder, or its metadata, that cldfasr wrote."""
        if not isinstance(source, str | Path):
            return None
        path = Path(source).expanduser()
        for file in (path, path / METADATA, path / "cldf" / METADATA)[path.name != METADATA :]:
            try:
                found = cls(file.parent, json.loads(file.read_bytes()))
                if found.facts["dc:title"] == "cldfasr" and found.command.startswith("asr."):
                    return found
            except (OSError, ValueError, LookupError, TypeError):
                continue  # Whatever else it is, the readers of wordlists will say.
        return None

    @classmethod
    def at(cls, source: str | Path, *commands: str) -> "Stored":
        if not (stored := cls.find(source)):
            raise InputError(f"{source} is no result of cldfasr. Give the output folder of a run.")
        if stored.facts["format"] > FORMAT_VERSION:
            raise InputError(f"{source} was written by a later release. Upgrade cldfasr.")
        if commands and stored.command not in commands:
            raise InputError(
                f"{source} is a result of {stored.command}. Give one of {' or '.join(commands)}."
            )
        return stored

    @property
    def facts(self) -> Mapping[str, Any]:
        return next((x for x in self.metadata["prov:wasGeneratedBy"] if "command" in x), {})

    @property
    def command(self) -> str:
        return self.facts["command"]

    @cached_property
    def run(self) -> Run:
        origins = []
        for entity in self.metadata["prov:wasDerivedFrom"]:
            if "sha256" not in entity:
                continue  # the user's own
            rest = {key: x for key, x in entity.items() if key != "rdf:type"}
            name, digest = rest.pop("dc:identifier"), rest.pop("sha256")
            origins.append(Origin(str(self.folder), name, digest, properties=rest))
        bibliography = self.text("sources.bib") if (self.folder / "sources.bib").exists() else ""
        files = (str(self.folder / METADATA),)
        origins[0] = replace(origins[0], files=files, bibliography=bibliography)
        own = {key: value for key, value in self.metadata.items() if key not in _WRITTEN_ANEW}
        facts = self.facts["options"], self.facts["notes"], self.facts["versions"]["cldfasr"]
        return Run(str(self.metadata["dc:title"]), origins, *facts, own)

    def has(self, file: str) -> bool:
        return any(table["url"] == file for table in self.metadata["tables"])

    def text(self, file: str) -> str:
        return decode(read_bytes(self.folder / file), str(self.folder / file))

    def table(self, file: str) -> Table:
        return read_typed(self.folder / file, [["ID"]], "ID")

    @cached_property
    def language_table(self) -> Table:
        return self.table("languages.csv")

    @cached_property
    def languages(self) -> dict[str, Language]:
        """The attested ones as they were read, by the IDs under which they are written."""
        table, has_tree = self.language_table, self.has("trees.csv")
        is_ancestor = table.flags("Is_Reconstructed") & has_tree
        added = {_ORIGINAL_ID, *(_OF_THE_TREE if has_tree else ())}
        return {
            row.id: replace(
                row,
                id=row.columns.get(_ORIGINAL_ID) or row.id,
                columns={name: cell for name, cell in row.columns.items() if name not in added},
            )
            for row, skip in zip(read_languages(table), is_ancestor, strict=True)
            if not skip
        }

    @cached_property
    def all_words(self) -> Lexicon:
        """With those of the ancestors."""
        return load_lexicon(self.folder / METADATA)

    @cached_property
    def lexicon(self) -> Lexicon:
        attested = self.all_words.with_languages(self.languages)
        languages = list(self.languages.values())
        return replace(attested, languages=languages, origin=self.run.origins[0], notes=())

    def changed(self, file: str, problem: str) -> InputError:
        return InputError(
            f"{self.folder / file} was changed: {problem}. Restore it, or repeat the run."
        )


class Result:
    """Two results are equal if they hold the same, wherever they were read from."""

    command: ClassVar[str]
    run: Run

    @classmethod
    def from_stored(cls, stored: Stored) -> Self:
        raise NotImplementedError

    @classmethod
    def given(cls, result: object) -> Self:
        """The result itself, or the one that is stored in a folder."""
        if isinstance(result, str | Path):
            return cls.from_stored(Stored.at(result, cls.command))
        if not isinstance(result, cls):
            raise InputError(
                f"A {type(result).__name__} will not do. Give a result of {cls.command}."
            )
        return result

    @property
    def notes(self) -> list[str]:
        return self.run.notes

    def settings(self) -> dict[str, object]:
        """How it was made, apart from the words that it was given."""
        run, facts = self.run, self._facts()
        own = {name: facts[name] for name in _SETTINGS if name in facts}
        sources = {"wordlist": run.origins[0].name}
        if trees := [f"{origin.name} ({origin.sha256[:8]})" for origin in run.origins[1:]]:
            sources["trees and groups"] = ", ".join(trees)
        return {"command": self.command, **own, **run.options, **sources, "version": run.version}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return _plain(self._everything()) == _plain(other._everything())

    def _everything(self) -> tuple:
        origins = [origin.as_provenance() for origin in self.run.origins]
        return self.run.title, origins, self.run.options, self.notes, self._facts(), self._content()

    def _facts(self) -> dict[str, object]:
        """What the metadata hold of this kind of result, beside the run."""
        raise NotImplementedError

    def _content(self) -> tuple:
        """What its tables hold."""
        raise NotImplementedError

    def _methods(self) -> tuple[str, list[str]]:
        """The paragraph for its README, and the references."""
        return "", []

    def _finish(self, writer: Writer, credits: Credits, module: str = "Wordlist") -> Run:
        """Write metadata and README. Returns the run as they have it, with the user's title."""
        run = self.run
        facts: dict[str, object] = {
            "command": self.command,
            "options": run.options,
            "notes": run.notes,
        }
        facts |= self._facts()
        writer.finish(module, run.title, run.origins, facts, run.properties, credits)
        stored = Stored.at(writer.folder)
        if not draft_in(writer.folder).has_users_own(README):
            text = readme(stored.run, stored.metadata, writer.row_counts, self._methods())
            (writer.folder / README).write_bytes(text)
        return stored.run


def own_columns(language: Language) -> dict[str, str]:
    """Those that a result keeps."""
    return {name: x for name, x in language.columns.items() if x and name not in _OF_THE_TREE}


def content_of_languages(languages: list[Language]) -> list[tuple]:
    """The names of columns may be respelled when they are written."""
    return [(x.id, x.name, x.glottocode, sorted(own_columns(x).values())) for x in languages]


def content_of_words(lexicon: Lexicon) -> tuple:
    """Judgments are given IDs only when they are written."""
    judgments = [column for name, column in vars(lexicon.judgments).items() if name != "id"]
    sets = sorted(set(lexicon.judgments.cognateset))
    roots = [(lexicon.root_forms.get(name), name in lexicon.parallel_loans) for name in sets]
    languages = content_of_languages(lexicon.languages)
    return languages, lexicon.concepts, vars(lexicon.forms), judgments, roots


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype == object or value.ndim == 1 else value.tobytes()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
