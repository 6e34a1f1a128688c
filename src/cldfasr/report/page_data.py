"""The data in the page. Large tables go by column, with numbers for names, to keep it small.

Arrays are written as they are, with null for NaN.
"""

from collections import defaultdict
from dataclasses import asdict
from itertools import count
from typing import Any

import numpy as np

from cldfasr.io.provenance import CITATION, LICENSE
from cldfasr.reconstruction.causes import ERROR_KINDS
from cldfasr.reconstruction.methods import NEGLIGIBLE
from cldfasr.report import colours
from cldfasr.report.history_view import UNCODED, HistoryView, Story
from cldfasr.report.layout import MOST_ROWS
from cldfasr.report.methods_text import methods_text, settings
from cldfasr.report.tree_view import TreeView, name_and_code
from cldfasr.trees.tree import Tree

MOST_LINKS = 200


def history_data(view: HistoryView) -> dict[str, Any]:
    evaluation = None
    if scores := view.scores:
        rows = zip(view.rank[scores.errors.of_class].tolist(), *scores.errors[1:], strict=True)
        errors = [
            {"class": k, "kind": ERROR_KINDS[int(miss)], "causes": why, "gold": forms}
            for k, miss, why, forms in rows
        ]
        evaluation = asdict(scores.evaluation) | {"baseline": asdict(scores.baseline)}
        evaluation |= {"gold": scores.gold, "node": scores.node, "errors": errors}
    return _shared(view, view.layout.opened()) | {
        "isProbability": view.is_probability,
        "leastProbability": view.run.options.get("min_probability", NEGLIGIBLE),
        "concepts": [_concept(story, view.tree) for story in view.stories],
        "origins": dict(zip(("class", "node"), (c.tolist() for c in view.origins), strict=True)),
        "links": view.heaviest_links(MOST_LINKS),
        "alignments": view.alignments(),
        "evaluation": evaluation,
    }


def tree_data(view: TreeView) -> dict[str, Any]:
    families = [
        {name: vars(family)[name] for name in ("size", "f", "precision", "recall")}
        | {"name": name_and_code(family.name)[0]}
        | {"node": node, "isDrawn": view.family_at.get(node) is family}
        | {"colour": colours.of_fit(family.f)}
        for family, node in view.families
    ]
    distances = view.distances()
    iso = {x.id: x.columns.get("ISO639P3code", "") for x in view.matrix.lexicon.languages}
    return _shared(view, view.opened()) | {
        "classifiedBy": view.classified_by,
        "families": families,
        "familyOf": view.family_numbers(),
        "codes": [[node.glottocode, iso.get(node.id, "")] for node in view.nodes],
        "distances": distances and {"tips": distances[0], "values": distances[1].round(4)},
    }


def _shared(view: HistoryView | TreeView, opened: set[int]) -> dict[str, Any]:
    layout, scale, own = view.layout, view.scale(), view.run.properties
    aliases: dict[str, int] = {}
    aliases_of = [
        [aliases.setdefault(x, len(aliases)) for x in dict.fromkeys(texts) if x]
        for texts in view.aliases()
    ]
    credits = {"Cite as": own.get(CITATION), "Licence": own.get(LICENSE)}
    paragraph, references = methods_text(view)
    return {
        "tree": {
            "parent": view.tree.parent.tolist(),
            "first": view.tree.first.tolist(),
            "children": layout.children,
            "size": layout.size,
            "row": [row for _, row in sorted(layout.unfolded().items())],
            "depth": layout.depth.round(4),
            "reach": layout.reach.round(4),
            "level": layout.level.tolist(),
            "id": [node.id for node in view.nodes],
            "name": view.names,
            "aliases": list(aliases),
            "aliasesOf": aliases_of,
            "named": view.named,
            "label": [node.short_name for node in view.nodes],
            "support": view.support.round(2),
            "scale": scale and {"depth": scale[0], "text": scale[1]},
            "newick": view.newick(),
            "ages": view.nodes[-1].age and [[*node.age] for node in view.nodes if node.age],
            "opened": sorted(opened),
            "mostRows": MOST_ROWS,
        },
        "colours": {k.lower(): x for k, x in vars(colours).items() if k.isupper()},
        "method": view.method,
        "credits": [f"{what}: {text}" for what, text in credits.items() if text],
        "methods": {
            "text": paragraph,
            "references": references,
            "notes": view.run.notes,
            "settings": settings(view),
        },
    }


def _concept(story: Story, tree: Tree) -> dict[str, Any]:
    words, states, events = story.words, story.states, story.events
    number_of = defaultdict[str, int](count().__next__)
    texts = list(map(number_of.__getitem__, words.text.tolist()))
    return {
        "id": story.concept.id,
        "name": story.concept.name,
        "sets": story.sets,
        "labels": story.labels,
        "sizes": story.sizes,
        "texts": list(number_of),
        "words": {"node": words.node, "class": words.of_class, "text": texts},
        "loans": np.flatnonzero(words.loan),
        "states": {
            # The rows of a node stand together, from the root down.
            "rows": np.bincount(states.node, minlength=len(tree))[::-1].copy(),
            "class": states.of_class,
            "scores": _ten_thousandths(states.score),
            "selected": states.selected.astype(int),
        },
        "events": {
            "node": events.node,
            "class": events.of_class,
            "isGain": events.is_gain.astype(int),
            "loans": np.flatnonzero(events.is_loan),
        },
        "stability": _stability(story, tree),
    }


def _ten_thousandths(scores: np.ndarray) -> np.ndarray:
    """Rounding them again, to two places, gives what rounding the scores does.

    >>> _ten_thousandths(np.array([0.97502, 0.97498, 0.5])).tolist()
    [9751, 9749, 5000]
    """
    rounded = np.rint(exact := 10_000 * scores).astype(int)
    return rounded + (rounded % 100 == 50) * np.sign(exact - rounded).astype(int)


def _stability(story: Story, tree: Tree) -> float | None:
    """Of the branches with data below them, the share without a gain or loss."""
    coded = story.words.node[story.words.of_class != UNCODED]
    has_data = tree.subtree_sums(np.bincount(coded, minlength=len(tree)) * tree.is_tip)[:-1] > 0
    changed = np.count_nonzero(np.bincount(story.events.node))
    return round(1 - int(changed) / int(has_data.sum()), 4) if has_data.any() else None
