import numpy as np
import pytest
from scipy import special, stats

import lecture_utils as lu
from lecture_utils.analysis.power_law import resampling


@pytest.mark.parametrize("discrete, xmin", [(False, 1), (True, 1), (False, None)])
@pytest.mark.rates
def test_a_true_power_law_is_rejected_one_time_in_ten(discrete, xmin):
    rng = np.random.default_rng(1)
    draw = (lambda: rng.zipf(2.2, 200)) if discrete else (lambda: 1 + rng.pareto(1.5, 200))
    p = [lu.fit_power_law(draw(), xmin=xmin).p_value(60, seed=rng) for _ in range(400)]
    assert np.mean(np.array(p) < 0.1) == pytest.approx(0.1, abs=0.045)  # three standard errors


@pytest.mark.parametrize("alpha, xmin", [(1.3, 1), (2.5, 3), (60, 4000)])
def test_the_discrete_sampler_is_exact(alpha, xmin):
    logs, counts = resampling.discrete_sampler(alpha, xmin)(10**6, np.random.default_rng(2))
    edges = xmin + np.array([0, 1, 2, 5, 50, 255, 256, 257, 300, 500])
    shares = special.zeta(alpha, edges) / special.zeta(alpha, xmin)
    seen, _ = np.histogram(np.exp(logs).round(), [*edges, np.inf], weights=counts)
    assert np.all(np.diff(logs) > 0)
    assert stats.chisquare(seen, -np.diff(shares, append=0) * 10**6).pvalue > 1e-3


def test_the_continuous_sampler_is_exact():
    logs, _ = resampling.continuous_sampler(2.5, 7)(50_000, np.random.default_rng(3))
    assert stats.kstest(np.exp(logs), stats.pareto(1.5, scale=7).cdf).pvalue > 1e-3


def test_the_number_of_workers_changes_nothing():
    fit = lu.fit_power_law(lu.datasets.load("words"))
    alone = fit.synthetic_ks(130, seed=4, workers=1)
    assert np.array_equal(alone, fit.synthetic_ks(130, seed=4, workers=3))
    assert len(set(alone)) == 130 and not np.any(alone == fit.synthetic_ks(130, seed=5))


@pytest.mark.parametrize("name, p", [("terrorism", 0.68), ("cities", 0.76), ("quakes", 0)])
def test_published_p_values(name, p):
    fit = lu.fit_power_law(lu.datasets.load(name), discrete=name == "terrorism")
    assert fit.p_value(seed=6) == pytest.approx(p, abs=0.06)


def test_the_bootstrap_gives_the_published_and_the_textbook_error():
    errors = lu.fit_power_law(lu.datasets.load("cities"), False).bootstrap(500, seed=7).std()
    assert errors.tolist() == pytest.approx([0.08, 11_880, 177], rel=0.2)
    fit = lu.fit_power_law(1 + np.random.default_rng(8).pareto(1.5, 5000), xmin=1)
    assert fit.bootstrap(seed=9)["alpha"].std() == pytest.approx(1.5 / 5000**0.5, rel=0.1)


@pytest.mark.parametrize("x", [[1, 2], [1.5, 2.5], [1] * 50 + [2], [1e-200, 1, 1e200]])
def test_the_smallest_samples_give_a_p_value(x):
    assert 0 <= lu.fit_power_law(x).p_value(200, seed=1) <= 1


@pytest.mark.parametrize("options", [{"resamples": 0}, {"resamples": 10**9}, {"workers": 0}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        lu.fit_power_law([1, 2, 3]).p_value(**options)
