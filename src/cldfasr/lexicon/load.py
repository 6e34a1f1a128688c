"""Read a Lexicon from a path, URL or dataset ID, a pycldf Dataset, or a LingPy Wordlist.

>>> from cldfasr import EXAMPLE
>>> lexicon = load_lexicon(EXAMPLE)
>>> lexicon.languages[0].name, lexicon.concepts[0].name
('Latin', 'all')
"""

import hashlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeAlias

import pycldf
from csvw.utils import is_url

from cldfasr._util.errors import InputError
from cldfasr._util.garbage import collected_rarely
from cldfasr.io.datasets import Described, describing, fetch, located, unzipped
from cldfasr.io.origin import CREDITS, Origin
from cldfasr.io.tables import Table
from cldfasr.io.text import decode, parse_typed
from cldfasr.lexicon.asjp import is_asjp_text, parse_asjp
from cldfasr.lexicon.assemble import CONCEPT_COLUMNS, LANGUAGE_COLUMNS, assemble
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.reading import Reading

# The last member stands for lingpy.Wordlist, which takes a second to import.
Source: TypeAlias = str | Path | pycldf.Dataset | Lexicon | Any

_BESIDE_FORMS = {
    "LanguageTable": ("languages.csv", "ID"),
    "ParameterTable": ("parameters.csv", "ID"),
    "CognateTable": ("cognates.csv", "Form_ID"),
}


@collected_rarely()
def load_lexicon(
    source: Source, reading: Reading | None = None, tips: Callable[[], Collection[str]] = tuple
) -> Lexicon:
    """`tips` gives the labels of the user's tree, for a sheet that does not show its languages."""
    reading = reading or Reading()
    if isinstance(source, Lexicon):
        return source
    if isinstance(source, pycldf.Dataset):
        return _from_dataset(source, str(source.directory), reading)
    if is_lingpy_wordlist(source):
        return _from_wordlist(source, reading)
    if not isinstance(source, str | Path):
        raise InputError(
            f"Cannot read a wordlist from a {type(source).__name__}. "
            "Give a path, a pycldf Dataset or a LingPy Wordlist."
        )
    with located(source, "FormTable") as found:
        if isinstance(found, str) and not is_url(found):
            found = describing(Path(found), "FormTable") or found
        if isinstance(found, str):
            return _from_file(found, reading)
        return _from_dataset(found, str(source), reading)


def is_lingpy_wordlist(source: object) -> bool:
    return any(kind.__module__ == "lingpy.basic.wordlist" for kind in type(source).__mro__)


def _from_dataset(dataset: pycldf.Dataset, location: str, reading: Reading) -> Lexicon:
    described = Described(dataset)
    forms = described.table("FormTable")
    if forms is None:
        raise InputError(
            f"{location} is a CLDF {dataset.module} without a FormTable. Give a Wordlist."
        )

    def origin() -> Origin:
        properties = dataset.properties
        bibliography = described.bibliography()
        name = properties.get("rdf:ID") or _folder_name(str(dataset.directory))
        credits = {key: properties[key] for key in CREDITS if properties.get(key)}
        digest = described.digest.hexdigest()
        files, has_trees = tuple(described.files), "TreeTable" in dataset.components
        return Origin(location, name, digest, files, credits, bibliography, has_trees)

    return assemble(forms, described.table, origin, reading)


def _from_file(location: str, reading: Reading) -> Lexicon:
    """A bare forms.csv, with any usual tables beside it, a LingPy file, or ASJP's text format."""
    path, digest, files = Path(location), hashlib.sha256(), []
    is_bare_cldf = path.name == "forms.csv" and not is_url(location)

    def content_of(file: str) -> bytes:
        content = fetch(file)
        digest.update(content)
        files.append(file)
        return unzipped(content, file) if file.endswith(".zip") else content

    def table_of(component: str) -> Table | None:
        if is_bare_cldf and component in _BESIDE_FORMS:
            name, column = _BESIDE_FORMS[component]
            if (file := path.with_name(name)).exists():
                text = decode(content_of(str(file)), str(file))
                return parse_typed(text, str(file), [[column]], column)
        return None

    def origin() -> Origin:
        name = _folder_name(str(path.parent)) if is_bare_cldf else path.name.partition(".")[0]
        return Origin(location, name, digest.hexdigest(), tuple(files))

    if is_asjp_text(content := content_of(location)):
        tables = parse_asjp(content, location)
        return assemble(tables["FormTable"], tables.get, origin, reading)
    expected = "Language_ID and Parameter_ID, or DOCULECT and CONCEPT"
    text = decode(content, location)
    forms = parse_typed(text, location, [LANGUAGE_COLUMNS, CONCEPT_COLUMNS], expected)
    return assemble(forms, table_of, origin, reading)


def _from_wordlist(wordlist: Any, reading: Reading) -> Lexicon:
    def text(cell: object) -> str:
        if isinstance(cell, list | tuple):
            return " ".join(map(str, cell))
        return "" if cell is None else str(cell)

    keys = list(wordlist)
    columns = [column for column in wordlist.columns if column != "id"]
    indexes = [wordlist.header[column] for column in columns]
    rows = [[str(key), *(text(wordlist[key][index]) for index in indexes)] for key in keys]
    table = Table.of_rows("The LingPy Wordlist", ["ID", *columns], rows, keys)
    # Wordlist.from_cldf keeps CLDF's IDs beside the names, and LingPy goes by the names.
    table.terms = {"doculect": "languageReference", "concept": "parameterReference"}
    digest = hashlib.sha256(repr(rows).encode()).hexdigest()
    return assemble(table, lambda _: None, lambda: Origin(table.name, "wordlist", digest), reading)


def _folder_name(folder: str) -> str:
    path = Path(folder) if is_url(folder) else Path(folder).resolve()
    return (path.parent if path.name == "cldf" else path).name
