"""Reproduce the figures of Jäger & Wichmann (2016) for the world tree, from the download on."""

import argparse

from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded

# The paper's generalized quartet distances, by the name and the column of each classification.
PAPER = {
    ("WALS", "classification_wals"): 0.033,
    ("Ethnologue", "classification_ethnologue"): 0.066,
    ("Glottolog", "classification_glottolog"): 0.046,
}
PAPER_FAMILIES = {"Glottolog": "50 of 59"}
LARGE_FAMILY = 10  # lists


def register(parser: argparse.ArgumentParser) -> None:
    option(parser, "--output", "DIR", "also write the tree as CLDF")


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.compare import compare_tree
    from cldfasr.api.tree import infer_tree
    from cldfasr.io.folder import check_writable
    from cldfbench_datasets.asjp import ASJP
    from cldfbench_datasets.tables import markdown

    if hasattr(args, "output"):
        check_writable(args.output)
    tree = infer_tree(ASJP().ready(), "paper")
    if hasattr(args, "output"):
        tree.to_cldf(args.output)
    rows = []
    for (name, column), theirs in PAPER.items():
        found = compare_tree(tree, column)
        families = "{} of {}".format(*found.recovered(LARGE_FAMILY))
        rows.append([name, f"{found.gqd:.3f}", str(theirs), families, PAPER_FAMILIES.get(name, "")])
    recovered = f"Families of {LARGE_FAMILY}+ lists with F >= 0.95"
    print(f"asjp: {len(tree.languages):,} lists\n")
    print(markdown(["Classification", "GQD", "In the paper", recovered, "In the paper"], rows))
