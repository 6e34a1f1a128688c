"""The options of the public functions. Commands have the same ones, spelled with hyphens."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeAlias

from cldfasr._util.choices import CODINGS, MEASURES, ROOTINGS, TRANSCRIPTIONS, TREE_ROOTINGS
from cldfasr._util.errors import InputError, check_choice
from cldfasr.lexicon.selection import Names, Selection
from cldfasr.reconstruction.sankoff import Costs
from cldfasr.reconstruction.states import NEGLIGIBLE
from cldfasr.trees.matching import TipMap
from cldfasr.trees.source import TreeSpec

# The last member stands for PMIScores, whose module imports this one.
ScoresSpec: TypeAlias = str | Path | Any


@dataclass(frozen=True, kw_only=True)
class RunOptions(Selection):
    ref: str | None = None
    workers: int | None = None

    def as_provenance(self) -> dict[str, object]:
        """Those that were set and bear on the result. Trees and scores are recorded apart."""
        unrecorded = ("sample", "classification", "pmi", "workers")
        values = {f.name: (getattr(self, f.name), f.default) for f in fields(self)}
        return {
            name: _plain(name, value)
            for name, (value, default) in values.items()
            if name not in unrecorded and (name == "seed" or _plain(name, value) != default)
        }


@dataclass(frozen=True, kw_only=True)
class Options(RunOptions):
    """Of a reconstruction."""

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

    detect_cognates: bool = False
    transcription: str = "auto"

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

    def __post_init__(self) -> None:
        check_choice("coding", self.coding, CODINGS)
        check_choice("rooting", self.rooting, ROOTINGS)
        check_choice("transcription", self.transcription, TRANSCRIPTIONS)
        if self.detect_cognates and self.ref:
            raise InputError("Give either --ref or --detect-cognates.")


@dataclass(frozen=True, kw_only=True)
class ListOptions(RunOptions):
    """Of everything that compares lists."""

    transcription: str = "auto"
    all_concepts: bool = False
    min_items: int | None = None
    min_shared: int | None = None

    def __post_init__(self) -> None:
        check_choice("transcription", self.transcription, TRANSCRIPTIONS)
        self._check_at_least(1, "min_items", "min_shared")

    def _check_at_least(self, least: int, *names: str) -> None:
        for name in names:
            if (value := getattr(self, name)) is not None and value < least:
                flag = name.replace("_", "-")
                raise InputError(f"--{flag} must be at least {least}, not {value}.")


@dataclass(frozen=True, kw_only=True)
class DistanceOptions(ListOptions):
    pmi: ScoresSpec | None = None
    query: Names = None


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(ListOptions):
    share: float = 0.01
    rounds: int = 10

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_at_least(1, "rounds")
        if not 0 < self.share <= 1:
            raise InputError(f"--share must be above 0 and at most 1, not {self.share}.")


@dataclass(frozen=True, kw_only=True)
class TreeOptions(ListOptions):
    measure: str | None = None
    pmi: ScoresSpec | None = None
    outgroup: Names = None
    rooting: str | None = None
    bootstrap: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_at_least(0, "bootstrap", "seed")
        check_choice("measure", self.measure or MEASURES[0], MEASURES)
        check_choice("rooting", self.rooting or TREE_ROOTINGS[0], TREE_ROOTINGS)
        if self.outgroup and self.rooting:
            raise InputError("Give either --outgroup or --rooting.")


def _plain(name: str, value: object) -> object:
    if name in ("tip_map", "costs") and value is not None:
        return Path(value).name if isinstance(value, str | Path) else repr(value)
    if value is None or isinstance(value, str | int | float):
        return value
    return [str(item) for item in value] if hasattr(value, "__iter__") else str(value)
