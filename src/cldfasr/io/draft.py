"""A result that is being written, and what it takes over from the one that it will replace.

The old file is                            It is
as we wrote it, or equal to the new one    dropped
the user's own, and in nobody's way        left where it is
ours, but changed since                    moved to edited/
in the way, and we cannot tell             moved to earlier/
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cldfasr._util.errors import some
from cldfasr._util.progress import announce
from cldfasr.io.keeping import (
    EARLIER,
    EDITED,
    copy_access,
    duplicate,
    report_kept,
    restrict,
    shared_mode,
    unused,
)
from cldfasr.io.manifest import MANIFEST, Manifest, file_digest
from cldfasr.io.metadata import METADATA, Merged, as_bytes, digests, with_edits


class Draft:
    def __init__(self, folder: Path, old: Path) -> None:
        self.folder, self.old = folder, old
        self.manifest, self.old_manifest = Manifest(), Manifest.read(old)
        self.kept: dict[str, list[str]] = {EDITED: [], EARLIER: []}
        self.keeping_folder: dict[str, str] = {}
        self.kept_properties: list[str] = []

    def write_metadata(self, generated: dict[str, Any], given: Mapping[str, str]) -> None:
        """With the user's edits to the old metadata, and then the properties `given` for this run.

        Those count as edits too. An empty one gives way to what was generated.
        """
        # The manifest describes them without the edits, which thus count as such next time too.
        self.manifest.files[METADATA] = hashlib.sha256(as_bytes(generated)).hexdigest()
        self.manifest.properties = digests(generated)
        try:
            content = (self.old / METADATA).read_bytes()
            merged = with_edits(generated, json.loads(content), self.old_manifest)
        except (FileNotFoundError, ValueError):  # A file that is no JSON is kept like any other.
            content, merged = b"", Merged(generated, is_complete=False)
        metadata = merged.metadata | {key: x or generated.get(key) for key, x in given.items()}
        filled = {key: x for key, x in metadata.items() if x or key not in given}
        (self.folder / METADATA).write_bytes(as_bytes(filled))
        self.kept_properties = [name for name in merged.kept if name not in given]
        if merged.is_complete:
            self.old_manifest.files[METADATA] = hashlib.sha256(content).hexdigest()

    def has_users_own(self, name: str) -> bool:
        """Whether the old folder has a file of this name that we did not write."""
        return (self.old / name).exists() and not self.old_manifest.lists(Path(name))

    def list_files(self) -> None:
        for name in _walk(self.folder):
            if (self.folder / name).is_file() and name not in self.manifest.files:
                self.manifest.files[name] = file_digest(self.folder / name)
        (self.folder / MANIFEST).write_bytes(self.manifest.as_bytes())

    def take_over(self) -> None:
        """The old folder is only read."""
        self._copy_file_access()
        folders = {self.folder: self.old}
        for name in _walk(self.old):
            old, new = self.old / name, self.folder / name
            if _is_folder(old):
                # Our own subfolders come back with the files that are kept in them.
                if not new.is_file() and (new.exists() or not any(old.iterdir())):
                    folders |= self._make_folders(Path(name), Path())
            elif (place := self._place_of(name)) is not None:
                folders |= self._make_folders(Path(name).parent, place)
                duplicate(old, self.folder / place / name)
        for new, old in reversed(folders.items()):
            copy_access(old, new)

    def report(self, shown: Path) -> None:
        if self.kept_properties:
            announce(f"Kept your metadata in {shown}: {some(self.kept_properties)}.")
        for kind, name in self.keeping_folder.items():
            report_kept(some(self.kept[kind]), kind, shown / name)

    def _copy_file_access(self) -> None:
        allowed = shared_mode(self.old / name for name in self.old_manifest.files)
        for name in [MANIFEST, *self.manifest.files]:
            if (self.old / name).is_file():
                copy_access(self.old / name, self.folder / name)
            else:
                restrict(self.folder / name, allowed)

    def _place_of(self, name: str) -> Path | None:
        """The subfolder that takes an old file: "." if it stays, None if it is dropped."""
        if name == MANIFEST:
            return None
        path, written = Path(name), self.old_manifest.files.get(name)
        in_the_way = (self.folder / path).exists() or self.manifest.lists(path)
        if not in_the_way and not self.old_manifest.lists(path):
            return Path()
        if file_digest(self.old / name) in (written, self.manifest.files.get(name)):
            return None
        kind = EDITED if written else EARLIER
        self.kept[kind].append(name)
        return Path(self.keeping_folder.setdefault(kind, unused(self.old / kind).name))

    def _make_folders(self, path: Path, place: Path) -> dict[Path, Path]:
        """Returns the old folder that each stands for, from the top down."""
        (self.folder / place / path).mkdir(parents=True, exist_ok=True)
        return {self.folder / place / x: self.old / x for x in [*path.parents[::-1], path]}


def _walk(folder: Path, prefix: str = "") -> Iterator[str]:
    """Unlike pathlib's, it fails on a subfolder that cannot be read, rather than leave it out."""
    for path in sorted(folder.iterdir()):
        yield prefix + path.name
        if _is_folder(path):
            yield from _walk(path, f"{prefix}{path.name}/")


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
