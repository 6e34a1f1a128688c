"""Score every reconstruction method against a gold language."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    arguments.add_gold(parser)
    arguments.add_trees(parser)
    arguments.add_selection(parser)
    arguments.add_detection(parser)
    arguments.add_method_settings(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.evaluate import evaluate

    options = arguments.given(args, evaluate) | arguments.gold(args)
    print(evaluate(arguments.dataset(args), **options))
