"""Train PMI scores for pairs of sounds on a wordlist."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    parser.add_argument("--output", metavar="FILE", default="pmi.json", help="where to store them")
    about = "share of the pairs of lists to learn from (default: 0.01)"
    option(parser, "--share", "X", about, type=float)
    option(parser, "--rounds", "N", "of aligning and estimating (default: 10)", type=int)
    arguments.add_selection(parser)
    arguments.add_lists(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.alignment.pmi_file import check_replaceable
    from cldfasr.api.pmi import train_pmi
    from cldfasr.cli.distance_summary import scores_summary

    check_replaceable(args.output)
    scores = train_pmi(arguments.dataset(args), **arguments.given(args, train_pmi))
    scores.write(args.output)
    print(scores_summary(scores))
    print(f"\nThe scores are in {args.output}. Use them with --pmi.")
