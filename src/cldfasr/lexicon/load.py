"""Read a Lexicon from a path, URL or dataset ID, a pycldf Dataset, a LingPy Wordlist or a frame.

>>> from cldfasr import EXAMPLE
>>> lexicon = load_lexicon(EXAMPLE)
>>> lexicon.languages[0].name, lexicon.concepts[0].name
('Latin', 'all')
"""

import hashlib
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pycldf
from csvw.utils import is_url

from cldfasr._util.errors import InputError
from cldfasr.io.datasets import Described, describing, fetch, located, unzipped
from cldfasr.io.frames import frame_sheet
from cldfasr.io.origin import CREDITS, Origin
from cldfasr.io.tables import Table
from cldfasr.io.text import decode_typed, parse_typed
from cldfasr.lexicon.assemble import assemble
from cldfasr.lexicon.layouts import read_file
from cldfasr.lexicon.layouts.typed import read_sheets
from cldfasr.lexicon.layouts.understood import Tips, Understood
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.reading import Reading

# The last member stands for lingpy.Wordlist, DataFrames and lists of dictionaries.
Source: TypeAlias = str | Path | pycldf.Dataset | Lexicon | Any

_BESIDE_FORMS = {
    "LanguageTable": ("languages.csv", "ID"),
    "ParameterTable": ("parameters.csv", "ID"),
    "CognateTable": ("cognates.csv", "Form_ID"),
}


def load_lexicon(source: Source, reading: Reading | None = None, tips: Tips = tuple) -> Lexicon:
    """`tips` gives the labels of the user's tree, for a sheet that does not show its languages."""
    reading = reading or Reading()
    if isinstance(source, Lexicon):
        return source
    if isinstance(source, pycldf.Dataset):
        return _from_dataset(source, str(source.directory), reading)
    if is_lingpy_wordlist(source):
        return _from_wordlist(source, reading)
    if sheet := frame_sheet(source):
        if reading.sheet is not None:
            raise InputError(f"{sheet.name} has no sheets. Leave out `sheet`.")
        origin = Origin(sheet.name, "wordlist", _digest(sheet.cells))
        return _assembled(read_sheets([sheet], reading, tips), origin, reading)
    if not isinstance(source, str | Path):
        raise InputError(
            f"Cannot read a wordlist from a {type(source).__name__}. "
            "Give a path, a pycldf Dataset, a LingPy Wordlist, a DataFrame or a list of dicts."
        )
    with located(source, "FormTable") as found:
        if isinstance(found, str) and not is_url(found):
            found = describing(Path(found), "FormTable") or found
        if isinstance(found, str):
            return _from_file(found, reading, tips)
        return _from_dataset(found, str(source), reading)


def is_lingpy_wordlist(source: object) -> bool:
    return any(kind.__module__ == "lingpy.basic.wordlist" for kind in type(source).__mro__)


def _from_dataset(dataset: pycldf.Dataset, location: str, reading: Reading) -> Lexicon:
    reading.refuse_for(f"{location} is a CLDF dataset, whose metadata describe its columns")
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


def _from_file(location: str, reading: Reading, tips: Tips) -> Lexicon:
    """A file in one of the `layouts`, or a bare forms.csv with any usual files beside it."""
    path, digest, files = Path(location), hashlib.sha256(), []
    is_bare_cldf = path.name == "forms.csv" and not is_url(location)

    def content_of(file: str | Path) -> bytes:
        content = fetch(file)
        digest.update(content)
        files.append(str(file))
        return unzipped(content, str(file)) if str(file).endswith(".zip") else content

    found = read_file(content_of(location), location, reading, tips)
    # The output is named after this, so words.v1.csv keeps its v1.
    name = Path(re.sub(r"(\.zip)?(\?.*)?$", "", path.name)).stem
    if reading.sheet is not None:
        name += "-" + re.sub(r"\W+", "_", found.sheet).strip("_")
    bibliography = ""
    if is_bare_cldf:
        name, tables = _folder_name(str(path.parent)), dict(found.tables)
        for component, (beside, column) in _BESIDE_FORMS.items():
            if (file := path.with_name(beside)).exists():
                tables[component] = parse_typed(content_of(file), str(file), [[column]], column)
        found = replace(found, tables=tables)
        if (file := path.with_name("sources.bib")).is_file():
            bibliography = decode_typed(content_of(file), str(file))[0]
    origin = Origin(location, name, digest.hexdigest(), tuple(files), bibliography=bibliography)
    return _assembled(found, origin, reading)


def _assembled(found: Understood, origin: Origin, reading: Reading) -> Lexicon:
    if found.has_used_ref:
        reading = replace(reading, ref=None)
    lexicon = assemble(found.tables["FormTable"], found.tables.get, lambda: origin, reading)
    return replace(lexicon, notes=(*found.notes, *lexicon.notes))


def _digest(rows: object) -> str:
    return hashlib.sha256(repr(rows).encode()).hexdigest()


def _from_wordlist(wordlist: Any, reading: Reading) -> Lexicon:
    def text(cell: object) -> str:
        if isinstance(cell, list | tuple):
            return " ".join(map(str, cell))
        return "" if cell is None else str(cell)

    reading.refuse_for("A LingPy Wordlist has its columns named already")
    keys = list(wordlist)
    columns = [column for column in wordlist.columns if column != "id"]
    indexes = [wordlist.header[column] for column in columns]
    rows = [[str(key), *(text(wordlist[key][index]) for index in indexes)] for key in keys]
    table = Table.of_rows("The LingPy Wordlist", ["ID", *columns], rows, keys)
    # Wordlist.from_cldf keeps CLDF's IDs beside the names, and LingPy goes by the names.
    table.terms = {"doculect": "languageReference", "concept": "parameterReference"}
    origin = Origin(table.name, "wordlist", _digest(rows))
    return _assembled(Understood({"FormTable": table}), origin, reading)


def _folder_name(folder: str) -> str:
    path = Path(folder) if is_url(folder) else Path(folder).resolve()
    return (path.parent if path.name == "cldf" else path).name
