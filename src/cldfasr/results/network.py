"""Lateral links as a table of the result, and with the tree as a networkx graph."""

import itertools
import re
from typing import Any

import numpy as np

from cldfasr.io.tables import text_array
from cldfasr.io.writer import Column, Writer, row_numbers
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import Links
from cldfasr.results.languages import node_ids


def write_links(writer: Writer, history: History, links: Links, graphml: bool) -> None:
    ids = text_array(node_ids(history.forest.summary, history.nodes))
    concepts, sets = class_ids(history, links.of_class)
    columns = [
        row_numbers(len(sets)),
        Column("Language_A_ID", ids[links.one], references="languages.csv"),
        Column("Language_B_ID", ids[links.other], references="languages.csv"),
        Column("Parameter_ID", concepts, "parameterReference"),
        Column("Cognateset_ID", sets),
        Column("Weight", links.weight.tolist(), "", "integer", description="Classes of the link"),
    ]
    about = "Lateral links: a class arose on the branches that lead to both languages"
    writer.table("links.csv", columns, about=about)
    if graphml:
        import networkx

        graph = lateral_network(history, links)
        for *_, data in graph.edges(data=True):
            data["classes"] = _xml_text("; ".join(map(": ".join, data["classes"])))
        for _, data in graph.nodes(data=True):
            data["name"] = _xml_text(data["name"])
        graph = networkx.relabel_nodes(graph, dict(zip(graph, ids, strict=True)))
        path = writer.medium("network", "network.graphml", "application/graphml+xml")
        networkx.write_graphml(graph, path, named_key_ids=True)


def lateral_network(history: History, links: Links) -> Any:
    import networkx

    graph, tree = networkx.Graph(), history.forest.summary
    for node, is_tip in zip(history.nodes, tree.is_tip.tolist(), strict=True):
        graph.add_node(node.id, name=node.name, reconstructed=not is_tip)
    branches = [(node.parent, node.id) for node in history.nodes if node.parent]
    graph.add_edges_from(branches, kind="vertical", weight=0, classes=())
    for one, other, classes in grouped(history, links):
        graph.add_edge(one, other, kind="lateral", weight=len(classes), classes=classes)
    return graph


def grouped(history: History, links: Links) -> list[tuple[str, str, tuple[tuple[str, str], ...]]]:
    """Each link's two nodes, and its classes as concept and cognate set."""
    ends = zip(links.one.tolist(), links.other.tolist(), strict=True)
    rows = zip(ends, *class_ids(history, links.of_class), strict=True)
    return [
        (history.nodes[one].id, history.nodes[other].id, tuple(row[1:] for row in group))
        for (one, other), group in itertools.groupby(rows, key=lambda row: row[0])
    ]


def class_ids(history: History, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    concepts = text_array(concept.id for concept in history.lexicon.concepts)
    characters = history.characters
    return concepts[characters.class_concept[classes]], characters.class_set[classes]


def _xml_text(text: str) -> str:
    """XML 1.0 has no way to write control characters."""
    return re.sub(r"[\x00-\x1f]", " ", text)
