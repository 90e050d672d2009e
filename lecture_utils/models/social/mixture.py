"""A growing social network whose mechanisms can be switched on one by one."""

from typing import NamedTuple

import numba
import numpy as np
from numba.typed import List
from numpy.typing import ArrayLike

from lecture_utils.arguments import (
    Floats,
    Integers,
    Seed,
    between,
    generator,
    require_size,
    whole_number,
)
from lecture_utils.models import weights
from lecture_utils.models.social import MAX_LINKS
from lecture_utils.network import GrowingNetwork
from lecture_utils.progress import in_chunks

TRIES_PER_CONTACT = 200
Friends = list[list[int]]  # by node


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
    See chapter 7.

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

    Returns
    -------
    GrowingNetwork
        One link for each contact, and one for each answer.

    Raises
    ------
    ValueError
        If an argument is out of range, or ``activity`` does not have ``n`` entries.

    Examples
    --------
    >>> social_model(1000, m=5, closing=0.5, seed=1)
    GrowingNetwork(1,000 nodes, 5,000 links, times 1 to 999)
    """
    n = whole_number("n", n, least=2)
    m = between("m", m, 1, n)
    require_size(n * m, "links", MAX_LINKS)
    rules = _Rules(
        m=m,
        activity_sums=np.cumsum(weights.by_node("activity", activity, n)),
        closing=between("closing", closing, 0, 1),
        attachment=between("attachment", attachment, 0, 1),
        similarity=between("similarity", similarity, 0, 1),
    )
    reciprocation = between("reciprocation", reciprocation, 0, 1)
    rng = generator(seed)

    contacts = np.empty((int(n * m) + 1, 3), np.int64)  # source, target, time
    friends = _no_friends(n)
    n_contacts = 0
    for chunk in in_chunks(n - 1, size=1 + int(20_000 / m), unit="node"):
        first, stop = chunk.start + 1, chunk.stop + 1  # node 0 has nobody to meet
        n_contacts = _grow(first, stop, rules, friends, contacts, n_contacts, rng)
    contacts = contacts[:n_contacts]
    answered = contacts[rng.random(n_contacts) < reciprocation]
    replies = answered[:, [1, 0, 2]]  # source and target change places
    source, target, time = np.concatenate((contacts, replies)).T
    return GrowingNetwork(source, target, time, np.arange(n).clip(min=1))


class _Rules(NamedTuple):
    m: float
    activity_sums: Floats
    closing: float
    attachment: float
    similarity: float


@numba.njit(cache=True)
def _no_friends(n: int) -> Friends:
    """Return an empty list for each node, of the kind that compiled code can keep between calls."""
    return List([List.empty_list(numba.int64) for _ in range(n)])


@numba.njit(cache=True)
def _grow(
    first: int,
    stop: int,
    rules: _Rules,
    friends: Friends,
    contacts: Integers,
    n_contacts: int,
    rng: np.random.Generator,
) -> int:
    """Add the nodes from ``first`` to ``stop``, and return the number of contacts so far."""
    activity_sums = rules.activity_sums
    for t in range(first, stop):
        other = _stranger(t, contacts[:n_contacts], rules.attachment, rng)
        _meet(friends, contacts[n_contacts], t, other, t)
        n_contacts += 1

        tries_left = int(TRIES_PER_CONTACT * rules.m) if activity_sums[t] > 0 else 0
        while n_contacts + 1 <= rules.m * (t + 1) and tries_left > 0:
            tries_left -= 1
            member = np.searchsorted(activity_sums[:t], rng.random() * activity_sums[t], "right")
            if rng.random() < rules.closing:
                other = _any_friend(friends, _any_friend(friends, member, rng), rng)
            else:
                other = _stranger(t + 1, contacts[:n_contacts], rules.attachment, rng)
            difference = abs(len(friends[member]) - len(friends[other]))
            if rules.similarity > 0 and rng.random() > np.exp(-rules.similarity * difference):
                continue
            if other != member and not _are_friends(friends, member, other):
                _meet(friends, contacts[n_contacts], member, other, t)
                n_contacts += 1
    return n_contacts


@numba.njit
def _stranger(n_nodes: int, contacts: Integers, attachment: float, rng: np.random.Generator) -> int:
    """Draw any node, or with the chance ``attachment`` an end of a contact, and so by degree."""
    if len(contacts) > 0 and rng.random() < attachment:
        end = int(rng.random() * 2 * len(contacts))
        return contacts[end // 2, end % 2]
    return int(rng.random() * n_nodes)


@numba.njit
def _any_friend(friends: Friends, node: int, rng: np.random.Generator) -> int:
    return friends[node][int(rng.random() * len(friends[node]))]


@numba.njit
def _are_friends(friends: Friends, a: int, b: int) -> bool:
    """Search the shorter of the two lists."""
    return b in friends[a] if len(friends[a]) < len(friends[b]) else a in friends[b]


@numba.njit
def _meet(friends: Friends, contact: Integers, source: int, target: int, time: int) -> None:
    contact[0], contact[1], contact[2] = source, target, time
    friends[source].append(target)
    friends[target].append(source)
