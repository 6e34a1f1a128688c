"""List what changed between two results: ancestors' words, tree, input and options."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="folder of a reconstruction or a tree")
    parser.add_argument("new", metavar="NEW", help="the folder to compare with it")
    about = "compare the words of this ancestor alone, by name or as A,B; can be repeated"
    option(parser, "--ancestor", "GROUP", about, action="append", dest="ancestors")
    option(parser, "--output", "FILE", "save all rows, as .xlsx, .csv, .md or .tex")


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.diff import diff
    from cldfasr.cli.diff_summary import diff_summary

    tables = diff(args.old, args.new, **arguments.given(args, diff))
    print("\n\n".join(map(diff_summary, reversed(tables.values()))))
    if hasattr(args, "output"):
        print(f"\nSaved in {', '.join(map(str, dict.fromkeys(tables.files(args.output))))}.")
