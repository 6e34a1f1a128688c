"""One language's forms, learned from the sets that have them and predicted for all sets."""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.parallel import run_tasks
from cldfasr.alignment.profiles import UNPLACED, Words, fitted_in
from cldfasr.reconstruction.protoforms.calibration import Calibration
from cldfasr.reconstruction.protoforms.clues import clues_of, traits
from cldfasr.reconstruction.protoforms.guesses import (
    RANKS,
    Guesses,
    Spellings,
    segments_of,
)
from cldfasr.reconstruction.protoforms.sets import AlignedSets, Word
from cldfasr.reconstruction.protoforms.softmax import Clues, Labels, Weights, name_sites, train
from cldfasr.sounds.change import distances
from cldfasr.sounds.features import GAP
from cldfasr.sounds.inventory import NOTHING

FOLDS = 5
_EPOCHS, _ENOUGH = 3, 25_000  # passes over the known forms, or as many as show that many sites
_HIDDEN = 0.1  # the share of the reflexes that a pass over the sets does not see


@dataclass(frozen=True, eq=False)
class Learned:
    sets: AlignedSets  # with the language's sounds in their inventory
    given: np.ndarray  # the sound of the known form at each site
    guesses: Guesses  # for a known form, by a model that has not seen it
    sure: np.ndarray  # the corrected probability of the best guess at each site
    spellings: Spellings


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


def learn(sets: AlignedSets, known: list[Word], seed: int, workers: int | None) -> Learned:
    """Each model leaves out a fifth of the known forms. Their mean predicts the other sets."""
    names = at_sites(sets, known)
    sets = sets.with_sounds(names)
    given, is_known = (
        np.array([sets.inventory.number[x] for x in names]),
        np.array([*map(bool, known)]),
    )
    sites = sets.width[is_known].sum()
    room, epochs = 2 * sites * np.sqrt(len(sets.languages)), np.clip(_ENOUGH // sites, 1, _EPOCHS)
    clues = clues_of(sets, size := 1 << int(np.clip(np.log2(room), 12, 15)))
    labels, sounds, truth = _labels(sets, clues, given, int(is_known.sum()))
    best, chance = np.zeros((len(given), RANKS), int), np.zeros((len(given), RANKS))
    taught = np.random.default_rng(seed).permutation(np.flatnonzero(is_known))

    def model(fold: int) -> Weights:
        shapes = (size, labels.traits.max() + 1), len(sets.languages) + 2, 1
        weights = Weights(*(np.zeros(shape, np.float32) for shape in shapes))
        random, own = np.random.default_rng([seed, fold]), np.delete(taught, np.s_[fold::FOLDS])
        order = np.concatenate([random.permutation(own) for _ in range(epochs)])
        train(clues, labels, weights, truth, order, random.random(10_007) > _HIDDEN)
        name_sites(clues, labels, weights, taught[fold::FOLDS].copy(), best, chance)
        return weights

    models = run_tasks(model, range(FOLDS), workers)
    mean = next(models)
    for count, weights in enumerate(models, 2):
        for so_far, own in zip(mean, weights, strict=True):
            own -= so_far
            own /= count
            so_far += own
    name_sites(clues, labels, mean, np.flatnonzero(~is_known), best, chance)
    guesses = Guesses(
        sounds[best], chance, sets.site_start, np.bincount(sets.set_of_witness)
    ).never_empty()
    return Learned(sets, given, guesses, *_corrected(sets, guesses, given, known))


def _labels(
    sets: AlignedSets, clues: Clues, given: np.ndarray, known: int
) -> tuple[Labels, np.ndarray, np.ndarray]:
    """The labels, their sounds, and the one nearest to each given sound.

    The known forms may lack a sound that is common in the reflexes.
    """
    inventory = sets.inventory
    is_group = np.array(["." in sound for sound in inventory.sounds])
    common = np.bincount(clues.sound[clues.start[1:] - 1], minlength=len(inventory))
    is_label = (np.bincount(given, minlength=len(inventory)) > is_group) | (20 * common > known)
    is_label[NOTHING] = True
    sounds = np.flatnonzero(is_label)
    apart = distances(inventory)[:, sounds]
    columns = np.unique(traits(inventory)[sounds], return_inverse=True)[1].reshape(len(sounds), -1)
    of_sound = np.where(is_label, np.cumsum(is_label) - 1, -1)
    labels = Labels(columns + len(sounds), of_sound, np.exp(-apart / 1.2).astype(np.float32))
    return labels, sounds, apart.argmin(axis=1)[given]


def _corrected(
    sets: AlignedSets, guesses: Guesses, given: np.ndarray, known: list[Word]
) -> tuple[np.ndarray, Spellings]:
    """Probabilities are corrected by how often the unseen known forms came out right."""
    names, taught = sets.inventory.sounds, [k for k, word in enumerate(known) if word]
    best, counts = guesses.sound[:, 0], np.ones(len(names), bool)
    is_tested = np.isin(sets.set_of_site, taught) & (best != NOTHING)
    sites = guesses.chance[:, 0], guesses.witnesses[sets.set_of_site], best == given
    of_sounds = Calibration.fitted(*(column[is_tested] for column in sites))
    row, start = [names[x] for x in best.tolist()], sets.site_start
    right = [segments_of(row[start[k] : start[k + 1]]) == segments_of([*known[k]]) for k in taught]
    stated = guesses.stated(of_sounds, counts)
    of_forms = Calibration.fitted(stated[taught], guesses.witnesses[taught], np.array(right))
    return guesses.sure(of_sounds), guesses.spelled(names, of_sounds, of_forms, counts)
