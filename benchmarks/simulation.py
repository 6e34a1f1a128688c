"""Lexical histories with known truth. None of the methods' models is the one that is run here.

Lineages split at random and change at unequal rates. A concept gains a word, which is new, or a
near-synonym that any lineage may turn to (homoplasy), or a neighbour's (borrowing). Synonyms then
compete until one is left. Sounds drift, so that old classes look diverse.
"""

import csv
from dataclasses import dataclass

import numpy as np

from cldfasr.trees.newick import format_newick
from cldfasr.trees.tree import Tree

STEPS = 60
LETTERS = "ptkbdgmnslraeiou"


@dataclass(frozen=True)
class Scenario:
    languages: int = 30
    concepts: int = 150
    gains: float = 1.0  # for an average concept, from the root to a tip
    homoplasy: float = 0.1  # shares of the gains
    borrowing: float = 0.1
    flagged: float = 0.5  # of the loans
    synonym_life: float = 0.2  # of the tree's height
    gaps: float = 0.1


@dataclass
class Lineage:
    node: int
    speed: float
    words: list  # for each concept: class -> (form, is_loan)


class History:
    def __init__(self, scenario, seed):
        self.scenario, self.rng = scenario, np.random.default_rng(seed)
        self.rates = self.rng.gamma(2, scenario.gains / 2 / STEPS, scenario.concepts)
        self.classes = 0
        self.near_synonyms = [[self._new_word() for _ in range(3)] for _ in self.rates]
        self.parent, self.length, self.lexicons = [-1], [0.0], {}
        self.living = [Lineage(0, 1.0, [dict([self._new_word()]) for _ in self.rates])]
        # In a Yule tree the number of lineages grows exponentially.
        for step in range(STEPS):
            while len(self.living) < round(2 * (scenario.languages / 2) ** (step / (STEPS - 1))):
                self._split(self.living.pop(self.rng.integers(len(self.living))))
            for lineage in self.living:
                self._change(lineage)

    def tree(self):
        """Inner nodes are labelled too: `N0` is the root, and `lexicons[0]` its words."""
        labels = [f"N{node}" for node in range(len(self.parent))]
        return format_newick(Tree.from_parents(self.parent, self.length, labels))

    def write(self, path):
        with open(path, "w", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(["Language_ID", "Parameter_ID", "Form", "Cognateset_ID", "Loan"])
            for lineage in self.living:
                for concept, words in enumerate(lineage.words):
                    if self.rng.random() >= self.scenario.gaps:
                        for name, (form, is_loan) in words.items():
                            writer.writerow([f"N{lineage.node}", concept, form, name, is_loan])

    def _new_word(self):
        self.classes += 1
        return str(self.classes), ("".join(self.rng.choice(list(LETTERS), 5)), False)

    def _split(self, lineage):
        self.lexicons[lineage.node] = lineage.words
        for _ in range(2):
            speed = lineage.speed * self.rng.lognormal(0, 0.2)
            self.living.append(Lineage(len(self.parent), speed, [dict(w) for w in lineage.words]))
            self.parent.append(lineage.node)
            self.length.append(0.0)

    def _change(self, lineage):
        scenario, rng = self.scenario, self.rng
        self.length[lineage.node] += 1 / STEPS
        for concept in np.flatnonzero(rng.random(len(self.rates)) < self.rates * lineage.speed):
            name, word = self._gained(concept)
            lineage.words[concept].setdefault(name, word)
        for words, (rivalry, drift) in zip(
            lineage.words, rng.random((len(self.rates), 2)), strict=True
        ):
            names = list(words)
            if rivalry < (len(names) - 1) / (STEPS * scenario.synonym_life):
                del words[names[0] if rng.random() < 0.75 else names[-1]]
            elif drift < 1.5 / STEPS:
                (form, is_loan), place = words[names[0]], rng.integers(5)
                words[names[0]] = (
                    form[:place] + rng.choice(list(LETTERS)) + form[place + 1 :],
                    is_loan,
                )

    def _gained(self, concept):
        scenario, rng, kind = self.scenario, self.rng, self.rng.random()
        if kind < scenario.borrowing:
            name, (form, _) = next(
                iter(self.living[rng.integers(len(self.living))].words[concept].items())
            )
            return name, (form, rng.random() < scenario.flagged)
        if kind < scenario.borrowing + scenario.homoplasy:
            return self.near_synonyms[concept][rng.integers(3)]
        return self._new_word()
