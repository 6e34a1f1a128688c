"""Reconstruct the words that the ancestral languages used for each concept."""

import argparse

from cldfasr._util.choices import CODINGS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded
from cldfasr.reconstruction.methods import METHOD_NAMES


def register(parser: argparse.ArgumentParser, with_switch: bool = True) -> None:
    arguments.add_dataset(parser)
    parser.add_argument("--method", choices=METHOD_NAMES, default="auto", help="how to reconstruct")
    option(parser, "--coding", None, "of ml and sankoff (default: binary)", choices=CODINGS)
    option(parser, "--output", "DIR", "folder of the CLDF result (default: <dataset>-asr)")
    option(parser, "--min-probability", "P", "least in states.csv (default: 0.01)", type=float)
    option(parser, "--links", None, "write lateral links, as mln always does", action="store_true")
    option(parser, "--graphml", None, "write tree and links as GraphML too", action="store_true")
    if with_switch:
        option(parser, "--protoforms", None, "add what asr.protoforms does", action="store_true")
    option(parser, "--learn-from", "LANGUAGE", "proto-forms: predict its form for every set")
    about = "proto-forms: do not improve the wordlist's own alignments"
    option(parser, "--keep-alignments", None, about, action="store_true")
    arguments.add_report_switch(parser)
    arguments.add_trees(parser, "; or bayes, to sample trees first")
    arguments.add_selection(parser)
    arguments.add_detection(parser)
    arguments.add_method_settings(parser)
    arguments.add_gold(parser)
    arguments.add_credits(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.reconstruct import reconstruct
    from cldfasr.cli.protoform_summary import protoform_summary
    from cldfasr.cli.summary import summary
    from cldfasr.io.folder import check_writable

    if hasattr(args, "output"):
        check_writable(args.output)
    options = arguments.given(args, reconstruct) | arguments.gold(args)
    result = reconstruct(arguments.dataset(args), **options)
    folder = arguments.output_folder(args, result.run.origins[0].name, result.run.files, "asr")
    report = not hasattr(args, "no_report")
    links, graphml = hasattr(args, "links"), hasattr(args, "graphml")
    metadata = result.to_cldf(folder, links, graphml, report, **arguments.credits(args))
    print(summary(result))
    if result.protoforms:
        print(f"\n{protoform_summary(result, result.protoforms)}")
    print(f"\nThe CLDF dataset is in {metadata.parent}: see states.csv, events.csv and tree.nwk.")
    if report:
        print(f"Open {metadata.with_name('report.html')} in a browser to see the evidence.")
