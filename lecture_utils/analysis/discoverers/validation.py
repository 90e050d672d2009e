"""Does surprisal last, and does it predict?"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lecture_utils.analysis.discoverers.counting import discoveries, distinct_links
from lecture_utils.arguments import Floats, whole_number
from lecture_utils.clock import Span
from lecture_utils.network import GrowingNetwork, require_network
from lecture_utils.progress import each


def young_items(
    net: GrowingNetwork,
    dates: ArrayLike,
    young: Span,
    horizon: Span,
    top: float = 0.01,
    first: int = 5,
) -> pd.DataFrame:
    """On each date, find the young items with one link, and record what became of them.

    This tests whether a user's surprisal predicts success. See Medo et al. (2016), and chapter 11.

    Parameters
    ----------
    net, top, first
        As in :func:`discoveries`.
    dates : array
        The moments of forecasting. With dates ``young`` apart, no item is listed twice.
    young : float or str
        An item is young if its one link is less than this old.
    horizon : float or str
        For how long after the date its links are counted. The data must last that long.

    Returns
    -------
    DataFrame
        The ``date``, the ``item``, its one ``user``, that user's ``links`` and ``surprisal`` in
        the network as it stood on the date, and the links that the item then ``gained``.

    Raises
    ------
    ValueError
        If the data end less than ``horizon`` after a date, or hold too few items on one.

    Examples
    --------
    >>> net = GrowingNetwork([0, 1, 0, 1], [2, 2, 3, 3], time=[1, 2, 3, 4], birth=[0, 0, 0, 0])
    >>> young_items(net, [3], young=1, horizon=1, top=0.5, first=1).round(2)
       date  item  user  links  surprisal  gained
    0     3     3     0      2       0.59       1
    """
    line = require_network(net).timeline
    moments = line.moments("dates", dates)
    young, horizon = line.clock.span("young", young), line.clock.span("horizon", horizon)
    user, item, time = distinct_links(net)
    time = line.clock.even(time)
    if not len(moments) or not len(time) or line.tidy(moments.max() + horizon - time.max()) > 0:
        raise ValueError(
            f"dates must be one or more times that leave horizon = {line.clock.length(horizon)} "
            f"before the end of {net}, not {dates!r:.200}"
        )
    shown = line.clock.show(line.clock.last_day(moments)) if line.clock.dated else np.array(dates)
    tables = []
    for moment, date in each(list(zip(moments, shown, strict=True)), "date"):
        known = line.tidy(time - moment) <= 0
        recent = line.tidy(time - moment + young) > 0
        soon = ~known & (line.tidy(time - moment - horizon) <= 0)
        past = GrowingNetwork(user[known], item[known], time[known], net.birth)
        chosen = known & recent & (past.in_degree()[item] == 1)
        record = discoveries(past, top, first).loc[user[chosen]]
        gained = np.bincount(item[soon], minlength=net.n_nodes)
        columns = {
            "date": date,
            "item": net.labels[item[chosen]],
            "user": net.labels[user[chosen]],
            "links": record["links"].to_numpy(),
            "surprisal": record["surprisal"].to_numpy(),
            "gained": gained[item[chosen]],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def persistence(
    net: GrowingNetwork, parts: int = 4, least: int = 10, top: float = 0.01, first: int = 5
) -> Floats:
    """Correlate the users' surprisals between disjoint parts of the history.

    Each part has about the same number of links, and is analysed as a data set of its own.
    So an old item's first links *within a part* count as discoveries there. See chapter 11.

    Parameters
    ----------
    net, top, first
        As in :func:`discoveries`.
    parts : int
        The number of parts, from 2 to 100.
    least : int
        Two parts are compared on the users who have this many links in both.

    Returns
    -------
    array
        Pearson's correlation for the pairs (1, 2), (1, 3), ..., (2, 3), ... It is NaN where the
        parts share fewer than three such users, or where their surprisals do not vary.

    Raises
    ------
    ValueError
        If there are too many parts, or ``top`` amounts to less than one item in a part.

    Examples
    --------
    >>> from lecture_utils import datasets
    >>> persistence(datasets.load("collegemsg")).shape
    (6,)
    """
    least = whole_number("least", least, least=1)
    parts = whole_number("parts", parts, least=2, most=min(100, require_network(net).n_links))
    user, item, time = distinct_links(net)
    part_of = np.searchsorted(np.quantile(time, np.arange(1, parts) / parts), time)
    scores = {}
    for part in range(parts):
        inside = part_of == part
        piece = GrowingNetwork(user[inside], item[inside], time[inside], net.birth)
        table = discoveries(piece, top, first)
        scores[part] = table["surprisal"][table["links"] >= least]
    correlation = pd.DataFrame(scores).corr(min_periods=3).to_numpy()
    return correlation[np.triu_indices(parts, k=1)]
