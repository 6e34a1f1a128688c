"""Write a wordlist as CLDF, or its cognates as NEXUS, PHYLIP or BayesTraits input."""

import argparse

from cldfasr._util.choices import CODINGS, MATRIX_FORMATS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    option(parser, "--output", "DIR", "the folder to write", required=True)
    parser.add_argument("--format", choices=MATRIX_FORMATS, default="nexus", help="to write")
    option(parser, "--coding", None, "of the characters (default: binary)", choices=CODINGS)
    zeros = "start each concept with a column of zeros, for BEAST"
    option(parser, "--ascertainment", None, zeros, action="store_true")
    option(parser, "--max-states", "N", "multistate: keep the N commonest classes", type=int)
    option(parser, "--gold", "LANGUAGE", "leave out this language, to score against it later")
    arguments.add_trees(parser)
    arguments.add_selection(parser)
    arguments.add_detection(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr._util.terminal import printable
    from cldfasr.api.export import export

    is_matrix = args.format != "cldf"
    options = arguments.given(args, export) | (arguments.gold(args) if is_matrix else {})
    result = export(arguments.dataset(args), args.output, **options)
    what = "characters" if is_matrix else "cognate classes"
    print(f"{result.path} has {result.languages:,} languages and {result.characters:,} {what}.")
    for note in result.notes:
        print(f"  {printable(note)}")
    if is_matrix:
        print("Beside it, taxa.csv and characters.csv say what its rows and columns are.")
