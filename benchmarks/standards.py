"""Every gold standard that we have, each ready to run with given trees or with none."""

import functools
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from measure import DATA
from simulation import History, Scenario
from steps import with_gold

from cldfasr.lexicon.load import load_lexicon
from cldfasr.reconstruction.gold import Gold

GLOTTOLOG = DATA / "glottolog/classification.nex"


@functools.cache
def _lexicon(folder):
    return load_lexicon(DATA / folder)


@dataclass(frozen=True)
class Standard:
    name: str
    family: str
    folder: str
    gold: str
    options: dict = field(default_factory=dict)
    weight: float = 1.0  # in learning constants: standards that share their daughters count less

    def prepared(self, method, trees):
        """`trees` is "given" or "none". With none, only the ancestor's descendants are used."""
        lexicon, folder = _lexicon(self.folder), DATA / self.folder
        tree, options = GLOTTOLOG, {"gold": self.gold, **self.options}
        if (folder / "sample.nwk").exists():
            tree, options["sample"] = folder / "summary.nwk", folder / "sample.nwk"
        if trees == "given":
            return with_gold(lexicon, tree, **options)
        data, gold = with_gold(lexicon, tree, max_trees=1, **options)
        members = data.forest.summary.members(gold.node)
        return with_gold(
            lexicon, None, method.follows_groups, "root", gold=self.gold, languages=members
        )

    def known_concepts(self, data):
        """Those for which the gold language has a coded word, even one that no daughter keeps."""
        lexicon = _lexicon(self.folder)
        gold = lexicon.with_languages([self.gold])
        return np.unique(gold.forms.concept[gold.judgments.form])


def _ancient(language, descendants):
    name, options = language.replace("_", " "), {"clade": descendants}
    return Standard(name, "Indo-European", "ielex", language, options, weight=0.3)


def _in_iecor(name, id, group):
    folder, options = "lexibank/iecor", {"node": group}
    return Standard(f"{name} (IE-CoR)", "Indo-European", folder, id, options, weight=0.3)


_BY_GLOTTOCODE = {"classification": GLOTTOLOG}
REAL = [
    Standard("BCD", "Sinitic", "bcd", "OldChinese"),
    Standard("IELex", "Indo-European", "ielex", "Proto-Indo-European", weight=1.5),
    Standard("ABVD", "Austronesian", "abvd", "280"),
    Standard("Malayo-Polynesian", "Austronesian", "abvd", "269", _BY_GLOTTOCODE, 0.5),
    Standard("Oceanic", "Austronesian", "abvd", "270", _BY_GLOTTOCODE, 0.5),
    Standard("Polynesian", "Austronesian", "lexibank/walworthpolynesian", "Polynesian", weight=0.7),
    Standard("Alor-Pantar", "Alor-Pantar", "lexibank/robinsonap", "protoalorpantar", weight=0.5),
    _ancient("Latin", "Vlach,French,Sardinian_C"),
    _ancient("Vedic_Sanskrit", "Kashmiri,Hindi,Singhalese,Gypsy_Gk"),
    _ancient("Old_Norse", "Icelandic_ST,Swedish_Vl,Danish"),
    _ancient("Old_Church_Slavonic", "Russian,Bulgarian,Czech"),
    _in_iecor("Latin", "112", "Roman"),
    _in_iecor("Old Icelandic", "302", "North Germanic"),
    _in_iecor("Vedic", "105", "Indic"),
]


@dataclass(frozen=True)
class Simulated:
    name: str
    scenario: Scenario
    seed: int

    @functools.cached_property
    def history(self):
        return History(self.scenario, self.seed)

    @functools.cached_property
    def lexicon(self):
        with tempfile.TemporaryDirectory() as folder:
            self.history.write(Path(folder) / "words.csv")
            return load_lexicon(Path(folder) / "words.csv")

    def prepared(self, method, trees):
        tree = self.history.tree() if trees == "given" else None
        data, _ = with_gold(self.lexicon, tree, method.follows_groups)
        return data, Gold("N0", data.forest.summary.root, self.truth(data, 0), data.lexicon)

    def truth(self, data, node):
        characters, words = data.characters, self.history.lexicons[node]
        concepts = [int(data.lexicon.concepts[c].id) for c in characters.class_character]
        return np.array(
            [name in words[c] for c, name in zip(concepts, characters.class_label, strict=True)]
        )

    def known_concepts(self, data):
        return np.arange(data.characters.character_count)


SIMULATED = [
    Simulated("Simulated", Scenario(concepts=400), 1),
    Simulated("Simulated, deep", Scenario(concepts=400, languages=60, gains=2.5), 2),
    Simulated(
        "Simulated, contact", Scenario(concepts=400, gains=1.5, borrowing=0.35, homoplasy=0.2), 3
    ),
    Simulated(
        "Simulated, sparse", Scenario(concepts=400, languages=10, synonym_life=0.5, gaps=0.3), 4
    ),
]
