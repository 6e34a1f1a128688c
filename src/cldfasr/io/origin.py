"""Where data came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from csvw.utils import is_url
from pycldf.urlutil import sanitize_url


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
        return {**entity, **self.properties}


CREDITS = ("dc:title", "dc:bibliographicCitation", "dc:license", "dcat:accessURL")
