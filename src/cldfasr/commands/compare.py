"""Score a tree against an expert classification or another tree."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="Newick, NEXUS or a CLDF dataset with a tree")
    about = "a column of the languages, Glottolog's classification.nex, or a tree; can be repeated"
    option(parser, "--classification", "WHAT", about, action="append", required=True)
    option(parser, "--dataset", "DATASET", "the tree's languages, if they do not come with it")
    option(parser, "--map", "FILE", "two columns: tip, language", dest="tip_map")
    option(parser, "--tree-name", "NAME", "use the tree of this name")
    about = "list families of this size or more (default: 10 from 500 languages on, else 2)"
    option(parser, "--min-family-size", "N", about, type=int)
    option(parser, "--samples", "N", "estimate the GQD from N random quartets", type=int)
    arguments.add_workers(parser)
    arguments.add_seed(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.compare import compare_tree
    from cldfasr.cli.distance_summary import comparison_summary

    options = arguments.given(args, compare_tree)
    least = getattr(args, "min_family_size", None)
    summaries = [
        comparison_summary(compare_tree(args.tree, each, **options), each, least)
        for each in args.classification
    ]
    print("\n\n".join(summaries))
