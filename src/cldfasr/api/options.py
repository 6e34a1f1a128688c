"""The options of a reconstruction. Commands have the same ones, spelled with hyphens."""

from dataclasses import dataclass, fields
from pathlib import Path

from cldfasr.choices import CODINGS, ROOTINGS
from cldfasr.errors import check_choice
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.reconstruction.sankoff import Costs
from cldfasr.reconstruction.states import NEGLIGIBLE
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec


@dataclass(frozen=True, kw_only=True)
class Options(Selection):
    ref: str | None = None

    sample: TreeSpec | None = None
    tree_name: str | None = None
    burnin: float = 0
    max_trees: int | None = None
    infer_tree: bool = False
    tip_map: TipMap | None = None
    classification: TreeSpec | None = None
    clade: Names = None
    outgroup: Names = None
    rooting: str = "auto"

    coding: str = "binary"
    ascertainment: bool = False
    gain_cost: float = 2.0
    loss_cost: float = 1.0
    costs: Costs | None = None
    subfamilies: str | None = None
    min_probability: float = NEGLIGIBLE

    gold: str | None = None
    node: Names = None
    seed: int = 0
    workers: int | None = None

    def __post_init__(self) -> None:
        check_choice("coding", self.coding, CODINGS)
        check_choice("rooting", self.rooting, ROOTINGS)

    def as_provenance(self) -> dict[str, object]:
        """Those that were set and bear on the result. Trees are recorded as sources."""
        unrecorded = ("sample", "classification", "workers")
        values = {f.name: (getattr(self, f.name), f.default) for f in fields(self)}
        return {
            name: _plain(name, value)
            for name, (value, default) in values.items()
            if name not in unrecorded and (name == "seed" or _plain(name, value) != default)
        }


def _plain(name: str, value: object) -> object:
    if name in ("tip_map", "costs") and value is not None:
        return Path(value).name if isinstance(value, str | Path) else repr(value)
    if value is None or isinstance(value, str | int | float):
        return value
    return [str(item) for item in value] if hasattr(value, "__iter__") else str(value)
