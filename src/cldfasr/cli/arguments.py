"""Arguments that several commands share. Their names are those of the API's options."""

import argparse
import inspect
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cldfasr import EXAMPLE
from cldfasr._util.choices import ROOTINGS, SIDES, TRANSCRIPTIONS
from cldfasr._util.errors import InputError

EXAMPLE_GOLD = "Latin"


def option(group: Any, flag: str, metavar: str | None, help: str, **keywords: Any) -> None:
    """An option that is absent from the arguments unless given, so that the API's default holds."""
    if metavar:
        keywords["metavar"] = metavar
    group.add_argument(flag, help=help, default=argparse.SUPPRESS, **keywords)


def given(args: argparse.Namespace, function: Callable) -> dict[str, Any]:
    """The options that are keywords of this function."""
    keywords = inspect.signature(function).parameters.values()
    names = [x.name for x in keywords if x.default is not x.empty and hasattr(args, x.name)]
    options = {name: getattr(args, name) for name in names}
    return options | ({"columns": dict(args.columns)} if "columns" in options else {})


def add_dataset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dataset",
        metavar="DATASET",
        nargs="?",
        default=argparse.SUPPRESS,
        help="a workbook, CSV, LingPy, ASJP or NEXUS file; a CLDF dataset, its URL or cldfbench ID",
    )
    option(parser, "--example", None, "use the Romance example", action="store_true")
    add_workers(parser)
    group = parser.add_argument_group("reading the wordlist")
    option(group, "--sheet", "NAME", "of a workbook (default: the first that holds a wordlist)")
    option(group, "--languages-in", None, "where a wide sheet has its languages", choices=SIDES)
    about = "the header of a long table's column, as in language=Lect; can be repeated"
    option(group, "--column", "ROLE=NAME", about, dest="columns", action="append", type=_role)
    option(group, "--ref", "COLUMN", "the column of cognate sets, or the coding to use")
    about = "carry these columns of a sheet into the result"
    option(group, "--keep-columns", "A,B", about, action="append")


def _role(text: str) -> tuple[str, str]:
    role, _, name = map(str.strip, text.partition("="))
    if not (role and name):
        raise argparse.ArgumentTypeError("write a role and a header, as in language=Lect")
    return role, name


def add_workers(parser: argparse.ArgumentParser) -> None:
    option(parser, "--workers", "N", "threads (default: one for each core)", type=int)
    option(parser, "--scheduler", "ADDRESS", "run long steps on the workers of this Dask scheduler")


def dataset(args: argparse.Namespace) -> str | Path:
    if hasattr(args, "dataset") == hasattr(args, "example"):
        raise InputError("Give either a DATASET or --example.")
    return getattr(args, "dataset", EXAMPLE)


def output_folder(args: argparse.Namespace, name: str, files: Sequence[str], suffix: str) -> str:
    """As given, or named after the dataset. It is checked now, before the long work."""
    from cldfasr.io.folder import check_writable

    folder = getattr(args, "output", re.sub(r"[^\w.-]", "_", f"{name}-{suffix}"))
    check_writable(folder, files)
    return folder


def gold(args: argparse.Namespace) -> dict[str, Any]:
    is_held_out = hasattr(args, "example") and not hasattr(args, "learn_from")
    return {"gold": getattr(args, "gold", EXAMPLE_GOLD if is_held_out else None)}


def wordlist(args: argparse.Namespace, suffix: str) -> tuple[Any, str]:
    """The Lexicon, and the output folder, which may be named after it."""
    from cldfasr.lexicon.load import load_lexicon
    from cldfasr.lexicon.reading import Reading

    lexicon = load_lexicon(dataset(args), Reading(**given(args, Reading)))
    return lexicon, output_folder(args, lexicon.origin.name, lexicon.origin.files, suffix)


def add_selection(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("choosing the data")
    for what in ("languages", "concepts"):
        option(group, f"--{what}", "A,B", f"use only these {what}, by ID or name", action="append")
        option(group, f"--exclude-{what}", "A,B", f"leave out these {what}", action="append")
    switch = argparse.BooleanOptionalAction
    option(group, "--loans", None, "keep or drop forms flagged as loans", action=switch)
    option(group, "--doubtful", None, "keep or drop doubtful judgments", action=switch)
    option(group, "--keep-proto", None, "take proto-languages as attested", action="store_true")


def add_detection(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("detecting cognates")
    option(group, "--detect-cognates", None, "even if the dataset has some", action="store_true")
    option(group, "--transcription", None, "of the forms (default: auto)", choices=TRANSCRIPTIONS)


def add_lists(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("comparing lists")
    option(group, "--transcription", None, "of the forms (default: auto)", choices=TRANSCRIPTIONS)
    option(group, "--all-concepts", None, "ASJP: not only its 40-item list", action="store_true")
    about = "concepts that a list needs (default: 28 for ASJP, else as --min-shared)"
    option(group, "--min-items", "N", about, type=int)
    about = "concepts that a pair must share to get a distance (default: 10, or half of all)"
    option(group, "--min-shared", "N", about, type=int)


def add_pmi_file(parser: argparse.ArgumentParser) -> None:
    option(parser, "--pmi", "FILE", "scores from asr.pmi (default: the published ones)")


def add_trees(parser: argparse.ArgumentParser, more: str = "") -> None:
    group = parser.add_argument_group("trees")
    kinds = "Newick, NEXUS, a CLDF dataset with trees, or glottolog"
    option(group, "--tree", "TREES", f"one tree or a sample: {kinds}{more}")
    option(group, "--sample", "TREES", "a sample, of which --tree is the summary")
    option(group, "--tree-name", "NAME", "use only the tree of this name")
    option(group, "--burnin", "X", "drop this share (below 1) or number of trees", type=float)
    option(group, "--max-trees", "N", "use at most N trees, spread evenly", type=int)
    option(group, "--infer-tree", None, "pass over known trees and groups", action="store_true")
    option(group, "--map", "FILE", "two columns: tip, language", dest="tip_map")
    add_clade(group)
    about = "root on these tips, languages or groups, then drop them"
    option(group, "--outgroup", "A,B", about, action="append")
    about = "keep the outgroup, so that the root is its ancestor too"
    option(group, "--keep-outgroup", None, about, action="store_true")
    about = "auto roots unrooted trees where the root is most probable"
    option(group, "--rooting", None, about, choices=ROOTINGS)
    add_ages(group)
    about = "take all families for related, rather than reconstruct the largest"
    option(group, "--related", None, about, action="store_true")
    add_groups(group)


def add_clade(group: Any) -> None:
    option(group, "--clade", "GROUP", "keep only this group, or the descendants of A,B's ancestor")


def add_ages(group: Any) -> None:
    option(group, "--ages", "FILE", "a table of ancient languages: Language, Min_Age, Max_Age")


def add_groups(group: Any) -> None:
    about = "glottolog (downloaded once, then the default), a classification.nex, or none"
    option(group, "--classification", "WHAT", about)
    option(group, "--groups", "FILE", "a table with the columns Language and Group")


def add_method_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings of the methods")
    option(group, "--ascertainment", None, "ml: correct for unseen characters", action="store_true")
    option(group, "--gain-cost", "X", "binary sankoff: cost of a gain (default: 2)", type=float)
    option(group, "--loss-cost", "X", "binary sankoff: cost of a loss (default: 1)", type=float)
    option(group, "--costs", "FILE", "multistate sankoff: table of From, To, Cost")
    option(group, "--subfamilies", "COLUMN", "subfamily: the languages' column that names them")


def add_gold(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("evaluation")
    option(group, "--gold", "LANGUAGE", "hold this language out, and score against it")
    option(group, "--node", "GROUP", "the ancestor to score, named as for --clade (default: root)")
    add_seed(group)


def add_report_switch(parser: argparse.ArgumentParser) -> None:
    option(parser, "--no-report", None, "do not write report.html", action="store_true")


def add_credits(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("publishing (a later run into the folder keeps these)")
    option(group, "--title", "TEXT", "of the result")
    option(group, "--citation", "TEXT", "how to cite the result")
    option(group, "--license", "TEXT", "its name or URL (default: that of the dataset)")


def credits(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name, None) for name in ("title", "citation", "license")}


def add_families(parser: argparse.ArgumentParser) -> None:
    about = "a tree's families: a column of the languages, classification.nex, or another tree"
    option(parser, "--classification", "WHAT", about)


def add_seed(group: Any) -> None:
    option(group, "--seed", "N", "of the random numbers (default: 0)", type=seed)


def seed(text: str) -> int:
    if int(text) < 0:
        raise argparse.ArgumentTypeError("the seed cannot be negative")
    return int(text)
