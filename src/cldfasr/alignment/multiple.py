"""The reflexes of each class, aligned by LingPy."""

from collections import defaultdict
from collections.abc import Iterable

# LingPy's time grows with the square of this. Rarer reflexes are listed without alignment.
MOST_ALIGNED = 12
MOST_SEGMENTS = 40

Reflex = tuple[list[str], list[int]]  # the segments, and the nodes that have them


def aligned_classes(transcriptions: Iterable[tuple[int, int, str]]) -> dict[int, list[Reflex]]:
    """From class, node and segments to each class's commonest reflexes, with "-" for a gap."""
    classes: dict[int, dict[str, list[int]]] = defaultdict(dict)
    for of_class, node, segments in transcriptions:
        if len(segments.split()) <= MOST_SEGMENTS:
            classes[of_class].setdefault(segments, []).append(node)
    found = {}
    for of_class, nodes_of in classes.items():
        words = sorted(nodes_of, key=lambda word: -len(nodes_of[word]))[:MOST_ALIGNED]
        if rows := _aligned([word.split() for word in words]):
            found[of_class] = [(row, nodes_of[w]) for row, w in zip(rows, words, strict=True)]
    return found


def _aligned(words: list[list[str]]) -> list[list[str]]:
    """Empty if LingPy cannot read them."""
    if len(words) == 1:
        return words
    from cldfasr._util.quiet_lingpy import lingpy, silenced

    try:
        with silenced():
            multiple = lingpy.Multiple(words)
            multiple.prog_align()
    except (ValueError, IndexError, KeyError):  # as for a word of unknown sounds alone
        return []
    return multiple.alm_matrix
