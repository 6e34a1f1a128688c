"""NEXUS matrices of cognate sets, binary or multistate.

A binary matrix has a column for each set. Its charsets, or labels such as `hand_1`, say which
concept a column belongs to. A multistate matrix has a column for each concept.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.limits import MAX_CONCEPTS, check_limit
from cldfasr.io.tables import Table
from cldfasr.io.text import decode_typed
from cldfasr.lexicon.layouts.understood import Tips, Understood
from cldfasr.lexicon.reading import Reading

_START = re.compile(rb"(\xef\xbb\xbf)?\s*#nexus\b", re.IGNORECASE)
_NAME = r"'(?:[^']|'')*'|\"[^\"]*\"|[^\s=]+"
_SET_LABEL = re.compile(
    r"(.+?)(?:[-_ :.]+(?:(?:cognate|lexeme|set|class|u)[-_ ]?\d+|\d+[a-z]?|[A-Z]{1,2}|[a-z]"
    r"|\d*ascertainment.*|group|dummy)|\d+)"
)
_OF_MRBAYES = re.compile(r"datatype\s*=\s*(restriction|binary)", re.IGNORECASE)
_SEVERAL = re.compile(r"[({]([^)}]*)[)}]")
_STAND_IN = "\0"  # for a cell with several states

Words = list[tuple[int, str, str]]  # the taxon's row, the concept and the set


def recognises(content: bytes) -> bool:
    return bool(_START.match(content))


def read(content: bytes, name: str, reading: Reading, tips: Tips) -> Understood:
    from commonnexus import Nexus

    reading.refuse_for(f"{name} is a NEXUS file")
    text, encoding = decode_typed(content, name)
    try:
        nexus = Nexus(_OF_MRBAYES.sub("datatype=standard", text))
        block = nexus.characters
        if block is None or block.MATRIX is None:
            raise InputError(f"{name} has no DATA or CHARACTERS block. Give trees with --tree.")
        taxa, cells, several = _matrix(block, name)
        labels = _labels(block, cells.shape[1])
        charsets = _charset_of_columns(nexus, cells.shape[1], name)
    except InputError:
        raise
    except Exception as error:  # commonnexus checks with assertions, among others.
        raise InputError(
            f"{name} is not valid NEXUS ({error or 'a command is incomplete'}). "
            "Check its DIMENSIONS, FORMAT and labels."
        ) from None
    words, how = _words(cells, several, labels, charsets, name)
    ids = [str(number + 1) for number in range(len(words))]
    rows, concepts, sets = map(list, zip(*words, strict=True)) if words else ([], [], [])
    lines = [row + 1 for row in rows]
    columns = [ids, [taxa[row] for row in rows], concepts]
    tables = {
        "FormTable": Table(name, ["ID", "Language_ID", "Parameter_ID"], columns, lines),
        "CognateTable": Table(name, ["Form_ID", "Cognateset_ID"], [ids, sets], lines),
    }
    notes = [f"Read as a NEXUS matrix of {len(taxa):,} taxa by {cells.shape[1]:,} columns: {how}"]
    return Understood(tables, (*notes, *[f"The text was read as {encoding}."] * bool(encoding)))


def _matrix(block: Any, name: str) -> tuple[list[str], np.ndarray, dict[tuple[int, int], str]]:
    """Taxa, a symbol or `?` for each cell, and the symbols of cells with several."""
    # commonnexus's get_matrix takes 20 s and 1.1 GB for 400 taxa by 34,440 columns.
    format, width = block.matrix_format, block.DIMENSIONS.nchar
    if format.transpose or format.tokens or format.labels is False:
        raise InputError(
            f"{name} has FORMAT TRANSPOSE, TOKENS or NOLABELS. Save it with a row for each taxon."
        )
    if format.datatype and format.datatype.name != "STANDARD":
        raise InputError(f"{name} holds {format.datatype.name} data, and not cognate sets.")
    rows: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    taxon = None
    for line in filter(None, map(str.strip, _command(block, "MATRIX").splitlines())):
        if format.interleave or taxon is None or len(rows[taxon]) >= width:
            label = re.match(_NAME, line)
            taxon, line = (_unquoted(label[0]), line[label.end() :]) if label else (line, "")
        groups.setdefault(taxon, []).extend(_SEVERAL.findall(line))
        rows[taxon] = rows.get(taxon, "") + "".join(_SEVERAL.sub(_STAND_IN, line).split())
    for taxon, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"{name}: {taxon} has {len(row):,} columns, but NCHAR is {width:,}. Correct one."
            )
    text = "".join(rows.values())
    cased = text if format.respectcase else text.upper()
    cells = np.frombuffer(cased.encode("latin-1"), dtype="S1").reshape(len(rows), width).copy()
    if format.matchchar:
        cells = np.where(cells == format.matchchar.upper().encode(), cells[0], cells)
    for mark in {format.missing, format.gap or "-", "?"}:
        cells[cells == mark.upper().encode()] = b"?"
    places = ((row, column) for row, column in np.argwhere(cells == b"").tolist())
    states = (re.sub(r"[\s,?]", "", group).upper() for own in groups.values() for group in own)
    return list(rows), cells, dict(zip(places, states, strict=True))


def _unquoted(name: str) -> str:
    return name[1:-1].replace("''", "'") if name[0] in "'\"" else name


def _labels(block: Any, width: int) -> list[str]:
    """Of each column, or empty. Unlike commonnexus, this allows `hand-1` without quotes."""
    labels = [""] * width
    if "CHARLABELS" in block.commands:
        names = re.findall(_NAME, _command(block, "CHARLABELS"))
        labels[: len(names)] = map(_unquoted, names[:width])
    entries = _command(block, "CHARSTATELABELS")
    for number, label in re.findall(r"(?:^|,)\s*(\d+)\s+('(?:[^']|'')*'|[^\s,/]+)", entries):
        labels[int(number) - 1] = _unquoted(label)
    return labels


def _command(block: Any, name: str) -> str:
    return next(_commands([block], name), "")


def _commands(blocks: Any, name: str) -> Iterator[str]:
    """The text of each command of this name, without the name and comments."""
    for block in blocks:
        for command in block:
            if command.name == name:
                plain = "".join(str(token) for token in command if token.type.name != "COMMENT")
                yield plain.strip()[len(name) :].rstrip(";")


def _charset_of_columns(nexus: Any, width: int, name: str) -> list[str]:
    """The smallest charset that each column is in, or empty. commonnexus parses no CHARSET."""
    charsets: dict[str, list[int]] = {}
    for command in _commands(nexus.iter_blocks(), "CHARSET"):
        label, _, ranges = command.rpartition("=")
        columns = charsets.setdefault(_unquoted(re.findall(_NAME, label.strip("* \n"))[0]), [])
        pattern = r"(\d+)(?:\s*-\s*(\d+|\.))?(?:\s*\\\s*(\d+))?"
        for first, last, step in re.findall(rf"(?<!\w){pattern}", ranges):
            end = width if last == "." else int(last or first)
            if not 0 < int(first) <= end <= width:
                raise InputError(
                    f"{name}: the charset {label.strip()} is not within NCHAR={width}. Correct it."
                )
            columns += range(int(first) - 1, end, int(step or 1))
    of_column = np.full(width, "", dtype=object)
    for label in sorted(charsets, key=lambda label: -len(charsets[label])):
        of_column[charsets[label]] = label
    return list(of_column)


def _words(
    cells: np.ndarray,
    several: dict[tuple[int, int], str],
    labels: list[str],
    charsets: list[str],
    name: str,
) -> tuple[Words, str]:
    """The sets that each taxon has, and how the matrix was understood."""
    stems = [found[1] if (found := _SET_LABEL.fullmatch(label)) else label for label in labels]
    stems = [stem if stem.strip("0123456789") else "" for stem in stems]
    is_binary = np.isin(cells, [b"0", b"1", b"?", b""]).all() and set(
        "".join(several.values())
    ) <= set("01")
    groupings = {"charsets": charsets, "labels": stems}
    sizes = {by: len(set(names) - {""}) for by, names in groupings.items()}
    usable = [by for by, names in groupings.items() if 1 < sizes[by] < sum(map(bool, names))]
    if is_binary and usable:
        by = (
            max(usable, key=sizes.__getitem__)
            if 2 * sizes["charsets"] < sizes["labels"]
            else usable[0]
        )
        concepts = groupings[by]
        # Elsewhere a set such as hand_0 may stand for "not coded".
        fit = {label for label in labels if re.search(r"[^\W_0]0*$", label)}
        has_own_labels = len(fit) == len(labels)
        sets = labels if has_own_labels else [f"{c}-{n + 1}" for n, c in enumerate(concepts)]
        columns, rows = (places.tolist() for places in np.nonzero(cells.T == b"1"))
        words = [
            (r, concepts[c], sets[c]) for c, r in zip(columns, rows, strict=True) if concepts[c]
        ]
        outside = len({column for column in columns if not concepts[column]})
        return words, (
            f"binary, with {sizes[by]:,} concepts from its {by}. A taxon without a 1 in a concept "
            "counts as unknown there."
            + f" Passed over: {outside:,} columns of no concept."
            * bool(outside)
        )
    numbers = [f"character_{number + 1}" for number in range(cells.shape[1])]
    names = next((n for n in (labels, charsets) if len(set(n) - {""}) == len(n)), numbers)
    if names is numbers and any(labels):
        names = [f"{label or 'character'}_{n + 1}" for n, label in enumerate(labels)]
    check_limit(len(names), MAX_CONCEPTS, name, "columns", "Add a charset for each concept.")
    is_presence = is_binary and names is numbers
    state_names = {"0": "absent", "1": "present"} if is_presence else {}
    words = [
        (row, names[column], state_names.get(state) or f"state{state}")
        for column, symbols in enumerate(cells.T.astype("U1").tolist())
        for row, symbol in enumerate(symbols)
        for state in symbol.strip("?") or several.get((row, column), "")
    ]
    if is_presence:
        return words, (
            "binary, but no charsets or labels say which columns belong to one concept. So each "
            "column counts as a concept with the sets 'present' and 'absent'."
        )
    return words, "multistate, with a column for each concept."
