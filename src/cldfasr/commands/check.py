"""Show how a wordlist is read, how complete it is, and how it matches a tree."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    arguments.add_trees(parser)
    arguments.add_selection(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr._util.terminal import printable
    from cldfasr.api.check import check

    for line in check(arguments.dataset(args), **arguments.given(args, check)).lines:
        print(printable(line))
