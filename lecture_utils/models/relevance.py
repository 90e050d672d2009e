"""The relevance model of chapter 5: preferential attachment with fitness and aging."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Seed, generator, real_number, require_size, whole_number
from lecture_utils.models import choice, weights
from lecture_utils.network import GrowingNetwork

MAX_LINKS = 30_000_000  # up to 4 GB


def relevance_model(
    n: int,
    m: int = 1,
    fitness: ArrayLike | None = None,
    aging: weights.Aging | None = None,
    offset: float = 1.0,
    seed: Seed = None,
) -> GrowingNetwork:
    """Grow a network with link weights ``(in-degree + offset) * fitness * aging(age)``.

    The first ``m + 1`` nodes are all linked to each other. Node ``i`` is born at time ``i``
    (node 0 at time 1), and links to ``m`` different older nodes. The draws are exact.

    The model is that of Medo, Cimini and Gualdi (2011), and without aging that of Bianconi and
    Barabási (2001). See chapter 5.

    Parameters
    ----------
    n : int
        The number of nodes in all. At most 30 million links.
    m : int
        The links that each new node makes.
    fitness : array of length n, optional
        Each node's fitness, zero or more. By default all are equal.
    aging : function, optional
        Takes an array of ages, from 1 on, and returns factors of zero or more. It may have any
        shape; the run is slower for as long as the factor has yet to rise by orders of magnitude.
        By default nodes do not age.
    offset : float
        The positive constant C that is added to the in-degree.
    seed : int or numpy.random.Generator, optional
        Fixes the result.

    Returns
    -------
    GrowingNetwork
        Without loops or repeated links.

    Raises
    ------
    ValueError
        If an argument is out of range, or at some time fewer than ``m`` nodes have any weight.

    Examples
    --------
    >>> relevance_model(1000, m=2, aging=lambda age: np.exp(-age / 30), seed=1)
    GrowingNetwork(1,000 nodes, 1,997 links, times 1 to 999)
    """
    m = whole_number("m", m, least=1)
    n = whole_number("n", n, least=m + 1)
    require_size(n * m, "links", MAX_LINKS)
    fitness = weights.by_node("fitness", fitness, n)
    offset = real_number("offset", offset, above=0)
    factors = weights.aging_table(aging, oldest=n)

    birth = np.arange(n).clip(min=1)
    source = np.repeat(np.arange(n), np.arange(n).clip(max=m))
    _, clique = np.tril_indices(m + 1, k=-1)
    time = source
    target = choice.choose_targets(
        time, source, birth, fitness, factors, generator(seed), offset=offset, first_targets=clique
    )
    if target.min() == choice.NOBODY:
        raise ValueError(
            f"at time {source[target.argmin()]}, fewer than m = {m} nodes have any weight: "
            "fitness times aging is zero for all the others"
        )
    return GrowingNetwork(source, target, time, birth)


def expected_in_degree(total_relevance: ArrayLike, m: float = 1, offset: float = 1.0) -> Floats:
    """Return each node's mean final in-degree, ``offset * (exp(T / Omega) - 1)``.

    ``Omega`` is fixed by the condition that these average to ``m``. The result holds if relevance
    fades over many steps, yet long before the end, and if no single node dominates.
    See chapter 5, and Medo, Cimini and Gualdi (2011).

    Parameters
    ----------
    total_relevance : array
        Each node's T. With one aging function for all nodes, its fitness will do.
    m, offset : float
        As in :func:`relevance_model`.

    Returns
    -------
    array
        One mean for each node.

    Raises
    ------
    ValueError
        If a T is negative or all are zero, or ``m`` or ``offset`` is not positive.

    Examples
    --------
    >>> expected_in_degree([0, 1, 1], m=2).round(6)
    array([0., 3., 3.])
    """
    total = weights.relative("total_relevance", total_relevance)
    offset = real_number("offset", offset, above=0)
    # With scale = 1 / Omega, the condition is sum(exp(scale * T)) = n (1 + m / offset).
    goal = np.log1p(real_number("m", m, above=0) / offset) + np.log(len(total))
    log_sum = scipy.special.logsumexp
    scale = scipy.optimize.brentq(lambda scale: log_sum(scale * total) - goal, 0, goal + 1)
    return offset * np.expm1(scale * total)
