"""Bring trees into the shape that a reconstruction needs: pruned, rooted, and with lengths."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr._util.progress import track
from cldfasr.api.evidence import Evidence
from cldfasr.api.options import Options
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.phylogeny.lengths import with_fitted_lengths
from cldfasr.phylogeny.rooting import rooted_at_midpoint, rooted_by_variance, rooted_on_outgroup
from cldfasr.trees.clades import most_credible
from cldfasr.trees.given import GivenTrees
from cldfasr.trees.groups import Groups
from cldfasr.trees.tree import Tree

_ROOTING_BY = {
    "variance": (rooted_by_variance, "where the distances to the tips vary least"),
    "midpoint": (rooted_at_midpoint, "at the midpoint"),
}
_FITTED = "Branch lengths fitted by maximum likelihood, as not all were given"


class Shaper:
    """Prunes, roots and measures trees, and keeps count of what it did."""

    def __init__(self, evidence: Evidence, options: Options, outgroup: list[str]) -> None:
        self.evidence, self.options, self.outgroup = evidence, options, outgroup
        self.done: Counter[str] = Counter()
        self.remarks: list[str] = []
        self.root_is_estimated = False
        self._coded: dict[frozenset[str], tuple[Lexicon, Characters]] = {}

    def shape(self, given: GivenTrees, groups: Groups) -> tuple[Tree, list[Tree]]:
        """The summary tree and the sample."""
        languages = self._on_tree(given.trees[0])
        trees = [self._rooted(tree, languages) for tree in track(given.trees, "Rooting trees")]
        if self.options.clade:
            guide = trees[0] if given.summary else most_credible(trees)
            members = groups.members(self.options.clade, guide)
            trees = [tree.pruned(members) for tree in trees]
            self.root_is_estimated &= len(members) == len(languages)
            self.remarks.append(f"The clade has {len(members)} of {len(languages)} languages.")
        trees = [self._with_lengths(tree) for tree in track(trees, "Fitting branch lengths")]
        if given.summary:
            return trees[0].sorted(), trees[1:]
        self.remarks.append("The summary is the sample's maximum clade credibility tree.")
        return most_credible(trees).sorted(), trees

    @property
    def has_fitted_lengths(self) -> bool:
        return _FITTED in self.done

    def coded(self, languages: Collection[str]) -> tuple[Lexicon, Characters]:
        key = frozenset(languages)
        if key not in self._coded:
            lexicon = self.evidence.lexicon.with_languages(key)
            self._coded[key] = lexicon, Characters.of(lexicon)
        return self._coded[key]

    def notes(self, tree_count: int) -> list[str]:
        shares = {what: f" ({n} of {tree_count} trees)" for what, n in self.done.items()}
        return self.remarks + [
            f"{what}{shares[what] if tree_count > 1 else ''}." for what in shares
        ]

    def _on_tree(self, tree: Tree) -> set[str]:
        tips = set(tree.tip_labels)
        wanted = [id for id in self.evidence.usable if id not in self.outgroup]
        if absent := [self.evidence.finder.one(id).name for id in wanted if id not in tips]:
            self.remarks.append(f"Languages left out, with no tip ({len(absent)}): {some(absent)}.")
        if len(wanted) - len(absent) < 2:
            raise InputError(
                f"Only {len(wanted) - len(absent)} of the languages chosen are on the tree, and "
                "two are needed. Choose more, or give another tree."
            )
        return tips.intersection(wanted)

    def _rooted(self, tree: Tree, languages: set[str]) -> Tree:
        if outgroup := set(self.outgroup).intersection(tree.tip_labels):
            tree = tree.pruned(languages | outgroup)
            if _is_unrooted(tree) or tree.ancestor_of(languages) == tree.root:
                tree = rooted_on_outgroup(tree, outgroup)
                self.done["Rooted on the outgroup"] += 1
            self.done["The outgroup is dropped"] += 1
            return tree.pruned(languages)
        rooting = self.options.rooting
        if rooting == "auto":
            rooting = "variance" if _is_unrooted(tree) else "keep"
        tree = tree.pruned(languages)
        if rooting == "keep":
            return tree
        self.root_is_estimated = self.options.rooting == "auto"
        root, how = _ROOTING_BY[rooting]
        self.done[f"Rooted {how}; --outgroup or --rooting change that"] += 1
        return root(self._with_lengths(tree))

    def _with_lengths(self, tree: Tree) -> Tree:
        if tree.has_lengths:
            return tree
        self.done[_FITTED] += 1
        return with_fitted_lengths(
            tree.sorted(), self.coded(tree.tip_labels)[1], self.options.workers
        )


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
