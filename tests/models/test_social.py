import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecture_utils as lu

chance = st.floats(0, 1)


def graph(net):
    return nx.Graph(zip(net.source.tolist(), net.target.tolist(), strict=True))


@pytest.mark.parametrize("sharpness", [0.5, 2, 30])
def test_each_pair_on_the_ring_has_its_chance(sharpness):
    rng, places = np.random.default_rng(0), np.array([0.9, 0, 0.5, 0.05, 0.05, 0.3, 0.62, 0.97])
    seen = np.zeros((8, 8))
    for _ in range(3000):
        net = lu.hidden_space_model(places, 0.12, sharpness, rng)
        np.add.at(seen, (net.source, net.target), 1 / 3000)
    gap = np.abs(places[:, None] - places)
    expected = np.tril(1 / (1 + (np.minimum(gap, 1 - gap) / 0.12) ** sharpness), -1)
    assert seen == pytest.approx(expected, abs=0.035)


def test_a_sharp_ring_has_clustering_three_quarters():
    net = lu.hidden_space_model(np.random.default_rng(0).random(3000), 0.002, 200, seed=1)
    assert nx.transitivity(graph(net)) == pytest.approx(0.75, abs=0.01)


@given(st.integers(2, 40), chance, chance, chance, chance, st.integers(0, 99))
def test_people_meet_once_and_after_their_birth(n, density, closing, attachment, similarity, seed):
    net = lu.social_model(n, 1 + density * n / 2, closing, 0, attachment, None, similarity, seed)
    assert graph(net).number_of_edges() == net.n_links and np.all(net.source != net.target)
    assert np.all(net.birth[[net.source, net.target]] <= net.time) and nx.is_connected(graph(net))


def test_with_one_contact_each_attachment_is_the_basic_model():
    degree = lu.social_model(100_000, 1, attachment=1, seed=1).degree()
    assert np.mean(degree == 1) == pytest.approx(2 / 3, abs=0.005)


def test_replies_and_activity():
    activity = np.arange(5000) % 3
    net = lu.social_model(5000, 10, activity=activity, seed=1)
    initiatives = np.bincount(activity, net.out_degree() - 1)
    assert initiatives / initiatives.sum() == pytest.approx([0, 1 / 3, 2 / 3], abs=0.01)
    net = lu.social_model(5000, 10, reciprocation=0.5, seed=1)
    assert nx.reciprocity(nx.DiGraph(net.to_networkx())) == pytest.approx(2 / 3, abs=0.01)


def test_each_kind_of_user_keeps_to_its_role():
    net, kind = lu.inviter_model(3000, seed=1)
    invited = kind[net.source] == "inviter"
    assert np.array_equal(invited, kind[net.target] == "passive")
    assert np.all(net.degree()[net.target[invited]] == 1) and np.all(net.source != net.target)
    assert np.array_equal(net.birth[net.target[invited]], net.time[invited])
    assert np.all(net.birth[[net.source, net.target]] <= net.time)


def test_linkers_prefer_linkers_by_the_stated_factor():
    net, kind = lu.inviter_model(2000, preference=3, seed=1)
    weight, expected, found = np.ones(net.n_nodes), 0, 0
    for source, target, time in zip(net.source, net.target, net.time, strict=True):
        if kind[source] == "linker":
            inviters, linkers = (
                weight @ ((kind == k) & (net.birth <= time)) for k in ("inviter", "linker")
            )
            expected += inviters / (inviters + 3 * (linkers - weight[source]))
            found += kind[target] == "inviter"
        weight[[source, target]] += 1
    assert abs(found - expected) < 3 * np.sqrt(expected)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: lu.social_model(10**9, 5), "limit"),
        (lambda: lu.social_model(10, 2, closing=1.5), "from 0 to 1"),
        (lambda: lu.social_model(10, 2, activity=[1]), "10 entries"),
        (lambda: lu.hidden_space_model([np.nan], 1, 1), "NaN"),
        (lambda: lu.hidden_space_model(np.zeros(5000), 1, 1), "limit"),
        (lambda: lu.inviter_model(10, shares=[1, 1]), "three"),
        (lambda: lu.inviter_model(10**9), "limit"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(ValueError, match=words):
        call()
