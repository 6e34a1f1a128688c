"""Infer a tree from a wordlist or from stored distances. It needs no cognate judgments."""

import argparse
from pathlib import Path

from cldfasr._util.choices import TREE_ROOTINGS
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded
from cldfasr.distances.methods import MEASURES
from cldfasr.phylogeny.methods import TREE_METHODS


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    about = "how to join (default: auto; paper for stored distances; bionj for other measures)"
    option(parser, "--method", None, about, choices=TREE_METHODS)
    option(parser, "--measure", None, "the distance (default: pmi)", choices=MEASURES)
    arguments.add_pmi_file(parser)
    option(parser, "--output", "DIR", "folder of the CLDF result (default: <dataset>-tree)")
    option(parser, "--outgroup", "A,B", "root on these languages or groups", action="append")
    option(parser, "--rooting", None, "without outgroup (default: auto)", choices=TREE_ROOTINGS)
    arguments.add_ages(parser)
    option(parser, "--bootstrap", "N", "support values from N resamplings of concepts", type=int)
    arguments.add_groups(parser)
    about = "keep the groups of --groups, of Glottolog or of the dataset"
    option(parser, "--constrain", None, about, action="store_true")
    arguments.add_report_switch(parser)
    arguments.add_seed(parser)
    arguments.add_selection(parser)
    arguments.add_lists(parser)
    arguments.add_credits(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.tree import infer_tree
    from cldfasr.cli.distance_summary import tree_summary
    from cldfasr.results.distances import Distances

    if source := Distances.among(arguments.dataset(args)):
        name = Path(source.run.files[0]).resolve().parent.name
        folder = arguments.output_folder(args, name, source.run.files, "tree")
    else:
        source, folder = arguments.wordlist(args, "tree")
    result = infer_tree(source, **arguments.given(args, infer_tree))
    report = not hasattr(args, "no_report")
    metadata = result.to_cldf(folder, report, **arguments.credits(args))
    print(tree_summary(result))
    print(f"\nThe CLDF dataset is in {folder}: see tree.nwk.")
    if report:
        print(f"Open {metadata.with_name('report.html')} in a browser to see the tree.")
