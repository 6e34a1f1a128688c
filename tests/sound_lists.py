"""Wordlists with sounds for tests, and the distances as their definitions state them."""

import itertools
import math

import numpy as np
from Bio import Align
from Bio.Align import substitution_matrices

from cldfasr.sounds.lists import SoundLists
from cldfasr.sounds.transcription import SOUNDS

CONSONANTS, VOWELS = list("ptkbdgmnNsSlrwyh7"), list("aeiou3E")


def random_word(rng, sounds=SOUNDS, longest=7):
    return "".join(rng.choice(list(sounds), rng.integers(1, longest + 1)))


def random_lists(rng, languages, concepts, sounds="ptkaiu"):
    """For each language {concept: words}, with gaps and synonyms. Few sounds make many ties."""

    def size(concept):
        return max(rng.choice([0, 1, 1, 1, 2, 3]), concept < 2)

    return [
        {
            c: [random_word(rng, sounds, 5) for _ in range(n)]
            for c in range(concepts)
            if (n := size(c))
        }
        for _ in range(languages)
    ]


def as_arrays(lists, concepts):
    entries = [(i, c, w) for i, one in enumerate(lists) for c, words in one.items() for w in words]
    return SoundLists.of(*zip(*entries, strict=True), (len(lists), concepts))


def evolved_words(rng, tree, concepts, change=0.15, replacement=0.15):
    """Rows of language, concept and word. Sounds change within their kind; words are replaced."""

    def new_word():
        return [rng.choice(kind) for kind in [CONSONANTS, VOWELS] * rng.integers(2, 4)]

    def descendant(word, time):
        if rng.random() > math.exp(-replacement * time):
            return new_word()
        changes = rng.random(len(word)) > math.exp(-change * time)
        kinds = itertools.cycle([CONSONANTS, VOWELS])
        return [rng.choice(k) if c else s for s, c, k in zip(word, changes, kinds, strict=False)]

    words = {tree.root: [new_word() for _ in range(concepts)]}
    for node in range(tree.root - 1, -1, -1):
        words[node] = [descendant(word, tree.length[node]) for word in words[tree.parent[node]]]
    return [
        (tree.labels[tip], f"c{c}", "".join(word))
        for tip in tree.tips.tolist()
        for c, word in enumerate(words[tip])
    ]


def write_words(path, rows, header=("DOCULECT", "CONCEPT", "FORM")):
    path.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")
    return path


def biopython(matrix, gap_open, gap_extend):
    scores = substitution_matrices.Array(SOUNDS, dims=2, data=np.array(matrix, dtype=float))
    return Align.PairwiseAligner(
        substitution_matrix=scores, open_gap_score=gap_open, extend_gap_score=gap_extend
    )


def cell_scores(one, other, score):
    """The best scores of the same concept, by concept, and a list of those of different ones."""
    best = {(c, d): max(score(a, b) for a in one[c] for b in other[d]) for c in one for d in other}
    same = {c: x for (c, d), x in best.items() if c == d}
    return same, [x for (c, d), x in best.items() if c != d]


def plain_derc(one, other, concepts, score, weights=None):
    same, chance = cell_scores(one, other, score)
    evidence = []
    for concept, x in same.items():
        ranks = np.arange(sum(y > x for y in chance) + 1, sum(y >= x for y in chance) + 2)
        s = -math.log(np.exp(np.log(ranks).mean()) / (len(chance) + 1))
        evidence += [s] * (1 if weights is None else weights[concept])
    z = math.sqrt(len(evidence)) * (np.mean(evidence) - 1)
    z_max = math.sqrt(concepts) * (math.log(concepts * (concepts - 1) + 1) - 1)
    return (z_max - z) / (z_max + math.sqrt(concepts))


def square(lists, distance):
    return np.array([[0 if a is b else distance(a, b) for b in lists] for a in lists])
