"""The metadata of a result, and the user's edits to them, which a later run takes over.

>>> first = {"dc:title": "Run 1", "dc:description": "Old"}
>>> edited, manifest = first | {"dc:title": "Mine"}, Manifest(properties=digests(first))
>>> with_edits({"dc:title": "Run 2", "dc:description": "New"}, edited, manifest).metadata
{'dc:title': 'Mine', 'dc:description': 'New'}
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from cldfasr.io.manifest import Manifest

METADATA = "cldf-metadata.json"

# The lists whose members are edited one by one, and the property that tells the members apart.
_MEMBERS = {
    "tables": "url",
    "columns": "name",
    "prov:wasDerivedFrom": "dc:identifier",
    "prov:wasGeneratedBy": "dc:title",
}
_TITLE_OF_FORMAT_1 = re.compile(
    r"Ancestral words reconstructed from |(A tree of|Bayesian trees of|Distances between) "
    r"the languages of "
)

Json = dict[str, Any]
Place = tuple[str, ...]  # such as ("tables", "forms.csv", "columns", "Form")


@dataclass
class Merged:
    metadata: Json
    kept: list[str] = field(default_factory=list)  # the names of the edits that were taken over
    is_complete: bool = True  # whether those are all


def as_bytes(metadata: Json) -> bytes:
    return (json.dumps(metadata, indent=2, ensure_ascii=False) + "\n").encode()


def digests(metadata: Json) -> dict[str, str]:
    """For each part, a hash of each property. What the user deletes must not live on in them."""
    return {
        _digest(place): " ".join(f"{_digest(key)}:{_digest(x)}" for key, x in _own(part).items())
        for place, part in _parts(metadata)
    }


def with_edits(generated: Json, edited: Any, manifest: Manifest) -> Merged:
    """The manifest describes the old metadata as they were before they were edited."""
    merged = Merged(json.loads(as_bytes(generated)), is_complete=bool(manifest.properties))
    if not isinstance(edited, dict):
        return Merged(generated, is_complete=False)
    if "dialect" in generated:  # pycldf leaves ours out when it writes the metadata.
        edited = {"dialect": generated["dialect"]} | edited
    new, old = dict(_parts(merged.metadata)), dict(_parts(edited))
    written = manifest.properties or digests(_as_format_1_wrote(edited, manifest))
    for place, part in old.items():
        if _digest(place) in written:
            before = dict(pair.split(":") for pair in written[_digest(place)].split())
            _merge_part(merged, place, _own(part), new.get(place), before)
        elif place[:-2] in new and place[-2] != "columns" and place not in new:
            new[place[:-2]].setdefault(place[-2], []).append(part)  # such as the user's own table
            merged.kept.append(place[-1] or place[-2])
        elif _digest(place[:-2]) in written:
            merged.is_complete = False
    merged.is_complete &= set(written) <= set(map(_digest, old))
    return merged


def _merge_part(
    merged: Merged, place: Place, old: Json, new: Json | None, before: Mapping[str, str]
) -> None:
    for key in _own(new or {}) | old:
        if before.get(_digest(key)) == (_digest(old[key]) if key in old else None):
            continue
        lacks_title = not place and key == "dc:title" and not isinstance(old.get(key), str)
        if new is not None and _is_description(place, key) and not lacks_title:
            if key in old:
                new[key] = old[key]
            else:
                del new[key]
            merged.kept.append(f"{key} of {place[-1]}" if place else key)
        else:
            merged.is_complete = False


def _is_description(place: Place, key: str) -> bool:
    """The rest says how the tables are to be read, or how they were made, and must be the new."""
    if key in ("dc:conformsTo", "dc:extent") or place == ("prov:wasGeneratedBy", "cldfasr"):
        return False
    if place:
        return ":" in key or key in ("notes", "valueUrl", "aboutUrl")
    return key not in ("dialect", *_MEMBERS)


def _parts(part: Json, place: Place = ()) -> Iterator[tuple[Place, Json]]:
    """The dataset, its tables, their columns, and the entries of its provenance."""
    yield place, part
    for key, members in _flat(part).items():
        if _has_members(key, members):
            names: list[str] = []
            for member in members:
                names.append(name := str(member.get(_MEMBERS[key], "")))
                yield from _parts(member, (*place, key, name + "'" * (names.count(name) - 1)))


def _own(part: Json) -> Json:
    return {key: x for key, x in _flat(part).items() if not _has_members(key, x)}


def _flat(part: Json) -> Json:
    """A table's schema counts as a part of the table."""
    if not isinstance(schema := part.get("tableSchema"), dict):
        return part
    return schema | {key: x for key, x in part.items() if key != "tableSchema"}


def _has_members(key: str, value: Any) -> bool:
    return key in _MEMBERS and isinstance(value, list) and all(isinstance(x, dict) for x in value)


def _as_format_1_wrote(edited: Json, manifest: Manifest) -> Json:
    """It left no hashes. But its titles follow a pattern, and its licence is the wordlist's."""
    parts = dict(_parts(edited))
    source = next((x for place, x in parts.items() if place[:1] == ("prov:wasDerivedFrom",)), {})
    ours = {"@context", "dc:conformsTo", "dialect", *_MEMBERS}
    if _TITLE_OF_FORMAT_1.sub("", str(edited.get("dc:title"))) == source.get("dc:identifier"):
        ours.add("dc:title")
    if edited.get("dc:license") == source.get("dc:license"):
        ours.add("dc:license")
    if str(edited.get("dc:source")) in manifest.files:
        ours.add("dc:source")
    tables = [x for place, x in parts.items() if len(place) == 2 and place[1] in manifest.files]
    return {key: x for key, x in edited.items() if key in ours} | {"tables": tables}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]
