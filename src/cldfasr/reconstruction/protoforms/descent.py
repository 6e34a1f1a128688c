"""From aligned reflexes to the sounds of their ancestors."""

from dataclasses import dataclass

import numpy as np

from cldfasr._tune import P
from cldfasr._util.jit import kernel
from cldfasr.reconstruction.protoforms.branches import *
from cldfasr.reconstruction.protoforms.sets import AlignedSets, spread
from cldfasr.sounds import change
from cldfasr.sounds.inventory import EDGE, NOTHING, Inventory
from cldfasr.trees.tree import Tree

MOST_ATTESTED = 14  # sounds of a site that are candidates


def phonetic_prior(sets: AlignedSets) -> Prior:
    inventory, words = sets.inventory, sets.words
    counts = np.bincount(words.sounds, words.weight[words.word_of_sound()], len(inventory))
    frequency = (counts + 1) / (counts + 1).sum()
    odds = np.exp(-change.change_costs(inventory))
    odds[:, :, 2:] *= (30 * frequency[2:]) ** P["gam"]
    odds[:, NOTHING] *= (30 * frequency) ** (1 - P["gam"])
    odds *= 1 - np.eye(len(inventory))
    odds[:, EDGE] = frequency ** P["rootgam"] * np.exp(-P["odd"] * change.oddness(inventory) + P["corner"] * inventory.has("plain", *"aiu"))
    odds[:, EDGE, :2] = 0
    odds[:, EDGE, NOTHING] = P["rootgap"] * odds[0, EDGE].sum()
    classes = inventory.classes
    edge, front, back, nasal, other = range(CLASSES)
    is_front = classes["front V"] | inventory.has("plain", "j")
    neighbour = np.select([is_front, classes["V"], classes["nasal"]], [front, back, nasal], other)
    neighbour[inventory.is_tone], neighbour[NOTHING] = -1, -1
    position = np.full((CLASSES, CLASSES), change.ANYWHERE)
    position[:, edge], position[:, front] = change.FINALLY, change.BEFORE_FRONT
    position[edge, back:] = 4
    position[front : back + 1, front : back + 1] = change.BETWEEN_VOWELS
    kind = np.select([classes["C"], classes["V"], inventory.is_tone], [1, 2, 3], 0)
    strength = np.array([P["a1"], P["a2"], P["a3"], P["rootalpha"], P["ratek"], P["rate0"]])
    return Prior(odds.astype(np.float32), odds.sum(axis=2), position, neighbour, kind, strength)


def witnesses_used(sets):
    has_inherited = np.bincount(sets.set_of_witness, sets.is_inherited) > 0
    return sets.is_inherited | ~has_inherited[sets.set_of_witness]


def stems(sets):
    """cells of the witnesses, with affixes as gaps"""
    used = sets.witness[witnesses_used(sets)]
    owner, site, sound = sets.cells(used)
    is_sound = (sound != NOTHING) & ~sets.inventory.is_tone[sound]
    of_set = spread(sets.width)[0]
    share = np.bincount(site, is_sound) / np.bincount(site)
    core = share >= np.minimum(np.maximum.reduceat(share, sets.site_start[:-1]), P["core"])[of_set]
    number = np.arange(len(core))
    first = np.minimum.reduceat(np.where(core, number, len(core)), sets.site_start[:-1])[of_set]
    last = np.maximum.reduceat(np.where(core, number, -1), sets.site_start[:-1])[of_set]
    for beyond in (number < first, number > last):
        hangs = beyond[site] & is_sound
        sound = np.where(hangs & (np.bincount(owner, hangs)[owner] >= P["hang"]), NOTHING, sound)
    return owner, site, sound


def candidates_of(sets: AlignedSets, prior: Prior):
    size = len(sets.inventory)
    _, site, sound = stems(sets)
    keys, counts = np.unique(site * size + sound, return_counts=True)
    order = np.lexsort((-counts, keys // size))
    (site, sound), counts = np.divmod(keys[order], size), counts[order]
    keep = spread(np.bincount(site))[1] < MOST_ATTESTED
    site, sound, counts = site[keep], sound[keep], counts[keep]
    start = np.searchsorted(site, np.arange(sets.site_start[-1] + 1))
    extra = _unattested(sound, start, np.log(prior.odds[0] + 1e-30), int(P["extra"]))
    at, column = np.nonzero(extra)
    site = np.append(site, at)
    order = np.argsort(site, kind="stable")
    sound, counts = np.append(sound, extra[at, column])[order], np.append(counts, 0 * at)[order]
    start = np.searchsorted(site[order], np.arange(sets.site_start[-1] + 1))
    return Candidates(sound, start, sets.site_start), counts


@kernel
def _unattested(sounds, start, log_odds, count):
    found = np.zeros((len(start) - 1, count), np.int64)
    towards = log_odds.T.copy()
    for site in range(len(found)):
        own = sounds[start[site] : start[site + 1]]
        if np.count_nonzero(own) < 2:
            continue
        score = log_odds[EDGE].copy()
        for sound in own[:4]:
            if sound != NOTHING:
                score += towards[sound]
        score[own], score[:2] = -np.inf, -np.inf
        for at in range(count):
            best = score.argmax()
            if score[best] > -25:
                found[site, at], score[best] = best, -np.inf
    return found


@dataclass(frozen=True, eq=False)
class Descent:
    candidates: Candidates
    blocks: Blocks
    beliefs: Beliefs
    keys: np.ndarray

    def root(self):
        return self.beliefs.value[self.blocks.belief_start[self.blocks.node_start[-2]]:]


def descend(sets, tree, tips, candidates, counts, prior, init, power=None, fixed=None, rounds=6):
    used = witnesses_used(sets)
    n = len(sets)
    leaves = tips[sets.language[used]] * n + sets.set_of_witness[used]
    keys = np.sort(_with_ancestors(sets.set_of_witness[used], tips[sets.language[used]], tree.parent, n))
    node, of_set = np.divmod(keys, n)
    parent = np.where(tree.parent < 0, tree.root, tree.parent)
    above = np.searchsorted(keys, parent[node] * n + of_set)
    is_tip = tree.is_tip[node]
    sizes = np.diff(candidates.start[candidates.site_start])
    cell_start = np.append(0, np.cumsum(sets.width[of_set]))
    belief_start = np.append(0, np.cumsum(sizes[of_set] * ~is_tip))
    by_set = np.sort(leaves % n * len(tree) + leaves // n)
    below = np.searchsorted(by_set, of_set * len(tree) + node, "right") - np.searchsorted(by_set, of_set * len(tree) + tree.first[node])
    total = np.bincount(sets.set_of_witness, sets.is_inherited)[of_set]
    weight = np.where(node == tree.root, total > 1, below < total).astype(float)
    is_fixed = (node == tree.root) & (fixed is not None)
    blocks = Blocks(np.searchsorted(node, np.arange(len(tree) + 1)), of_set, above, cell_start, belief_start, weight, is_fixed)
    block, offset = spread(sets.width[of_set])
    site = sets.site_start[of_set][block] + offset
    best = candidates.sounds[candidates.start[site]].astype(np.int16)
    owner, at, sound = stems(sets)
    best[cell_start[np.searchsorted(keys, leaves)][owner] + at - sets.site_start[sets.set_of_witness[used]][owner]] = sound
    cells = len(best)
    ch, share = np.zeros((cells, KEPT, 2), np.int16), np.zeros((cells, KEPT), np.float32)
    if init:
        own = np.flatnonzero(is_tip[block])
        for kept in range(KEPT):
            at = candidates.start[site[own]] + kept
            ok = at < candidates.start[site[own] + 1]
            at = at * ok
            ch[own, kept, 0], ch[own, kept, 1] = candidates.sounds[at], best[own]
            share[own, kept] = ok * counts[at] ** P['initpow'] * (counts[at]>0) * np.where(candidates.sounds[at] == 0, P['initgap'], 1)
        share[own] *= init / share[own].sum(axis=1, keepdims=True) * .999
    rate = np.full((len(tree), KINDS), P["rho"])
    beliefs = Beliefs(np.empty(belief_start[-1], np.float32), np.zeros(1, np.float32) if fixed is None else fixed, best, np.zeros((cells, 2), np.int8), ch, share, rate, np.ones(len(tree)) if power is None else power)
    for _ in range(rounds):
        run_round(candidates, blocks, prior, beliefs)
    return Descent(candidates, blocks, beliefs, keys)


@kernel
def _with_ancestors(sets, nodes, parent, set_count):
    seen, keys = np.full(len(parent), -1), []
    for at in range(len(sets)):
        node = nodes[at]
        while node >= 0 and seen[node] != sets[at]:
            keys.append(node * set_count + sets[at])
            seen[node], node = sets[at], parent[node]
    return np.array(keys)
