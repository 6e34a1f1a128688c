"""Draw a figure of stored results, as SVG, PDF or PNG."""

import argparse

from cldfasr._util.choices import FIGURES
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=FIGURES, help="the figure")
    about = "output folders; several are drawn together. For pmi, a file of asr.pmi or nothing"
    parser.add_argument("results", metavar="RESULT", nargs="*", help=about)
    option(parser, "--output", "FILE", "ending in .svg, .pdf or .png", required=True)
    option(parser, "--concept", "CONCEPT", "the concept to draw, by ID or name")
    option(parser, "--links", "N", "how many links (default: 20; 10 on a folded tree)", type=int)
    arguments.add_families(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    import sys
    import warnings

    from cldfasr.api.plot import plot

    options = arguments.given(args, plot)
    with warnings.catch_warnings(record=True) as remarks:
        warnings.filterwarnings("ignore", "Glyph .* missing")  # We name them all at once.
        plot(args.kind, *args.results, **options)
    for remark in remarks:
        print(f"Warning: {remark.message}", file=sys.stderr)
    print(f"The figure is in {args.output}.")
