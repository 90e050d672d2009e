import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import lecture_utils as lu


@pytest.mark.parametrize("ability", [[0, 0, 1, 1], [0, 0.3, 0.8, 1]])
def test_every_draw_follows_the_weights(ability):
    """Four users soon have long lists, which the sampler must not let them repeat."""
    rng, n, quantiles = np.random.default_rng(0), 80, []
    for _ in range(40):
        fitness = rng.exponential(size=n)
        net = lu.discoverer_model(ability, fitness, 2, None, lambda age: 1 / age, 2.5, rng)
        collected = np.zeros((4, n), bool)
        for user, item, t in zip(net.source, net.target - 4, net.time, strict=True):
            popularity = collected.sum(axis=0) + 2.5
            weights = fitness ** ability[user] * popularity ** (1 - ability[user])
            weights = (weights * ~collected[user])[:t] / (t - np.arange(t))
            assert weights[item] > 0
            larger = weights[weights > weights[item]].sum()
            quantiles.append((larger + rng.random() * weights[item]) / weights.sum())
            collected[user, item] = True
    assert stats.kstest(quantiles, "uniform").pvalue > 0.001


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_mean_degrees_follow_the_supplements_solution(share):
    fitness = np.random.default_rng(0).integers(1, 4, 40_000)
    ability = np.arange(20_000) < share * 20_000
    net = lu.discoverer_model(ability, fitness, 10, None, lambda a: np.exp(-a / 100), 2, seed=1)
    degree = net.degree()[net.is_item]
    x = optimize.brentq(lambda x: (share * 10 + 2 * x) * special.exprel(x) - 10, -1, 5)
    for level in (1, 2, 3):
        expected = (share * 10 * level / 2 + 2 * x) * special.exprel(x)
        assert degree[fitness == level].mean() == pytest.approx(expected, rel=0.03)


def test_links_follow_activity():
    net = lu.discoverer_model(np.zeros(3), np.ones(8000), m=1, activity=[0, 1, 3], seed=0)
    assert net.degree()[:3] / net.n_links == pytest.approx([0, 0.25, 0.75], abs=0.015)


@given(st.integers(1, 5), st.integers(1, 40), st.sampled_from([1e-300, 1, 1e308]))
def test_users_take_all_there_is_and_no_more(users, items, offset):
    net = lu.discoverer_model(np.linspace(0, 1, users), np.ones(items), 200, offset=offset, seed=0)
    assert net.n_links == len(set(zip(net.source, net.target, strict=True))) == users * items
    assert np.all(net.time > net.birth[net.target])


@pytest.mark.parametrize(
    "options, words",
    [
        ({"ability": []}, "for each user"),
        ({"ability": [0, 2]}, r"\[0 2\]"),
        ({"ability": [0, np.nan]}, "NaN"),
        ({"ability": 0.1}, "one-dimensional"),
        ({"fitness": []}, "fitness"),
        ({"activity": [1]}, "2 entries"),
        ({"offset": 0}, "above 0"),
        ({"m": 10**12}, "limit"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(ValueError, match=words):
        lu.discoverer_model(**{"ability": [0, 1], "fitness": [1, 2, 3], **options})
