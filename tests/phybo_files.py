"""A reconstruction as the files that LingPy's PhyBo reads, and plain PhyBo's analysis of them."""

import numpy as np

from cldfasr._util.quiet_lingpy import silenced
from cldfasr.trees.newick import format_newick


def node_names(tree):
    return [f"n{node}" for node in range(tree.root)] + ["root"]


def write_for_phybo(history, folder):
    """Class k has the cognate ID k + 1."""
    characters, tree = history.characters, history.tree
    tips = history.tip_of_language[characters.pair_language]
    rows = [
        f"{row}\tn{tip}\tc{characters.class_character[k]}\tword\t{k + 1}\n"
        for row, (tip, k) in enumerate(zip(tips, characters.pair_class, strict=True), start=1)
    ]
    (folder / "words.qlc").write_text("ID\tDOCULECT\tCONCEPT\tIPA\tCOGID\n" + "".join(rows))
    bare = tree.with_lengths(np.full(len(tree), np.nan))
    (folder / "tree.tre").write_text(format_newick(bare, node_names(tree)))
    return str(folder / "words.qlc"), str(folder / "tree.tre")


def plain_phybo(history, folder):
    """The five scenarios, the choice among them, and the network."""
    with silenced():
        from lingpy.compare.phylogeny import PhyBo

        phybo = PhyBo(*write_for_phybo(history, folder))
        phybo.analyze(full_analysis=False)
        phybo.get_MLN(phybo.best_model)
    return phybo
