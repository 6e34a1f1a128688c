"""Find a CLDF dataset from whatever names it, and read its tables as text."""

import contextlib
import hashlib
import io
import itertools
import tempfile
import urllib.parse
import urllib.request
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cldfbench
import pycldf
from csvw import Dialect
from csvw import Table as Description
from csvw.utils import is_url
from pycldf.ext import discovery

from cldfasr._util.errors import InputError, some
from cldfasr._util.limits import MAX_FILE_BYTES, require_memory
from cldfasr.io.origin import CREDITS
from cldfasr.io.schema import is_about_loans_by_set, with_schema
from cldfasr.io.tables import Table
from cldfasr.io.text import decode, parse_described, read_bytes

DOWNLOAD_TIMEOUT_SECONDS = 60
# CLDF has no component for loans by cognate set. `Described.table` finds them under this name.
LOANS_BY_SET = "loans by cognate set"


def fetch(location: str | Path) -> bytes:
    """The content of a file or URL."""
    if not is_url(str(location)):
        return read_bytes(location)
    try:
        with urllib.request.urlopen(str(location), timeout=DOWNLOAD_TIMEOUT_SECONDS) as response:
            return response.read()
    except OSError as error:
        raise InputError(f"Cannot download {location}: {error}. Check the address.") from None


def unzipped(content: bytes, name: str, member: str = "", any_folder: bool = False) -> bytes:
    """The one file in a zip archive, or the one whose path there is `member`."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = [
                info
                for info in archive.infolist()
                if not (info.is_dir() or Path(info.filename).name.startswith("."))
            ]
            if member:
                paths = [Path(info.filename) for info in files]
                found = [path == Path(member) for path in paths]
                if any_folder and not any(found):
                    found = [path.name == member for path in paths]
                if not any(found):
                    raise InputError(f"{name} holds no {member}, but {some(paths)}. Correct that.")
                files = list(itertools.compress(files, found))
            if len(files) != 1:
                raise InputError(
                    f"{name} holds {len(files)} files ({some(f.filename for f in files)}), "
                    "not one. Unzip it and name the file you mean."
                )
            check_unzipped_size(files[0].file_size, name)
            return archive.read(files[0])
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"Cannot unzip {name}: {error}. Zip the file again.") from None


def check_unzipped_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} unzips to more than the limit of {MAX_FILE_BYTES // 2**30} GiB. "
            "Use a part of it."
        )
    require_memory(3 * size, f"The contents of {name}")


class Described:
    """A dataset with metadata. It remembers what was read, for provenance."""

    def __init__(self, dataset: pycldf.Dataset) -> None:
        self.dataset = dataset
        self.digest = hashlib.sha256()
        self.files: list[str] = []

    def content(self, location: str | Path) -> bytes:
        if not is_url(str(location)):
            zipped = Path(f"{location}.zip")
            if not Path(location).exists() and zipped.exists():
                return unzipped(self.content(zipped), str(zipped), Path(location).name, True)
            self.files.append(str(location))
        content = fetch(location)
        self.digest.update(content)
        return content

    @property
    def is_result(self) -> bool:
        """Whether cldfasr wrote the dataset."""
        tools = self.dataset.properties.get("prov:wasGeneratedBy")
        return any(
            isinstance(tool, dict) and tool.get("dc:title") == "cldfasr"
            for tool in (tools if isinstance(tools, list) else [tools])
        )

    @property
    def credits(self) -> dict[str, object]:
        properties = self.dataset.properties
        return {key: properties[key] for key in CREDITS if properties.get(key)}

    def table(self, component: str) -> Table | None:
        described = self._description(component)
        if described is None:
            return None
        location = str(described.url.resolve(described.base))
        dialect = described.dialect or self.dataset.tablegroup.dialect or Dialect()
        columns = described.tableSchema.columns
        text = decode(self.content(location), location, dialect.python_encoding)
        header = [column.header for column in columns if not column.virtual]
        table = with_schema(parse_described(text, location, dialect, header), columns, component)
        return replace(table, is_settled=self.is_result)

    def _description(self, component: str) -> Description | None:
        if component == LOANS_BY_SET:
            return next(filter(is_about_loans_by_set, self.dataset.tables), None)
        return self.dataset.get(component)

    def bibliography(self) -> str:
        """The dataset's BibTeX as it is; "" where it has none."""
        location = str(self.dataset.bibpath)
        try:
            content = self.content(location)
        except InputError:
            return ""
        if location.endswith(".zip"):
            content = unzipped(content, location)
        return decode(content, location)


@contextlib.contextmanager
def located(locator: str | Path, component: str) -> Iterator[pycldf.Dataset | str]:
    """The dataset with this component that a locator names, or else the file that it names.

    A locator is a metadata file, a folder, a URL, or a cldfbench module or ID.
    """
    locator = str(locator)
    path = Path(locator).expanduser()
    if is_url(locator):
        address = urllib.parse.urlparse(locator)
        if Path(address.path).suffix.lower() in _FILE_SUFFIXES:
            yield locator
        elif ":" in address.netloc:  # pycldf's resolvers drop the port.
            with _explained(locator):
                dataset = pycldf.Dataset.from_metadata(locator)
            yield dataset
        else:
            with tempfile.TemporaryDirectory() as downloads:
                with _explained(locator):
                    dataset = discovery.get_dataset(locator, download_dir=Path(downloads))
                yield dataset
    elif path.is_dir():
        yield _in_folder(path, component)
    elif path.suffix.lower() == ".json":
        yield _from_metadata(path)
    elif path.suffix == ".py" and path.exists() and (path.parent / "cldf").is_dir():
        # Older Lexibank modules no longer import, but their data is fine.
        yield _in_folder(path.parent / "cldf", component)
    elif path.exists() and path.suffix != ".py":
        yield str(path)
    else:
        yield _in_folder(_cldfbench_folder(locator), component)


_FILE_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".qlc", ".zip", ".gz", ".xlsx", ".xls", ".ods"),
    *(".nwk", ".newick", ".nex", ".nexus", ".tre", ".tree", ".trees", ".t"),
}


def describing(path: Path, component: str) -> pycldf.Dataset | None:
    """The dataset beside a file whose metadata name that file as this component."""
    for dataset in _datasets_in(path.parent, component):
        if str(dataset[component].url) in (path.name, path.name.removesuffix(".zip")):
            return dataset
    return None


def _datasets_in(folder: Path, component: str) -> list[pycldf.Dataset]:
    files = [path for path in sorted(folder.glob("*.json")) if pycldf.sniff(path)]
    return [dataset for dataset in map(_from_metadata, files) if dataset.get(component)]


def _in_folder(folder: Path, component: str) -> pycldf.Dataset | str:
    for place in (folder, folder / "cldf"):
        found = _datasets_in(place, component)
        if len(found) > 1:
            raise InputError(
                f"{place} holds several datasets. "
                f"Name one: {some(dataset.filename for dataset in found)}."
            )
        if found:
            return found[0]
        if component == "FormTable" and (place / "forms.csv").exists():
            return str(place / "forms.csv")
    raise InputError(
        f"{folder} holds no CLDF dataset with a {component}. Name the metadata file or the data "
        "file itself; for a cldfbench dataset, run `cldfbench makecldf` first."
    )


def _from_metadata(path: Path) -> pycldf.Dataset:
    read_bytes(path)  # pycldf would take a missing file for a new dataset.
    with _explained(str(path)):
        return pycldf.Dataset.from_metadata(path)


def _cldfbench_folder(locator: str) -> Path:
    with _explained(locator):
        dataset = cldfbench.get_dataset(locator) or cldfbench.get_dataset(
            locator, ep="lexibank.dataset"
        )
    if dataset is None:
        raise InputError(
            f"{locator} is no file, folder, URL or installed cldfbench dataset. Check the path."
        )
    return Path(dataset.cldf_dir)


@contextlib.contextmanager
def _explained(locator: str) -> Iterator[None]:
    """pycldf, its resolvers and dataset modules raise errors of any type on bad input."""
    try:
        yield
    except Exception as error:
        raise InputError(
            f"Cannot open {locator} as a CLDF dataset: {error}. Check it with `cldf validate`."
        ) from None
