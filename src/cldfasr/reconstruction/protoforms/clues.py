"""What the reflexes at and around a site say of it, hashed to rows of weights."""

import numpy as np

from cldfasr._util.runs import runs_of
from cldfasr.reconstruction.protoforms.sets import AlignedSets, neighbours
from cldfasr.reconstruction.protoforms.softmax import Clues
from cldfasr.sounds.inventory import EDGE, NOTHING, Inventory


def traits(inventory: Inventory) -> np.ndarray:
    """Three numbers for each sound: for its letter, its series, and its place or height."""
    found = [
        (x.plain, (x.kind, x.is_voiced, *sorted(x.marks)), (x.kind, x.place, x.start[:2]))
        for x in inventory.described
    ]
    number: dict[tuple, int] = {}
    return np.array([[number.setdefault(x, len(number)) for x in enumerate(own)] for own in found])


def clues_of(sets: AlignedSets, size: int) -> Clues:
    """`size` is the number of rows, a power of two."""
    inventory, of_site = sets.inventory, sets.set_of_site
    owner, site, sound = sets.cells(sets.witness)
    language, (letter, series, place) = sets.language[owner] + 1, traits(inventory).T
    is_tone, count = inventory.is_tone, np.bincount(site)
    left, right = (np.append(sound, EDGE)[x] for x in neighbours(owner, sound != NOTHING))
    # In tone languages the initial, the rhyme and the tone have shaped each other.
    is_sound = np.flatnonzero(sound != NOTHING)
    ends = np.searchsorted(owner[is_sound], np.arange(len(sets.witness) + 1))
    first, last = sound[is_sound[ends[:-1]]][owner], sound[is_sound[ends[1:] - 1]][owner]
    far = np.where(is_tone[sound], series[first], np.where(is_tone[last], last, EDGE))
    order = np.argsort(site, kind="stable")
    beside = np.empty_like(order)
    run, at = runs_of(count)
    beside[order] = order[np.arange(len(order)) - at + (at + 1) % count[run]]
    common = _commonest(site, sound, len(inventory))
    own = [
        (language, sound),
        (language, letter[sound]),
        (language, series[sound]),
        (language, place[sound]),
        (sound,),
        (language, sound, left),
        (language, sound, right),
        (language, series[left], sound == NOTHING),
        (language, series[right], sound == NOTHING),
        (language, sound, far),
        (language, sound, language[beside], sound[beside]),
        (language, sound, series[left], series[right]),
    ]
    before, after = neighbours(of_site, np.ones(len(common), bool))
    one, two = np.append(common, EDGE), (np.append(before, -1), np.append(after, -1))
    to_end = sets.site_start[of_site + 1] - np.arange(len(common))
    pattern = np.bincount(site, _rows([(language, sound)], 0, 2**30)[:, 0]).astype(np.int64)
    share = np.bincount(site, sound != NOTHING).astype(int) * 4 // count
    shared = [
        (common * 0,),
        (common,),
        (common, one[before]),
        (common, one[after]),
        (common, one[after], one[two[1][after]]),
        (common, one[before], one[two[0][before]]),
        (common, one[before], one[after]),
        (common, np.minimum(to_end, 4), before < 0),
        (pattern,),
        (share, np.minimum(to_end, 3), before < 0),
        (common, one[two[1][after]]),
        (common, one[after], one[two[1][after]], one[two[1][two[1][after]]]),
    ]
    sites = np.arange(len(common))
    order = np.argsort(np.append(site, sites), kind="stable")
    rows = np.vstack([_rows(own, 1, size), _rows(shared, 100, size)])[order]
    scale = np.append((3 / np.maximum(count, 1))[site] ** 0.25, np.full(len(sites), 0.8))
    return Clues(
        sets.site_start,
        np.append(0, np.cumsum(count + 1)),
        rows,
        scale[order].astype(np.float32),
        np.append(sound, common)[order],
        np.append(language, 0 * sites)[order],
    )


def _commonest(site: np.ndarray, sound: np.ndarray, size: int) -> np.ndarray:
    """Of each site; a gap only if no witness has a sound there."""
    keys, counts = np.unique(site * size + sound, return_counts=True)
    keys = keys[np.lexsort((-counts * (keys % size != NOTHING), keys // size))]
    return keys[np.diff(keys // size, prepend=-1) > 0] % size


def _rows(clues: list[tuple[np.ndarray, ...]], salt: int, size: int) -> np.ndarray:
    rows = np.empty((len(clues[0][0]), len(clues)), np.int32)
    for at, parts in enumerate(clues):
        key = np.full(len(rows), salt + at, np.int64)
        for part in parts:
            key = (key * 1_000_003 + part) * 0x2545F4914F6CDD1D
            key ^= key >> 29
        rows[:, at] = key & (size - 1)
    return rows
