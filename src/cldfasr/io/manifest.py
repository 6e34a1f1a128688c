"""The list of what we wrote into a folder, by which a later run tells it from the user's work."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

MANIFEST = ".cldfasr"


@dataclass
class Manifest:
    # The SHA-256 of each file by its path in the folder. It is empty where it is not known.
    files: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)  # see `metadata.digests`

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            text = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return cls()
        try:
            return cls(**json.loads(text))
        except (ValueError, TypeError):
            # Format 1 has a name on each line.
            return cls(dict.fromkeys(text.splitlines(), ""))

    def as_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1, sort_keys=True).encode() + b"\n"

    def lists(self, path: Path) -> bool:
        """Format 1 lists a subfolder in place of its files."""
        return path.as_posix() in self.files or path.parts[0] in self.files


def file_digest(path: Path) -> str:
    """None of ours is a link or a folder, so those equal no file."""
    if path.is_symlink() or not path.is_file():
        return f"no file: {path}"
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
