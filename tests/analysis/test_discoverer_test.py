import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lecture_utils as lu
from tests.analysis.test_discoveries import ROWS

# How long a user stays, as a share of the history, and how many links share a time
HABITS = {"steady": (1e6, 1), "early": (0.1, 1), "bursts": (0.002, 1), "tied days": (0.02, 170)}


def network(user, item, time):
    table = pd.DataFrame({"source": user, "target": item, "time": time})
    return lu.GrowingNetwork.from_pandas(table, bipartite=True)


def without_discoverers(habit, rng):
    """The first items become the hits. Who collects them is a matter of the calendar alone."""
    stay, tied = HABITS[habit]
    item = lu.discoverer_model(np.zeros(5000), np.ones(1000), m=8, seed=rng).target
    user = rng.choice(200, len(item), p=rng.dirichlet(np.full(200, 2)))
    user = user[np.argsort(rng.random(200)[user] + stay * rng.random(len(user)))]
    return network(user, item, np.arange(len(item)) // tied)


def alarms(nets, **options):
    return sum(lu.discoverer_test(net, **options).p_value < 0.05 for net in nets)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.rates
def test_false_alarms(habit):
    rng = np.random.default_rng(0)
    nets = [without_discoverers(habit, rng) for _ in range(60)]
    assert alarms(nets) <= 3
    fooled = alarms(nets[:20], null="binomial")
    assert fooled <= 4 if habit == "steady" else fooled >= 12


def test_collecting_everything_makes_no_discoverer():
    rng = np.random.default_rng(0)
    activity = np.append(25, np.ones(299))
    nets = [
        lu.discoverer_model(np.zeros(300), np.ones(2000), 20, activity, None, seed=rng)
        for _ in range(10)
    ]
    assert alarms(nets) <= 1 and alarms(nets, null="binomial") >= 5


def test_planted_discoverers_are_found():
    rng, found = np.random.default_rng(0), []
    for _ in range(8):
        ability, fitness = np.arange(300) < 15, rng.lognormal(0, 1.2, 10_000)
        net = lu.discoverer_model(ability, fitness, aging=lambda a: np.exp(-a / 100), seed=rng)
        test = lu.discoverer_test(net, draws=200, seed=rng)
        assert test.p_value < 0.05 and test.highest > test.threshold
        found += test.discoverers.index.tolist()
    assert len(found) > 40 and np.mean(np.array(found) < 15) > 0.95


@given(ROWS, st.integers(2, 9))
def test_personal_rates_against_the_definition(rows, period):
    net = network(*zip(*rows, strict=True))
    links = lu.mark_discoveries(net, top=1, first=1)
    when = (links["time"].rank() - 1) // period
    chances = []
    for user, now in zip(links["user"], when, strict=True):
        owned = links["item"][(links["user"] == user) & (when < now)]
        chances.append(links["discovery"][(when == now) & ~links["item"].isin(owned)].mean())
    rate = pd.Series(chances).groupby(links["user"]).mean()
    users = lu.discoverer_test(net, top=1, first=1, period=period).users
    expected = -stats.binom.logsf(users["discoveries"] - 1, users["links"], rate)
    assert users["surprisal"].tolist() == pytest.approx(expected)


def test_both_nulls_against_every_possible_outcome():
    user = np.array([0, 0, 1, 2, 0, 1, 1, 3])
    net = network(user, [0, 1, 2, 3, 2, 0, 1, 3], np.arange(8))
    k = np.bincount(user)
    outcomes = np.array(list(itertools.product(*map(range, k + 1))))
    # In periods of three links. In the second, users 0 and 1 each have one item already.
    for null, rate in [("binomial", 0.5), ("time-aware", [5 / 6, 1 / 2, 1 / 3, 0])]:
        weight = stats.binom.pmf(outcomes, k, rate).prod(axis=1)
        highest = -stats.binom.logsf(outcomes - 1, k, rate).min(axis=1)
        test = lu.discoverer_test(net, 1, 1, null, period=3, draws=100_000, seed=0)
        observed = -stats.binom.logsf(np.array([2, 1, 1, 0]) - 1, k, rate)
        chances = [weight[highest >= s - 1e-9].sum() for s in observed]
        assert test.users["p_value"].tolist() == pytest.approx(chances)
        mean = weight[weight > 0] @ highest[weight > 0]
        assert test.null_highest.mean() == pytest.approx(mean, abs=0.01)
        percentile = np.quantile(highest, 0.95, weights=weight, method="inverted_cdf")
        assert test.threshold == pytest.approx(percentile)


@pytest.mark.parametrize("null", ["time-aware", "binomial"])
def test_neither_row_order_nor_names_matter(null):
    rng = np.random.default_rng(0)
    links = without_discoverers("tied days", rng).to_pandas()
    mixed = links.sample(frac=1, random_state=rng)
    renamed = network(rng.permutation(200)[mixed["source"]], -mixed["target"], mixed["time"])
    one, other = (
        lu.discoverer_test(net, null=null, seed=1) for net in (network(*links.T.values), renamed)
    )
    assert np.array_equal(one.null_highest, other.null_highest) and one.p_value == other.p_value


def test_the_binomial_null_scores_as_discoveries_does():
    net = lu.datasets.load("movielens")
    test = lu.discoverer_test(net, null="binomial", draws=10, seed=0)
    pd.testing.assert_frame_equal(test.users.drop(columns="p_value"), lu.discoveries(net))
    assert "binomial: highest 58.8" in repr(test)


@pytest.mark.parametrize("null", ["time-aware", "binomial"])
@pytest.mark.parametrize("size", [1, 200])
def test_where_all_is_tied_nobody_stands_out(null, size):
    net = network(np.arange(size) % 7, np.arange(size), np.zeros(size))
    test = lu.discoverer_test(net, top=1, null=null, period=10**30, seed=0)
    assert test.p_value == 1 and test.discoverers.empty


@pytest.mark.parametrize(
    "options, words",
    [
        ({"null": "shuffle"}, "not 'shuffle'"),
        ({"period": 1}, "period"),
        ({"draws": 0}, "draws"),
        ({"draws": 10**12}, "at most"),
        ({"seed": "a"}, "seed"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(ValueError, match=words):
        lu.discoverer_test(network([0], [0], [0]), top=1, **options)
