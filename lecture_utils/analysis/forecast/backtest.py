"""Forecast from a date in the past, beside three simple rules, and see what really happened."""

import numpy as np
import pandas as pd

from lecture_utils.analysis.forecast.calibration import LEVEL, forecast_from
from lecture_utils.analysis.forecast.fit import fit_citations
from lecture_utils.analysis.forecast.past import Past
from lecture_utils.arguments import Floats, Numbers, flag, real_number, whole_number
from lecture_utils.clock import Moment, Span
from lecture_utils.network import GrowingNetwork, require_network

FEWEST_PAPERS = 10
METHODS = [
    "no more citations",
    "constant factor",
    "regression",
    "maximum likelihood",
    "regularised",
]


def backtest(
    net: GrowingNetwork,
    now: Moment,
    horizon: Span,
    ages: tuple[Span, Span],
    least: int = 10,
    calibrate: bool = True,
) -> pd.DataFrame:
    """Forecast citations at ``now + horizon``, from nothing but the network as it stood at ``now``.

    The papers forecast are those with ``least`` citations or more, and an age from ``ages[0]`` up
    to but not including ``ages[1]``. The two fitted baselines learn from the papers that met the
    same conditions one ``horizon`` earlier. The regression predicts the logarithm of the count
    from those of the citations so far and in the last third of ``ages[0]``, each plus one.
    See Wang et al. (2014), and chapter 8.

    Returns
    -------
    DataFrame
        One row a paper, by label: the ``truth``; the forecasts ``no more citations``, ``constant
        factor``, ``regression``, ``maximum likelihood`` and ``regularised``; and ``low`` and
        ``high``. The last three are what :func:`forecast` would have said at ``now``.

    Raises
    ------
    ValueError
        If the data end before ``now + horizon``, if fewer than 10 papers are there to forecast or
        to learn from, or if there is too little past to calibrate on.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> len(backtest(lu.datasets.load("pubmed"), now=1999, horizon=10, ages=(5, 10), least=3))
    447
    """
    line = require_network(net).timeline
    least = whole_number("least", least, 1)
    calibrate = flag("calibrate", calibrate)
    now = line.moment("now", now)
    horizon = line.clock.span("horizon", horizon)
    if not np.any(line.tidy(line.time - now - horizon) >= 0):
        raise ValueError(f"{net} ends before now + horizon")
    if np.shape(np.array(ages, object)) != (2,):
        raise ValueError(f"ages must be a pair, the youngest and the oldest, not {ages!r}")
    youngest, oldest = (line.clock.span("ages", age) for age in ages)
    real_number("ages[1]", oldest, above=youngest)
    past = Past(net)

    def chosen(t: float) -> Numbers:
        age = t - line.birth
        of_age = (line.tidy(age - youngest) >= 0) & (line.tidy(age - oldest) < 0)
        return np.flatnonzero(of_age & (past.counts(t) >= least))

    def predictors(t: float, papers: Numbers) -> Floats:
        so_far = past.counts(t)
        recent = so_far - past.counts(t - youngest / 3)
        return np.column_stack((np.ones(net.n_nodes), np.log1p(so_far), np.log1p(recent)))[papers]

    so_far, earlier = past.counts(now), past.counts(now - horizon)
    tested, training = chosen(now), chosen(now - horizon)
    if min(len(tested), len(training)) < FEWEST_PAPERS:
        raise ValueError(
            f"a backtest needs {FEWEST_PAPERS} nodes to forecast and as many to learn from, "
            f"but these settings give {len(tested)} and {len(training)}"
        )
    slopes = np.linalg.lstsq(predictors(now - horizon, training), np.log(so_far[training]))[0]
    age = past.ages(now)[tested]
    plain = fit_citations(past.histories(now, tested), age, regularise=False)
    ours = forecast_from(past, now, horizon, calibrate).loc[tested]
    columns = {
        "truth": past.counts(now + horizon)[tested],
        "no more citations": so_far[tested],
        "constant factor": so_far[tested] * np.median(so_far[training] / earlier[training]),
        "regression": np.exp(predictors(now, tested) @ slopes),
        "maximum likelihood": plain.predict(age + horizon),
        "regularised": ours["forecast"].to_numpy(),
        "low": ours["low"].to_numpy(),
        "high": ours["high"].to_numpy(),
    }
    return pd.DataFrame(columns, index=net.labels[tested])


def score_backtest(table: pd.DataFrame) -> pd.DataFrame:
    """Score each method in a table from :func:`backtest`. Lower is better, except for coverage.

    See chapter 8.

    Returns
    -------
    DataFrame
        One row a method.

        - ``log_error``: the mean of ``|ln(forecast / truth)|``, for which the best possible
          forecast is the true median. Rank the methods by this.
        - ``interval_score``: the weighted interval score of Bracher et al. (2021) on the same
          scale. It is proper: it rewards an honest interval, and punishes one that is too wide or
          too narrow. For a method without an interval it is the log error.
        - ``median_relative_error``: easy to read, but it looks at the middle node alone. Wherever
          half the nodes gain nothing, it crowns "no more citations".
        - ``overshot``: the share of forecasts above three times the truth.
        - ``coverage``: the share of 90% intervals that hold the truth, or NaN without intervals.

    Raises
    ------
    ValueError
        If the table is empty, or lacks the truth, the regularised forecast or its interval.

    Examples
    --------
    >>> table = pd.DataFrame({"truth": [10, 40], "regularised": 20, "low": 10, "high": 30})
    >>> score_backtest(table).loc["regularised", ["log_error", "coverage"]].round(2).tolist()
    [0.69, 0.5]
    """
    needed = ["truth", "regularised", "low", "high"]
    if not isinstance(table, pd.DataFrame) or table.empty or not set(needed) <= set(table):
        raise ValueError(f"table must come from backtest, with the columns {needed}")
    ratio = table[[name for name in METHODS if name in table]].div(table["truth"], axis=0)
    log_error = ratio.apply(np.log).abs().mean()
    scores = pd.DataFrame({"log_error": log_error, "interval_score": log_error})
    scores["median_relative_error"] = (ratio - 1).abs().median()
    scores["overshot"] = (ratio > 3).mean()

    low, high = (np.log((table[end] / table["truth"]).to_numpy()) for end in ("low", "high"))
    outside = np.maximum(low, -high).clip(min=0)
    tail = (1 - LEVEL) / 2
    of_interval = np.mean(tail * (high - low) + outside)
    scores.loc["regularised", "interval_score"] = (log_error["regularised"] / 2 + of_interval) / 1.5
    scores.loc["regularised", "coverage"] = np.mean(outside == 0)
    return scores
