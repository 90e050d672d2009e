import numpy as np
import pytest

import lecture_utils as lu


@pytest.mark.parametrize(
    "name, size",
    [("words", 18_855), ("terrorism", 9101), ("blackouts", 211), ("cities", 19_447)]
    + [("fires", 203_785), ("flares", 12_773), ("quakes", 19_302), ("surnames", 2753)],
)
def test_samples_have_their_published_size(name, size):
    values = lu.datasets.load(name)
    assert values.shape == (size,) and values.min() > 0


def test_pubmed_keeps_known_years_and_estimates_the_rest():
    net = lu.datasets.load("pubmed")
    assert (net.n_nodes, net.n_links, np.sum(net.in_degree() >= 30)) == (19_717, 44_335, 53)
    assert np.array_equal(net.birth[net.source], net.time)
    assert np.all(net.birth[net.target] <= net.time)
    assert list(lu.datasets.account("pubmed").values()) == [44_335, 19_717 - 3877, 20, 0]


def test_collegemsg():
    net = lu.datasets.load("collegemsg")
    pairs = set(zip(net.source, net.target, strict=True))
    assert (net.n_nodes, len(pairs)) == (1899, 20_296)
    assert list(lu.datasets.account("collegemsg").values()) == [59_835, 1235]


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ValueError, match="'word'.*words"):
        lu.datasets.load("word")


def load(name):
    if not lu.datasets.is_ready(name):
        pytest.skip("needs downloaded data: run `course data`")
    return lu.datasets.load(name)


def test_hepth_is_dated_by_its_numbers():
    net = load("hepth")
    top = net.in_degree().argmax()
    assert (net.labels[top], net.in_degree()[top]) == ("9711200", 2414)
    assert net.birth[top] == 1997 + 10 / 12
    assert net.birth[list(net.labels).index("0001001")] == 2000
    assert list(lu.datasets.account("hepth").values())[:4] == [352_807 - 39, 943, 7338 - 39, 39]


def test_the_cases_line_up_with_the_citations():
    net, cases = load("scotus"), load("scotus_cases")
    assert np.array_equal(net.labels, cases["caseid"]) and np.array_equal(net.birth, cases["year"])
    assert (len(cases), cases["oxford"].sum(), cases["liihc"].sum()) == (30_288, 543, 623)
    assert list(lu.datasets.account("scotus").values()) == [216_738, 0, 8001, 4871]


@pytest.mark.parametrize(
    "name, users, items, links",
    [("movielens", 671, 9066, 100_004), ("ciao", 5868, 10_724, 143_217)]
    + [("amazon_toys", 19_412, 11_924, 167_597), ("movietweetings", 16_554, 10_506, 100_000)],
)
def test_ratings_have_their_published_size(name, users, items, links):
    net = load(name)
    assert (np.sum(~net.is_item), np.sum(net.is_item), net.n_links) == (users, items, links)
