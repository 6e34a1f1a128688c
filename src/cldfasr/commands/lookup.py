"""Look up stored distances: of languages, of nearest neighbours, or of groups."""

import argparse
import sys

from cldfasr._util.errors import InputError
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("result", metavar="RESULT", help="folder of asr.distances or asr.tree")
    about = "by name, ID, Glottocode or ISO code; a code with several lists gives their mean"
    parser.add_argument("languages", metavar="LANGUAGE", nargs="*", help=about)
    one = parser.add_mutually_exclusive_group()
    option(one, "--nearest", "N", "neighbours of one language (default: 10)", type=int)
    option(one, "--why", None, "the word pairs behind a distance", action="store_true")
    option(one, "--groups", "FILE", "weighted distances, from columns Group, Language, Share")
    option(parser, "--csv", None, "print CSV", action="store_true")


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr._util.terminal import printable
    from cldfasr.results.matrix_tables import stored_lookup

    if hasattr(args, "groups") == bool(args.languages):
        raise InputError("Give either some languages or --groups.")
    lookup = stored_lookup(args.result)
    names = lookup.split(args.languages)
    for name, count, needs in [("nearest", 1, "one language"), ("why", 2, "two languages")]:
        if hasattr(args, name) and len(names) != count:
            raise InputError(f"--{name} takes {needs}, not {len(names)}.")
    if hasattr(args, "groups"):
        table = lookup.groups(args.groups)
    elif hasattr(args, "why"):
        from cldfasr.results.distances import Distances  # Only this needs the words.

        table = Distances.read(args.result).explain(*names)
    elif len(names) == 1:
        table = lookup.nearest(names[0], getattr(args, "nearest", 10))
    else:
        table = lookup.table(names)
    if hasattr(args, "csv"):
        print(table.to_csv(), end="")
        for note in table.notes:
            print(printable(note), file=sys.stderr)
    else:
        print(table)
