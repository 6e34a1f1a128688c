"""Known groups of languages, and the languages or the ancestor that a user's name stands for.

>>> from cldfasr.trees.newick import parse_newick
>>> tree = parse_newick("((a,b)Hill,(c,d));")
>>> groups = Groups([Language(id, id) for id in "abcd"], labelled_groups(tree))
>>> groups.members("Proto-Hill", tree), groups.members("b,c", tree)
(['a', 'b'], ['a', 'b', 'c', 'd'])
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cldfasr._util.errors import InputError, some, suggestion
from cldfasr.lexicon.model import Language
from cldfasr.lexicon.selection import Finder, Names, loose
from cldfasr.trees.matching import GLOTTOCODE, glottocode_in
from cldfasr.trees.tree import Tree

ROOT = "root"
NODE_PREFIX = "node-"

Path = tuple[str, ...]  # a language's groups, from the widest down
_PROTO = re.compile(r"proto[\s_-]+|proto(?=(?-i:[A-Z]))", re.IGNORECASE)


@dataclass(frozen=True)
class Group:
    name: str
    members: frozenset[str]
    placed: frozenset[str]  # the languages of which its source says whether they are members
    glottocode: str = ""
    parent: str = ""  # the name of the group above it
    is_label: bool = False  # of a node in the user's tree
    is_ancestor: bool = True  # False for one language of Glottolog, which may have several lists

    @classmethod
    def titled(
        cls, title: str, members: Collection[str], placed: frozenset[str], parent: str = ""
    ) -> "Group":
        """Glottolog writes `Name [code]`, or the code alone."""
        code = glottocode_in(title)
        name = title.partition(f"[{code}]")[0].strip() if code else title
        return cls(name or code, frozenset(members), placed, code, parent.partition(" [")[0])


def without_proto(name: str) -> str:
    return name[found.end() :] if (found := _PROTO.match(name)) else name


def labelled_groups(tree: Tree, name_of: Mapping[str, str] | None = None) -> list[Group]:
    """`name_of` has the names of the labels that are IDs in a tree's own dataset."""
    tips, groups = frozenset(tree.tip_labels), []
    for node in tree.inner.tolist():
        label = tree.labels[node]
        if label == ROOT or label.startswith(NODE_PREFIX):
            name = (name_of or {}).get(label, "")
            label = name if _PROTO.match(name) else ""
        if label:
            groups.append(replace(Group.titled(label, tree.members(node), tips), is_label=True))
    return groups


def groups_on(paths: Mapping[str, Sequence[str]]) -> list[Group]:
    """The narrowest first. A language with no path may belong to any of them."""
    members = defaultdict(list)
    for id, path in paths.items():
        for length in range(1, len(path) + 1):
            members[tuple(path[:length])].append(id)
    placed = frozenset(id for id, path in paths.items() if path)
    return [
        Group.titled(path[-1], members[path], placed, "".join(path[-2:-1]))
        for path in sorted(members, key=lambda path: (-len(path), path))
    ]


@dataclass(frozen=True, eq=False)
class Groups:
    languages: Sequence[Language]
    known: Sequence[Group]  # where several have one name or one clade, the first counts
    where: str = "The wordlist"

    @cached_property
    def finder(self) -> Finder[Language]:
        return Finder(self.languages, "language", self.where)

    def named(self, name: str) -> Group | None:
        """With or without "Proto-". Where two have one name, the name of their parent helps."""
        found = self._with_key.get(loose(name)) or self._with_key.get(loose(without_proto(name)))
        if not found:
            return None
        rivals = [
            x for x in found if x.placed is found[0].placed and not x.members & found[0].members
        ]
        if rivals:
            names = [f"{x.name} {x.parent}" for x in [found[0], *rivals] if x.parent]
            raise InputError(
                f"Several groups are called {name}. Name two languages of the one you mean"
                f"{', or one of: ' + some(names) if names else ''}."
            )
        return found[0]

    def ids(self, names: Names, usable: Collection[str]) -> list[str]:
        """The languages named, and the usable members of the groups named."""
        ids = []
        for name in self.split(names):
            is_usable = any(language.id in usable for language in self.finder.candidates(name))
            if not is_usable and (group := self.named(name)):
                ids += sorted(group.members.intersection(usable))
            elif self.finder.candidates(name):
                ids.append(self.finder.one(name).id)
            else:
                raise self._unknown(name)
        return ids

    def split(self, names: Names) -> list[str]:
        whole = single_name(names)
        return [whole] if whole and self.named(whole) else self.finder.split(names)

    def node(self, names: Names, tree: Tree) -> int:
        """The ancestor in this tree that stands for a group, or for several languages or groups."""
        on_tree = set(tree.tip_labels)
        if group := self.named(single_name(names)):
            return _closest_clade(tree, _at_least_two(group.members & on_tree, names), group.placed)
        members = self.ids(names, on_tree)
        if missing := [id for id in members if id not in on_tree]:
            raise InputError(f"{missing[0]} is not among the languages used. Name another.")
        return tree.ancestor_of(_at_least_two(set(members), names))

    def members(self, names: Names, tree: Tree) -> list[str]:
        """Its languages on this tree. Those that its source does not place follow the tree."""
        below = tree.members(self.node(names, tree))
        if group := self.named(single_name(names)):
            inside = group.members | (set(below) - group.placed)
            return [id for id in tree.tip_labels if id in inside]
        return below

    @cached_property
    def _with_key(self) -> dict[str, list[Group]]:
        found = defaultdict(list)
        for group in self.known:
            name, parent = without_proto(group.name), group.parent
            for key in {name, group.name, group.glottocode, name + parent, parent + name}:
                if loose(key):
                    found[loose(key)].append(group)
        return found

    def _unknown(self, name: str) -> InputError:
        if GLOTTOCODE.fullmatch(name) and not any(group.glottocode for group in self.known):
            return InputError(
                f"Nothing says which languages belong to {name}. Give Glottolog's "
                "classification.nex with --classification, or name two languages of the group."
            )
        groups = [without_proto(group.name) for group in self.known if len(group.members) > 1]
        known = dict.fromkeys([*groups[::-1], *(language.name for language in self.languages)])
        hint = suggestion(without_proto(name), known)
        return InputError(f"{self.where} has no language or group {name!r}. {hint}")


def single_name(group: Names) -> str:
    names = [group] if isinstance(group, str) else list(group or ())
    return str(names[0]).strip() if len(names) == 1 else ""


def _closest_clade(tree: Tree, inside: Collection[str], placed: Collection[str]) -> int:
    """By F-score: the common ancestor would jump to the root for one misplaced language."""
    hits, sizes = (
        tree.subtree_sums(tree.is_tip & np.array([label in ids for label in tree.labels]))
        for ids in (inside, placed)
    )
    return int(np.argmax(np.where(tree.is_tip, 0, hits / (sizes + len(inside)))))


def _at_least_two(members: Collection[str], group: Names) -> Collection[str]:
    if len(members) < 2:
        raise InputError(
            f"{single_name(group) or group} covers {len(members)} of the languages used, and an "
            "ancestor needs two. Name a larger group, or two of its languages, as in A,B."
        )
    return members
