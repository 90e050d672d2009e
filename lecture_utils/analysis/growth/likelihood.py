"""The log-likelihood of a history and its gradient, in time linear in the number of links.

All six models give node i one of two weights, with D(x) = (1 + rise x) exp(-x) + floor, where x
is the node's age times ``rate``:

    (pull k + 1) f_i D      or, if ``additive``,      pull k + f_i D

The sum of these weights passes from one round to the next in a few multiplications, because
exp(-x) and x exp(-x) do. That is why D has this form: it needs no binning of time.
"""

from typing import NamedTuple

import numba
import numpy as np

from lecture_utils.analysis.growth.history import History
from lecture_utils.arguments import Floats, Integers

PULL, RATE, RISE, FLOOR = range(4)  # places in Shared


class Shared(NamedTuple):
    """The parameters that all nodes share. ``pull`` is 1 / C, and ``rate`` is 1 / theta."""

    pull: float
    rate: float = 0.0
    rise: float = 0.0
    floor: float = 0.0


class Score(NamedTuple):
    """A log-likelihood, and its derivatives in each ln f_i and in the shared parameters."""

    value: float
    by_fitness: Floats
    by_shared: Floats
    information: Floats  # roughly minus the second derivative in each ln f_i


class Wins(NamedTuple):
    """One entry for each node and round in which it gained links."""

    owner: Integers
    age: Floats
    degree: Floats
    gained: Floats


class Entries(NamedTuple):
    """Each spell begins by adding to its node's weight: the birth, or the links just gained."""

    owner: Integers
    start: Integers
    age: Floats
    added: Floats
    is_birth: Floats


class Rounds(NamedTuple):
    """Each round's time since the last, its links, and the degree sum and nodes before it."""

    gaps: Floats
    links: Floats
    degree_sums: Floats
    born: Integers


class Likelihood:
    """The likelihood of one history, as a function of the parameters."""

    def __init__(self, history: History) -> None:
        self.history = history

        is_first = np.diff(history.owner, prepend=-1) != 0
        added = np.where(is_first, history.degree, np.roll(history.gained, 1))
        age = history.times[history.start] - history.birth[history.owner]
        self._entries = Entries(history.owner, history.start, age, added, is_first * 1.0)
        won = history.gained > 0
        owner, last = history.owner[won], history.stop[won] - 1
        age = history.times[last] - history.birth[owner]
        self.wins = Wins(owner, age, history.degree[won], history.gained[won])
        self._rounds = Rounds(
            gaps=np.diff(history.times, prepend=history.times[0]),
            links=history.links,
            degree_sums=history.total_by_round(history.degree),
            born=np.searchsorted(history.birth, history.times),
        )

    def __call__(self, log_fitness: Floats, shared: Shared, additive: bool) -> Score:
        # Fitness can span more than a float does, so each round has a scale of its own.
        own_scale = np.maximum.accumulate(np.maximum(log_fitness, -1e30))
        fitness = np.exp(log_fitness - own_scale)
        score = Score(0.0, np.zeros(len(fitness)), np.zeros(4), np.zeros(len(fitness)))
        shared = Shared(*map(float, shared))
        value = _winners(self.wins, log_fitness, shared, additive, score)
        value -= _rivals(self._entries, self._rounds, fitness, own_scale, shared, additive, score)
        return score._replace(value=value)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _winners(
    wins: Wins, log_fitness: Floats, shared: Shared, additive: bool, score: Score
) -> float:
    """Add up ln(weight) over the links' targets, and add its derivatives to ``score``."""
    owner, age, degree, gained = wins
    _, by_fitness, by_shared, information = score
    pull, rate, rise, floor = shared
    value = 0.0
    fitness = np.exp(np.minimum(log_fitness, 300.0))
    for win in range(len(owner)):
        node, x, popularity = owner[win], age[win] * rate, pull * degree[win]
        decay = np.exp(-min(x, 200.0)) if rate else 1.0
        aging = (1 + rise * x) * decay + floor
        if additive and popularity > 0 and log_fitness[node] < 300:
            weight = popularity + fitness[node] * aging
            share, log_weight = fitness[node] * aging / weight, np.log(weight)
            by_pull = degree[win] / weight
        elif additive:
            share, log_weight = 1.0, log_fitness[node] + np.log(aging)
            by_pull = degree[win] / max(fitness[node] * aging, 1e-100)
        else:
            share, log_weight = 1.0, log_fitness[node] + np.log((popularity + 1) * aging)
            by_pull = degree[win] / (popularity + 1)
        value += gained[win] * log_weight
        by_fitness[node] += gained[win] * share
        information[node] += gained[win] * share**2
        by_aging = gained[win] * share / aging
        by_shared[PULL] += gained[win] * by_pull
        by_shared[RATE] += by_aging * age[win] * (rise - 1 - rise * x) * decay
        by_shared[RISE] += by_aging * x * decay
        by_shared[FLOOR] += by_aging
    return value


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _rivals(
    entries: Entries,
    rounds: Rounds,
    fitness: Floats,
    own_scale: Floats,
    shared: Shared,
    additive: bool,
    score: Score,
) -> float:
    """Add up ln(sum of all weights) over the links, and take its derivatives from ``score``."""
    owner, start, age, added, is_birth = entries
    gaps, links, degree_sums, born = rounds
    _, by_fitness, by_shared, _ = score
    pull, rate, rise, floor = shared
    inner_pull = 0.0 if additive else pull
    n_rounds = len(links)
    scale = own_scale[born - 1]
    # sums[round] holds the totals of g, g exp(-x) and g age exp(-x), where g D is the weight.
    sums, strength, decays = np.zeros((n_rounds + 1, 4)), np.empty(len(owner)), np.ones(len(owner))
    for entry in range(len(owner)):
        node, when = owner[entry], start[entry]
        drop = own_scale[node] - scale[when]
        strength[entry] = fitness[node] * (np.exp(drop) if drop else 1.0)
        if rate:
            decays[entry] = np.exp(-min(rate * age[entry], 200.0))
        amount = strength[entry] * (inner_pull * added[entry] + is_birth[entry])
        sums[when, 0] += amount
        sums[when, 1] += amount * decays[entry]
        sums[when, 2] += amount * decays[entry] * age[entry]

    value = 0.0
    rescale, carry, chance = np.ones(n_rounds + 1), np.ones(n_rounds + 1), np.empty(n_rounds)
    plain = faded = aged = 0.0
    for now in range(n_rounds):
        if now and scale[now] != scale[now - 1]:
            rescale[now] = np.exp(scale[now - 1] - scale[now])
        carry[now] = rescale[now] * (np.exp(-rate * gaps[now]) if rate else 1.0)
        plain = plain * rescale[now] + sums[now, 0]
        aged = (aged + gaps[now] * faded) * carry[now] + sums[now, 2]
        faded = faded * carry[now] + sums[now, 1]
        total = faded + rise * rate * aged + floor * plain
        if additive:
            per_degree = degree_sums[now] * np.exp(min(-scale[now], 600.0))
            total += pull * per_degree
            by_shared[PULL] -= links[now] * per_degree / total
        value += links[now] * (np.log(total) + scale[now])
        chance[now] = links[now] / total

    # Backwards: the same sums over all later rounds, of chance times 1, exp(-x), wait exp(-x), ...
    sums[n_rounds] = 0
    for now in range(n_rounds - 1, -1, -1):
        gap, later = gaps[min(now + 1, n_rounds - 1)], now + 1
        faded, once, twice = sums[later, 1], sums[later, 2], sums[later, 3]
        sums[now, 0] = chance[now] + rescale[later] * sums[later, 0]
        sums[now, 1] = chance[now] + carry[later] * faded
        sums[now, 2] = carry[later] * (once + gap * faded)
        sums[now, 3] = carry[later] * (twice + gap * (2 * once + gap * faded))
    for entry in range(len(owner)):
        when, a, decay = start[entry], age[entry], decays[entry]
        plain, faded = sums[when, 0], decay * sums[when, 1]
        once = decay * sums[when, 2] + a * faded
        twice = decay * (sums[when, 3] + 2 * a * sums[when, 2]) + a * a * faded
        exposure = faded + rise * rate * once + floor * plain
        amount = strength[entry] * (inner_pull * added[entry] + is_birth[entry])
        by_fitness[owner[entry]] -= amount * exposure
        if not additive:
            by_shared[PULL] -= strength[entry] * added[entry] * exposure
        by_shared[RATE] -= amount * ((rise - 1) * once - rise * rate * twice)
        by_shared[RISE] -= amount * rate * once
        by_shared[FLOOR] -= amount * plain
    return value
