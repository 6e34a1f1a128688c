"""The ASJP database: its text format, and its list of 40 concepts.

A file has a preamble, and then for each list a name line, a line of fixed-width fields, and items:

    GWI{Kho.CENTRAL_KHOISAN|Khoisan,SouthernAfrica,Central@Khoe-Kwadi,Khoe}
     3  -22.67   21.75        2500         gwj
    2 you<TAB>ce, %ca // a comment
"""

import re
from collections import Counter

from cldfasr._util.errors import InputError
from cldfasr.io.tables import Table
from cldfasr.lexicon.model import Lexicon

MIN_ITEMS = 28  # ASJP's own rule: 70% of the 40

# Number, gloss and Concepticon ID (Holman et al. 2008).
_FORTY = """
    1 I 1209, 2 you 1215, 3 we 1212, 11 one 1493, 12 two 1498, 18 person 683, 19 fish 227,
    21 dog 2009, 22 louse 1392, 23 tree 906, 25 leaf 628, 28 skin 763, 30 blood 946, 31 bone 1394,
    34 horn 1393, 39 ear 1247, 40 eye 1248, 41 nose 1221, 43 tooth 1380, 44 tongue 1205,
    47 knee 1371, 48 hand 1277, 51 breast 1402, 53 liver 1224, 54 drink 1401, 57 see 1409,
    58 hear 1408, 61 die 1494, 66 come 1446, 72 sun 1343, 74 star 1430, 75 water 948,
    77 stone 857, 82 fire 221, 85 path 2252, 86 mountain 639, 92 night 1233, 95 full 1429,
    96 new 1231, 100 name 1405"""
FORTY = {number: (gloss, link) for number, gloss, link in map(str.split, _FORTY.split(","))}

_START = re.compile(
    rb"(?:^|\r)[^{}\t\r\n]+\{[^\r\n]*[\r\n]+(?:[^\r\n]*[\r\n]+){0,3} *\d+ [^\t\r\n]*\t", re.M
)
_NAME = re.compile(r"([^{}\t]+)\{([^|@}]*)\|?([^@}]*)@?([^}]*)")
_ITEM = re.compile(r"\s*0*(\d{1,9})\b([^\t]*)\t([^/]*)")
_NUMBER = re.compile(r"-?\d+\.\d+")
_LANGUAGE_HEADER = [
    *("ID", "Name", "classification_wals", "classification_ethnologue", "classification_glottolog"),
    *("Latitude", "Longitude", "Population", "code_wals", "ISO639P3code"),
]
_CONCEPT_HEADER = ["ID", "Name", "Concepticon_ID"]
_FORM_HEADER = ["Language_ID", "Parameter_ID", "Form", "Loan"]


def is_asjp(lexicon: Lexicon) -> bool:
    """Whether the concepts are those of the database, under its numbers."""
    own = [c for c in lexicon.concepts if c.id in FORTY and FORTY[c.id][1] == c.concepticon_id]
    return len(own) >= MIN_ITEMS


def is_asjp_text(content: bytes) -> bool:
    return b"{" in content[:20_000] and bool(_START.search(content[:20_000]))


def parse_asjp(content: bytes, name: str) -> dict[str, Table]:
    """The tables of a file, by their CLDF component. Items go by number, not by gloss."""
    # Releases differ in their encoding, but only comments and glosses go beyond ASCII.
    text = content.decode("utf-8-sig", errors="replace")
    languages, language_lines = list[list[str]](), []
    forms, form_lines = list[tuple[str, ...]](), []
    glosses: dict[str, str] = {}
    uses: Counter[str] = Counter()
    after_name = False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        if not line.strip():
            continue
        if languages and (item := _ITEM.match(line)):
            glosses.setdefault(item[1], item[2].strip())
            for word in map(str.strip, item[3].split(",")):
                if word.strip("% ") not in ("", "XXX"):
                    loan, form = "true" * word.startswith("%"), word.lstrip("% ")
                    forms.append((languages[-1][0], item[1], form, loan))
                    form_lines.append(number)
        elif head := _NAME.match(line):
            languages.append([_new_id(head[1], uses), *head.groups(), *[""] * 5])
            language_lines.append(number)
            after_name = True
            continue
        elif after_name:
            languages[-1][5:] = _fields(line)
        elif languages:
            raise InputError(
                f"{name}, line {number}: {line.strip()[:40]!r} is neither a list's name nor an "
                "item. Write an item as number, gloss, a tab, and the words."
            )
        after_name = False
    concepts = [[key, *FORTY.get(key, (glosses[key], ""))] for key in sorted(glosses, key=int)]
    return {
        "FormTable": Table.of_rows(name, _FORM_HEADER, forms, form_lines),
        "LanguageTable": Table.of_rows(name, _LANGUAGE_HEADER, languages, language_lines),
        "ParameterTable": Table.of_rows(name, _CONCEPT_HEADER, concepts, [0] * len(concepts)),
    }


def _new_id(name: str, uses: Counter[str]) -> str:
    """A valid CLDF ID. A name that comes again gets a number."""
    id = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_") or "list"
    uses[id] += 1
    return id if uses[id] == 1 else _new_id(f"{id}-{uses[id]}", uses)


def _fields(line: str) -> list[str]:
    """Latitude, longitude, population (below 0 if extinct), WALS code and ISO code."""
    place = [line[2:10].strip(), line[10:18].strip()]
    if not all(map(_NUMBER.fullmatch, place)):
        place = ["", ""]
    iso = line[36:42].strip()
    return [
        *place,
        line[18:30].strip(),
        line[30:36].strip(),
        iso * bool(re.fullmatch("[a-z]{3}", iso)),
    ]
