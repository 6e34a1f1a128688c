"""Infer a summary tree and a Bayesian tree sample, on the model of Jäger & List (2018)."""

import argparse

from cldfasr._util.choices import ENGINES
from cldfasr.cli import arguments
from cldfasr.cli.arguments import option
from cldfasr.cli.running import guarded


def register(parser: argparse.ArgumentParser) -> None:
    arguments.add_dataset(parser)
    option(parser, "--output", "DIR", "for the chains' files and the CLDF result", required=True)
    option(parser, "--gold", "LANGUAGE", "leave out this language, to score against it later")
    group = parser.add_argument_group("what is known")
    kinds = "a tree whose clades must hold, or Glottolog's classification.nex"
    group.add_argument("--constraints", "--tree", metavar="TREE", help=kinds)
    group.add_argument("--ages", metavar="FILE", help="table of Group, Min_Age, Max_Age in years")
    option(group, "--tree-name", "NAME", "use the tree of this name")
    option(group, "--map", "FILE", "two columns: tip, language", dest="tip_map")
    arguments.add_clade(group)
    arguments.add_groups(group)
    group = parser.add_argument_group("sampling")
    option(group, "--engine", None, "the sampler (default: native)", choices=ENGINES)
    about = "of each run, in all (default: until the runs converge; MrBayes: 2000000)"
    option(group, "--generations", "N", about, type=int)
    option(group, "--time-limit", "MINUTES", "stop unconverged runs (default: 60)", type=float)
    option(group, "--prior-only", None, "sample without the cognates", action="store_true")
    about = "generations between samples (default: one for each branch; MrBayes: 500)"
    option(group, "--sample-every", "N", about, type=int)
    option(group, "--runs", "N", "independent runs (default: 2)", type=int)
    option(group, "--burnin", "X", "share or number of samples to drop (default: 0.25)", type=float)
    option(group, "--max-trees", "N", "size of the sample written (default: 100)", type=int)
    option(group, "--seed", "N", "of the random numbers (default: 0)", type=arguments.seed)
    group = parser.add_argument_group("MrBayes")
    option(group, "--chains", "N", "of each run, all but one heated (default: 4)", type=int)
    about = "let the native engine correct for unseen sets as MrBayes does, ignoring missing cells"
    option(group, "--as-mrbayes", None, about, action="store_true")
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
    from cldfasr.trees.ancestors import first_split

    options = arguments.given(args, sample_trees) | arguments.gold(args)
    result = sample_trees(arguments.dataset(args), args.output, **options)
    print(f"Data: {result.run.origins[0].name}, {len(result.languages):,} languages")
    for note in result.notes:
        print(f"  {printable(note)}")
    if not (result.trees and result.metadata):
        assert result.script
        print(f"Run `mb {result.script.name}` in {result.script.parent}.")
        print("Then repeat this command with --read-only in place of --write-only.")
        return
    trees, convergence = result.trees, result.trees.convergence
    verdict = "have converged" if convergence.converged else "have NOT converged"
    print(f"After {trees.generations:,} generations the chains {verdict}:")
    for passed, text in convergence.checks():
        print(f"  {'ok    ' if passed else 'FAILED'}  {text}")
    if not convergence.converged:
        more = " with more --generations" if result.script or "generations" in options else ""
        print(f"Do not rely on these trees. To go on, repeat the command{more}.")
    print(f"First split: {printable(first_split(trees.summary, trees.nodes))}")
    if trees.unit == "years":
        median, lower, upper = result.ages["root"]
        print(f"The root is {median:,.0f} years old (95% interval: {lower:,.0f} to {upper:,.0f}).")
    if "prior_only" in options:
        print(f"The trees are in {result.metadata.parent}. They show the prior, not the cognates.")
    else:
        print(f"The trees are in {result.metadata.parent}. Use them with --tree {args.output}")
