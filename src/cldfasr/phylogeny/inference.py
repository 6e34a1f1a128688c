"""The one way from a wordlist to rooted trees.

Trees are read, or an `Estimator` infers one from all concepts and others from resampled concepts.
`rooted_forest` then treats both alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from cldfasr._util.errors import InputError, no_effect
from cldfasr._util.limits import require_memory
from cldfasr._util.parallel import run_tasks
from cldfasr._util.plugins import function_at
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.matrix import Characters
from cldfasr.distances.measures import Measured
from cldfasr.io.origin import Origin
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Selected
from cldfasr.phylogeny.forests import RootedForest, rooted_forest
from cldfasr.phylogeny.from_cognates import CognateJoining
from cldfasr.phylogeny.from_similarities import trees_at_once
from cldfasr.phylogeny.lengths import with_fitted_lengths
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.phylogeny.relatedness import one_family, outgroup_notes
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.dates import given_ages
from cldfasr.trees.expert import informative
from cldfasr.trees.forest import Forest
from cldfasr.trees.given import GivenTrees, TreeChoice, read_given
from cldfasr.trees.groups import Groups, Path
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree

RESAMPLED_TREES = 20
_BYTES_A_PAIR = 130


class Estimator(Protocol):
    """Its trees are unrooted, unless they keep an expert's groups."""

    def tree(self, workers: int | None) -> Tree: ...

    def reweighted(self, weights: np.ndarray) -> Tree: ...


@dataclass(frozen=True, eq=False)
class WordsOnTrees:
    """What a method of reconstruction works on."""

    lexicon: Lexicon  # the languages on the trees
    characters: Characters
    forest: Forest
    groups: Groups
    origins: Sequence[Origin] = ()  # of the trees
    unit: str = ""
    notes: Sequence[str] = ()
    is_inferred: bool = False

    @cached_property
    def nodes(self) -> list[Node]:
        """One for each node of the summary tree."""
        nodes = described_nodes(self.forest.summary, self.groups, self.forest.support)
        ages = given_ages(self.forest.summary, self.forest.sample, self.unit)
        return [replace(x, age=age) for x, age in zip(nodes, ages, strict=True)] if ages else nodes


def inferred(estimator: Estimator, draws: np.ndarray, size: int, workers: int | None) -> list[Tree]:
    """The tree of all concepts, and then one for each row of weights."""
    tree = estimator.tree(workers)
    at_once = trees_at_once(size, workers) if len(draws) else 1
    return [tree, *run_tasks(estimator.reweighted, list(draws), at_once, "Resampling")]


def words_on_trees(
    selected: Selected,
    choice: TreeChoice,
    own: TreeSpec | None = None,
    follow_groups: bool = False,
    seed: int = 0,
    workers: int | None = None,
    fit_lengths: bool = True,
) -> WordsOnTrees:
    """`own` is the wordlist's dataset, whose trees are used if it has some and none is given.

    With `follow_groups`, an inferred tree keeps the experts' groups, or else has a sample.
    """
    origin = selected.within_limits().lexicon.origin
    if origin.has_trees and not (choice.names_trees or choice.infer_tree):
        choice = replace(choice, tree=origin.location if isinstance(own, Lexicon | None) else own)
        selected = selected.noting(
            "The dataset's own trees are used (--infer-tree passes them over)."
        )
    given = read_given(choice, selected)
    if is_inferred := not given.trees:
        selected = _related(given, selected, choice)
        given = _from_cognates(given, selected, choice, follow_groups, seed, workers)
    coded: dict[frozenset[str], tuple[Lexicon, Characters]] = {}

    def coding(languages: Sequence[str]) -> tuple[Lexicon, Characters]:
        if (key := frozenset(languages)) not in coded:
            lexicon = selected.only(key).used
            coded[key] = lexicon, cognate_characters(lexicon)
        return coded[key]

    def fitted(tree: Tree) -> Tree:
        if not fit_lengths:
            return tree.with_lengths(np.ones(len(tree)))
        return with_fitted_lengths(tree, coding(tree.tip_labels)[1], workers)

    ingroup = selected.only(set(selected.ids) - set(given.outgroup))
    rooted = rooted_forest(given, ingroup, choice.rooting, choice.clade, fitted)
    lexicon, characters = coding(rooted.selected.ids)
    notes, tree = list(rooted.selected.notes), rooted.forest.summary
    if not (is_inferred or choice.related):
        notes += outgroup_notes(rooted.selected, characters, given.experts.family_of, tree)
    rest = given.groups, given.origins, rooted.unit, notes, is_inferred
    return WordsOnTrees(lexicon, characters, rooted.forest, *rest)


def distance_trees(
    found: Measured,
    method: str,
    given: GivenTrees,
    rooting: str = "auto",
    bootstrap: int = 0,
    seed: int = 0,
    workers: int | None = None,
) -> RootedForest:
    """Of the languages whose distances are all known. The outgroup stays in the trees."""
    lexicon, shared = found.lists.lexicon, found.lists.min_shared
    ids, selected = lexicon.language_ids, found.lists.selected
    kept = found.matrix.complete_part(np.isin(ids, given.outgroup)).tolist()
    why = f"Lists left out, as they share under {shared} concepts with others (see --min-shared)"
    selected = selected.only([ids[at] for at in kept], why).at_least(2)
    if set(selected.ids) <= set(given.outgroup):
        raise InputError("The outgroup has all the languages. Name only those outside.")
    # In the order of their IDs, so that ties do not depend on the order of the rows.
    order = np.array(sorted(kept, key=ids.__getitem__))
    estimator = function_at(TREE_METHODS[method].estimator)(found, order)
    count = len(lexicon.concepts)
    draws = np.random.default_rng(seed).multinomial(count, [1 / count] * count, bootstrap)
    draws = draws[:, np.argsort(np.argsort([concept.id for concept in lexicon.concepts]))]
    trees = inferred(estimator, draws, len(ids), workers)
    return rooted_forest(replace(given, trees=trees), selected, rooting)


def _related(given: GivenTrees, selected: Selected, choice: TreeChoice) -> Selected:
    """One family and the outgroup, unless the user says that all are related."""
    count = len(selected.ids)
    require_memory(_BYTES_A_PAIR * count**2, f"The distances between {count:,} languages")
    if choice.related:
        return selected
    ingroup = selected.only(set(selected.ids) - set(given.outgroup)).at_least(2)
    clade = given.groups.ids(choice.clade, ingroup.ids)
    family = one_family(ingroup, cognate_characters(ingroup.used), given.experts.family_of, clade)
    return replace(selected.only({*family.ids, *given.outgroup}), notes=family.notes)


def _from_cognates(
    given: GivenTrees,
    selected: Selected,
    choice: TreeChoice,
    follow_groups: bool,
    seed: int,
    workers: int | None,
) -> GivenTrees:
    if choice.rooting == "keep":
        raise no_effect("rooting keep", "a tree, given with --tree")
    paths, source = _expert_paths(given, selected.ids, choice) if follow_groups else ([], "")
    resamplings = (choice.max_trees or RESAMPLED_TREES) if follow_groups and not paths else 0
    characters = cognate_characters(selected.used)
    # The Bayesian bootstrap leaves no language without data.
    size = resamplings, len(characters.coded_characters)
    draws = np.random.default_rng(seed).exponential(size=size)
    note = "No tree was given, so one is inferred from the shares of cognates (MVR)"
    note += f", keeping the groups of {source}" * bool(paths)
    note += f", and {resamplings} more by resampling concepts" * bool(resamplings)
    trees = inferred(CognateJoining(characters, paths), draws, len(selected.ids), workers)
    return replace(given, trees=trees, notes=[*given.notes, f"{note}."])


def _expert_paths(
    given: GivenTrees, ids: Sequence[str], choice: TreeChoice
) -> tuple[list[Path], str]:
    """From the first source that tells the languages apart."""
    experts = given.experts
    sources = {"the table given": experts.in_table, "Glottolog": experts.in_glottolog}
    if not choice.infer_tree:
        sources["the dataset (--infer-tree passes them over)"] = experts.in_columns
    for source, paths in sources.items():
        if paths and not choice.related:
            paths = experts.within_family(paths, set(ids) - set(given.outgroup))
        if paths and (found := informative([paths[id] for id in ids])):
            return found, source
    return [], ""
