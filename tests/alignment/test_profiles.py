"""The aligner of whole sets, against brute force and LingPy."""

import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sound_laws import family

from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.alignment import profiles
from cldfasr.alignment.multiple import given_sites, written_rows
from cldfasr.alignment.profiles import UNPLACED, Given, Words, aligned
from cldfasr.sounds.inventory import NOTHING, Inventory

INVENTORY = Inventory.of(["p", "f", "k", "tʃ", "n", "j", "a", "i", "u", "⁵⁵", "³"])
WORD = st.lists(st.sampled_from(INVENTORY.sounds[2:]), min_size=1, max_size=4)


def sites_by_word(words, sites):
    return [own.tolist() for own in np.split(sites, words.start[1:-1])]


@given(st.lists(WORD, min_size=1, max_size=6))
def test_sounds_keep_their_order_and_tones_meet_only_tones(own):
    words = Words.of([own], INVENTORY)
    sites = aligned(words, INVENTORY)
    rows = sites_by_word(words, sites)
    assert all(row == sorted(set(row)) for row in rows)
    assert set(sites) == set(range(sites.max() + 1))
    is_tone = INVENTORY.is_tone[words.sounds]
    assert not set(sites[is_tone]) & set(sites[~is_tone])
    assert given_sites(written_rows([*map(" ".join, own)], words.set_of_word(), sites)) == rows


@given(WORD, WORD)
def test_two_words_get_their_best_alignment(one, other):
    words, scores = Words.of([[one, other]], INVENTORY), profiles._prior_scores(INVENTORY)
    sounds = np.split(words.sounds, [len(one)])

    def score(rows):
        at = [dict(zip(row, own, strict=True)) for row, own in zip(rows, sounds, strict=True)]
        total = 0
        for site in {*rows[0], *rows[1]}:
            is_inside = all(row[0] <= site <= row[-1] for row in rows)
            weight = 1 if is_inside else profiles._AT_EDGE
            total += weight * scores[at[1].get(site, NOTHING), at[0].get(site, NOTHING)]
        return total

    sites = np.full(len(words.sounds), profiles.UNPLACED)
    profiles._align_sets(words, sites, np.zeros(2), scores)
    places = [itertools.combinations(range(len(sites)), len(word)) for word in (one, other)]
    assert score(sites_by_word(words, sites)) >= max(map(score, itertools.product(*places))) - 1e-6


def test_regular_reflexes_are_aligned_as_lingpy_aligns_them():
    sets = {}
    for row in family(0, sets=60)[0]:
        sets.setdefault(row["Cognateset_ID"], {})[row["Segments"]] = [0]
    split = [[word.split() for word in own] for own in sets.values()]
    inventory = Inventory.of(sound for own in split for word in own for sound in word)
    words = Words.of(split, inventory)
    rows = iter(sites_by_word(words, aligned(words, inventory)))
    multiples = [lingpy.Multiple(own) for own in split]
    for multiple in multiples:
        multiple.prog_align()
    theirs = (given_sites(list(map(" ".join, own.alm_matrix))) for own in multiples)
    assert np.mean([[next(rows) for _ in own] == own for own in theirs]) > 0.95


@given(st.lists(WORD, min_size=2, max_size=5), st.randoms(use_true_random=False))
def test_a_firm_hold_keeps_any_alignment_and_other_words_join_it(own, random):
    words = Words.of([own], INVENTORY)
    rows = [sorted(random.sample(range(6), len(word))) for word in own[:-1]]
    sites = np.unique(np.concatenate(rows), return_inverse=True)[1]
    given = Given(np.append(sites, [UNPLACED] * len(own[-1])), np.append([1e3] * len(rows), 0))
    found = aligned(words, INVENTORY, given)
    assert np.unique(found[: len(sites)], return_inverse=True)[1].tolist() == sites.tolist()
    assert all(row == sorted(set(row)) and row[0] >= 0 for row in sites_by_word(words, found))
