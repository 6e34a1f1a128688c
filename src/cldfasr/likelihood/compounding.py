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
    sizes: np.ndarray,
    extending: float,
    shedding: float,
    bare_at_root: float,
) -> tuple[float, np.ndarray]:
    """The log likelihood, and nodes by families: the posterior probability of the bare word.

    `allowed` is languages by states, of which each family has `sizes`. A language without the word
    allows none and is passed over.
    """
    count, total, first = len(parent), 0.0, 0
    found, branches = np.empty((count, len(sizes))), np.empty((count, 3))
    for v in range(count):
        moved = max(-math.expm1(-(extending + shedding) * length[v]), 1e-12) / (
            extending + shedding
        )
        branches[v, 0], branches[v, 1] = extending * moved, shedding * moved
        branches[v, 2] = math.exp(-shedding * length[v])
    for family, states in enumerate(sizes):
        partial, message = np.zeros((count, states)), np.empty((count + 1, states))
        has_data = np.zeros(count, np.bool_)
        for v in range(count):
            if language[v] >= 0:
                for s in range(states):
                    partial[v, s] = 0.0 if allowed[language[v], first + s] else -np.inf
                    has_data[v] |= allowed[language[v], first + s]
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
                _transfer(partial, v, branches, False, message, v, states)
                for s in range(states):
                    partial[parent[v], s] += math.log(message[v, s])
        posterior, likelihood = partial, 0.0
        for s in range(states):
            posterior[-1, s] *= (1 - bare_at_root) / (states - 1) if s else bare_at_root
            likelihood += posterior[-1, s]
        for s in range(states):
            posterior[-1, s] /= likelihood
        for v in range(count - 2, -1, -1):
            if language[v] < 0:
                for s in range(states):
                    message[v, s] = posterior[parent[v], s] / message[v, s]
                _transfer(message, v, branches, True, message, count, states)
                for s in range(states):
                    posterior[v, s] *= message[count, s]
        for v in range(count):
            found[v, family] = posterior[v, 0]
        total, first = total + math.log(likelihood), first + states
    return total, found


@kernel(forceinline=True, _nrt=False)
def _transfer(
    values: np.ndarray,
    v: int,
    branches: np.ndarray,
    down: bool,
    out: np.ndarray,
    row: int,
    states: int,
) -> None:
    """Multiply by the branch's transition matrix: from the right going up, from the left down."""
    extended, to_bare, kept = branches[v, 0], branches[v, 1], branches[v, 2]
    to_extension = extended / (states - 1)
    to_other = max(1 - to_bare - kept, 0.0) / (states - 1)
    others = 0.0
    for s in range(1, states):
        others += values[v, s]
    into_bare, from_bare = (to_bare, to_extension) if down else (to_extension, to_bare)
    out[row, 0] = (1 - extended) * values[v, 0] + into_bare * others
    for s in range(1, states):
        out[row, s] = from_bare * values[v, 0] + kept * values[v, s] + to_other * others
