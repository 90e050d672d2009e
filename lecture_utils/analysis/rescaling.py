"""Scores measured against those of nodes of a similar age."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Integers, Numbers, number_array, whole_number


def rescale(score: ArrayLike, birth: ArrayLike, window: int = 1000) -> Floats:
    """Return by how many standard deviations each score exceeds the mean of its window.

    A node's window holds the ``window`` nodes around it in order of birth, itself included, and
    is shifted inwards at both ends of the history. Nodes of one birth time share one window,
    which grows until it splits no birth time. If all scores in it are equal, the result is 0.

    Parameters
    ----------
    score, birth : array
        One entry for each node, in any order.
    window : int
        The number of nodes to compare with, at least 2. If there are fewer, all are used.

    Examples
    --------
    >>> rescale([100, 300, 1, 3], birth=[1950, 1950, 2000, 2000], window=2)
    array([-1.,  1., -1.,  1.])
    """
    scores, births = scores_and_births(score, birth)
    window = min(whole_number("window", window, least=2), len(scores))
    # A power of two changes no digit, and this one leaves the most room for the squares.
    largest = max(scores.max(initial=0), -float(scores.min(initial=0)))
    unit = 2.0 ** min(450 - int(np.frexp(largest)[1]), 1000)
    if _is_sorted(births):
        return _standardise(scores, unit, cohort_edges(births), window)
    (order, births), result = _sort(births), np.empty(len(scores))
    result[order] = _standardise(scores[order], unit, cohort_edges(births), window)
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


def _is_sorted(values: Numbers) -> bool:
    return bool(np.all(values[:-1] <= values[1:]))


def _sort(values: Numbers) -> tuple[Integers, Numbers]:
    """Return the order of the values, and the values in that order.

    ``sort`` is much faster than ``argsort``, so we let each value carry its place in its last bits.
    """
    keys, last_bits = values.astype(float), 2 ** len(values).bit_length() - 1
    order = keys.view(np.int64)
    order &= ~last_bits
    order |= np.arange(len(values))
    keys.sort()
    order &= last_bits
    if _is_sorted(ordered := values[order]):
        return order, ordered
    return np.argsort(values), np.sort(values)  # some values differ only in those bits


@numba.njit(cache=True, error_model="numpy")
def _standardise(scores: Numbers, unit: float, edges: Integers, window: int) -> Floats:
    """Slide the window along, without ever subtracting a value that leaves it.

    A huge value would leave rounding errors behind that swamp the small ones. So the window is
    kept in two parts. The older part has its sums stored for every possible start, and the
    younger part only grows. When the older part is used up, the whole window takes its place.
    """
    n, result = len(scores), np.empty(len(scores))
    older = np.empty((n, 2))  # sums and sums of squares, from each place up to the split
    left = right = origin = split = stop = 0
    pivot = total = squares = 0.0
    for cohort in range(len(edges) - 1):
        wanted = min(max((edges[cohort] + edges[cohort + 1] - window) // 2, 0), n - window)
        while edges[left + 1] <= wanted:
            left += 1
        while edges[right] < wanted + window:
            right += 1
        start = edges[left]
        if start >= split:
            origin, split, stop = start, edges[right], edges[right]
            # Measured from one of its own values, a window's variance suffers little cancellation.
            pivot, total, squares = unit * scores[split - 1], 0.0, 0.0
            for place in range(split - 1, start - 1, -1):
                value = unit * scores[place] - pivot
                total, squares = total + value, squares + value**2
                older[place - origin, 0], older[place - origin, 1] = total, squares
            total = squares = 0.0
        while stop < edges[right]:
            value = unit * scores[stop] - pivot
            total, squares, stop = total + value, squares + value**2, stop + 1
        size, whole = stop - start, older[start - origin, 0] + total
        spread = np.sqrt(size * (older[start - origin, 1] + squares) - whole**2)  # size times sigma
        for place in range(edges[cohort], edges[cohort + 1]):
            excess = size * (unit * scores[place] - pivot) - whole
            result[place] = excess / spread if spread > 0 else 0.0
    return result
