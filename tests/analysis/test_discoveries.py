import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lecture_utils as lu

ROWS = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 5), st.integers(0, 6)), min_size=1)


def network(rows):
    table = pd.DataFrame(rows, columns=["source", "target", "time"])
    return lu.GrowingNetwork.from_pandas(table, bipartite=True)


def random_rows(n, seed):
    rng = np.random.default_rng(seed)
    return np.column_stack((rng.integers(40, size=n), rng.integers(300, size=n), np.arange(n) // 7))


@given(ROWS, st.integers(1, 6), st.integers(1, 4))
def test_against_the_definition(rows, n_hits, first):
    when = {}
    for user, item, time in sorted(rows, reverse=True):
        when[user, item] = time
    times = {item: [t for (_, i), t in when.items() if i == item] for _, item in when}
    n_hits = min(n_hits, len(times))
    found = {
        (user, item)
        for (user, item), time in when.items()
        if sum(len(other) > len(times[item]) for other in times.values()) < n_hits
        and sum(other < time for other in times[item]) < first
    }
    marked = lu.mark_discoveries(network(rows), n_hits / len(times), first)
    assert marked.set_index(["user", "item"])["time"].to_dict() == when
    assert set(marked.query("discovery").set_index(["user", "item"]).index) == found

    table = lu.discoveries(network(rows), n_hits / len(times), first)
    assert table["links"].sum() == len(when)
    for user, (k, d, ratio, surprisal) in table.iterrows():
        p = len(found) / len(when)
        assert (k, d) == (sum(u == user for u, _ in when), sum(u == user for u, _ in found))
        assert (ratio, surprisal) == pytest.approx((d / k / p, -stats.binom.logsf(d - 1, k, p)))


def test_the_top_is_not_lost_to_rounding():
    rows = [(user, item, user) for item in range(100) for user in range(item + 1)]
    assert lu.mark_discoveries(network(rows), top=0.29).query("hit")["item"].nunique() == 29


def test_one_kind_of_node():
    net = lu.preferential_attachment(1000, seed=1)
    assert lu.discoveries(net, first=10**30)["discoveries"].sum() >= np.sort(net.in_degree())[-1]


@pytest.mark.parametrize(
    "options, words",
    [
        ({"top": 0.01}, "0.01 of 2 items"),
        ({"top": 5}, "at most 1, not 5"),
        ({"top": np.nan}, "nan"),
        ({"first": 0}, "first"),
        ({"net": [(0, 1)]}, "GrowingNetwork"),
        ({"net": lu.GrowingNetwork([], [], [], [])}, "0 items"),
    ],
)
@pytest.mark.parametrize("function", [lu.discoveries, lu.mark_discoveries, lu.discoverer_test])
def test_bad_input(function, options, words):
    with pytest.raises(ValueError, match=words):
        function(**{"net": network([(0, 0, 0), (0, 1, 1)]), "top": 0.5, **options})


def test_young_items_by_hand():
    rows = [("a", "hit", 1), ("b", "hit", 2), ("b", "old", 3), ("a", "new", 4), ("a", "new", 5)]
    rows += [("b", "new", 6), ("c", "new", 7), ("d", "new", 8)]
    items = lu.young_items(network(rows), [5], young=2, horizon=2, top=0.4, first=1)
    assert items.drop(columns="surprisal").to_numpy().tolist() == [[5, "new", "a", 2, 2]]
    assert items["surprisal"].tolist() == pytest.approx([-np.log(1 - 0.75**2)])


def test_the_future_changes_only_the_gains():
    past = random_rows(500, 0)
    one, other = (
        lu.young_items(network(np.vstack((past, random_rows(900, s) + (0, 0, 99)))), [80], 50, 99)
        for s in (1, 2)
    )
    assert len(one) > 20 and one["surprisal"].any() and not one.equals(other)
    assert one.drop(columns="gained").equals(other.drop(columns="gained"))


def test_a_history_that_repeats_itself_persists_fully():
    rows = random_rows(1400, 0)
    same, fresh = rows + (0, 1000, 200), random_rows(1400, 1) + (0, 1000, 200)
    assert lu.persistence(network(np.vstack((rows, same))), 2) == pytest.approx([1])
    assert abs(lu.persistence(network(np.vstack((rows, fresh))), 2)[0]) < 0.5
    assert np.isnan(lu.persistence(network(rows), 3, least=1000)).tolist() == [True] * 3


def test_impossible_validations():
    net = network(random_rows(500, 0))
    for dates in ([], [70]):
        with pytest.raises(ValueError, match="horizon = 10"):
            lu.young_items(net, dates, 5, 10)
    with pytest.raises(ValueError, match="not 1000"):
        lu.persistence(net, 1000)
