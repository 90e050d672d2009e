import mpmath
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import lecture_utils as lu
from lecture_utils.analysis.power_law import scan
from lecture_utils.progress import in_chunks


def candidates(x):
    return [xmin for xmin in np.unique(x)[:-1] if np.sum(x >= xmin) >= min(20, len(x) / 2)]


def plain_continuous(x, xmin):
    tail = x[x >= xmin]
    alpha = 1 + 1 / np.mean(np.log(tail / xmin))
    return stats.ks_1samp(tail, stats.pareto.cdf, (alpha - 1, 0, xmin), method="asymp")[0], alpha


def plain_discrete(x, xmin):
    tail, whole = np.sort(x[x >= xmin]), np.arange(xmin, x.max() + 2)
    alpha = optimize.minimize_scalar(
        lambda a: np.log(special.zeta(a, xmin)) + a * np.log(tail).mean(),
        bounds=(1.001, 120),
        options={"xatol": 1e-10},
    ).x
    data = 1 - np.searchsorted(tail, whole) / len(tail)
    return np.abs(data - special.zeta(alpha, whole) / special.zeta(alpha, xmin)).max(), alpha


@given(st.integers(0, 10_000), st.integers(3, 150), st.sampled_from([1, 8]))
def test_the_continuous_scan_finds_the_true_minimum(seed, n, digits):
    x = np.random.default_rng(seed).lognormal(2, 1.5, n).round(digits) + 0.1
    assume(np.ptp(x) > 0)
    fit = lu.fit_power_law(x, discrete=False)
    least = min(plain_continuous(x, xmin)[0] for xmin in candidates(x))
    assert fit.ks == pytest.approx(least, abs=1e-12)
    assert (fit.ks, fit.alpha) == pytest.approx(plain_continuous(x, fit.xmin))


@given(st.integers(0, 10_000), st.integers(5, 300))
def test_the_discrete_scan_finds_the_true_minimum(seed, n):
    x = np.ceil(np.random.default_rng(seed).lognormal(1, 0.8, n)).astype(int)
    assume(np.ptp(x) > 0)
    fit = lu.fit_power_law(x)
    least = min(plain_discrete(x, xmin)[0] for xmin in candidates(x))
    assert fit.ks == pytest.approx(least, abs=1e-5)
    assert fit.alpha == pytest.approx(plain_discrete(x, int(fit.xmin))[1], rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_two_close_outliers_do_not_make_the_error_bar_absurd(seed):
    x = np.append(np.random.default_rng(seed).geometric(0.1, 1000), [271, 272])
    resamples = lu.fit_power_law(x).bootstrap(seed=seed)
    assert resamples["n_tail"].min() >= 20 and resamples["alpha"].std() < 1.5


def test_the_scan_is_the_same_in_short_spells(monkeypatch):
    x = np.random.default_rng(1).pareto(1.5, 2500) + 1
    monkeypatch.setattr(scan, "in_chunks", lambda total, size, unit: in_chunks(total, 7, unit))
    assert lu.fit_power_law(x).xmin == min(candidates(x), key=lambda v: plain_continuous(x, v))


@pytest.mark.parametrize("alpha", [1.001, 1.5, 2.5, 7, 40, 900])
@pytest.mark.parametrize("start", [1, 6, 50, 10**9])
def test_zeta_agrees_with_mpmath(alpha, start):
    with mpmath.workdps(400 if alpha > 10 else 40):
        if alpha > 100 and start < 100:
            terms = [mpmath.mpf(start + k) / start for k in range(200)]
            value = sum(term**-alpha for term in terms) / start
            slope = -sum(mpmath.log(term) * term**-alpha for term in terms) / start
        elif start == 10**9:  # two terms of the expansion in 1 / start are exact to rounding
            value, slope = 1 / (alpha - 1) + 0.5 / start, -1 / (alpha - 1) ** 2
        else:
            scale = mpmath.mpf(start) ** (mpmath.mpf(alpha) - 1)
            value = scale * mpmath.zeta(alpha, start)
            slope = scale * mpmath.zeta(alpha, start, 1) + value * mpmath.log(start)
    expected = pytest.approx((float(value), float(slope)), rel=1e-10, abs=1e-25)
    assert scan.scaled_zeta(float(alpha), float(start)) == expected


def test_both_sides_of_each_step_count():
    assert lu.fit_power_law([1, 1.1, 1.2, 10], xmin=1).ks == pytest.approx(0.504, abs=5e-4)


def test_zipf_needs_the_discrete_likelihood():
    x = np.random.default_rng(2).zipf(2.5, 100_000)
    assert lu.fit_power_law(x, xmin=1).alpha == pytest.approx(2.5, abs=0.02)


def test_zeros_are_left_out_and_reported():
    fit = lu.fit_power_law([0, 0, 1, 1, 2, 5])
    assert (fit.alpha, fit.n) == (lu.fit_power_law([1, 1, 2, 5]).alpha, 4)
    assert "2 zeros left out" in repr(fit)


@pytest.mark.parametrize("alpha, xmin", [(1.05, 1e3), (2.5, 1e18), (800, 1e6)])
@pytest.mark.parametrize("discrete", [False, True])
def test_no_cap_on_values_or_exponent(alpha, xmin, discrete):
    x = np.floor(xmin * (1 + np.random.default_rng(3).pareto(alpha - 1, 5000)))
    fit = lu.fit_power_law(x, discrete, xmin)
    assert fit.alpha - 1 == pytest.approx(alpha - 1, rel=0.05)
    assert np.isfinite(fit.synthetic_ks(20, seed=1)).all()


def test_xmin_need_not_be_a_value():
    x = np.array([1, 4, 4, 7, 30])
    for discrete, plain in [(True, plain_discrete), (False, plain_continuous)]:
        fit = lu.fit_power_law(x, discrete, xmin=3)
        assert (fit.ks, fit.alpha) == pytest.approx(plain(x, 3), rel=1e-6)


def test_the_fitted_curve():
    fit = lu.fit_power_law(lu.datasets.load("words"))
    expected = special.zeta(fit.alpha, [7, 7, 8, 100]) / special.zeta(fit.alpha, 7)
    assert fit.ccdf([1, 7, 7.5, 100]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "name, xmin, alpha, n_tail",
    [
        ("words", 7, 1.95, 2958),
        ("terrorism", 12, 2.37, 547),
        ("blackouts", 230_000, 2.27, 59),
        ("flares", 323, 1.79, 1711),
        ("quakes", 794, 1.64, 11_697),
    ],
)
def test_published_fits(name, xmin, alpha, n_tail):
    fit = lu.fit_power_law(lu.datasets.load(name), discrete=name in ("words", "terrorism"))
    assert (round(fit.xmin), round(fit.alpha, 2), fit.n_tail) == (xmin, alpha, n_tail)


@pytest.mark.parametrize(
    "x, options, message",
    [
        ([], {}, "empty"),
        ([3, 3, 0], {}, "constant"),
        ([0, 0], {}, "constant"),
        ([1, 2, -4], {}, "negative, but holds -4"),
        ([1, 2, np.nan], {}, "NaN"),
        ([1, 2, np.inf], {}, "infinite"),
        (["1", "2"], {}, "numbers"),
        ([[1, 2]], {}, "one-dimensional"),
        ([1, 2.5], {"discrete": True}, "whole numbers, not 2.5"),
        ([1, 2], {"discrete": "no"}, "'no'"),
        ([1, 2, 3], {"xmin": 3}, "at most 2"),
        ([1, 2, 3], {"xmin": 1.5}, "whole number"),
        ([1, 2.5], {"xmin": 0}, "above 0"),
    ],
)
def test_bad_data_are_named(x, options, message):
    with pytest.raises(ValueError, match=message):
        lu.fit_power_law(x, **options)
