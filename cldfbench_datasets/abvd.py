"""Austronesian languages, with Proto-Austronesian as the gold language."""

from typing import TYPE_CHECKING, ClassVar

from cldfbench_datasets import base
from cldfbench_datasets.sources import PHLOREST, WORDLIST, Source

if TYPE_CHECKING:
    from cldfbench_datasets.building import Selected

INNER_GOLD = ("269", "270")  # Proto-Malayo-Polynesian and Proto-Oceanic


class ABVD(base.StudyDataset):
    id = "abvd"
    gold = "280"
    about: ClassVar = {
        "title": "Austronesian Basic Vocabulary Database",
        "description": "The languages and trees of Gray, Drummond & Greenhill (2009), and three "
        "proto-languages. The match of tips to languages is model-labelled.",
        "citation": "Greenhill, S.J., Blust, R. & Gray, R.D. 2008. The Austronesian Basic "
        "Vocabulary Database: From Bioinformatics to Lexomics. Evolutionary Bioinformatics 4. "
        "271-283.",
        "license": base.CC_BY,
        "url": "https://github.com/lexibank/abvd",
    }
    sources: ClassVar = {
        "words": Source(
            "lexibank/abvd",
            "982a15f03c2ad4fd60d463babae059ab40b4d4cf",
            "cldf",
            (*WORDLIST, "cognates.csv"),
            in_copy="abvd/cldf",
        ),
        "trees": Source(
            "phlorest/gray_et_al2009",
            "4b833f51cdc5f8d1c41aeda8b1eef287b0bdf08a",
            "cldf",
            PHLOREST,
            in_copy="phlorest/gray_et_al2009/cldf",
        ),
    }

    def select(self) -> "Selected":
        from cldfasr.lexicon.load import load_lexicon
        from cldfbench_datasets.building import Selected, etc_table, published_trees, with_languages

        table = etc_table("abvd-tips.csv")
        language_of = dict(zip(table.required("Tip"), table.required("ID"), strict=True))
        ids = [*language_of.values(), self.gold, *INNER_GOLD]
        lexicon = with_languages(load_lexicon(self.raw_dir / "words"), ids)
        return Selected(lexicon, published_trees(self.raw_dir / "trees", language_of))
