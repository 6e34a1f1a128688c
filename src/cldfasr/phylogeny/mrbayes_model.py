"""The model of Jäger & List (2018) in MrBayes's language."""

from collections.abc import Sequence

from cldfasr.phylogeny.priors import (
    CLOCK_RATE,
    SAMPLED_SHARE,
    VARIANCE_RATE,
    YEARS_PER_UNIT,
    Age,
    Priors,
)


def model_commands(taxa: Sequence[str], priors: Priors) -> list[str]:
    everything = frozenset(range(len(taxa)))
    clades = {group: f"clade_{n}" for n, group in enumerate(priors.groups(len(taxa)), start=1)}
    process, sampling = (
        ("fossilization", "fossiltip") if priors.has_ancient_tips else ("birthdeath", "random")
    )
    # The clock comes first. Until then MrBayes takes the tree as unrooted, and would drop the
    # constraint on one of the root's two daughters as a duplicate of the other.
    commands = [
        "lset coding=noabsencesites rates=gamma",
        f"prset brlenspr=clock:{process} samplestrat={sampling} sampleprob={SAMPLED_SHARE}",
        f"prset clockvarpr=igr igrvarpr=exp({VARIANCE_RATE})",
        f"prset treeagepr={_tree_age(priors, everything)}",
    ]
    for group, name in clades.items():
        commands.append(f"constraint {name} = " + " ".join(str(n + 1) for n in sorted(group)))
    if clades:
        commands.append(f"prset topologypr=constraints({', '.join(clades.values())})")
    for group in sorted(priors.ages.keys() - {everything}, key=sorted):
        name = clades.get(group) or taxa[min(group)]
        commands.append(f"calibrate {name} = {_distribution(priors.ages[group])}")
    if priors.ages:
        commands.append(f"prset nodeagepr=calibrated clockratepr=exponential({CLOCK_RATE})")
    return commands


def _tree_age(priors: Priors, everything: frozenset[int]) -> str:
    if everything in priors.ages:
        return _distribution(priors.ages[everything])
    least, mean = priors.root_guess
    return "offsetexponential" + (f"({least:.6f},{mean:.6f})" if priors.ages else "(0,1)")


def _distribution(age: Age) -> str:
    least, greatest = (f"{years / YEARS_PER_UNIT:.6f}" for years in age)
    return f"fixed({least})" if least == greatest else f"uniform({least},{greatest})"


def block(commands: Sequence[str]) -> str:
    return "".join(f"{command};\n" for command in ["begin mrbayes", *commands, "end"])
