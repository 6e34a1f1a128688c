"""Which columns of a sheet reach the Lexicon, and so a result that may be published."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from cldfasr._util.errors import InputError, suggestion
from cldfasr.io.tables import Table, column_key, text_array

# By this description a result's kept columns are known when it is read again.
KEPT = "Kept from the input"

LANGUAGE_FACTS = (
    *("Family", "Subfamily", "Branch", "Subgroup", "Clade", "DialectGroup", "Classification"),
    *("classification_glottolog", "classification_ethnologue", "classification_wals"),
    *("Min_Age", "Max_Age", "Is_Reconstructed", "Is_Proto", "Is_Gold"),
    *("Latitude", "Longitude", "Macroarea", "ISO639P3code", "ISO639_3", "ISO_Code", "ISO"),
)
_OWN_FORM_COLUMNS = (
    *("ID", "Language_ID", "Parameter_ID", "Form", "Segments", "Value", "Comment", "Source"),
    *("Source_Text", "Loan", "Cognacy", "Cogid", "Form_Type", "Reflex_ID"),
)


class Carried:
    """The columns that the user names, which must be in one of the tables."""

    def __init__(self, names: str | Sequence[str] | None, tables: Sequence[Table]) -> None:
        headers = [name for table in tables for name in table.header if name]
        known = set(map(column_key, headers))
        self.keys = set()
        for entry in [names] if isinstance(names, str) else names or ():
            for name in [entry] if column_key(entry) in known else entry.split(","):
                if column_key(name) not in known and name.strip():
                    raise InputError(
                        f"{tables[0].name} has no column {name.strip()!r} to keep. "
                        + suggestion(name, headers)
                    )
                self.keys.add(column_key(name))
        self.keys.discard("")

    def remarks(
        self, table: Table, name: str, *others: str, term: str, joiner: str = ""
    ) -> np.ndarray:
        """Comments or sources: those of a CLDF dataset, and a sheet's on request."""
        if table.is_described:
            return text_array(table.optional(name, *others, term=term, joiner=joiner))
        return text_array(table.optional(*[name] * (column_key(name) in self.keys)))

    def of_forms(self, forms: Table) -> dict[str, np.ndarray]:
        """The columns to keep beside those that every FormTable has."""
        own = {"id", "comment", "source", "value"}
        names = [
            name
            for name in forms.header
            if column_key(name) in self.keys - own
            or (forms.is_settled and forms.descriptions.get(name) == KEPT)
        ]
        headers = writable_names(names, set(map(column_key, _OWN_FORM_COLUMNS)))
        return {new: text_array(forms.cells(old)) for old, new in zip(names, headers, strict=True)}

    def of_languages(self, table: Table) -> list[str]:
        keys = self.keys.union(map(column_key, LANGUAGE_FACTS))
        return [name for name in table.header if column_key(name) in keys or not table.is_typed]


def writable_names(names: Iterable[str], taken: Collection[str]) -> list[str]:
    """Names that CSVW allows for columns, apart from each other and from the keys `taken`."""
    headers, keys = [], set(taken)
    for name in names:
        header = re.sub(r"\W", "_", name).strip("_") or "Column"
        while column_key(header) in keys:
            header = f"Original_{header}"
        keys.add(column_key(header))
        headers.append(header)
    return headers
