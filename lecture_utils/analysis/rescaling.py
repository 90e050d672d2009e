"""Scores measured against those of nodes of a similar age."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Integers, Numbers, number_array, whole_number


def rescale(score: ArrayLike, birth: ArrayLike, window: int = 1000) -> Floats:
    r"""Return by how many standard deviations each score exceeds the mean of its window.

    .. math:: R_i = (p_i - \mu_i) / \sigma_i

    A node's window holds the ``window`` nodes around it in order of birth, itself included, and
    is shifted inwards at both ends of the history. Nodes of one birth time share one window,
    which grows until it splits no birth time. If all scores in it are equal, the result is 0.
    See Mariani et al. (2016), and chapter 10.

    Parameters
    ----------
    score, birth : array
        One entry for each node, in any order.
    window : int
        The number of nodes to compare with, at least 2. If there are fewer, all are used.

    Returns
    -------
    array
        The rescaled scores, in the order given.

    Raises
    ------
    ValueError
        If the arrays differ in length, or hold anything but finite numbers.

    Examples
    --------
    >>> rescale([100, 300, 1, 3], birth=[1950, 1950, 2000, 2000], window=2)
    array([-1.,  1., -1.,  1.])
    """
    scores, births = scores_and_births(score, birth)
    window = min(whole_number("window", window, least=2), len(scores))
    # The squares must neither overflow nor vanish. So we bring the largest score to 2^450, where
    # a float's range ends at 2^1024. Scaling by a power of two changes no digit.
    _, exponent = np.frexp(np.abs(scores).max(initial=0))
    scores = scores * 2.0 ** min(450 - int(exponent), 1000)
    if np.all(births[:-1] <= births[1:]):  # the usual case, in which sorting would take most time
        return _standardise(scores, cohort_edges(births), window)
    order = np.argsort(births)
    result = np.empty(len(scores))
    result[order] = _standardise(scores[order], cohort_edges(births[order]), window)
    return result


def scores_and_births(score: ArrayLike, birth: ArrayLike) -> tuple[Numbers, Numbers]:
    """Return both as arrays of finite numbers, with one entry for each node."""
    scores, births = number_array("score", score), number_array("birth", birth)
    if len(scores) != len(births):
        raise ValueError(f"score has {len(scores)} entries, but birth has {len(births)}")
    return scores, births


def cohort_edges(sorted_births: Numbers) -> Integers:
    """Return where each run of equal birth times starts, and where the last one stops."""
    is_edge = np.ones(len(sorted_births) + 1, bool)
    is_edge[1:-1] = sorted_births[1:] != sorted_births[:-1]
    return np.flatnonzero(is_edge)


@numba.njit(cache=True, error_model="numpy")
def _standardise(scores: Floats, edges: Integers, window: int) -> Floats:
    """Slide the window along, without ever subtracting a value that leaves it.

    A huge value would leave rounding errors behind that swamp the small ones. So the window is
    split in two. The older part has its sums stored for every possible start, and the younger
    part only grows. When the older part is used up, the whole window takes its place.
    """
    result = np.empty(len(scores))
    older = np.empty((len(scores) + 1, 2))
    left = right = 0  # the window runs from edges[left] to edges[right]
    split = stop = 0
    for cohort in range(len(edges) - 1):
        centred = (edges[cohort] + edges[cohort + 1] - window) // 2
        wanted = min(max(centred, 0), len(scores) - window)
        while edges[left + 1] <= wanted:
            left += 1
        while edges[right] < wanted + window:
            right += 1
        start = edges[left]

        if start >= split:
            split = stop = edges[right]
            # Measured from one of its own values, a window's variance suffers little cancellation.
            pivot = scores[split - 1]
            _sum_backwards(scores[start:split], pivot, older)
            younger_sum = younger_squares = 0.0
        while stop < edges[right]:
            younger_sum += scores[stop] - pivot
            younger_squares += (scores[stop] - pivot) ** 2
            stop += 1

        size = stop - start
        total = older[split - start, 0] + younger_sum
        squares = older[split - start, 1] + younger_squares
        spread = np.sqrt(size * squares - total**2)  # size times sigma
        for node in range(edges[cohort], edges[cohort + 1]):
            excess = size * (scores[node] - pivot) - total
            result[node] = excess / spread if spread > 0 else 0.0
    return result


@numba.njit(cache=True)
def _sum_backwards(scores: Floats, pivot: float, sums: Floats) -> None:
    """Put into row n of ``sums`` the sum of the last n deviations, and that of their squares."""
    total = squares = 0.0
    for n in range(1, len(scores) + 1):
        total += scores[-n] - pivot
        squares += (scores[-n] - pivot) ** 2
        sums[n, 0] = total
        sums[n, 1] = squares
