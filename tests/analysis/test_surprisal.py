import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecture_utils as lu


def exact(k, d, p):
    """Sum the smaller tail outwards from d, with 50 digits."""
    with mpmath.workdps(50):
        p, upper = mpmath.mpf(p), d > k * p
        n = d if upper else d - 1
        term = total = mpmath.binomial(k, n) * p**n * (1 - p) ** (k - n)
        while term > total * 1e-16:
            term *= (k - n) * p / ((n + 1) * (1 - p)) if upper else n * (1 - p) / ((k - n + 1) * p)
            n, total = n + (1 if upper else -1), total + term
        return float(-mpmath.log(total) if upper else -mpmath.log1p(-total))


def test_the_lectures_top_ten():
    k = [188, 244, 217, 237, 190, 364, 185, 73, 41, 60]
    d = [59, 50, 35, 26, 24, 26, 18, 11, 9, 10]
    printed = [187.6, 135.3, 86.4, 54.4, 53.8, 43.5, 36.1, 27.6, 26.4, 26.2]
    assert lu.surprisal(k, d, 0.006086) == pytest.approx(printed, abs=0.051)


@pytest.mark.parametrize("k", [3, 40, 2000, 10**5, 10**7])
@pytest.mark.parametrize("p", [1e-12, 0.006, 0.5, 0.999])
def test_against_fifty_digits(k, p):
    spread = np.sqrt(k * p * (1 - p))
    near = k * p + spread * np.array([-8, -2, 0, 3, 29, 31, 38, 100])
    for d in np.unique(np.clip([*near, 1, 2, 20, 30, 0.75 * k, k], 1, k).astype(int)).tolist():
        assert lu.surprisal(k, d, p) == pytest.approx(exact(k, d, p), rel=1e-9, abs=1e-300)


@given(st.integers(1, 3000), st.floats(1e-300, 0.99))
def test_it_rises_with_d_from_zero_to_its_closed_form(k, p):
    s = lu.surprisal(k, np.arange(k + 1), p)
    assert s[0] == 0 and np.all(np.diff(s) > -1e-290)
    assert s[-1] == pytest.approx(-k * np.log(p), rel=1e-9)


def test_shapes_and_certainties():
    assert isinstance(lu.surprisal(3, 1, 0.5), float)
    assert lu.surprisal([[5], [6]], [0, 1, 2], 0.1).shape == (2, 3)
    assert lu.surprisal([], [], 0.1).shape == (0,)
    assert lu.surprisal([0, 5, 5, 5], [0, 0, 5, 1], [0.5, 0, 1, 0]).tolist() == [0, 0, 0, np.inf]


@pytest.mark.parametrize(
    "arguments, words",
    [
        ((5, 6, 0.1), "d must .* not 6"),
        ((5, 1.5, 0.1), "not 1.5"),
        ((-1, 0, 0.1), "k must .* not -1"),
        ((1e15, 1, 0.1), "1e9"),
        ((5, 1, 1.2), "not 1.2"),
        ((5, 1, np.nan), "NaN"),
        (("5", 1, 0.1), "must hold numbers"),
        (([5, 6], [1, 2, 3], 0.1), "shape"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(ValueError, match=words):
        lu.surprisal(*arguments)
