import contextlib
import warnings
from functools import partial

import numpy as np
from scipy import optimize, special

import lecture_utils as lu
from tests.benchmarks.measure import Row, race, scaling, seconds, warm_seconds


def curve(age, fitness, mu, sigma):
    return 30 * np.expm1(fitness * special.ndtr((np.log(age) - mu) / sigma))


def scipy_loop(histories):
    with warnings.catch_warnings(action="ignore"):
        for ages in histories:
            with contextlib.suppress(RuntimeError, TypeError, ValueError):  # it gives up on some
                optimize.curve_fit(curve, ages, np.arange(1, len(ages) + 1), [1, 1.6, 1])


def rows():
    rng, n = np.random.default_rng(5), 100_000
    shapes = rng.normal(1.6, 0.3, n), rng.uniform(0.8, 1.3, n)
    lives = lu.simulate_citations(rng.gamma(4, 0.25, n), *shapes, seed=rng)
    many = [ages[ages < 5] for ages in lives]
    histories, truth = many[:10_000], np.array([np.sum(ages < 30) for ages in lives[:10_000]])

    peer = seconds(partial(scipy_loop, histories))
    usual = warm_seconds(partial(lu.fit_citations, histories, 5))
    yield race("10,000 papers, regularised", usual, "SciPy `curve_fit`", peer, 2)
    plain = warm_seconds(partial(lu.fit_citations, histories, 5, regularise=False))
    yield race("10,000 papers, maximum likelihood", plain, "SciPy `curve_fit`", peer, 10)
    yield scaling(
        "100,000 papers against 10,000", usual, seconds(partial(lu.fit_citations, many, 5))
    )

    fit = lu.fit_citations(histories, 5)
    overshot, (low, high) = np.mean(fit.predict(30) > 3 * truth), fit.interval(30)
    covered = np.mean((low <= truth) & (truth <= high))
    yield Row(
        ("Overshot more than threefold", "", "", f"{overshot:.2%}", "under 0.5%"), overshot < 0.005
    )
    yield Row(
        ("Inside the 90% interval", "", "", f"{covered:.1%}", "85% to 95%"), 0.85 < covered < 0.95
    )
