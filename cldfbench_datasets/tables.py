"""The three result tables of Jäger & List (2018), ours beside theirs."""

from collections.abc import Sequence

from cldfasr.results.comparison import Comparison
from cldfbench_datasets import DATASETS

# The paper's F-scores, in the order of DATASETS.
PAPER = {
    ("frequency", "", ""): (0.594, 0.547, 0.618),
    ("subfamily", "", ""): (None, 0.553, None),
    ("mln", "binary", "summary"): (0.638, 0.437, 0.553),
    ("mln", "binary", "sample"): (0.638, 0.437, 0.545),
    ("sankoff", "multistate", "summary"): (0.586, 0.491, 0.760),
    ("sankoff", "multistate", "sample"): (0.598, 0.580, 0.768),
    ("sankoff", "binary", "summary"): (0.639, 0.583, 0.746),
    ("sankoff", "binary", "sample"): (0.655, 0.546, 0.753),
    ("ml", "multistate", "summary"): (0.664, 0.667, 0.788),
    ("ml", "multistate", "sample"): (0.664, 0.687, 0.788),
    ("ml", "binary", "summary"): (0.629, 0.700, 0.776),
    ("ml", "binary", "sample"): (0.636, 0.707, 0.771),
}


def result_table(dataset: str, comparison: Comparison) -> str:
    rows = []
    for row in comparison.rows:
        key, ours = (row.method, row.coding, row.trees), row.evaluation
        theirs = PAPER[key][DATASETS.index(dataset)] if key in PAPER else None
        scores = (ours.precision, ours.recall, ours.f_score, theirs)
        rows.append([*key, *("" if score is None else f"{score:.3f}" for score in scores)])
    first = comparison.rows[0].evaluation
    caption = (
        f"{dataset}: {comparison.languages} languages against {comparison.gold}, on "
        f"{first.concepts} concepts and {first.gold_classes} gold classes"
    )
    header = ["Method", "Coding", "Trees", "Precision", "Recall", "F", "F in the paper"]
    return f"{caption}\n\n{markdown(header, rows)}"


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])
