import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecture_utils as lu


def network(links, birth):
    source, target = np.array(links, int).reshape(-1, 2).T
    return lu.GrowingNetwork(source, target, np.zeros(len(source)), birth)


@st.composite
def networks(draw):
    """With cycles, loops, repeated links, dangling and isolated nodes, born in any order."""
    birth = draw(st.lists(st.integers(-5, 5), min_size=1, max_size=12))
    node = st.integers(0, len(birth) - 1)
    return network(draw(st.lists(st.tuples(node, node), max_size=40)), birth)


def linear_solve(net, c, start):
    start = start / start.sum()
    moves = np.zeros((net.n_nodes, net.n_nodes))
    np.add.at(moves, (net.target, net.source), 1 / net.out_degree()[net.source])
    moves[:, net.out_degree() == 0] = start[:, None]
    return np.linalg.solve(np.eye(net.n_nodes) - c * moves, (1 - c) * start)


@given(networks(), st.sampled_from([0, 0.5, 0.85, 0.99, 0.9999]), st.floats(0.001, 100))
def test_both_agree_with_a_linear_solve(net, c, tau):
    recent = np.exp((net.birth - net.birth.max()) / tau)
    for score, start in [
        (lu.pagerank(net, c), np.ones(net.n_nodes)),
        (lu.citerank(net, tau, c), recent),
    ]:
        assert np.abs(score - linear_solve(net, c, start)).sum() < 1e-9
        assert score.min() > -1e-15 and score.sum() == pytest.approx(1, abs=1e-14)


def test_known_values():
    assert lu.pagerank(network([(0, 1)], [0, 0])) == pytest.approx([20 / 57, 37 / 57], abs=1e-9)
    score = lu.pagerank(network([(0, 1), (1, 2)], np.arange(2000)))
    assert score[2] == pytest.approx(0.001285, abs=5e-7)


def test_a_long_chain_against_the_order_of_birth():
    n, c = 300_000, 0.85
    nodes = np.arange(n)
    visits = 1 - c ** (nodes + 1.0)
    score = lu.pagerank(lu.GrowingNetwork(nodes[:-1], nodes[1:], nodes[1:], nodes))
    assert np.abs(score - visits / visits.sum()).sum() < 1e-9


def test_real_messages_agree_with_networkx():
    net = lu.datasets.load("collegemsg")
    theirs = nx.pagerank(net.to_networkx(), tol=1e-15, max_iter=1000)
    assert np.abs(lu.pagerank(net) - [theirs[label] for label in net.labels]).sum() < 1e-9


def test_numbering_and_row_order_do_not_matter():
    net, rng = lu.datasets.load("pubmed"), np.random.default_rng(0)
    number, rows = rng.permutation(net.n_nodes), rng.permutation(net.n_links)
    ends = number[net.source[rows]], number[net.target[rows]]
    other = lu.GrowingNetwork(*ends, net.time[rows], net.birth[np.argsort(number)])
    assert np.abs(lu.pagerank(other)[number] - lu.pagerank(net)).sum() < 2e-9
    assert len(set(lu.pagerank(other)[other.in_degree() == 0])) == 1


def test_the_limits_of_citerank():
    net = network([(1, 0), (2, 1)], [-(2**62), 0, 2**62 + 5])
    assert lu.citerank(net, tau=1e300) == pytest.approx(lu.pagerank(net, c=0.5))
    assert lu.citerank(net, tau=1e-300) == pytest.approx([1 / 7, 2 / 7, 4 / 7])


def test_no_nodes_and_no_links():
    assert lu.pagerank(network([], [])).shape == lu.citerank(network([], []), 1).shape == (0,)
    assert lu.pagerank(network([], [1, 2])).tolist() == [0.5, 0.5]


@pytest.mark.parametrize("c", [1, -0.1, "high", np.nan])
def test_bad_c(c):
    with pytest.raises(ValueError, match=f"c must .* not {c!r}"):
        lu.pagerank(network([], [1]), c)


def test_other_bad_input():
    with pytest.raises(ValueError, match="tau must .* not 0"):
        lu.citerank(network([], [1]), tau=0)
    with pytest.raises(ValueError, match="not a DiGraph"):
        lu.pagerank(nx.DiGraph())
