import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecture_utils as lu


@given(st.lists(st.integers(-3, 9) | st.floats(-1e300, 1e300), min_size=1, max_size=30))
def test_tally_agrees_with_numpy(x):
    assert np.array_equal(lu.tally(x), np.unique(x, return_counts=True))
    values, share = lu.ccdf(x)
    assert share == pytest.approx([np.mean(np.array(x) >= value) for value in values])


def test_log_bins_refuse_what_has_no_logarithm():
    with pytest.raises(ValueError, match="positive"):
        lu.log_binned_mean([0, 1], [1, 1])
