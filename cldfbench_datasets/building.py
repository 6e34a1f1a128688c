"""From a selection of words, and published trees, to a CLDF Wordlist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cldfbench

from cldfasr._util.errors import InputError, some
from cldfasr.io.origin import Origin
from cldfasr.io.tables import Table
from cldfasr.io.text import read_typed
from cldfasr.io.writer import Writer
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.write import language_columns, write_attested
from cldfasr.trees.files import TreeText
from cldfasr.trees.newick import format_newick
from cldfasr.trees.source import read_trees
from cldfbench_datasets.sources import Source

SAMPLE_STEP = 10  # Phlorest has 1,000 posterior trees, and the paper uses 100.


@dataclass(frozen=True)
class Trees:
    """In Newick, with language IDs on the tips."""

    summary: str
    sample: Sequence[str] = field(default_factory=list)
    unit: str = ""
    origin: Origin | None = None


@dataclass(frozen=True)
class Selected:
    lexicon: Lexicon
    trees: Trees | None = None


def etc_table(name: str) -> Table:
    return read_typed(Path(__file__).parent / "etc" / name, [["ID"]], "ID")


def with_languages(lexicon: Lexicon, ids: Sequence[str]) -> Lexicon:
    if absent := sorted(set(ids) - set(lexicon.language_ids)):
        raise InputError(
            f"{lexicon.origin.location} lacks the languages {some(absent)}. "
            "Download the pinned version."
        )
    return lexicon.with_languages(ids)


def published_trees(folder: Path, language_of: Mapping[str, str]) -> Trees:
    """A Phlorest dataset's trees, cut down to the tips that stand for a language."""
    source = read_trees(folder)
    if source.summary is None:
        raise InputError(f"{folder} has no summary tree. Download the pinned version.")

    def newick(text: TreeText) -> str:
        tree = text.parse().pruned(language_of)
        nodes = zip(tree.labels, tree.is_tip, strict=True)
        return format_newick(
            tree, [language_of[label] if is_tip else "" for label, is_tip in nodes]
        )

    sample = [newick(text) for text in source.trees[::SAMPLE_STEP]]
    return Trees(newick(source.summary), sample, source.unit, source.origin)


def write_dataset(
    folder: Path,
    selected: Selected,
    dataset: cldfbench.Dataset,
    sources: Mapping[str, Source],
    gold: str,
) -> None:
    writer, lexicon, trees = Writer(folder), selected.lexicon, selected.trees
    languages, ids = lexicon.languages, lexicon.language_ids
    if gold:
        languages = [
            replace(x, columns={**x.columns, "Is_Gold": str(x.id == gold).lower()})
            for x in languages
        ]
    writer.table("languages.csv", language_columns(languages, ids), "LanguageTable")
    write_attested(writer, lexicon, ids)
    origins = {"words": lexicon.origin}
    if trees:
        writer.trees(trees.summary, trees.sample, trees.unit)
        origins |= {"trees": trees.origin} if trees.origin else {}
    for name, origin in origins.items():
        pinned = sources[name].provenance(dataset.raw_dir / name)
        identifier = sources[name].repository
        origins[name] = replace(origin, name=identifier, properties={**origin.properties, **pinned})
    properties = {"rdf:ID": dataset.id, **dataset.metadata.common_props()}
    run = {"command": "makecldf", "gold": gold or None}
    writer.finish("Wordlist", dataset.metadata.title, list(origins.values()), run, properties)
