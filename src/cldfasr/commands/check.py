"""Report a wordlist's coverage, synonyms and singletons, and how it matches a tree."""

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
    from cldfasr.api.options import Options

    options = arguments.given(args, Options)
    for line in check(arguments.dataset(args), getattr(args, "tree", None), **options).lines:
        print(printable(line))
