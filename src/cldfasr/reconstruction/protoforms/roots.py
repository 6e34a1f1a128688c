"""The root's sounds, weighed from several signs.

A tree's own answer leans on where the root was put, which is the least certain part of a tree,
and a star's counts close dialects as independent. So both are signs in a log-linear model, beside
the marks of a language that changes little and of a sound that ancestors tend to have. Its weights
were fitted to experts' reconstructions by `benchmarks/protoform_weights.py`.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from cldfasr._util.runs import runs_of
from cldfasr.reconstruction.protoforms.descent import Descent
from cldfasr.reconstruction.protoforms.evidence import Evidence
from cldfasr.reconstruction.protoforms.sets import neighbours
from cldfasr.sounds import change
from cldfasr.sounds.inventory import NOTHING, Inventory
from cldfasr.trees.tree import Tree

ROUNDS = 4
_POOLED = 0.5
_ON_STAR, _ON_TREE = "probability on a star, logarithm", "probability on the tree, logarithm"
Signs = Iterator[tuple[str, np.ndarray]]  # each has a value for every candidate


def root_chances(evidence: Evidence, found: Signs, weights: Mapping[str, float]) -> np.ndarray:
    """One correspondence should go back to one sound. So the sites for which both the star and
    the tree find the same sounds pool their probabilities."""
    (sounds, start, _), site = evidence.candidates, evidence.site_of_candidate
    size, score, correspondence = len(evidence.sets.inventory), 0.0 * sounds, 0 * sounds
    for name, values in found:
        score += weights[name] * values
        if name in (_ON_STAR, _ON_TREE):
            best = sounds[np.lexsort((-values, site))[start[:-1]]]
            correspondence = correspondence * size + best[site]

    def shares(odds: np.ndarray) -> np.ndarray:
        return odds / np.bincount(site, odds)[site]

    own = shares(np.exp(score - np.maximum.reduceat(score, start[:-1])[site]))
    group = np.unique(correspondence * size + sounds, return_inverse=True)[1]
    pooled = (np.bincount(group, own) / np.bincount(group))[group]
    return shares(own ** (1 - _POOLED) * pooled**_POOLED)


def signs(descent: Descent) -> Signs:
    """Learns the branches of the descent on the way."""
    evidence = descent.evidence
    languages = evidence.sets.languages
    star = Descent(evidence, Tree.star(languages), power=0.85 * (len(languages) / 3) ** -0.2)
    star.start_from_correspondences()
    on_star = star.learn(ROUNDS)
    yield _ON_STAR, np.log(on_star + 0.01)
    yield _ON_TREE, np.log(descent.learn(ROUNDS) + 0.01)
    yield from _of_witnesses(evidence, on_star)
    yield from _of_gaps(evidence)
    for name, values in _of_sounds(evidence.sets.inventory).items():
        yield name, values[evidence.candidates.sounds]


def _of_witnesses(evidence: Evidence, on_star: np.ndarray) -> Signs:
    inventory, (sounds, start, _) = evidence.sets.inventory, evidence.candidates
    site, seen, language = evidence.site, evidence.sound, evidence.language
    witnesses = np.bincount(site)[evidence.site_of_candidate]
    yield "attested", evidence.count > 0
    yield "one witness of several", (evidence.count == 1) & (witnesses > 2)

    cell, offset = runs_of(np.diff(start)[site])
    candidate = start[site][cell] + offset
    old, new = sounds[candidate], seen[cell]

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(candidate, values, len(sounds)) / witnesses

    is_kept, apart = old == new, np.minimum(change.distances(inventory), 5)
    apart[NOTHING] = apart[:, NOTHING] = 0
    yield "distance from the reflexes", mean(apart[old, new])
    ease = np.log(evidence.prior.odds[change.ANYWHERE] + np.eye(len(inventory)) + 0.003)
    yield "ease of the changes", mean(ease[old, new])
    frequency = np.full((len(evidence.sets.languages), len(inventory)), 0.1)
    np.add.at(frequency, (language, seen), 1)
    frequency /= frequency.sum(axis=1, keepdims=True)
    lacks = frequency < 0.15 * frequency.max(axis=0)
    yield "missing where languages lack it", mean(lacks[language[cell], old] & ~is_kept)
    yield "frequency, logarithm", np.log(frequency.mean(axis=0))[sounds] * (sounds != NOTHING)
    yield "share of languages with it", (~lacks).mean(axis=0)[sounds] * (sounds != NOTHING)

    is_compared = (np.bincount(site) > 1) & (np.bincount(site, inventory.is_tone[seen]) == 0)
    agreement = np.bincount(cell, is_kept * on_star[candidate], len(site))
    by_kind = 2 * language + _is_vocalic(evidence)[site]
    for name, values in (("lose sounds", seen == NOTHING), ("keep sounds", agreement)):
        for how, group in (("", language), (" of its kind", by_kind)):
            standing = _standardized(values, group, is_compared[site])
            yield f"in languages that {name}{how}", mean(standing[cell] * is_kept)


def _standardized(values: np.ndarray, group: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each cell, how far the mean of its group lies from those of the others."""
    size = np.bincount(group, counts) + 1e-9
    means = np.bincount(group, values * counts) / size
    means -= np.average(means, weights=size)
    return (means / (np.sqrt(np.average(means**2, weights=size)) + 0.02))[group] * counts


def _is_vocalic(evidence: Evidence) -> np.ndarray:
    classes = evidence.sets.inventory.classes
    return np.bincount(evidence.site, (1 * classes["V"] - classes["C"])[evidence.sound]) > 0


def _of_gaps(evidence: Evidence) -> Signs:
    inventory, (sounds, start, _) = evidence.sets.inventory, evidence.candidates
    commonest, is_sound = sounds[start[:-1]], evidence.sound != NOTHING
    is_solid = (commonest != NOTHING) & ~inventory.is_tone[commonest]
    before, after = neighbours(evidence.sets.set_of_site, is_solid)
    filled = np.bincount(evidence.site, is_sound)
    weak = np.bincount(evidence.site, change.weakness(inventory)[evidence.sound] * is_sound)
    of_sites = {
        "gap": np.ones(len(filled)),
        "gap at the start": before < 0,
        "gap at the end": after < 0,
        "gap for a first vowel": (before < 0) & _is_vocalic(evidence),
        "gap for a last vowel": (after < 0) & _is_vocalic(evidence),
        "gap for a weak sound": weak / np.maximum(filled, 1),
    }
    for name, values in of_sites.items():
        yield name, values[evidence.site_of_candidate] * (sounds == NOTHING)


def _of_sounds(inventory: Inventory) -> dict[str, np.ndarray]:
    has, classes, vowel = inventory.has, inventory.classes, inventory.classes["V"]
    height, backness, _ = (start := inventory.feature("start")).T
    manners = ("stop", "affricate", "fricative", "nasal", "lateral", "rhotic", "glide")
    marks = np.array([len(sound.marks) for sound in inventory.described])
    return {
        **{manner: has("manner", manner) for manner in manners},
        **{place: has("place", place) for place in ("retroflex", "uvular", "glottal")},
        **{name: classes[name] for name in ("palatal", "voiced C", "round V")},
        **{mark: inventory.marked(mark) for mark in ("aspirated", "long")},
        "usual consonant": classes["C"] & (change.oddness(inventory) == marks),
        "usual vowel": vowel & (change.oddness(inventory) == marks),
        "a, i or u": has("plain", *"aiu"),
        "low vowel": vowel & (height < 0.6),
        "height": vowel * height / 3,
        "central vowel": vowel & (backness == 1) & (height > 0),
        "diphthong": vowel & (start != inventory.feature("end")).any(axis=1),
        "nasal vowel": vowel & inventory.marked("nasalized"),
        "marks": marks,
    }
