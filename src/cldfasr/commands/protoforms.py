"""Reconstruct what the ancestors' words sounded like, and the sound changes since."""

import argparse

from cldfasr.commands import reconstruct


def register(parser: argparse.ArgumentParser) -> None:
    reconstruct.register(parser, with_switch=False)
    parser.set_defaults(protoforms=True)


def run(args: argparse.Namespace) -> int | None:
    return reconstruct.run(args)
