"""Build a Lexicon from tables of text. CLDF, spreadsheets and LingPy all come this way."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr.io.datasets import LOANS_BY_SET
from cldfasr.io.origin import Origin
from cldfasr.io.row_ids import row_ids, text_keys
from cldfasr.io.tables import Table, column_key, marked, text_array
from cldfasr.lexicon import cognatesets
from cldfasr.lexicon.carried import Carried
from cldfasr.lexicon.cells import NO_FORM, NO_FORM_MARKS
from cldfasr.lexicon.cognates import JudgmentReader, name_the_same_sets
from cldfasr.lexicon.entries import (
    concepts_of_forms,
    languages_of_forms,
    read_concepts,
    read_languages,
)
from cldfasr.lexicon.flags import read_loans
from cldfasr.lexicon.model import Concept, Forms, Language, Lexicon
from cldfasr.lexicon.placeholders import without_placeholders
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.repeats import without_repeats
from cldfasr.lexicon.segments import read_segments, spelled
from cldfasr.lexicon.spellings import composed, unified

LANGUAGE_COLUMNS = ("Language_ID", "Doculect", "Language", "Taxon", "Taxa")
CONCEPT_COLUMNS = ("Parameter_ID", "Concept", "Concepts", "Gloss", "Meaning")
FORM_COLUMNS = ("Form", "IPA", "Value", "Counterpart", "Word", "Entry", "Transcription")

_LANGUAGE = (LANGUAGE_COLUMNS, "languageReference")
_CONCEPT = (CONCEPT_COLUMNS, "parameterReference")
_COMPONENTS = (
    *("LanguageTable", "ParameterTable", "CognateTable", "BorrowingTable", "CognatesetTable"),
    LOANS_BY_SET,
)
_FORM_REFERENCES = {
    "CognateTable": ("Form_ID", "formReference"),
    "BorrowingTable": ("Target_Form_ID", "targetFormReference"),
}

TableOf = Callable[[str], Table | None]
Tables = dict[str, Table | None]
Role = tuple[Sequence[str], str]  # a column's usual names, and its CLDF term


def assemble(
    forms: Table, table_of: TableOf, origin: Callable[[], Origin], reading: Reading
) -> Lexicon:
    """`table_of` gives the other CLDF components. `origin` is asked once all is read."""
    if not len(forms):
        raise InputError(f"{forms.name} has no forms. Add a row for each word.")
    tables, notes = {name: table_of(name) for name in _COMPONENTS}, list[str]()
    forms = _with_one_concept_each(forms, tables)
    rows_read = len(forms)
    forms, row_of_form = _identified(forms)
    lexicon = _as_written(forms, row_of_form, tables, origin(), reading, notes)
    if not forms.is_settled:
        lexicon = without_placeholders(_without_gaps(lexicon, forms, notes), notes)
        lexicon, repeats = without_repeats(lexicon)
        if repeats := repeats + rows_read - len(forms):
            notes.append(f"Rows that repeat another are merged with it: {repeats:,}.")
    if not _has_ids(forms):
        lexicon = replace(lexicon, forms=replace(lexicon.forms, id=_form_ids(lexicon)))
    if len(judgments := lexicon.judgments) and not judgments.id[0]:
        lexicon = replace(lexicon, judgments=judgments.identified(lexicon.forms))
    return replace(lexicon, notes=tuple(notes))


def _as_written(
    forms: Table,
    row_of_form: dict[str, int],
    tables: Tables,
    origin: Origin,
    reading: Reading,
    notes: list[str],
) -> Lexicon:
    table, sets, loans = (tables[x] for x in ("CognateTable", "CognatesetTable", LOANS_BY_SET))
    carried = Carried(reading.keep_columns, [forms, *filter(None, [tables["LanguageTable"]])])
    languages, concepts, columns = _words(forms, row_of_form, tables, carried, notes)
    language_column = forms.find(*LANGUAGE_COLUMNS, term="languageReference") or ""
    is_lingpy = column_key(language_column) in ("doculect", "taxa", "taxon")
    reader = JudgmentReader(forms, row_of_form, is_lingpy, carried, notes)
    names_column = reader.names_column(reading.ref, table)
    if table and not names_column:
        judgments = listed = reader.from_table(table, reading.ref)
    else:
        judgments = listed = reader.from_column(reading.ref)
        if table and (sets or loans):  # What those tables say is about the CognateTable's sets.
            listed = JudgmentReader(forms, row_of_form, False, carried, []).from_table(table)
    columns = replace(columns, loan=columns.loan | reader.loan)
    has_table = table is not None and not names_column
    lexicon = Lexicon(languages, concepts, columns, judgments, origin, {}, has_table)
    lexicon = cognatesets.with_borrowed_sets(lexicon, listed, sets, loans, notes)
    if listed is judgments or name_the_same_sets(judgments, listed):
        return cognatesets.with_roots(lexicon, sets)
    return replace(lexicon, parallel_loans=frozenset())


def _words(
    forms: Table, row_of_form: dict[str, int], tables: Tables, carried: Carried, notes: list[str]
) -> tuple[list[Language], list[Concept], Forms]:
    language_table, concept_table = tables["LanguageTable"], tables["ParameterTable"]
    if language_table is None:
        forms, ids = _spelled_alike(forms, _LANGUAGE, _CONCEPT)
        languages = languages_of_forms(forms, ids)
    else:
        languages = read_languages(language_table, carried)
    if concept_table is None:
        forms, ids = _spelled_alike(forms, _CONCEPT, _LANGUAGE)
        concepts = concepts_of_forms(forms, ids)
    else:
        concepts = read_concepts(concept_table)

    loan = read_loans(forms, notes)
    if borrowings := tables["BorrowingTable"]:
        loan[
            borrowings.follow(row_of_form, "form", "Target_Form_ID", term="targetFormReference")
        ] = True
    segments = read_segments(forms, "Segments", "Tokens", term="segments")
    comments = ("Comment",) if forms.is_settled else ("Comment", "Note")
    columns = Forms(
        id=text_array(row_of_form),
        language=forms.follow(_rows(languages), "language", *LANGUAGE_COLUMNS, term=_LANGUAGE[1]),
        concept=forms.follow(_rows(concepts), "concept", *CONCEPT_COLUMNS, term=_CONCEPT[1]),
        form=_written_forms(forms, segments),
        value=text_array(forms.optional("Value", term="value")),
        segments=text_array(segments),
        loan=loan,
        comment=carried.remarks(forms, *comments, term="comment"),
        source=carried.remarks(forms, "Source", "Source_Text", term="source", joiner=";"),
        kept=carried.of_forms(forms),
    )
    return languages, concepts, columns


def _spelled_alike(forms: Table, role: Role, partner: Role) -> tuple[Table, list[str]]:
    """With one spelling for each language or concept, where no table lists them."""
    ids = composed(forms.required(*role[0], term=role[1]))
    if forms.is_typed:
        ids = unified(forms, ids, composed(forms.required(*partner[0], term=partner[1])))
    return forms.with_cells(forms.find(*role[0], term=role[1]), ids), ids


def _rows(listed: Sequence[Language | Concept]) -> dict[str, int]:
    return {entry.id: row for row, entry in enumerate(listed)}


def _numbers(count: int) -> np.ndarray:
    return text_array(map(str, range(1, count + 1)))


def _form_ids(lexicon: Lexicon) -> np.ndarray:
    languages, concepts = map(text_keys, (lexicon.language_ids, [x.id for x in lexicon.concepts]))
    forms = lexicon.forms
    return text_array(row_ids(languages[forms.language], concepts[forms.concept], forms.form))


def _has_ids(forms: Table) -> bool:
    column = forms.find("ID", term="id")
    return column is not None and any(map(str.strip, forms.columns[forms.header.index(column)]))


def _identified(forms: Table) -> tuple[Table, dict[str, int]]:
    """The table without wholly repeated rows that share an ID, and the row of each ID."""
    if not _has_ids(forms):
        return forms, forms.index(_numbers(len(forms)).tolist())
    ids = forms.required("ID", term="id")
    try:
        return forms, forms.index(ids)
    except InputError:
        forms = forms.without_repeats()
        return forms, forms.index(forms.required("ID", term="id"))


def _with_one_concept_each(forms: Table, tables: Tables) -> Table:
    """A form with a list of concepts becomes one for each. The rows that refer to it follow."""
    concepts = forms.find(*CONCEPT_COLUMNS, term="parameterReference")
    if concepts is None or concepts not in forms.separators:
        return forms
    ids = forms.required("ID", term="id")
    taken, copies = set(forms.index(ids)), defaultdict[str, list[str]](list)
    forms = forms.spread(concepts, lambda cell: forms.items(concepts, cell))
    for id, concept in zip(forms.optional("ID", term="id"), forms.cells(concepts), strict=True):
        copy = id
        while copies[id] and copy in taken:
            copy = f"{copy}-{concept}"
        taken.add(copy)
        copies[id].append(copy)
    for component, (name, term) in _FORM_REFERENCES.items():
        if (table := tables[component]) and (column := table.find(name, term=term)):
            table = table.spread(column, lambda id: copies.get(id, [id]))
            tables[component] = table.with_cells(table.find("ID", term="id"), [""] * len(table))
    return forms.with_cells(forms.find("ID", term="id"), [x for id in ids for x in copies[id]])


def _written_forms(forms: Table, segments: list[str]) -> np.ndarray:
    """For each row, the first filled column of those that may hold the word; "" for none.

    In CLDF a null Form says that there is no word, whatever remark the Value may be.
    """
    written = text_array(cells := forms.optional(*FORM_COLUMNS, term="form"))
    if all(cells):
        return written
    if not (forms.is_described and any(written)):
        for name in filter(forms.find, FORM_COLUMNS):
            gaps = written == ""
            written[gaps] = text_array(forms.optional(name))[gaps]
    for row in np.flatnonzero(written == ""):
        written[row] = spelled(segments[row])
    return written


def _without_gaps(lexicon: Lexicon, table: Table, notes: list[str]) -> Lexicon:
    """Without the rows that mark a missing word, and those with neither word nor judgment.

    A judgment beside an empty cell stays, and so do all in a list that has no words at all.
    """
    forms = lexicon.forms
    written = forms.form.tolist()
    marks = (NO_FORM_MARKS | {"", "NA"}).intersection(written)
    if not marks:
        return lexicon
    is_coded = np.zeros(len(forms), dtype=bool)
    is_coded[lexicon.judgments.form] = True
    is_gap = marked(written, marks - {"NA"})
    # R writes NA for a gap. It is a word where an expert coded it, or where all is in capitals.
    if "NA" in marks and not any(x.isupper() and len(x) > 2 for x in forms.form[~is_gap]):
        is_gap |= (forms.form == "NA") & ~is_coded
    is_marked = is_gap & (forms.form != "")
    is_kept = ~is_gap | (is_coded & (~is_marked | is_gap.all()))
    if (dropped := is_marked & ~is_kept).any():
        notes.append(
            f"Rows with a mark for no form ({some(sorted(set(forms.form[dropped])), 4)}) "
            f"are left out: {dropped.sum():,}."
        )
    if not is_kept.any():
        raise InputError(f"{table.name} has no forms. Add a column Form, or fill it in.")
    forms = replace(forms, form=np.where(is_gap, NO_FORM, forms.form))
    return replace(lexicon, forms=forms).with_forms(is_kept)
