"""How a word is extended and cut back along the tree, among the languages that still have it.

State 0 is the bare word, and states 1 to m are its attested extensions. A bare word is extended,
to any of them, at one rate. An extension is shed at another, and changes into another extension
only by way of the bare word. So daughters that disagree about the extension point to a bare word.
"""

import math

import numpy as np

from cldfasr._util.jit import kernel


@kernel
def bare_probabilities(
    parent: np.ndarray,
    language: np.ndarray,
    length: np.ndarray,
    allowed: np.ndarray,
    extending: float,
    shedding: float,
    bare_at_root: float,
) -> tuple[float, np.ndarray]:
    """The log likelihood, and for each node the posterior probability of the bare word.

    `allowed` is languages by states; a language without the word allows none and is passed over.
    """
    count, states = len(parent), allowed.shape[1]
    partial, message = np.zeros((count, states)), np.zeros((count, states))
    has_data, total = np.zeros(count, np.bool_), 0.0
    for v in range(count):
        if language[v] >= 0:
            for s in range(states):
                partial[v, s] = 0.0 if allowed[language[v], s] else -np.inf
                has_data[v] |= allowed[language[v], s]
        if not has_data[v]:
            for s in range(states):
                partial[v, s] = message[v, s] = 1.0
            continue
        top = -np.inf
        for s in range(states):
            top = max(top, partial[v, s])
        total += top
        for s in range(states):
            partial[v, s] = math.exp(partial[v, s] - top)
        if parent[v] >= 0:
            has_data[parent[v]] = True
            _transfer(partial[v], length[v], extending, shedding, False, message[v])
            for s in range(states):
                partial[parent[v], s] += math.log(message[v, s])
    posterior, likelihood, outside = partial, 0.0, np.empty(states)
    for s in range(states):
        posterior[-1, s] *= (1 - bare_at_root) / (states - 1) if s else bare_at_root
        likelihood += posterior[-1, s]
    for s in range(states):
        posterior[-1, s] /= likelihood
    for v in range(count - 2, -1, -1):
        if language[v] < 0:
            for s in range(states):
                outside[s] = posterior[parent[v], s] / message[v, s]
            _transfer(outside, length[v], extending, shedding, True, message[v])
            for s in range(states):
                posterior[v, s] *= message[v, s]
    return total + math.log(likelihood), posterior[:, 0]


@kernel
def _transfer(
    values: np.ndarray,
    length: float,
    extending: float,
    shedding: float,
    down: bool,
    out: np.ndarray,
) -> None:
    """Multiply by the branch's transition matrix: from the right going up, from the left down."""
    extensions = len(values) - 1
    moved = max(-math.expm1(-(extending + shedding) * length), 1e-12) / (extending + shedding)
    to_extension, to_bare = extending * moved / extensions, shedding * moved
    kept = math.exp(-shedding * length)
    to_other = max(1 - to_bare - kept, 0.0) / extensions
    extended = 0.0
    for s in range(1, len(values)):
        extended += values[s]
    into_bare, from_bare = (to_bare, to_extension) if down else (to_extension, to_bare)
    out[0] = (1 - extending * moved) * values[0] + into_bare * extended
    for s in range(1, len(values)):
        out[s] = from_bare * values[0] + kept * values[s] + to_other * extended
