"""The distance measures. The first is the default."""

from typing import NamedTuple


class Measure(NamedTuple):
    compute: str  # from Lists, rows, Scores and workers to the values, and a way to reweight them
    explain: str  # from two lists to their word pairs; "" if it compares no words
    prose: str  # for the methods paragraph
    bytes_a_cell: int = 6
    by_sound: bool = True
    has_scores: bool = False  # PMI scores


MEASURES = {
    "pmi": Measure(
        "distances.measures:by_pmi",
        "distances.explain:by_pmi",
        "dERC on word alignments with PMI scores (Jäger 2013)",
        has_scores=True,
    ),
    "ldn": Measure(
        "distances.measures:by_ldn",
        "distances.explain:by_edits",
        "the normalised Levenshtein distance LDN (Wichmann et al. 2010)",
    ),
    "ldnd": Measure(
        "distances.measures:by_ldnd",
        "distances.explain:by_edits",
        "the Levenshtein distance LDND (Wichmann et al. 2010)",
        bytes_a_cell=14,
    ),
    "bigram": Measure(
        "distances.measures:by_bigrams", "", "the Jaccard distance between sets of sound bigrams"
    ),
    "cognate": Measure(
        "distances.measures:by_cognates",
        "distances.explain:by_class",
        "the share of concepts without a common cognate set",
        bytes_a_cell=50,
        by_sound=False,
    ),
}
