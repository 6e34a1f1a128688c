"""The ages of a result's nodes, as a table of their own."""

from collections.abc import Sequence
from dataclasses import replace

from cldfasr.io.writer import Column, Writer, decimal_column
from cldfasr.results.base import Stored
from cldfasr.trees.ancestors import Node
from cldfasr.trees.dates import NodeAge, age_places

AGES = "node_ages.csv"
_COLUMNS = {
    "Age": "In the unit of the branch lengths",
    "Age_Lower": "Lower end of the shortest interval that holds 95% of the sampled trees",
    "Age_Upper": "Upper end of that interval",
}


def write_ages(writer: Writer, ids: Sequence[str], nodes: Sequence[Node], unit: str) -> None:
    """From the root down, if the nodes have any."""
    if not (ages := [node.age for node in nodes[::-1] if node.age]):
        return
    columns = [Column("ID", ids[::-1], "id", references="languages.csv")]
    for (name, about), values in zip(_COLUMNS.items(), zip(*ages, strict=True), strict=True):
        columns.append(decimal_column(name, values, about, age_places(unit)))
    writer.table(AGES, columns, about="The ages of the nodes of the summary tree")


def with_stored_ages(stored: Stored, ids: Sequence[str], nodes: list[Node]) -> list[Node]:
    if not stored.has(AGES):
        return nodes
    table = stored.table(AGES)
    ages = map(NodeAge, *map(table.numbers, _COLUMNS))
    age_of = dict(zip(table.required("ID"), ages, strict=True))
    if age_of.keys() != set(ids):
        raise stored.changed(AGES, "its rows are not those of languages.csv")
    return [replace(node, age=age_of[id]) for node, id in zip(nodes, ids, strict=True)]
