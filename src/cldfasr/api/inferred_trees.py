"""The trees of a run for which none is given."""

from dataclasses import replace

from cldfasr._util.limits import require_memory
from cldfasr.api.evidence import Evidence
from cldfasr.api.options import Options
from cldfasr.characters.matrix import Characters
from cldfasr.phylogeny.from_cognates import resampled_trees, tree_from_cognates
from cldfasr.trees.expert import informative, paths_in_columns
from cldfasr.trees.given import GivenTrees

RESAMPLED_TREES = 20
_BYTES_A_PAIR = 130


def with_inferred_trees(
    given: GivenTrees, evidence: Evidence, options: Options, method: str
) -> GivenTrees:
    """`auto` follows a classification if there is one, and otherwise averages over resamplings."""
    lexicon = evidence.lexicon.with_languages(evidence.usable)
    count = len(lexicon.languages)
    require_memory(_BYTES_A_PAIR * count**2, f"The distances between {count:,} languages")
    characters = Characters.of(lexicon)
    note = "No tree was given, so one is inferred from the shares of cognates (MVR)"
    if method != "auto":
        return replace(given, summary=tree_from_cognates(characters), notes=[f"{note}."])
    if given.classification:
        paths = informative(
            [tuple(given.classification.path(x.glottocode)) for x in lexicon.languages]
        )
    else:
        paths = [] if options.infer_tree else informative(paths_in_columns(lexicon.languages))
    if paths:
        source = (
            "Glottolog" if given.classification else "the dataset (--infer-tree passes them over)"
        )
        tree = tree_from_cognates(characters, paths=paths)
        return replace(given, summary=tree, notes=[f"{note}, keeping the groups of {source}."])
    count = options.max_trees or RESAMPLED_TREES
    sample = resampled_trees(characters, count, options.seed, options.workers)
    notes = [f"{note}, and {count} more by resampling concepts."]
    return replace(given, summary=tree_from_cognates(characters), sample=sample, notes=notes)
