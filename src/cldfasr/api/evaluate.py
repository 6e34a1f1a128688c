"""Every method against a gold language: the result table of Jäger & List (2018)."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cldfasr._util.choices import CODINGS
from cldfasr._util.errors import InputError
from cldfasr._util.progress import track
from cldfasr.api.methods import run_method, scored
from cldfasr.api.options import Options
from cldfasr.api.plot import plot
from cldfasr.api.problem import prepare
from cldfasr.io.result_table import ResultTable
from cldfasr.lexicon.load import Source
from cldfasr.reconstruction.evaluation import Evaluation
from cldfasr.trees.ancestors import described_nodes
from cldfasr.trees.source import TreeSpec

_BASELINES = ("frequency", "subfamily")
_TREE_METHODS = [("mln", "binary")]
_TREE_METHODS += [(method, coding) for method in ("sankoff", "ml") for coding in CODINGS[::-1]]


@dataclass(frozen=True)
class Row:
    method: str
    coding: str  # "" for a method that has only one
    trees: str  # "summary" or "sample"; "inferred" for those that auto infers; "" for a baseline
    evaluation: Evaluation


@dataclass(frozen=True)
class Comparison:
    gold: str
    ancestor: str  # the name of the node that was scored
    languages: int
    characters: int
    rows: list[Row]
    notes: list[str]

    def plot(self, output: str | Path | None = None) -> Any:
        """Each method's F-score beside the baseline's, as a matplotlib Figure."""
        return plot("evaluation", self, output=output)

    def _repr_html_(self) -> str:
        header = ["Method", "Coding", "Trees", "Precision", "Recall", "F", "95% from", "to"]
        rows = [
            [row.method, row.coding, row.trees, e.precision, e.recall, e.f_score, *e.f_interval]
            for row in self.rows
            for e in [row.evaluation]
        ]
        title = f"{self.ancestor} against {self.gold}"
        return ResultTable(title, header, rows, self.notes)._repr_html_()

    def __str__(self) -> str:
        first = self.rows[0].evaluation
        lines = [
            f"{self.ancestor} against {self.gold}: {first.concepts} concepts, "
            f"{first.gold_classes} gold classes; {self.languages} languages, "
            f"{self.characters:,} binary characters",
            *(f"  {note}" for note in self.notes),
            "",
            f"{'Method':<11}{'Coding':<12}{'Trees':<9}Precision  Recall  F      95% interval",
        ]
        for row in self.rows:
            e = row.evaluation
            lines.append(
                f"{row.method:<11}{row.coding:<12}{row.trees:<9}{e.precision:<11.3f}"
                f"{e.recall:<8.3f}{e.f_score:<7.3f}{e.f_interval[0]:.3f}-{e.f_interval[1]:.3f}"
            )
        return "\n".join(lines)


def evaluate(source: Source, gold: str, tree: TreeSpec | None = None, **options: Any) -> Comparison:
    """Score each method and coding, on the summary tree and on the sample if there is one.

    The arguments are those of `reconstruct`.
    """
    if not gold:
        raise InputError("An evaluation needs a gold language. Name one with --gold.")
    chosen = Options(gold=gold, **options)
    problem = prepare(source, tree, chosen)
    forest = problem.forest
    problems = {"summary": replace(problem, forest=forest.of_summary())}
    if forest.is_sample:
        problems["sample"] = problem
    runs = [(method, "", "", problems["summary"]) for method in _BASELINES]
    runs += [(*method, *on) for method in _TREE_METHODS for on in problems.items()]
    if problem.has_inferred_tree:
        problems = {"inferred": prepare(source, tree, chosen, "auto")}
    runs += [("auto", "", *on) for on in problems.items()]
    rows = []
    for method, coding, trees, on in track(runs, "Methods"):
        history = run_method(on, method, replace(chosen, coding=coding or chosen.coding))
        evaluation = scored(on, history, chosen.seed)
        assert evaluation
        rows.append(Row(method, coding, trees, evaluation))
    assert problem.gold
    ancestor = described_nodes(forest.summary, problem.lexicon.languages)[problem.gold.node].name
    sizes = len(forest.languages), problem.characters.class_count
    return Comparison(problem.gold.name, ancestor, *sizes, rows, problem.notes)
