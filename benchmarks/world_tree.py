"""The world tree of the ASJP lists, against three expert classifications.

python benchmarks/world_tree.py [METHOD ...]   by default paper and auto; a minute or two each
python benchmarks/world_tree.py --time         the time and memory of the commands instead
"""

import sys
import tempfile

from measure import CLDFBENCH, DATA, print_table, run_process

import cldfasr
from cldfasr.trees.families import family_scores, split_paths, tree_of_paths
from cldfasr.trees.quartets import quartet_distance

ASJP = DATA / "asjp" / "cldf"
SOURCES = ("Glottolog", "WALS", "Ethnologue")


def accuracy_row(method):
    result = cldfasr.infer_tree(ASJP, method)
    tree, languages = result.tree, result.matrix.lexicon.languages
    columns = [f"classification_{source.lower()}" for source in SOURCES]
    expected = [
        tree_of_paths(split_paths({x.id: x.columns[column] for x in languages}))
        for column in columns
    ]
    distances = [quartet_distance(tree.pruned(x.tip_labels), x).distance for x in expected]
    families = family_scores(tree.pruned(expected[0].tip_labels), expected[0])
    found = [family.f >= 0.95 for family in families if family.size >= 10]
    return [f"`{method}`", *(f"{gqd:.4f}" for gqd in distances), f"{sum(found)} of {len(found)}"]


def time_row(method):
    with tempfile.TemporaryDirectory() as folder:
        command = [*CLDFBENCH, "asr.tree", "--method", method, "--output", f"{folder}/tree"]
        run_process([*command, "--example"])  # compiles
        seconds, memory = run_process([*command, ASJP])
    return [f"`{method}`", f"{seconds:.0f} s", f"{memory:,.0f} MB"]


if __name__ == "__main__":
    methods = [word for word in sys.argv[1:] if word != "--time"] or ["paper", "auto"]
    if "--time" in sys.argv:
        print_table(["Method", "Time", "Memory"], map(time_row, methods))
    else:
        print_table(["GQD", *SOURCES, "Families found"], map(accuracy_row, methods))
