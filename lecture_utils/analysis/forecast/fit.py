"""Fit citation histories, and forecast them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numba
import numpy as np
import scipy
from numpy.typing import ArrayLike

from lecture_utils.analysis.forecast.histories import Citations, on_the_grid, per_paper
from lecture_utils.analysis.forecast.maximum import most_likely
from lecture_utils.analysis.forecast.posterior import (
    GAMMA_LUCK,
    POISSON_LUCK,
    Draws,
    even_quantiles,
    posterior_draws,
)
from lecture_utils.arguments import Floats, as_array, between, flag, real_number
from lecture_utils.progress import in_chunks

OFFSET = 30.0  # as Wang, Song and Barabási fix it


@dataclass(frozen=True, eq=False)
class CitationFit:
    """The fitted histories of many papers. Every result is an array with one entry per paper."""

    offset: float
    regularised: bool
    _data: Citations
    _draws: Draws

    @property
    def fitness(self) -> Floats:
        """The relative fitness, lambda. In a regularised fit, its posterior median."""
        return np.median(self._draws.fitness, axis=1).astype(float)

    @property
    def immediacy(self) -> Floats:
        """The mean mu of the logarithm of age, in the unit of the histories."""
        return self._draws.mu[self._draws.cell].mean(axis=1) + np.log(self._data.unit)

    @property
    def longevity(self) -> Floats:
        """The standard deviation sigma of the logarithm of age."""
        return self._draws.sigma[self._draws.cell].mean(axis=1)

    def select(self, papers: ArrayLike) -> "CitationFit":
        """Return the fit of some papers only, given by their places or by a mask.

        Raises a ``ValueError`` if a place is out of range, or none is given.
        """
        try:
            places = np.arange(len(self._data.counts))[as_array("papers", papers).ravel()]
        except IndexError as error:
            raise ValueError(f"papers must be places in the list of histories: {error}") from None
        if len(places) == 0:
            raise ValueError("papers selects no paper")
        fitness, cell, mu, sigma = self._draws
        draws = Draws(fitness[places], cell[places], mu, sigma)
        return CitationFit(self.offset, self.regularised, self._data.select(places), draws)

    def predict(self, age: ArrayLike) -> Floats:
        """Forecast the total citations by ``age``: one age, or one per paper, up to ``np.inf``.

        It is the median, over the plausible parameters, of the expected total; the mean over them
        can be infinite. For an age that was observed, it is the true count. A negative age raises
        a ``ValueError``.
        """
        totals = []
        for so_far, growth in self._growth(age):
            totals.append(so_far + (self.offset + so_far) * np.median(growth, axis=1))
        return np.concatenate(totals)

    def interval(self, age: ArrayLike, level: float = 0.9) -> tuple[Floats, Floats]:
        """Return the lower and upper ends of a range that holds the total with chance ``level``.

        It covers the luck still to come and, in a regularised fit, the doubt about the parameters.
        A ``level`` above 0.99, or a negative age, raises a ``ValueError``.
        """
        level = between("level", level, 0, 0.99)
        tails = [(1 - level) / 2, (1 + level) / 2]
        luck, chances = even_quantiles(GAMMA_LUCK), even_quantiles(POISSON_LUCK)
        ends = []
        for so_far, growth in self._growth(age):
            # The links to come are negative binomial: Poisson, with a gamma-distributed mean.
            counts, which = np.unique(so_far, return_inverse=True)
            gammas = scipy.special.gammaincinv(self.offset + counts[:, None], luck)
            with np.errstate(over="ignore"):
                means = gammas[which] * growth
            gains = _poisson_quantiles(means, chances, scipy.special.ndtri(chances))
            ends.append(so_far + np.quantile(gains, tails, axis=1, method="inverted_cdf"))
        low, high = np.concatenate(ends, axis=1)
        return low, high

    def _growth(self, age: ArrayLike) -> Iterator[tuple[Floats, Floats]]:
        """Yield, for batches of papers, the citations so far and each draw's relative growth."""
        data, draws = self._data, self._draws
        asked = on_the_grid(per_paper("age", age, len(data.counts)) / data.unit, data.step)
        so_far = data.count_by(asked)
        target = asked + data.lag
        for rows in in_chunks(len(so_far), size=4000, unit="paper"):
            mu, sigma = draws.mu[draws.cell[rows]], draws.sigma[draws.cell[rows]]
            with np.errstate(divide="ignore", over="ignore"):
                now = scipy.special.ndtr((np.log(data.end[rows, None]) - mu) / sigma)
                then = scipy.special.ndtr((np.log(target[rows, None]) - mu) / sigma)
                growth = np.expm1(draws.fitness[rows] * (then - now).clip(min=0)).clip(max=1e300)
            yield so_far[rows], growth

    def __repr__(self) -> str:
        method = "regularised" if self.regularised else "plain maximum likelihood"
        return f"CitationFit({len(self._data.counts):,} papers, {method})"


@numba.njit(cache=True)
def _poisson_quantiles(means: Floats, chances: Floats, z_scores: Floats) -> Floats:
    """Return a quantile for each mean. SciPy's function for this is a hundred times slower."""
    counts = np.empty_like(means)
    for row, column in np.ndindex(means.shape):
        mean = min(float(means[row, column]), 1e300)
        if mean < 10:  # add up the probabilities until they reach the chance
            count = 0.0
            total = term = math.exp(-mean)
            while total < chances[column]:
                count += 1
                term *= mean / count
                total += term
        else:  # the normal approximation, with Cornish and Fisher's correction for skew
            z = float(z_scores[column])
            count = np.rint(mean + z * math.sqrt(mean) + (z * z - 1) / 6)
        counts[row, column] = count
    return counts


def fit_citations(
    histories: Sequence[ArrayLike],
    observed_until: ArrayLike,
    regularise: bool = True,
    offset: float = OFFSET,
    resolution: float | None = None,
) -> CitationFit:
    r"""Fit the model of Wang, Song and Barabási to the citation histories of many papers.

    A paper of fitness lambda, immediacy mu and longevity sigma expects, by the age a,

    .. math:: k(a) = C \left[ e^{\lambda \Phi((\ln a - \mu) / \sigma)} - 1 \right]

    citations, where Phi is the standard normal distribution function. See Wang et al. (2013),
    Shen et al. (2014) for the prior on fitness, and chapter 8.

    Parameters
    ----------
    histories : list of arrays
        For each paper, its ages when it was cited, in any unit. At most a million papers.
    observed_until : float or array
        The age up to which the papers were watched, or each paper's own. Older papers with
        longer histories improve the forecasts for the young ones.
    regularise : bool
        By default, a prior is learned from all the papers. ``False`` gives plain maximum
        likelihood, whose forecasts can be absurd.
    offset : float
        The constant C that is added to the citation count.
    resolution : float, optional
        The step to which ages were rounded down, such as a year. By default, ages that tie or are
        zero count as rounded, to the smallest gap between them. If any citation is dated
        ``observed_until`` itself, each age given or asked for includes its whole step.

    Returns
    -------
    CitationFit
        Each paper's parameters, with methods that forecast.

    Raises
    ------
    ValueError
        If there is no paper, or an age is negative or beyond ``observed_until``.

    Examples
    --------
    >>> fit = fit_citations([[0, 1, 1, 2, 2, 2, 3], [2], []], observed_until=3)
    >>> fit.predict(3)
    array([7., 1., 0.])
    >>> bool(np.all(fit.predict(10) > fit.predict(3)))
    True
    """
    data = Citations.of(histories, observed_until, resolution)
    offset = real_number("offset", offset, above=0)
    regularise = flag("regularise", regularise)
    draws = posterior_draws(data, offset) if regularise else most_likely(data, offset)
    return CitationFit(offset, regularise, data, draws)
