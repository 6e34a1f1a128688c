"""Rival codings in one CognateTable: a broad and a fine one, or an expert's and a program's."""

from collections import defaultdict

from cldfasr.io.tables import Table

_CODING_COLUMNS = ("Cognate_Coding", "Coding", "Cognacy_Coding", "Cognate_Detection_Method")


def codings_in(table: Table) -> list[str]:
    return sorted({name for column in _CODING_COLUMNS for name in _rows_by_coding(table, column)})


def one_coding(table: Table, ref: str | None, notes: list[str]) -> Table:
    """Without the rivals of the coding that the user names, or else of the best one.

    That is an expert's, then the one that judges most forms, then the broadest. Codings of
    different forms are no rivals: they complete each other.
    """
    for column in _CODING_COLUMNS:
        rows = _rows_by_coding(table, column)
        named = [name for name in rows if ref and name.casefold() == ref.casefold()]
        if len(rows) < 2 or (table.is_settled and not named):
            continue
        form_ids = table.optional("Form_ID", term="formReference")
        set_ids = table.optional("Cognateset_ID", term="cognatesetReference")
        forms = {name: {form_ids[row] for row in own} for name, own in rows.items()}
        ranks = sorted(
            (name.casefold() != "expert", -len(forms[name]), len({set_ids[x] for x in own}), name)
            for name, own in rows.items()
        )
        chosen = named[0] if named else ranks[0][-1]
        rivals = [
            name
            for name, own in sorted(forms.items())
            if name != chosen
            and (named or 2 * len(own & forms[chosen]) > min(len(own), len(forms[chosen])))
        ]
        if dropped := set().union(*(rows[name] for name in rivals)) - rows[chosen]:
            table = table.take([row for row in range(len(table)) if row not in dropped])
            notes.append(
                f"The cognate sets are those of the coding {chosen}. "
                f"--ref chooses {' or '.join(rivals)}."
            )
    return table


def _rows_by_coding(table: Table, name: str) -> dict[str, set[int]]:
    rows = defaultdict(set)
    if column := table.find(name):
        cells = table.cells(column)
        codings = {cell: table.items(column, cell, ";") for cell in set(cells)}
        for row, cell in enumerate(cells):
            for coding in codings[cell]:
                rows[coding].add(row)
    return rows
