"""The ways to join languages by their distances. Each function makes an `Estimator`."""

from typing import NamedTuple


class TreeMethod(NamedTuple):
    estimator: str  # from Measured distances, the rows to join and the groups to keep
    prose: str  # for the methods paragraph
    needs_pmi: bool = False
    needs_evidence: bool = False  # of each concept, which stored distances lack


TREE_METHODS = {
    "auto": TreeMethod(
        "phylogeny.from_distances:averaged",
        "averaging the trees that minimum variance reduction (Gascuel 2000) "
        "makes from logarithmic distances under varied weights of the concepts, with the shares "
        "of cognates mixed in where the data had judgments",
        needs_pmi=True,
        needs_evidence=True,
    ),
    "forms": TreeMethod(
        "phylogeny.from_distances:from_forms",
        "averaging the trees that minimum variance reduction (Gascuel 2000) "
        "makes from logarithmic distances under varied weights of the concepts",
        needs_pmi=True,
        needs_evidence=True,
    ),
    "paper": TreeMethod(
        "phylogeny.from_distances:merged",
        "merging the distances 10:1 with bigram distances by SDM (Criscuolo et al. 2006) and "
        "joining by minimum variance reduction (Gascuel 2000), after Jäger & Wichmann (2016)",
        needs_pmi=True,
    ),
    "mvr": TreeMethod("phylogeny.from_distances:mvr", "minimum variance reduction (Gascuel 2000)"),
    "bionj": TreeMethod("phylogeny.from_distances:bionj", "BIONJ (Gascuel 1997)"),
    "nj": TreeMethod("phylogeny.from_distances:nj", "neighbour joining (Saitou & Nei 1987)"),
}
