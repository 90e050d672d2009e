"""No result depends on the unit or the spelling of time."""

import datetime

import numpy as np
import pandas as pd
import pytest

import lecture_utils as lu

YEAR = 365.25


def respell(net, spell):
    links = net.to_pandas().assign(time=spell(net.time))
    return lu.GrowingNetwork.from_pandas(links, births=pd.Series(spell(net.birth), net.labels))


@pytest.fixture(scope="module", params=["{}-01-01", "{}-12-31", "1 July {}"])
def twins(request):
    numbered = lu.datasets.load("pubmed")
    return numbered, respell(numbered, lambda years: [request.param.format(y) for y in years])


def test_years_as_dates_give_the_same_backtest(twins):
    numbered, dated = twins
    expected = lu.backtest(numbered, 1990, 5, (5, 10), least=2)
    for spans in [("5 years", ("5 years", "10 years")), (1825, (1825, 3650))]:
        pd.testing.assert_frame_equal(
            lu.backtest(dated, "1990", *spans, least=2), expected, rtol=1e-3
        )


def test_years_as_dates_give_the_same_measures(twins):
    numbered, dated = twins
    ours, theirs = lu.empirical_relevance(dated, "4 years"), lu.empirical_relevance(numbered, 4)
    assert ours.by_age.to_numpy() == pytest.approx(theirs.by_age.to_numpy())
    assert np.array_equal(ours.by_age.index, YEAR * theirs.by_age.index)
    assert lu.empirical_relevance(dated).total == pytest.approx(
        YEAR * lu.empirical_relevance(numbered).total
    )
    assert lu.citerank(dated, "2.6 years") == pytest.approx(lu.citerank(numbered, 2.6))
    assert np.array_equal(dated.until("1999").target, numbered.until(1999).target)
    ranks = [
        lu.track_ranks(net, [9, 99], lambda past: {"k": past.in_degree()}, times).to_numpy()
        for net, times in [(dated, ["2000", "2005"]), (numbered, [2000, 2005])]
    ]
    assert np.array_equal(*ranks)
    young = [
        lu.young_items(dated, ["2000"], "2 years", "5 years").drop(columns="date"),
        lu.young_items(numbered, [2000], 2, 5).drop(columns="date"),
    ]
    pd.testing.assert_frame_equal(*young)


def test_ages_counted_in_true_days_fit_as_well(twins):
    past = twins[1].until("1999")
    histories, ages = lu.citation_histories(past), past.age("1999")
    exact, by_hand = (
        lu.fit_citations(histories, age).predict(age + 1826)
        for age in (ages, past.time.max() - past.birth)
    )
    assert by_hand == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("scale, shift", [(0.1, 0), (1 / 12, 1992), (1e-12, 0), (0.3, 1.5e9)])
def test_windows_survive_rounding_errors(scale, shift):
    net = lu.relevance_model(101, m=20, aging=lambda age: 1 / age, seed=1)
    scaled = respell(net, lambda times: times * scale + shift)
    curve = lu.empirical_relevance(scaled, window=scale, start=shift).by_age
    assert curve.to_numpy() == pytest.approx(lu.empirical_relevance(net).by_age.to_numpy())
    assert [scaled.until(shift + scale + scale * t).n_links for t in range(99)] == [
        net.until(t + 1).n_links for t in range(99)
    ]
    assert scaled.timeline.tick == pytest.approx(scale)


def test_a_written_date_lasts_to_its_end():
    times = ["2014-12-31 23:00", "2015-01-01 12:00", "2015-01-02", "2015-12-31 18:00"]
    net = lu.GrowingNetwork.from_pandas(pd.DataFrame({"source": 1, "target": 2, "time": times}))
    moments = ["2014", "2015-01-01", datetime.date(2015, 1, 1), "2015-01", "2015"]
    moments += ["2015-01-01 11:59", pd.Timestamp("2015-01-01 13:00+01:00"), net.time[2]]
    assert [net.until(t).n_links for t in moments] == [1, 2, 2, 3, 4, 1, 2, 3]


def test_a_time_in_the_wrong_spelling_is_refused(twins):
    numbered, dated = twins
    for t in (2010, 20100101, 1262304000.0):
        with pytest.raises(ValueError, match="such as '2010'"):
            dated.until(t)
    with pytest.raises(ValueError, match="such as '2015'"):
        dated.until("01/02/2010")
    with pytest.raises(ValueError, match="plain numbers"):
        numbered.until("2010-01-01")
    with pytest.raises(ValueError, match="'3 years'"):
        lu.backtest(dated, "1999", 10, (5, 10))


def test_the_ratings_are_dated_and_still_give_numbers_of_days():
    ratings = lu.datasets.load("movielens")
    assert ratings.until("1999").n_links == np.sum(ratings.to_pandas()["time"] < 10_957) > 0
    assert lu.mark_discoveries(ratings)["time"].max() == ratings.time.max()
