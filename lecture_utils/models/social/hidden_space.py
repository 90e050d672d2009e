"""The model of Boguñá and colleagues: people who are close in a hidden space tend to be linked."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Integers, Seed, generator, number_array, real_number
from lecture_utils.models.social import MAX_LINKS
from lecture_utils.network import GrowingNetwork


def hidden_space_model(
    positions: ArrayLike, reach: float, sharpness: float, seed: Seed = None
) -> GrowingNetwork:
    """Link nodes at distance ``x`` on a ring with the chance ``1 / (1 + (x / reach)**sharpness)``.

    The ring has length 1. Node ``i`` sits at ``positions[i]`` and is born at time ``i``, and each
    link goes from the younger node to the older. At most 10 million links.

    Examples
    --------
    >>> hidden_space_model([0.1, 0.2, 0.5, 0.95], reach=0.2, sharpness=100, seed=1).degree()
    array([2, 1, 0, 1])
    """
    places = number_array("positions", positions) % 1.0
    reach, sharpness = real_number("reach", reach, 0), real_number("sharpness", sharpness, 0)
    order = np.argsort(places)
    ends = np.empty((min(len(places) ** 2 // 2, MAX_LINKS) + 1, 2), np.int64)
    count = _link(places[order], reach, sharpness, ends, generator(seed))
    if count == len(ends):
        raise ValueError(f"reach = {reach} makes too many links; the limit is {MAX_LINKS:,}")
    one, other = order[ends[:count].T]
    younger = np.maximum(one, other)
    return GrowingNetwork(younger, np.minimum(one, other), younger, np.arange(len(places)))


@numba.njit(cache=True, error_model="numpy")
def _link(
    places: Floats, reach: float, sharpness: float, ends: Integers, rng: np.random.Generator
) -> int:
    """Walk half way round from each node, and jump over the nodes that get no link.

    The chance only falls on the way. So we jump as if it stayed at its last value, and accept the
    node that we land on in proportion to its true chance.
    """
    n, count = len(places), 0
    for node in range(n):
        ahead, bound = 0.0, 1.0
        while bound > 0 and count < len(ends):
            ahead += 1 + (
                np.floor(rng.standard_exponential() / -np.log1p(-bound)) if bound < 1 else 0
            )
            if ahead >= n:
                break
            other = node + int(ahead)
            wrapped = other >= n
            other -= n * wrapped
            distance = places[other] - places[node] + wrapped
            if distance > 0.5 or (distance == 0.5 and wrapped):
                break
            chance = 1 / (1 + (distance / reach) ** sharpness)
            if rng.random() * bound < chance:
                ends[count, 0], ends[count, 1] = node, other
                count += 1
            bound = chance
    return count
