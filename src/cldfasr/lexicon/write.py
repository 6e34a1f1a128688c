"""The tables of concepts, forms and cognates that every result has."""

import re
from collections.abc import Sequence

import numpy as np

from cldfasr.io.origin import Origin
from cldfasr.io.tables import column_key, text_array
from cldfasr.io.writer import Column, Writer, flag_column
from cldfasr.lexicon.carried import KEPT, writable_names
from cldfasr.lexicon.model import Forms, Judgments, Language, Lexicon


def write_attested(writer: Writer, lexicon: Lexicon, language_ids: Sequence[str]) -> None:
    """The words as they were read, under the IDs with which the languages are written."""
    concept_ids = write_concepts(writer, lexicon)
    columns = form_columns(lexicon.forms, text_array(language_ids), concept_ids, lexicon.origin)
    writer.table("forms.csv", columns, "FormTable")
    if len(lexicon.judgments):
        write_cognates(
            writer, lexicon.forms, lexicon.judgments.identified(lexicon.forms), lexicon.origin
        )
        write_cognatesets(writer, lexicon)


def write_concepts(writer: Writer, lexicon: Lexicon) -> np.ndarray:
    """Returns their IDs."""
    ids = text_array(concept.id for concept in lexicon.concepts)
    links = [concept.concepticon_id for concept in lexicon.concepts]
    is_linked = all(link.isdecimal() or not link for link in links)
    columns = [
        Column("ID", ids, "id"),
        Column("Name", [concept.name for concept in lexicon.concepts], "name"),
        Column("Concepticon_ID", links, "concepticonReference" if is_linked else ""),
    ]
    writer.table("parameters.csv", columns, "ParameterTable")
    return ids


def form_columns(
    forms: Forms, language_ids: np.ndarray, concept_ids: np.ndarray, origin: Origin
) -> list[Column]:
    optional = [
        Column("Value", forms.value, "value"),
        Column("Comment", forms.comment, "comment"),
        _sources(forms.source, origin),
    ]
    return [
        Column("ID", forms.id, "id"),
        Column("Language_ID", language_ids[forms.language], "languageReference"),
        Column("Parameter_ID", concept_ids[forms.concept], "parameterReference"),
        Column("Form", forms.form, "form"),
        Column("Segments", forms.segments, "segments", separator=" "),
        *(column for column in optional if any(column.cells)),
        flag_column("Loan", forms.loan),
        *(Column(name, cells, description=KEPT) for name, cells in forms.kept.items()),
    ]


def write_cognates(writer: Writer, forms: Forms, judgments: Judgments, origin: Origin) -> None:
    """Each judgment must have an ID: see `Judgments.identified`."""
    optional = [
        Column("Segment_Slice", judgments.segment_slice, "segmentSlice", separator=" "),
        Column("Alignment", judgments.alignment, "alignment", separator=" "),
        _sources(judgments.source, origin),
    ]
    columns = [
        Column("ID", judgments.id, "id"),
        Column("Form_ID", forms.id[judgments.form], "formReference"),
        Column("Cognateset_ID", judgments.cognateset, "cognatesetReference"),
        flag_column("Doubt", judgments.doubt),
        Column("Cognate_Detection_Method", judgments.method),
        *(column for column in optional if any(column.cells)),
    ]
    writer.table("cognates.csv", columns, "CognateTable")


def write_cognatesets(writer: Writer, lexicon: Lexicon) -> None:
    """Only if something is known of a set. The table has every set that a judgment names."""
    if not (lexicon.root_forms or lexicon.root_languages or lexicon.parallel_loans):
        return
    sets = list(dict.fromkeys(lexicon.judgments.cognateset))
    known = [
        Column(name, cells)
        for name, of in (
            ("Root_Form", lexicon.root_forms),
            ("Root_Language", lexicon.root_languages),
        )
        if any(cells := [of.get(id, "") for id in sets])
    ]
    if any(is_parallel := [id in lexicon.parallel_loans for id in sets]):
        known.append(flag_column("Parallel_Loan", is_parallel, "Its forms were borrowed apart"))
    if known:
        writer.table("cognatesets.csv", [Column("ID", sets, "id"), *known], "CognatesetTable")


def _sources(cells: np.ndarray, origin: Origin) -> Column:
    """CLDF references if the bibliography has them all, else plain text."""
    keys = set(re.findall(r"@\w+\s*[{(]\s*([^\s,]+)", origin.bibliography))
    parts = {part.strip() for cell in set(cells) - {""} for part in cell.split(";")}
    if {re.sub(r"(?s)\s*\[.*\]$", "", part) for part in parts} <= keys:
        return Column("Source", cells, "source", separator=";")
    return Column("Source_Text", cells)


_OWN_COLUMNS = {"id", "name", "glottocode", "isreconstructed", "parentid", "support", "originalid"}
_TERMS = {"Macroarea": ("macroarea", ".*"), "ISO639P3code": ("iso639P3code", "([a-z]{3})?")}
_COORDINATES = {"Latitude": 90, "Longitude": 180}


def language_columns(languages: Sequence[Language], ids: Sequence[str]) -> list[Column]:
    """The input's columns. One keeps its CLDF term only if all its cells are valid for it."""
    codes = [language.glottocode for language in languages]
    are_codes = all(re.fullmatch(r"([a-z0-9]{4}[1-9]\d{3})?", code) for code in codes)
    columns = [
        Column("ID", ids, "id"),
        Column("Name", [language.name for language in languages], "name"),
        Column("Glottocode", codes, "glottocode" if are_codes else ""),
    ]
    names = dict.fromkeys(name for language in languages for name in language.columns)
    others = [name for name in names if column_key(name) not in _OWN_COLUMNS]
    for name, header in zip(others, writable_names(others, _OWN_COLUMNS), strict=True):
        cells = [language.columns.get(name, "") for language in languages]
        if not any(cells):
            continue
        term, pattern = _TERMS.get(name, ("", ""))
        if name in _COORDINATES and all(_is_within(cell, _COORDINATES[name]) for cell in cells):
            columns.append(Column(name, cells, name.lower(), "decimal"))
        elif term and all(re.fullmatch(pattern, cell) for cell in set(cells)):
            columns.append(Column(name, cells, term))
        else:
            columns.append(Column(header, cells))
    if any(language.id != id for language, id in zip(languages, ids, strict=True)):
        columns.append(Column("Original_ID", [language.id for language in languages]))
    return columns


def _is_within(cell: str, limit: float) -> bool:
    return not cell or (bool(re.fullmatch(r"-?\d+(\.\d+)?", cell)) and abs(float(cell)) <= limit)
