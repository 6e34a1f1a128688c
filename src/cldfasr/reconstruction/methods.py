"""The methods of reconstruction, in the order of `asr.evaluate`'s table.

A method is a function from `WordsOnTrees` and its settings to a `Scorer`, and a line here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

from cldfasr._util.choices import CODINGS
from cldfasr._util.errors import InputError, check_choice, no_effect

# A table, or costs by (from, to) or by (concept, from, to), with the IDs of cognate sets.
Costs = str | Path | Mapping[tuple, float]
NEGLIGIBLE = 0.01


class Method(NamedTuple):
    name: str
    coding: str  # "" for one that codes no characters of its own choice
    scorer: str
    prose: str  # for the methods paragraph
    settings: tuple[str, ...] = ()  # the keywords of its function
    has_probabilities: bool = False
    is_baseline: bool = False  # It uses no more of the trees than the summary's clades.
    follows_groups: bool = False  # An inferred tree keeps the experts' groups, or has a sample.
    writes_links: bool = False

    @property
    def has_codings(self) -> bool:
        return sum(other.name == self.name for other in METHODS) > 1

    @property
    def title(self) -> str:
        return f"{self.name}, {self.coding}" if self.has_codings else self.name


_FREQUENCY = "the frequency baseline, which selects the class found in most descendants"
_SUBFAMILY = "the sub-family baseline, which selects every class found in two sub-families"
_MLN = "the minimal lateral network (List et al. 2014)"
_SANKOFF = "weighted parsimony (Sankoff 1975) on {coding} characters"
_ML = "marginal maximum likelihood (Felsenstein 1981) on {coding} characters"
_AUTO = (
    "the marginal posterior probabilities of two binary likelihood models (Felsenstein 1981), "
    "combined with evidence from compounds, loans and the age of classes"
)
_FITTING = ("ascertainment", "workers")

METHODS = [
    Method("frequency", "", "baselines:frequency", _FREQUENCY, is_baseline=True),
    Method("subfamily", "", "baselines:subfamily", _SUBFAMILY, ("subfamilies",), is_baseline=True),
    Method("mln", "binary", "mln:scorer", _MLN, ("workers",), writes_links=True),
    Method("sankoff", "multistate", "sankoff:multistate", _SANKOFF, ("costs",)),
    Method("sankoff", "binary", "sankoff:binary", _SANKOFF, ("gain_cost", "loss_cost")),
    Method("ml", "multistate", "ml:multistate", _ML, _FITTING, has_probabilities=True),
    Method("ml", "binary", "ml:binary", _ML, _FITTING, has_probabilities=True),
    Method("auto", "", "auto:scorer", _AUTO, ("workers",), True, follows_groups=True),
]
METHOD_NAMES = tuple(dict.fromkeys(method.name for method in reversed(METHODS)))


def find_method(name: str, coding: str = CODINGS[0]) -> Method:
    check_choice("method", name, METHOD_NAMES)
    check_choice("coding", coding, CODINGS)
    for method in METHODS:
        if method.name == name and (method.coding or CODINGS[0]) == coding:
            return method
    raise no_effect("coding", _options_of([x for x in METHODS if x.coding == coding], False))


@dataclass(frozen=True)
class MethodSettings:
    ascertainment: bool = False
    gain_cost: float = 2.0
    loss_cost: float = 1.0
    costs: Costs | None = None
    subfamilies: str | None = None
    min_probability: float = NEGLIGIBLE

    def check(self, method: Method) -> None:
        """Refuse those that are set, and that this method does not read."""
        if not 0 <= self.min_probability <= 1:
            raise InputError(f"--min-probability must be from 0 to 1, not {self.min_probability}.")
        for field in fields(self):
            readers = [x for x in METHODS if field.name in x.settings] or [
                x for x in METHODS if x.has_probabilities
            ]
            if getattr(self, field.name) != field.default and method not in readers:
                raise no_effect(field.name, _options_of(readers, len(readers) == 1))


def _options_of(methods: list[Method], with_coding: bool) -> str:
    names = "--method " + " or ".join(dict.fromkeys(method.name for method in methods[::-1]))
    return names + f" --coding {methods[0].coding}" * (with_coding and methods[0].has_codings)
