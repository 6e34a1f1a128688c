"""Write a CLDF dataset column by column.

pycldf makes the metadata. Its writer of tables checks each cell, at 31,000 rows a second.
"""

import platform
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pycldf
from numpy.typing import ArrayLike

import cldfasr
from cldfasr.io.csv_text import csv_blocks
from cldfasr.io.folder import draft_in
from cldfasr.io.metadata import METADATA
from cldfasr.io.origin import Origin, merged_bibliography, without_paths
from cldfasr.io.provenance import Credits
from cldfasr.io.row_ids import Part, row_ids
from cldfasr.io.tables import blank_array

FORMAT_VERSION = 2

_YES_OR_NO = {"base": "boolean", "format": "Yes|No"}


@dataclass(frozen=True)
class Column:
    name: str
    cells: Collection
    term: str = ""  # of the CLDF ontology; references become foreign keys
    datatype: Any = "string"
    separator: str = ""
    description: str = ""
    references: str = ""  # the file whose IDs these are, where no term says so

    def described(self) -> dict[str, Any]:
        optional = {
            "propertyUrl": self.term and pycldf.term_uri(self.term),
            "separator": self.separator,
            "dc:description": self.description,
            "required": self.term == "id",
        }
        return {"name": self.name, "datatype": self.datatype} | {
            key: value for key, value in optional.items() if value
        }


def id_column(*parts: Part) -> Column:
    """From the columns that say what a row is about. `cldf validate` warns of any other key."""
    return Column("ID", row_ids(*parts), "id")


def flag_column(name: str, values: Iterable[bool], description: str = "") -> Column:
    cells = np.array(["false", "true"], dtype=object)[np.asarray(values, dtype=int)]
    return Column(name, cells, datatype="boolean", description=description)


def decimal_column(
    name: str, values: ArrayLike | Sequence[float | None], description: str = "", places: int = 6
) -> Column:
    """Without exponents, which CSVW's decimal does not allow. None and NaN give empty cells."""
    numbers = np.array(values, dtype=float)
    cells, is_known = blank_array(len(numbers)), ~np.isnan(numbers)
    cells[is_known] = (f"%.{places}f " * is_known.sum() % tuple(numbers[is_known].tolist())).split()
    return Column(name, cells.tolist(), datatype="decimal", description=description)


class Writer:
    """Add tables, then `finish`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tables: list[dict[str, Any]] = []
        self.references: list[tuple[str, str, str]] = []  # file, column, and the file referred to
        self.media: list[tuple[str, str, str]] = []
        self.row_counts: dict[str, int] = {}

    def table(
        self,
        file: str,
        columns: Sequence[Column],
        component: str = "",
        about: str = "",
    ) -> None:
        """The first column is the primary key."""
        self.row_counts[file] = len(columns[0].cells)
        with (self.folder / file).open("wb") as stream:
            stream.writelines(csv_blocks([[column.name] for column in columns]))
            stream.writelines(csv_blocks([column.cells for column in columns]))
        self.references += [(file, x.name, x.references) for x in columns if x.references]
        schema = {"columns": [x.described() for x in columns], "primaryKey": [columns[0].name]}
        facts = {"dc:conformsTo": component and pycldf.term_uri(component), "dc:description": about}
        self.tables.append({"url": file, **_filled(facts), "tableSchema": schema})

    def medium(self, id: str, file: str, media_type: str) -> Path:
        """List a file in the MediaTable, and return where to write it."""
        self.media.append((id, file, media_type))
        return self.folder / file

    def trees(self, summary: str, sample: Sequence[str] = (), unit: str = "") -> None:
        """Rooted trees in Newick, with language IDs as labels."""
        rows = []
        for kind, file, trees in [
            ("summary", "tree.nwk", [summary]),
            ("sample", "sample.nwk", sample),
        ]:
            if trees:
                text = "".join(f"{tree}\n" for tree in trees)
                self.medium(kind, file, "text/x-nh").write_text(text, encoding="utf-8")
            # In a Newick file, a tree's name is its number.
            rows += [(kind, str(number)) for number in range(1, len(trees) + 1)]
        kinds = [kind for kind, _ in rows]
        ids = ["summary", *(f"sample-{number}" for _, number in rows[1:])]
        columns = [
            Column("ID", ids, "id"),
            Column("Name", [number for _, number in rows], "name"),
            Column("Description", [f"{kind} tree" for kind in kinds], "description"),
            Column("Tree_Is_Rooted", ["Yes"] * len(rows), "treeIsRooted", _YES_OR_NO),
            Column("Tree_Type", kinds, "treeType"),
            Column("Tree_Branch_Length_Unit", [unit] * len(rows), "treeBranchLengthUnit"),
            Column("Media_ID", kinds, "mediaReference"),
        ]
        self.table("trees.csv", columns, "TreeTable")

    def finish(
        self,
        module: str,
        title: str,
        origins: Sequence[Origin],
        run: Mapping[str, object],
        properties: Mapping[str, object] | None = None,
        credits: Credits | None = None,
    ) -> Path:
        """Write the metadata, with the user's edits to those of the result that this one replaces.

        The first origin is the wordlist, whose licence is the result's.
        """
        if self.media:
            ids, files, types = zip(*self.media, strict=True)
            columns = [Column("ID", ids, "id"), Column("Media_Type", types, "mediaType")]
            columns.append(Column("Download_URL", files, "downloadUrl", "anyURI"))
            self.table("media.csv", columns, "MediaTable")
        if bibliography := merged_bibliography(origins):
            (self.folder / "sources.bib").write_text(bibliography, encoding="utf-8", newline="")
        dataset = getattr(pycldf, module).in_dir(self.folder, empty_tables=True)
        for table in self.tables:
            dataset.add_component(table)
        for file, column, target in self.references:
            dataset.add_foreign_key(file, column, target, "ID")
        dataset.auto_constraints()
        facts = {
            "dc:title": without_paths(title, origins),
            "dc:license": origins[0].properties.get("dc:license"),
            **(properties or {}),
            "dc:source": bibliography and "sources.bib",
            "prov:wasDerivedFrom": [origin.as_provenance() for origin in origins],
            "prov:wasGeneratedBy": [_generator(without_paths(run, origins))],
        }
        dataset.properties.pop("dc:source", None)
        dataset.properties.update(_filled(facts))
        # csvw leaves this out as its default, but other readers take "#" for a comment.
        dialect = {"dialect": {"commentPrefix": None}}
        generated = dataset.tablegroup.asdict(True) | dialect
        draft_in(self.folder).write_metadata(generated, (credits or Credits()).as_properties())
        return self.folder / METADATA


def _generator(run: Mapping[str, object]) -> dict[str, object]:
    versions = {name: version(name) for name in ("numpy", "scipy", "numba", "lingpy", "pycldf")}
    return {
        "dc:title": "cldfasr",
        "format": FORMAT_VERSION,
        **run,
        "versions": {
            "cldfasr": cldfasr.__version__,
            "python": platform.python_version(),
            **versions,
        },
    }


def _filled(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in properties.items() if value}
