"""Single families with their Glottolog trees, and the triplet error of a rooted tree.

Each wordlist is cut to one family, and its languages keep nothing but ID and name.
"""

import functools
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

import numpy as np
from measure import DATA

from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.model import Language, Lexicon
from cldfasr.lexicon.selection import Selection
from cldfasr.trees.families import tree_of_paths
from cldfasr.trees.glottolog import Classification
from cldfasr.trees.source import read_trees
from cldfasr.trees.tree import Tree

TWELVE = """abvd crossandean dravlex dunnaslian iecor ielex mixtecansubgrouping peirosaustroasiatic
    robinsonap savelyevturkic utoaztecan walworthpolynesian""".split()  # noqa: SIM905
LEAST_LANGUAGES, LEAST_GLOTTOCODES = 10, 6


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    stock: str  # Glottolog's top-level family: those of one stock are left out together
    lexicon: Lexicon
    expected: Tree

    def error(self, tree):
        """Of the triplets that Glottolog resolves, the share that the tree does not so resolve."""
        common = set(tree.tip_labels).intersection(self.expected.tip_labels)
        return triplet_error(tree.pruned(common), self.expected.pruned(common))


@functools.cache
def _classified(name):
    folder = DATA / name if (DATA / name).exists() else DATA / "lexibank" / name
    lexicon = Selection().of(load_lexicon(folder)).used
    glottolog = Classification.of(read_trees(DATA / "glottolog/classification.nex"))
    paths = {x.id: tuple(glottolog.path(x.glottocode)) for x in lexicon.languages}
    blank = [Language(x.id, x.name) for x in lexicon.languages]
    return replace(lexicon, languages=blank), {id: path for id, path in paths.items() if path}


def _family(name, lexicon, paths):
    stock = next(iter(paths.values()))[0]
    return Family(name, stock, lexicon.with_languages(paths), tree_of_paths(paths).pruned(paths))


def largest_family(name):
    lexicon, paths = _classified(name)
    ((stock, _),) = Counter(path[0] for path in paths.values()).most_common(1)
    return _family(name, lexicon, {id: path for id, path in paths.items() if path[0] == stock})


def groups_of(name, levels):
    """Glottolog's groups at these levels, if large enough and much smaller than the last taken."""
    lexicon, paths = _classified(name)
    members = defaultdict(dict)
    for id, path in paths.items():
        for level in levels:
            if level < len(path):
                members[path[: level + 1]][id] = path
    taken = {}
    for group, own in sorted(members.items()):
        above = [size for other, size in taken.items() if group[: len(other)] == other]
        if len(own) < LEAST_LANGUAGES or len(set(own.values())) < LEAST_GLOTTOCODES:
            continue
        family = _family(f"{name}: {group[-1]}", lexicon, own)
        is_resolved = (family.expected.child_count > 0).sum() > 2
        if is_resolved and len(own) <= 0.6 * min(above, default=np.inf):
            taken[group] = len(own)
            if len(group) > 1 or 0 in levels:
                yield family


def triplet_error(tree, expected):
    return errors_by_root(tree, expected)[-1]


def errors_by_root(tree, expected):
    """With the root on the branch above each node; and last, with the root where it is.

    Three tips meet at one node, and the root's side of that node has the one that is apart.
    """
    tips = np.zeros((len(tree), len(expected)), np.float32)
    tips[tree.tips_of(expected.tip_labels), expected.tips] = 1
    overlap = tree.subtree_sums(expected.subtree_sums(tips.T).T)
    groups = expected.inner[:-1]
    inside = overlap[:, groups].astype(float)
    beside = overlap[:, expected.parent[groups]] - inside
    right, step = 0.0, np.zeros(len(tree))
    for node in tree.inner:
        children = tree.children[node]
        within, apart = (np.vstack([x[children], x[-1] - x[node]]) for x in (inside, beside))
        pairs = ((inside[-1] - within) ** 2 - (within**2).sum(axis=0) + within**2) / 2
        by_side = (pairs * apart).sum(axis=1)
        right += by_side[-1]
        step[children] = by_side[:-1] - by_side[-1]
    # A root with two daughters is no meeting place. With more, it resolves none that meet there.
    right = right + tree.with_lengths(step).depths()
    return 1 - right / (inside[-1] * (inside[-1] - 1) / 2 * beside[-1]).sum()
