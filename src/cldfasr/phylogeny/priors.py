"""The priors of Jäger & List (2018), which both engines use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

YEARS_PER_UNIT = 1000  # The priors on rates suit ages near 1.
SAMPLED_SHARE = 0.2  # of the living languages

# The rates of exponential distributions. The first two are MrBayes's defaults.
SHAPE_RATE, NET_SPECIATION_RATE, VARIANCE_RATE, CLOCK_RATE = 1, 10, 200, 10

# The least and the greatest age, in years before the present.
Age = tuple[float, float]


@dataclass(frozen=True)
class Priors:
    """Groups are sets of the numbers of taxa, from 0. A group of one is a tip."""

    clades: Sequence[frozenset[int]]
    ages: Mapping[frozenset[int], Age]

    @property
    def has_ancient_tips(self) -> bool:
        """The plain birth-death process takes all tips to be living."""
        return any(len(group) == 1 for group in self.ages)

    @property
    def root_guess(self) -> tuple[float, float]:
        """The least and the mean age of a root whose own is not given, in units."""
        if not self.ages:
            return 0, 1
        least, greatest = map(max, zip(*self.ages.values(), strict=True))
        return least / YEARS_PER_UNIT, 2 * greatest / YEARS_PER_UNIT

    def in_order(self, order: Iterable[int]) -> "Priors":
        """For the taxa numbered anew."""
        number = {old: new for new, old in enumerate(order)}
        new = {x: frozenset(number[old] for old in x) for x in [*self.clades, *self.ages]}
        return Priors([new[x] for x in self.clades], {new[x]: age for x, age in self.ages.items()})

    def groups(self, size: int) -> list[frozenset[int]]:
        """Those that constrain a tree of so many taxa. An age makes a clade."""
        return sorted({x for x in [*self.clades, *self.ages] if 1 < len(x) < size}, key=sorted)
