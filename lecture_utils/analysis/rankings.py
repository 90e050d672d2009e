"""Two tests of a ranking: is it fair to all ages, and how soon does it find the best nodes?"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lecture_utils.analysis.rescaling import cohort_edges, scores_and_births
from lecture_utils.arguments import Floats, Numbers, number_array, real_number, whole_number
from lecture_utils.network import GrowingNetwork, require_network
from lecture_utils.progress import each

Metrics = Callable[[GrowingNetwork], Mapping[str, ArrayLike]]


@dataclass(frozen=True, eq=False)
class TimeBalance:
    """How the top of a ranking is spread over equal groups of nodes, from old to young.

    Attributes
    ----------
    counts : array
        The top nodes in each group.
    expected : float
        Their mean.
    imbalance : float
        Their standard deviation, divided by what a random ranking gives. About 1 is fair.
    """

    counts: Floats = field(repr=False)
    expected: float
    imbalance: float


def top_weights(score: ArrayLike, top: float = 0.01) -> Floats:
    """Return 1 for the nodes in the ``top`` share by score, and 0 for the others.

    Nodes that tie on the border share the places that are left, so the sum is ``top * N``.
    See chapter 9.

    Returns
    -------
    array
        A weight from 0 to 1 for each node.

    Raises
    ------
    ValueError
        If a score is not a finite number, or ``top`` is not above 0 and below 1.

    Examples
    --------
    >>> top_weights([9, 5, 5, 1], top=0.5)
    array([1. , 0.5, 0.5, 0. ])
    """
    scores = number_array("score", score)
    if real_number("top", top, above=0) >= 1:
        raise ValueError(f"top must be a share below 1, not {top!r}")
    return share_places(scores, top * len(scores))


def share_places(scores: Numbers, places: float) -> Floats:
    """Give the highest scores a place each. Those that tie for the last places share them.

    This is the package's one rule for ties at the top. Where a node must be in or out, it is in
    if it has any share.
    """
    if places >= len(scores):
        return np.ones(len(scores))
    last = -math.ceil(places)
    border = np.partition(scores, last)[last]  # finds one rank, without sorting the rest
    above, tied = scores > border, scores == border
    return np.where(tied, (places - above.sum()) / tied.sum(), above)


def time_balance(
    score: ArrayLike, birth: ArrayLike, top: float = 0.01, groups: int = 40
) -> TimeBalance:
    """Count the top nodes in equal groups by age, and compare their spread with chance.

    The imbalance is the standard deviation of the counts, divided by that for a random ranking.
    See Mariani et al. (2016), and chapter 10.

    Ties are shared out: in score as by :func:`top_weights`, and in birth time among the groups
    that the birth time spans. The spread by chance is exact, and allows for both.

    Parameters
    ----------
    score, birth : array
        One entry for each node, in any order.
    top : float
        The share of the nodes that counts as the top.
    groups : int
        The number of groups, from 2 to the number of nodes.

    Returns
    -------
    TimeBalance
        The counts and the imbalance.

    Raises
    ------
    ValueError
        If all scores or all births are equal, or there are more groups than nodes.

    Examples
    --------
    >>> balance = time_balance([4, 3, 2, 1], birth=[1, 2, 3, 4], top=0.5, groups=2)
    >>> balance.counts, round(balance.imbalance, 3)
    (array([2., 0.]), 1.732)
    """
    scores, births = scores_and_births(score, birth)
    n = len(scores)
    groups = whole_number("groups", groups, least=2)
    if groups > n:
        raise ValueError(f"groups must be at most the number of nodes, {n}, not {groups}")
    for name, values in [("score", scores), ("birth", births)]:
        if values.min() == values.max():
            raise ValueError(f"{name} is {values[0]} for all nodes, so there is nothing to compare")
    order = np.argsort(births)
    weights = top_weights(scores, top)[order]
    cohorts = cohort_edges(births[order])
    borders = np.linspace(0, n, groups + 1)
    # Interpolating the running total spreads each cohort's top nodes evenly over the cohort.
    running_total = np.append(0, np.cumsum(weights))
    counts = np.diff(np.interp(borders, cohorts, running_total[cohorts]))

    # A count is the sum of w m over the nodes, where m is a node's share in the group. With the
    # weights w shuffled, its variance is var(w) times the sum of (m - mean m)^2.
    cuts = np.union1d(cohorts, borders)
    cohort_size = np.diff(cohorts)[np.searchsorted(cohorts, cuts[:-1], side="right") - 1]
    membership_spread = np.sum(np.diff(cuts) ** 2 / cohort_size) / groups - n / groups**2
    by_chance = np.sqrt(membership_spread * weights.var(ddof=1))
    if by_chance == 0:
        raise ValueError(f"top = {top!r} is too small to pick out any node")
    return TimeBalance(counts, top * n / groups, float(counts.std() / by_chance))


def track_ranks(
    net: GrowingNetwork, nodes: ArrayLike, metrics: Metrics, times: ArrayLike
) -> pd.DataFrame:
    """Go through the history, and rank ``nodes`` in the network as it stood at each of ``times``.

    This shows how soon a metric finds the milestones. See Mariani et al. (2016), and chapter 10.

    Parameters
    ----------
    net : GrowingNetwork
        The whole history.
    nodes : array of int
        The numbers of the nodes to follow.
    metrics : function
        Takes a network, and returns a dictionary with an array of scores for each metric.
    times : array
        When to rank, as numbers or dates.

    Returns
    -------
    DataFrame
        A row for each ``node`` and ``age`` and a column for each metric. An entry is the rank
        divided by the number of nodes then, so 0.01 or less is the top 1%. Ties get the mean rank.

    Raises
    ------
    ValueError
        If a node is unknown, none is born in time, or ``metrics`` does not score every node.

    Examples
    --------
    >>> net = GrowingNetwork(source=[2, 3], target=[1, 1], time=[2, 3], birth=[0, 1, 2, 3])
    >>> ranks = track_ranks(net, [1], lambda past: {"links": past.in_degree()}, times=[1, 3])
    >>> ranks["links"].to_dict()
    {(1, 0): 0.75, (1, 2): 0.25}
    """
    line = require_network(net).timeline
    followed = np.unique(number_array("nodes", nodes))
    moments = line.moments("times", times)
    unknown = followed[~np.isin(followed, np.arange(net.n_nodes))]
    if len(unknown):
        raise ValueError(f"nodes holds {unknown[0]}, but they run from 0 to {net.n_nodes - 1}")
    if not callable(metrics):
        raise ValueError(f"metrics must be a function of a network, not {metrics!r:.80}")

    tables = []
    for now in each(np.unique(moments), "ranking"):
        today = float(net.clock.last_day(now))
        born = net.numbers_until(today)
        is_followed = np.isin(born, followed)
        if not is_followed.any():
            continue
        present = born[is_followed]
        age = line.tidy(now - line.birth[present])
        if not net.clock.dated:  # whole times give whole ages
            age = age.astype(np.result_type(net.birth, np.array(times)))
        ranks = _relative_ranks(net.until(today), is_followed, metrics)
        tables.append(pd.DataFrame({"node": present, "age": age, **ranks}))
    if not tables:
        raise ValueError(f"none of the nodes {followed} is born by any of the times {moments}")
    return pd.concat(tables).set_index(["node", "age"]).sort_index()


def _relative_ranks(net: GrowingNetwork, chosen: Numbers, metrics: Metrics) -> dict[str, Floats]:
    """Return, for each metric, the ranks of the chosen nodes as a share of all nodes."""
    named_scores = metrics(net)
    if not isinstance(named_scores, Mapping):
        raise ValueError(f"metrics must return a dictionary of scores, not {named_scores!r:.80}")
    ranks = {}
    for name, score in named_scores.items():
        scores, _ = scores_and_births(score, net.birth)
        ordered = np.sort(scores)
        best_rank = net.n_nodes - np.searchsorted(ordered, scores[chosen], side="right") + 1
        worst_rank = net.n_nodes - np.searchsorted(ordered, scores[chosen], side="left")
        ranks[name] = (best_rank + worst_rank) / 2 / net.n_nodes
    return ranks
