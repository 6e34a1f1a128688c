"""Reproduce the result tables of Jäger & List (2018), from the download on."""

import argparse
from pathlib import Path

from cldfasr._util.errors import check_choice
from cldfasr.cli.running import guarded
from cldfbench_datasets import DATASETS


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("datasets", metavar="ID", nargs="*", default=DATASETS, help="of a dataset")
    for id in DATASETS:
        parser.add_argument(f"--{id}-trees", metavar="TREES", help=f"use these trees for {id}")
    parser.add_argument(
        "--generations", metavar="N", type=int, default=3_000_000, help="of MrBayes, on bcd"
    )


@guarded
def run(args: argparse.Namespace) -> None:
    from cldfasr.api.evaluate import evaluate
    from cldfbench_datasets import abvd, bcd, ielex
    from cldfbench_datasets.tables import result_table

    datasets = {dataset.id: dataset for dataset in (bcd.BCD(), ielex.IELex(), abvd.ABVD())}
    for id in args.datasets:
        check_choice("dataset", id, datasets)
    for id in args.datasets:
        folder, trees = datasets[id].ready(), getattr(args, f"{id}_trees")
        if id == "bcd" and not trees:
            trees = _bayesian_trees(folder, datasets[id].gold, args.generations)
        print(result_table(id, evaluate(folder, datasets[id].gold, trees)), flush=True)


def _bayesian_trees(folder: Path, gold: str, generations: int) -> Path:
    """The dataset's own tree is the constraint. It leaves too few trees to need heated chains."""
    from cldfasr.api.phylogeny import sample_trees

    output = folder.with_name("trees")
    found = sample_trees(
        folder, output, folder, gold=gold, engine="mrbayes", generations=generations, chains=1
    )
    if found.convergence and not found.convergence.converged:
        print(f"MrBayes has NOT converged on {folder.parent.name}. Give more --generations.\n")
    return output
