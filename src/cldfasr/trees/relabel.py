"""Put language IDs on the tips of trees as they were read, and say what does not match."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr._util.limits import require_memory
from cldfasr._util.progress import track
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder, Names, loose
from cldfasr.trees.files import TreeText
from cldfasr.trees.matching import Matching, TipMap, match_labels, read_tip_map
from cldfasr.trees.tree import Tree

# Marks a tip that is no language, so that its label cannot be taken for an ID.
UNMATCHED = "\0"
_BYTES_A_NODE = 100  # with all that a run derives from a tree


@dataclass(frozen=True)
class Relabelled:
    trees: list[Tree]
    outgroup: list[str]  # labels in these trees
    notes: list[str]


def relabel(
    texts: Sequence[TreeText],
    taxa: Sequence[Language],
    languages: Sequence[Language],
    finder: Finder[Language],
    wanted: Collection[str],
    tip_map: TipMap | None = None,
    outgroup: Names = None,
) -> Relabelled:
    """All `languages` take part in matching; `wanted` are those that the run would use."""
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
    notes = []
    if len(trees) == 1:
        trees[0], attested = _with_attested_ancestors(trees[0], languages, wanted)
        if attested:
            notes.append(f"Inner nodes of the tree, attached to it as tips: {some(attested)}.")
    outside = _outgroup_labels(outgroup, new, finder)
    on_tree = set(trees[0].tip_labels)
    _check_enough(texts[0].where, labels, matching, on_tree, wanted)
    unmatched = [
        label for label in labels if new[label][0] == UNMATCHED and new[label] not in outside
    ]
    return Relabelled(trees, outside, _matching_notes(matching, unmatched) + notes)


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


def _outgroup_labels(outgroup: Names, new: dict[str, str], finder: Finder[Language]) -> list[str]:
    """An outgroup is named by its label in the tree, or as a language of the wordlist."""
    by_label = {loose(label): id for label, id in new.items()} | new
    labels = []
    for name in finder.split(outgroup):
        label = by_label.get(name) or by_label.get(loose(name))
        label = label or (finder.one(name).id if finder.candidates(name) else "")
        if label not in new.values():
            raise InputError(f"The outgroup {name!r} is not a tip of the tree. Check its spelling.")
        labels.append(label)
    return labels


def _check_enough(
    where: str, labels: list[str], matching: Matching, on_tree: set[str], wanted: Collection[str]
) -> None:
    """Half of the tips or half of the languages must match: either side may be the larger."""
    used = on_tree.intersection(wanted)
    if 2 * len(matching.language_of) < len(labels) and 2 * len(used) < len(wanted):
        tips = [label for label in labels if label not in matching.language_of]
        ambiguous = f" ({len(matching.ambiguous)} more are ambiguous)" if matching.ambiguous else ""
        raise InputError(
            f"{where}: only {len(matching.language_of)} of {len(labels)} tips match a language"
            f"{ambiguous}. Tips without a language: {some(tips, 3)}. Languages without a tip: "
            f"{some([id for id in wanted if id not in on_tree], 3)}. "
            "Check that this is the right tree, or give a table of tips and languages with --map."
        )


def _matching_notes(matching: Matching, unmatched: list[str]) -> list[str]:
    notes = []
    if set(matching.counts) != {"ID"}:
        ways = ", ".join(f"{count} by {stage}" for stage, count in matching.counts.items())
        notes.append(f"Tips matched to languages: {ways}.")
    if unknown := [label for label in unmatched if label not in matching.ambiguous]:
        notes.append(f"Tips left out, with no language ({len(unknown)}): {some(unknown)}.")
    if doubts := [f"{tip} ({' or '.join(ids[:3])}?)" for tip, ids in matching.ambiguous.items()]:
        notes.append(
            f"Tips left out as ambiguous ({len(doubts)}; --map settles them): {some(doubts, 3)}."
        )
    return notes
