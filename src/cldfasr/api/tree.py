"""What is the tree of the languages?"""

from collections.abc import Mapping
from pathlib import Path

from cldfasr._util.choices import TREE_ROOTINGS
from cldfasr._util.errors import check_at_least, check_choice
from cldfasr.distances.lists import ListRules
from cldfasr.distances.measures import measure_named, measured, stored_measurement
from cldfasr.io.provenance import Run, recorded
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.phylogeny.from_distances import needs_wordlist, suited_method
from cldfasr.phylogeny.inference import distance_trees
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.results.distances import Distances
from cldfasr.results.pmi import PMIScores
from cldfasr.results.tree import DistanceTree
from cldfasr.trees.ancestors import described_nodes
from cldfasr.trees.clades import split_support
from cldfasr.trees.expert import GroupTable
from cldfasr.trees.given import Ages, TreeChoice, read_given
from cldfasr.trees.source import TreeSpec


def infer_tree(
    source: Source | Distances,
    method: str | None = None,
    *,
    ref: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    languages_in: str | None = None,
    keep_columns: Names = None,
    languages: Names = None,
    exclude_languages: Names = None,
    concepts: Names = None,
    exclude_concepts: Names = None,
    loans: bool = True,
    doubtful: bool = True,
    keep_proto: bool = False,
    transcription: str = "auto",
    all_concepts: bool = False,
    min_items: int | None = None,
    min_shared: int | None = None,
    measure: str | None = None,
    pmi: PMIScores | str | Path | None = None,
    classification: TreeSpec | None = None,
    groups: GroupTable | None = None,
    constrain: bool = False,
    ages: Ages | None = None,
    outgroup: Names = None,
    rooting: str | None = None,
    bootstrap: int = 0,
    seed: int = 0,
    workers: int | None = None,
) -> DistanceTree:
    """Infer a rooted tree from a wordlist, from `Distances`, or from a folder with stored ones.

    The default method is "auto"; for stored PMI distances it is "paper", and for other measures
    "bionj". `classification` and `groups` give names to ancestors, and shape the tree only with
    `constrain`. `ages` are those of ancient languages.

    >>> from cldfasr import EXAMPLE
    >>> tree = infer_tree(EXAMPLE, languages="Latin,Italian,Spanish,Portuguese", outgroup="Latin")
    >>> tree.tree.members(tree.tree.ancestor_of(["Spanish", "Portuguese"]))
    ['Portuguese', 'Spanish']
    """
    reading = Reading(ref, sheet, columns, languages_in, keep_columns)
    selection = Selection(
        languages, exclude_languages, concepts, exclude_concepts, loans, doubtful, keep_proto
    )
    rules = ListRules(transcription, all_concepts, min_items, min_shared)
    check_at_least(0, bootstrap=bootstrap, seed=seed)
    check_choice("rooting", rooting or TREE_ROOTINGS[0], TREE_ROOTINGS)
    choice = TreeChoice(
        classification=classification, groups=groups, ages=ages,
        outgroup=outgroup, rooting=rooting or "auto",
    )  # fmt: skip
    own = {"measure": measure, "constrain": constrain or None, "bootstrap": bootstrap or None}
    options = recorded(reading, selection, rules, choice, **own, seed=seed)

    if stored := Distances.among(source):
        for option in stored.changed_by(options, pmi is not None):
            raise needs_wordlist(option)
        found = stored_measurement(stored.matrix, selection)
        lists, given = found.lists, read_given(choice, found.lists.selected)
        method, notes = suited_method(method, stored.measure, lists, is_stored=True)
    else:
        how, scores = measure_named(measure or "pmi", pmi is not None), PMIScores.given(pmi)
        lists = rules.lists(load_lexicon(source, reading), selection, how.by_sound)
        given = read_given(choice, lists.selected)
        method, notes = suited_method(method, measure or "pmi", lists, is_stored=False)
        reweights = TREE_METHODS[method].needs_evidence or bootstrap > 0
        found = measured(lists, measure or "pmi", scores.parameters, None, workers, reweights)
    rooted = distance_trees(found, method, given, choice, constrain, bootstrap, seed, workers)

    tree, replicates = rooted.forest.summary, rooted.forest.sample if bootstrap else []
    support = split_support(tree, replicates) if bootstrap else None
    nodes = described_nodes(tree, given.groups, support, rooted.forest.root_chances)
    origins = [lists.lexicon.origin, *given.origins]
    notes = [*lists.notes, *notes, *rooted.selected.notes]
    run = Run(f"A tree of the languages of {origins[0].name}", origins, options, notes)
    return DistanceTree(
        tree, nodes, replicates, method, found.matrix.among(rooted.selected.ids), run
    )
