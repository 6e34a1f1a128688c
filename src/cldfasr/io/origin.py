"""Where data came from."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from csvw.utils import is_url
from pycldf.urlutil import sanitize_url

CREDITS = ("dc:title", "dc:bibliographicCitation", "dc:license", "dcat:accessURL")

_BIBTEX_ENTRY = re.compile(r"^(?=[ \t]*@)", re.MULTILINE)
_BIBTEX_KEY = re.compile(r"\s*@\w+\s*[{(]\s*([^\s,]+)(?=\s*,)")
_ABSOLUTE_PATH = re.compile(r"(?<![\w:/\\.])(?:file://)?((?:/|~/|[A-Za-z]:[/\\]|\\\\)[^\n]*)")


@dataclass(frozen=True)
class Origin:
    """Where data came from, for messages, provenance and credit."""

    location: str  # as the user gave it
    name: str
    sha256: str = ""
    files: tuple[str, ...] = ()  # the local files that were read
    properties: Mapping[str, object] = field(default_factory=dict)  # of the CLDF metadata
    bibliography: str = ""  # BibTeX
    has_trees: bool = False

    def as_provenance(self) -> dict[str, object]:
        """Without folder names, passwords and queries, which may be private."""
        entity = {"rdf:type": "prov:Entity", "dc:identifier": self.name, "sha256": self.sha256}
        if is_url(self.location):
            entity["dcat:accessURL"] = sanitize_url(self.location).partition("?")[0]
        return without_paths({**entity, **self.properties})


def file_name(location: str) -> str:
    """The last part of a path or URL.

    >>> file_name("https://me:secret@example.org/trees/sample.nwk?key=1/2")
    'sample.nwk'
    """
    path = location.partition("?")[0] if is_url(location) else location
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def without_paths(value: Any, origins: Sequence[Origin] = ()) -> Any:
    """Provenance, with bare names in place of the inputs' paths and of any in a local folder.

    >>> without_paths({"notes": ["a/b.csv is short."]}, [Origin("a/b.csv", "b")])
    {'notes': ['b.csv is short.']}
    """
    paths = {path for origin in origins for path in (origin.location, *origin.files)}
    names = {path: file_name(path) for path in sorted(paths, key=len, reverse=True)}

    def cleaned(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: cleaned(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [cleaned(item) for item in value]
        if isinstance(value, os.PathLike):
            return file_name(os.fspath(value))
        if isinstance(value, str) and ("/" in value or "\\" in value):
            for path, name in names.items():
                value = value.replace(path, name) if name.strip(".") else value
            return _without_folders(value)
        return value

    return cleaned(value)


def _without_folders(text: str) -> str:
    """Only the file system can tell where a folder with spaces ends, and that /a/ is a sound."""

    def shortened(found: re.Match) -> str:
        path = found[1]
        ends = [slash.end() for slash in re.finditer(r"(?<=[^/\\:])[/\\](?=[^\s/\\])", path)]
        end = max((end for end in ends if os.path.isdir(os.path.expanduser(path[:end]))), default=0)
        kept = "" if end else found[0][: len(found[0]) - len(path) + 2]
        return kept + _without_folders(path[end or 2 :])

    return _ABSOLUTE_PATH.sub(shortened, text)


def merged_bibliography(origins: Sequence[Origin]) -> str:
    """The first as it is, since the tables cite it. A later entry whose key is taken gets another.

    >>> ours, theirs = "@book{a, year=1}", "@book{a,  year=1}\\n@book{a, year=2}"
    >>> print(merged_bibliography([Origin("", "", bibliography=text) for text in (ours, theirs)]))
    @book{a, year=1}
    <BLANKLINE>
    @book{a_2, year=2}
    <BLANKLINE>
    """
    first, *others = dict.fromkeys(x.bibliography for x in origins if x.bibliography) or [""]
    if not others:
        return first
    entries = _BIBTEX_ENTRY.split(first)
    keys = {found[1].lower() for found in map(_BIBTEX_KEY.match, entries) if found}
    seen, added = {"", *("".join(entry.split()) for entry in entries)}, []
    for entry in _BIBTEX_ENTRY.split("\n".join(others)):
        if (squeezed := "".join(entry.split())) in seen:
            continue
        seen.add(squeezed)
        if found := _BIBTEX_KEY.match(entry):
            key, number = found[1], 1
            while key.lower() in keys:
                key = f"{found[1]}_{(number := number + 1)}"
            keys.add(key.lower())
            entry = entry[: found.start(1)] + key + entry[found.end(1) :]
        added.append(entry.strip())
    return "\n\n".join([first.rstrip(), *added]) + "\n"
