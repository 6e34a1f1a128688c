"""Trees that keep the groups of a classification.

>>> distances = np.array([[0.0, 2, 4, 4], [2, 0, 4, 4], [4, 4, 0, 2], [4, 4, 2, 0]])
>>> paths = {"a": ("X",), "b": ("Y",), "c": ("X",), "d": ("Y",)}
>>> tree = with_groups_at_root(joined_in_groups(distances, "abcd", "nj", None, paths), paths)
>>> sorted(sorted(tree.members(child)) for child in tree.children[-1])
[['a', 'c'], ['b', 'd']]
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from cldfasr.phylogeny.joining import join
from cldfasr.phylogeny.rooting import rooted_on_outgroup
from cldfasr.trees.expert import Experts, Paths, informative
from cldfasr.trees.groups import Path
from cldfasr.trees.tree import Tree


def expert_paths(
    experts: Experts, ids: Sequence[str], family: Collection[str], use_columns: bool
) -> tuple[Paths, str]:
    """From the first source that tells the languages apart, and that source's name.

    The languages of `family` are related, whatever the source calls their family.
    """
    sources = {"the table given": experts.in_table}
    if experts.glottolog:
        sources[experts.glottolog.title] = experts.in_glottolog
    if use_columns:
        sources["the dataset"] = experts.in_columns
    for source, paths in sources.items():
        if paths and family:
            paths = experts.within_family(paths, family)
        if paths and (found := informative([paths[id] for id in ids])):
            return dict(zip(ids, found, strict=True)), source
    return {}, ""


def joined_in_groups(
    distances: np.ndarray,
    labels: Sequence[str],
    rule: Literal["nj", "bionj", "mvr"],
    variances: np.ndarray | None,
    paths: Paths | None,
) -> Tree:
    """As `join`, but no branch goes through a group. A group that the distances speak against
    gets a branch of length 0. The paths must be `completed`."""
    if not paths:
        return join(distances, labels, rule, variances)
    if variances is None and rule != "nj":
        variances = distances ** (2 if rule == "mvr" else 1)
    # Each group gets a stem so long that no joining can break it up, and then loses it.
    stem, apart = 8 * float(distances.max()) + 1, distances.astype(float)
    for level in _numbered([paths[label] for label in labels]):
        np.add(apart, 2 * stem, out=apart, where=level[:, None] != level)
    tree = join(apart, labels, rule, variances)
    return tree.with_lengths((tree.length - stem * np.rint(tree.length / stem)).clip(0))


def with_groups_at_root(tree: Tree, paths: Paths) -> Tree:
    """With each of the widest groups as a daughter of the root, and without lengths."""
    group_of = widest_groups(paths)
    tree = rooted_on_outgroup(tree, [id for id, group in group_of.items() if group == 0])
    group = np.array([group_of.get(label, -1) for label in tree.labels])
    for node, children in enumerate(tree.children):
        if children and len(set(group[children])) == 1:
            group[node] = group[children[0]]
    parent = np.where(group[tree.parent] == -1, tree.root, tree.parent)
    parent[-1] = -1
    no_lengths = np.full(len(tree), np.nan)
    return Tree.from_parents(parent, no_lengths, tree.labels, rooted=True).pruned(tree.tip_labels)


def widest_groups(paths: Paths) -> dict[str, int]:
    number = {name: n for n, name in enumerate(sorted({path[0] for path in paths.values()}))}
    return {id: number[path[0]] for id, path in paths.items()}


def completed(known: Paths, labels: Sequence[str], distances: np.ndarray) -> Paths:
    """Where a language's path ends early, it goes on as that of the nearest in its last group."""
    paths = [known[label] for label in labels]
    for level in range(max(map(len, paths))):
        longer = defaultdict(list)
        for at, path in enumerate(paths):
            if len(path) > level:
                longer[path[:level]].append(at)
        for at, path in enumerate(paths):
            if len(path) == level and (others := longer.get(path)):
                paths[at] = paths[others[distances[at, others].argmin()]][: level + 1]
    return dict(zip(labels, paths, strict=True))


def _numbered(paths: list[Path]) -> np.ndarray:
    """Levels by languages: the number of the group."""
    numbers: dict[Path, int] = {}
    levels = range(1, max(map(len, paths)) + 1)
    return np.array([[numbers.setdefault(x[:n], len(numbers)) for x in paths] for n in levels])
