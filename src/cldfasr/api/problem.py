"""From a wordlist, trees and options to what a method runs on."""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.limits import MAX_CONCEPTS, MAX_LANGUAGES, check_limit, require_memory
from cldfasr._util.parallel import worker_count
from cldfasr.api.evidence import Evidence, gather
from cldfasr.api.inferred_trees import with_inferred_trees
from cldfasr.api.options import Options
from cldfasr.characters.matrix import Characters
from cldfasr.io.origin import Origin
from cldfasr.lexicon.load import Source
from cldfasr.lexicon.model import Lexicon
from cldfasr.phylogeny.shaping import Shaper
from cldfasr.reconstruction.evaluation import gold_classes
from cldfasr.trees.forest import Forest
from cldfasr.trees.given import read_given
from cldfasr.trees.groups import Groups
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree

_BYTES_A_CELL = 80  # of one concept's arrays of nodes by classes


@dataclass(frozen=True)
class Gold:
    name: str
    node: int  # of the summary tree
    classes: np.ndarray  # true for each class that the gold language has


@dataclass(frozen=True)
class Problem:
    lexicon: Lexicon  # the languages used
    characters: Characters
    forest: Forest
    groups: Groups
    gold: Gold | None
    origins: list[Origin]  # of the trees
    unit: str  # of the branch lengths, where known
    notes: list[str]
    has_inferred_tree: bool


def prepare(source: Source, tree: TreeSpec | None, options: Options, method: str = "ml") -> Problem:
    """Only `auto` differs from the other methods, and only where no tree is given."""
    evidence = gather(source, options)
    notes, where = list(evidence.notes), evidence.lexicon.origin.location
    check_limit(len(evidence.usable), MAX_LANGUAGES, where, "languages", "Choose some.")
    check_limit(len(evidence.lexicon.concepts), MAX_CONCEPTS, where, "concepts", "Choose some.")
    if options.infer_tree and (tree is not None or options.sample is not None):
        raise InputError("A tree is both given and to be inferred. Leave out one of the two.")
    is_open = tree is None and options.sample is None and not options.infer_tree
    if is_open and evidence.lexicon.origin.has_trees:
        tree = source
        notes.append("The dataset's own trees are used (--infer-tree passes them over).")
    given = read_given(tree, evidence, options)
    is_inferred = not given.trees
    if is_inferred:
        given = with_inferred_trees(given, evidence, options, method)
    groups = Groups(
        evidence.lexicon.languages, evidence.finder, given.summary, given.classification
    )
    shaper = Shaper(evidence, options, given.outgroup)
    summary, sample = shaper.shape(given, groups)
    lexicon, characters = shaper.coded(summary.tip_labels)
    most = int(np.diff(characters.class_start).max())
    needed = _BYTES_A_CELL * len(summary) * most * worker_count(options.workers)
    require_memory(needed, f"{len(summary):,} nodes with {most:,} classes in one concept")
    forest = Forest(summary, sample or [summary], characters.languages, shaper.root_is_estimated)
    gold = _gold(evidence, options, groups, lexicon, characters, summary)
    unit = "" if shaper.has_fitted_lengths else given.unit
    notes += given.notes + shaper.notes(len(given.trees))
    return Problem(
        lexicon, characters, forest, groups, gold, given.origins, unit, notes, is_inferred
    )


def _gold(
    evidence: Evidence,
    options: Options,
    groups: Groups,
    lexicon: Lexicon,
    characters: Characters,
    summary: Tree,
) -> Gold | None:
    if evidence.gold is None:
        if options.node:
            raise InputError("--node says which ancestor to score. Give --gold with it.")
        return None
    language = evidence.gold.languages[0]
    own_names = [name for name in (language.id, language.name) if groups.under_label(name)]
    if groups.classification and groups.classification.is_group(language.glottocode):
        own_names.append(language.glottocode)
    group = options.node or next(iter(own_names), None)
    node = groups.node(group, summary) if group else summary.root
    return Gold(language.name, node, gold_classes(evidence.gold, lexicon, characters))
