"""The one way from a wordlist to rooted trees.

Trees are read, or an `Estimator` infers one from all concepts and others from resampled concepts.
`rooted_forest` then treats both alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from cldfasr._util.errors import InputError, no_effect, some
from cldfasr._util.limits import require_memory
from cldfasr._util.parallel import run_tasks
from cldfasr._util.plugins import function_at
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.matrix import Characters
from cldfasr.distances.measures import Measured
from cldfasr.io.origin import Origin
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Selected
from cldfasr.phylogeny.ages import language_ages
from cldfasr.phylogeny.averaging import path_lengths
from cldfasr.phylogeny.family_roots import FamilyJoining
from cldfasr.phylogeny.forests import RootedForest, is_unrooted, rooted_forest
from cldfasr.phylogeny.from_distances import ordered
from cldfasr.phylogeny.from_similarities import trees_at_once
from cldfasr.phylogeny.from_words import BYTES_A_PAIR, WordJoining
from cldfasr.phylogeny.grouping import completed, expert_paths, widest_groups, with_groups_at_root
from cldfasr.phylogeny.lengths import with_fitted_lengths
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.phylogeny.relatedness import one_family, outgroup_notes
from cldfasr.phylogeny.root_places import RootClues
from cldfasr.phylogeny.usable_forms import Wordlist
from cldfasr.trees.ancestors import Node, described_nodes
from cldfasr.trees.dates import given_ages
from cldfasr.trees.expert import Paths
from cldfasr.trees.forest import Forest
from cldfasr.trees.given import GivenTrees, TreeChoice, read_given
from cldfasr.trees.glottolog_at_hand import have_glottocodes
from cldfasr.trees.groups import Groups
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree

RESAMPLED_TREES = 20
_LEAST_CHANGES = 0.5  # on a branch, in the whole list
_OFFER = (
    "The languages have Glottocodes. Add --classification glottolog to keep Glottolog's groups; "
    "it is downloaded once."
)


class Estimator(Protocol):
    """Its trees are unrooted."""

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
        forest = self.forest
        nodes = described_nodes(forest.summary, self.groups, forest.support, forest.root_chances)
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
    transcription: str = "auto",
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
    words, clues = Wordlist(selected.used, transcription), RootClues()
    is_open = choice.rooting == "auto" and not given.outgroup and any(map(is_unrooted, given.trees))
    if is_inferred or is_open or not all(tree.has_lengths for tree in given.trees):
        sounds = words.sounds if is_inferred or is_open else None
        clues, selected = _with_ages(
            RootClues(sounds, sorted(selected.ids)), selected, given, choice
        )
    else:
        choice.refuse("a tree that is to be inferred, rooted or given lengths", "ages")
    if is_inferred:
        given = _from_words(given, words, clues, choice, follow_groups, seed, workers)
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

    ingroup = selected.only(set(selected.ids) - set(() if choice.keep_outgroup else given.outgroup))
    rooted = rooted_forest(given, ingroup, clues, choice.rooting, choice.clade, fitted)
    lexicon, characters = coding(rooted.selected.ids)
    notes, tree = list(rooted.selected.notes), rooted.forest.summary
    if not (is_inferred or choice.related or choice.keep_outgroup):
        notes += outgroup_notes(rooted.selected, characters, given.experts.family_of, tree)
    if not tree.labels[-1]:
        notes += given.experts.root_name_notes(tree.tip_labels)
    rest = given.groups, given.origins, rooted.unit, notes, is_inferred
    return WordsOnTrees(lexicon, characters, rooted.forest, *rest)


def distance_trees(
    found: Measured,
    method: str,
    given: GivenTrees,
    choice: TreeChoice,
    constrain: bool = False,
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
    paths, selected = _constraints(given, selected) if constrain else ({}, selected)
    if paths:
        paths = completed(paths, sorted(selected.ids), ordered(found.matrix.values, order))
    clues = RootClues(found.lists.sounds, ids, groups=widest_groups(paths))
    clues, selected = _with_ages(clues, selected, given, choice)
    estimator = function_at(TREE_METHODS[method].estimator)(found, order, paths)
    if TREE_METHODS[method].needs_evidence and not paths:
        estimator = FamilyJoining(estimator, clues)
    count = len(lexicon.concepts)
    draws = np.random.default_rng(seed).multinomial(count, [1 / count] * count, bootstrap)
    draws = draws[:, np.argsort(np.argsort([concept.id for concept in lexicon.concepts]))]
    trees = inferred(estimator, draws, len(ids), workers)
    given = replace(given, trees=trees, is_inferred=True)
    return rooted_forest(given, selected, clues, choice.rooting)


def _constraints(given: GivenTrees, selected: Selected) -> tuple[Paths, Selected]:
    paths, source = expert_paths(given.experts, selected.ids, (), use_columns=True)
    if not paths:
        raise InputError(
            "--constrain needs groups that tell these languages apart. Give them with --groups, "
            "or with --classification glottolog if the languages have Glottocodes."
        )
    return paths, selected.noting(f"The tree keeps the groups of {source}.")


def _with_ages(
    clues: RootClues, selected: Selected, given: GivenTrees, choice: TreeChoice
) -> tuple[RootClues, Selected]:
    ages, groups = language_ages(choice.ages, given.groups)
    if dated := selected.names(set(selected.ids).intersection(ages)):
        selected = selected.noting(f"Ancient languages, whose ages are used: {some(dated)}.")
    elif choice.ages is not None:
        raise no_effect("ages", "the age of one of the languages used")
    if groups:
        selected = selected.noting(f"Only asr.phylogeny uses the ages of groups: {some(groups)}.")
    return replace(clues, ages=ages), selected


def _related(given: GivenTrees, selected: Selected, choice: TreeChoice) -> Selected:
    """One family and the outgroup, unless the user says that all are related."""
    count = len(selected.ids)
    require_memory(BYTES_A_PAIR * count**2, f"The distances between {count:,} languages")
    if choice.related:
        return selected
    ingroup = selected.only(set(selected.ids) - set(given.outgroup)).at_least(2)
    clade = given.groups.ids(choice.clade, ingroup.ids)
    family = one_family(ingroup, cognate_characters(ingroup.used), given.experts.family_of, clade)
    return replace(selected.only({*family.ids, *given.outgroup}), notes=family.notes)


def _from_words(
    given: GivenTrees,
    words: Wordlist,
    clues: RootClues,
    choice: TreeChoice,
    follow_groups: bool,
    seed: int,
    workers: int | None,
) -> GivenTrees:
    if choice.rooting == "keep":
        raise no_effect("rooting keep", "a tree, given with --tree")
    ids, paths, source = words.lexicon.language_ids, Paths(), ""
    if follow_groups:
        family = () if choice.related else set(ids) - set(given.outgroup)
        paths, source = expert_paths(given.experts, ids, family, not choice.infer_tree)
    resamplings = (choice.max_trees or RESAMPLED_TREES) if follow_groups and not paths else 0
    joining, basis = words.joining(workers)
    # The Bayesian bootstrap leaves no language without data.
    draws = joining.drawn_weights(np.random.default_rng(seed), resamplings)
    estimator: Estimator = joining
    if paths:
        free = joining.reweighted(np.ones(draws.shape[1]))
        paths = completed(paths, ids, path_lengths([free], ids))
        estimator = replace(joining, paths=paths)
    elif isinstance(joining, WordJoining):
        estimator = FamilyJoining(joining, clues)
    trees = inferred(estimator, draws, len(ids), workers)
    # On a branch of no length an ancestor would be its daughter, beyond all doubt.
    least = _LEAST_CHANGES / draws.shape[1]
    trees = [tree.with_lengths(np.append(tree.length[:-1].clip(least), 0)) for tree in trees]
    note, is_asked = f"No tree was given, so one is inferred from {basis}", choice.names_groups
    if paths:
        trees = [with_groups_at_root(trees[0], paths)]
        note += f", keeping the groups of {source}"
        note += " (--infer-tree passes them over)" * (not is_asked)
    note += f", and {resamplings} more by resampling concepts" * bool(resamplings)
    notes = [*given.notes, f"{note}."]
    is_settled = choice.classification or is_asked or choice.infer_tree or given.experts.glottolog
    notes += [_OFFER] * (
        follow_groups and not is_settled and have_glottocodes(words.lexicon.languages)
    )
    return replace(given, trees=trees, notes=notes, is_inferred=True)
