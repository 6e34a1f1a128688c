"""The languages and concepts of a wordlist, from their own tables or from the forms' columns."""

from collections import Counter

from cldfasr.io.tables import Table
from cldfasr.lexicon.carried import LANGUAGE_FACTS, Carried
from cldfasr.lexicon.model import Concept, Language
from cldfasr.lexicon.spellings import composed

_LANGUAGE_TERMS = {
    "latitude": "Latitude",
    "longitude": "Longitude",
    "macroarea": "Macroarea",
    "iso639P3code": "ISO639P3code",
}
_CONCEPTICON = ("Concepticon_ID", "Concepticon")


def read_languages(table: Table, carried: Carried | None = None) -> list[Language]:
    table, ids = _identified(table)
    name = table.find("Name", term="name")
    glottocode = table.find("Glottocode", term="glottocode")
    others = {
        _LANGUAGE_TERMS.get(table.terms.get(column, ""), column): table.cells(column)
        for column in (carried.of_languages(table) if carried else table.header)
        if column not in ("", table.find("ID", term="id"), name, glottocode)
    }
    return [
        Language(id, name or id, code, {column: cells[row] for column, cells in others.items()})
        for row, (id, name, code) in enumerate(
            zip(ids, table.cells(name), table.cells(glottocode), strict=True)
        )
    ]


def read_concepts(table: Table) -> list[Concept]:
    table, ids = _identified(table)
    names = table.optional("Name", term="name")
    links = table.optional(*_CONCEPTICON, term="concepticonReference")
    return [Concept(id, name or id, link) for id, name, link in zip(ids, names, links, strict=True)]


def languages_of_forms(forms: Table, ids: list[str]) -> list[Language]:
    codes = _usual_values(ids, forms.optional("Glottocode", "Glottolog", term="glottocode"))
    names = _usual_values(ids, forms.optional("Language_Name"))
    facts = {
        column: _usual_values(ids, forms.optional(column))
        for column in LANGUAGE_FACTS
        if forms.find(column)
    }
    return [
        Language(id, names[id] or id, code, {column: of[id] for column, of in facts.items()})
        for id, code in codes.items()
    ]


def concepts_of_forms(forms: Table, ids: list[str]) -> list[Concept]:
    links = _usual_values(ids, forms.optional(*_CONCEPTICON, term="concepticonReference"))
    return [Concept(id, id, link) for id, link in links.items()]


def _identified(table: Table) -> tuple[Table, list[str]]:
    table = table.without_repeats()
    ids = composed(table.required("ID", term="id"))
    table.index(ids)
    return table, ids


def _usual_values(keys: list[str], cells: list[str]) -> dict[str, str]:
    """Each key's commonest filled cell, so that the order of the rows does not decide."""
    values = dict.fromkeys(keys, "")
    if any(cells):
        counts = Counter(zip(keys, cells, strict=True))
        values.update(pair for pair in sorted(counts, key=lambda x: (counts[x], x)) if pair[1])
    return values
