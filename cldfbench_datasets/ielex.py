"""Indo-European languages, with Proto-Indo-European as the gold language."""

from typing import TYPE_CHECKING, ClassVar

from cldfbench_datasets import base
from cldfbench_datasets.sources import PHLOREST, Source

if TYPE_CHECKING:
    from cldfasr.io.tables import Table
    from cldfbench_datasets.building import Selected

EXPORT = "ielex-130421-ag-cc.txt"


class IELex(base.StudyDataset):
    id = "ielex"
    gold = "Proto-Indo-European"
    about: ClassVar = {
        "title": "Indo-European Lexical Cognacy Database",
        "description": "The export of 2013 with Andrew Garrett's corrections, and the trees of "
        "Bouckaert et al. (2012). Glottocodes, sub-families and the match of tips to languages are "
        "model-labelled; Age_Source credits each age range.",
        "citation": "Dunn, Michael & Tresoldi, Tiago. 2022. IELex data and tree (r20220328). "
        "Copyright (c) 2021 Cultural Evolution of Texts.",
        "license": "https://opensource.org/licenses/MIT",
        "url": "https://github.com/evotext/ielex-data-and-tree",
    }
    sources: ClassVar = {
        "words": Source(
            "evotext/ielex-data-and-tree",
            "2b55c37db9cd5aaee38fcbd73242de57787c0b4f",
            "build",
            (EXPORT,),
            in_copy="ielex/raw",
        ),
        "trees": Source(
            "phlorest/bouckaert_et_al2012",
            "7cf561e4124e6d802842e4a35aed7e5da87e4f4e",
            "cldf",
            PHLOREST,
            in_copy="phlorest/bouckaert_et_al2012/cldf",
        ),
    }

    def select(self) -> "Selected":
        """The table of languages leaves out the legacy lists and the creoles."""
        import hashlib

        from cldfasr.io.origin import Origin
        from cldfasr.io.text import read_bytes, read_typed
        from cldfasr.lexicon.assemble import assemble
        from cldfasr.lexicon.reading import Reading
        from cldfbench_datasets.building import Selected, etc_table, published_trees

        path, languages = self.raw_dir / "words" / EXPORT, etc_table("ielex-languages.csv")
        ids = languages.required("ID")
        forms, cognates = _tables(read_typed(path, [["cc_alias"]], "cc_alias"), set(ids))
        origin = Origin(str(path), self.id, hashlib.sha256(read_bytes(path)).hexdigest())
        tables = {"LanguageTable": languages, "CognateTable": cognates}
        lexicon = assemble(forms, tables.get, lambda: origin, Reading())
        tips = zip(languages.optional("Tip"), ids, strict=True)
        trees = published_trees(self.raw_dir / "trees", {tip: id for tip, id in tips if tip})
        return Selected(lexicon, trees)


def _tables(export: "Table", languages: set[str]) -> tuple["Table", "Table"]:
    """Forms and cognates. The export has a row for each class of a lexeme, named concept-letter."""
    columns = [export.required(name) for name in ("lexeme_id", "language", "cc_alias")]
    columns += [export.optional("lexeme"), export.optional("status")]
    forms: dict[str, list[str]] = {}
    cognates = []
    for id, language, alias, lexeme, status in zip(*columns, strict=True):
        if language in languages and "EXCLUDE" not in status:
            concept, hyphen, _ = alias.partition("-")
            form = forms.setdefault(id, [id, language, concept, lexeme, ""])
            form[-1] = form[-1] or "true" * ("LOAN" in status)
            cognates += [[id, alias]] if hyphen else []
    header = ["ID", "Language_ID", "Parameter_ID", "Form", "Loan"]
    return (
        export.of_rows(export.name, header, list(forms.values()), range(len(forms))),
        export.of_rows(export.name, ["Form_ID", "Cognateset_ID"], cognates, range(len(cognates))),
    )
