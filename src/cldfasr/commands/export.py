"""Write the cognate characters as NEXUS, PHYLIP or BayesTraits input."""

import argparse

from cldfasr._util.choices import CODINGS, MATRIX_FORMATS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    option(parser, "--output", "DIR", "folder for the matrix and its keys", required=True)
    parser.add_argument("--format", choices=MATRIX_FORMATS, default="nexus", help="of the matrix")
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
    from cldfasr.api.export import export
    from cldfasr.api.options import Options
    from cldfasr.cli.summary import printable

    options = arguments.given(args, Options) | {"gold": arguments.gold(args)}
    tree, max_states = getattr(args, "tree", None), getattr(args, "max_states", None)
    result = export(arguments.dataset(args), args.output, args.format, tree, max_states, **options)
    print(f"{result.path} has {result.languages:,} languages and {result.characters:,} characters.")
    for note in result.notes:
        print(f"  {printable(note)}")
    print("Beside it, taxa.csv and characters.csv say what its rows and columns are.")
