"""The alternatives to a power law, fitted to the same tail and compared with it by likelihood.

In terms of y = ln(x / x_min), each has the log-density ``tilt * y - rates @ features(y)``, up to a
constant. The log-likelihood is then concave in the rates, and Newton's method fits them all. For
discrete data the same formula is taken at the whole numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from lecture_utils.arguments import Floats, Integers, one_of

GAUSS_NODES, GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(8)
TERMS_SUMMED = 1000  # beyond these, a sum over whole numbers is taken as an integral


@dataclass(frozen=True)
class Comparison:
    """A power law against one alternative, on the same tail.

    The test is that of Vuong (1989). See chapter 3.

    Attributes
    ----------
    alternative : str
        Its name.
    ratio : float
        Positive favours the power law. As in Clauset, Shalizi and Newman's tables, this is
        ``log_ratio`` in units of its standard error, but for the cutoff ``log_ratio`` itself.
    p : float
        The chance of a ratio this far from zero if neither law were better. Trust the sign of
        ``ratio`` only if ``p`` is small.
    log_ratio : float
        The power law's log-likelihood minus the alternative's.
    parameters : dict
        The alternative's best parameters. Empty if its best version is the power law itself,
        which all but the exponential contain as a limit; ``ratio`` is then 0 and ``p`` is 1.
    """

    alternative: str
    ratio: float
    p: float
    log_ratio: float
    parameters: dict[str, float]

    def __repr__(self) -> str:
        winner = "the power law" if self.ratio > 0 else f"the {self.alternative}"
        verdict = f"favours {winner}" if self.p < 0.1 else "undecided"
        return f"Comparison({self.alternative}: ratio={self.ratio:.3g}, p={self.p:.2g}, {verdict})"


class Fitted(NamedTuple):
    """A law's rates, and the log-density that it gives to each distinct value."""

    rates: Floats
    log_density: Floats


class TailLikelihood:
    """A tail, with a grid of y on which any alternative's density can be normalised."""

    def __init__(self, y: Floats, counts: Integers, alpha: float, xmin: float, discrete: bool):
        self.y, self.alpha, self.xmin = y, alpha, xmin
        self.shares = counts / counts.sum()
        self.mean = float(self.shares @ y)
        self.spread = float(np.sqrt(self.shares @ (y - self.mean) ** 2))

        start = np.log1p((TERMS_SUMMED - 0.5) / xmin) if discrete else 0.0
        # We integrate by Gauss-Legendre quadrature. Its panels are narrow where a density can
        # change fast: at the start and around the data.
        steps = self.spread * 2.0 ** np.arange(-8, 1 + np.log2(60 * self.mean / self.spread))
        through_data = np.linspace(y[0], y[-1], 16 + int(2 * y[-1]))
        edges = np.concatenate(([start], start + steps, y[0] - steps, through_data, y[-1] + steps))
        edges = np.unique(edges[edges >= start])
        half_width = np.diff(edges)[:, None] / 2
        self.grid = (edges[:-1, None] + half_width * (1 + GAUSS_NODES)).ravel()
        self.log_weights = np.log(half_width * GAUSS_WEIGHTS).ravel()
        if discrete:
            whole = np.log1p(np.arange(TERMS_SUMMED) / xmin)
            self.grid = np.concatenate((whole, self.grid))
            self.log_weights = np.concatenate((-whole - np.log(xmin), self.log_weights))

    def scaled_x(self, y: Floats, power: float = 1.0) -> Floats:
        """Return ``(x ** power - top ** power) / top ** power``; ``top`` is the largest value."""
        return np.expm1(np.minimum(power * (y - self.y[-1]), 100))

    def fit(
        self, features: Callable[[Floats], list[Floats]], guess: list[float], tilt: float = 0.0
    ) -> Fitted:
        """Maximise the likelihood of the log-density ``tilt * y - rates @ features(y)``."""
        on_data = np.array(features(self.y))
        observed = on_data @ self.shares
        on_grid = np.array(features(self.grid)) - observed[:, None]
        base = tilt * self.grid + self.log_weights

        rates = _newton(np.array(guess), base, on_grid)
        log_norm, _ = _normalise(base - rates @ on_grid)
        return Fitted(rates, tilt * self.y - rates @ (on_data - observed[:, None]) - log_norm)


def _normalise(exponents: Floats) -> tuple[float, Floats]:
    """Return the log of the sum of ``exp(exponents)``, and each term's share of it."""
    largest = exponents.max()
    terms = np.exp(exponents - largest)
    return largest + np.log(terms.sum()), terms / terms.sum()


def _newton(rates: Floats, base: Floats, features: Floats) -> Floats:
    """Return the rates of greatest likelihood, by Newton's method from a first guess.

    With the features centred on the data, the cost to minimise is the log of the norm. Its
    gradient is minus the features' mean under the law, and its Hessian is their covariance.
    SciPy's trust-region method depends on their scale, and stops short on a very narrow tail.
    """
    cost, shares = _normalise(base - rates @ features)
    for _ in range(200):
        mean = features @ shares
        centred = features - mean[:, None]
        hessian = (centred * shares) @ centred.T
        scale = np.sqrt(hessian.diagonal())  # the features may differ in size by many decades
        step = np.linalg.lstsq(hessian / np.outer(scale, scale), mean / scale)[0] / scale
        gain = mean @ step
        while gain > 1e-15:  # halve the step until it yields a fair part of what it promises
            new_cost, shares = _normalise(base - (rates + step) @ features)
            if new_cost <= cost - gain / 4:
                break
            step, gain = step / 2, gain / 2
        else:
            return rates
        rates, cost = rates + step, new_cost
    raise RuntimeError("the fit of the alternative distribution did not converge")


Alternative = tuple[Floats, dict[str, float]]


def _exponential(tail: TailLikelihood) -> Alternative:
    rate, log_density = _stretched_by(tail, 1.0)
    return log_density, {"rate": rate}


def _stretched_by(tail: TailLikelihood, beta: float) -> tuple[float, Floats]:
    """Fit the density x ** (beta - 1) exp(-rate x ** beta) for a given beta."""
    above_xmin = np.exp(beta * (tail.y - tail.y[-1])) * -np.expm1(-beta * tail.y)
    guess = 1 / (tail.shares @ above_xmin)  # exact for continuous data
    rates, log_density = tail.fit(lambda y: [tail.scaled_x(y, beta)], [guess], tilt=beta)
    with np.errstate(over="ignore"):
        return float(rates[0] * np.exp(-beta * (tail.y[-1] + np.log(tail.xmin)))), log_density


def _stretched(tail: TailLikelihood) -> Alternative:
    def cost(width: float) -> float:
        return -float(tail.shares @ _stretched_by(tail, width / tail.spread)[1])

    # The logarithm of a stretched exponential has a spread of at most 1.3 / beta.
    beta = scipy.optimize.minimize_scalar(cost, bounds=(0, 4), method="bounded").x / tail.spread
    rate, log_density = _stretched_by(tail, beta)
    return log_density, {"beta": float(beta), "rate": rate}


def _lognormal(tail: TailLikelihood) -> Alternative:
    guess = [0, 0.5 / tail.spread**2]
    (slope, curvature), log_density = tail.fit(lambda y: [y, (y - tail.mean) ** 2], guess)
    if curvature <= 0:
        return log_density, {}
    mu = np.log(tail.xmin) + tail.mean - slope / (2 * curvature)
    return log_density, {"mu": float(mu), "sigma": float(np.sqrt(0.5 / curvature))}


def _cutoff(tail: TailLikelihood) -> Alternative:
    (slope, rate), log_density = tail.fit(lambda y: [y, tail.scaled_x(y)], [tail.alpha - 1, 1.0])
    if rate <= 0:
        return log_density, {}
    return log_density, {
        "alpha": float(slope + 1),
        "rate": float(rate * np.exp(-tail.y[-1]) / tail.xmin),
    }


ALTERNATIVES = {
    "lognormal": _lognormal,
    "exponential": _exponential,
    "stretched": _stretched,
    "cutoff": _cutoff,
}


def compare_with(alternative: str, tail: TailLikelihood, n_tail: int) -> Comparison:
    """Fit the law called ``alternative`` to a tail of ``n_tail`` values, and test the ratio."""
    one_of("alternative", alternative, ALTERNATIVES)
    log_density, parameters = ALTERNATIVES[alternative](tail)
    power_law = tail.fit(lambda y: [y], [tail.alpha - 1])
    differences = power_law.log_density - log_density
    mean = float(tail.shares @ differences)
    if alternative != "exponential" and (mean > -1e-12 or not parameters):
        return Comparison(alternative, ratio=0.0, p=1.0, log_ratio=0.0, parameters={})
    log_ratio = n_tail * mean
    if alternative == "cutoff":  # it contains the power law, so twice the gain is chi-squared
        ratio, p = log_ratio, scipy.special.chdtrc(1, -2 * log_ratio)
    else:
        variance = float(tail.shares @ (differences - mean) ** 2)
        ratio = log_ratio / np.sqrt(n_tail * variance)
        p = scipy.special.erfc(abs(ratio) / np.sqrt(2))
    return Comparison(alternative, float(ratio), float(p), log_ratio, parameters)
