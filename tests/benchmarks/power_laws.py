import warnings
from functools import partial

import igraph
import numpy as np
import powerlaw
from scipy import stats

import lecture_utils as lu
from tests.benchmarks.measure import Row, race, scaling, seconds, warm_seconds


def igraph_fit(x, method, resamples=1):
    """igraph always adds a bootstrap, of 0.25 / p_precision**2 resamples."""
    return igraph.power_law_fit(x, method=method, p_precision=0.5 / resamples**0.5)


def ours(x):
    return warm_seconds(partial(lu.fit_power_law, x))


def continuous(name, x):
    fits = []
    # One fit and one resample, so half the time is that of the fit.
    peer = seconds(lambda: fits.append(igraph_fit(x.tolist(), "continuous"))) / 2
    yield race(f"Continuous fit, 100,000 {name} values", ours(x), "igraph", peer, 1000)
    law = stats.pareto(fits[0].alpha - 1, scale=fits[0].xmin)
    theirs, ks = stats.kstest(x[x >= fits[0].xmin], law.cdf).statistic, lu.fit_power_law(x).ks
    never_worse = ks <= theirs + 1e-12
    result = "no worse" if never_worse else "worse"
    cells = ("Its KS distance", f"{ks:.5f}", f"igraph, {theirs:.5f}", result, "no worse")
    yield Row(cells, never_worse)


def bootstrap(name, x, method, target):
    peer = seconds(partial(igraph_fit, x.tolist(), method, resamples=100)) / 101
    each = warm_seconds(partial(lu.fit_power_law(x).p_value, 500, seed=1, workers=1)) / 500
    return race(f"One resample, {name}", each, "igraph", peer, target)


def comparisons(x):
    def theirs():
        with warnings.catch_warnings(action="ignore"):
            fit = powerlaw.Fit(x, xmin=323, verbose=0)
            for rival in [
                "lognormal",
                "exponential",
                "stretched_exponential",
                "truncated_power_law",
            ]:
                fit.distribution_compare("power_law", rival)

    def mine():
        fit = lu.fit_power_law(x, discrete=False, xmin=323)
        for rival in ("lognormal", "exponential", "stretched", "cutoff"):
            fit.compare(rival)

    return race(
        "Four likelihood ratios, flares", warm_seconds(mine), "powerlaw", seconds(theirs), 2
    )


def rows():
    rng = np.random.default_rng(1)
    pareto = 1 + rng.pareto(1.5, 10**6)
    yield from continuous("Pareto", pareto[: 10**5])
    yield from continuous("log-normal", rng.lognormal(0, 2, 10**5))
    yield scaling("Continuous fit, 1,000,000 against 100,000", ours(pareto[: 10**5]), ours(pareto))
    degrees = lu.preferential_attachment(10**6, seed=1).degree()
    peer = seconds(partial(igraph_fit, degrees.tolist(), "discrete")) / 2
    yield race("Discrete fit, 1,000,000 degrees", ours(degrees), "igraph", peer, 10)
    yield bootstrap("words", lu.datasets.load("words"), "discrete", 5)
    yield bootstrap("10,000 continuous values", pareto[: 10**4], "continuous", 40)
    yield comparisons(lu.datasets.load("flares"))
