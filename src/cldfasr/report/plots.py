"""The figures, each returned and also saved if a file is named. Matplotlib loads only here."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cldfasr._util.choices import FIGURE_FORMATS
from cldfasr._util.errors import InputError, check_at_least
from cldfasr.lexicon.selection import Finder
from cldfasr.reconstruction.evaluation import Evaluation
from cldfasr.report.history_view import HistoryView
from cldfasr.report.tree_view import TreeView
from cldfasr.trees.ancestors import Node
from cldfasr.trees.tree import Tree

Output = str | Path | None


def concept(views: Sequence[HistoryView], name: str, output: Output = None) -> Any:
    stories = []
    for view in views:
        found = Finder(view.concepts, "concept", view.run.origins[0].location).one(name)
        stories.append((view, view.stories[view.concepts.index(found)]))
    from cldfasr.report.figures.concept import concept_figure

    return _saved(concept_figure(stories), output)


def network(view: HistoryView, links: int | None = None, output: Output = None) -> Any:
    check_at_least(1, links=links)
    from cldfasr.report.figures.trees import network_figure

    return _saved(network_figure(view, links), output)


def tree(view: TreeView, output: Output = None) -> Any:
    from cldfasr.report.figures.trees import tree_figure

    return _saved(tree_figure(view), output)


def dated_tree(tree: Tree, nodes: Sequence[Node], unit: str, output: Output = None) -> Any:
    from cldfasr.report.figures.dated import dated_figure

    return _saved(dated_figure(tree, nodes, unit), output)


def pmi(matrix: np.ndarray, output: Output = None) -> Any:
    from cldfasr.report.figures.charts import pmi_figure

    return _saved(pmi_figure(matrix), output)


def against_gold(
    gold: str, rows: Sequence[tuple[str, Evaluation]], baseline: Evaluation, output: Output = None
) -> Any:
    from cldfasr.report.figures.charts import evaluation_figure

    return _saved(evaluation_figure(gold, rows, baseline), output)


def results_against_gold(views: Sequence[HistoryView], output: Output = None) -> Any:
    scored = [(view.method, view.scores) for view in views if view.scores]
    if len(scored) < len(views):
        raise InputError("A result has no scores. Reconstruct with --gold.")
    if len({(scores.gold, scores.baseline.f_score) for _, scores in scored}) > 1:
        raise InputError("The results differ in their data or gold language. Draw them apart.")
    rows, first = [(method, scores.evaluation) for method, scores in scored], scored[0][1]
    return against_gold(first.gold, rows, first.baseline, output)


def _saved(figure: Any, output: Output) -> Any:
    from cldfasr.report.figures.canvas import save

    if output is not None:
        if Path(output).suffix[1:].lower() not in FIGURE_FORMATS:
            raise InputError(f"Cannot tell the format of {output}. End it in .svg, .pdf or .png.")
        save(figure, output)
    return figure
