"""Fit a power law to the tail of a sample, and ask how far to trust it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lecture_utils.analysis.distributions import tally
from lecture_utils.analysis.power_law import resampling
from lecture_utils.analysis.power_law.alternatives import Comparison, TailLikelihood, compare_with
from lecture_utils.analysis.power_law.scan import Sample, fit_tail, scaled_zeta
from lecture_utils.arguments import Floats, Seed, flag, floats, real_number, whole_number


@dataclass(frozen=True, eq=False)
class PowerLawFit:
    """A power law ``x ** -alpha`` fitted to the values from ``xmin`` on.

    Attributes
    ----------
    alpha : float
        The exponent.
    xmin : float
        Where the tail begins.
    ks : float
        The two-sided Kolmogorov-Smirnov distance between the tail and the law.
    n_tail : int
        The number of values in the tail.
    n : int
        The number of positive values.
    n_zeros : int
        The number of zeros, which were left out.
    discrete : bool
        Whether the law lives on the whole numbers.
    """

    alpha: float
    xmin: float
    ks: float
    n_tail: int
    n: int
    n_zeros: int
    discrete: bool
    _body: Sample
    _tail: Sample
    _given_log_xmin: float | None

    def ccdf(self, x: ArrayLike) -> Floats:
        """Return the fitted share of the tail that lies at ``x`` or above.

        It is ``(x / xmin) ** (1 - alpha)``, or ``zeta(alpha, x) / zeta(alpha, xmin)`` if discrete.
        Raises a ``ValueError`` unless ``x`` is finite.
        """
        x = floats("x", x)
        x = np.maximum(np.ceil(x) if self.discrete else x, self.xmin)
        share = np.exp((1 - self.alpha) * (np.log(x) - np.log(self.xmin)))
        if self.discrete:
            zeta = np.vectorize(lambda start: scaled_zeta(self.alpha, start)[0], otypes=[float])
            share *= zeta(np.minimum(x, 1e260)) / zeta(self.xmin)
        return share

    def p_value(
        self, resamples: int = 1000, seed: Seed = None, workers: int | None = None
    ) -> float:
        """Return the share of true power laws that fit as badly as the data, or worse.

        A value of 0.1 or less rules the power law out. A larger one does not prove it.
        The test is that of Clauset, Shalizi and Newman (2009).
        The arguments and errors are those of :meth:`synthetic_ks`.
        """
        return float(np.mean(self.synthetic_ks(resamples, seed, workers) >= self.ks))

    def synthetic_ks(
        self, resamples: int = 1000, seed: Seed = None, workers: int | None = None
    ) -> Floats:
        """Return the KS distances of synthetic samples, each fitted just as the data were.

        A synthetic value comes from the fitted law with probability ``n_tail / n``, and otherwise
        from the data below ``xmin``. If ``xmin`` was given, only the tail is drawn.

        Parameters
        ----------
        resamples : int
            The number of samples, up to a million. A p-value's standard error is at most
            ``0.5 / sqrt(resamples)``.
        seed : int or numpy.random.Generator, optional
            Fixes the result, whatever the number of workers.
        workers : int, optional
            The number of threads. By default, one for each core from 5,000 values on.

        Returns
        -------
        array
            One distance for each sample.

        Raises
        ------
        ValueError
            If ``resamples`` or ``workers`` is out of range.
        """
        sampler = resampling.discrete_sampler if self.discrete else resampling.continuous_sampler
        draw_tail, draw_body = sampler(self.alpha, self.xmin), resampling.data_sampler(self._body)

        def experiment(rng: np.random.Generator) -> tuple[float]:
            if self._given_log_xmin is not None or self.n_tail == self.n:
                sample = draw_tail(self.n_tail, rng)
            else:
                size = rng.binomial(self.n, self.n_tail / self.n)
                sample = resampling.join(draw_body(self.n - size, rng), draw_tail(size, rng))
            return (fit_tail(sample, self.discrete, self._given_log_xmin).ks,)

        return resampling.repeat(experiment, resamples, self.n, seed, workers)[:, 0]

    def bootstrap(
        self, resamples: int = 1000, seed: Seed = None, workers: int | None = None
    ) -> pd.DataFrame:
        """Refit the data, drawn again with replacement: one row of estimates for each draw.

        The standard deviations of the columns ``alpha``, ``xmin`` and ``n_tail`` are their
        uncertainties. The arguments and errors are those of :meth:`synthetic_ks`.
        """
        scan = self._given_log_xmin is None
        data = resampling.join(self._body, self._tail) if scan else self._tail
        draw, size = resampling.data_sampler(data), int(data.counts.sum())

        def experiment(rng: np.random.Generator) -> tuple[float, float, float]:
            sample = draw(size, rng)
            tail = fit_tail(sample, self.discrete, self._given_log_xmin)
            xmin = np.exp(sample.logs[tail.first]) if scan else self.xmin
            if self.discrete:
                xmin = np.rint(xmin)
            return tail.alpha, xmin, int(sample.counts[tail.first :].sum())

        rows = resampling.repeat(experiment, resamples, size, seed, workers)
        return pd.DataFrame(rows, columns=["alpha", "xmin", "n_tail"]).astype({"n_tail": int})

    def compare(self, alternative: str) -> Comparison:
        """Compare the power law with an alternative that is fitted to the same tail.

        The test is the likelihood ratio of Vuong (1989). See chapter 3.

        Parameters
        ----------
        alternative : {"lognormal", "exponential", "stretched", "cutoff"}
            The law, with a density proportional to, in that order,
            ``exp(-(ln x - mu)**2 / (2 sigma**2)) / x``, ``exp(-rate x)``,
            ``x**(beta - 1) exp(-rate x**beta)`` or ``x**-alpha exp(-rate x)``.
            For discrete data the same formula is taken at the whole numbers.

        Returns
        -------
        Comparison
            Which law the data favour, and how surely.

        Raises
        ------
        ValueError
            If ``alternative`` is none of the four.
        """
        y = self._tail.logs - np.log(self.xmin)
        tail = TailLikelihood(y, self._tail.counts, self.alpha, self.xmin, self.discrete)
        return compare_with(alternative, tail, self.n_tail)

    def __repr__(self) -> str:
        kind = "discrete" if self.discrete else "continuous"
        zeros = f", {self.n_zeros:,} zeros left out" if self.n_zeros else ""
        return (
            f"PowerLawFit(alpha={self.alpha:.3f}, xmin={self.xmin:g}, ks={self.ks:.4f}, "
            f"n_tail={self.n_tail:,} of {self.n:,}, {kind}{zeros})"
        )


def fit_power_law(
    x: ArrayLike, discrete: bool | None = None, xmin: float | None = None
) -> PowerLawFit:
    """Fit a power law to the tail of ``x`` by maximum likelihood.

    For continuous data, the exponent is::

        alpha = 1 + 1 / (mean over the tail of ln(x / xmin))

    The method is that of Clauset, Shalizi and Newman (2009). See chapter 3.

    Parameters
    ----------
    x : array
        The sample: finite, and not negative. Zeros are left out and counted.
    discrete : bool, optional
        Whether the law lives on the whole numbers, with Hurwitz's zeta as its norm. By default,
        it does if all values are whole.
    xmin : float, optional
        Where the tail begins. By default the candidates are the distinct values, except the
        largest, that leave a tail of 20 values or of half the sample. The one with the least KS
        distance wins (of equals, the smallest).

    Returns
    -------
    PowerLawFit
        The estimates, with methods that test them.

    Raises
    ------
    ValueError
        If ``x`` is negative, not finite or constant, if ``xmin`` leaves no tail to fit, or if
        ``discrete`` is true of values that are not whole.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> fit = lu.fit_power_law(lu.datasets.load("words"))
    >>> fit
    PowerLawFit(alpha=1.953, xmin=7, ks=0.0083, n_tail=2,958 of 18,855, discrete)
    >>> fit.compare("exponential").ratio > 0
    True
    """
    values, counts = tally(x)
    if values[0] < 0:
        raise ValueError(f"x must not be negative, but holds {values[0]:g}")
    n_zeros = 0
    if values[0] == 0:
        n_zeros, values, counts = int(counts[0]), values[1:], counts[1:]
    if len(values) == 0:
        raise ValueError("x is constant: it holds only zeros")
    logs = np.log(values)
    if logs[0] == logs[-1]:
        raise ValueError(f"x is constant: all of its positive values are {values[0]:g}")

    fractional = values != np.floor(values)
    discrete = not fractional.any() if discrete is None else flag("discrete", discrete)
    if discrete and fractional.any():
        raise ValueError(f"discrete data must be whole numbers, not {values[fractional][0]}")

    log_xmin = None
    if xmin is not None:
        xmin = whole_number("xmin", xmin, 1) if discrete else real_number("xmin", xmin, above=0)
        log_xmin = float(np.log(float(xmin)))
        if log_xmin > logs[logs < logs[-1]][-1]:
            raise ValueError(
                f"xmin = {xmin} leaves an empty or constant tail; it can be at most {values[-2]}"
            )
    first, alpha, ks = fit_tail(Sample(logs, counts), discrete, log_xmin)
    return PowerLawFit(
        alpha=float(alpha),
        xmin=float(values[first] if xmin is None else xmin),
        ks=float(ks),
        n_tail=int(counts[first:].sum()),
        n=int(counts.sum()),
        n_zeros=n_zeros,
        discrete=discrete,
        _body=Sample(logs[:first], counts[:first]),
        _tail=Sample(logs[first:], counts[first:]),
        _given_log_xmin=log_xmin,
    )
