"""The trees and groups that a user gives, read and labelled with language IDs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cldfasr._util.choices import ROOTINGS
from cldfasr._util.errors import InputError, check_at_least, check_choice, no_effect, some
from cldfasr.io.origin import Origin
from cldfasr.lexicon.selection import Names, Selected, loose
from cldfasr.trees.expert import Experts, GroupTable
from cldfasr.trees.glottolog import Classification, is_classification
from cldfasr.trees.glottolog_at_hand import glottolog_at_hand
from cldfasr.trees.groups import Groups, labelled_groups
from cldfasr.trees.matching import TipMap
from cldfasr.trees.relabel import relabel
from cldfasr.trees.source import TreeSource, TreeSpec, read_trees
from cldfasr.trees.tree import Tree

NO_CLASSIFICATION = "none"  # It passes over a Glottolog that is at hand.
# A CSV file, or the least and greatest age by group.
Ages = str | Path | Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class TreeChoice:
    """Which trees to work on, and which part of them."""

    tree: TreeSpec | None = None
    sample: TreeSpec | None = None
    tree_name: str | None = None
    burnin: float = 0
    max_trees: int | None = None
    infer_tree: bool = False
    tip_map: TipMap | None = None
    classification: TreeSpec | None = None
    groups: GroupTable | None = None
    clade: Names = None
    outgroup: Names = None
    rooting: str = "auto"
    related: bool = False
    keep_outgroup: bool = False
    ages: Ages | None = None

    def __post_init__(self) -> None:
        check_choice("rooting", self.rooting, ROOTINGS)
        check_at_least(0, burnin=self.burnin)
        check_at_least(1, max_trees=self.max_trees)
        if self.infer_tree and self.names_trees:
            raise InputError("A tree is both given and to be inferred. Leave out one of the two.")
        if self.outgroup and self.rooting != "auto":
            raise InputError("Give either --outgroup or --rooting.")
        if not self.outgroup:
            self.refuse("an outgroup, given with --outgroup", "keep_outgroup")

    @property
    def names_trees(self) -> bool:
        return self.tree is not None or self.sample is not None

    @property
    def names_groups(self) -> bool:
        return bool(self.groups) or self.classification not in (None, NO_CLASSIFICATION)

    def tips(self) -> list[str]:
        """The labels of the tree given, if any."""
        if not self.names_trees:
            return []
        source = read_trees(self.sample if self.tree is None else self.tree)
        return [*source.trees[0].parse().tip_labels, *(taxon.name for taxon in source.taxa)]

    def refuse(self, needs: str, *options: str) -> None:
        for name in options:
            if getattr(self, name):
                raise no_effect("map" if name == "tip_map" else name, needs)


@dataclass(frozen=True)
class GivenTrees:
    """There are none where one is to be inferred."""

    experts: Experts
    groups: Groups
    trees: list[Tree] = field(default_factory=list)
    has_summary: bool = True  # as the first of the trees
    outgroup: list[str] = field(default_factory=list)  # labels of tips
    origins: list[Origin] = field(default_factory=list)
    unit: str = ""
    notes: list[str] = field(default_factory=list)
    is_inferred: bool = False


def read_given(choice: TreeChoice, selected: Selected) -> GivenTrees:
    sources = [read_trees(spec) for spec in (choice.tree, choice.sample) if spec is not None]
    is_glottolog = len(sources) == 1 and is_classification(sources[0])
    origins, classification = [source.origin for source in sources], None
    if choice.classification and choice.classification != NO_CLASSIFICATION:
        classification = Classification.of(read_trees(choice.classification))
    elif not (choice.classification or choice.infer_tree or is_glottolog):
        classification = glottolog_at_hand(selected.lexicon.languages)
    origins += [classification.origin] if classification else []
    classification = Classification.of(sources[0]) if is_glottolog else classification
    experts = Experts.of(selected.lexicon.languages, classification, choice.groups)
    groups = Groups(selected.lexicon.languages, experts.groups, selected.lexicon.origin.location)
    if sources and not is_glottolog:
        return _from_files(sources, choice, selected, GivenTrees(experts, groups, origins=origins))
    choice.refuse("a file of trees, given with --tree", "burnin", "tip_map")
    given = GivenTrees(
        experts, groups, [], True, groups.ids(choice.outgroup, selected.ids), origins
    )
    if not (is_glottolog and classification):
        choice.refuse("a file of trees, given with --tree", "tree_name")
        return given
    return _from_classification(classification, choice, selected, given)


def _from_files(
    sources: list[TreeSource], choice: TreeChoice, selected: Selected, given: GivenTrees
) -> GivenTrees:
    if choice.tree_name:
        sources[0] = sources[0].named(choice.tree_name)
    first, last = sources[0], sources[-1]
    summary = first.summary or (first.trees[0] if len(first.trees) == 1 else None)
    if len(sources) == 2 and summary is None:
        raise InputError(
            f"{first.origin.location} has {len(first.trees)} trees. Beside --sample, --tree must "
            "be one summary tree: choose it with --tree-name, or leave --tree out."
        )
    if summary is last.trees[0]:
        choice.refuse("a sample of trees", "burnin")
    sample = [] if summary is last.trees[0] else last.thinned(choice.burnin, choice.max_trees).trees
    texts, taxa = [summary, *sample] if summary else sample, first.taxa or last.taxa
    found = relabel(texts, taxa, selected.finder, selected.ids, choice.tip_map)
    labelled = labelled_groups(found.trees[0], {taxon.id: taxon.name for taxon in taxa})
    groups = replace(given.groups, known=[*(labelled if summary else ()), *given.groups.known])
    outgroup = _outgroup_tips(choice.outgroup, found.label_of, found.trees[0].tip_labels, groups)
    return replace(
        given,
        groups=groups,
        trees=found.trees,
        has_summary=summary is not None,
        outgroup=outgroup,
        unit=first.unit,
        notes=[note for source in sources for note in source.notes] + found.notes(outgroup),
    )


def _outgroup_tips(
    outgroup: Names, label_of: Mapping[str, str], tips: Sequence[str], groups: Groups
) -> list[str]:
    """An outgroup is named by a label in the tree, or as a language or group of the wordlist."""
    by_label, found = {loose(old): new for old, new in label_of.items()} | dict(label_of), []
    for name in groups.split(outgroup):
        label = by_label.get(name) or by_label.get(loose(name))
        own = [label] if label else groups.ids([name], set(tips))
        if not own or set(own) - set(tips):
            raise InputError(f"The outgroup {name!r} is not a tip of the tree. Name another.")
        found += own
    return found


def _from_classification(
    classification: Classification, choice: TreeChoice, selected: Selected, given: GivenTrees
) -> GivenTrees:
    """The tree of the family that has the clade, or else of the largest."""
    wanted, notes = set(selected.ids) - set(given.outgroup), []
    if choice.tree_name:
        wanted &= set(classification.members(choice.tree_name, selected.lexicon.languages))
    trees = classification.trees_of([x for x in selected.lexicon.languages if x.id in wanted])
    if (placed := sum(len(tree.tips) for tree in trees)) < max(2, len(wanted) / 2):
        raise InputError(
            f"{classification.location} places only {placed} of the {len(wanted)} languages. "
            "Fill in the Glottocode column of the languages, or give another tree."
        )
    if len(trees) > 1 and choice.related:
        trees = [Tree.joined(trees)]
    elif len(trees) > 1:
        clade = set(given.groups.ids(choice.clade, wanted))
        trees.sort(key=lambda tree: -len(clade.intersection(tree.tip_labels)))
        names = (classification.family_of(selected.finder.one(t.labels[0])) for t in trees[1:])
        notes.append(f"Other families, left out (--clade picks one): {some(names)}.")
    return replace(given, trees=trees[:1], notes=notes)
