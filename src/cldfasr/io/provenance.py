"""What a result records of the run that made it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any

import cldfasr
from cldfasr.io.origin import Origin

_APART = ("tree", "sample", "classification")  # These are origins.
_TABLES = ("tip_map", "costs", "groups", "ages")

CITATION, LICENSE = "dc:bibliographicCitation", "dc:license"


@dataclass(frozen=True)
class Credits:
    """What the user says of a result. None leaves a value as it is, and "" withdraws it."""

    title: str | None = None
    citation: str | None = None
    license: str | None = None

    def as_properties(self) -> dict[str, str]:
        values = {"dc:title": self.title, CITATION: self.citation, LICENSE: self.license}
        # Arguments in another encoding arrive with surrogates, which UTF-8 cannot write.
        return {
            key: " ".join(x.encode(errors="replace").decode().split())
            for key, x in values.items()
            if x is not None
        }


@dataclass(frozen=True)
class Run:
    title: str
    origins: Sequence[Origin]  # the wordlist, then the trees
    options: Mapping[str, Any]  # those that were set
    notes: list[str]  # on what was left out or decided
    version: str = cldfasr.__version__
    properties: Mapping[str, object] = field(default_factory=dict)  # the dataset's other metadata

    @property
    def files(self) -> list[str]:
        return [file for origin in self.origins for file in origin.files]


def recorded(*settings: Any, **others: object) -> dict[str, object]:
    """The fields of these dataclasses that were set, and the others that are not None, as JSON.

    Of a file, only the name is kept.
    """
    values = [(f.name, getattr(x, f.name), f.default) for x in settings for f in fields(x)]
    values += [(name, value, None) for name, value in others.items()]
    plain = ((name, _plain(name, x), default) for name, x, default in values if name not in _APART)
    return {name: value for name, value, default in plain if value != default}


def _plain(name: str, value: object) -> object:
    if name in _TABLES and value is not None:
        return PurePath(value).name if isinstance(value, str | PurePath) else repr(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    return [str(item) for item in value] if hasattr(value, "__iter__") else str(value)
