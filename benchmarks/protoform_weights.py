"""The votes on the root's sounds: their weights, and the calibration of the outcome.

    python benchmarks/protoform_weights.py [--write]

For the column "left out", both are chosen without the family, and without the smaller ones of its
stock. `--write` replaces the calibration in the package.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
from measure import print_table
from protoform_families import GROUPS, NINE, OF_ASJP, SEVEN, families
from protoforms import medoid, ned, sounds

import cldfasr
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.reconstruction.protoforms import roots
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.guesses import Guesses
from cldfasr.reconstruction.protoforms.learning import at_sites
from cldfasr.reconstruction.protoforms.sets import aligned_sets

WEIGHT = {SEVEN: 1, NINE: 0.3, OF_ASJP: 0.05}  # of a family
# The two trees weigh the same.
CHOICES = [
    roots.Weights(star, (1 - star) / 2, (1 - star) / 2, *rest)
    for star, *rest in itertools.product([0, 1 / 3, 2 / 3], [0, 0.5, 1], [0, 1], [0, 0.8, 1.6])
]


class Case:
    """A family's daughters with the votes on their root, and the expert's forms."""

    def __init__(self, family):
        self.name, self.group, self.stock, lexicon, proto = family
        history = cldfasr.reconstruct(lexicon, gold=proto, related=True).history
        self.evidence = evidence = Evidence.of(aligned_sets(history.lexicon, False))
        self.sets, self.votes = evidence.sets, roots.votes(evidence, history.tree, {})
        sets, own = self.sets, lexicon.with_languages([proto])
        # As in protoforms.py, the expert's first form for a set counts.
        expert = dict(zip(own.judgments.cognateset[::-1], coded_segments(own)[::-1], strict=True))
        self.known = [tuple(sounds(expert.get(key, ""), False)) for _, key in sets.keys]
        self.with_gold = np.flatnonzero(list(map(bool, self.known)))
        self.scored = self.with_gold[np.bincount(sets.set_of_witness)[self.with_gold] > 1]
        self.given = np.array(
            [sets.inventory.number.get(x, -1) for x in at_sites(sets, self.known)]
        )
        self.shipped = self.guesses(roots.Weights())
        self.by_choice = [self.distances(self.guesses(x), self.scored).mean() for x in CHOICES]

    def guesses(self, weights):
        chances, candidates = (
            roots.counted(self.evidence, self.votes, weights),
            self.evidence.candidates,
        )
        starts = candidates.start[candidates.site_start]
        return Guesses.among(self.evidence, np.arange(len(self.sets)), chances, starts)

    def distances(self, guesses, chosen):
        spelled = [sounds(x.strip("-#"), False) for x in self.sets.inventory.sounds]
        forms = (guesses.sound[guesses.start[k] : guesses.start[k + 1], 0].tolist() for k in chosen)
        forms = ([sound for x in form for sound in spelled[x]] for form in forms)
        return np.array([ned(x, self.known[k]) for x, k in zip(forms, chosen, strict=True)])

    def medoid_distance(self):
        sets = self.sets
        reflexes = (
            {x: sets.segments[x] for x in sorted(sets.witness[sets.set_of_witness == k])}
            for k in self.scored
        )
        pairs = zip(reflexes, self.scored, strict=True)
        return np.mean([ned(medoid(own), self.known[k]) for own, k in pairs])

    def others(self, cases):
        return [
            x
            for x in cases
            if x.stock != self.stock or (x.group == self.group == SEVEN and x is not self)
        ]


def best_weights(cases):
    weights = [WEIGHT[case.group] for case in cases]
    return CHOICES[np.argmin(np.dot(weights, [case.by_choice for case in cases]))]


def calibrations(cases):
    """Of sounds and of forms. A large family weighs no more than a small one."""

    def line(pairs):
        sizes = [len(stated) for stated, *_ in pairs]
        weight = np.repeat(np.divide([300 * WEIGHT[case.group] for case in cases], sizes), sizes)
        return Calibration.fitted(*map(np.concatenate, zip(*pairs, strict=True)), weight)

    of_sounds, of_forms, guesses = [], [], [case.shipped for case in cases]
    for case, own in zip(cases, guesses, strict=True):
        best, sets = own.sound[:, 0], case.sets
        rows = (
            np.isin(sets.set_of_site, case.with_gold) & (best > 0) & ~sets.inventory.is_tone[best]
        )
        of_sounds.append(
            (own.chance[rows, 0], own.witnesses[own.owner][rows], (best == case.given)[rows])
        )
    first = line(of_sounds)
    for case, own in zip(cases, guesses, strict=True):
        stated = own.stated(first, ~case.sets.inventory.is_tone)[case.with_gold]
        is_right = case.distances(own, case.with_gold) == 0
        of_forms.append((stated, own.witnesses[case.with_gold], is_right))
    return first, line(of_forms)


def figures(case, cases):
    others = case.others(cases)
    unseen = case.guesses(best_weights(others))
    of_sounds, of_forms = calibrations(others)
    stated = of_forms(unseen.stated(of_sounds, ~case.sets.inventory.is_tone), unseen.witnesses)
    left_out, seen = (case.distances(x, case.scored) for x in (unseen, case.shipped))
    exact = (left_out == 0).mean(), stated[case.scored].mean()
    return case.medoid_distance(), seen.mean(), left_out.mean(), *exact


def main(write):
    cases = list(map(Case, families()))
    found, groups = np.array([figures(x, cases) for x in cases]), np.array([x.group for x in cases])
    rows = [[x.name, *own] for x, own in zip(cases, found, strict=True) if x.group == SEVEN]
    rows += [
        [f"Mean of {x} ({sum(groups == x)})", *found[groups == x].mean(axis=0)] for x in GROUPS
    ]
    header = ["Family", "Medoid NED", "NED", "NED, left out", "Exact, left out", "Its probability"]
    print_table(header, [[name, *(f"{x:.3f}" for x in row)] for name, *row in rows])
    print(f"\nBest on all families: {best_weights(cases)}")
    if write:
        lines = calibrations(cases)
        text = ['"""Written by benchmarks/protoform_weights.py."""', ""]
        text.append("# The calibration of a sound's probability, and of a form's.")
        for name, line in zip(("OF_SOUNDS", "OF_FORMS"), lines, strict=True):
            text.append(f"{name} = {', '.join(f'{x:.3f}' for x in line)}")
        Path(roots.__file__).with_name("fitted.py").write_text("\n".join([*text, ""]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    main(parser.parse_args().write)
