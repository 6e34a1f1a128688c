"""Figures of results, stored or in memory. Matplotlib loads only when one is drawn."""

import contextlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cldfasr._util.choices import FIGURE_FORMATS, FIGURES
from cldfasr._util.errors import InputError, check_choice
from cldfasr.alignment.pmi import published
from cldfasr.alignment.pmi_file import read_parameters
from cldfasr.api.report import history_view, tree_view
from cldfasr.lexicon.selection import Finder
from cldfasr.report.view import method_name
from cldfasr.results.stored import Stored
from cldfasr.trees.source import TreeSpec

# The least and the most results that each kind takes.
_TAKES = {
    "concept": (1, 4),
    "network": (1, 1),
    "tree": (1, 1),
    "pmi": (0, 1),
    "evaluation": (1, 30),
}
_READ_BY = {"concept": "concept", "links": "network", "classification": "tree"}


def plot(
    kind: str,
    *results: Any,
    output: str | Path | None = None,
    concept: str | None = None,
    links: int | None = None,
    classification: TreeSpec | None = None,
) -> Any:
    """Draw a matplotlib Figure, and save it if `output` names an SVG, PDF or PNG file.

    `kind` is "concept", "network", "tree", "pmi" or "evaluation". A result is an output folder, or
    what `reconstruct`, `infer_tree`, `evaluate` or `train_pmi` returned.
    """
    _check(kind, len(results), output, concept=concept, links=links, classification=classification)
    from cldfasr.report.figures import canvas, charts, trees

    if kind == "pmi":
        figure = charts.pmi_figure(_pmi_matrix(*results))
    elif kind == "evaluation":
        figure = charts.evaluation_figure(*_scores(results))
    elif kind == "concept":
        figure = _concept_figure(results, str(concept))
    else:
        with _stored(results[0]) as stored:
            if kind == "tree":
                figure = trees.tree_figure(tree_view(stored, classification))
            else:
                figure = trees.network_figure(history_view(stored), links)
    if output is not None:
        canvas.save(figure, output)
    return figure


def _check(kind: str, count: int, output: str | Path | None, **options: Any) -> None:
    check_choice("figure", kind, FIGURES)
    least, most = _TAKES[kind]
    if not least <= count <= most:
        takes = f"{least} to {most} results" if least < most else "one result"
        raise InputError(f"The figure {kind} takes {takes}, not {count}.")
    for name, reader in _READ_BY.items():
        if options[name] is not None and kind != reader:
            raise InputError(f"--{name} has no effect here. It needs the figure {reader}.")
    if kind == "concept" and not options["concept"]:
        raise InputError("Name the concept to draw, with --concept.")
    if options["links"] is not None and options["links"] < 1:
        raise InputError(f"--links must be at least 1, not {options['links']}.")
    if output is not None and Path(output).suffix[1:].lower() not in FIGURE_FORMATS:
        raise InputError(f"Cannot tell the format of {output}. End it in .svg, .pdf or .png.")


@contextlib.contextmanager
def _stored(result: Any) -> Iterator[Stored]:
    """A result in memory is written first, so that it gives the same figure as a stored one."""
    if isinstance(result, str | Path):
        yield Stored(result)
    elif hasattr(result, "newick"):
        with tempfile.TemporaryDirectory() as folder:
            yield Stored(result.to_cldf(Path(folder) / "result", report=False))
    else:
        raise InputError(f"Cannot draw this from a {type(result).__name__}. Give another result.")


def _concept_figure(results: Sequence[Any], name: str) -> Any:
    from cldfasr.report.figures.concept import concept_figure

    stories = []
    for result in results:
        with _stored(result) as stored:
            view = history_view(stored)
        concept = Finder(view.concepts, "concept", str(result)).one(name)
        stories.append((view, view.stories[view.concepts.index(concept)]))
    return concept_figure(stories)


def _pmi_matrix(scores: Any = None) -> Any:
    if scores is None:
        return published().matrix
    return (read_parameters(scores) if isinstance(scores, str | Path) else scores.parameters).matrix


def _scores(results: Sequence[Any]) -> tuple[str, list[tuple[str, Any]], Any]:
    """The gold language, each method's scores, and the baseline's."""
    if table := getattr(results[0], "rows", None):  # of `evaluate`, which starts with the baseline
        names = (", ".join(filter(None, (row.method, row.coding, row.trees))) for row in table)
        rows = [(name, asdict(row.evaluation)) for name, row in zip(names, table, strict=True)]
        return results[0].gold, rows[1:], rows[0][1]
    rows = []
    for result in results:
        with _stored(result) as stored:
            if "baseline" not in stored.run.get("evaluation", {}):
                raise InputError(f"{result} has no scores. Reconstruct with --gold.")
            rows.append((method_name(stored.run), stored.run["evaluation"]))
    if len({(row["gold"], row["baseline"]["f_score"]) for _, row in rows}) > 1:
        raise InputError("The results differ in their data or gold language. Draw them apart.")
    return rows[0][1]["gold"], rows, rows[0][1]["baseline"]
