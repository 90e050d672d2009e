"""Preferential attachment: the model of chapters 1 and 2, and its exact solution."""

from functools import lru_cache

import numba
import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_utils.arguments import (
    Floats,
    Integers,
    Seed,
    floats,
    generator,
    real_number,
    require_size,
    whole_number,
)
from lecture_utils.network import GrowingNetwork
from lecture_utils.progress import in_chunks

MAX_LINKS = 200_000_000  # up to 5 GB


def preferential_attachment(
    n: int,
    m: int = 1,
    offset: float = 0.0,
    initial: int | GrowingNetwork | None = None,
    seed: Seed = None,
) -> GrowingNetwork:
    """Grow a network in which a node attracts links in proportion to its degree plus ``offset``.

    Node ``i`` is born at time ``i`` (node 0 at time 1, beside node 1) and links to ``m``
    different older nodes. It picks a node of degree k with the probability::

        (k + offset) / sum over all nodes of (k + offset)

    The model is that of Barabási and Albert (1999), with the offset of Price (1976).
    See chapters 1 and 2.

    Parameters
    ----------
    n : int
        The number of nodes in all, the initial ones included. At most 200 million links.
    m : int
        The links that each new node makes.
    offset : float
        The constant C added to every degree; greater than ``-m``.
    initial : int or GrowingNetwork, optional
        The network to start from, or the size of a clique (nodes that are all linked to each
        other). By default a clique of ``m + 1``. Only its links are kept: its nodes are dated
        by their numbers like all others, and each link by its younger end.
    seed : int or numpy.random.Generator, optional
        With the same seed, a larger ``n`` continues the same history.

    Returns
    -------
    GrowingNetwork
        Without loops or repeated links.

    Raises
    ------
    ValueError
        If an argument is out of range, or too few initial nodes have any weight.

    Examples
    --------
    >>> preferential_attachment(1000, m=2, seed=1)
    GrowingNetwork(1,000 nodes, 1,997 links, times 1 to 999)
    """
    m = whole_number("m", m, least=1)
    offset = real_number("offset", offset, above=-m)
    if isinstance(initial, GrowingNetwork):
        n_initial, initial_links = initial.n_nodes, initial.n_links
    else:
        n_initial = whole_number("initial", m + 1 if initial is None else initial, least=2)
        initial_links = n_initial * (n_initial - 1) // 2
    n = whole_number("n", n, least=n_initial)
    n_links = initial_links + m * (n - n_initial)
    require_size(n_links, "links", MAX_LINKS)
    start = initial if isinstance(initial, GrowingNetwork) else _clique(n_initial)
    initial_weights = start.degree().astype(float) + offset
    if np.count_nonzero(initial_weights) < m or initial_weights.min() < 0:
        raise ValueError(
            f"in the initial network, degree + offset must be positive for at least m = {m} "
            f"nodes and negative for none, but the smallest are {np.sort(initial_weights)[:5]}"
        )

    source, target = np.empty(n_links, np.int64), np.empty(n_links, np.int64)
    source[:initial_links], target[:initial_links] = start.source, start.target
    new_source, new_target = source[initial_links:], target[initial_links:]
    initial_sums, rng = np.cumsum(initial_weights), generator(seed)
    for chunk in in_chunks(n - n_initial, size=1 + 100_000 // m, unit="node"):
        _attach(chunk.start, chunk.stop, new_source, new_target, initial_sums, m, offset, rng)

    # While links point to older nodes, a link's time is its source, and one array serves both.
    backward = (start.source > start.target).all()
    time = source if backward else np.maximum(source, target).clip(min=1)
    birth = np.arange(n)
    birth[0] = 1
    for array in (source, target, time, birth):
        array.flags.writeable = False  # spares GrowingNetwork a copy
    return GrowingNetwork(source, target, time, birth)


@lru_cache(maxsize=1)  # experiments grow thousands of small networks from one start
def _clique(size: int) -> GrowingNetwork:
    younger, older = np.tril_indices(size, k=-1)
    return GrowingNetwork(younger, older, time=younger, birth=np.arange(size))


@numba.njit(cache=True, error_model="numpy")
def _attach(
    start: int,
    stop: int,
    source: Integers,
    target: Integers,
    initial_sums: Floats,
    m: int,
    offset: float,
    rng: np.random.Generator,
) -> None:
    """Fill in the links of the added nodes from number ``start`` to ``stop``.

    A node's weight is what it was born with, plus one for each link that it has received since.
    So all weights laid end to end make three stretches: the links received, the birth weights of
    the added nodes (all equal), and those of the initial nodes. One draw picks a point on them.
    """
    n_initial = len(initial_sums)
    nodes_per_weight = 1 / (m + offset)
    for n_added in range(start, stop):
        n_links, added_weight = n_added * m, n_added * (m + offset)
        newcomer, link = n_initial + n_added, n_links
        while link < n_links + m:
            point = rng.random() * (n_links + added_weight + initial_sums[-1])
            if point < n_links:
                node = target[int(point)]
            elif point < n_links + added_weight:
                node = n_initial + min(int((point - n_links) * nodes_per_weight), n_added - 1)
            else:
                node = np.searchsorted(initial_sums[:-1], point - n_links - added_weight, "right")
            for earlier in range(n_links, link):
                if target[earlier] == node:
                    break  # a repeat, so draw again
            else:
                source[link], target[link] = newcomer, node
                link += 1


def attachment_ccdf(k: ArrayLike, m: int = 1, offset: float = 0.0) -> Floats:
    """Return the exact share of nodes with degree ``k`` or more in an infinitely large network.

    With Euler's beta function B, and C the offset of :func:`preferential_attachment`, it is::

        B(k + C, 2 + C / m) / B(m + C, 2 + C / m)

    from k = m on. See chapter 1, and Price (1976).

    Returns
    -------
    array
        One share for each ``k``.

    Raises
    ------
    ValueError
        Unless ``k`` is finite, ``m`` is whole and positive, and ``offset`` is above ``-m``.

    Examples
    --------
    >>> attachment_ccdf([1, 2, 3]).round(3)  # 2 / [k (k + 1)]
    array([1.   , 0.333, 0.167])
    """
    m = whole_number("m", m, least=1)
    offset = real_number("offset", offset, above=-m)
    degree = np.maximum(np.ceil(floats("k", k)), float(m))
    decay = 2 + offset / m
    log_beta = scipy.special.betaln
    return np.exp(log_beta(degree + offset, decay) - log_beta(m + offset, decay))


def attachment_pmf(k: ArrayLike, m: int = 1, offset: float = 0.0) -> Floats:
    """Return the exact share of nodes with degree ``k`` in an infinitely large network.

    It is ``attachment_ccdf(k) - attachment_ccdf(k + 1)``, whose tail falls as
    ``k ** -(3 + offset / m)``. See chapter 1, and Price (1976).

    Returns
    -------
    array
        One share for each ``k``.

    Raises
    ------
    ValueError
        Unless ``k`` is finite, ``m`` is whole and positive, and ``offset`` is above ``-m``.

    Examples
    --------
    >>> attachment_pmf([1, 2, 3]).round(3)  # 4 / [k (k + 1) (k + 2)]
    array([0.667, 0.167, 0.067])
    """
    at_least = attachment_ccdf(k, m, offset)
    degree = np.maximum(np.ceil(k), m)
    decay = 2 + offset / m
    return at_least * decay / (degree + offset + decay) * (degree == k)


def attachment_mean_degree(birth: ArrayLike, t: ArrayLike) -> Floats:
    """Return the exact mean degree at time ``t`` of a node born at time ``birth``.

    This is for the basic model: ``m = 1``, no offset, and two initial nodes. The mean is::

        Gamma(t + 1/2) Gamma(birth) / [Gamma(t) Gamma(birth + 1/2)]

    which is close to the ``sqrt(t / birth)`` of Barabási and Albert (1999). See chapter 2.

    Returns
    -------
    array
        One mean for each pair of ``birth`` and ``t``.

    Raises
    ------
    ValueError
        Unless ``1 <= birth <= t``.

    Examples
    --------
    >>> float(attachment_mean_degree(1, 1000).round(1))  # the continuum gives 31.6
    35.7
    """
    birth, t = floats("birth", birth), floats("t", t)
    if not np.all((birth >= 1) & (birth <= t)):
        raise ValueError(f"birth must lie between 1 and t, but birth = {birth} and t = {t}")
    return scipy.special.poch(t, 0.5) / scipy.special.poch(birth, 0.5)
