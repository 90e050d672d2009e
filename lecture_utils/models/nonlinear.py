"""Attachment with a bent kernel, as in chapter 14."""

import numba
import numpy as np

from lecture_utils.arguments import Floats, Integers, Seed, between, generator, whole_number
from lecture_utils.models import sum_tree
from lecture_utils.network import GrowingNetwork
from lecture_utils.progress import in_chunks

# numba compiles anew only when this file changes, hence the checksum of the file it calls:
# sum_tree.py 4decd91b

MAX_NODES = 30_000_000


def nonlinear_attachment(n: int, exponent: float, seed: Seed = None) -> GrowingNetwork:
    """Grow a tree in which each new node links to node i with the weight ``k_i ** exponent``.

    Here k is the whole degree, and growth starts from two linked nodes, so an exponent of 1 gives
    :func:`preferential_attachment`. The model is that of Krapivsky, Redner and Leyvraz (2000).
    See chapter 14.

    Parameters
    ----------
    n : int
        The number of nodes, from 2 to 30 million.
    exponent : float
        From 0 to 10.
    seed : int or numpy.random.Generator, optional
        Fixes the result.

    Returns
    -------
    GrowingNetwork
        Node ``i`` is born at time ``i`` (node 0 at time 1).

    Raises
    ------
    ValueError
        If ``n`` or ``exponent`` is out of range.

    Examples
    --------
    >>> int(nonlinear_attachment(1000, exponent=3, seed=1).degree().max()) > 990
    True
    """
    n = whole_number("n", n, least=2, most=MAX_NODES)
    exponent = between("exponent", exponent, 0, 10)
    uniform = generator(seed).random(n)
    tree, degree, target = sum_tree.empty(n), np.ones(n, np.int64), np.zeros(n, np.int64)
    for chunk in in_chunks(n, size=500_000, unit="node"):
        _attach(chunk.start, chunk.stop, exponent, uniform, tree, degree, target)
    nodes = np.arange(n)
    return GrowingNetwork(nodes[1:], target[1:], nodes[1:], nodes.clip(min=1))


@numba.njit(cache=True)
def _attach(
    start: int,
    stop: int,
    exponent: float,
    uniform: Floats,
    tree: Floats,
    degree: Integers,
    target: Integers,
) -> None:
    for newcomer in range(start, stop):
        if newcomer >= 2:  # the first two start out linked
            node = sum_tree.draw(tree, uniform[newcomer])
            target[newcomer] = node
            degree[node] += 1
            sum_tree.set_weight(tree, node, degree[node] ** exponent)
        sum_tree.set_weight(tree, newcomer, 1.0)
