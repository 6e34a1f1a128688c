"""From trees, given or inferred, to a Forest: pruned, rooted, cut to a clade, and with lengths."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.progress import track
from cldfasr.lexicon.selection import Names, Selected
from cldfasr.phylogeny.dated_tips import missed_change, with_dated_tips
from cldfasr.phylogeny.family_roots import has_many_families
from cldfasr.phylogeny.root_places import RootChances, RootClues, by_node, rooted_where_likely
from cldfasr.phylogeny.rooting import (
    rooted_at_midpoint,
    rooted_by_variance,
    rooted_on_outgroup,
    with_root_apart,
    with_root_centred,
)
from cldfasr.trees.clades import most_credible
from cldfasr.trees.forest import Forest
from cldfasr.trees.given import GivenTrees
from cldfasr.trees.tree import Tree

ROOTING_RULES = {
    "auto": (None, "on the most probable branch"),
    "variance": (rooted_by_variance, "where the distances to the tips vary least"),
    "midpoint": (rooted_at_midpoint, "at the midpoint"),
}
_FITTED = "Branch lengths were fitted to the cognates, as not all were given"


@dataclass(frozen=True)
class RootedForest:
    selected: Selected  # the languages on the trees, and all notes so far
    forest: Forest
    unit: str  # of the branch lengths, where known


def on_tree(selected: Selected, tree: Tree) -> Selected:
    return selected.only(tree.tip_labels, "Languages left out, with no tip ({count})").at_least(2)


def rooted_forest(
    given: GivenTrees,
    selected: Selected,
    clues: RootClues,
    rooting: str = "auto",
    clade: Names = None,
    fit_lengths: Callable[[Tree], Tree] | None = None,
) -> RootedForest:
    """An outgroup stays only if it is among the languages selected.

    With `fit_lengths` the trees are for reconstruction, and a new root is kept apart from its
    daughters.
    """
    selected, done = on_tree(selected.noting(*given.notes), given.trees[0]), Counter[str]()
    languages = set(selected.ids)
    outgroup = set(given.outgroup).intersection(given.trees[0].tip_labels)

    def with_lengths(tree: Tree) -> Tree:
        if tree.has_lengths or not fit_lengths:
            return tree
        done[_FITTED] += 1
        tree = fit_lengths(tree.sorted())
        return with_root_centred(tree, by_node(tree, clues.ages, 0))

    def rooted(tree: Tree) -> tuple[Tree, RootChances | None]:
        if outgroup:
            tree, notes = _on_outgroup(tree, languages, outgroup)
            done.update(notes)
            return tree, None
        if rooting == "keep" or (rooting == "auto" and not is_unrooted(tree)):
            return tree.pruned(languages), None
        tree = with_lengths(tree.pruned(languages))
        is_free = rooting == "auto" and given.is_inferred and not clues.groups
        root, how = ROOTING_RULES["variance" if is_free and has_many_families(tree) else rooting]
        done[f"Rooted {how}; --outgroup or --rooting change that"] += 1
        return (root(tree), None) if root else rooted_where_likely(tree, clues)

    found = [rooted(tree) for tree in track(given.trees, "Rooting trees")]
    trees, chances = [tree for tree, _ in found], [own for _, own in found]
    if fit_lengths and any(what.startswith("Rooted") for what in done):
        trees = list(map(with_root_apart, trees))
    if clade:
        members = given.groups.members(
            clade, trees[0] if given.has_summary else most_credible(trees)
        )
        trees = [tree.pruned(members) for tree in trees]
        chances = chances if len(members) == len(languages) else [None] * len(trees)
        note = f"The clade has {len(members)} of {len(languages)} languages."
        selected = selected.only(members).noting(note)
    trees = [with_lengths(tree) for tree in track(trees, "Fitting branch lengths")]
    # The lengths of a tree that was given stay as they are.
    ages = clues.ages if given.is_inferred or _FITTED in done else {}
    trees = [with_dated_tips(tree, ages) for tree in trees]
    best = 0 if given.has_summary else trees.index(most_credible(trees))
    if not given.has_summary:
        selected = selected.noting("The summary is the sample's maximum clade credibility tree.")
    forest = _forest(trees, chances, best, given.has_summary, selected.ids, ages)
    unit = "" if _FITTED in done else given.unit
    return RootedForest(selected.noting(*_counted(done, len(trees))), forest, unit)


def _forest(
    trees: list[Tree],
    chances: list[RootChances | None],
    best: int,
    has_summary: bool,
    languages: list[str],
    ages: Mapping[str, float],
) -> Forest:
    summary, in_sample = trees[best].sorted(), slice(has_summary and len(trees) > 1, None)
    trees = [summary, *trees[1:]] if has_summary else trees
    forest = Forest(summary, trees[in_sample], languages, missed=missed_change(summary, ages))
    if not (of_summary := chances[best]):
        return forest
    # A tree of the sample that came with a root keeps it.
    of_sample = [
        own.on(tree) if own else np.eye(1, len(tree), tree.root)[0]
        for tree, own in zip(trees[in_sample], chances[in_sample], strict=True)
    ]
    return replace(forest, root_chances=of_summary.on(summary), sample_root_chances=of_sample)


def _on_outgroup(
    tree: Tree, languages: set[str], outgroup: set[str]
) -> tuple[Tree, Collection[str]]:
    tree, notes = tree.pruned(languages | outgroup), []
    if is_unrooted(tree) or tree.ancestor_of(languages - outgroup) == tree.root:
        tree = rooted_on_outgroup(tree, outgroup)
        is_clade = outgroup in [set(tree.members(child)) for child in tree.children[tree.root]]
        apart = "The outgroup is no clade. The root parts it best from the rest"
        notes.append("Rooted on the outgroup" if is_clade else apart)
    return tree.pruned(languages), notes + ["The outgroup is dropped"] * bool(outgroup - languages)


def _counted(done: Counter[str], trees: int) -> Sequence[str]:
    return [f"{what}{f' ({n} of {trees} trees)' * (n < trees)}." for what, n in done.items()]


def is_unrooted(tree: Tree) -> bool:
    """Unless the file says, by the habit of programs that write unrooted trees: three branches at
    an unnamed top and two at all other nodes, with tips at unequal distances."""
    if tree.rooted is not None:
        return not tree.rooted
    counts = tree.child_count[tree.inner]
    if counts[-1] != 3 or (counts[:-1] != 2).any() or tree.labels[-1] or not tree.has_lengths:
        return False
    depths = tree.depths()[tree.tips]
    return bool(np.ptp(depths) > 1e-3 * depths.max())
