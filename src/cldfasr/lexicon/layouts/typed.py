"""Workbooks and text with separators: find the sheet with the wordlist, be it long or wide."""

from collections.abc import Iterable
from dataclasses import replace

from cldfasr._util.errors import InputError, some
from cldfasr.io.sheets import Sheet
from cldfasr.io.text import sheets_in
from cldfasr.lexicon.layouts.long import read_long
from cldfasr.lexicon.layouts.understood import NoWordlist, Tips, Understood
from cldfasr.lexicon.layouts.wide import read_wide
from cldfasr.lexicon.reading import Reading

EXAMPLES = """A wordlist has a row for each word, or concepts along one side and languages along \
the other:
  Language  Concept  Form  Cognate_Set     Concept  Latin  Spanish  German
  Latin     hand     manus 1               hand     manus  mano     Hand
  German    hand     Hand  2               dog      canis  perro    Hund
If the columns of the first kind have other names, give them, as in --column language=Lect."""


def recognises(content: bytes) -> bool:
    return True


def read(content: bytes, name: str, reading: Reading, tips: Tips) -> Understood:
    return read_sheets(sheets_in(content, name, reading.sheet), reading, tips)


def read_sheets(sheets: Iterable[Sheet], reading: Reading, tips: Tips) -> Understood:
    """The first sheet that is surely a wordlist, or else the largest that can be one."""
    possible: list[Understood] = []
    refused: list[tuple[Sheet, NoWordlist]] = []
    titles = []
    for sheet in sheets:
        titles.append(sheet.title)
        try:
            found = read_long(sheet, reading) or read_wide(sheet, reading, tips)
        except NoWordlist as why:
            refused.append((sheet, why))
            continue
        if sheet.encoding:
            note = f"The text was read as {sheet.encoding}. If letters are wrong, save it as UTF-8."
            found = replace(found, notes=(note, *found.notes))
        possible.append(replace(found, sheet=sheet.title))
        if found.is_sure:
            break
    if not possible:
        raise _refusal(refused)
    found = max(possible, key=lambda one: (one.is_sure, len(one.tables["FormTable"])))
    if not found.sheet:
        return found
    others = [repr(title) for title in titles if title != found.sheet]
    passed = f" Passed over: {some(others)}; choose with --sheet." if others else ""
    return replace(found, notes=(f"Read the sheet {found.sheet!r}.{passed}", *found.notes))


def _refusal(refused: list[tuple[Sheet, NoWordlist]]) -> InputError:
    """About the largest sheet, which is most likely the one that was meant."""
    sheet, why = max(refused, key=lambda pair: sum(len(row) for _, row in pair[0].rows()))
    full_rows = ([cell.strip()[:30] for cell in row if cell.strip()] for _, row in sheet.rows())
    header = next((row for row in full_rows if len(row) > 1), [])
    found = (
        f" The first row with several cells has: {some(map(repr, header), 8)}." if header else ""
    )
    others = [repr(other.title) for other, _ in refused if other is not sheet]
    tried = f" No wordlist was found in {some(others)} either." if others else ""
    return InputError(f"{sheet.name}: {why}{found}{tried}\n{EXAMPLES}")
