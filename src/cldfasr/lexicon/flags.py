"""The columns that mark loans and doubtful judgments.

>>> [loan_answer(cell) for cell in ("ja", "Old Norse", "not a loan", "?", "maybe")]
[True, True, False, False, None]
"""

import re
from collections.abc import Callable

import numpy as np

from cldfasr._util.errors import some
from cldfasr.io.answers import NO, NOT_KNOWN, YES
from cldfasr.io.tables import Table, column_key

_LOAN_COLUMN = re.compile("(is)?(loan(word)?|borrow(ed|ing))s?(status)?[?]?")
_DONOR_COLUMN = re.compile("donor(language)?|(loan(word)?|borrow(ed|ing))(source|from|donor)")
_DOUBT_COLUMN = re.compile("(is)?doubt(ful)?[?]?")

_BORROWED = re.compile(
    r"loan|borrow|lehn|emprunt|pr[eé]st(amo|ito|imo)|leenw|ontleen|заимств|借|^(l|lw|b)$"
)
_INHERITED = re.compile(
    r"inherit|^(native|nativ[oa]|indigenous|original|own|cognate|inh|natif|propio)( word)?$|erbwort"
    r"|er(er)?bt|geerbt|heimisch|h[eé]rit[eé]|hered|herdad|eredit|erfwoord|patrimonial|исконн|固有"
    r"|compound|deriv|onomatop|innovat"
)
_NEGATION = re.compile(
    r"\b(no|not|non|kein\w*|nicht|pas|não|geen|niet|не)\b|^(non|un)(?=loan|borr)"
)
_HEDGE = re.compile(
    r"maybe|perhaps|possib|doubt|uncertain|unsure|not sure|unlikely|little evidence|partly|partial"
    r"|calque|vielleicht|unsicher|fraglich|peut.[eê]tre|douteux|quiz[aá]|tal ?vez|posible|dudos"
    r"|возможно|\bcheck|\btbd\b|\btodo\b"
)
_CERTAIN = {"certain", "sure", "ok", "sicher", "sûr", "seguro"}


def loan_answer(cell: str) -> bool | None:
    """None if the cell could mean either. Any name is taken for the donor's."""
    text = " ".join(cell.casefold().split())
    if text in NO or text in NOT_KNOWN or not text.strip("? "):
        return False
    if text in YES or text in ("probably", "likely"):
        return True
    words = set(re.findall(r"\w+", text))
    says_loan, says_inherited = bool(_BORROWED.search(text)), bool(_INHERITED.search(text))
    if _HEDGE.search(text):
        return None
    if _NEGATION.search(text):
        return False if says_loan != says_inherited and not _denies_inheritance(text) else None
    if says_inherited:
        return None if says_loan else False
    if says_loan or words <= YES | NO:
        return None if "?" in text or not says_loan else True
    return True if re.search(r"[^\W\d]{2}", text) and not words & NO - {"n", "f"} else None


def _denies_inheritance(text: str) -> bool:
    return bool(_INHERITED.search(text)) and not text.startswith("no,")


def _donor_answer(cell: str) -> bool:
    return loan_answer(cell) is not False


def _doubt_answer(cell: str) -> bool | None:
    text = cell.casefold()
    if text in YES or text in ("unclear", "probably") or set(text) == {"?"}:
        return True
    if text in NO or text in NOT_KNOWN or text in _CERTAIN:
        return False
    if _HEDGE.search(text):
        return text == "not sure" or not _NEGATION.search(text)
    return None


def loan_columns(table: Table) -> list[str]:
    keys = {name: column_key(name) for name in table.header}
    return [x for x in keys if _LOAN_COLUMN.fullmatch(keys[x]) or _DONOR_COLUMN.fullmatch(keys[x])]


def read_loans(table: Table, notes: list[str]) -> np.ndarray:
    """A row is a loan if any of its loan columns says so."""
    if table.is_settled:
        return table.flags("Loan")
    loans = np.zeros(len(table), dtype=bool)
    for column in loan_columns(table):
        answer = _donor_answer if _DONOR_COLUMN.fullmatch(column_key(column)) else loan_answer
        says_yes, cells = _read(table, column, answer, notes)
        names = [x for x in cells if x.casefold() not in YES and not _BORROWED.search(x.casefold())]
        if names and answer is loan_answer:
            notes.append(f"Under {column}, these are taken for donors of loans: {some(names)}.")
        loans |= says_yes
    return loans


def read_doubts(table: Table, notes: list[str]) -> np.ndarray:
    doubts = np.zeros(len(table), dtype=bool)
    for column in table.header:
        if _DOUBT_COLUMN.fullmatch(column_key(column)):
            doubts |= _read(table, column, _doubt_answer, notes)[0]
    return doubts


def _read(
    table: Table, column: str, answer: Callable[[str], bool | None], notes: list[str]
) -> tuple[np.ndarray, list[str]]:
    """The rows that say yes, and their distinct cells."""
    answers: dict[str, bool | None] = {}
    says_yes = table.where(column, lambda cell: bool(answers.setdefault(cell, answer(cell))))
    if unclear := sorted(cell for cell, said in answers.items() if said is None):
        # A published dataset is not the user's to correct.
        if not table.is_described:
            problems = dict.fromkeys(unclear, "could mean yes or no")
            raise table.cell_errors(column, problems, f"Under {column}, write yes or no.")
        notes.append(
            f"Under {column}, these could mean yes or no, and count as no: {some(unclear)}."
        )
    return says_yes, sorted(cell for cell, said in answers.items() if said)
