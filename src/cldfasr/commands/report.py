"""Make the HTML report of a stored reconstruction or tree."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="folder of asr.reconstruct or asr.tree")
    option(parser, "--output", "FILE", "where to write it (default: RESULT/report.html)")
    arguments.add_families(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.report import write_report

    output, classification = (getattr(args, name, None) for name in ("output", "classification"))
    print(f"Open {write_report(args.result, output, classification)} in a browser.")
