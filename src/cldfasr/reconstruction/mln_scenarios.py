"""The gain-loss scenarios of LingPy's `get_gls`, found without enumerating them.

It is Sankoff's algorithm with three differences, which is why `parsimony` cannot serve: an origin
at the root costs a gain; a node has a state only if one of its children has it; and below a node
that has a class, it is gained again at most once. Of equally cheap scenarios, one with the fewest
gains is taken. A language without a coded form counts as lacking the class.

Only the nodes on the paths between a class's tips are visited.
"""

import numpy as np

from cldfasr._util.jit import kernel

# A key is `cost * _COST + gains`, so that keys compare by cost and then by gains.
_COST = 2**24
_IMPOSSIBLE = 2**60
# While a node's children are added, its scenarios of one state fall into four cases: bit 0 says
# that a child shares the state, and bit 1 that the one further gain is used up.
_CASES = 4


@kernel
def add_presences(
    parent: np.ndarray,
    child_count: np.ndarray,
    tips: np.ndarray,
    start: np.ndarray,
    gain: int,
    loss: int,
    columns: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add 1 to `out[v, columns[k]]` for each inner node v that has class k.

    Class k is attested at the nodes `tips[start[k]:start[k + 1]]`.
    """
    size = len(parent)
    mark, path = np.zeros(size, np.int64), np.zeros(size, np.int64)
    bare = np.zeros(size, np.int64)  # children with no attestation below them
    keys = np.zeros((size, 2, _CASES), np.int64)
    back = np.zeros((size, 2, _CASES), np.int64)
    state, case = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for k in range(len(start) - 1):
        if start[k + 1] - start[k] < 2:
            continue
        count = _paths(parent, child_count, tips[start[k] : start[k + 1]], k + 1, mark, bare, path)
        for v in path[:count]:
            _begin(keys, v, child_count[v] == 0, bare[v], loss)
        for v in path[: count - 1]:
            _add_child(keys, back, v, parent[v], gain, loss)
        top = path[count - 1]
        state[top] = keys[top, 1, _best_case(keys, top, 1)] + gain * _COST + 1 < keys[top, 0, 1]
        for step in range(count - 1, -1, -1):
            v = path[step]
            if v != top:
                came_from = back[v, state[parent[v]], case[parent[v]]]
                case[parent[v]], state[v] = came_from >> 1, came_from & 1
            case[v] = _best_case(keys, v, state[v])
            if state[v] and child_count[v]:
                out[v, columns[k]] += 1


@kernel(inline="always")
def _paths(
    parent: np.ndarray,
    child_count: np.ndarray,
    tips: np.ndarray,
    stamp: int,
    mark: np.ndarray,
    bare: np.ndarray,
    path: np.ndarray,
) -> int:
    """List the nodes from the tips up to their common ancestor, in postorder."""
    v, open_paths, count = len(parent), len(tips), 0
    for tip in tips:
        mark[tip], v = stamp, min(v, tip)
    while True:
        if mark[v] == stamp:
            path[count] = v
            count += 1
            if open_paths == 1:
                return count
            if mark[parent[v]] == stamp:
                open_paths -= 1
            else:
                mark[parent[v]], bare[parent[v]] = stamp, child_count[parent[v]]
            bare[parent[v]] -= 1
        v += 1


@kernel(inline="always")
def _begin(keys: np.ndarray, v: int, is_tip: bool, bare: int, loss: int) -> None:
    for case in range(_CASES):
        keys[v, 0, case] = keys[v, 1, case] = _IMPOSSIBLE
    if is_tip:
        keys[v, 1, 1] = 0
    else:
        keys[v, 0, min(bare, 1)] = 0
        keys[v, 1, 0] = bare * loss * _COST


@kernel(inline="always")
def _best_case(keys: np.ndarray, v: int, state: int) -> int:
    return 3 if keys[v, state, 3] < keys[v, state, 1] else 1


@kernel
def _add_child(
    keys: np.ndarray, back: np.ndarray, child: int, v: int, gain: int, loss: int
) -> None:
    """`back` remembers, for each new case, the case before and the child's state."""
    absent, present = keys[child, 0, 1], min(keys[child, 1, 1], keys[child, 1, 3])
    for state in range(2):
        before = (keys[v, state, 0], keys[v, state, 1], keys[v, state, 2], keys[v, state, 3])
        for case in range(_CASES):
            keys[v, state, case] = _IMPOSSIBLE
        for below in range(2):
            branch = present if below else absent
            if below != state:
                branch += loss * _COST if state else gain * _COST + 1
            for case in range(_CASES):
                key = before[case] + branch
                regains = (key & (_COST - 1)) * state
                if key < _IMPOSSIBLE and regains < 2:
                    new = (case & 1 | int(below == state)) + 2 * regains
                    if key < keys[v, state, new]:
                        keys[v, state, new], back[child, state, new] = key, 2 * case + below
