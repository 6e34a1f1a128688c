"""Infer a summary tree and a tree sample with MrBayes, as Jäger & List (2018) did."""

import argparse

from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    option(parser, "--output", "DIR", "for MrBayes's files and the CLDF result", required=True)
    option(parser, "--gold", "LANGUAGE", "leave out this language, to score against it later")
    group = parser.add_argument_group("what is known")
    kinds = "a tree whose clades must hold, or Glottolog's classification.nex"
    group.add_argument("--constraints", "--tree", metavar="TREE", help=kinds)
    group.add_argument("--ages", metavar="FILE", help="table of Group, Min_Age, Max_Age in years")
    option(group, "--tree-name", "NAME", "use the tree of this name")
    option(group, "--map", "FILE", "two columns: tip, language", dest="tip_map")
    arguments.add_clade(group)
    arguments.add_groups(group)
    group = parser.add_argument_group("MrBayes")
    option(group, "--generations", "N", "of each run, in all (default: 2000000)", type=int)
    option(group, "--sample-every", "N", "generations between samples (default: 500)", type=int)
    option(group, "--runs", "N", "independent runs (default: 2)", type=int)
    option(group, "--chains", "N", "of each run (default: 4)", type=int)
    option(group, "--burnin", "X", "share or number of samples to drop (default: 0.25)", type=float)
    option(group, "--max-trees", "N", "size of the sample written (default: 100)", type=int)
    option(group, "--seed", "N", "of the random numbers (default: 0)", type=arguments.seed)
    option(group, "--mb", "COMMAND", "how to start MrBayes (default: mb)")
    option(group, "--write-only", None, "write MrBayes's files and stop", action="store_true")
    option(group, "--read-only", None, "summarise the samples so far", action="store_true")
    arguments.add_selection(parser)
    arguments.add_detection(parser)
    arguments.add_credits(parser)


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr._util.terminal import printable
    from cldfasr.api.phylogeny import sample_trees

    options = arguments.given(args, sample_trees) | arguments.gold(args)
    result = sample_trees(arguments.dataset(args), args.output, **options)
    print(f"Data: {result.run.origins[0].name}, {len(result.languages):,} languages")
    for note in result.notes:
        print(f"  {printable(note)}")
    if not (result.convergence and result.metadata):
        assert result.script
        print(f"Run `mb {result.script.name}` in {result.script.parent}.")
        print("Then repeat this command with --read-only in place of --write-only.")
        return
    verdict = "have converged" if result.convergence.converged else "have NOT converged"
    print(f"After {result.generations:,} generations the chains {verdict}:")
    for passed, text in result.convergence.checks():
        print(f"  {'ok    ' if passed else 'FAILED'}  {text}")
    if not result.convergence.converged:
        print("Do not rely on these trees. To go on, repeat the command with more --generations.")
    print(f"The trees are in {result.metadata.parent}. Use them with --tree {args.output}")
