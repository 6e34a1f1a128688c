"""Small wordlists and trees for tests."""

import csv
import json

import numpy as np
from hypothesis import strategies as st

from cldfasr.io.metadata import METADATA
from cldfasr.io.origin import CREDITS, Origin
from cldfasr.io.tables import Table
from cldfasr.lexicon.assemble import assemble
from cldfasr.lexicon.reading import Reading
from cldfasr.trees.tree import Tree

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def lexicon_of(concepts):
    """From {concept: {language: "sets"}}, one letter or list item a synonym; "" is missing."""
    rows = [
        [language, concept, f"{concept}-{name}" if name else "uncoded", str(name)]
        for concept, words in concepts.items()
        for language, names in words.items()
        for name in names or [""]
    ]
    header = ["Language_ID", "Parameter_ID", "Form", "Cognateset_ID"]
    table = Table.of_rows("test", header, rows, list(range(len(rows))))
    return assemble(table, lambda _: None, lambda: Origin("test", "test"), Reading())


def random_tree(rng, tips, most_children=3, zero_share=0.0):
    parent, open_nodes = [-1] * tips, list(range(tips))
    while len(open_nodes) > 1:
        rng.shuffle(open_nodes)
        for _ in range(min(rng.integers(2, most_children + 1), len(open_nodes))):
            parent[open_nodes.pop()] = len(parent)
        open_nodes.append(len(parent))
        parent.append(-1)
    length = rng.uniform(0.05, 1, len(parent)) * (rng.random(len(parent)) >= zero_share)
    length[0], length[-1] = 0.5, 0
    labels = [f"t{v}" if v < tips else "" for v in range(len(parent))]
    return Tree.from_parents(parent, length, labels, rooted=True)


def random_lexicon(rng, languages, concepts=2, letters="abc"):
    """With gaps and synonyms; every language has the first concept."""

    def cell(least):
        size = max(least, rng.choice([0, 1, 1, 1, 2]))
        return "".join(rng.choice(list(letters), size, replace=False))

    return lexicon_of(
        {f"c{c}": {id: cell(least=int(c == 0)) for id in languages} for c in range(concepts)}
    )


def evolved_lexicon(rng, tree, concepts, rate=0.3):
    """Each concept's word is replaced by a new one now and then. Also returns the truth."""
    truth = np.zeros((concepts, len(tree)), dtype=int)
    for node in range(tree.root - 1, -1, -1):
        is_kept = rng.random(concepts) < np.exp(-rate * tree.length[node])
        truth[:, node] = np.where(is_kept, truth[:, tree.parent[node]], node + 1)
    words = [{tree.labels[v]: [f"s{row[v]}"] for v in tree.tips} for row in truth]
    return lexicon_of({f"c{c}": row for c, row in enumerate(words)}), truth


def clades(tree):
    return {frozenset(tree.members(node)) for node in tree.inner}


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def write_csv(path, rows):
    """From dictionaries. Returns the path."""
    with open(path, "w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def daughters(result, node="root"):
    """The languages on each side of an ancestor's split."""
    id = result.ancestor(node).id
    below = [x.id for x in result.history.nodes if x.parent == id]
    return {frozenset([x] if x in result.languages else result.members(x)) for x in below}


def read_credits(folder):
    """Title, citation, licence and URL as a result has them, the user's edits included."""
    metadata = json.loads((folder / METADATA).read_bytes())
    return {key: metadata[key] for key in CREDITS if metadata.get(key)}
