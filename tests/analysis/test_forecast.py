import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

import lecture_utils as lu
from lecture_utils.analysis.forecast.histories import Citations
from lecture_utils.analysis.forecast.posterior import GUESS, Grid, Posterior, Prior


@pytest.fixture(scope="module")
def lives():
    rng, n = np.random.default_rng(3), 2000
    shapes = rng.normal(1.6, 0.3, n), rng.uniform(0.8, 1.3, n)
    return lu.simulate_citations(rng.gamma(4, 0.25, n), *shapes, seed=rng)


def cut(lives, age):
    return [ages[ages < age] for ages in lives]


def counts(histories):
    return np.array([len(ages) for ages in histories])


def test_simulated_histories_follow_the_mean_curve_and_its_variance():
    lives = lu.simulate_citations(np.ones(20_000), 1.6, 0.9, seed=1)
    for age in (2, 5, np.inf):
        growth = np.exp(special.ndtr((np.log(age) - 1.6) / 0.9))
        assert counts(cut(lives, age)).mean() == pytest.approx(30 * (growth - 1), rel=0.02)
        assert counts(cut(lives, age)).var() == pytest.approx(30 * growth * (growth - 1), rel=0.05)


@pytest.mark.parametrize("dating", [np.asarray, np.floor, lambda age: np.floor(12 * age) / 12])
@pytest.mark.rates
def test_forecasts_are_tame_unbiased_and_covered(lives, dating):
    truth = counts(cut(lives, 30))
    fit = lu.fit_citations([dating(ages) for ages in cut(lives, 5)], 5)
    forecast, (low, high) = fit.predict(30), fit.interval(30)
    assert np.mean(forecast > 3 * truth) < 0.005 and np.all(np.isfinite(fit.predict(np.inf)))
    assert np.median(forecast / truth.clip(min=1)) == pytest.approx(1, abs=0.1)
    assert 0.85 < np.mean((low <= truth) & (truth <= high)) < 0.95


@pytest.mark.parametrize("regularise", [True, False])
@pytest.mark.parametrize("dating", [np.asarray, np.floor])
def test_neither_the_unit_nor_the_order_matters(lives, dating, regularise):
    years = [dating(ages) for ages in cut(lives[:60], 15)]
    in_years = lu.fit_citations(years, 15, regularise)
    in_days = lu.fit_citations([365 * ages[::-1] for ages in years[::-1]], 365 * 15, regularise)
    assert in_days.predict(365 * 30)[::-1] == pytest.approx(in_years.predict(30), rel=0.01)
    assert np.median(in_days.immediacy[::-1] - in_years.immediacy) == pytest.approx(
        np.log(365), 0.001
    )


def test_a_last_year_that_has_citations_counts_as_watched(lives):
    years = [np.floor(ages) for ages in cut(lives[:100], 5)]
    through_4, before_5 = lu.fit_citations(years, 4), lu.fit_citations(years, 5)
    assert through_4.predict(29) == pytest.approx(before_5.predict(30), rel=0.02)
    assert np.array_equal(through_4.predict(4), counts(years))
    assert np.array_equal(before_5.predict(2), counts(cut(years, 2)))


def test_maximum_likelihood_agrees_with_scipy(lives):
    histories = [ages for ages in cut(lives, 20) if len(ages) > 40][:8]
    fit = lu.fit_citations(histories, 20, regularise=False)
    for ages, *ours in zip(histories, fit.fitness, fit.immediacy, fit.longevity, strict=True):

        def cost(p, ages=ages):
            shape = stats.lognorm(p[2], scale=np.exp(p[1]))
            spent = np.diff(shape.cdf([0, *ages, 20])) @ (30 + np.arange(len(ages) + 1))
            return p[0] * spent - np.sum(np.log(p[0]) + shape.logpdf(ages))

        best = optimize.minimize(cost, [1, 1.5, 1], bounds=[(0.01, 99), (-9, 9), (0.1, 9)])
        assert cost(ours) < best.fun + 1e-3


def test_the_gradient_of_the_evidence(lives):
    data = Citations.of(cut(lives[:20], 5), 5, None)
    grid, fields = Grid(data, 30), np.array(GUESS) + 0.2

    def posterior(fields):
        return Posterior(grid, Prior(*fields), grid.likelihood(data))

    numerical = optimize.approx_fprime(fields, lambda fields: posterior(fields).log_evidence, 1e-6)
    assert posterior(fields).gradient() == pytest.approx(numerical, abs=1e-4)


def test_papers_that_are_alike_all_count():
    histories, until = [[0, 1, 2]] * 30 + [[], [], [3, 3], [0, 1, 2]], [5] * 31 + [6] * 3
    # The order within a history means nothing, but hides that two papers are alike.
    shuffled = np.random.default_rng(0).permuted(histories[:30], axis=1).tolist() + histories[30:]
    one, other = (lu.fit_citations(each, until).predict(20) for each in (histories, shuffled))
    assert one == pytest.approx(other) and one[30] > one[31]


def test_with_known_parameters_the_interval_is_negative_binomial(lives):
    histories = [ages for ages in cut(lives, 10) if len(ages) > 30][:50]
    fit = lu.fit_citations(histories, 10, regularise=False)
    k = counts(histories)
    exact = k + stats.nbinom(k + 30, (k + 30) / (fit.predict(12) + 30)).ppf([[0.05], [0.95]])
    assert np.abs(np.array(fit.interval(12)) - exact).max() <= 2


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 5), max_size=6), min_size=1, max_size=4), st.booleans())
def test_thin_histories_give_ordered_forecasts(histories, regularise):
    fit = lu.fit_citations(histories, 5, regularise)
    low, high = fit.interval(20)
    assert np.all((counts(histories) <= low) & (low <= high))
    assert np.all(np.diff([counts(histories), fit.predict(6), fit.predict(20)], axis=0) >= 0)
    assert not regularise or fit.predict(np.inf).max() < 100
    assert fit.select([-1]).predict(20) == fit.predict(20)[-1]


def test_a_backtest_does_not_see_the_future():
    net = lu.datasets.load("pubmed")
    later = net.time > 1999
    target = np.where(later, np.roll(net.target, 1), net.target)
    other = lu.GrowingNetwork(net.source, target, net.time, net.birth, net.labels)
    ours, theirs = (lu.backtest(each, 1999, 10, (5, 10), least=3) for each in (net, other))
    assert ours.drop(columns="truth").equals(theirs.drop(columns="truth"))
    assert not ours["truth"].equals(theirs["truth"])


def test_a_backtest_tests_the_forecast_that_would_have_been_made():
    net = lu.datasets.load("pubmed")
    test = lu.backtest(net, 1994, 5, (3, 10), least=3)
    then = lu.forecast(net.until(1994), 5).loc[test.index]
    assert np.array_equal(test[["no more citations", "regularised", "low", "high"]], then)


def bursty(seed, spread):
    """Each node's rate changes at random every ten steps, which the model knows nothing of."""
    rng = np.random.default_rng(seed)
    birth = np.repeat(np.arange(50), 30)
    age = np.arange(60) - birth[:, None]
    moods = rng.lognormal(0, spread, (len(birth), 6)).repeat(10, axis=1)
    counts = rng.poisson(rng.gamma(2, 1, (len(birth), 1)) * moods * (age > 0) * np.exp(-age / 15))
    target, time = np.repeat(np.indices(counts.shape).reshape(2, -1), counts.ravel(), axis=1)
    return lu.GrowingNetwork(target, target, time, birth)


@pytest.mark.rates
def test_calibration_mends_the_coverage_of_a_wrong_model():
    net = bursty(1, spread=0.8)
    raw, mended = (
        lu.score_backtest(lu.backtest(net, 49, 10, (5, 30), calibrate=each)).loc["regularised"]
        for each in (False, True)
    )
    assert raw["coverage"] < 0.8 and 0.86 < mended["coverage"] < 0.94
    assert mended["interval_score"] < raw["interval_score"]


def test_too_little_past_is_said():
    net = lu.relevance_model(200, m=5, seed=1)
    with pytest.raises(ValueError, match="too little past.*calibrate=False"):
        lu.forecast(net, 190)
    assert len(lu.forecast(net, 190, calibrate=False)) == 200


def test_an_unfinished_last_date_is_not_taken_for_a_collapse():
    net = bursty(2, spread=0.1).until(49)
    kept = (net.time < 49) | (np.arange(net.n_links) % 50 == 0)
    cut = lu.GrowingNetwork(net.source[kept], net.target[kept], net.time[kept], net.birth)
    whole, unfinished = lu.forecast(net, 10, calibrate=False), lu.forecast(cut, 10)
    assert unfinished["forecast"].sum() == pytest.approx(whole["forecast"].sum(), rel=0.02)
    assert np.array_equal(unfinished["now"], cut.in_degree())


def test_the_scores_do_not_crown_laziness():
    """Six nodes in ten gain nothing, and the other method knows which ones."""
    truth = np.array([10] * 6 + [40] * 4)
    guess = np.array([10.5] * 6 + [35] * 4)
    columns = {"no more citations": 10, "regularised": guess, "low": guess - 1, "high": guess + 6}
    scores = lu.score_backtest(pd.DataFrame({"truth": truth, **columns}))
    assert scores.idxmin().tolist()[:3] == ["regularised", "regularised", "no more citations"]


def test_the_interval_score_is_best_for_the_true_quantiles():
    truth = np.exp(stats.norm.ppf(np.linspace(0.0005, 0.9995, 2000)))

    def score(z):
        table = pd.DataFrame(
            {"truth": truth, "regularised": 1, "low": np.exp(-z), "high": np.exp(z)}
        )
        return lu.score_backtest(table)["interval_score"]["regularised"]

    assert optimize.minimize_scalar(score, bounds=(0, 4)).x == pytest.approx(1.645, abs=0.01)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (([], 5), "1 to"),
        (([1, 2], 5), "array of ages"),
        (([[1, 7]], 5), "age 7"),
        (([[-1]], 5), "age -1"),
        (([[np.nan]], 5), "NaN"),
        (([["a"]], 5), "numbers"),
        (([[1]], [5, 6]), "one per paper"),
        (([[]], 0), "above 0"),
        (([[1]], 5, "no"), "regularise must be True or False, not 'no'"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(ValueError, match=words):
        lu.fit_citations(*arguments)
