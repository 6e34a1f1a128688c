"""A run in prose, with its references, for the methods section of a paper."""

from typing import Any

from cldfasr.report.view import View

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
_RECONSTRUCTIONS = {
    "auto": "its method auto, which combines the marginal posteriors of two binary likelihood "
    "models (Felsenstein 1981) with evidence from compounds, loans and the age of classes",
    "ml": "marginal maximum likelihood (Felsenstein 1981) on {coding} characters",
    "sankoff": "weighted parsimony (Sankoff 1975) on {coding} characters",
    "mln": "the minimal lateral network (List et al. 2014)",
    "frequency": "the frequency baseline, which selects the class found in most descendants",
    "subfamily": "the sub-family baseline, which selects every class found in two sub-families",
}
_MEASURES = {
    "pmi": "dERC on word alignments with PMI scores (Jäger 2013)",
    "ldn": "the normalised Levenshtein distance LDN (Wichmann et al. 2010)",
    "ldnd": "the Levenshtein distance LDND (Wichmann et al. 2010)",
    "bigram": "the Jaccard distance between sets of sound bigrams",
    "cognate": "the share of concepts without a common cognate set",
}
_JOININGS = {
    "auto": "its method auto, which averages trees that minimum variance reduction (Gascuel 2000) "
    "makes from logarithmic distances under varied weights of the concepts",
    "paper": "merging them 10:1 with bigram distances by SDM (Criscuolo et al. 2006) and joining "
    "by minimum variance reduction (Gascuel 2000), after Jäger & Wichmann 2016",
    "mvr": "minimum variance reduction (Gascuel 2000)",
    "bionj": "BIONJ (Gascuel 1997)",
    "nj": "neighbour joining (Saitou & Nei 1987)",
}


def methods_text(view: View) -> tuple[str, list[str]]:
    """The paragraph and its references."""
    run, data = view.run, view.sources[0]
    used = (
        f"{len(view.tree.tips):,} languages of the dataset {data['dc:identifier']}, "
        f"using cldfasr {run['versions']['cldfasr']}"
    )
    sentences = _tree(run, used) if "distances" in run else _reconstruction(view, used)
    if options := _listed(run["options"]):
        sentences.append(f"The options set were: {options}; all others had their defaults.")
    sentences.append("The results are a CLDF dataset (Forkel et al. 2018).")
    paragraph = " ".join(sentences)
    credits = [source.get("dc:bibliographicCitation") for source in view.sources]
    cited = [text for key, text in _REFERENCES.items() if key in paragraph]
    return paragraph, cited + [str(credit) for credit in dict.fromkeys(credits) if credit]


def _reconstruction(view: View, used: str) -> list[str]:
    run = view.run
    how = _RECONSTRUCTIONS.get(run["method"], "{method}").format_map(run)
    trees = "one tree" if run["trees"] == 1 else f"a sample of {run['trees']:,} trees"
    given = " and ".join(f"‘{source['dc:identifier']}’" for source in view.sources[1:])
    origin = f"given as {given}" if given else "inferred from the data"
    sentences = [
        f"We reconstructed the cognate classes of the ancestors (Jäger & List 2018) of {used} "
        f"with {how}.",
        f"The analysis ran on {trees}, {origin}.",
    ]
    if detection := run.get("cognates"):
        sentences.append(f"Cognate sets were detected automatically ({detection}).")
    if parameters := _listed(run["parameters"]):
        sentences.append(f"The parameters were: {parameters}.")
    if scores := run.get("evaluation"):
        low, high = scores["f_interval"]
        sentences.append(
            f"{scores['gold']} was held out as the gold standard. On {scores['concepts']:,} "
            f"concepts, precision was {scores['precision']:.3f}, recall {scores['recall']:.3f} and "
            f"F {scores['f_score']:.3f} (95% bootstrap interval {low:.3f}–{high:.3f})."
        )
    return sentences


def _tree(run: dict[str, Any], used: str) -> list[str]:
    settings, options = run["distances"]["settings"], run["options"]
    measure = _MEASURES.get(settings["measure"], settings["measure"])
    if "pmi" in settings:
        measure += ", as published" if settings["pmi"] == "published" else ", trained anew"
    rooted = {
        "variance": "where the distances to the tips vary least",
        "midpoint": "at its midpoint",
    }
    root = (
        "on the outgroup" if "outgroup" in options else rooted[options.get("rooting", "variance")]
    )
    joining = _JOININGS.get(run["method"], f"the method {run['method']}")
    sentences = [
        f"We inferred a tree of {used}. Distances were measured by {measure}.",
        f"The tree was built by {joining}, and rooted {root}.",
    ]
    if count := options.get("bootstrap"):
        sentences.append(f"Support values are from {count:,} resamplings of the concepts.")
    return sentences


def _listed(settings: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(map(text, value))
        return f"{value:.5g}" if isinstance(value, float) else str(value)

    return "; ".join(f"{name.replace('_', ' ')} = {text(x)}" for name, x in settings.items())
