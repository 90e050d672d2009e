import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lecture_utils as lu

SCORES = st.sampled_from([0.0, 1e-7, 1.1e-7, 1.0000001e-7, 0.1, -3.0, 1e9, 1e9 + 1e-3, 1e100])


def one_at_a_time(score, birth, window):
    """The definition, in exact arithmetic."""
    ordered, window = np.sort(birth), min(window, len(birth))
    for own, born in zip(score, birth, strict=True):
        start = (np.sum(birth < born) + np.sum(birth <= born) - window) // 2
        start = np.clip(start, 0, len(birth) - window)
        near = (birth >= ordered[start]) & (birth <= ordered[start + window - 1])
        peers = [Fraction(value) for value in score[near]]
        deviation = statistics.pstdev(peers)
        yield float(Fraction(own) - statistics.mean(peers)) / deviation if deviation else 0


@given(st.lists(st.tuples(SCORES, st.integers(-6, 12)), max_size=40), st.integers(2, 15))
def test_it_follows_the_definition(nodes, window):
    score, birth = np.array(nodes).reshape(-1, 2).T
    expected = list(one_at_a_time(score, birth, window))
    assert lu.rescale(score, birth, window) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("window", [100, 101])
@pytest.mark.parametrize("first_birth", [-500, 2**60])
def test_it_agrees_with_pandas_away_from_the_ends(window, first_birth):
    rng = np.random.default_rng(0)
    score, order = pd.Series(rng.exponential(size=1000)), rng.permutation(1000)
    rolling = score.rolling(window, center=True)
    expected = ((score - rolling.mean()) / rolling.std(ddof=0)).to_numpy()
    result = lu.rescale(score[order], first_birth + order, window)[np.argsort(order)]
    assert result[50:-50] == pytest.approx(expected[50:-50], abs=1e-9)


def test_huge_scores_leave_no_trace_outside_their_windows():
    score = 1e-7 * (1 + np.random.default_rng(0).random(200_000))
    score[[10, 70_000]] = 1e8
    result = lu.rescale(score, np.arange(len(score)))
    for node in (511, 69_499, 70_501, 199_000):
        assert result[node] == pytest.approx(stats.zscore(score[node - 500 : node + 500])[500])


@pytest.mark.parametrize("unit", [1e-300, 1e300, 1])
def test_the_unit_does_not_matter(unit):
    assert lu.rescale(np.array([1, 3, 8]) * unit, [7, 7, 7]) == pytest.approx(
        stats.zscore([1, 3, 8])
    )


@pytest.mark.parametrize(
    "arguments, words",
    [
        (([1, 2], [1]), "2 entries"),
        (([1, np.nan], [1, 2]), "NaN"),
        (([1, 2], ["a", "b"]), "numbers"),
        (([1, 2], [1, 2], 1), "not 1"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(ValueError, match=words):
        lu.rescale(*arguments)
