"""Build a Lexicon from tables of text. CLDF, spreadsheets and LingPy all come this way."""

from collections.abc import Callable, Sequence

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.io.origin import Origin
from cldfasr.io.tables import Table, column_key, text_array
from cldfasr.lexicon import cognates
from cldfasr.lexicon.model import Concept, Forms, Judgments, Language, Lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.spellings import composed, unified

LANGUAGE_COLUMNS = ("Language_ID", "Doculect", "Language", "Taxon", "Taxa")
CONCEPT_COLUMNS = ("Parameter_ID", "Concept", "Concepts", "Gloss", "Meaning")
FORM_COLUMNS = ("Form", "IPA", "Value", "Counterpart", "Word", "Entry", "Transcription")
NO_FORM = "?"

_LANGUAGE_TERMS = {
    "latitude": "Latitude",
    "longitude": "Longitude",
    "macroarea": "Macroarea",
    "iso639P3code": "ISO639P3code",
}

TableOf = Callable[[str], Table | None]


def assemble(
    forms: Table, table_of: TableOf, origin: Callable[[], Origin], reading: Reading
) -> Lexicon:
    """`table_of` gives the other CLDF components. `origin` is asked once all is read."""
    if not len(forms):
        raise InputError(f"{forms.name} has no forms. Add a row for each word.")
    language_ids = composed(forms.required(*LANGUAGE_COLUMNS, term="languageReference"))
    concept_ids = composed(forms.required(*CONCEPT_COLUMNS, term="parameterReference"))
    language_table, concept_table = table_of("LanguageTable"), table_of("ParameterTable")
    if forms.is_typed and not language_table:
        language_ids = unified(forms, language_ids, concept_ids)
    if forms.is_typed and not concept_table:
        concept_ids = unified(forms, concept_ids, language_ids)
    languages = _languages(language_table, forms, language_ids)
    concepts = _concepts(concept_table, forms, concept_ids)
    ids = _form_ids(forms)
    row_of_form = forms.index(ids)

    cognate_table = None if reading.ref else table_of("CognateTable")
    judgments, loan = _judgments_and_loans(
        forms, cognate_table, table_of("BorrowingTable"), row_of_form, reading.ref
    )
    segments = forms.optional("Segments", "Tokens", term="segments", joiner=" ")
    columns = Forms(
        id=text_array(ids),
        language=forms.resolve(language_ids, _rows(languages), "language"),
        concept=forms.resolve(concept_ids, _rows(concepts), "concept"),
        form=_written_forms(forms, segments),
        value=text_array(forms.optional("Value", term="value")),
        segments=text_array(segments),
        loan=loan,
        comment=text_array(forms.optional("Comment", "Note", term="comment")),
        source=text_array(forms.optional("Source", term="source", joiner=";")),
    )
    root_forms = _root_forms(table_of("CognatesetTable"))
    lexicon = Lexicon(
        languages, concepts, columns, judgments, origin(), root_forms, cognate_table is not None
    )
    # A row with neither a word nor a judgment only marks a gap.
    is_word = columns.form != NO_FORM
    is_word[judgments.form] = True
    return lexicon if is_word.all() else lexicon.with_forms(is_word)


def _judgments_and_loans(
    forms: Table,
    cognate_table: Table | None,
    borrowings: Table | None,
    row_of_form: dict[str, int],
    ref: str | None,
) -> tuple[Judgments, np.ndarray]:
    loan = forms.flags("Loan", "Borrowed", "Borrowing", "Is_Loan")
    if borrowings:
        targets = borrowings.required("Target_Form_ID", term="targetFormReference")
        loan[borrowings.resolve(targets, row_of_form, "form")] = True
    if cognate_table:
        return cognates.from_table(cognate_table, row_of_form), loan
    language_column = forms.find(*LANGUAGE_COLUMNS, term="languageReference") or ""
    is_lingpy = column_key(language_column) in ("doculect", "taxa", "taxon")
    judgments, marked = cognates.from_column(forms, cognates.find_column(forms, ref), is_lingpy)
    return judgments, loan | marked


def _rows(entries: Sequence[Language | Concept]) -> dict[str, int]:
    return {entry.id: row for row, entry in enumerate(entries)}


def _form_ids(forms: Table) -> list[str]:
    if any(forms.optional("ID", term="id")):
        return forms.required("ID", term="id")
    return [str(number) for number in range(1, len(forms) + 1)]


def _written_forms(forms: Table, segments: list[str]) -> np.ndarray:
    """For each row, the first filled column of those that may hold the word."""
    written = text_array(forms.optional(*FORM_COLUMNS, term="form"))
    for name in FORM_COLUMNS:
        if (gaps := written == "").any() and forms.find(name):
            written[gaps] = text_array(forms.optional(name))[gaps]
    for row in np.flatnonzero(written == ""):
        written[row] = segments[row].replace(" ", "") or NO_FORM
    return written


def read_languages(table: Table) -> list[Language]:
    ids = composed(table.required("ID", term="id"))
    table.index(ids)
    name = table.find("Name", term="name")
    glottocode = table.find("Glottocode", term="glottocode")
    others = {
        _LANGUAGE_TERMS.get(table.terms.get(column, ""), column): table.cells(column)
        for column in table.header
        if column not in ("", table.find("ID", term="id"), name, glottocode)
    }
    return [
        Language(id, name or id, code, {column: cells[row] for column, cells in others.items()})
        for row, (id, name, code) in enumerate(
            zip(ids, table.cells(name), table.cells(glottocode), strict=True)
        )
    ]


def _languages(table: Table | None, forms: Table, ids: list[str]) -> list[Language]:
    if table is not None:
        return read_languages(table)
    codes = _first_values(ids, forms.optional("Glottocode", "Glottolog", term="glottocode"))
    names = _first_values(ids, forms.optional("Language_Name"))
    groups = {
        column: _first_values(ids, forms.optional(column))
        for column in ("Family", "Subfamily", "Subgroup", "Is_Reconstructed")
        if forms.find(column)
    }
    return [
        Language(id, names[id] or id, code, {column: of[id] for column, of in groups.items()})
        for id, code in codes.items()
    ]


def _concepts(table: Table | None, forms: Table, ids: list[str]) -> list[Concept]:
    names = ("Concepticon_ID", "Concepticon")
    if table is None:
        links = _first_values(ids, forms.optional(*names, term="concepticonReference"))
        return [Concept(id, id, link) for id, link in links.items()]
    own_ids = composed(table.required("ID", term="id"))
    table.index(own_ids)
    columns = (
        table.optional("Name", term="name"),
        table.optional(*names, term="concepticonReference"),
    )
    return [Concept(id, name or id, link) for id, name, link in zip(own_ids, *columns, strict=True)]


def _first_values(keys: list[str], cells: list[str]) -> dict[str, str]:
    values = dict.fromkeys(keys, "")
    values.update((key, cell) for key, cell in zip(keys[::-1], cells[::-1], strict=True) if cell)
    return values


def _root_forms(table: Table | None) -> dict[str, str]:
    if table is None:
        return {}
    roots = table.optional("Root_Form", "Root", "Proto_Form", "Protoform", "Form", term="form")
    return {
        id: root for id, root in zip(table.optional("ID", term="id"), roots, strict=True) if root
    }
