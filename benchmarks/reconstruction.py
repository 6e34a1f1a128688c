"""Reconstruction beside phangorn, in one run. Needs R with phangorn, and the benchmark data."""

import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import CLDFBENCH, DATA, best_time, print_table, run_process
from steps import on_trees

from cldfasr.characters.blocks import blocks
from cldfasr.reconstruction import ml, parsimony, sankoff
from cldfasr.trees.forest import Forest
from cldfasr.trees.newick import format_newick

# phangorn's time for 100 reconstructions is taken from this many.
TIMED_TREES = 5
PHANGORN = """
suppressMessages(library(phangorn))
x <- as.matrix(read.table("matrix.txt", row.names=1, colClasses="character"))
data <- phyDat(x, type="USER", levels=c("0", "1"), ambiguity="-1")
ones <- mean(x[x != "-1"] == "1")
trees <- read.tree("trees.nwk")
seconds <- function(work) system.time(work)[["elapsed"]]
fitting <- seconds(fit <- optim.pml(pml(trees[[1]], data, bf=c(1 - ones, ones), k=4),
    optRate=TRUE, optGamma=TRUE, optEdge=FALSE, control=pml.control(trace=0)))
marginals <- seconds(ancestral.pml(fit))
others <- seconds(for (tree in trees[-1]) ancestral.pml(update(fit, tree=tree)))
costs <- matrix(c(0, 1, 2, 0), 2)
score <- min(replicate(10, seconds(sankoff(trees[[1]], data, costs))))
states <- min(replicate(2, seconds(ancestral.pars(trees[[1]], data, "MPR", costs))))
cat(fitting, marginals, others / (length(trees) - 1), score, states)
"""
IMPORT_COMMANDS = """
import time, cldfbench.__main__ as main
from clldutils.clilib import get_parser_and_subparsers, register_subcommands
start = time.perf_counter()
import cldfasr.commands
register_subcommands(get_parser_and_subparsers("x")[1], cldfasr.commands)
print(time.perf_counter() - start)
"""


def phangorn_times(data, folder):
    characters, forest = data.characters, data.forest
    table = np.column_stack([characters.languages, characters.binary_matrix()])
    np.savetxt(folder / "matrix.txt", table, fmt="%s")
    pairs = zip(forest.sample, forest.placed, strict=True)
    # In phangorn's unit, changes of state, so that its fit starts as near as ours.
    scale = 2 * characters.share_of_ones
    trees = [format_newick(tree.with_lengths(on.length * scale)) for tree, on in pairs]
    (folder / "trees.nwk").write_text("\n".join(trees[: TIMED_TREES + 1]))
    done = subprocess.run(["Rscript", "-e", PHANGORN], cwd=folder, capture_output=True, check=True)
    return map(float, done.stdout.split())


def kernel_times(data):
    """On one tree and one thread."""
    characters = data.characters
    tree = data.forest.sample[0]
    data = replace(data, forest=(forest := Forest(tree, [tree], characters.languages)))

    def all_nodes(scorer):
        return [scorer.scores(block).shape for block in blocks(characters, 50)]

    def score():
        for cells in characters.cells:
            parsimony.binary_upward(*forest.placed[0][:2], *cells, 2.0, 1.0)

    return [
        best_time(lambda: all_nodes(ml.binary(data, workers=1))),
        best_time(score, 10),
        best_time(lambda: all_nodes(sankoff.binary(data, 2, 1)), 10),
    ]


def row(work, ours, peer, theirs):
    return [work, f"{ours:.3g} s", f"{peer}: {theirs:.3g} s", f"{theirs / ours:.3g}"]


def main(folder):
    def command(name, *options):
        trees = ["--tree", DATA / name / "sample.nwk", "--output", folder / name]
        return [*CLDFBENCH, "asr.reconstruct", DATA / name, *trees, *options]

    data = on_trees(DATA / "abvd", DATA / "abvd/sample.nwk")
    fitting, marginals, each_tree, score, states = phangorn_times(data, folder)
    likelihood, our_score, our_states = kernel_times(data)
    run_process(command("abvd", "--max-trees", 2))  # compiles
    whole, memory = run_process(command("abvd", "--method", "ml"), repeats=2)
    default, default_memory = run_process(command("abvd"), repeats=3)
    small = command("bcd", "--method", "ml")
    run_process(command("bcd"))  # compiles
    small_default = run_process(command("bcd"), 3)[0]
    warm, idle = run_process(small, 5)[0], run_process([*CLDFBENCH, "-h"], 5)[0]
    cold = run_process(command("bcd"), NUMBA_CACHE_DIR=str(folder / "cache"))[0]
    rows = [
        row("ABVD, one tree: fit, all marginals", likelihood, "phangorn", fitting + marginals),
        row("ABVD, one tree: Sankoff score", our_score, "phangorn", score),
        row("ABVD, one tree: Sankoff, all nodes", our_states, "phangorn", states),
        row(
            f"ABVD, 100 trees: command, `ml` ({memory:.0f} MB)",
            whole,
            "phangorn",
            fitting + 100 * each_tree,
        ),
        row("BCD, 100 trees: command, `ml`", warm, "`cldfbench -h`", idle),
        row("BCD, 100 trees: command, `auto`", small_default, "`cldfbench -h`", idle),
        row(
            f"ABVD, 100 trees: command, `auto` ({default_memory:.0f} MB)",
            default,
            "phangorn",
            fitting + 100 * each_tree,
        ),
    ]
    print_table(["Work", "cldfasr", "Peer", "Peer / cldfasr"], rows)
    plugin = [
        float(subprocess.check_output([sys.executable, "-c", IMPORT_COMMANDS])) for _ in range(5)
    ]
    print(f"\nFirst run: {cold - small_default:.1f} s more, to compile.")
    print(f"Added to other cldfbench commands: {1000 * statistics.median(plugin):.0f} ms.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
