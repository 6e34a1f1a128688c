"""Words on a Bayesian tree sample that is drawn on the way, for `--tree bayes`."""

import shutil

from cldfasr._util.checkpoints import Checkpoint
from cldfasr._util.errors import no_effect
from cldfasr.characters.cognates import cognate_characters
from cldfasr.io.files import write_errors
from cldfasr.lexicon.selection import Selected
from cldfasr.phylogeny.constraints import constrain
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.phylogeny.posterior import Sampling
from cldfasr.phylogeny.relatedness import one_family
from cldfasr.phylogeny.sampling import Native, model_text
from cldfasr.phylogeny.summary import SAMPLE_SIZE, SampledTrees
from cldfasr.trees.forest import Forest
from cldfasr.trees.given import NO_CLASSIFICATION, TreeChoice, read_given

_OTHER_TREES = "other trees than those of --tree bayes"


def words_on_sampled_trees(
    selected: Selected, choice: TreeChoice, seed: int = 0, workers: int | None = None
) -> WordsOnTrees:
    """`choice` names no tree. Its classification gives the constraints.

    The checkpoint is in the user's cache, and stays there until the runs converge.
    """
    choice.refuse(_OTHER_TREES, "sample", "infer_tree", "outgroup")
    if choice.rooting != "auto":
        raise no_effect("rooting", _OTHER_TREES)
    given = read_given(choice, selected.within_limits())
    if not choice.related:
        clade = given.groups.ids(choice.clade, selected.ids)
        characters = cognate_characters(selected.used)
        selected = one_family(selected, characters, given.experts.family_of, clade)
    tree = None if choice.classification == NO_CLASSIFICATION else choice.classification
    guide = TreeChoice(tree, groups=choice.groups, clade=choice.clade, related=choice.related)
    known = constrain(selected, guide, choice.ages)
    cache = Checkpoint(Native.sampled, [model_text(known), seed]).folder
    with write_errors(cache):
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    _, found = Native(Sampling(seed=seed), workers).sampled(cache / Native.folder, known)
    size = choice.max_trees or SAMPLE_SIZE
    trees = SampledTrees.of(found, known.groups, bool(known.priors.ages), size)
    checks = "; ".join(text for _, text in found.convergence.checks())
    if found.convergence.converged:
        shutil.rmtree(cache, ignore_errors=True)
        verdict = f"The runs have converged: {checks}."
    else:
        verdict = f"The runs have NOT converged: {checks}. Repeat the command to go on."
    note = "The trees are a Bayesian sample under a relaxed clock"
    note += ", keeping the groups of the classification" * bool(known.priors.clades)
    notes, lexicon = [*known.selected.notes, f"{note}.", *found.notes, verdict], known.selected.used
    forest = Forest(trees.summary, trees.sample, lexicon.language_ids)
    rest = known.groups, known.origins, trees.unit, notes
    return WordsOnTrees(lexicon, cognate_characters(lexicon), forest, *rest)
