"""Write the ancestors' wordlists and the subgroups' innovations as tables for a paper."""

import argparse

from cldfasr._util.choices import TABLES, WORD_COLUMNS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="folder of a reconstruction or a tree")
    option(parser, "--output", "FILE", "ending in .xlsx, .csv, .md or .tex", required=True)
    about = "an ancestor by name, or that of A,B; can be repeated (default: the root)"
    option(parser, "--ancestor", "GROUP", about, action="append", dest="ancestors")
    about = "one table (default: words and innovations; clades for a tree)"
    option(parser, "--only", None, about, choices=TABLES)
    option(parser, "--fields", "A,B", f"of each wordlist (default: {','.join(WORD_COLUMNS)})")
    option(parser, "--max-languages", "N", "how many a cell names (default: 6)", type=int)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr._util.terminal import printable
    from cldfasr.api.table import table

    tables = table(args.result, **arguments.given(args, table))
    for own, file in zip(tables.values(), tables.files(args.output), strict=True):
        print(printable(f"{own.title}: {len(own.rows):,} rows in {file}"))
