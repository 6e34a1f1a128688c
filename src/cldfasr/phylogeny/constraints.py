"""What is known before a tree is inferred: its languages, their clades, and their ages."""

import itertools
from dataclasses import dataclass

from cldfasr._util.errors import InputError, some
from cldfasr.api.evidence import Evidence
from cldfasr.api.options import Options
from cldfasr.io.origin import Origin
from cldfasr.phylogeny.ages import Ages, Dated, read_ages
from cldfasr.phylogeny.mrbayes_model import Priors
from cldfasr.trees.ancestors import ROOT
from cldfasr.trees.given import GivenTrees, read_given
from cldfasr.trees.groups import Groups
from cldfasr.trees.source import TreeSpec
from cldfasr.trees.tree import Tree

LEAST_LANGUAGES = 4  # MrBayes infers no tree of fewer.


@dataclass(frozen=True)
class Constraints:
    languages: list[str]  # in the order of the wordlist
    priors: Priors
    origins: list[Origin]
    notes: list[str]


def constrain(
    evidence: Evidence, spec: TreeSpec | None, ages: Ages | None, options: Options
) -> Constraints:
    given = read_given(spec, evidence, options)
    groups = Groups(
        evidence.lexicon.languages, evidence.finder, given.summary, given.classification
    )
    tree, notes = _guide(given, evidence, groups, options)
    on_tree = set(tree.tip_labels)
    languages = [id for id in evidence.lexicon.language_ids if id in on_tree]
    number_of = {id: number for number, id in enumerate(languages)}

    def numbered(ids: list[str]) -> frozenset[int]:
        return frozenset(number_of[id] for id in ids if id in number_of)

    clades = [numbered(tree.members(node)) for node in tree.inner[:-1]]
    dated = {}
    for row in read_ages(ages, evidence.lexicon.languages):
        try:
            members = numbered(_members(row.group, tree, groups))
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
        if members and (row.greatest or len(members) > 1):
            dated[members] = row
        else:
            dated.pop(members, None)
    _check_consistent(dated, clades)
    priors = Priors(clades, {group: (row.least, row.greatest) for group, row in dated.items()})
    return Constraints(languages, priors, given.origins, notes)


def _guide(
    given: GivenTrees, evidence: Evidence, groups: Groups, options: Options
) -> tuple[Tree, list[str]]:
    """The constraints as a tree of the languages to use; a star if there are none."""
    usable, tree, notes = evidence.usable, given.summary, list(given.notes)
    if given.trees and (tree is None or tree.rooted is False):
        raise InputError(
            f"{given.origins[0].location}: the constraints must be one rooted tree. "
            "Choose one with --tree-name, or root it."
        )
    if tree is None:
        count = len(usable)
        tree = Tree.from_parents([count] * count + [-1], [0] * (count + 1), [*usable, ""])
    kept = set(usable).intersection(tree.tip_labels)
    if absent := [evidence.finder.one(id).name for id in usable if id not in kept]:
        notes.append(f"Languages left out, with no tip ({len(absent)}): {some(absent)}.")
    if options.clade and len(kept) > 1:
        kept = set(groups.members(options.clade, tree.pruned(kept)))
    if len(kept) < LEAST_LANGUAGES:
        raise InputError(
            f"Only {len(kept)} languages are left; MrBayes needs {LEAST_LANGUAGES}. Choose more."
        )
    return tree.pruned(kept), notes


def _members(group: str, tree: Tree, groups: Groups) -> list[str]:
    """A language, a named group, or languages with commas between them.

    Those of a list stand for the daughters of their common ancestor that they belong to.
    """
    finder, on_tree = groups.finder, set(tree.tip_labels)
    is_named = groups.under_label(group) or (
        groups.classification and groups.classification.is_group(group)
    )
    if finder.candidates(group) and (not is_named or finder.candidates(group)[0].id == group):
        return [finder.one(group).id]
    if group.casefold() == ROOT:
        return tree.tip_labels
    if is_named:
        return groups.members(group, tree)
    named = set(finder.ids(group))
    if unused := sorted(named - on_tree):
        raise InputError(f"{unused[0]} is not among the languages used. Name another.")
    daughters = map(tree.members, tree.children[tree.ancestor_of(named)])
    return [id for members in daughters if named.intersection(members) for id in members]


def _check_consistent(dated: dict[frozenset[int], Dated], clades: list[frozenset[int]]) -> None:
    """MrBayes would search for a starting tree that cannot exist."""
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
