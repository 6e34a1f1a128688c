"""The binary tree that a chain changes in place: an array of records, with the languages first."""

import math

import numpy as np

from cldfasr._util.jit import kernel

NODE = np.dtype(
    [
        ("age", "f8"),
        # Of the expected changes on the branch above. A short branch may have fewer than 1e-308.
        ("log_length", "f8"),
        ("least", "f8"),  # the limits of the age
        ("greatest", "f8"),
        ("parent", "i8"),  # -1 at the root
        ("left", "i8"),  # -1 at a tip
        ("right", "i8"),
        ("is_clade", "?"),  # the ancestor of a clade that must hold, or the root
        ("is_stale", "?"),  # its row of odds is yet to be computed
    ],
    align=True,
)

small = kernel(_nrt=False)  # for kernels that allocate nothing, and so need count no references


@small
def root_of(nodes: np.ndarray) -> int:
    v = len(nodes) - 1
    while nodes[v].parent >= 0:
        v = nodes[v].parent
    return v


@small
def sibling(nodes: np.ndarray, v: int) -> int:
    parent = nodes[nodes[v].parent]
    return parent.left + parent.right - v


@small
def length(nodes: np.ndarray, v: int) -> float:
    return math.exp(nodes[v].log_length)


@small
def older_child(nodes: np.ndarray, v: int) -> float:
    """Its age; 0 at a tip."""
    node = nodes[v]
    return max(nodes[node.left].age, nodes[node.right].age) if node.left >= 0 else 0.0


@small
def put_in_place(nodes: np.ndarray, parent: int, old: int, new: int) -> None:
    """Make `new` the child that `old` was."""
    nodes[new].parent = parent
    if parent >= 0 and nodes[parent].left == old:
        nodes[parent].left = new
    elif parent >= 0:
        nodes[parent].right = new


@small
def following(nodes: np.ndarray, v: int) -> int:
    """The next node in postorder. After the root comes the first."""
    parent = nodes[v].parent
    if parent >= 0:
        if nodes[parent].right == v:
            return parent
        v = nodes[parent].right
    while nodes[v].left >= 0:
        v = nodes[v].left
    return v


@kernel
def postorder(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes in that order, and the place of each one's parent in it."""
    order, parent = np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32)
    place, v = np.empty(len(nodes), np.int32), root_of(nodes)
    for at in range(len(nodes)):
        v = following(nodes, v)
        order[at], place[v], parent[at] = v, at, -1
        if nodes[v].left >= 0:
            parent[place[nodes[v].left]] = parent[place[nodes[v].right]] = at
    return order, parent
