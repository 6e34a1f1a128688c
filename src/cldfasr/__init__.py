"""Ancestral words, language distances and trees from CLDF wordlists.

>>> import cldfasr
>>> result = cldfasr.reconstruct(cldfasr.EXAMPLE, gold="Latin")
>>> [state.cognateset for state in result.selected("root", "water")]
['aqua']
"""

import importlib
from pathlib import Path
from typing import Any

from cldfasr._util.garbage import collected_rarely

__version__ = "0.1.0"

EXAMPLE = Path(__file__).parent / "example" / "romance.tsv"

# Every run of cldfbench imports this package, so numpy, numba and LingPy load on first use.
_MODULE_OF = {
    "ASR": "lingpy_ext.wordlists",
    "Distances": "api.distances",
    "InputError": "_util.errors",
    "PMI": "lingpy_ext.wordlists",
    "PMIScores": "api.pmi",
    "PhyBo": "lingpy_ext.phybo",
    "Reconstruction": "results.reconstruction",
    "check": "api.check",
    "compare_tree": "api.compare",
    "compute_distances": "api.distances",
    "evaluate": "api.evaluate",
    "export": "api.export",
    "infer_tree": "api.tree",
    "job": "_util.parallel",
    "plot": "api.plot",
    "reconstruct": "api.reconstruct",
    "sample_trees": "api.phylogeny",
    "train_pmi": "api.pmi",
    "write_report": "api.report",
}
__all__ = ["EXAMPLE"]
__all__ += _MODULE_OF


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with collected_rarely():
        return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
