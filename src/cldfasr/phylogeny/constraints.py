"""What is known before a tree is inferred: its languages, their clades, and their ages."""

import itertools
from dataclasses import dataclass

from cldfasr._util.errors import InputError, some
from cldfasr.io.origin import Origin
from cldfasr.lexicon.selection import Names, Selected
from cldfasr.phylogeny.ages import Ages, Dated, read_ages
from cldfasr.phylogeny.forests import on_tree
from cldfasr.phylogeny.priors import Priors
from cldfasr.trees.given import GivenTrees, TreeChoice, read_given
from cldfasr.trees.groups import ROOT, Groups
from cldfasr.trees.tree import Tree

LEAST_LANGUAGES = 4  # MrBayes infers no tree of fewer.


@dataclass(frozen=True)
class Constraints:
    selected: Selected
    groups: Groups
    priors: Priors
    origins: list[Origin]


def constrain(selected: Selected, choice: TreeChoice, ages: Ages | None) -> Constraints:
    given = read_given(choice, selected)
    selected, tree = _guide(given, selected, choice.clade)
    groups, languages = given.groups, selected.ids
    number_of = {id: number for number, id in enumerate(languages)}

    def numbered(ids: list[str]) -> frozenset[int]:
        return frozenset(number_of[id] for id in ids if id in number_of)

    clades = [numbered(tree.members(node)) for node in tree.inner[:-1]]
    dated, unused = {}, []
    for row in read_ages(ages, selected.lexicon.languages):
        try:
            members = numbered(_members(row.group, tree, groups))
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
        if members and (row.greatest or len(members) > 1):
            dated[members] = row
        else:
            dated.pop(members, None)
        unused += [row.group] * (not members)
    if unused and ages is not None:
        selected = selected.noting(f"Ages not used, as these are left out: {some(unused)}.")
    _check_consistent(dated, clades)
    priors = Priors(clades, {group: (row.least, row.greatest) for group, row in dated.items()})
    return Constraints(selected, groups, priors, given.origins)


def _guide(given: GivenTrees, selected: Selected, clade: Names) -> tuple[Selected, Tree]:
    """The constraints as a tree of the languages to use; a star if there are none."""
    if given.trees and (not given.has_summary or given.trees[0].rooted is False):
        raise InputError(
            f"{given.origins[0].location}: the constraints must be one rooted tree. "
            "Choose one with --tree-name, or root it."
        )
    tree = given.trees[0] if given.trees else Tree.star(selected.ids)
    selected = on_tree(selected.noting(*given.notes), tree)
    if clade:
        selected = selected.only(given.groups.members(clade, tree.pruned(selected.ids)))
    return selected.at_least(LEAST_LANGUAGES), tree.pruned(selected.ids)


def _members(group: str, tree: Tree, groups: Groups) -> list[str]:
    """A language, a named group, or languages with commas between them.

    Those of a list stand for the daughters of their common ancestor that they belong to.
    """
    finder, tips, is_named = groups.finder, set(tree.tip_labels), groups.named(group)
    found = finder.candidates(group)
    if found and (not is_named or (found[0].id == group and group in tips)):
        return [finder.one(group).id]
    if group.casefold() == ROOT:
        return tree.tip_labels
    if is_named:
        return groups.members(group, tree)
    named = set(groups.ids(group, tips))
    if unused := sorted(named - tips):
        raise InputError(f"{unused[0]} is not among the languages used. Name another.")
    daughters = map(tree.members, tree.children[tree.ancestor_of(named)])
    return [id for members in daughters if named.intersection(members) for id in members]


def _check_consistent(dated: dict[frozenset[int], Dated], clades: list[frozenset[int]]) -> None:
    """An engine would search for a starting tree that cannot exist."""
    for group, row in dated.items():
        if not row.greatest:
            raise InputError(f"{row.where}: the ancestor {row.group} must be older than 0 years.")
        if any(
            group & other and not (group <= other or other <= group) for other in [*clades, *dated]
        ):
            raise InputError(
                f"{row.where}: {row.group} overlaps another clade without lying inside or "
                "around it. No tree has both: correct one."
            )
    for (inner, young), (outer, old) in itertools.permutations(dated.items(), 2):
        if inner < outer and young.least >= old.greatest:
            raise InputError(
                f"{old.where}: {old.group} must be older than its descendant {young.group}, "
                f"which is at least {young.least:g} years old. Correct one of the ages."
            )
