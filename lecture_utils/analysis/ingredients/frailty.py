"""Fitness as a random effect: what a node's links and its exposure say about it.

Fitness follows a gamma distribution, or a mixture of two, so it can be integrated out exactly.
A component has a log weight, a log mean and a ``spread``, its deviation over its mean. With the
mean m and v = spread^2, a node that wins n links in the exposure x has

    evidence       = m^n (1 + v) (1 + 2 v) ... (1 + (n - 1) v) / (1 + v m x)^(1 / v + n)
    posterior mean = m (1 + n v) / (1 + v m x)
"""

import math
from typing import NamedTuple

import numba
import numpy as np

from lecture_utils.arguments import Floats, Integers

LOG_WEIGHT, LOG_MEAN, SPREAD = range(3)  # a component's parameters
SMALLEST_VARIANCE = 1e-8  # stands for none, without a division by zero


class Frailty(NamedTuple):
    """By node: ln E[f^n exp(-f x)] for n links in the exposure x, and the posterior of f.

    The derivatives have a column for each of the components' parameters.
    """

    log_evidence: Floats
    mean: Floats
    variance: Floats
    evidence_slopes: Floats
    mean_slopes: Floats


def integrate_out(components: Floats, won: Integers, exposure: Floats) -> Frailty:
    """Take ``components`` with one row of log weight, log mean and spread for each."""
    log_weights, log_means, spreads = components.T.copy()
    weights = np.exp(log_weights - log_weights.max())
    # The logarithm of the product (1 + v) (1 + 2 v) ... and its derivative in v, for every n
    j = np.arange(won.max() + 1)[:, None]
    variances = spreads**2 + SMALLEST_VARIANCE
    factors, slopes = np.log1p(j * variances), j / (1 + j * variances)
    log_product = factors.cumsum(axis=0) - factors
    product_slope = slopes.cumsum(axis=0) - slopes
    return _posteriors(
        weights / weights.sum(), log_means, spreads, log_product, product_slope, won, exposure
    )


@numba.njit(cache=True, error_model="numpy")
def _posteriors(
    weights: Floats,
    log_means: Floats,
    spreads: Floats,
    log_product: Floats,
    product_slope: Floats,
    won: Integers,
    exposure: Floats,
) -> Frailty:
    """Go node by node. With NumPy's arrays, a whole fit takes up to half as long again."""
    means, log_weights = np.exp(log_means), np.log(weights)
    variances = spreads**2 + SMALLEST_VARIANCE
    log_evidence, mean, variance = np.zeros((3, len(won)))
    evidence_slopes, mean_slopes = np.zeros((2, len(won), 3 * len(weights)))
    log_rate, log_term, term, fitness = np.empty((4, len(weights)))  # by component
    for i in range(len(won)):
        n, x = won[i], exposure[i]
        largest = -np.inf
        for c, v in enumerate(variances):
            log_rate[c] = math.log1p(v * means[c] * x)
            log_term[c] = log_weights[c] + n * log_means[c] + log_product[n, c]
            log_term[c] -= (1 / v + n) * log_rate[c]
            fitness[c] = means[c] * (1 + n * v) / (1 + v * means[c] * x)
            largest = max(largest, log_term[c])
        # Each component counts in proportion to its weight times its evidence.
        total = 0.0
        for c in range(len(weights)):
            term[c] = 1.0 if log_term[c] == largest else math.exp(log_term[c] - largest)
            total += term[c]
            mean[i] += term[c] * fitness[c]
        mean[i] /= total
        log_evidence[i] = largest + math.log(total)

        for c, v in enumerate(variances):
            share = term[c] / total
            f = fitness[c]
            excess = f - mean[i]
            expected = means[c] * x
            variance[i] += share * (f * f * v / (1 + n * v) + excess**2)
            # The derivatives of this component's own log evidence and posterior mean
            by_mean = n - f * x
            by_spread = 2 * spreads[c] * (product_slope[n, c] + (log_rate[c] / v - f * x) / v)
            f_by_mean = f / (1 + v * expected)
            f_by_spread = 2 * spreads[c] * f * (n / (1 + n * v) - expected / (1 + v * expected))
            evidence_slopes[i, 3 * c + LOG_WEIGHT] = share - weights[c]
            evidence_slopes[i, 3 * c + LOG_MEAN] = share * by_mean
            evidence_slopes[i, 3 * c + SPREAD] = share * by_spread
            mean_slopes[i, 3 * c + LOG_WEIGHT] = share * excess
            mean_slopes[i, 3 * c + LOG_MEAN] = share * (f_by_mean + excess * by_mean)
            mean_slopes[i, 3 * c + SPREAD] = share * (f_by_spread + excess * by_spread)
    return Frailty(log_evidence, mean, variance, evidence_slopes, mean_slopes)


def pooled_spread(frailty: Frailty) -> float:
    """Return the spread of a random node's fitness, by the law of total variance."""
    variance = frailty.variance.mean() + frailty.mean.var()
    return math.sqrt(max(variance / frailty.mean.mean() ** 2 - SMALLEST_VARIANCE, 0))
