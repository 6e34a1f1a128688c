"""Every method against a gold language: the result table of Jäger & List (2018)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cldfasr.io.result_table import ResultTable
from cldfasr.reconstruction.gold import MethodScore
from cldfasr.report import plots


@dataclass(frozen=True)
class Comparison:
    gold: str
    ancestor: str  # the name of the node that was scored
    languages: int
    characters: int
    rows: list[MethodScore]
    notes: list[str]

    def plot(self, output: str | Path | None = None) -> Any:
        """Each method's F-score beside the baseline's, as a matplotlib Figure."""
        names = (", ".join(filter(None, (x.method, x.coding, x.trees))) for x in self.rows)
        rows = [(name, row.evaluation) for name, row in zip(names, self.rows, strict=True)]
        return plots.against_gold(self.gold, rows[1:], rows[0][1], output)

    def _repr_html_(self) -> str:
        header = ["Method", "Coding", "Trees", "Precision", "Recall", "F", "95% from", "to"]
        rows = [
            [row.method, row.coding, row.trees, e.precision, e.recall, e.f_score, *e.f_interval]
            for row in self.rows
            for e in [row.evaluation]
        ]
        title = f"{self.ancestor} against the wordlist's {self.gold}"
        return ResultTable(title, header, rows, self.notes)._repr_html_()

    def __str__(self) -> str:
        first = self.rows[0].evaluation
        lines = [
            f"{self.ancestor} against the wordlist's {self.gold}: {first.concepts} concepts, "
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
