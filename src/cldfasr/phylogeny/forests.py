"""From trees, given or inferred, to a Forest: pruned, rooted, cut to a clade, and with lengths."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from cldfasr._util.progress import track
from cldfasr.lexicon.selection import Names, Selected
from cldfasr.phylogeny.rooting import (
    rooted_at_midpoint,
    rooted_by_variance,
    rooted_on_outgroup,
    with_root_apart,
)
from cldfasr.trees.clades import most_credible
from cldfasr.trees.forest import Forest
from cldfasr.trees.given import GivenTrees
from cldfasr.trees.tree import Tree

ROOTING_RULES = {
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
    rooting: str = "auto",
    clade: Names = None,
    fit_lengths: Callable[[Tree], Tree] | None = None,
) -> RootedForest:
    """An outgroup stays only if it is among the languages selected.

    With `fit_lengths` the trees are for reconstruction, and a new root is kept apart from its
    daughters.
    """
    selected, done = on_tree(selected.noting(*given.notes), given.trees[0]), Counter[str]()
    languages, outgroup = (
        set(selected.ids),
        set(given.outgroup).intersection(given.trees[0].tip_labels),
    )

    def with_lengths(tree: Tree) -> Tree:
        if tree.has_lengths or not fit_lengths:
            return tree
        done[_FITTED] += 1
        return fit_lengths(tree.sorted())

    def rooted(tree: Tree) -> Tree:
        if outgroup:
            tree, notes = _on_outgroup(tree, languages, outgroup)
            done.update(notes)
            return tree
        if rooting == "keep" or (rooting == "auto" and not _is_unrooted(tree)):
            return tree.pruned(languages)
        root, how = ROOTING_RULES.get(rooting, ROOTING_RULES["variance"])
        done[f"Rooted {how}; --outgroup or --rooting change that"] += 1
        return root(with_lengths(tree.pruned(languages)))

    is_estimated = rooting == "auto" and not outgroup and any(map(_is_unrooted, given.trees))
    trees = [rooted(tree) for tree in track(given.trees, "Rooting trees")]
    if fit_lengths and any(what.startswith("Rooted") for what in done):
        trees = list(map(with_root_apart, trees))
    if clade:
        members = given.groups.members(
            clade, trees[0] if given.has_summary else most_credible(trees)
        )
        trees = [tree.pruned(members) for tree in trees]
        is_estimated &= len(members) == len(languages)
        note = f"The clade has {len(members)} of {len(languages)} languages."
        selected = selected.only(members).noting(note)
    trees = [with_lengths(tree) for tree in track(trees, "Fitting branch lengths")]
    if given.has_summary:
        summary, sample = trees[0].sorted(), trees[1:]
    else:
        summary, sample = most_credible(trees).sorted(), trees
        selected = selected.noting("The summary is the sample's maximum clade credibility tree.")
    forest = Forest(summary, sample or [summary], selected.ids, is_estimated)
    unit = "" if _FITTED in done else given.unit
    return RootedForest(selected.noting(*_counted(done, len(trees))), forest, unit)


def _on_outgroup(
    tree: Tree, languages: set[str], outgroup: set[str]
) -> tuple[Tree, Collection[str]]:
    tree, notes = tree.pruned(languages | outgroup), []
    if _is_unrooted(tree) or tree.ancestor_of(languages - outgroup) == tree.root:
        tree = rooted_on_outgroup(tree, outgroup)
        is_clade = outgroup in [set(tree.members(child)) for child in tree.children[tree.root]]
        apart = "The outgroup is no clade. The root parts it best from the rest"
        notes.append("Rooted on the outgroup" if is_clade else apart)
    return tree.pruned(languages), notes + ["The outgroup is dropped"] * bool(outgroup - languages)


def _counted(done: Counter[str], trees: int) -> Sequence[str]:
    return [f"{what}{f' ({n} of {trees} trees)' * (n < trees)}." for what, n in done.items()]


def _is_unrooted(tree: Tree) -> bool:
    """Unless the file says, by the habit of programs that write unrooted trees: three branches at
    an unnamed top and two at all other nodes, with tips at unequal distances."""
    if tree.rooted is not None:
        return not tree.rooted
    counts = tree.child_count[tree.inner]
    if counts[-1] != 3 or (counts[:-1] != 2).any() or tree.labels[-1] or not tree.has_lengths:
        return False
    depths = tree.depths()[tree.tips]
    return bool(np.ptp(depths) > 1e-3 * depths.max())
