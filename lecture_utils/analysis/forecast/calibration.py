"""Forecasts for a whole network, with intervals that its own past has corrected.

The model's intervals allow for luck and for doubt about a node's parameters, but not for the model
being wrong. So we forecast from earlier dates, see by how much those intervals should have been
wider, and widen today's by as much. That is conformal prediction (Romano et al., 2019).
"""

import numpy as np
import pandas as pd

from lecture_utils.analysis.forecast.fit import OFFSET, CitationFit
from lecture_utils.analysis.forecast.histories import Citations
from lecture_utils.analysis.forecast.past import Past
from lecture_utils.analysis.forecast.posterior import posterior_draws
from lecture_utils.arguments import Floats, flag
from lecture_utils.clock import Span
from lecture_utils.network import GrowingNetwork, require_network
from lecture_utils.progress import each

LEVEL = 0.9
HORIZONS_BACK = (1, 1.5, 2)  # several dates, because a boom or a slump hits all nodes at once
CLASSES = [1, 3, 10, 30]  # of the count so far. Each has a correction of its own.
FEWEST_CHECKS = 30


def forecast(net: GrowingNetwork, horizon: Span, calibrate: bool = True) -> pd.DataFrame:
    """Forecast each node's in-degree one ``horizon`` after the last link, with a 90% interval.

    The forecast is that of :meth:`CitationFit.predict`, with a prior learned from all nodes. The
    interval is then widened, or narrowed, by as much as the same forecast would have needed from
    1, 1.5 and 2 horizons earlier. If the last date but one has 100 links or more, and the last
    under a quarter as many, the last counts as unfinished, and is not learned from. See Wang et al.
    (2013) for the model, Romano et al. (2019) for the correction, and chapter 8.

    Parameters
    ----------
    horizon : float or str
        How far to look ahead, such as ``5`` or ``"5 years"``.
    calibrate : bool
        ``False`` gives the model's own intervals, which on real data are too narrow.

    Returns
    -------
    DataFrame
        One row for each node that can receive links, by label: its in-degree ``now``, the
        ``forecast``, and the ``low`` and ``high`` ends of the interval.

    Raises
    ------
    ValueError
        If fewer than 30 nodes were there one horizon ago, which is too little past to calibrate on.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> table = forecast(lu.datasets.load("pubmed").until(1990), horizon=3)
    >>> list(table), bool(table["forecast"].between(table["low"], table["high"]).all())
    (['now', 'forecast', 'low', 'high'], True)
    """
    past = Past(require_network(net))
    horizon = net.clock.span("horizon", horizon)
    table = forecast_from(past, past.last_time(np.inf), horizon, flag("calibrate", calibrate))
    return table.set_axis(net.labels[table.index])


def forecast_from(past: Past, now: float, horizon: float, calibrate: bool) -> pd.DataFrame:
    """Forecast from ``now``, with no look at anything later. The index is the node's number."""
    watched = past.last_finished_time(now)
    dates = {past.last_time(watched - back * horizon) for back in HORIZONS_BACK if calibrate}
    dates = {date for date in dates if np.any(past.known(date) & (past.ages(date) > 0))}
    if calibrate and max((past.known(date).sum() for date in dates), default=0) < FEWEST_CHECKS:
        raise ValueError(
            f"there is too little past to calibrate on: that takes {FEWEST_CHECKS} nodes that were "
            f"linked one horizon ({past.line.clock.length(horizon)}) before the end. Shorten the "
            "horizon, or pass calibrate=False for the model's own intervals"
        )
    table = _model_forecast(past, watched, now + horizon)
    if calibrate:
        checks = [_checked_forecast(past, date, horizon) for date in each(sorted(dates), "date")]
        table = _widened(table, pd.concat(checks))

    nodes = np.flatnonzero(past.net.candidates & (past.ages(now) >= 0))
    newborn = table[table["now"] == 0].median().fillna(0)  # for those of an unfinished date
    so_far = pd.Series(past.counts(now)[nodes], nodes)
    return table.reindex(nodes).fillna(newborn).clip(lower=so_far, axis=0).assign(now=so_far)


def _model_forecast(past: Past, now: float, then: float) -> pd.DataFrame:
    nodes = np.flatnonzero(past.net.candidates & (past.ages(now) >= 0))
    age = past.ages(now)[nodes]
    examples = np.flatnonzero(past.known(now)[nodes])
    if not np.any(age[examples] > 0):
        raise ValueError(f"{past.net} has no history to forecast from")
    data = Citations.of(past.histories(now, nodes), age, resolution=None)
    fit = CitationFit(OFFSET, True, data, posterior_draws(data, OFFSET, examples))
    later = age + (then - now)
    low, high = fit.interval(later, LEVEL)
    columns = {"now": data.counts, "forecast": fit.predict(later), "low": low, "high": high}
    return pd.DataFrame(columns, index=nodes)


def _checked_forecast(past: Past, date: float, horizon: float) -> pd.DataFrame:
    """Forecast the nodes that were known on an earlier date, and add the ``truth``."""
    table = _model_forecast(past, date, date + horizon)
    table["truth"] = past.counts(date + horizon)[table.index]
    return table[past.known(date)[table.index]]


def _widened(table: pd.DataFrame, checks: pd.DataFrame) -> pd.DataFrame:
    """Move both ends outwards by the margin that would have covered 90% of the ``checks``."""

    def log_gain(rows: pd.DataFrame, column: str) -> Floats:
        return np.log1p((rows[column] - rows["now"]).to_numpy())

    truth = log_gain(checks, "truth")
    misses = np.maximum(truth - log_gain(checks, "high"), log_gain(checks, "low") - truth)
    classes = np.digitize(table["now"], CLASSES)
    classes_of_checks = np.digitize(checks["now"], CLASSES)
    margin = np.empty(len(table))
    for own_class in np.unique(classes):
        # A class with too few checks borrows from the nearest classes.
        distance = np.abs(classes_of_checks - own_class)
        peers = misses[distance <= np.sort(distance)[FEWEST_CHECKS - 1]]
        rank = int(np.ceil(LEVEL * (len(peers) + 1)))
        margin[classes == own_class] = np.sort(peers)[rank - 1]
    low = np.ceil(np.expm1(log_gain(table, "low") - margin).clip(min=0) - 1e-9)
    high = np.floor(np.expm1((log_gain(table, "high") + margin).clip(max=700)) + 1e-9)
    return table.assign(
        low=np.minimum(table["now"] + low, np.floor(table["forecast"])),
        high=np.maximum(table["now"] + high, np.ceil(table["forecast"])),
    )
