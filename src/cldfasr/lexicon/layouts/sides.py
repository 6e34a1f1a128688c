"""Which side of a wide sheet has the languages, and whether the sheet is wide at all."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from cldfasr._util.errors import check_choice
from cldfasr.lexicon.layouts import labels
from cldfasr.lexicon.layouts.grid import CODE, WORD, Grid
from cldfasr.lexicon.layouts.understood import NoWordlist, Tips
from cldfasr.lexicon.selection import loose

MARGIN = 10  # so many rows or columns at the edge may hold names
LOOKS_LONG = "it seems to have a row for each word, but the header is not recognised."


class Side(NamedTuple):
    languages_in: str
    evidence: str
    is_sure: bool  # that the sheet is a wordlist


def find_side(grid: Grid, given: str | None, tips: Tips) -> Side:
    down, across = _counts(grid, labels.basic_meanings)
    by_meanings = _clearly("columns", down, "rows", across, least=3)
    if given:
        check_choice("side for --languages-in", given, ("rows", "columns"))
        return Side(given, "as you said", by_meanings == given)
    if by_meanings and max(down, across) >= min(10, grid.kind.shape[by_meanings == "rows"] / 10):
        return Side(by_meanings, "since the other side has basic meanings", True)
    known = set(map(loose, tips()))
    down, across = _counts(grid, lambda cells: len(known.intersection(map(loose, cells))))
    if by_tips := _clearly("rows", down, "columns", across, least=2):
        return Side(by_tips, "since the tree has their names", False)
    # A heading in the corner may be meant for its row or its column, so the cells must agree.
    corner = {labels.key(cell): cell for cell in grid.text[:3, :4].flat}
    headings = {"columns": labels.CONCEPT | {"english"}, "rows": labels.LANGUAGE}
    found = [(side, corner[k]) for side, keys in headings.items() for k in corner if k in keys]
    alike = {"columns": _likeness(grid), "rows": _likeness(grid.turned())}
    if len(dict(found)) == 1 and alike[found[0][0]] == max(alike.values()):
        return Side(found[0][0], f"by the heading {found[0][1]!r}", False)
    raise NoWordlist(
        "it does not show which side has the languages. If it has concepts by languages, give "
        "--languages-in rows (a row for each language) or --languages-in columns, or a tree."
    )


def _counts(grid: Grid, count: Callable[[Iterable[str]], int]) -> tuple[int, int]:
    """The most in one of the first columns, and in one of the first rows."""
    return max(map(count, grid.text.T[:MARGIN])), max(map(count, grid.text[:MARGIN]))


def _clearly(first: str, for_first: int, second: str, for_second: int, least: int) -> str:
    if max(for_first, for_second) < max(least, 3 * min(for_first, for_second)):
        return ""
    return first if for_first > for_second else second


def _likeness(grid: Grid) -> float:
    """How often two cells of a row are the same, as those of one concept are in a family."""
    same = pairs = 0
    for text, kind in zip(grid.text[1:, 1:], grid.kind[1:, 1:], strict=True):
        counts = Counter(text[kind >= CODE])
        same += sum(n * (n - 1) for n in counts.values())
        pairs += counts.total() * (counts.total() - 1)
    return same / max(pairs, 1)


def blocks(grid: Grid) -> list[Grid]:
    """A table that is too wide for a page goes on below, with its first names all over again."""
    words = np.flatnonzero(grid.kind[1] == WORD)
    if not len(words):
        return [grid]
    names = grid.text[:, words[0]]
    is_start = (names[:-1] == names[0]) & (names[1:] == names[1]) & (names[0] != names[1])
    is_start &= (grid.kind[:-1] == WORD).sum(axis=1) > 1
    edges = [0, *np.flatnonzero(is_start[1:]) + 1, len(names)]
    return [grid.part(slice(*pair)).trimmed() for pair in itertools.pairwise(edges)]


def refuse_long(grid: Grid) -> None:
    """In a long table two columns, of languages and of concepts, each repeat across the other."""
    body, shares = grid.part(slice(1, None)), grid.code_shares()
    if body.kind.shape[1] > 6 * MARGIN:
        return
    height, filled = len(body.rows), (body.kind >= CODE).mean(axis=0)
    full = [c for c in range(len(filled)) if filled[c] > 0.9 and shares[c] < 0.5]
    sizes = {column: len(set(body.content(column))) for column in full}
    repeating = [
        column
        for column in full
        if 1 < sizes[column] <= height / 2
        and labels.key(grid.text[0, column]) not in labels.MAYBE_SET
    ]
    # Forms repeat too, where each row has a name of its own.
    has_named_rows = bool(full) and any(sizes[column] > 0.8 * height for column in full[:2])
    for pair in itertools.combinations(repeating, 2):
        count = len(set(map(tuple, body.text[:, pair])))
        is_crossed = count >= max(height / 2, 1.5 * max(sizes[column] for column in pair))
        has_concepts = any(
            labels.basic_meanings(body.content(c)) > max(2, sizes[c] / 3) for c in pair
        )
        if is_crossed and (has_concepts or not has_named_rows):
            raise NoWordlist(LOOKS_LONG)
