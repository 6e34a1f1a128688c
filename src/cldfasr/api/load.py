"""Stored results, as the objects that wrote them."""

from pathlib import Path

from cldfasr.results.base import Stored
from cldfasr.results.distances import Distances
from cldfasr.results.phylogeny import Phylogeny
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.results.tree import DistanceTree

Loaded = Reconstruction | Distances | DistanceTree | Phylogeny
_KINDS: dict[str, type[Loaded]] = {
    kind.command: kind for kind in (Reconstruction, Distances, DistanceTree, Phylogeny)
}


def load(folder: str | Path) -> Loaded:
    """What asr.reconstruct, asr.distances, asr.tree or asr.phylogeny wrote to this folder."""
    stored = Stored.at(folder, *_KINDS)
    return _KINDS[stored.command].from_stored(stored)
