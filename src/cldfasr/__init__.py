"""Ancestral words, language distances and trees from wordlists.

>>> import cldfasr
>>> result = cldfasr.reconstruct(cldfasr.EXAMPLE, gold="Latin")
>>> [state.cognateset for state in result.selected("root", "water")]
['aqua']
"""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING

__version__ = "0.2.0"

EXAMPLE = Path(__file__).parent / "example" / "romance.tsv"

# Every run of cldfbench imports this package, so numpy, numba and LingPy load on first use.
_MODULE_OF = {
    "ASR": "lingpy_ext.wordlists",
    "DistanceTree": "results.tree",
    "Distances": "results.distances",
    "InputError": "_util.errors",
    "PMI": "lingpy_ext.wordlists",
    "PMIScores": "results.pmi",
    "PhyBo": "lingpy_ext.phybo",
    "Phylogeny": "results.phylogeny",
    "Reconstruction": "results.reconstruction",
    "check": "api.check",
    "compare_tree": "api.compare",
    "compute_distances": "api.distances",
    "diff": "api.diff",
    "evaluate": "api.evaluate",
    "export": "api.export",
    "infer_tree": "api.tree",
    "job": "_util.parallel",
    "load": "api.load",
    "plot": "api.plot",
    "protoforms": "api.protoforms",
    "reconstruct": "api.reconstruct",
    "sample_trees": "api.phylogeny",
    "table": "api.table",
    "train_pmi": "api.pmi",
    "write_report": "api.report",
}
__all__ = ["EXAMPLE"]
__all__ += _MODULE_OF

if TYPE_CHECKING:
    from cldfasr._util.errors import InputError as InputError
    from cldfasr._util.parallel import job as job
    from cldfasr.api.check import check as check
    from cldfasr.api.compare import compare_tree as compare_tree
    from cldfasr.api.diff import diff as diff
    from cldfasr.api.distances import compute_distances as compute_distances
    from cldfasr.api.evaluate import evaluate as evaluate
    from cldfasr.api.export import export as export
    from cldfasr.api.load import load as load
    from cldfasr.api.phylogeny import sample_trees as sample_trees
    from cldfasr.api.plot import plot as plot
    from cldfasr.api.pmi import train_pmi as train_pmi
    from cldfasr.api.protoforms import protoforms as protoforms
    from cldfasr.api.reconstruct import reconstruct as reconstruct
    from cldfasr.api.report import write_report as write_report
    from cldfasr.api.table import table as table
    from cldfasr.api.tree import infer_tree as infer_tree
    from cldfasr.lingpy_ext.phybo import PhyBo as PhyBo
    from cldfasr.lingpy_ext.wordlists import ASR as ASR
    from cldfasr.lingpy_ext.wordlists import PMI as PMI
    from cldfasr.results.distances import Distances as Distances
    from cldfasr.results.phylogeny import Phylogeny as Phylogeny
    from cldfasr.results.pmi import PMIScores as PMIScores
    from cldfasr.results.reconstruction import Reconstruction as Reconstruction
    from cldfasr.results.tree import DistanceTree as DistanceTree
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
