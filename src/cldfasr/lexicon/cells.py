"""What people type into a cell: marks for "no form", and codes of cognate sets.

>>> [code.name for code in read_cell("D/I")], read_cell("1.00 (loan)"), read_cell("n/a")
(['D', 'I'], (Code(name='1', doubt=False, loan=True),), (Code(name='', doubt=False, loan=False),))
>>> read_cell("02-Jan")
Traceback (most recent call last):
cldfasr.lexicon.cells.UnreadableCell: is a date, which a spreadsheet made of sets such as 1/2
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

NO_FORM = "?"


def _spellings(*words: str) -> set[str]:
    cased = {case(word) for word in words for case in (str.lower, str.upper, str.capitalize)}
    return cased | {f"{left}{word}{right}" for word in cased for left, right in ("()", "[]")}


_MARKS = {
    *(mark * count for mark in "-‐‑–—―−?？.…_*/" for count in range(1, 7)),
    *("Ø", "∅", "(?)", "[?]", "(-)", "-?", "?-", "#N/A", "#NV", "<NA>", "\\N"),
    *_spellings("n/a", "n.a.", "n.d.", "no data", "no entry"),
}
# Without `na`, `nan`, `none` and `ø`, which are words in some language.
NO_FORM_MARKS = frozenset(
    _MARKS
    | {"0", "NULL"}
    | _spellings("xxx", "xxxx", "no form", "no word", "not attested", "unattested", "not found")
    | {mark for mark in _spellings("missing", "unknown", "none", "gap", "na") if mark[0] in "(["}
)
NOT_CODED_MARKS = frozenset(
    _MARKS | _spellings("uncoded", "not coded", "unknown", "unclear", "missing", "tbd", "todo")
)
# Among numbers these mean "not coded". Among letters or roots they may name a set.
GAP_WORDS = frozenset({"na", "nan", "null", "none", "nil", "ø", "x", "xx", "xxx", "xxxx"})

_DATE = "is a date, which a spreadsheet made of sets such as 1/2"
_FORMATTED = "is a formatted number"
_PLAIN = str.maketrans("−０１２３４５６７８９，；／？（）\xa0", "-0123456789,;/?() ")
_NUMBERED = r"-?\d+(?:[.]0+)?[A-Za-z]?['′]?"
_LETTERED = r"[A-Z]{1,2}\d*['′]?|[a-z]\d*"
_SHORT = re.compile(rf"{_NUMBERED}|{_LETTERED}|[A-Z]{{3}}|[IVXL]+")
_BETWEEN = r"\s*[/&+|]\s*|\s+(?:and|or)\s+"
_LOAN_WORD = r"(?:loan(?:\s?word)?|borrow(?:ed|ing))"
_LOAN = re.compile(
    rf"\s*[(\[](?:L|LW|(?:(?!not?\b|non)\w+ )?{_LOAN_WORD}(?: from [\w ]+)?)[)\]]"
    rf"|(?:^|\s+){_LOAN_WORD}$",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"^\?+\s*|\s*(?:\?+|[(\[](?:\?+|doubt(?:ful)?|uncertain|unsure|maybe)[)\]])$", re.IGNORECASE
)
_MONTH = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|mrt|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|a[ou][gû]|ago"
    r"|se[pt]|o[cktu]t|nov|d[eéi][cz]|янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек)"
    r"[^\W\d]{0,6}\.?"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M|Z|[-+]\d\d:\d\d)?"
_WHOLE_DATE = re.compile(
    rf"(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([/.])\d\d?\2(?:19|20)\d\d)(?:[ T]{_TIME})?"
    r"|(?:\d+[年년] ?)?\d\d?[月월] ?\d\d?[日일]"
)
_SHORT_DATE = re.compile(
    rf"\d\d?(?:[-/. ]|\. ){_MONTH}(?:[-/. ]\d{{2,4}})?|{_MONTH}[-/. ]\d{{1,4}}(?:,? \d{{4}})?"
    rf"|\d\d?([-.])\d\d?\1(?:\d\d|\d{{4}})?|0\d/\d\d(?:/\d\d)?|\d\d?/0\d(?:/\d\d)?|{_TIME}",
    re.IGNORECASE,
)
_WHOLE_NUMBER = re.compile(r"-?\d{1,18}(\.0+)?")
_SERIAL_DATES = range(32_874, 54_789)  # the years 1990 to 2049, as spreadsheets count days


class Code(NamedTuple):
    name: str  # "" for a place in the cell that is not coded
    doubt: bool = False
    loan: bool = False


class UnreadableCell(ValueError):
    """Says why, in words that follow the quoted cell."""


def is_no_form(cell: str) -> bool:
    """Whether a cell is empty or only marks that the word is missing."""
    return not cell.strip() or cell.strip() in NO_FORM_MARKS


@dataclass(frozen=True)
class Habits:
    """What the rest of a column shows about the way to read one of its cells."""

    separator: str = ""  # where metadata declare one
    lingpy: bool = False  # 0 is "not coded", and a negative number a loan
    one_number: bool = False  # no cell lists several sets, so 1,234 has thousands
    short_codes: bool = True  # most cells are like 12, 3a or B, and not names
    numbers: frozenset[int] = frozenset({1})  # those alone in a cell, if most codes are numbers
    decimal_comma: bool = False
    small_numbers: bool = True  # but for those that may be dates, counted in days

    @classmethod
    def of(
        cls, cells: Iterable[str], separator: str = "", lingpy: bool = False, single: bool = False
    ) -> "Habits":
        filled = [cell.translate(_PLAIN) for cell in cells if cell and cell not in NOT_CODED_MARKS]
        coded = [cell for cell in filled if cell.casefold() not in GAP_WORDS]
        starts = {cell: cell.replace(";", ",").partition(",")[0].strip() for cell in set(coded)}
        short = {cell for cell, start in starts.items() if _starts_with_code(start)}
        numeric = {cell for cell in short if cell.removeprefix("-")[:1].isdecimal()}
        alone = {int(cell.partition(".")[0]) for cell in numeric if _is_whole_number(cell)}
        commas = [cell for cell in numeric if "," in cell]
        return cls(
            separator,
            lingpy,
            single or any(re.fullmatch(r"\d{1,3},0\d\d", cell) for cell in commas),
            2 * _count(coded, short) >= len(coded),
            frozenset(alone or {1} if 2 * _count(coded, numeric) > len(coded) else ()),
            not alone and all(re.fullmatch(r"-?\d+,0+", cell) for cell in commas),
            0 < max((n + 1 for n in alone if n not in _SERIAL_DATES), default=0) < 5000,
        )


def _starts_with_code(part: str) -> bool:
    return _is_numbers(part) or any(_SHORT.fullmatch(_bare(x)) for x in _pieces(part)[:1])


def _is_numbers(cell: str) -> bool:
    """The commonest kind of cell, which needs no search for anything else."""
    return cell.replace(" ", "").isdecimal()


def _count(cells: list[str], kind: Collection[str]) -> int:
    return sum(map(kind.__contains__, cells))


def _is_whole_number(cell: str) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(cell))


def read_cell(cell: str, habits: Habits | None = None) -> tuple[Code, ...]:
    """The sets in a cell, in order. Without `habits`, it is read as one among small numbers."""
    habits, cell = habits or Habits(), cell.strip().translate(_PLAIN)
    if not cell or cell in NOT_CODED_MARKS:
        return (Code(""),)
    if cell.isdecimal() and len(cell) < 5:
        return (_code(cell, habits),)
    if habits.separator.strip():
        return tuple(_code(part.strip(), habits) for part in cell.split(habits.separator))
    if " " in cell and _is_numbers(cell):
        return tuple([_code(number, habits) for number in cell.split()])
    if why := _spoiled(cell, habits):
        raise UnreadableCell(why)
    if re.fullmatch(r"-?\d+,00" + "?" * habits.decimal_comma, cell):
        cell = cell.partition(",")[0]
    parts = [part.strip() for part in re.split(r"[,;](?![^(]*\))", cell) if part.strip()]
    codes = [_code(piece, habits) for part in parts for piece in _pieces(part)]
    if len(codes) > len(parts) and " or " in cell:
        return tuple(code._replace(doubt=True) for code in codes)
    return tuple(codes)


def _spoiled(cell: str, habits: Habits) -> str:
    """Why a cell has no single meaning; "" if it has."""
    if _WHOLE_DATE.fullmatch(cell) or (habits.short_codes and _SHORT_DATE.fullmatch(cell)):
        return _DATE
    if re.fullmatch(r"#[A-Z/0]+[!?]|##+|Err:\d+", cell):
        return "is a spreadsheet's error"
    if re.fullmatch(r"[\d.,]+[eE][-+]\d+|[1-9]\d{0,2}\.000", cell) or (
        habits.one_number and re.fullmatch(r"-?\d{1,3}([,.]\d{3})+", cell)
    ):
        return _FORMATTED
    if found := re.fullmatch(r"\((\d+)\)|(\d+)-", cell):
        number = found[1] or found[2]
        return f"may be set {number} or the formatted number -{number}"
    if not habits.numbers or habits.decimal_comma:
        return ""
    if (found := re.fullmatch(r"(\d+),0", cell)) and not (habits.lingpy or 0 in habits.numbers):
        return f"may be set {found[1]}, or sets {found[1]} and 0"
    if found := re.fullmatch(r"(\d+)[-–.:]([1-9]\d*)", cell):
        return f"may be one set, or sets {found[1]} and {found[2]}"
    found = re.fullmatch(r"[12]?\d/[12]?\d/([2-4]\d)", cell)
    if found and int(found[1]) > 2 * max(habits.numbers):
        return _DATE
    is_serial = _is_whole_number(cell) and int(cell.partition(".")[0]) in _SERIAL_DATES
    return _DATE if is_serial and habits.small_numbers else ""


def _pieces(part: str) -> list[str]:
    """Only codes are split: `hand/arm-1` and `EYE 2` are names."""
    if part in NOT_CODED_MARKS:
        return [part]
    pieces = [piece for piece in re.split(_BETWEEN, part) if piece]
    stems = {re.sub(r"(?<=\D)\d+$", "#", _bare(piece)) for piece in pieces}
    if len(pieces) > 1 and len(stems) == 1 and stems.pop().endswith("#"):
        return pieces
    spaced = [re.split(r"\s+(?![(\[?]|loan|borrow)", piece) for piece in pieces]
    for words in spaced:
        kinds = (_SHORT.pattern,) if len(words) == 1 else (_NUMBERED, _LETTERED)
        codes = [code for code in map(_bare, words) if code and code not in NOT_CODED_MARKS]
        if not any(all(re.fullmatch(kind, code) for code in codes) for kind in kinds):
            return [part]
    return [word for words in spaced for word in words]


def _bare(piece: str) -> str:
    return _DOUBT.sub("", _LOAN.sub("", piece))


def _code(text: str, habits: Habits) -> Code:
    name, loans, doubts = text, 0, 0
    if not text.isdecimal():
        text, loans = _LOAN.subn("", text)
        name, doubts = _DOUBT.subn("", text)
    if _is_whole_number(name):
        name = name.partition(".")[0]
        if habits.lingpy:
            loans += name.startswith("-")
            name = name.removeprefix("-") if int(name) else ""
    elif name in NOT_CODED_MARKS or (habits.numbers and name.casefold() in GAP_WORDS):
        name = ""
    elif habits.short_codes and (
        re.search(r"[()\[\]?!=<>~%]|\d\*", name) or (habits.numbers and " " in name)
    ):
        raise UnreadableCell("holds more than cognate sets")
    return Code(name, bool(doubts), bool(loans))
