"""Which languages belong to one family, by what experts say and by the cognates that they share."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import some
from cldfasr.characters.matrix import Characters
from cldfasr.distances.cognate import cognate_counts
from cldfasr.lexicon.selection import Selected, loose
from cldfasr.trees.source import spread
from cldfasr.trees.tree import Tree

# Shares of cognates. Look-alikes give up to the first; the deepest accepted families the second.
CHANCE, RELATED = 0.08, 0.12
ENOUGH_CONCEPTS = 15  # to conclude anything from a lack of cognates
# Closeness to a family, as a share of that of its own remotest member.
LIKE_A_MEMBER, LIKE_AN_OUTGROUP = 0.7, 0.5
_COMPARED_LANGUAGES = 40  # of each side of a tree


@dataclass(frozen=True, eq=False)
class SharedCognates:
    share: np.ndarray
    compared: np.ndarray

    @classmethod
    def of(cls, characters: Characters) -> "SharedCognates":
        shared, compared = cognate_counts(characters)
        return cls(shared / np.maximum(compared, 1), compared)

    def between(self, one: Collection[int], other: Collection[int]) -> float:
        """Their mean share; NaN if too few concepts can be compared."""
        pairs = np.ix_(list(one), list(other))
        if self.compared[pairs].max() < ENOUGH_CONCEPTS:
            return np.nan
        return float(np.average(self.share[pairs], weights=self.compared[pairs]))

    def remotest(self, family: list[int]) -> float:
        """The least mean share that one of its languages has with the others."""
        pairs = np.ix_(family, family)
        weights = self.compared[pairs] * (1 - np.eye(len(family)))
        sums, counts = (self.share[pairs] * weights).sum(axis=1), weights.sum(axis=1)
        return float((sums[counts > 0] / counts[counts > 0]).min(initial=1))


def one_family(
    selected: Selected,
    characters: Characters,
    family_of: Mapping[str, str],
    wanted: Collection[str] = (),
) -> Selected:
    """The family that has most of the languages `wanted`, or else the largest; and all `wanted`.

    Languages under another name stay if the name is nearly the same, or if their cognates are
    those of a member: a table's column often has a slip.
    """
    ids, cognates = characters.languages, SharedCognates.of(characters)
    families = _families(selected, cognates, family_of)
    is_wanted = np.isin(ids, list(wanted))
    main, *others = sorted(
        families, key=lambda x: (-is_wanted[families[x]].sum(), -len(families[x]), x)
    )
    kept, remotest = list(families[main]), cognates.remotest(families[main]) if others else 1
    left_out, doubted = [], []
    for name in others:
        share, is_named = (
            cognates.between(families[name], families[main]),
            name in family_of.values(),
        )
        is_slip = (
            difflib.SequenceMatcher(None, loose(name), loose(main)).ratio() >= 0.8 and is_named
        )
        if share >= max(RELATED, 0 if is_slip else LIKE_A_MEMBER * remotest):
            doubted += [ids[at] for at in families[name]]
        elif not is_wanted[families[name]].any() and (is_named or not np.isnan(share)):
            left_out.append(f"{name} ({len(families[name]):,})")
            continue
        kept += families[name]
    if doubted:
        selected = selected.noting(
            f"Listed under another family, but kept, as their cognates are those of {main}: "
            f"{some(selected.names(doubted))}."
        )
    if left_out:
        selected = selected.noting(
            f"Only {main} ({len(kept):,} languages) is reconstructed. Other families, left out: "
            f"{some(left_out, 12)}. --clade picks another, and --related takes all for one family."
        )
    return selected.only([ids[at] for at in kept]).at_least(2)


def outgroup_notes(
    selected: Selected, characters: Characters, family_of: Mapping[str, str], tree: Tree
) -> list[str]:
    """On each daughter of the root that seems not to belong with the largest."""
    sides = sorted(map(tree.members, tree.children[tree.root]), key=len, reverse=True)
    inside = spread(sides[0], _COMPARED_LANGUAGES)
    sides = [side for side in sides[1:_COMPARED_LANGUAGES] if len(side) < len(sides[0])]
    some_of = [spread(side, _COMPARED_LANGUAGES) for side in sides]
    few = characters.among([*inside, *(id for side in some_of for id in side)])
    cognates, place = SharedCognates.of(few), {id: at for at, id in enumerate(few.languages)}
    main, known = [place[id] for id in inside], set(filter(None, map(family_of.get, inside)))
    outside = []
    for side, own in zip(sides, some_of, strict=True):
        named = set(filter(None, map(family_of.get, side)))
        closeness = cognates.between([place[id] for id in own], main) / (
            cognates.remotest(main) or 1
        )
        is_far = closeness < LIKE_AN_OUTGROUP and 3 * len(side) <= len(tree.tips) - len(side)
        if is_far or (named and known and not named & known and not closeness >= LIKE_A_MEMBER):
            outside += side
    note = (
        f"The tree's first split cuts off what looks like an outgroup: "
        f"{some(selected.names(outside))}. The root is their ancestor too; --outgroup drops them."
    )
    return [note] * bool(outside)


def _families(
    selected: Selected, cognates: SharedCognates, family_of: Mapping[str, str]
) -> dict[str, list[int]]:
    """A language without a family goes with its nearest, if a chain of cognates links them."""
    ids = selected.ids
    by_id = np.argsort(ids)  # Ties must not depend on the order of the rows.
    is_named, linked = np.isin(ids, list(family_of))[by_id], _linked(cognates.share > CHANCE)[by_id]
    families, first_of = defaultdict(list), dict[int, str]()
    for at, network in zip(by_id.tolist(), linked.tolist(), strict=True):
        near = by_id[is_named & (linked == network)] if ids[at] not in family_of else [at]
        if len(near):
            name = family_of[ids[near[np.argmax(cognates.share[at, near])]]]
        else:
            name = f"the family of {first_of.setdefault(network, ids[at])}"
        families[name].append(at)
    return families


def _linked(is_link: np.ndarray) -> np.ndarray:
    """The number of each language's network. scipy's csgraph takes longer to import."""
    network = np.full(len(is_link), -1)
    while (network < 0).any():
        first = int(network.argmin())
        reached = np.arange(len(network)) == first
        while reached.any():
            network[reached] = first
            reached = is_link[reached].any(axis=0) & (network < 0)
    return network
