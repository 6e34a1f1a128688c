"""The works that a methods paragraph may cite."""

# A reference is listed if the paragraph has its key.
REFERENCES = {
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
    "Jäger & Wichmann (2016)": "Jäger, G. & Wichmann, S. 2016. Inferring the world tree of "
    "languages from word lists. In The Evolution of Language: Proceedings of EVOLANG 11.",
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
