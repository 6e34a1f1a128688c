"""One language's forms, learned from the sets that have them and predicted for all sets."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cldfasr._tune import P
from cldfasr.alignment.profiles import UNPLACED, Words, fitted_in
from cldfasr.reconstruction.protoforms.clues import clues_of, traits
from cldfasr.reconstruction.protoforms.sets import AlignedSets, Word, spread
from cldfasr.reconstruction.protoforms.softmax import RANKS, Labels, Weights, name_sites, train
from cldfasr.sounds.change import distances
from cldfasr.sounds.features import GAP
from cldfasr.sounds.inventory import NOTHING, Inventory


def at_sites(sets: AlignedSets, known: list[Word]) -> list[str]:
    """A known form's sound at each site. One that matches no site is grouped with a neighbour."""
    inventory = sets.inventory.extended(sound for word in known for sound in word)
    guests = Words.of([[word] if word else [] for word in known], inventory)
    found = iter(fitted_in(guests, sets.words, sets.sites, inventory).tolist())
    labels = [GAP] * sets.site_start[-1]
    for start, word in zip(sets.site_start.tolist(), known, strict=False):
        sites = [next(found) for _ in word]
        site = next((x for x in sites if x != UNPLACED), 0)
        for sound, own in zip(word, sites, strict=True):
            site = site if own == UNPLACED else own
            held = labels[start + site]
            labels[start + site] = sound if held == GAP else f"{held}.{sound}"
    return labels


def learn(sets, known, rank, seed=0):
    given = at_sites(sets, known)
    sets = sets.with_sounds(given)
    inventory = sets.inventory
    truth = np.array([inventory.number[x] for x in given])
    has = np.flatnonzero(list(map(bool, known)))
    size = 1 << int(np.clip(np.log2(P["table"] * sets.width[np.intersect1d(has, has)].sum() * len(rank)**.5), 12, 16))
    clues = clues_of(sets, rank, size)
    seen = np.bincount(truth, minlength=len(inventory))
    is_group = np.array(["." in x for x in inventory.sounds])
    common = np.bincount(clues.sound[clues.start[1:] - 1], minlength=len(inventory))
    is_label = (seen > is_group * P["rare"]) | (common > len(has) * P["common"])
    is_label[NOTHING] = True
    sounds = np.flatnonzero(is_label)
    of_sound = np.where(is_label, np.cumsum(is_label) - 1, -1)
    apart = distances(inventory)[:, sounds]
    own = np.unique(traits(inventory)[sounds], return_inverse=True)[1].reshape(len(sounds), -1)
    labels = Labels(own + len(sounds), of_sound, np.exp(-apart / P["like"]).astype(np.float32))
    label = apart.argmin(axis=1)[truth]
    rng = np.random.default_rng(seed)
    best, chance = np.zeros((len(truth), RANKS), int), np.zeros((len(truth), RANKS))
    folds = int(P["folds"])
    def fresh(): return Weights(np.zeros((size, labels.traits.max() + 1), np.float32), np.zeros(len(rank) + 2, np.float32), np.zeros(1, np.float32))
    mean = fresh()
    fold = rng.permutation(len(has)) % folds
    for f in range(folds):
        w = fresh()
        order = np.concatenate([rng.permutation(has[fold != f]) for _ in range(int(P["epochs"]))])
        train(clues, labels, w, label, order, rng.random(10007) > P["drop"], P["lr"], P["inertia"])
        name_sites(clues, labels, w, has[fold == f], best, chance)
        for a, b in zip(mean, w): a += b / folds
    name_sites(clues, labels, mean, np.setdiff1d(np.arange(len(sets)), has), best, chance)
    return sets, sounds[best], chance, (size, mean.rows.shape[1], len(sounds))
