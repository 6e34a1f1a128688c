"""Measure the distances between languages from their words."""

import argparse

from cldfasr._util.choices import EXPORT_FORMATS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded
from cldfasr.distances.methods import MEASURES


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    parser.add_argument("--measure", choices=MEASURES, default="pmi", help="the distance")
    arguments.add_pmi_file(parser)
    option(parser, "--query", "A,B", "compare only these with all others", action="append")
    option(parser, "--output", "DIR", "folder of the CLDF result (default: <dataset>-distances)")
    formats = {"choices": EXPORT_FORMATS, "action": "append"}
    option(parser, "--format", None, "also write the matrix in this format", **formats)
    arguments.add_selection(parser)
    arguments.add_lists(parser)
    arguments.add_credits(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.distances import compute_distances
    from cldfasr.cli.distance_summary import distances_summary
    from cldfasr.results.distances import checked_formats

    formats = checked_formats(getattr(args, "format", []), not hasattr(args, "query"))
    lexicon, folder = arguments.wordlist(args, "distances")
    result = compute_distances(lexicon, **arguments.given(args, compute_distances))
    result.to_cldf(folder, formats, **arguments.credits(args))
    print(distances_summary(result))
    print(f"\nThe CLDF dataset is in {folder}.")
