"""IDs and names for the inner nodes of a tree of languages.

>>> from cldfasr.lexicon.model import Language
>>> from cldfasr.trees.groups import labelled_groups
>>> from cldfasr.trees.newick import parse_newick
>>> tree = parse_newick("(((a,b)Hill,c),d);")
>>> groups = Groups([Language(id, id.upper()) for id in "abcd"], labelled_groups(tree))
>>> [node.name for node in described_nodes(tree, groups) if node.name not in "ABCD"]
['Proto-Hill', 'Ancestor of Hill and C', 'Root']
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Names, loose
from cldfasr.trees.clades import clade_keys
from cldfasr.trees.dates import NodeAge
from cldfasr.trees.expert import Experts
from cldfasr.trees.groups import NODE_PREFIX, ROOT, Group, Groups, single_name, without_proto
from cldfasr.trees.tree import Tree

SUPPORT_PLACES = 6
_DESCRIPTION = "Ancestor of "
_MOST_LISTED = 3
_MOST_RIVALS, _LEAST_RIVAL = 3, 0.02


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    glottocode: str
    parent: str | None
    support: float | None  # the share of the sampled trees with this clade
    # Where the root is estimated, the probability that it lies on the branch above. The root has
    # that of its own place.
    root_probability: float | None = None
    age: NodeAge | None = None

    @property
    def is_named(self) -> bool:
        """Rather than described."""
        return not self.name.startswith(_DESCRIPTION) and self.name != "Root"

    @property
    def short_name(self) -> str:
        """Of its languages rather than of their ancestor."""
        is_ancestor = self.id == ROOT or self.id.startswith(NODE_PREFIX)
        return without_proto(self.name.removeprefix(_DESCRIPTION)) if is_ancestor else self.name


def described_nodes(
    tree: Tree,
    groups: Groups,
    support: np.ndarray | None = None,
    root_chances: np.ndarray | None = None,
) -> list[Node]:
    """An ancestor's ID depends on its members alone. It is named after the group that they form,
    or else described by the largest groups and languages that descend from it."""
    language_of = {language.id: language for language in groups.languages}
    ids = [f"{NODE_PREFIX}{key >> 16:012x}" for key in clade_keys(tree).tolist()]
    for tip in tree.tips.tolist():
        ids[tip] = tree.labels[tip]
    ids[-1] = ROOT
    group_at, sizes = _groups_at(tree, groups.known), tree.subtree_sums(tree.is_tip).tolist()
    uses = Counter([group.name for group in group_at.values()])
    uses_of_name = Counter(language_of[id].name for id in tree.tip_labels)
    nodes: list[Node] = []
    parts: list[list[tuple[int, str]]] = []  # of each node: its largest named ones, by size
    for node, children in enumerate(tree.children):
        parent = ids[tree.parent[node]] if node < tree.root else None
        if not children:
            language = language_of[ids[node]]
            nodes.append(Node(language.id, language.name, language.glottocode, parent, None))
            parts.append([(1, language.id if uses_of_name[language.name] > 1 else language.name)])
            continue
        share = None if support is None else round(float(support[node]), SUPPORT_PLACES)
        below = [parts[child] for child in sorted(children, key=lambda child: -sizes[child])]
        if group := group_at.get(node):
            name = f"{_proto_name(group, groups)} {group.parent * (uses[group.name] > 1)}".strip()
            nodes.append(Node(ids[node], name, group.glottocode, parent, share))
            parts.append([(sizes[node], nodes[-1].short_name)])
        else:
            name = _description(below, sizes[node]) if parent else "Root"
            nodes.append(Node(ids[node], name, "", parent, share))
            every = sorted((part for own in below for part in own), key=lambda part: -part[0])
            parts.append(every[: _MOST_LISTED + 1])
    if root_chances is None:
        return nodes
    chances = root_chances.round(SUPPORT_PLACES).tolist()
    return [replace(x, root_probability=p) for x, p in zip(nodes, chances, strict=True)]


def find_node(names: Names, tree: Tree, nodes: Sequence[Node], groups: Groups) -> int:
    """An ancestor by its ID or name, by a group, or by languages whose common ancestor it is."""
    name, inner = single_name(names), tree.inner.tolist()
    found = [v for v in inner if nodes[v].id == name] or [v for v in inner if nodes[v].name == name]
    if len(found) != 1 and loose(name):
        found = [v for v in inner if loose(nodes[v].name) == loose(name)]
    if name.casefold() == ROOT:
        return tree.root
    return found[0] if len(found) == 1 else groups.node(names, tree)


def groups_of_result(lexicon: Lexicon, tree: Tree, nodes: Sequence[Node]) -> Groups:
    """Those that a stored result knows: its named ancestors, and its languages' columns."""
    tips = frozenset(tree.tip_labels)
    own = [
        Group(nodes[v].name, frozenset(tree.members(v)), tips, nodes[v].glottocode)
        for v in tree.inner.tolist()
        if nodes[v].is_named
    ]
    known = [*own, *Experts.of(lexicon.languages).groups]
    return Groups(lexicon.languages, known, lexicon.origin.location)


def first_split(tree: Tree, nodes: Sequence[Node]) -> str:
    """The root's daughters, each by name or description."""
    sizes = tree.subtree_sums(tree.is_tip)
    daughters = sorted(tree.children[tree.root], key=lambda child: -sizes[child])
    sides = [_with_size(nodes[v], sizes[v]) for v in daughters]
    return " | ".join(sides[:20]) + (f" | and {len(sides) - 20:,} more" if len(sides) > 20 else "")


def likely_roots(tree: Tree, nodes: Sequence[Node]) -> list[tuple[str, float]]:
    """The split at the root and then its rivals, with their probabilities. None if it was given."""
    if nodes[-1].root_probability is None:
        return []
    sizes, chances = tree.subtree_sums(tree.is_tip), [x.root_probability or 0 for x in nodes]
    rivals = sorted(range(tree.root), key=lambda node: -chances[node])[:_MOST_RIVALS]
    return [(first_split(tree, nodes), chances[-1])] + [
        (f"{_with_size(nodes[v], sizes[v])} | the other {sizes[-1] - sizes[v]:,}", chances[v])
        for v in rivals
        if chances[v] >= _LEAST_RIVAL
    ]


def _with_size(node: Node, size: int) -> str:
    return node.short_name + (f" ({size:,})" if size > 1 else "")


def _groups_at(tree: Tree, known: Sequence[Group]) -> dict[int, Group]:
    """The nodes whose languages are a group's, apart from a few that its source does not place."""
    tip_of = dict(zip(tree.tip_labels, tree.tips.tolist(), strict=True))
    sizes, placed_below = tree.subtree_sums(tree.is_tip), dict[frozenset[str], np.ndarray]()
    found: dict[int, Group] = {}
    for group in known:
        if len(tips := [tip_of[id] for id in group.members if id in tip_of]) < 2:
            continue
        if group.placed not in placed_below:
            placed = [tip_of[id] for id in group.placed if id in tip_of]
            placed_below[group.placed] = tree.subtree_sums(np.bincount(placed, minlength=len(tree)))
        node = tree.common_ancestor(tips)
        if placed_below[group.placed][node] == len(tips) >= sizes[node] / 2:
            found.setdefault(node, group)
    return found


def _proto_name(group: Group, groups: Groups) -> str:
    """A tree's label stays as it is if it is a code, or a language such as Latin."""
    name = without_proto(group.name).replace("_", " ")
    if group.name == without_proto(group.name) and (group.is_label or group.glottocode):
        is_code = re.fullmatch(r"\S*[a-zA-Z._]\d+", group.name)
        same = [] if group.glottocode else groups.finder.candidates(group.name)
        if is_code or any(without_proto(language.name) == language.name for language in same):
            return group.name
    return f"Proto-{name.title() if name.isupper() and len(name) > 3 else name}"


def _description(below: list[list[tuple[int, str]]], size: int) -> str:
    """It names parts of two daughters, and so fits no other ancestor."""
    names = [name for parts in below for _, name in parts]
    if len(names) > _MOST_LISTED:
        (one, first), (other, second) = below[0][0], below[1][0]
        names = [first, second, f"{size - one - other:,} others"]
    return f"{_DESCRIPTION}{', '.join(names[:-1])} and {names[-1]}"
