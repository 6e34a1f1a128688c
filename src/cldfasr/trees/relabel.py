"""Put language IDs on the tips of trees as they were read, and say what does not match."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.errors import InputError, closest, some
from cldfasr._util.limits import require_memory
from cldfasr._util.progress import track
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder
from cldfasr.trees.files import TreeText
from cldfasr.trees.matching import Matching, TipMap, match_labels, read_tip_map
from cldfasr.trees.tree import Tree

# Marks a tip that is no language, so that its label cannot be taken for an ID.
UNMATCHED = "\0"
_BYTES_A_NODE = 100  # with all that a run derives from a tree
_MOST_NAMED = 40  # of the tips without a language


@dataclass(frozen=True)
class Relabelled:
    trees: list[Tree]
    label_of: dict[str, str]  # in these trees, by the label that was read
    matching: Matching
    free: list[Language]  # the languages without a tip
    attested: list[str]  # the languages that label inner nodes

    def notes(self, outgroup: Collection[str] = ()) -> list[str]:
        notes, ambiguous = [], self.matching.ambiguous
        if set(self.matching.counts) != {"ID"}:
            ways = ", ".join(f"{count} by {stage}" for stage, count in self.matching.counts.items())
            notes.append(f"Tips matched to languages: {ways}.")
        unmatched = [
            x for x, new in self.label_of.items() if new[0] == UNMATCHED and new not in outgroup
        ]
        if unknown := [label for label in unmatched if label not in ambiguous]:
            tips = _with_candidates(unknown, self.free, _MOST_NAMED)
            notes.append(f"Tips left out, with no language ({len(unknown)}): {tips}.")
        if doubts := [f"{tip} ({' or '.join(ids[:3])}?)" for tip, ids in ambiguous.items()]:
            tips = some(doubts, _MOST_NAMED)
            notes.append(f"Tips left out as ambiguous ({len(doubts)}; --map settles them): {tips}.")
        if self.attested:
            notes.append(f"Inner nodes of the tree, attached to it as tips: {some(self.attested)}.")
        return notes


def relabel(
    texts: Sequence[TreeText],
    taxa: Sequence[Language],
    finder: Finder[Language],
    wanted: Collection[str],
    tip_map: TipMap | None = None,
) -> Relabelled:
    """All the finder's languages take part in matching; the run would use those `wanted`."""
    languages = finder.entries
    first = texts[0].parse()
    labels = first.tip_labels
    given = read_tip_map(tip_map, labels, finder) if tip_map else None
    matching = match_labels(labels, languages, taxa, given)
    new = {label: matching.language_of.get(label, UNMATCHED + label) for label in labels}
    require_memory(len(texts) * len(first) * _BYTES_A_NODE, f"{len(texts):,} trees of this size")
    trees = [_with_tip_labels(first, new)]
    # One at a time, so that only arrays and shared labels are kept of each.
    for text in track(texts[1:], "Reading trees"):
        tree = text.parse()
        if odd := new.keys() ^ set(tree.tip_labels):
            raise InputError(
                f"{text.where} and {texts[0].where} differ in their tips: {some(sorted(odd))}. "
                "A sample needs the same tips in all trees; choose one tree with --tree-name."
            )
        trees.append(_with_tip_labels(tree, new))
    attested: list[str] = []
    if len(trees) == 1:
        trees[0], attested = _with_attested_ancestors(trees[0], languages, wanted)
    on_tree = set(trees[0].tip_labels)
    free = [language for language in languages if language.id not in on_tree]
    found = Relabelled(trees, new, matching, free, attested)
    _check_enough(texts[0].where, found, wanted)
    return found


def _with_tip_labels(tree: Tree, new: dict[str, str]) -> Tree:
    pairs = zip(tree.labels, tree.is_tip.tolist(), strict=True)
    labels = [new[label] if is_tip else label for label, is_tip in pairs]
    return replace(tree, labels=labels, length=np.maximum(tree.length, 0))


def _with_attested_ancestors(
    tree: Tree, languages: Sequence[Language], wanted: Collection[str]
) -> tuple[Tree, list[str]]:
    """A wanted language that labels an inner node becomes a tip there, at no distance."""
    node_of = {tree.labels[node]: node for node in tree.inner.tolist() if tree.labels[node]}
    free = set(wanted) - set(tree.tip_labels)
    matching = match_labels(list(node_of), languages)
    found = {id: node_of[label] for label, id in matching.language_of.items() if id in free}
    return (tree.with_tips(found, 0.0) if found else tree), list(found)


def _check_enough(where: str, found: Relabelled, wanted: Collection[str]) -> None:
    """Half of the tips or half of the languages must match: either side may be the larger."""
    labels, matching = found.label_of, found.matching
    free = sorted({language.id for language in found.free}.intersection(wanted))
    if 2 * len(matching.language_of) < len(labels) and 2 * len(free) > len(wanted):
        tips = [label for label in labels if label not in matching.language_of]
        ambiguous = f" ({len(matching.ambiguous)} more are ambiguous)" if matching.ambiguous else ""
        raise InputError(
            f"{where}: only {len(matching.language_of)} of {len(labels)} tips match a language"
            f"{ambiguous}. Tips without a language: {_with_candidates(tips, found.free, 5)}. "
            f"Languages without a tip: {some(free, 3)}. Check that this is the right tree, or give "
            "a table of tips and languages with --map."
        )


def _with_candidates(tips: Sequence[str], free: Sequence[Language], most: int) -> str:
    names = [language.name for language in free]
    close = (" or ".join(closest(tip.replace("_", " "), names)) for tip in tips[:most])
    shown = [f"{tip} ({name}?)" if name else tip for tip, name in zip(tips, close, strict=False)]
    return some([*shown, *tips[most:]], most)
