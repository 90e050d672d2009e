"""The upper tail of the binomial distribution, on a logarithmic scale."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, floats

MAX_ATTEMPTS = 10**9
FAR_TAIL = 1e-200  # from here on we work with logarithms, well before a float underflows


def surprisal(k: ArrayLike, d: ArrayLike, p: ArrayLike) -> Any:
    r"""Return minus the natural logarithm of the chance of ``d`` or more successes in ``k`` tries.

    .. math:: S = -\ln \sum_{n=d}^{k} \binom{k}{n} p^n (1 - p)^{k - n}

    See Medo et al. (2016), and chapter 11.

    The relative error is below 1e-9 for ``k`` up to ten million, however small the chance.
    Only the impossible, a success at ``p = 0``, has an infinite surprisal.

    Parameters
    ----------
    k, d : int or array of int
        The links and the discoveries, with ``0 <= d <= k <= 1e9``.
    p : float or array of float
        The chance that one link is a discovery. All three broadcast against each other.

    Returns
    -------
    float or array
        The surprisal, in the shape of the arguments.

    Raises
    ------
    ValueError
        If a count is not whole, or a value is out of range.

    Examples
    --------
    >>> surprisal([188, 2000], [59, 1500], 0.006086).round(1)
    array([ 187.6, 6534.9])
    """
    k, d, p = np.broadcast_arrays(floats("k", k), floats("d", d), floats("p", p))
    for name, values, wrong, allowed in [
        ("k", k, (k < 0) | (k > MAX_ATTEMPTS) | (k % 1 != 0), "a whole number from 0 to 1e9"),
        ("d", d, (d < 0) | (d > k) | (d % 1 != 0), "a whole number from 0 to k"),
        ("p", p, (p < 0) | (p > 1), "from 0 to 1"),
    ]:
        if wrong.any():
            raise ValueError(f"{name} must be {allowed}, not {values[wrong][0]:.12g}")

    result = np.where((d > 0) & (p == 0), np.inf, 0.0)
    uncertain = (d > 0) & (p > 0) & (p < 1)
    result[uncertain] = -_log_tail(k[uncertain], d[uncertain], p[uncertain])
    return result[()]


def _log_tail(k: Floats, d: Floats, p: Floats) -> Floats:
    # The binomial tail is an incomplete beta function.
    tail = scipy.special.betainc(d, k - d + 1, p)
    result = np.log(tail.clip(min=FAR_TAIL))
    likely, far = tail > 0.99, tail < FAR_TAIL
    # Next to 1 a float has few digits to spare, so take the chance of the opposite.
    result[likely] = np.log1p(-scipy.special.betaincc(d[likely], (k - d + 1)[likely], p[likely]))
    result[far] = _log_far_tail(k[far], d[far], p[far])
    return result


def _log_far_tail(k: Floats, d: Floats, p: Floats) -> Floats:
    """Take the first term out of the sum. Each later term is a fraction of the one before."""
    log_first = d * np.log(p) + (k - d) * np.log1p(-p)
    log_first -= np.log1p(k) + scipy.special.betaln(d + 1, k - d + 1)
    term, total = np.ones(len(k)), np.ones(len(k))
    n = d.copy()
    going = np.arange(len(k))  # the sums whose terms still matter
    while len(going):
        term[going] *= (k[going] - n[going]) / (n[going] + 1) * p[going] / (1 - p[going])
        total[going] += term[going]
        n[going] += 1
        going = going[term[going] > 1e-14]
    return log_first + np.log(total)
