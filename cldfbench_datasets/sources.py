"""Files at a pinned commit of a publisher's repository, or in the user's copy of them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from cldfasr._util.errors import InputError

COPY = "CLDFASR_SOURCE"
METADATA = "cldf-metadata.json"
WORDLIST = (METADATA, "languages.csv", "parameters.csv", "forms.csv")
PHLOREST = (
    *("Generic-metadata.json", "languages.csv", "trees.csv", "media.csv"),
    *("summary.trees", "posterior.trees.zip"),
)


@dataclass(frozen=True)
class Source:
    repository: str  # on GitHub
    commit: str
    folder: str
    files: tuple[str, ...]
    in_copy: str  # where a copy has the folder, unless it has a clone of the repository

    def places(self) -> list[str]:
        """The folders or URLs to try. With a copy, the publisher is never asked."""
        if copy := os.path.expanduser(os.environ.get(COPY, "")).rstrip("/"):
            clone = self.repository.partition("/")[2]
            return [f"{copy}/{clone}/{self.folder}", f"{copy}/{self.in_copy}"]
        return [f"https://raw.githubusercontent.com/{self.repository}/{self.commit}/{self.folder}"]

    def download(self, target: Path) -> None:
        from cldfasr._util.progress import track
        from cldfasr.io.datasets import fetch

        target.mkdir()
        place, first = self._found()
        (target / self.files[0]).write_bytes(first)
        for name in track([*self.files[1:], *self._bibliography(first)], self.repository):
            (target / name).write_bytes(fetch(f"{place}/{name}"))
        # A copy may be of any version, and its path is nobody else's business.
        version = "a copy" if os.environ.get(COPY) else self.commit
        (target / "VERSION").write_text(version, encoding="ascii")

    def provenance(self, target: Path) -> dict[str, object]:
        version = (target / "VERSION").read_text(encoding="ascii")
        return {"dcat:accessURL": f"https://github.com/{self.repository}", "dc:created": version}

    def _found(self) -> tuple[str, bytes]:
        from cldfasr.io.datasets import fetch

        errors = []
        for place in self.places():
            try:
                return place, fetch(f"{place}/{self.files[0]}")
            except InputError as error:
                errors.append(str(error))
        remedy = f"{COPY} can name a folder or URL with a copy of {self.repository}."
        raise InputError("\n".join([*errors, remedy]))

    def _bibliography(self, first: bytes) -> list[str]:
        if self.files[0] != METADATA:
            return []
        try:
            return ["sources.bib"] if "dc:source" in json.loads(first) else []
        except ValueError:
            raise InputError(f"The {METADATA} of {self.repository} is not JSON.") from None
