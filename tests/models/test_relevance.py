import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lecture_utils as lu

AGINGS = {
    "exponential": lambda age: np.exp(-age / 3),
    "power": lambda age: age**-1.5,
    "rising": lambda age: age**6 * np.exp(-age),
    "ragged": lambda age: 1 + 30 * (age % 3 == 0),
}


@pytest.mark.parametrize("name", AGINGS)
@pytest.mark.parametrize("m", [1, 3])
def test_every_draw_follows_the_weights(name, m):
    """Randomised quantiles of the targets, under the exact chances, must be uniform."""
    rng, n, quantiles = np.random.default_rng(0), 60, []
    for _ in range(100):
        fitness = rng.exponential(size=n)
        net = lu.relevance_model(n, m, fitness, AGINGS[name], offset=0.5, seed=rng)
        for link in range(m * (m + 1) // 2, net.n_links):
            t, target = net.source[link], net.target[link]
            degree = np.bincount(net.target[net.time < t], minlength=t)
            weights = (degree + 0.5) * fitness[:t] * AGINGS[name](1.0 * t - net.birth[:t])
            weights[net.target[:link][net.time[:link] == t]] = 0
            larger = weights[weights > weights[target]].sum()
            quantiles.append((larger + rng.random() * weights[target]) / weights.sum())
    assert stats.kstest(quantiles, "uniform").pvalue > 0.001


def test_without_fitness_and_aging_it_is_preferential_attachment():
    degree = lu.relevance_model(200_000, seed=1).degree()
    assert np.bincount(degree)[1:4] / len(degree) == pytest.approx(
        [2 / 3, 1 / 6, 1 / 15], abs=0.004
    )


def test_fast_aging_over_a_long_run_does_not_underflow():
    net = lu.relevance_model(100_000, aging=lambda age: np.exp(-2 * age), seed=1)
    to_newest = net.time - net.birth[net.target] == 1
    assert to_newest[-10_000:].mean() == pytest.approx(to_newest[:10_000].mean(), abs=0.03)
    assert 0.7 < to_newest.mean() < 1 - np.exp(-2)


def test_mean_degrees_follow_the_solution():
    fitness = np.random.default_rng(0).integers(1, 4, 200_000)
    degree = lu.relevance_model(200_000, 2, fitness, lambda a: np.exp(-a / 300), 3, 1).in_degree()
    expected = lu.expected_in_degree(fitness, m=2, offset=3)
    for level in (1, 2, 3):
        assert degree[fitness == level].mean() == pytest.approx(expected[fitness == level][0], 0.02)


@given(st.integers(1, 5), st.integers(1, 60), st.integers(0, 99))
def test_links_are_distinct_and_point_back(m, extra, seed):
    net = lu.relevance_model(m + extra, m, aging=lambda age: 1 / age, seed=seed)
    assert np.all(net.target < net.source)
    assert len(set(zip(net.source, net.target, strict=True))) == net.n_links


@pytest.mark.parametrize(
    "options, words",
    [
        ({"fitness": [1, 2]}, "10 entries"),
        ({"fitness": np.zeros(10)}, "not always zero"),
        ({"fitness": [np.nan] * 10}, "NaN"),
        ({"aging": 3}, "function of age"),
        ({"aging": lambda age: -age}, "zero or more"),
        ({"aging": lambda age: age < 2, "m": 2}, "fewer than m"),
        ({"offset": 0}, "above 0"),
        ({"n": 10**12}, "limit"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(ValueError, match=words):
        lu.relevance_model(**{"n": 10, **options})
