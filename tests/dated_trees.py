"""Trees and cognates drawn from the sampler's model, by formulas and code of their own."""

import numpy as np
from scipy import linalg, special

from cldfasr.likelihood.pooled import Pools
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler.chain import Chain, Mover
from cldfasr.phylogeny.sampler.dating import lines_of, reroot, shift, slide
from cldfasr.phylogeny.sampler.nodes import NODE, root_of
from cldfasr.phylogeny.sampler.prior import CLOCK, ONES, SHAPE, VARIANCE, log_prior, rates_of
from cldfasr.phylogeny.sampler.target import Model

RHO, SIZE = 0.2, 6
EVERY = frozenset(range(SIZE))


def priors(*clades, **ages):
    """Groups are strings of digits: `priors("01", t3=(10, 20))`."""
    groups = {frozenset(map(int, name[1:])): age for name, age in ages.items()}
    return Priors([frozenset(map(int, clade)) for clade in clades], groups)


# Short times give branches whose gamma distributions have small shapes, as on real data.
CASES = {
    "undated": priors(),
    "constrained": priors("0123", "01"),
    "dated clades": priors(t0123=(60, 150), t012345=(100, 400)),
    "dated tips": priors("012", t0=(20, 200), t4=(90, 90)),
    "dated tips and clades": priors(t0=(200, 900), t0123=(700, 2500), t012345=(1000, 4000)),
}


def prior_draws(known, count, rng, rounds=120):
    """Pairs of nodes and parameters, each from a plain Metropolis chain of its own.

    A tree is a row of tips with the age of a split between each two. A state has those tips and
    log ages, the languages' ages, and the birth-death parameters as a log and two logits.
    """
    tips = np.tile(np.arange(SIZE), (count, 1))
    limits = np.array([known.ages.get(frozenset([x]), (0, 0)) for x in range(SIZE)]).T / 1000
    # Each case has its clades at the left, so a ladder of suitable ages is a start.
    ladder = np.array([0.7, 0.75, 0.8, 1.6, 1.7]) * max([*limits[1], 0.1]) * (1 + limits.any())
    state = [tips, np.tile(np.log(ladder), (count, 1)), np.tile(limits[0], (count, 1))]
    state.append(np.tile([-2.0, 4.0, -2.0], (count, 1)))
    now = log_density(known, *state)
    assert np.isfinite(now).all()
    for move in list(range(7)) * rounds:
        tips, splits, ages, rates = new = [x.copy() for x in state]
        step = rng.normal(size=(count, 1)) * rng.choice([0.3, 1.5], (count, 1))
        if move == 0:  # turn a stretch of the row round
            first, last = np.sort(rng.integers(SIZE, size=(2, count, 1)), axis=0)
            for row, end in ((tips, last), (splits, last - 1)):
                at = np.arange(row.shape[1])
                turned = np.where((first <= at) & (at <= end), first + end - at, at)
                row[:] = np.take_along_axis(row, turned, axis=1)
        elif move == 1:
            ages[:] = rng.uniform(*limits, ages.shape)
        elif move == 2:
            splits += step
            rates[:, 1:2] -= step
        elif move in (3, 4):
            splits += step * (np.arange(SIZE - 1) == rng.integers(SIZE - 1, size=(count, 1)))
        else:
            rates += (
                2
                * step
                * rng.choice([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -1, 0], [1, -1, 1]], count)
            )
        with np.errstate(all="ignore"):
            after = log_density(known, *new)
        taken = np.isfinite(after) & (after - now > -rng.exponential(size=count))
        for old, proposed in zip([*state, now], [*new, after], strict=True):
            old[taken] = proposed[taken]
    for tips, splits, ages, rates in zip(*state, strict=True):
        shape, variance, clock = np.log(rng.exponential([1, 1 / 200, 1 / 10]))
        theta = np.array([rng.logistic(), shape, *rates, variance, clock * bool(known.ages)])
        yield _nodes(known, tips, ages[tips], np.exp(splits), theta, rng), theta


def log_density(known, tips, log_splits, ages, rates):
    splits, ages = np.exp(log_splits), np.take_along_axis(ages, tips, axis=1)
    is_valid = (splits > np.maximum(ages[:, 1:], ages[:, :-1])).all(axis=1)
    for group in {*known.clades, *known.ages} - {x for x in known.ages if len(x) == 1}:
        member = np.isin(np.arange(SIZE), list(group))[tips]
        inside, edge = member[:, 1:] & member[:, :-1], member[:, 1:] ^ member[:, :-1]
        age, (least, greatest) = (splits * inside).max(axis=1), known.ages.get(group, (0, np.inf))
        is_valid &= (inside.sum(axis=1) == len(group) - 1) & (least <= 1000 * age)
        is_valid &= (1000 * age <= greatest) & ((splits > age[:, None]) | ~edge).all(axis=1)
    net, shares = np.exp(rates[:, :1]), special.expit(rates[:, 1:])
    result = log_tree_density(known, splits, ages, net, shares[:, :1], shares[:, 1:])
    result += log_splits.sum(axis=1) + np.log(shares * (1 - shares)).sum(axis=1)
    return np.where(is_valid, result + rates[:, 0] - 10 * net[:, 0], -np.inf)


def log_tree_density(known, splits, tip_ages, net, turnover, fossil):
    """As Stadler (2009, 2010) writes it, but for a constant. Each tree has a row."""
    birth, root = net / (1 - turnover), splits.max(axis=1, keepdims=True)
    sampling = birth * turnover * fossil * known.has_ancient_tips
    c1 = np.sqrt(net**2 + 4 * birth * sampling)
    c2, fading = (2 * birth * RHO - net) / c1, np.exp(-c1 * root)

    def log_one(age):
        return np.log(4 * RHO) - c1 * age - 2 * np.log(1 + c2 + (1 - c2) * np.exp(-c1 * age))

    result = (np.log(birth) + log_one(splits)).sum(axis=1, keepdims=True)
    result -= np.log(birth) + log_one(root)
    if known.has_ancient_tips:
        result += ((np.log(sampling) - log_one(tip_ages)) * (tip_ages > 0)).sum(axis=1)[:, None]
        ratio = (fading * (1 - c2) - (1 + c2)) / (fading * (1 - c2) + (1 + c2))
        result += 2 * (log_one(root) - np.log(1 - (2 * birth - net + c1 * ratio) / (2 * birth)))
    else:
        younger = RHO * birth * (1 - fading) / (RHO * birth + (net - RHO * birth) * fading)
        more = (1 - fading) / (1 - turnover * fading)
        result += (SIZE / RHO - 2) * np.log(more) + 2 * np.log1p(-more)
        result -= (SIZE - 2) * np.log(younger)
    if EVERY in known.ages:
        return result[:, 0]
    least, greatest = np.max([*known.ages.values()] or [(0, 500)], axis=0) / 1000
    return (result - root / (2 * greatest - least))[:, 0]


def _nodes(known, tips, tip_ages, splits, theta, rng):
    nodes, row, gaps = np.zeros(2 * SIZE - 1, NODE), list(tips), list(splits)
    nodes["parent"] = nodes["left"] = nodes["right"] = -1
    nodes["age"][tips], nodes["greatest"][SIZE:] = tip_ages, np.inf
    for v in SIZE + rng.permutation(SIZE - 1):
        at = int(np.argmin(gaps))
        nodes["age"][v], (nodes["left"][v], nodes["right"][v]) = gaps.pop(at), row[at : at + 2]
        nodes["parent"][row[at : at + 2]], row[at : at + 2] = v, [v]
    for v, group in enumerate(members(nodes)):
        nodes["is_clade"][v] = v >= SIZE and group in {EVERY, *known.clades, *known.ages}
        if group in known.ages:
            nodes["least"][v], nodes["greatest"][v] = np.divide(known.ages[group], 1000)
    below = nodes["parent"] >= 0
    time = (nodes["age"][nodes["parent"]] - nodes["age"])[below]
    shape = time * np.exp(theta[CLOCK] - theta[VARIANCE])
    log_gamma = np.log(rng.gamma(shape + 1)) + np.log(rng.random(len(shape))) / shape
    nodes["log_length"][below] = log_gamma + theta[VARIANCE]
    return nodes


def members(nodes):
    groups, parent = [set() for _ in nodes], nodes["parent"].tolist()
    for tip in range(len(nodes) // 2 + 1):
        v = tip
        while v >= 0:
            groups[v].add(tip)
            v = parent[v]
    return list(map(frozenset, groups))


def transitions(nodes, theta):
    """Nodes by categories by two states by two states, and the stationary distribution."""
    ones, shape = special.expit(theta[ONES]), np.exp(theta[SHAPE])
    cuts = special.gammaincinv(shape, np.linspace(0, 1, 5))
    rates = 4 * np.diff(special.gammainc(shape + 1, cuts))
    flow = np.array([[-ones, ones], [1 - ones, ones - 1]]) / (2 * ones * (1 - ones))
    amounts = np.outer(np.exp(nodes["log_length"]), rates)
    return linalg.expm(amounts[..., None, None] * flow), np.array([1 - ones, ones])


def simulated(nodes, theta, classes, rng):
    """Two pools of classes that some language has. The second lacks the first language.

    None if a language has no class at all, which a wordlist could not tell from a gap. That turns
    on the data alone, and so leaves the posterior as it is.
    """
    chances, stationary = transitions(nodes, theta)
    pools = []
    for known in (slice(0, SIZE), slice(1, SIZE)):
        pool = np.zeros((SIZE, 0), np.int8)
        while pool.shape[1] < classes:
            states, category = np.zeros((len(nodes), 500), np.int8), rng.integers(4, size=500)
            for v in np.argsort(-nodes["age"], kind="stable"):
                above = nodes["parent"][v]
                chance = chances[v, category, states[above], 1] if above >= 0 else stationary[1]
                states[v] = rng.random(500) < chance
            pool = np.hstack([pool, states[:SIZE, states[known].any(axis=0)]])[:, :classes]
        if not pool[known].any(axis=1).all():
            return None
        pool[: known.start] = -1
        pools.append(pool)
    return Pools.joined(pools, SIZE)


def likelihoods(nodes, theta, states):
    """Categories by the columns of `states`, by Felsenstein's pruning."""
    chances, stationary = transitions(nodes, theta)
    partial = np.ones((len(nodes), 4, 2, states.shape[1]))
    partial[: len(states)] = np.stack([states != 1, states != 0], axis=1)[:, None]
    *below, root = np.argsort(nodes["age"], kind="stable")
    for v in below:
        partial[nodes["parent"][v]] *= chances[v] @ partial[v]
    return stationary @ partial[root]


def mover_at(known, nodes, theta, pools, rng, pull=30.0):
    model = Model.of(pools or Pools.joined([], len(nodes) // 2 + 1), known)
    steps, turn = (
        np.full(len(lines_of(model.process)), -0.7),
        int(rng.choice(np.flatnonzero(nodes["parent"] >= 0))),
    )
    return Mover(
        model,
        Chain(
            nodes.copy(),
            theta.copy(),
            rng,
            np.eye(4) / 3,
            steps,
            np.log(pull),
            -1.8,
            20 * np.eye(3),
            0.5,
            turn,
        ),
    )


def _each_node(move):
    def run(mover):
        nodes, rng = mover.chain.nodes, mover.chain.rng
        rates = rates_of(mover.chain.theta, mover.model.process)
        for v in list(range(len(nodes))) * 4:
            move(nodes, root_of(nodes) if move is reroot else v, rates, rng)

    return run


def _shifts(mover):
    state = mover.chain.nodes, mover.chain.theta, mover.model.process
    now, saved = log_prior(*state), np.empty(30)
    for line in list(lines_of(mover.model.process) / 3) * 4:
        now = shift(*state, line, now, saved, mover.chain.rng)


MOVES = {
    "branches": lambda mover: mover.move_branches(40),
    "slide": _each_node(slide),
    "reroot": _each_node(reroot),
    "shift": _shifts,
    "glide": lambda mover: [mover.glide() for _ in range(3)],
    "jump": Mover.jump,
    "cycle": lambda mover: mover.cycle(10),
}


def features(mover):
    """Bounded or light-tailed figures that together describe a state."""
    nodes, theta = mover.chain.nodes, mover.chain.theta
    ages, groups = np.sort(nodes["age"][SIZE:]), members(nodes)
    below, sizes = nodes["parent"] >= 0, np.array(list(map(len, groups)))
    time = (nodes["age"][nodes["parent"]] - nodes["age"])[below]
    shape = time * np.exp(theta[CLOCK] - theta[VARIANCE])
    relative = nodes["log_length"][below] - theta[VARIANCE]
    tiny = np.exp(shape * np.minimum(relative, -30) - special.gammaln(shape + 1))
    rank = np.where(relative < -30, tiny, special.gammainc(shape, np.exp(relative)))
    at_root = nodes["parent"][below] == np.argmin(nodes["parent"])
    return [
        *theta,
        *np.log(ages),
        *np.log(ages[:-1] / ages[-1]),
        nodes["age"][0],
        *(
            float(frozenset(x) in groups)
            for x in ([0, 1], [2, 3], [4, 5], [1, 2], [0, 1, 2], [3, 4, 5])
        ),
        (sizes == 2).sum(),
        sizes[below].max(),
        rank.mean(),
        rank[at_root].mean(),
        ((rank - 0.5) ** 2).mean(),
        np.log(time).mean(),
        np.tanh(mover.log_prior / 30),
        mover.pruned.log,
    ]


def drifts(known, moves, count, classes, rounds=120):
    """For each move and feature, its mean change in standard errors.

    States from the prior are, given data simulated on them, states from the posterior. A right
    move keeps them so, however slowly it mixes. Also returns each move's share of changed states.
    """
    rng, changes = np.random.default_rng(0), {name: [] for name in moves}
    for nodes, theta in prior_draws(known, count, rng, rounds):
        pools = simulated(nodes, theta, classes, rng) if classes else None
        if classes and not pools:
            continue
        before = features(mover_at(known, nodes, theta, pools, rng))
        for name, move in moves.items():
            move(mover := mover_at(known, nodes, theta, pools, rng))
            changes[name].append(np.subtract(features(Mover(mover.model, mover.chain)), before))
    found = {}
    for name, rows in changes.items():
        error = np.std(rows, axis=0) / np.sqrt(len(rows)) + 1e-9
        found[name] = np.mean(rows, axis=0) / error, np.any(np.abs(rows) > 1e-9, axis=1).mean()
    return found


def calibration(known, count, classes, cycles):
    """Of chains that start anywhere: the share of each one's samples with a root younger than the
    true one, and for each clade sampled, its support and whether it is true."""
    rng, ranks, clades = np.random.default_rng(0), [], []
    for nodes, theta in prior_draws(known, count, rng, rounds=cycles):
        if not (pools := simulated(nodes, theta, classes, rng)):
            continue
        model, roots, seen = Model.of(pools, known), [], []
        mover = Mover(model, Chain.starting(model, known, np.ones((SIZE, SIZE)), 0.3, rng))
        for cycle in range(cycles):
            mover.cycle(len(nodes) - 1, (cycle + 1) ** -0.5 if cycle < cycles // 3 else 0.0)
            if cycle >= cycles // 3:
                roots.append(mover.chain.nodes["age"].max())
                seen += members(mover.chain.nodes)[SIZE:]
        ranks.append(np.mean(np.array(roots) < nodes["age"].max()))
        free = set(seen) - {EVERY, *known.clades, *known.ages}
        clades += [(seen.count(x) / len(roots), x in members(nodes)) for x in free]
    return np.array(ranks), np.array(clades)
