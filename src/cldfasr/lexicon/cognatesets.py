"""What a dataset says of whole cognate sets: their roots, and that they were borrowed."""

import re
from dataclasses import replace

import numpy as np

from cldfasr.io.tables import Table, column_key, marked
from cldfasr.lexicon.cells import is_no_form
from cldfasr.lexicon.flags import loan_columns, read_loans
from cldfasr.lexicon.model import Judgments, Lexicon

_DONOR_COLUMNS = ("Source_Languoid", "Source_Language", "Donor", "Donor_Language", "Loan_Source")


def with_roots(lexicon: Lexicon, table: Table | None) -> Lexicon:
    if table is None:
        return lexicon
    ids, used = table.optional("ID", term="id"), set(lexicon.judgments.cognateset)

    def by_set(cells: list[str]) -> dict[str, str]:
        return {id: x for id, x in zip(ids, cells, strict=True) if id in used and not is_no_form(x)}

    roots = table.optional("Root_Form", "Root", "Proto_Form", "Protoform", "Form", term="form")
    languages = table.optional("Root_Language")
    return replace(lexicon, root_forms=by_set(roots), root_languages=by_set(languages))


def with_borrowed_sets(
    lexicon: Lexicon,
    judgments: Judgments,
    sets: Table | None,
    loans: Table | None,
    notes: list[str],
) -> Lexicon:
    """A borrowed set began with a loan, so all its forms go back to one, or in parallel to several.

    The donor's word belongs to another set. Where it is in this one, it is not marked.
    """
    donors: dict[str, str] = {}
    parallel: set[str] = set()
    for table, id_column in (
        (sets, ("ID", "id")),
        (loans, ("Cognateset_ID", "cognatesetReference")),
    ):
        if table is None:
            continue
        ids = table.optional(id_column[0], term=id_column[1])
        in_parallel = table.flags(*filter(_is_parallel_column, table.header))
        parallel.update(ids[row] for row in np.flatnonzero(in_parallel))
        if not table.is_settled:
            lists_loans = table is loans and not loan_columns(table)
            is_loan = read_loans(table, notes) | in_parallel | lists_loans
            names = table.optional(*_DONOR_COLUMNS)
            donors.update((ids[row], names[row].casefold()) for row in np.flatnonzero(is_loan))
    if not (donors or parallel):
        return lexicon
    forms, parallel = lexicon.forms, parallel.intersection(judgments.cognateset)
    borrowed = judgments.take(marked(judgments.cognateset, set(donors)))
    keys = [{x.id.casefold(), x.name.casefold()} for x in lexicon.languages]
    pairs = zip(borrowed.cognateset, forms.language[borrowed.form], strict=True)
    is_donors = np.array([donors[name] in keys[language] for name, language in pairs], dtype=bool)
    is_donors &= marked(borrowed.cognateset, set(borrowed.cognateset[~is_donors]))
    loan = forms.loan.copy()
    loan[borrowed.form[~is_donors]] = True
    if len(borrowed):
        notes.append(
            f"The dataset lists cognate sets as borrowed: {len(set(borrowed.cognateset)):,}, "
            f"{len(parallel):,} of them in parallel. Their forms count as loans."
        )
    return replace(lexicon, forms=replace(forms, loan=loan), parallel_loans=frozenset(parallel))


def _is_parallel_column(name: str) -> bool:
    return bool(re.match("(is)?parallel(loan|borrow|$)", column_key(name)))
