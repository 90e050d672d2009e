"""Three ways to summarise a sample: counts, the cumulative curve, and logarithmic bins."""

import numba
import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Integers, Numbers, number_array, whole_number


def tally(x: ArrayLike) -> tuple[Floats, Integers]:
    """Return the distinct values of ``x`` in rising order, and how often each occurs.

    Examples
    --------
    >>> tally([1, 5, 1])
    (array([1., 5.]), array([2, 1]))
    """
    sample = number_array("x", x)
    if len(sample) == 0:
        raise ValueError("x is empty")
    small_counts, others = np.zeros(min(len(sample), 2**16), np.int64), np.empty(len(sample))
    n_others = _count_small(sample, small_counts, others)
    values, counts = np.unique(others[:n_others], return_counts=True)
    small = np.flatnonzero(small_counts)
    places = np.searchsorted(values, small)
    return np.insert(values, places, small), np.insert(counts, places, small_counts[small])


@numba.njit(cache=True)
def _count_small(sample: Numbers, small_counts: Integers, others: Floats) -> int:
    """Count small whole numbers, as most degrees are, so that only the others need sorting."""
    n_others = 0
    for value in sample:
        if 0 <= value < len(small_counts) and value == int(value):
            small_counts[int(value)] += 1
        else:
            others[n_others] = value
            n_others += 1
    return n_others


def ccdf(x: ArrayLike) -> tuple[Floats, Floats]:
    """Return the distinct values of ``x``, and the share of the sample at or above each.

    Examples
    --------
    >>> ccdf([1, 1, 2, 5])
    (array([1., 2., 5.]), array([1.  , 0.5 , 0.25]))
    """
    values, counts = tally(x)
    at_least = np.cumsum(counts[::-1])[::-1]
    return values, at_least / at_least[0]


def log_binned_mean(x: ArrayLike, y: ArrayLike, per_decade: int = 4) -> tuple[Floats, Floats]:
    """Average ``y`` in bins of positive ``x`` that are equally wide on a logarithmic axis.

    Returns the geometric mean of ``x`` and the mean of ``y`` in each bin that is not empty.

    Examples
    --------
    >>> log_binned_mean([1, 4, 20], [3, 5, 7], per_decade=1)
    (array([ 2., 20.]), array([4., 7.]))
    """
    x, y = number_array("x", x), number_array("y", y)
    if len(x) != len(y):
        raise ValueError(f"x and y must be equally long, not {len(x)} and {len(y)}")
    if np.any(x <= 0):
        raise ValueError(f"x must be positive, but holds {x.min()}")
    logs = np.log10(x)
    bins = np.floor(logs * whole_number("per_decade", per_decade, least=1))
    _, place, size = np.unique(bins, return_inverse=True, return_counts=True)
    return 10 ** (np.bincount(place, logs) / size), np.bincount(place, y) / size
