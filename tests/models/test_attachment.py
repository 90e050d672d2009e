import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lecture_utils as lu


@pytest.mark.parametrize("m, share", [(1, 2 / 3), (2, 1 / 2)])
def test_the_share_of_the_smallest_degree(m, share):
    degree = lu.preferential_attachment(100_000, m, seed=1).degree()
    assert np.mean(degree == m) == pytest.approx(share, abs=0.005)


@pytest.mark.parametrize("m, offset", [(1, 0), (1, -0.7), (3, 4.5), (2, -1)])
def test_degrees_follow_the_master_equation(m, offset):
    values, share = lu.ccdf(lu.preferential_attachment(200_000, m, offset, seed=2).degree())
    assert share == pytest.approx(lu.attachment_ccdf(values, m, offset), abs=0.004)


@given(st.integers(1, 6), st.integers(0, 300), st.floats(0.001, 20), st.integers(0, 99))
def test_every_newcomer_links_to_m_different_older_nodes(m, added, weight, seed):
    net = lu.preferential_attachment(m + 1 + added, m, weight - m, seed=seed)
    assert np.all(net.target < net.source) and np.array_equal(net.time, net.birth[net.source])
    assert np.all(net.out_degree()[m:] == m)
    assert len(set(zip(net.source, net.target, strict=True))) == net.n_links


def test_no_link_repeats_in_a_large_network():
    net = lu.preferential_attachment(100_000, m=5, seed=3)
    assert len(np.unique(net.source * net.n_nodes + net.target)) == net.n_links


def test_whole_histories_have_their_exact_probability():
    path, offset, runs = lu.GrowingNetwork([0, 1], [1, 2], [0, 0], [0, 0, 0]), -0.5, 20_000
    exact = {}
    for history in itertools.product(*[itertools.permutations(range(n), 2) for n in (3, 4)]):
        weights, chance = [1 + offset, 2 + offset, 1 + offset], 1.0
        for first, second in history:
            chance *= weights[first] / sum(weights)
            chance *= weights[second] / (sum(weights) - weights[first])
            weights = [w + (node in (first, second)) for node, w in enumerate(weights)]
            weights.append(2 + offset)
        exact[sum(history, ())] = chance * runs
    rng = np.random.default_rng(4)
    seen = Counter(
        tuple(lu.preferential_attachment(5, 2, offset, path, rng).target[2:]) for _ in range(runs)
    )
    assert stats.chisquare([seen[history] for history in exact], list(exact.values())).pvalue > 1e-3


def test_a_seed_fixes_one_history():
    short, long = (lu.preferential_attachment(n, 3, seed=5) for n in (30_000, 70_000))
    assert np.array_equal(long.until(29_999).target, short.target)
    assert not np.array_equal(short.target, lu.preferential_attachment(30_000, 3, seed=6).target)


def test_initial_networks_are_kept():
    assert set(lu.preferential_attachment(50, initial=10).until(9).degree()) == {9}
    star = lu.GrowingNetwork([0, 0], [1, 2], [1990, 1991], [1990, 1990, 1991, 1992])
    net = lu.preferential_attachment(200, initial=star, seed=7)
    assert net.until(3).in_degree().tolist() == [0, 1, 1, 0] and net.degree()[3] == 0


def test_closed_forms():
    k = np.arange(1, 2000)
    assert lu.attachment_pmf(k) == pytest.approx(4 / (k * (k + 1) * (k + 2)), rel=1e-9)
    assert lu.attachment_pmf(k, 3, 1.5)[:-1] == pytest.approx(
        -np.diff(lu.attachment_ccdf(k, 3, 1.5))
    )
    assert lu.attachment_pmf([0, 2.5]).tolist() == [0, 0]
    assert lu.attachment_mean_degree(3, 50) == pytest.approx(np.prod(1 + 0.5 / np.arange(3, 50)))


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"n": 1}, "n must be a whole number, at least 2, not 1"),
        ({"n": 10.5}, "10.5"),
        ({"n": "10"}, "'10'"),
        ({"n": 10**12}, "the limit is"),
        ({"n": 10**6, "initial": 10**6}, "the limit is"),
        ({"n": 10, "m": 0}, "m must"),
        ({"n": 10, "offset": -1}, "above -1"),
        ({"n": 10, "offset": np.nan}, "nan"),
        ({"n": 10, "m": 3, "initial": 2}, "at least m = 3"),
        ({"n": 10, "seed": -1}, "seed must"),
    ],
)
def test_bad_arguments_are_quoted(arguments, message):
    with pytest.raises(ValueError, match=message):
        lu.preferential_attachment(**arguments)
