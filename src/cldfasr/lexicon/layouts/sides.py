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


def find_side(parts: list[Grid], given: str | None, tips: Tips) -> Side:
    grid = parts[0]
    down, across = _counts(parts, labels.basic_meanings)
    by_meanings = _clearly("columns", down, "rows", across, least=3)
    if given:
        check_choice("side for --languages-in", given, ("rows", "columns"))
        return Side(given, "as you said", by_meanings == given)
    if by_meanings and max(down, across) >= min(10, grid.kind.shape[by_meanings == "rows"] / 10):
        return Side(by_meanings, "since the other side has basic meanings", True)
    known = set(map(loose, tips()))
    down, across = _counts(parts, lambda cells: len(known.intersection(map(loose, cells))))
    if by_tips := _clearly("rows", down, "columns", across, least=2):
        return Side(by_tips, "since the tree has their names", False)
    # A heading in the corner may be meant for its row or its column, so the cells must agree.
    corner = {labels.key(cell): cell for cell in grid.text[:3, :4].flat}
    headings = {"columns": labels.CONCEPT, "rows": labels.LANGUAGE}
    found = [(side, corner[k]) for side, keys in headings.items() for k in corner if k in keys]
    alike = {"columns": _likeness(grid), "rows": _likeness(grid.turned())}
    if len(dict(found)) == 1 and alike[found[0][0]] == max(alike.values()):
        return Side(found[0][0], f"by the heading {found[0][1]!r}", False)
    raise NoWordlist(
        "it does not show which side has the languages. If it has concepts by languages, give "
        "--languages-in rows (a row for each language) or --languages-in columns, or a tree."
    )


def _counts(parts: list[Grid], count: Callable[[Iterable[str]], int]) -> tuple[int, int]:
    """The most in one of the first columns, and in one of the first rows, over all blocks."""
    down = sum(max(map(count, part.text.T[:MARGIN])) for part in parts)
    return down, sum(max(map(count, part.text[:MARGIN])) for part in parts)


def _clearly(first: str, for_first: int, second: str, for_second: int, least: int) -> str:
    fewer, more = sorted((for_first, for_second))
    # The cell where a row and a column cross counts for both.
    if more < max(least, fewer + 1, 3 * (fewer - 1)):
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
    body = grid.part(slice(1, None))
    height, width = body.kind.shape
    if width > min(height, 6 * MARGIN):
        return
    is_full, is_worded = (body.kind >= CODE).mean(axis=0) > 0.9, body.code_shares() < 0.2
    sizes = {c: len(set(body.content(c))) for c in range(width) if is_full[c]}
    # Forms repeat too, but then each row has a name of its own.
    has_named_rows = any(sizes[c] > 0.8 * height for c in [c for c in sizes if is_worded[c]][:2])
    # Languages may be numbered. So are sets, but their rows have gaps.
    may_be_numbered = is_worded.sum() > 1 and is_full[is_worded].all()
    repeating = [
        column
        for column, size in sizes.items()
        if 1 < size <= height / 2
        and (is_worded[column] or may_be_numbered)
        and labels.key(grid.text[0, column]) not in labels.MAYBE_SET
    ]
    with_meanings = {
        c for c in repeating if labels.basic_meanings(body.content(c)) > max(2, sizes[c] / 3)
    }
    for pair in itertools.combinations(repeating, 2):
        if with_meanings.intersection(pair) or (is_worded[[*pair]].all() and not has_named_rows):
            count = len(set(map(tuple, body.text[:, pair])))
            if count >= max(height / 2, 1.5 * max(sizes[column] for column in pair)):
                raise NoWordlist(LOOKS_LONG)
