"""A growing social network whose mechanisms can be switched on one by one."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.arguments import (
    Floats,
    Integers,
    Seed,
    between,
    generator,
    real_number,
    require_size,
    whole_number,
)
from lecture_utils.models import choice
from lecture_utils.models.social import MAX_LINKS
from lecture_utils.network import GrowingNetwork
from lecture_utils.progress import progress

TRIES_PER_CONTACT, CONTACTS_AT_A_TIME = 200, 20_000


def social_model(
    n: int,
    m: float,
    closing: float = 0.0,
    reciprocation: float = 0.0,
    attachment: float = 0.0,
    activity: ArrayLike | None = None,
    similarity: float = 0.0,
    seed: Seed = None,
) -> GrowingNetwork:
    """Grow a directed network in which old members go on making contacts.

    At each step a newcomer makes one contact. Members drawn by their activity then make others,
    until there are ``m`` contacts per node. Two people meet only once. While there are too few
    strangers to meet, the missing contacts are put off, so a very dense network may fall short.

    Parameters
    ----------
    n, m : int, float
        The number of nodes, and the contacts per node: at least 1. At most 10 million contacts.
    closing : float
        The chance that a member approaches a friend of a friend.
    reciprocation : float
        The chance that a contact is answered by a link back.
    attachment : float
        The chance that any other target is drawn in proportion to degree, and not blindly.
    activity : array of length n, optional
        How often each node takes the initiative. By default all are equal.
    similarity : float
        From 0 to 1. Members whose degrees differ by ``d`` meet only with the chance
        ``exp(-similarity * d)``.
    seed : int or numpy.random.Generator, optional
        Fixes the result.

    Examples
    --------
    >>> social_model(1000, m=5, closing=0.5, seed=1)
    GrowingNetwork(1,000 nodes, 5,000 links, times 1 to 999)
    """
    n, m = whole_number("n", n, least=2), real_number("m", m)
    require_size(n * between("m", m, 1, n), "links", MAX_LINKS)
    weights = choice.by_node("activity", activity, n)
    chances = {"closing": closing, "attachment": attachment, "similarity": similarity}
    rules = _Rules(m, np.cumsum(weights), *(between(*each, 0, 1) for each in chances.items()))
    reciprocation, rng = between("reciprocation", reciprocation, 0, 1), generator(seed)

    size = int(n * m) + 1
    state = _State(
        contacts=np.empty((size, 3), np.int64),
        friends=np.empty(8 * size, np.int32),
        start=np.zeros(n, np.int64),
        degree=np.zeros(n, np.int64),
        counters=np.zeros(2, np.int64),
    )
    with progress(n, "node") as report:
        for first in range(1, n, stride := 1 + int(CONTACTS_AT_A_TIME / m)):
            _grow(first, min(first + stride, n), rules, state, rng)
            report(first)
    contacts = state.contacts[: state.counters[0]]
    replies = contacts[rng.random(len(contacts)) < reciprocation][:, [1, 0, 2]]
    source, target, time = np.concatenate((contacts, replies)).T
    return GrowingNetwork(source, target, time, np.arange(n).clip(min=1))


class _Rules(NamedTuple):
    m: float
    activity_sums: Floats
    closing: float
    attachment: float
    similarity: float


class _State(NamedTuple):
    contacts: Integers  # source, target, time
    friends: np.ndarray  # each node's friends, from its start on
    start: Integers
    degree: Integers
    counters: Integers  # contacts made, places used in friends


@numba.njit(cache=True)
def _grow(first: int, stop: int, rules: _Rules, state: _State, rng: np.random.Generator) -> None:
    m, activity_sums, closing, attachment, similarity = rules
    contacts, friends, start, degree, counters = state

    def below(count: int) -> int:
        return int(rng.random() * count)

    def stranger(present: int) -> int:
        if counters[0] and rng.random() < attachment:
            end = below(2 * counters[0])
            return contacts[end // 2, end % 2]
        return below(present)

    def know_each_other(a: int, b: int) -> bool:
        few, other = (a, b) if degree[a] < degree[b] else (b, a)
        found = a == b
        for place in range(start[few], start[few] + degree[few]):
            found |= friends[place] == other
        return found

    def befriend(node: int, friend: int) -> None:
        k = degree[node]
        if k & (k - 1) == 0:  # the list is full at each power of two, and moves to twice the room
            for place in range(k):
                friends[counters[1] + place] = friends[start[node] + place]
            start[node] = counters[1]
            counters[1] += max(1, 2 * k)
        friends[start[node] + k] = friend
        degree[node] += 1

    def meet(a: int, b: int, time: int) -> None:
        befriend(a, b)
        befriend(b, a)
        contacts[counters[0], 0], contacts[counters[0], 1], contacts[counters[0], 2] = a, b, time
        counters[0] += 1

    for t in range(first, stop):
        meet(t, stranger(t), t)
        tries = int(TRIES_PER_CONTACT * m) if activity_sums[t] > 0 else 0
        while counters[0] + 1 <= m * (t + 1) and tries:
            tries -= 1
            a = np.searchsorted(activity_sums[:t], rng.random() * activity_sums[t], side="right")
            if rng.random() < closing:
                b = friends[start[a] + below(degree[a])]
                b = friends[start[b] + below(degree[b])]
            else:
                b = stranger(t + 1)
            put_off = similarity > 0 and rng.random() > np.exp(
                -similarity * abs(degree[a] - degree[b])
            )
            if not put_off and not know_each_other(a, b):
                meet(a, b, t)
