"""The few lines that say what the commands for distances and trees found."""

from collections.abc import Sequence

import numpy as np

from cldfasr._util.terminal import aligned, printable
from cldfasr.cli.summary import root_lines
from cldfasr.results.distances import Distances
from cldfasr.results.pmi import PMIScores
from cldfasr.results.tree import DistanceTree
from cldfasr.trees.comparison import WELL_RECOVERED, TreeComparison

SHOWN_LANGUAGES = 8
SHOWN_NEIGHBOURS = 3
DRAWN_TIPS = 50
MANY_LANGUAGES = 500


def distances_summary(result: Distances) -> str:
    names = [language.name for language in result.matrix.lexicon.languages]
    rows = []
    for own, values in zip(result.matrix.rows[:SHOWN_LANGUAGES], result.values, strict=False):
        closest = [at for at in np.argsort(values, kind="stable") if at != own and values[at] >= 0]
        cells = [f"{names[at]} {values[at]:.3f}" for at in closest[:SHOWN_NEIGHBOURS]]
        rows.append([names[own], *cells])
    head = f"Measure: {result.measure}, {result.matrix.pair_count:,} pairs"
    return "\n".join(
        [*_data(result, result.notes), head, "", "Nearest neighbours:", *aligned(rows)]
    )


def tree_summary(result: DistanceTree) -> str:
    lines = _data(result.distances, result.notes)
    lines.append(f"Method: {result.method}, on {result.distances.measure} distances")
    lines += root_lines("First split", result.tree, result.nodes)
    if result.replicates:
        lines.append(f"Support: from {len(result.replicates):,} resamplings of the concepts")
    return "\n".join(lines + (["", *_drawn(result)] if len(result.languages) <= DRAWN_TIPS else []))


def scores_summary(scores: PMIScores) -> str:
    return "\n".join(map(printable, scores.notes))


def comparison_summary(result: TreeComparison, against: str, min_size: int | None) -> str:
    min_size = min_size or (10 if result.languages >= MANY_LANGUAGES else 2)
    lines = [printable(f"Against {against}: {result.languages:,} languages"), *_notes(result.notes)]
    if result.quartets:
        error = result.standard_error
        how = "exact, of" if error is None else f"standard error {error:.4f}, from"
        lines.append(f"GQD: {result.gqd:.4f} ({how} {result.quartets:,} resolved quartets)")
    if result.unresolved > 0:
        lines.append(f"  The tree leaves another {result.unresolved:.4f} of them unresolved.")
    good, count = result.recovered(min_size)
    lines.append(f"Families of {min_size} or more with F >= {WELL_RECOVERED}: {good} of {count}")
    rows = [
        [
            family.name,
            str(family.size),
            *(f"{x:.3f}" for x in (family.f, family.precision, family.recall)),
        ]
        for family in result.families[:count]
    ]
    return "\n".join(
        lines + aligned([["Family", "Size", "F", "Precision", "Recall"], *rows] if rows else [])
    )


def _data(distances: Distances, notes: Sequence[str]) -> list[str]:
    lexicon = distances.matrix.lexicon
    sizes = f"{len(lexicon.languages):,} languages, {len(lexicon.concepts):,} concepts"
    return [printable(f"Data: {lexicon.origin.name}, {sizes}"), *_notes(notes)]


def _notes(notes: Sequence[str]) -> list[str]:
    return [f"  {printable(note)}" for note in notes]


def _drawn(result: DistanceTree) -> list[str]:
    """The topology, with support in percent."""
    tree = result.tree
    drawings: list[list[str]] = []
    for node, children in zip(result.nodes, tree.children, strict=True):
        if not children:
            drawings.append([f" {printable(node.name)}"])
            continue
        support = "" if node.support is None or not node.parent else f"{node.support:.0%}"
        lines = []
        for child in children:
            is_last = child == children[-1]
            head = support + "+-" if child == children[0] else " " * len(support) + "+-"
            rest = " " * len(support) + ("  " if is_last else "| ")
            lines += [head + drawings[child][0], *(rest + line for line in drawings[child][1:])]
        drawings.append(lines)
    return [f"  {line}" for line in drawings[-1]]
