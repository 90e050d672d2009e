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
