"""Fit the weights of the signs for the root's sounds, and score them on families left out.

    python benchmarks/protoform_weights.py [--write]

Besides the seven families of protoforms.py there are nine small ones, cut from IE-CoR and ABVD.
Their ancestors are near relatives rather than experts' reconstructions, or are in a practical
spelling, so they weigh less. `--write` replaces the weights in the package.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from measure import DATA, print_table
from protoforms import FAMILIES, medoid, ned, sounds
from scipy.optimize import minimize

import cldfasr
from cldfasr.lexicon.load import load_lexicon
from cldfasr.reconstruction.protoforms import roots
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.guesses import Guesses, segments_of
from cldfasr.reconstruction.protoforms.learning import at_sites
from cldfasr.reconstruction.protoforms.sets import aligned_sets, coded_words
from cldfasr.sounds.segmenting import with_segments
from cldfasr.trees.newick import parse_newick

IN_IECOR = {
    "Norse": ("302", "20 23 36 58 69 145 304"),
    "Indic": ("162", "10 35 40 50 51 111 119 144 222 272"),
    "Slavic": ("100", "15 16 18 47 48 55 60 66 73 92 95 97 175"),
    "West Germanic": ("297", "21 26 27 120 263"),
    "Greek": ("110", "32 195 201 210 211"),
    "Romance": ("112", "17 25 39 56 59 62 63 68 76 122 189 220"),
}
SAME_FAMILY = {"meloniromance": "Romance"}
SMALL_WEIGHT, RIDGE, SUBSETS = 0.2, 0.003, 4
# What is known of sound change says which way these signs point.
FOR = ("logarithm", "keep sounds", "ease", "lack it", "attested")
AGAINST = ("marks", "glottal", "palatal", "retroflex", "fricative", "glide", "diphthong")
AGAINST += ("nasal vowel", "central vowel")


def wordlists():
    """Name, wordlist and proto-language."""
    for name, (path, proto) in FAMILIES.items():
        yield name, load_lexicon(DATA / path), proto
    iecor = load_lexicon(DATA / "lexibank" / "iecor")
    for name, (proto, ids) in IN_IECOR.items():
        yield name, iecor.with_languages([proto, *ids.split()]), proto
    abvd = load_lexicon(DATA / "abvd")
    tree = parse_newick((DATA / "abvd" / "summary.nwk").read_text())

    def clade(*names):
        ids = [next(x.id for x in abvd.languages if name in x.name) for name in names]
        return set(tree.members(tree.ancestor_of(ids)))

    oceanic, malayo = clade("Hawaiian", "Manam", "Levei"), clade("Hawaiian", "Yami", "Balinese")
    for name, proto, ids, count in (
        ("Oceanic", "270", oceanic, 14),
        ("Malayo-Polynesian", "269", malayo - oceanic, 12),
        ("Formosan", "280", set(tree.tip_labels) - malayo, 9),
    ):
        chosen = random.Random(0).sample(sorted(ids), count)
        yield name, with_segments(abvd.with_languages([proto, *chosen]))[0], proto


class Case:
    """Some daughters with the signs of their root's candidates, and the expert's forms."""

    def __init__(self, lexicon, tree, expert):
        self.evidence = evidence = Evidence.of(aligned_sets(lexicon, False))
        self.sets = sets = evidence.sets
        self.signs = dict(roots.signs(Descent(evidence, tree)))
        self.known = [expert.get(k, ()) for _, k in sets.keys]
        self.with_gold = np.flatnonzero(list(map(bool, self.known)))
        self.scored = self.with_gold[np.bincount(sets.set_of_witness)[self.with_gold] > 1]
        self.given = np.array(
            [sets.inventory.number.get(x, -1) for x in at_sites(sets, self.known)]
        )
        site, candidates = evidence.site_of_candidate, evidence.candidates.sounds
        is_right = (self.given[site] == candidates) & np.isin(sets.set_of_site[site], self.scored)
        has_tone = np.bincount(site, sets.inventory.is_tone[candidates]) > 0
        rows = ((np.bincount(site, is_right) > 0) & (np.bincount(site) > 1) & ~has_tone)[site]
        values = np.array([x[rows] for x in self.signs.values()], np.float32).T
        self.examples = values, is_right[rows], np.unique(site[rows], return_inverse=True)[1]

    def guesses(self, weights):
        chances = roots.root_chances(self.evidence, self.signs.items(), weights)
        candidates = self.evidence.candidates
        starts = candidates.start[candidates.site_start]
        return Guesses.among(self.evidence, np.arange(len(self.sets)), chances, starts)

    def distances(self, guesses, chosen=None):
        chosen = self.scored if chosen is None else chosen
        row = [self.sets.inventory.sounds[x] for x in guesses.sound[:, 0]]
        forms = (segments_of(row[guesses.start[k] : guesses.start[k + 1]]) for k in chosen)
        pairs = zip(forms, chosen, strict=True)
        return np.array([ned(sounds(x, False), sounds(" ".join(self.known[k]))) for x, k in pairs])

    def medoid_distance(self):
        sets, found = self.sets, []
        for k in self.scored:
            words = sets.word_of_judgment[sets.witness[sets.set_of_witness == k]]
            spans = (
                sets.words.sounds[sets.words.start[w] : sets.words.start[w + 1]] for w in words
            )
            texts = [" ".join(sets.inventory.sounds[x] for x in span) for span in spans]
            found.append(ned(medoid(dict(enumerate(texts))), sounds(" ".join(self.known[k]))))
        return np.mean(found)


def cases_of(name, whole, proto):
    """All daughters, and then random parts of them, so that the weights see more situations."""
    if len(whole.concepts) > 2000:
        whole = whole.with_concepts([concept.id for concept in whole.concepts[::6]])
    history = cldfasr.reconstruct(whole, gold=proto, related=True, workers=1).history
    own, expert = whole.with_languages([proto]), {}
    for key, word in zip(own.judgments.cognateset, coded_words(own), strict=True):
        expert.setdefault(key, tuple(sounds(" ".join(word), tones=False)))
    ids, draw = sorted(history.lexicon.language_ids), random.Random(0)
    parts = range((SUBSETS if name in FAMILIES else 1) * (len(ids) > 3))
    chosen = [ids, *(draw.sample(ids, draw.randint(3, min(len(ids) - 1, 12))) for _ in parts)]
    return [Case(history.lexicon.with_languages(x), history.tree.pruned(x), expert) for x in chosen]


def fitted(families):
    """Conditional logistic regression, in which each family weighs the same."""
    parts = [
        (*case.examples, (1 if name in FAMILIES else SMALL_WEIGHT) / len(cases))
        for name, cases in families.items()
        for case in cases
    ]
    total = sum(part[-1] for part in parts)
    spread = np.maximum(np.vstack([part[0] for part in parts]).std(axis=0), 0.35)

    def loss(scaled):
        value, slope = RIDGE * scaled @ scaled / 2, RIDGE * scaled
        for values, is_right, site, weight in parts:
            odds = np.exp(values @ (scaled / spread))
            chance, share = odds / np.bincount(site, odds)[site], weight / total / (site[-1] + 1)
            value -= share * np.log(chance[is_right]).sum()
            slope = slope + share * (chance - is_right) @ values / spread
        return value, slope

    names = next(iter(families.values()))[0].signs
    lowest = [0 if any(part in name for part in FOR) else None for name in names]
    bounds = list(zip(lowest, (0 if name in AGAINST else None for name in names), strict=True))
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, tol=1e-6).x
    return dict(zip(names, (found / spread).round(3).tolist(), strict=True))


def calibrations(cases, guesses):
    """Of sounds and of forms, from guesses whose weights had not seen the family."""

    def line(pairs):
        weight = np.concatenate([np.full(len(stated), 300 / len(stated)) for stated, *_ in pairs])
        return Calibration.fitted(*map(np.concatenate, zip(*pairs, strict=True)), weight)

    of_sounds, of_forms = [], []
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


def main(write):
    families = {name: cases_of(name, *rest) for name, *rest in wordlists()}
    weights, unseen, rows = fitted(families), {}, []
    for name, (case, *_) in families.items():
        kin = {name, *(x for pair in SAME_FAMILY.items() if name in pair for x in pair)}
        unseen[name] = case.guesses(fitted({k: x for k, x in families.items() if k not in kin}))
    for name, (case, *_) in families.items():
        others = [x for x in FAMILIES if x != name]
        lines = calibrations([families[x][0] for x in others], [unseen[x] for x in others])
        stated = unseen[name].stated(lines[0], ~case.sets.inventory.is_tone)
        stated = lines[1](stated, unseen[name].witnesses)
        left_out, seen = case.distances(unseen[name]), case.distances(case.guesses(weights))
        figures = seen.mean(), left_out.mean(), (left_out == 0).mean(), stated[case.scored].mean()
        rows.append([name, case.medoid_distance(), *figures])
    for label, part in (("Mean of the seven", rows[:7]), ("Mean of the nine", rows[7:])):
        rows.append([label, *np.mean([row[1:] for row in part], axis=0)])
    header = ["Family", "Medoid NED", "NED", "NED, left out", "Exact, left out", "Its probability"]
    print_table(header, [[name, *(f"{x:.3f}" for x in row)] for name, *row in rows])
    if write:
        lines = calibrations([families[x][0] for x in FAMILIES], [unseen[x] for x in FAMILIES])
        text = ['"""Written by benchmarks/protoform_weights.py."""', "", "WEIGHTS = {"]
        text += [*(f'    "{name}": {weight},' for name, weight in weights.items()), "}"]
        text.append("# The calibration of a sound's probability, and of a form's.")
        for name, line in zip(("OF_SOUNDS", "OF_FORMS"), lines, strict=True):
            text.append(f"{name} = {', '.join(f'{x:.3f}' for x in line)}")
        Path(roots.__file__).with_name("fitted.py").write_text("\n".join([*text, ""]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    main(parser.parse_args().write)
