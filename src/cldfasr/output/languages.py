"""The LanguageTable of a result, and the tree whose labels are its IDs."""

import re
from collections.abc import Collection, Sequence

from cldfasr.lexicon.model import Language
from cldfasr.output.cldf import Column, Writer, decimal_column, flag_column
from cldfasr.tables import column_key
from cldfasr.trees.ancestors import Node
from cldfasr.trees.tree import Tree

_OWN_COLUMNS = {"id", "name", "glottocode", "isreconstructed", "parentid", "support", "originalid"}
_TERMS = {"Macroarea": "macroarea", "ISO639P3code": "iso639P3code"}
_COORDINATES = {"Latitude": 90, "Longitude": 180}


def label_safe(ids: Sequence[str], reserved: Collection[str] = ()) -> list[str]:
    """IDs that can stand in a CLDF tree, which allows no quoted labels. Most stay as they are.

    >>> label_safe(["Old Norse", "Old_Norse", "root"], reserved=["root"])
    ['Old_Norse_2', 'Old_Norse', 'root_2']
    """
    taken, safe = {*ids, *reserved}, []
    for id in ids:
        stem = new = re.sub(r"""[\s()\[\],:;'"]+""", "_", id)
        number = 1
        while (new != id or id in reserved) and new in taken:
            number += 1
            new = f"{stem}_{number}"
        taken.add(new)
        safe.append(new)
    return safe


def node_ids(tree: Tree, nodes: Sequence[Node]) -> list[str]:
    """The ID under which each node is written."""
    ids, tips = [node.id for node in nodes], tree.tips.tolist()
    safe = label_safe([ids[tip] for tip in tips], {ids[node] for node in tree.inner})
    for tip, id in zip(tips, safe, strict=True):
        ids[tip] = id
    return ids


def write_languages(
    writer: Writer, languages: Sequence[Language], tree: Tree, nodes: Sequence[Node]
) -> list[str]:
    """The languages, then their ancestors from the root down. Returns the ID of each node."""
    ids = node_ids(tree, nodes)
    tip_of = dict(zip(tree.tip_labels, tree.tips.tolist(), strict=True))
    order = [tip_of[language.id] for language in languages] + tree.inner[::-1].tolist()
    ancestors = [
        Language(ids[v], nodes[v].name, nodes[v].glottocode) for v in order[len(languages) :]
    ]
    parents = [ids[tree.parent[node]] if node != tree.root else "" for node in order]
    columns = [
        *language_columns([*languages, *ancestors], [ids[node] for node in order]),
        flag_column("Is_Reconstructed", ~tree.is_tip[order]),
        Column("Parent_ID", parents, references="languages.csv"),
        decimal_column(
            "Support", [nodes[node].support for node in order], "Share of trees with the clade", 4
        ),
    ]
    writer.table("languages.csv", columns, "LanguageTable")
    return ids


def language_columns(languages: Sequence[Language], ids: Sequence[str]) -> list[Column]:
    """The input's columns. One keeps its CLDF term only if all its cells are valid for it."""
    codes = [language.glottocode for language in languages]
    are_codes = all(re.fullmatch(r"([a-z0-9]{4}[1-9]\d{3})?", code) for code in codes)
    columns = [
        Column("ID", ids, "id"),
        Column("Name", [language.name for language in languages], "name"),
        Column("Glottocode", codes, "glottocode" if are_codes else ""),
    ]
    for name in languages[0].columns:
        cells = [language.columns.get(name, "") for language in languages]
        if column_key(name) in _OWN_COLUMNS or not any(cells):
            continue
        if name in _COORDINATES and all(_is_within(cell, _COORDINATES[name]) for cell in cells):
            columns.append(Column(name, cells, name.lower(), "decimal"))
        else:
            columns.append(Column(re.sub(r"\W", "_", name).strip("_"), cells, _TERMS.get(name, "")))
    if any(language.id != id for language, id in zip(languages, ids, strict=True)):
        columns.append(Column("Original_ID", [language.id for language in languages]))
    return columns


def _is_within(cell: str, limit: float) -> bool:
    return not cell or (bool(re.fullmatch(r"-?\d+(\.\d+)?", cell)) and abs(float(cell)) <= limit)
