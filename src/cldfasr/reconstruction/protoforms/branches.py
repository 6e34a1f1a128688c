"""The sounds at the nodes of a tree, and each branch's changes, learned from all sets together.

A sound's fate on a branch depends on the classes of its neighbours. Its probability comes from
what the same sound does there at all other sites: in this context, beside either neighbour, or
anywhere, each drawn towards the next and the last towards the phonetic prior. A round passes
evidence up the tree and beliefs down, and renews each site's share of the counts.

A block is one set at one node, and a cell one site of a block.
"""

from typing import NamedTuple

import numpy as np

from cldfasr._util.jit import kernel
from cldfasr.sounds.inventory import EDGE

CLASSES = 5  # of a neighbour
KINDS = 4  # of sounds, which change at different rates
KEPT = 3  # of the likeliest changes in a cell, which are counted
MOST = 20  # candidates at a site
# In observations: what the prior weighs on a branch and at the root, and a level for the next.
_PRIOR, _ROOT_PRIOR, _LEVEL = 10.0, 200.0, 12.0
_LEVELS = 1 + 2 * CLASSES + CLASSES**2
_TINY = 1e-30
Index = np.uint32  # Unsigned, so that numba need not test for a count from the end.


class Candidates(NamedTuple):
    """The sounds that an ancestor may have had: at site `i`, those from `start[i]`."""

    sounds: np.ndarray
    start: np.ndarray
    site_start: np.ndarray  # by set


class Blocks(NamedTuple):
    """Ordered by node, from the tips up."""

    node_start: np.ndarray
    of_set: np.ndarray
    above: np.ndarray  # the parent's block; at the root, the block itself
    cell_start: np.ndarray
    belief_start: np.ndarray  # one value for each candidate of the set; none at a tip
    weight: np.ndarray  # in the counts
    fixed_by: np.ndarray  # the row of the beliefs that are given for it, or -1


class Prior(NamedTuple):
    odds: np.ndarray  # of a change against none: by position, old sound and new sound
    total: np.ndarray  # their sums over the new sounds
    position: np.ndarray  # for the classes of the neighbours
    neighbour_class: np.ndarray  # of each sound; -1 for those that are passed over
    kind: np.ndarray


class Beliefs(NamedTuple):
    value: np.ndarray
    given: np.ndarray  # rows of probabilities for all candidates
    best: np.ndarray  # the likeliest sound of each cell
    context: np.ndarray  # of each cell: the classes of its neighbours in the block above
    change: np.ndarray  # for each cell, KEPT pairs of an old and a new sound
    share: np.ndarray  # their probabilities
    rate: np.ndarray  # by node and kind: scales the odds of the prior
    power: np.ndarray  # by node: below 1 where its evidence repeats that of others


@kernel
def run_round(candidates: Candidates, blocks: Blocks, prior: Prior, beliefs: Beliefs) -> None:
    nodes, size = len(blocks.node_start) - 1, len(prior.kind)
    row = np.zeros((size, size), np.int32)
    _renew_contexts(blocks, prior, beliefs)
    beliefs.value[:] = 1
    for turn in range(2 * nodes - 1):
        _visit(
            min(turn, 2 * nodes - 2 - turn),
            turn >= nodes - 1,
            row,
            candidates,
            blocks,
            prior,
            beliefs,
        )


@kernel
def _renew_contexts(blocks: Blocks, prior: Prior, beliefs: Beliefs) -> None:
    for block in range(len(blocks.of_set)):
        own, above = blocks.cell_start[block], blocks.cell_start[blocks.above[block]]
        width, left, right = blocks.cell_start[block + 1] - own, 0, 0
        for site in range(width):
            beliefs.context[own + site, 0] = left
            found = prior.neighbour_class[beliefs.best[above + site]]
            if found >= 0:
                left = found
        for site in range(width - 1, -1, -1):
            beliefs.context[own + site, 1] = right
            found = prior.neighbour_class[beliefs.best[above + site]]
            if found >= 0:
                right = found


@kernel
def _counts(
    first: int, after: int, row: np.ndarray, blocks: Blocks, beliefs: Beliefs
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The changes in these blocks, and their counts at each level, also by the old sound alone.

    Only the pairs that occur get a `row`, from 1.
    """
    context, change, share = beliefs.context, beliefs.change, beliefs.share
    begin, end, rows = blocks.cell_start[first], blocks.cell_start[after], 1
    pairs = np.empty((KEPT * (end - begin) + 1, 2), np.int16)
    for cell in range(begin, end):
        for kept in range(KEPT):
            old, new = change[cell, kept, 0], change[cell, kept, 1]
            if not row[old, new]:
                row[old, new], pairs[rows, 0], pairs[rows, 1], rows = rows, old, new, rows + 1
    of_pair, of_old = np.zeros((rows, _LEVELS)), np.zeros((len(row), _LEVELS))
    for block in range(first, after):
        weight = blocks.weight[block]
        if weight != 0:
            for cell in range(blocks.cell_start[block], blocks.cell_start[block + 1]):
                both = 1 + (2 + context[cell, 0]) * CLASSES + context[cell, 1]
                for kept in range(KEPT):
                    pair = row[change[cell, kept, 0], change[cell, kept, 1]]
                    of_pair[pair, both] += weight * share[cell, kept]
    for pair in range(1, rows):
        for left in range(CLASSES):
            for right in range(CLASSES):
                seen = of_pair[pair, 1 + (2 + left) * CLASSES + right]
                of_pair[pair, 1 + left] += seen
                of_pair[pair, 1 + CLASSES + right] += seen
            of_pair[pair, 0] += of_pair[pair, 1 + left]
        for level in range(_LEVELS):
            of_old[pairs[pair, 0], level] += of_pair[pair, level]
    return pairs[1:rows], of_pair, of_old


@kernel(fastmath={"contract", "nnan", "nsz"})
def _visit(
    node: int,
    is_down: bool,
    row: np.ndarray,
    candidates: Candidates,
    blocks: Blocks,
    prior: Prior,
    beliefs: Beliefs,
) -> None:
    """Upwards, a block's evidence goes to its parent. Downwards, it becomes its belief."""
    first, after = blocks.node_start[node], blocks.node_start[node + 1]
    value, given, best, context, change, share, rate, powers = beliefs
    sounds, start, site_start = candidates
    odds, total, positions, _, kind = prior
    is_root, power = node == len(blocks.node_start) - 2, powers[node]
    pairs, of_pair, of_old = _counts(first, after, row, blocks, beliefs)
    joint, (message, belief) = np.empty((MOST, MOST)), np.empty((2, MOST))
    new_change, new_share = np.zeros((KEPT, 2), np.int16), np.zeros(KEPT)
    changed, stayed, own_share = np.zeros(KINDS), np.zeros(KINDS), np.zeros(KEPT)
    for block in range(first, after):
        k, weight, fixed_by = blocks.of_set[block], blocks.weight[block], blocks.fixed_by[block]
        own = blocks.belief_start[block] - start[site_start[k]]
        above = blocks.belief_start[blocks.above[block]] - start[site_start[k]]
        is_tip = blocks.belief_start[block] == blocks.belief_start[block + 1]
        for site in range(site_start[k], site_start[k + 1]):
            cell, at = Index(blocks.cell_start[block] + site - site_start[k]), start[site]
            size = start[site + 1] - at
            olds, news = 1 if is_root else size, 1 if is_tip else size
            if fixed_by >= 0:
                for j in range(news):
                    value[Index(own + at + j)] = given[fixed_by, at + j]
            if size == 1 and (not is_down or share[cell, 0] == 1):
                if is_down and not is_root:
                    old = Index(sounds[at])
                    stayed[kind[old]] += weight * total[0, old]
                continue
            left, right = context[cell, 0], context[cell, 1]
            levels = (
                Index(1 + left),
                Index(1 + CLASSES + right),
                Index(1 + (2 + left) * CLASSES + right),
            )
            position = Index(positions[left, right])
            for i in range(olds):
                old = Index(EDGE if is_root else sounds[Index(at + i)])
                itself = 0.0  # No site is evidence for itself.
                for kept in range(KEPT):
                    own_share[kept] = weight * share[cell, kept] * (change[cell, kept, 0] == old)
                    itself += own_share[kept]
                # The four levels are linear in the counts, so each count has one factor.
                by_both = 1 / (of_old[old, levels[2]] + _LEVEL - itself)
                by_left = 0.5 * _LEVEL * by_both / (of_old[old, levels[0]] + _LEVEL - itself)
                by_right = 0.5 * _LEVEL * by_both / (of_old[old, levels[1]] + _LEVEL - itself)
                pull = _ROOT_PRIOR if is_root else _PRIOR
                by_all = _LEVEL * (by_left + by_right) / (of_old[old, 0] + pull - itself)
                speed = rate[node, kind[old]]
                by_prior = pull * by_all / (1 - is_root + speed * total[position, old])
                message[i], by_any = _TINY, by_all + by_left + by_right + by_both
                for j in range(news):
                    new = Index(best[cell] if is_tip else sounds[Index(at + j)])
                    p = by_prior * (1.0 if old == new else speed * odds[position, old, new])
                    pair, itself = Index(row[old, new]), 0.0
                    for kept in range(KEPT):
                        itself += own_share[kept] * (change[cell, kept, 1] == new)
                    seen = by_all * of_pair[pair, 0] + by_left * of_pair[pair, levels[0]]
                    seen += by_right * of_pair[pair, levels[1]] + by_both * of_pair[pair, levels[2]]
                    p += max(seen - itself * by_any, 0.0)
                    joint[i, j] = p if is_tip else p * value[Index(own + at + j)]
                    message[i] += joint[i, j]

            if not is_down:
                top = 0.0
                for i in range(olds):
                    value[Index(above + at + i)] *= (
                        message[i] if power == 1 else message[i] ** power
                    )
                    top = max(top, value[Index(above + at + i)])
                for i in range(olds):
                    value[Index(above + at + i)] = max(value[Index(above + at + i)] / top, _TINY)
                continue
            for kept in range(KEPT):
                new_share[kept] = 0
            for j in range(news):
                belief[j] = 0
            for i in range(olds):
                old = Index(EDGE if is_root else sounds[Index(at + i)])
                scale = (1.0 if is_root else value[Index(above + at + i)]) / message[i]
                for j in range(news):
                    new, p = (
                        Index(best[cell] if is_tip else sounds[Index(at + j)]),
                        scale * joint[i, j],
                    )
                    if is_root and fixed_by >= 0:
                        p = given[fixed_by, at + j]
                    belief[j] += p
                    if old == new:
                        stayed[kind[old]] += weight * p * total[position, old]
                    else:
                        changed[kind[old]] += weight * p
                    least = 0
                    for kept in range(1, KEPT):
                        if new_share[kept] < new_share[least]:
                            least = kept
                    if p > new_share[least]:
                        new_change[least, 0], new_change[least, 1], new_share[least] = old, new, p
            for kept in range(KEPT):
                change[cell, kept, 0] = new_change[kept, 0]
                change[cell, kept, 1] = new_change[kept, 1]
                share[cell, kept] = new_share[kept]
            if not is_tip:
                top = -1.0
                for j in range(news):
                    value[Index(own + at + j)] = belief[j]
                    if belief[j] > top:
                        top, best[cell] = belief[j], sounds[at + j]
    for at in range(len(pairs)):
        row[pairs[at, 0], pairs[at, 1]] = 0
    if is_down and not is_root:
        for own_kind in range(KINDS):
            rate[node, own_kind] = (changed[own_kind] + 1) / (stayed[own_kind] + 10)
