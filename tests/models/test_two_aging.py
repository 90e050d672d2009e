import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lecture_utils as lu

THETAS = st.sampled_from([0, 1e-300, 0.5, 30, np.inf])


def quantile(weights, chosen, rng):
    """Uniform between 0 and 1 if `chosen` was drawn by the weights."""
    heavier = weights[weights > weights[chosen]].sum()
    return (heavier + rng.random() * weights[chosen]) / weights.sum()


@pytest.mark.parametrize("extended", [False, True])
@pytest.mark.parametrize("theta_r, theta_a", [(3, 20), (20, 3)])
def test_sources_and_targets_follow_their_weights(theta_r, theta_a, extended):
    rng, n, of_sources, of_targets = np.random.default_rng(0), 60, [], []
    for _ in range(40):
        fitness, activity = rng.random((2, n)) ** 2
        net = lu.two_aging_model(n, theta_r, theta_a, 2, fitness, activity, extended, rng)
        for link in np.flatnonzero(net.time > 20):  # by then, hardly a turn is missed
            t, source = net.time[link], net.source[link]
            age = t - net.birth[: t + 1]
            if t == net.time[link - 1]:
                of_sources.append(quantile(activity[: t + 1] * np.exp(-age / theta_a), source, rng))
            popularity, own = np.bincount(net.target[:link], minlength=n) + 1, fitness[source]
            appeal = popularity ** (1 - own) * fitness**own if extended else popularity * fitness
            appeal[[source, *net.target[:link][net.source[:link] == source]]] = 0
            weights = appeal[:t] * np.exp(-age[:t] / theta_r)
            of_targets.append(quantile(weights, net.target[link], rng))
    assert stats.kstest(of_sources, "uniform").pvalue > 0.001
    assert stats.kstest(of_targets, "uniform").pvalue > 0.001


@given(st.integers(2, 50), THETAS, THETAS, st.integers(0, 12), st.booleans())
def test_links_are_distinct_and_join_living_nodes(n, theta_r, theta_a, m, extended):
    net = lu.two_aging_model(n, theta_r, theta_a, m, extended=extended, seed=n)
    assert np.all((net.source != net.target) & (net.source <= net.time) & (net.target < net.time))
    assert len(set(zip(net.source, net.target, strict=True))) == net.n_links
    assert net.out_degree()[1:].min() >= 1


@pytest.mark.parametrize("theta_a", [0, 1e-9])
def test_in_the_citation_limit_all_links_are_made_at_birth(theta_a):
    net = lu.two_aging_model(500, 50, theta_a, m=3, seed=1)
    assert np.array_equal(net.source, net.time)
    assert net.out_degree().tolist() == [0, 1, 1, 1] + [4] * 496


def test_fast_aging_over_a_long_run_does_not_overflow():
    net = lu.two_aging_model(50_000, 20, 2, m=1, seed=1)
    further = np.flatnonzero(np.diff(net.time) == 0)[-20_000:] + 1
    assert np.mean(net.time[further] - net.source[further]) == pytest.approx(
        1 / np.expm1(1 / 2), rel=0.04
    )


def test_a_node_without_activity_makes_only_its_first_link():
    net = lu.two_aging_model(40, np.inf, np.inf, 1, activity=np.arange(40.0) // 30, seed=1)
    assert net.out_degree()[1:30].tolist() == [1] * 29 and net.n_links == 39 + 10


def test_a_seed_fixes_the_result():
    first, again, other = (lu.two_aging_model(99, 9, 9, seed=s).to_pandas() for s in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


@pytest.mark.parametrize(
    "options, words",
    [
        ({"theta_r": -1}, "not -1"),
        ({"theta_a": np.nan}, "not nan"),
        ({"activity": [1, 2]}, "10 entries"),
        ({"fitness": np.arange(10), "extended": True}, "not 9"),
        ({"extended": "yes"}, "True or False"),
        ({"n": 10**12}, "limit"),
        ({"n": 1}, "at least 2"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(ValueError, match=words):
        lu.two_aging_model(**{"n": 10, "theta_r": 5, "theta_a": 5, **options})
