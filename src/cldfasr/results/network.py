"""Lateral links as a table of the result, and with the tree as a networkx graph."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

from cldfasr.io.writer import Column, Writer, id_column
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import Links
from cldfasr.results.tree_tables import node_ids


@dataclass(frozen=True)
class Link:
    """Classes that arose on the branches above both nodes, each as concept and cognate set."""

    one: str
    other: str
    classes: tuple[tuple[str, str], ...]

    @property
    def weight(self) -> int:
        return len(self.classes)


def grouped(history: History, links: Links) -> list[Link]:
    ends = zip(links.one.tolist(), links.other.tolist(), strict=True)
    rows = zip(ends, *history.class_ids(links.of_class), strict=True)
    return [
        Link(history.nodes[one].id, history.nodes[other].id, tuple(row[1:] for row in group))
        for (one, other), group in itertools.groupby(rows, key=lambda row: row[0])
    ]


def lateral_network(history: History, links: Links) -> Any:
    import networkx

    graph = networkx.Graph()
    for node, is_tip in zip(history.nodes, history.tree.is_tip.tolist(), strict=True):
        graph.add_node(node.id, name=node.name, reconstructed=not is_tip)
    branches = [(node.parent, node.id) for node in history.nodes if node.parent]
    graph.add_edges_from(branches, kind="vertical", weight=0, classes=())
    for link in grouped(history, links):
        graph.add_edge(
            link.one, link.other, kind="lateral", weight=link.weight, classes=link.classes
        )
    return graph


def write_links(writer: Writer, history: History, links: Links) -> None:
    ids, (concepts, sets) = node_ids(history.tree, history.nodes), history.class_ids(links.of_class)
    columns = [
        id_column(ids[links.one], ids[links.other], concepts, sets),
        Column("Language_A_ID", ids[links.one], references="languages.csv"),
        Column("Language_B_ID", ids[links.other], references="languages.csv"),
        Column("Parameter_ID", concepts, "parameterReference"),
        Column("Cognateset_ID", sets),
        Column("Weight", links.weight.tolist(), "", "integer", description="Classes of the link"),
    ]
    about = "Lateral links: a class arose on the branches that lead to both languages"
    writer.table("links.csv", columns, about=about)


def write_graphml(writer: Writer, history: History, links: Links) -> None:
    import networkx

    graph, ids = lateral_network(history, links), node_ids(history.tree, history.nodes)
    for *_, data in graph.edges(data=True):
        data["classes"] = _xml_text("; ".join(map(": ".join, data["classes"])))
    for _, data in graph.nodes(data=True):
        data["name"] = _xml_text(data["name"])
    graph = networkx.relabel_nodes(graph, dict(zip(graph, ids, strict=True)))
    path = writer.medium("network", "network.graphml", "application/graphml+xml")
    networkx.write_graphml(graph, path, named_key_ids=True)


def _xml_text(text: str) -> str:
    """XML 1.0 has no way to write control characters."""
    return re.sub(r"[\x00-\x1f]", " ", text)
