"""Tables for a paper, from a result in memory or in a folder."""

from collections.abc import Sequence
from pathlib import Path

from cldfasr._util.choices import TABLES, WORD_COLUMNS
from cldfasr._util.errors import InputError, check_at_least, check_choice, no_effect
from cldfasr.api.load import WithTree, with_tree
from cldfasr.io.table_files import Tables, check_table_file
from cldfasr.lexicon.selection import Names
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.tabulation.clades import clade_table
from cldfasr.tabulation.evidence import Evidence
from cldfasr.tabulation.innovations import innovation_table
from cldfasr.tabulation.wordlists import wordlist_table


def table(
    result: WithTree | str | Path,
    output: str | Path | None = None,
    *,
    ancestors: str | Sequence[Names] | None = None,
    only: str | None = None,
    fields: str | Sequence[str] | None = None,
    max_languages: int = 6,
) -> Tables:
    """The tables "words" and "innovations" of a reconstruction, or "clades" of a tree.

    They are saved if `output` names an .xlsx, .csv, .md or .tex file. Each of the `ancestors` is a
    name, or some languages whose common ancestor it is. Without any, the words are the root's, and
    the other tables have all subgroups. `fields` are the columns of each ancestor's wordlist.

    >>> from cldfasr import EXAMPLE, reconstruct
    >>> result = reconstruct(EXAMPLE, method="sankoff", exclude_languages="Latin")
    >>> words = table(result, ancestors=["Spanish,Portuguese"], fields="set")["words"]
    >>> [row for row in words if row["Concept"] == "eat"]
    [{'Concept': 'eat', 'Set': 'comedere'}]
    """
    check_at_least(1, max_languages=max_languages)
    if only is not None:
        check_choice("table", only, TABLES)
    if output is not None:
        check_table_file(output)
    found = with_tree(result)
    has_words = isinstance(found, Reconstruction)
    names = [only] if only else ["words", "innovations"] if has_words else ["clades"]
    if not has_words and names != ["clades"]:
        raise InputError(f"A result of {found.command} has no {only}. Give one of asr.reconstruct.")
    if fields is not None and "words" not in names:
        raise no_effect("fields", "the table of words")

    clades = found.clades
    chosen, root = clades.numbers(ancestors), clades.tree.root
    subgroups = [node for node in chosen if node != root] or clades.from_the_top()[1:]
    tables = Tables()
    if isinstance(found, Reconstruction):
        evidence = Evidence(found.history, max_languages)
        if "words" in names:
            tables["words"] = wordlist_table(evidence, chosen or [root], _checked(fields))
        if "innovations" in names:
            tables["innovations"] = innovation_table(evidence, subgroups)
    if "clades" in names:
        listed = chosen or clades.from_the_top()
        tables["clades"] = clade_table(clades.tree, clades.nodes, listed, max_languages)
    if output is not None:
        tables.save(output)
    return tables


def _checked(fields: str | Sequence[str] | None) -> list[str]:
    names = fields.split(",") if isinstance(fields, str) else fields or WORD_COLUMNS
    columns = list(dict.fromkeys(name.strip().lower() for name in names))
    for column in columns:
        check_choice("field", column, WORD_COLUMNS)
    return columns
