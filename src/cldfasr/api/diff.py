"""What changed between two runs?"""

from collections.abc import Sequence
from pathlib import Path

from cldfasr._util.errors import InputError, no_effect
from cldfasr.api.load import WithTree, with_tree
from cldfasr.changes.inputs import input_table, option_table
from cldfasr.changes.matching import KeyedWords, matched_ancestors, matched_classes, shared_keys
from cldfasr.changes.trees import tree_table
from cldfasr.changes.words import word_table
from cldfasr.io.table_files import Tables, check_table_file
from cldfasr.lexicon.selection import Names
from cldfasr.results.phylogeny import Phylogeny
from cldfasr.results.reconstruction import Reconstruction


def diff(
    old: WithTree | str | Path,
    new: WithTree | str | Path,
    output: str | Path | None = None,
    *,
    ancestors: str | Sequence[Names] | None = None,
) -> Tables:
    """The tables "words", "tree", "input" and "options", with a row for each difference.

    Only two reconstructions have "words", and Bayesian trees have no "input". The tables are saved
    if `output` names an .xlsx, .csv, .md or .tex file. Ancestors are matched by their members,
    unless `ancestors` names those to compare, as for `table`.

    >>> from cldfasr import EXAMPLE, reconstruct
    >>> one, other = (reconstruct(EXAMPLE, method="sankoff", gain_cost=cost) for cost in (2, 3))
    >>> list(diff(one, other)["options"])
    [{'Setting': 'gain cost', 'Old': 'not set', 'New': '3'}]
    """
    if output is not None:
        check_table_file(output)
    before, after = with_tree(old), with_tree(new)
    trees, tables = (before.clades, after.clades), Tables()
    keys = shared_keys(trees[0].languages, trees[1].languages)
    if set(keys[0].values()).isdisjoint(keys[1].values()):
        raise InputError("The two results have no language in common. Give runs on the same data.")

    if not (isinstance(before, Phylogeny) or isinstance(after, Phylogeny)):
        words = KeyedWords.pair(before.words, after.words)
        classes = matched_classes(*words)
        tables["input"] = input_table(*words, classes)
    if isinstance(before, Reconstruction) and isinstance(after, Reconstruction):
        pairs = sorted(matched_ancestors(*trees)[0].items(), key=lambda pair: -pair[1])
        if ancestors:
            each = [ancestors] if isinstance(ancestors, str) else ancestors
            pairs = [(trees[0].numbers([x])[0], trees[1].numbers([x])[0]) for x in each]
        tables["words"] = word_table((before.history, after.history), words, classes, pairs)
    elif ancestors:
        raise no_effect("ancestor", "two results of asr.reconstruct")
    tables["tree"] = tree_table(*trees)
    tables["options"] = option_table(before.settings(), after.settings())
    tables = Tables({x: tables[x] for x in ("words", "tree", "input", "options") if x in tables})
    if output is not None:
        tables.save(output)
    return tables
