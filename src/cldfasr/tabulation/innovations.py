"""The shared innovations and loans of subgroups, which are the evidence for them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from cldfasr.io.result_table import ResultTable
from cldfasr.reconstruction.history import History
from cldfasr.tabulation.evidence import Evidence

_HEADER = [
    *("Subgroup", "Concept", "Form", "Set", "Kind", "Certainty"),
    *("Replaces", "Inside", "With data", "Outside", "Languages"),
]
_BY_PROBABILITY = (
    "Certainty is the set's probability at the subgroup's ancestor less that at its parent: "
    "on this tree, the least probability that the set arose on this branch."
)
_BY_SHARES = (
    "This method gives no probabilities. Certainty is the share of the subgroup's languages that "
    "have the set, less the share of the other languages that do."
)
_COUNTS = (
    "Inside counts the subgroup's languages that have the set, and Outside the others that do. "
    "With data counts the subgroup's languages that have any set for the concept."
)


def innovation_table(evidence: Evidence, nodes: Sequence[int]) -> ResultTable:
    """The gains above each of these nodes that two or more of its languages attest."""
    history = evidence.history
    rows = [row for node in nodes for row in _of_subgroup(evidence, node)]
    notes = [_BY_PROBABILITY if history.method.has_probabilities else _BY_SHARES, _COUNTS]
    return ResultTable("Shared innovations and loans", _HEADER, rows, notes)


def _of_subgroup(evidence: Evidence, node: int) -> list[list[Any]]:
    """From the surest down. Of two that look equally sure, the more exclusive comes first."""
    history, events, root = evidence.history, evidence.history.events, evidence.tree.root
    characters, on_branch = history.characters, events.node == node
    gains, losses = (on_branch & (events.is_gain == kind) for kind in (True, False))
    parent = int(evidence.tree.parent[node])
    here, above = _state_rows(history, node), _state_rows(history, parent)
    replaced = defaultdict(list)
    lost = events.of_class[losses].tolist()
    for k, form in zip(lost, _forms(history, above, lost), strict=True):
        replaced[characters.class_character[k]].append(form)
    ranked, gained = [], events.of_class[gains].tolist()
    for k, form, is_loan in zip(
        gained, _forms(history, here, gained), events.is_loan[gains], strict=True
    ):
        inside, known = len(evidence.speakers(node, k)), evidence.known(node, k)
        if inside < 2:
            continue
        outside, concept = len(evidence.speakers(root, k)) - inside, characters.class_character[k]
        if history.method.has_probabilities:
            score = history.states.score
            certainty = score[here[k]] - (score[above[k]] if k in above else 0)
        else:
            certainty = inside / known - outside / max(evidence.known(root, k) - known, 1)
        certainty, gloss = (
            max(round(float(certainty), 6), 0.0),
            history.lexicon.concepts[concept].name,
        )
        row = [history.nodes[node].short_name, gloss, form, characters.class_label[k]]
        row += ["loan" if is_loan else "innovation", certainty, ", ".join(replaced[concept])]
        row += [inside, known, outside, evidence.names(node, k)]
        ranked.append(((-round(certainty, 2), outside, -inside, gloss, form), row))
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]


def _state_rows(history: History, node: int) -> dict[int, int]:
    """By class."""
    rows = np.flatnonzero(history.states.node == node)
    return dict(zip(history.states.of_class[rows].tolist(), rows.tolist(), strict=True))


def _forms(history: History, row_of: dict[int, int], classes: list[int]) -> np.ndarray:
    return history.forms(np.array([row_of[k] for k in classes], dtype=int))
