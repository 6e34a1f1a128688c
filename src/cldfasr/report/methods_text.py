"""A run in prose, with its references, for the methods section of a paper."""

from collections.abc import Mapping
from typing import Any

from cldfasr.distances.detection import DETECTION_METHOD
from cldfasr.distances.methods import MEASURES
from cldfasr.phylogeny.forests import ROOTING_RULES
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.report.history_view import HistoryView
from cldfasr.report.tree_view import TreeView

# A reference is listed if the paragraph has its key.
_REFERENCES = {
    "Criscuolo et al. 2006": "Criscuolo, A., Berry, V., Douzery, E. J. P. & Gascuel, O. 2006. SDM: "
    "a fast distance-based approach for (super)tree building in phylogenomics. Systematic Biology "
    "55, 740–755.",
    "Felsenstein 1981": "Felsenstein, J. 1981. Evolutionary trees from DNA sequences: a maximum "
    "likelihood approach. Journal of Molecular Evolution 17, 368–376.",
    "Forkel et al. 2018": "Forkel, R. et al. 2018. Cross-Linguistic Data Formats, advancing data "
    "sharing and re-use in comparative linguistics. Scientific Data 5, 180205.",
    "Gascuel 1997": "Gascuel, O. 1997. BIONJ: an improved version of the NJ algorithm based on a "
    "simple model of sequence data. Molecular Biology and Evolution 14, 685–695.",
    "Gascuel 2000": "Gascuel, O. 2000. Data model and classification by trees: the minimum "
    "variance reduction (MVR) method. Journal of Classification 17, 67–99.",
    "Jäger 2013": "Jäger, G. 2013. Phylogenetic inference from word lists using weighted alignment "
    "with empirically determined weights. Language Dynamics and Change 3, 245–291.",
    "Jäger & List 2018": "Jäger, G. & List, J.-M. 2018. Using ancestral state reconstruction "
    "methods for onomasiological reconstruction in multilingual word lists. Language Dynamics and "
    "Change 8, 22–54.",
    "Jäger & Wichmann 2016": "Jäger, G. & Wichmann, S. 2016. Inferring the world tree of languages "
    "from word lists. In The Evolution of Language: Proceedings of EVOLANG 11.",
    "List et al. 2014": "List, J.-M., Nelson-Sathi, S., Geisler, H. & Martin, W. 2014. Networks of "
    "lexical borrowing and lateral gene transfer in language and genome evolution. BioEssays 36, "
    "141–150.",
    "Saitou & Nei 1987": "Saitou, N. & Nei, M. 1987. The neighbor-joining method: a new method for "
    "reconstructing phylogenetic trees. Molecular Biology and Evolution 4, 406–425.",
    "Sankoff 1975": "Sankoff, D. 1975. Minimal mutation trees of sequences. SIAM Journal on "
    "Applied Mathematics 28, 35–42.",
    "Wichmann et al. 2010": "Wichmann, S., Holman, E. W., Bakker, D. & Brown, C. H. 2010. "
    "Evaluating linguistic distance measures. Physica A 389, 3632–3639.",
}


def methods_text(view: HistoryView | TreeView) -> tuple[str, list[str]]:
    """The paragraph and its references."""
    run = view.run
    used = (
        f"{len(view.tree.tips):,} languages of the dataset {run.origins[0].name}, "
        f"using cldfasr {run.version}"
    )
    sentences = _tree(view, used) if isinstance(view, TreeView) else _reconstruction(view, used)
    if options := _listed(run.options):
        sentences.append(f"The options set were: {options}; all others had their defaults.")
    sentences.append("The results are a CLDF dataset (Forkel et al. 2018).")
    paragraph = " ".join(sentences)
    credits = [str(origin.properties.get("dc:bibliographicCitation", "")) for origin in run.origins]
    cited = [text for key, text in _REFERENCES.items() if key in paragraph]
    return paragraph, cited + list(dict.fromkeys(filter(None, credits)))


def _reconstruction(view: HistoryView, used: str) -> list[str]:
    history, count = view.history, view.history.tree_count
    trees = "one tree" if count == 1 else f"a sample of {count:,} trees"
    given = " and ".join(f"‘{origin.name}’" for origin in view.run.origins[1:])
    basis = f"based on {given}" if given else "inferred from the data"
    sentences = [
        f"We reconstructed the cognate classes of the ancestors (Jäger & List 2018) of {used} "
        f"with {history.method.prose.format(coding=history.method.coding)}.",
        f"The analysis ran on {trees}, {basis}.",
    ]
    if DETECTION_METHOD in history.lexicon.judgments.method[:1]:
        sentences.append(f"Cognate sets were detected automatically ({DETECTION_METHOD}).")
    if parameters := _listed(history.parameters):
        sentences.append(f"The parameters were: {parameters}.")
    if view.scores:
        found = view.scores.evaluation
        low, high = found.f_interval
        sentences.append(
            f"{view.scores.gold} was held out as the gold standard. On {found.concepts:,} "
            f"concepts, precision was {found.precision:.3f}, recall {found.recall:.3f} and "
            f"F {found.f_score:.3f} (95% bootstrap interval {low:.3f}–{high:.3f})."
        )
    return sentences


def _tree(view: TreeView, used: str) -> list[str]:
    measuring, options = view.matrix.measuring, view.run.options
    measure = MEASURES[measuring.measure]
    scores = (", trained anew" if measuring.own_scores else ", as published") * measure.has_scores
    rule = ROOTING_RULES[options.get("rooting", "auto")][1]
    sentences = [
        f"We inferred a tree of {used}. Distances were measured by {measure.prose}{scores}.",
        f"The tree was built by {TREE_METHODS[view.method].prose}, and rooted "
        f"{'on the outgroup' if 'outgroup' in options else rule}.",
    ]
    if count := options.get("bootstrap"):
        sentences.append(f"Support values are from {count:,} resamplings of the concepts.")
    return sentences


def _listed(settings: Mapping[str, Any]) -> str:
    def text(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(text, value))
        return f"{value:.5g}" if isinstance(value, float) else str(value)

    return "; ".join(f"{name.replace('_', ' ')} = {text(x)}" for name, x in settings.items())
