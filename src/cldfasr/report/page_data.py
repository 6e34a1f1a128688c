"""The data in the page. Large tables go by column, with numbers for names, to keep it small."""

from dataclasses import asdict
from typing import Any

import numpy as np

from cldfasr.reconstruction.causes import ERROR_KINDS
from cldfasr.report import colours
from cldfasr.report.history_view import UNCODED, HistoryView, Story
from cldfasr.report.layout import MOST_ROWS
from cldfasr.report.methods_text import methods_text
from cldfasr.report.tree_view import TreeView
from cldfasr.trees.tree import Tree

MOST_LINKS = 200


def history_data(view: HistoryView) -> dict[str, Any]:
    evaluation = None
    if scores := view.scores:
        rows = zip(view.rank[scores.errors.of_class].tolist(), *scores.errors[1:], strict=True)
        errors = [
            {"class": k, "kind": ERROR_KINDS[int(miss)], "causes": why} for k, miss, why in rows
        ]
        evaluation = asdict(scores.evaluation) | {"baseline": asdict(scores.baseline)}
        evaluation |= {"gold": scores.gold, "node": scores.node, "errors": errors}
    return _shared(view, view.layout.opened()) | {
        "isProbability": view.is_probability,
        "concepts": [_concept(story, view.tree) for story in view.stories],
        "origins": dict(zip(("class", "node"), (c.tolist() for c in view.origins), strict=True)),
        "links": view.heaviest_links(MOST_LINKS),
        "alignments": view.alignments(),
        "evaluation": evaluation,
    }


def tree_data(view: TreeView) -> dict[str, Any]:
    number_of = {family.name: number for number, (family, _) in enumerate(view.families)}
    families = [
        {name: vars(family)[name] for name in ("name", "size", "f", "precision", "recall")}
        | {"node": node, "isDrawn": view.family_at.get(node) is family}
        | {"colour": colours.of_fit(family.f)}
        for family, node in view.families
    ]
    nodes = range(len(view.tree))
    iso = {x.id: x.columns.get("ISO639P3code", "") for x in view.matrix.lexicon.languages}
    return _shared(view, view.opened()) | {
        "classifiedBy": view.classified_by,
        "families": families,
        "familyOf": [number_of.get(view.family_of_tip.get(node, ""), -1) for node in nodes],
        "codes": [[node.glottocode, iso.get(node.id, "")] for node in view.nodes],
        "distances": view.distances
        and {"tips": view.distances[0], "values": [_rounded(r, 4) for r in view.distances[1]]},
    }


def _shared(view: HistoryView | TreeView, opened: set[int]) -> dict[str, Any]:
    layout = view.layout
    paragraph, references = methods_text(view)
    return {
        "tree": {
            "parent": view.tree.parent.tolist(),
            "first": view.tree.first.tolist(),
            "children": layout.children,
            "size": layout.size,
            "row": [row for _, row in sorted(layout.unfolded().items())],
            "depth": _rounded(layout.depth, 4),
            "reach": _rounded(layout.reach, 4),
            "level": layout.level.tolist(),
            "name": view.names,
            "named": view.named,
            "label": [node.short_name for node in view.nodes],
            "support": _rounded(view.support, 2),
            "opened": sorted(opened),
            "mostRows": MOST_ROWS,
        },
        "colours": {k.lower(): x for k, x in vars(colours).items() if k.isupper()},
        "method": view.method,
        "methods": {"text": paragraph, "references": references, "notes": view.run.notes},
    }


def _concept(story: Story, tree: Tree) -> dict[str, Any]:
    words, states, events = story.words, story.states, story.events
    number_of: dict[str, int] = {}
    texts = [number_of.setdefault(text, len(number_of)) for text in words.text.tolist()]
    return {
        "id": story.concept.id,
        "name": story.concept.name,
        "sets": story.sets,
        "labels": story.labels,
        "sizes": story.sizes,
        "texts": list(number_of),
        "words": {"node": words.node.tolist(), "class": words.of_class.tolist(), "text": texts},
        "loans": np.flatnonzero(words.loan).tolist(),
        "states": {
            # The rows of a node stand together, from the root down.
            "rows": np.bincount(states.node, minlength=len(tree))[::-1].tolist(),
            "class": states.of_class.tolist(),
            "thousandths": np.rint(1000 * states.score).astype(int).tolist(),
            "selected": states.selected.astype(int).tolist(),
        },
        "events": {
            "node": events.node.tolist(),
            "class": events.of_class.tolist(),
            "isGain": events.is_gain.astype(int).tolist(),
            "loans": np.flatnonzero(events.is_loan).tolist(),
        },
        "stability": _stability(story, tree),
    }


def _stability(story: Story, tree: Tree) -> float | None:
    """Of the branches with data below them, the share without a gain or loss."""
    coded = story.words.node[story.words.of_class != UNCODED]
    has_data = tree.subtree_sums(np.bincount(coded, minlength=len(tree)) * tree.is_tip)[:-1] > 0
    changed = np.count_nonzero(np.bincount(story.events.node))
    return round(1 - int(changed) / int(has_data.sum()), 4) if has_data.any() else None


def _rounded(values: np.ndarray, places: int) -> list[float | None]:
    return np.where(np.isnan(values), np.array(None), values.round(places)).tolist()
