"""The model of Jäger & List (2018) in MrBayes's language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

YEARS_PER_UNIT = 1000  # MrBayes's priors on rates and its first steps suit ages near 1.

# The least and the greatest age, in years before the present.
Age = tuple[float, float]


@dataclass(frozen=True)
class Priors:
    """Groups are sets of the numbers of taxa, from 0. A group of one is a tip."""

    clades: Sequence[frozenset[int]]
    ages: Mapping[frozenset[int], Age]


def model_commands(taxa: Sequence[str], priors: Priors) -> list[str]:
    everything = frozenset(range(len(taxa)))
    groups = {group for group in [*priors.clades, *priors.ages] if 1 < len(group) < len(taxa)}
    clades = {group: f"clade_{n}" for n, group in enumerate(sorted(groups, key=sorted), start=1)}
    # The plain birth-death prior takes all tips to be living.
    has_ancient_tips = any(len(group) == 1 for group in priors.ages)
    process, sampling = (
        ("fossilization", "fossiltip") if has_ancient_tips else ("birthdeath", "random")
    )
    # The clock comes first. Until then MrBayes takes the tree as unrooted, and would drop the
    # constraint on one of the root's two daughters as a duplicate of the other.
    commands = [
        "lset coding=noabsencesites rates=gamma",
        f"prset brlenspr=clock:{process} samplestrat={sampling} sampleprob=0.2",
        "prset clockvarpr=igr igrvarpr=exp(200)",
        f"prset treeagepr={_tree_age(priors.ages, everything)}",
    ]
    for group, name in clades.items():
        commands.append(f"constraint {name} = " + " ".join(str(n + 1) for n in sorted(group)))
    if clades:
        commands.append(f"prset topologypr=constraints({', '.join(clades.values())})")
    for group in sorted(priors.ages.keys() - {everything}, key=sorted):
        name = clades.get(group) or taxa[min(group)]
        commands.append(f"calibrate {name} = {_distribution(priors.ages[group])}")
    if priors.ages:
        commands.append("prset nodeagepr=calibrated clockratepr=exponential(10)")
    return commands


def _tree_age(ages: Mapping[frozenset[int], Age], everything: frozenset[int]) -> str:
    if everything in ages:
        return _distribution(ages[everything])
    if not ages:
        return "offsetexponential(0,1)"
    least, greatest = (max(bounds) / YEARS_PER_UNIT for bounds in zip(*ages.values(), strict=True))
    return f"offsetexponential({least:.6f},{2 * greatest:.6f})"


def _distribution(age: Age) -> str:
    least, greatest = (f"{years / YEARS_PER_UNIT:.6f}" for years in age)
    return f"fixed({least})" if least == greatest else f"uniform({least},{greatest})"


def block(commands: Sequence[str]) -> str:
    return "".join(f"{command};\n" for command in ["begin mrbayes", *commands, "end"])
