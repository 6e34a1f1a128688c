"""Long tables, with a row for each word. The user may say which column has which role."""

from dataclasses import replace

from cldfasr._util.errors import InputError, check_choice, some, suggestion
from cldfasr.io.sheets import Sheet
from cldfasr.io.tables import Table, column_key
from cldfasr.lexicon.assemble import CONCEPT_COLUMNS, FORM_COLUMNS, LANGUAGE_COLUMNS
from cldfasr.lexicon.cognates import COGNATE_COLUMNS
from cldfasr.lexicon.layouts.grid import is_code
from cldfasr.lexicon.layouts.understood import NoWordlist, Understood
from cldfasr.lexicon.reading import Reading

# The name and the CLDF term that a column with this role is given.
ROLES = {
    "language": ("Language_ID", "languageReference"),
    "concept": ("Parameter_ID", "parameterReference"),
    "form": ("Form", "form"),
    "cognates": ("", "cognatesetReference"),  # its name says whether it follows LingPy's rules
    "segments": ("Segments", "segments"),
    "loan": ("Loan", ""),
    "doubt": ("Doubt", ""),
    "alignment": ("Alignment", "alignment"),
    "id": ("ID", "id"),
    "value": ("Value", "value"),
    "source": ("Source", "source"),
    "glottocode": ("Glottocode", "glottocode"),
    "family": ("Family", ""),
    "subgroup": ("Subgroup", ""),
    "concepticon": ("Concepticon_ID", "concepticonReference"),
}


def named_columns(reading: Reading) -> dict[str, str]:
    named = {role.strip().lower(): name for role, name in (reading.columns or {}).items()}
    for role in named:
        check_choice("role of a column", role, ROLES)
    if len(set(map(column_key, named.values()))) < len(named):
        raise InputError("--column gives one column two roles. Keep one.")
    return named


def read_long(sheet: Sheet, reading: Reading) -> Understood | None:
    """None if no row is the header of a long table."""
    named = named_columns(reading)
    usual = {"language": LANGUAGE_COLUMNS, "concept": CONCEPT_COLUMNS}
    table = sheet.table([[named[role]] if role in named else usual[role] for role in usual])
    if table is None:
        if named:
            _check_names(named, [cell.strip() for _, row in sheet.rows()[:50] for cell in row])
        return None
    _check_names(named, table.header)
    for role, name in named.items():
        table = _with_role(table, table.find(name) or name, *ROLES[role])
    has_sets = reading.ref or "cognates" in named or table.find(*COGNATE_COLUMNS)
    if not (has_sets or table.find(*FORM_COLUMNS, "Segments", "Tokens")):
        raise NoWordlist(
            "no column is known to hold the words or their cognate sets. "
            "Name them with --column form=NAME and --column cognates=NAME."
        )
    if reading.languages_in:
        raise InputError(f"{sheet.name} has a row for each word. Leave out --languages-in.")
    return Understood({"FormTable": table}, () if has_sets else _about_codes(table))


def _check_names(named: dict[str, str], cells: list[str]) -> None:
    keys = set(map(column_key, cells))
    for name in named.values():
        if column_key(name) not in keys:
            choices = list(dict.fromkeys(filter(None, cells)))
            raise NoWordlist(f"there is no column {name!r}. {suggestion(name, choices)}")


def _with_role(table: Table, column: str, name: str, term: str) -> Table:
    """Any other column of the role's name gives way."""
    name = name or column
    header = [
        name if own == column else f"{own} (other)" if column_key(own) == column_key(name) else own
        for own in table.header
    ]
    return replace(table, header=header, terms=table.terms | ({name: term} if term else {}))


def _about_codes(table: Table) -> tuple[str, ...]:
    """Cognates are about to be detected, so point out any column that may hold the user's own."""
    usual = (*LANGUAGE_COLUMNS, *CONCEPT_COLUMNS, *(name for name, _ in ROLES.values()))
    known = set(map(column_key, usual))
    columns = [
        name
        for name, cells in zip(table.header, table.columns, strict=True)
        if name
        and not (column_key(name) in known or column_key(name).endswith("id"))
        and 1 < len(codes := set(cells[:500]) - {""}) < 0.9 * len(cells[:500])
        and sum(map(is_code, codes)) > 0.7 * len(codes)
    ]
    if not columns:
        return ()
    return (f"If {some(columns)} holds cognate sets, give --column cognates={columns[0]}.",)
