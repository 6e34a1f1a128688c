"""Stored results, as the objects that wrote them."""

from pathlib import Path

from cldfasr._util.errors import InputError
from cldfasr.results.base import Stored
from cldfasr.results.distances import Distances
from cldfasr.results.phylogeny import Phylogeny
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.results.tree import DistanceTree

WithTree = Reconstruction | DistanceTree | Phylogeny
Loaded = WithTree | Distances
_KINDS: dict[str, type[Loaded]] = {
    kind.command: kind for kind in (Reconstruction, Distances, DistanceTree, Phylogeny)
}


def load(folder: str | Path) -> Loaded:
    """What asr.reconstruct, asr.distances, asr.tree or asr.phylogeny wrote to this folder."""
    stored = Stored.at(folder, *_KINDS)
    return _KINDS[stored.command].from_stored(stored)


def with_tree(result: object) -> WithTree:
    """The result itself, or the one that is stored in a folder."""
    if isinstance(result, str | Path):
        result = load(result)
    if not isinstance(result, WithTree):
        raise InputError(
            f"{type(result).__name__} has no tree. "
            "Give a result of asr.reconstruct, asr.tree or asr.phylogeny."
        )
    return result
