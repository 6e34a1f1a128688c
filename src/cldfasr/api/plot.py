"""Figures of results, stored or in memory."""

from pathlib import Path
from typing import Any

from cldfasr._util.choices import FIGURES
from cldfasr._util.errors import InputError, check_choice, no_effect
from cldfasr.report import plots
from cldfasr.results.base import Stored
from cldfasr.results.comparison import Comparison
from cldfasr.results.phylogeny import Phylogeny
from cldfasr.results.pmi import PMIScores
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.results.tree import DistanceTree
from cldfasr.trees.source import TreeSpec

# The least and the most results that each kind takes.
_TAKES = {
    "concept": (1, 4),
    "network": (1, 1),
    "tree": (1, 1),
    "pmi": (0, 1),
    "evaluation": (1, 30),
}


def plot(
    kind: str,
    *results: Reconstruction | DistanceTree | Phylogeny | Comparison | PMIScores | str | Path,
    output: str | Path | None = None,
    concept: str | None = None,
    links: int | None = None,
    classification: TreeSpec | None = None,
) -> Any:
    """Draw a matplotlib Figure, and save it if `output` names an SVG, PDF or PNG file.

    `kind` is "concept", "network", "tree", "pmi" or "evaluation". A result is an output folder, or
    what `reconstruct`, `infer_tree`, `sample_trees`, `evaluate` or `train_pmi` returned.
    """
    check_choice("figure", kind, FIGURES)
    least, most = _TAKES[kind]
    if not least <= len(results) <= most:
        takes = f"{least} to {most} results" if least < most else "one result"
        raise InputError(f"The figure {kind} takes {takes}, not {len(results)}.")
    for name, value, reader in [
        ("concept", concept, "concept"),
        ("links", links, "network"),
        ("classification", classification, "tree"),
    ]:
        if value is not None and kind != reader:
            raise no_effect(name, f"the figure {reader}")
    if kind == "concept" and not concept:
        raise InputError("Name the concept to draw, with --concept.")

    if kind == "pmi":
        return PMIScores.given(*results).plot(output)
    if kind == "tree" and (sampled := _sampled(results[0])):
        if classification is not None:
            raise no_effect("classification", "a result of asr.tree")
        return sampled.plot(output)
    if kind == "tree":
        return DistanceTree.given(results[0]).plot(output, classification)
    if kind == "evaluation" and len(results) == 1 and isinstance(results[0], Comparison):
        return results[0].plot(output)
    views = [Reconstruction.given(result).view for result in results]
    if concept:
        return plots.concept(views, concept, output)
    if kind == "network":
        return plots.network(views[0], links, output)
    return plots.results_against_gold(views, output)


def _sampled(result: object) -> Phylogeny | None:
    if (stored := Stored.find(result)) and stored.command == Phylogeny.command:
        return Phylogeny.from_stored(stored)
    return result if isinstance(result, Phylogeny) else None
