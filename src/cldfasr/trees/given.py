"""The trees that a user gives, read and labelled with language IDs but not yet shaped."""

from dataclasses import dataclass, field

from cldfasr._util.errors import InputError, some
from cldfasr.api.evidence import Evidence
from cldfasr.api.options import Options
from cldfasr.io.origin import Origin
from cldfasr.trees.glottolog import Classification, is_classification
from cldfasr.trees.groups import single_name
from cldfasr.trees.matching import GLOTTOCODE
from cldfasr.trees.relabel import relabel
from cldfasr.trees.source import TreeSource, TreeSpec, read_trees
from cldfasr.trees.tree import Tree

# A few languages with stray Glottocodes should not keep a family's tree from being used.
MAIN_FAMILY_SHARE = 0.8


@dataclass(frozen=True)
class GivenTrees:
    summary: Tree | None = None
    sample: list[Tree] = field(default_factory=list)
    outgroup: list[str] = field(default_factory=list)
    classification: Classification | None = None
    origins: list[Origin] = field(default_factory=list)
    unit: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def trees(self) -> list[Tree]:
        return [self.summary, *self.sample] if self.summary else self.sample


def read_given(tree: TreeSpec | None, evidence: Evidence, options: Options) -> GivenTrees:
    sources = [read_trees(spec) for spec in (tree, options.sample) if spec is not None]
    glottolog = read_trees(options.classification) if options.classification else None
    if sources and is_classification(sources[0]) and options.sample is None:
        return _from_classification(sources[0], evidence, options)
    classification = Classification.of(glottolog) if glottolog else None
    origins = [source.origin for source in [*sources, glottolog] if source]
    if not sources:
        outgroup = evidence.finder.ids(options.outgroup)
        return GivenTrees(outgroup=outgroup, classification=classification, origins=origins)

    if options.tree_name:
        sources[0] = sources[0].named(options.tree_name)
    first, last = sources[0], sources[-1]
    summary = first.summary or (first.trees[0] if len(first.trees) == 1 else None)
    if len(sources) == 2 and summary is None:
        raise InputError(
            f"{first.origin.location} has {len(first.trees)} trees. Beside --sample, --tree must "
            "be one summary tree: choose it with --tree-name, or leave --tree out."
        )
    is_single = summary is last.trees[0]
    sample = [] if is_single else last.thinned(options.burnin, options.max_trees).trees
    found = relabel(
        [summary, *sample] if summary else sample,
        first.taxa or last.taxa,
        evidence.lexicon.languages,
        evidence.finder,
        evidence.usable,
        options.tip_map,
        options.outgroup,
    )
    notes = [note for source in sources for note in source.notes] + found.notes
    head, rest = (found.trees[0], found.trees[1:]) if summary else (None, found.trees)
    return GivenTrees(head, rest, found.outgroup, classification, origins, first.unit, notes)


def _from_classification(source: TreeSource, evidence: Evidence, options: Options) -> GivenTrees:
    classification, where = Classification.of(source), source.origin.location
    outgroup = evidence.finder.ids(options.outgroup)
    wanted = set(evidence.usable) - set(outgroup)
    languages = [language for language in evidence.lexicon.languages if language.id in wanted]
    group = options.tree_name or single_name(options.clade)
    is_restricted = GLOTTOCODE.fullmatch(group)
    if is_restricted:
        members = set(classification.members(group, languages))
        languages = [language for language in languages if language.id in members]
    trees = classification.trees_of(languages)
    sizes = [len(tree.tips) for tree in trees]
    if sum(sizes) < max(2, len(languages) / 2):
        raise InputError(
            f"{where} places only {sum(sizes)} of the {len(languages)} languages"
            f"{' of ' + group if is_restricted else ''}. Fill in the Glottocode column of the "
            "languages, or give another tree."
        )
    if sizes[0] < MAIN_FAMILY_SHARE * sum(sizes):
        families = [classification.family_of(evidence.finder.one(t.labels[0])) for t in trees]
        raise InputError(
            f"The languages belong to {len(trees)} families in {where}: {some(families)}. "
            "Choose one with --clade and its Glottocode."
        )
    return GivenTrees(trees[0], [], outgroup, classification, [source.origin])
