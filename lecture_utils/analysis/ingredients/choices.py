"""The log-likelihood of the links, for given weights of degree, of age and of each node.

A node wins links at the rate ``level * weight``. Each round has a level of its own, which is set
to its best value. That leaves the likelihood of chapter 6, to which each link adds two terms.

- **No target twice.** A node that a source would take mu times is taken with the chance
  1 - exp(-mu), where a Poisson process says mu exp(-mu).
- **Unknown order.** A link raises its target's rate by some a for the rest of the round. Its time
  in the round is unknown, and the mean of exp(-a t) exceeds exp(-a / 2) by sinh(a / 2) / (a / 2).
"""

import math
from typing import NamedTuple

import numba
import numpy as np

from lecture_utils.analysis.ingredients.exposure import Links
from lecture_utils.analysis.ingredients.segments import Segments
from lecture_utils.arguments import Floats, Integers

LOST_IN_ROUNDING = 1e-10  # a running sum that has fallen this far is mostly error
compiled = numba.njit(cache=True, error_model="numpy", fastmath={"arcp", "contract"})


class Factors(NamedTuple):
    """One number for each degree, each bin of age and each node."""

    degree: Floats
    age_bin: Floats
    node: Floats


@compiled
def choice_loglik(
    segments: Segments, links: Links, first_link: Integers, weights: Factors, expected: Factors
) -> float:
    """Return ln L without its sum of ln(weight) over the links. Fill in the links ``expected``.

    The derivative of ln L in the logarithm of any weight is its links won less those expected.
    Weights so far apart that rounding errors would decide give NaN.
    """
    by_segment, totals = _weigh(segments, weights, n_rounds=len(first_link) - 1)
    mu, a = _mu_and_a(links, weights)
    loglik = largest = 0.0
    levels = np.empty(len(totals))
    for now, total in enumerate(totals):
        largest = max(largest, total)
        if not total > LOST_IN_ROUNDING * largest:
            return np.nan
        first, last = first_link[now], first_link[now + 1]
        levels[now] = level = _best_level(mu, a, links.batch, first, last, total)
        loglik += (last - first) * (math.log(level) + 1) - level * total
        for link in range(first, last):
            mu[link] *= level
            a[link] *= level

    loglik += _two_terms(links, mu, a, weights, expected)
    _add_expected(segments, by_segment, levels, expected)
    # At the best levels, as many links are expected as were made.
    return loglik if abs(expected.node.sum() / len(links.node) - 1) < 1e-3 else np.nan


@compiled
def _weigh(segments: Segments, weights: Factors, n_rounds: int) -> tuple[Floats, Floats]:
    """Return each segment's weight, and each round's sum, which changes only at their ends."""
    node, degree, age_bin, start, stop, open_share = segments
    of_degree, of_age, of_node = weights
    weight, change = np.empty(len(node)), np.zeros(n_rounds + 1)
    for s in range(len(node)):
        weight[s] = of_degree[degree[s]] * of_age[age_bin[s]] * of_node[node[s]] * open_share[s]
        change[start[s]] += weight[s]
        change[stop[s]] -= weight[s]
    return weight, np.cumsum(change[:-1])


@compiled
def _add_expected(segments: Segments, weight: Floats, levels: Floats, expected: Factors) -> None:
    """A segment expects its weight times the sum of its rounds' levels."""
    node, degree, age_bin, start, stop, _ = segments
    by_degree, by_age, by_node = expected
    so_far = np.zeros(len(levels) + 1)
    for now, level in enumerate(levels):
        so_far[now + 1] = so_far[now] + level
    for s in range(len(node)):
        amount = weight[s] * (so_far[stop[s]] - so_far[start[s]])
        by_degree[degree[s]] += amount
        by_age[age_bin[s]] += amount
        by_node[node[s]] += amount


@compiled
def _two_terms(links: Links, mu: Floats, a: Floats, weights: Factors, expected: Factors) -> float:
    """Add up the two terms of all links, and take their slopes from the links ``expected``."""
    node, degree, age_bin, batch, _, _, middle_degree = links
    by_degree, by_age, by_node = expected
    of_degree, total = weights.degree, 0.0
    for link, k in enumerate(middle_degree):
        slope = 0.0  # in the logarithm of the target's weight
        if mu[link]:
            total += _no_repeat(mu[link], batch[link])
            slope = _no_repeat_slope(mu[link], batch[link])
            by_degree[degree[link]] -= slope
        if a[link]:
            total += _any_order(a[link])
            by_a = _any_order_slope(a[link])
            by_next = by_a * of_degree[k + 1] / (of_degree[k + 1] - of_degree[k])
            by_degree[k + 1] -= by_next
            by_degree[k] += by_next - by_a
            slope += by_a
        by_age[age_bin[link]] -= slope
        by_node[node[link]] -= slope
    return total


@compiled
def _mu_and_a(links: Links, weights: Factors) -> tuple[Floats, Floats]:
    """Return each link's mu and a, at a level of 1."""
    mu, a = np.empty(len(links.node)), np.zeros(len(links.node))
    for link, k in enumerate(links.middle_degree):
        own = weights.age_bin[links.age_bin[link]] * weights.node[links.node[link]]
        mu[link] = own * weights.degree[links.degree[link]] * links.share[link]
        if links.doubt[link]:
            a[link] = own * (weights.degree[k + 1] - weights.degree[k]) * links.doubt[link]
    return mu, a


@compiled
def _best_level(mu: Floats, a: Floats, batch: Floats, first: int, last: int, total: float) -> float:
    """Solve level * total = links + the slopes of the two terms, by the secant method.

    This runs for every round of every evaluation, in compiled code, which cannot call SciPy.
    """
    level = (last - first) / total
    earlier, earlier_gap = 0.0, float(last - first)
    for _ in range(30):
        gap = last - first - level * total
        for link in range(first, last):
            gap += _no_repeat_slope(level * mu[link], batch[link]) if mu[link] else 0.0
            gap += _any_order_slope(level * a[link])
        if gap <= 0 or gap >= earlier_gap:
            break
        step = gap * (level - earlier) / (earlier_gap - gap)
        earlier, earlier_gap = level, gap
        level += step
        if step < 1e-4 * level:  # what is left is then far smaller still
            break
    return level


@compiled
def _no_repeat(mu: float, batch: float) -> float:
    """Return ln(1 - exp(-mu)) less the Poisson term ln(mu) - mu.

    A source's first link is free of the limit, which the last term allows for. Here and below,
    a small argument takes the Taylor series, which loses no digits.
    """
    exact = mu / 2 + mu**2 / 24 if mu < 0.05 else mu + math.log(-math.expm1(-mu) / mu)
    return exact - mu / (1 + mu) / (2 * batch)


@compiled
def _no_repeat_slope(mu: float, batch: float) -> float:
    """Return its derivative in ln(mu)."""
    exact = mu / 2 + mu**2 / 12 if mu < 0.05 else mu - 1 + mu / math.expm1(mu)
    return exact - mu / (1 + mu) ** 2 / (2 * batch)


@compiled
def _any_order(a: float) -> float:
    """Return ln(sinh(a / 2) / (a / 2))."""
    a = abs(a)
    return a**2 / 24 if a < 0.05 else a / 2 + math.log(-math.expm1(-a) / a)


@compiled
def _any_order_slope(a: float) -> float:
    """Return its derivative in ln(a)."""
    a = abs(a)
    return a**2 / 12 if a < 0.05 else a / 2 - 1 + a / math.expm1(a)
