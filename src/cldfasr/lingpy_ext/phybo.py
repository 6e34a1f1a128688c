"""LingPy's `PhyBo` with its slow steps replaced, for its other analyses and its plots."""

import functools
import os
import tempfile
from collections.abc import Callable, Sequence
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from cldfasr._util.quiet_lingpy import lingpy, silenced
from cldfasr.reconstruction.mln import Attested, discounted, presences
from cldfasr.trees.tree import Tree

with silenced():
    from lingpy.compare import phylogeny

_DEFAULTS = {"gpl": 1, "push_gains": True, "missing_data": 0}
_UTIL_WITHOUT_BARS = SimpleNamespace(**vars(lingpy.util) | {"pb": lambda items, **_: items})


def _adapted(method: Any) -> Callable[..., Any]:
    """The slow steps are functions of LingPy's module, which a subclass cannot override.

    So the method's code runs with a copy of the module's names, and LingPy stays as it is.
    """

    @functools.wraps(method)
    def adapted(self: "PhyBo", *arguments: Any, **keywords: Any) -> Any:
        ours = {"get_gls": self._scenario, "get_acs": self._vocabularies}
        names = vars(phylogeny) | ours | {"util": _UTIL_WITHOUT_BARS}
        copy = FunctionType(method.__code__, names, None, method.__defaults__, method.__closure__)
        with silenced():
            return copy(self, *arguments, **keywords)

    return adapted


class PhyBo(phylogeny.PhyBo):
    """As `lingpy.compare.phylogeny.PhyBo`. It logs nothing, and keeps its files in a temporary
    folder unless `output_dir` is given."""

    def __init__(self, dataset: Any, tree: Any = None, *arguments: Any, **keywords: Any) -> None:
        with silenced():
            super().__init__(os.fspath(dataset), tree and os.fspath(tree), *arguments, **keywords)
        if not (keywords.get("output_dir") or len(arguments) > 3):
            self._scratch = tempfile.TemporaryDirectory()
            self._output_dir = self._scratch.name

    analyze = _adapted(phylogeny.PhyBo.analyze)
    get_GLS = _adapted(phylogeny.PhyBo.get_GLS)
    get_AVSD = _adapted(phylogeny.PhyBo.get_AVSD)
    get_MLN = _adapted(phylogeny.PhyBo.get_MLN)

    @functools.cached_property
    def _arrays(self) -> tuple[Tree, np.ndarray]:
        """The tree, and the tip of each taxon."""
        nodes = list(self.tree.postorder())
        number = {id(node): place for place, node in enumerate(nodes)}
        parent = np.array([number.get(id(node.Parent), -1) for node in nodes], dtype=np.int32)
        names = [node.Name for node in nodes]
        return Tree(parent, np.ones(len(nodes)), names), np.array([*map(names.index, self.taxa)])

    def _scenario(
        self, paps: Sequence[int], taxa: Any, tree: Any, weights: Any, **settings: Any
    ) -> list[tuple[str, int]]:
        if settings != _DEFAULTS or not all(isinstance(weight, int) for weight in weights):
            return phylogeny.get_gls(paps, taxa, tree, weights=weights, **settings)
        (arrays, tip_of), found = self._arrays, np.flatnonzero(np.array(paps) == 1)
        has = presences(arrays, tip_of, Attested(found, np.array([0, len(found)])), weights)[:, 0]
        has[tip_of[found]] = 1
        changed = np.flatnonzero(has != np.append(has, 0)[arrays.parent])
        return [(arrays.labels[node], int(has[node])) for node in changed.tolist()]

    def _vocabularies(
        self, _: Any, glm: str, homoplasy: float = 0, **unused: Any
    ) -> tuple[dict[str, list[str]], list[int]]:
        """The classes of every node, and the size of each ancestor's vocabulary."""
        tree, classes = self._arrays[0], np.array(sorted(self.gls[glm]), dtype=object)
        node_of = {name: node for node, name in enumerate(tree.labels)}
        # The extra last row, with nothing in it, stands above the root.
        has = np.full((len(tree) + 1, len(classes)), -1, dtype=np.int8)
        has[-1] = 0
        for k, name in enumerate(classes):
            for node, is_gain in self.gls[glm][name][0]:
                has[node_of[node], k] = is_gain
        for node in range(tree.root, -1, -1):
            has[node] = np.where(has[node] < 0, has[tree.parent[node]], has[node])
        sizes = discounted(has[tree.inner[::-1]].sum(axis=1), homoplasy)
        return {name: classes[has[v] > 0].tolist() for name, v in node_of.items()}, sizes.tolist()
