"""Infer a tree from a wordlist or from stored distances. It needs no cognate judgments."""

import argparse

from cldfasr._util.choices import MEASURES, TREE_METHODS, TREE_ROOTINGS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    about = "how to join (default: auto; paper for stored distances; bionj for other measures)"
    option(parser, "--method", None, about, choices=TREE_METHODS)
    option(parser, "--measure", None, "the distance (default: pmi)", choices=MEASURES)
    arguments.add_pmi_file(parser)
    option(parser, "--output", "DIR", "folder of the CLDF result (default: <dataset>-tree)")
    option(parser, "--outgroup", "A,B", "root on these languages", action="append")
    option(parser, "--rooting", None, "without outgroup (default: variance)", choices=TREE_ROOTINGS)
    option(parser, "--bootstrap", "N", "support values from N resamplings of concepts", type=int)
    arguments.add_report_switch(parser)
    arguments.add_seed(parser)
    arguments.add_selection(parser)
    arguments.add_lists(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.distances import Distances
    from cldfasr.api.options import TreeOptions
    from cldfasr.api.tree import infer_tree
    from cldfasr.cli.distance_summary import tree_summary
    from cldfasr.lexicon.load import load_lexicon
    from cldfasr.lexicon.reading import Reading
    from cldfasr.results.matrices import stored_run

    location = arguments.dataset(args)
    stored = Distances.read(location) if stored_run(location) else None
    lexicon = (
        stored.matrix.lexicon
        if stored
        else load_lexicon(location, Reading(getattr(args, "ref", None)))
    )
    folder = arguments.output_folder(args, lexicon.origin, "tree")
    options = arguments.given(args, TreeOptions)
    result = infer_tree(stored or lexicon, getattr(args, "method", None), **options)
    report = not hasattr(args, "no_report")
    metadata = result.to_cldf(folder, report)
    print(tree_summary(result))
    print(f"\nThe CLDF dataset is in {folder}: see tree.nwk.")
    if report:
        print(f"Open {metadata.with_name('report.html')} in a browser to see the tree.")
