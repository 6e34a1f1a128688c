"""The world's languages in 40 words each, for the world tree."""

from typing import TYPE_CHECKING, ClassVar

from cldfbench_datasets import base
from cldfbench_datasets.sources import WORDLIST, Source

if TYPE_CHECKING:
    from cldfasr.lexicon.model import Language
    from cldfbench_datasets.building import Selected


class ASJP(base.StudyDataset):
    id = "asjp"
    about: ClassVar = {
        "title": "The ASJP Database",
        "description": "The 40-item lists of version 19.1, without short lists and without "
        "reconstructed, long extinct, artificial, mixed and creole languages.",
        "citation": "Wichmann, Søren, Eric W. Holman & Cecil H. Brown (eds.). 2020. The ASJP "
        "Database (version 19).",
        "license": base.CC_BY,
        "url": "https://github.com/lexibank/asjp",
    }
    sources: ClassVar = {
        "words": Source(
            "lexibank/asjp",
            "0c18d44f97827e65ca1c98ffc0dae0db049d6270",
            "cldf",
            WORDLIST,
            in_copy="asjp/cldf",
        )
    }

    def select(self) -> "Selected":
        import numpy as np

        from cldfasr.lexicon.asjp import FORTY, MIN_ITEMS
        from cldfasr.lexicon.load import load_lexicon
        from cldfbench_datasets.building import Selected

        lexicon = load_lexicon(self.raw_dir / "words").with_concepts(FORTY)
        attested = np.zeros((len(lexicon.languages), len(lexicon.concepts)), dtype=bool)
        attested[lexicon.forms.language, lexicon.forms.concept] = True
        lists = zip(lexicon.languages, attested.sum(axis=1), strict=True)
        kept = [x.id for x, items in lists if items >= MIN_ITEMS and _is_natural_and_recent(x)]
        return Selected(lexicon.with_languages(kept))


def _is_natural_and_recent(language: "Language") -> bool:
    """ASJP files creoles, pidgins, mixed and artificial languages under the family Oth."""
    return not (
        language.id.startswith("PROTO")
        or language.columns.get("long_extinct", "").lower() == "true"
        or language.columns.get("classification_wals", "").startswith("Oth.")
    )
