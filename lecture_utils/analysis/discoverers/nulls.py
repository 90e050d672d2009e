"""Is the highest surprisal more than luck? Deal the discoveries out again, and see."""

from dataclasses import dataclass

import numba
import numpy as np
import pandas as pd

from lecture_utils.analysis.discoverers.counting import Links, find_links, user_table
from lecture_utils.analysis.discoverers.surprisal import surprisal
from lecture_utils.arguments import Floats, Integers, Numbers, Seed, generator, whole_number
from lecture_utils.network import GrowingNetwork
from lecture_utils.progress import progress

MAX_DRAWS = 1_000_000
WORK_AT_A_TIME = 2**20  # compiled code cannot see Ctrl-C, so it works in short spells


@dataclass(frozen=True, repr=False, eq=False)
class DiscovererTest:
    """The result of :func:`discoverer_test`.

    Attributes
    ----------
    null : str
        The null model's name.
    users : DataFrame
        As from :func:`discoveries`, but with the ratio and the surprisal under this null, and
        a ``p_value``: how often the *best* user of a null data set does as well as this one.
    null_highest : array
        The highest surprisal in each null data set.
    """

    null: str
    users: pd.DataFrame
    null_highest: Floats

    @property
    def highest(self) -> float:
        """The highest surprisal in the data."""
        return float(self.users["surprisal"].max())

    @property
    def p_value(self) -> float:
        """How often luck alone reaches :attr:`highest`. The data count as one of the draws."""
        return float(self.users["p_value"].min())

    @property
    def threshold(self) -> float:
        """The 95th percentile of :attr:`null_highest`."""
        return float(np.quantile(self.null_highest, 0.95))

    @property
    def discoverers(self) -> pd.DataFrame:
        """The users whose p-value is below 0.05, the most surprising first."""
        return self.users.query("p_value < 0.05").sort_values("surprisal", ascending=False)

    def __repr__(self) -> str:
        return (
            f"DiscovererTest({self.null} null: highest surprisal {self.highest:.1f}, threshold "
            f"{self.threshold:.1f}, p = {self.p_value:.3g}, discoverers: {len(self.discoverers)})"
        )


def discoverer_test(
    net: GrowingNetwork,
    top: float = 0.01,
    first: int = 5,
    null: str = "time-aware",
    period: int = 50,
    draws: int = 1000,
    seed: Seed = None,
) -> DiscovererTest:
    """Test whether any user makes more discoveries than luck allows.

    Like any test, it says that a user differs, and not why. One who has collected a good share
    of all the items on offer is left with the new ones, and can stand out for that alone.

    Parameters
    ----------
    net, top, first
        As in :func:`discoveries`.
    null : {"time-aware", "binomial"}
        The time-aware null cuts the history into periods, and shuffles the users within each.
        A user's surprisal is measured against the mean discovery rate of the periods in which
        their links fall. The binomial null, that of the lectures, gives every link the same
        chance, and so mistakes early users for discoverers.
    period : int
        The number of links in a period. Links with the same time always share one. A user who
        fills whole periods alone has nobody to be compared with, and cannot stand out.
    draws : int
        The number of null data sets, at most a million.
    seed : int or numpy.random.Generator, optional
        Fixes the result.

    Examples
    --------
    >>> from lecture_utils import datasets
    >>> discoverer_test(datasets.load("movielens"), null="binomial", seed=1).p_value < 0.01
    True
    """
    if not isinstance(null, str) or null not in ("time-aware", "binomial"):
        raise ValueError(f"null must be 'time-aware' or 'binomial', not {null!r}")
    period, draws = whole_number("period", period, least=2), whole_number("draws", draws, least=1)
    if draws > MAX_DRAWS:
        raise ValueError(f"draws must be at most {MAX_DRAWS:,}, not {draws:,}")
    rng, links = generator(seed), find_links(net, top, first)

    order = np.argsort(links.time)
    links = Links._make(np.take(column, order) for column in links)
    size = _period_sizes(links.time, period) if null == "time-aware" else np.array([len(order)])
    period_of = np.repeat(np.arange(len(size)), size)
    found = np.bincount(period_of[links.discovery], minlength=len(size))
    user = (np.cumsum(np.bincount(links.user) > 0) - 1)[links.user]  # the row in the table
    k = np.bincount(user)
    rate = np.bincount(user, (found / size)[period_of]) / k
    users = user_table(net, links, rate)

    # Order each period's links by a fingerprint of when their users were active. Then the draws
    # depend neither on the order of the rows nor on anybody's name.
    fingerprint = np.bincount(user, rng.random(len(size))[period_of])
    rank = np.argsort(np.argsort(fingerprint))
    in_play = found[period_of] > 0
    user, period_of = user[in_play], period_of[in_play]
    owners = user[np.argsort(period_of * len(k) + rank[user])]
    size, found = size[found > 0], found[found > 0]
    dealt = np.broadcast_to(found, (draws, len(found)))
    if null == "binomial":  # a binomial total, dealt out evenly, makes each user's count binomial
        dealt = rng.binomial(size, found / size, (draws, 1))
    highest = _highest_by_luck(owners, size, dealt, k, rate, rng)

    # Equal surprisals may differ by a rounding error, and must still count as a tie.
    beaten = np.searchsorted(np.sort(highest), users["surprisal"] * (1 - 1e-9))
    return DiscovererTest(null, users.assign(p_value=(1 + draws - beaten) / (1 + draws)), highest)


def _period_sizes(sorted_times: Numbers, period: int) -> Integers:
    """Cut at every ``period``-th link, moving each cut to both ends of any tie that it hits."""
    cuts = np.arange(0, len(sorted_times), min(period, len(sorted_times)))
    before = np.searchsorted(sorted_times, sorted_times[cuts])
    after = np.searchsorted(sorted_times, sorted_times[cuts[before < cuts]], side="right")
    return np.diff(np.unique(np.concatenate((before, after, [len(sorted_times)]))))


def _highest_by_luck(
    owners: Integers,
    size: Integers,
    dealt: Integers,
    k: Integers,
    rate: Floats,
    rng: np.random.Generator,
) -> Floats:
    """Return the highest surprisal for each row of ``dealt``, the discoveries of each period."""
    # User j's surprisal for d discoveries is kept at zero[j] + d, and worked out when first met.
    zero = np.cumsum(k + 1) - (k + 1)
    table = np.full(zero[-1] + k[-1] + 1, np.nan)
    most = max(1, dealt.max(axis=0).sum())
    batch, highest = 1 + WORK_AT_A_TIME // most, np.empty(len(dealt))
    with progress(len(dealt), "draw") as report:
        for done in range(0, len(dealt), batch):
            counts = dealt[done : done + batch].copy()
            reached = np.zeros((len(counts), most), np.int64)
            _deal(owners, size, counts, zero, reached, rng)
            new = np.flatnonzero(np.bincount(reached.ravel()))
            new = new[np.isnan(table[new])]
            user = np.searchsorted(zero, new, side="right") - 1
            table[new] = surprisal(k[user], new - zero[user], rate[user])
            highest[done : done + batch] = table[reached].max(axis=1)
            report(done + len(counts))
    return highest


@numba.njit(cache=True)
def _deal(
    owners: Integers,
    size: Integers,
    counts: Integers,
    zero: Integers,
    reached: Integers,
    rng: np.random.Generator,
) -> None:
    """Hand out the discoveries, and note the place in the table to which each takes its user."""
    place, winners = zero.copy(), np.empty(reached.shape[1], np.int64)
    for draw in range(len(counts)):
        begin = given = 0
        for period in range(len(size)):
            end = begin + size[period]
            # Discoveries are rare, so we stop the shuffle as soon as each has an owner.
            for link in range(begin, begin + counts[draw, period]):
                other = link + int(rng.random() * (end - link))
                user = owners[other]
                owners[other], owners[link] = owners[link], user
                place[user] += 1
                winners[given], reached[draw, given] = user, place[user]
                given += 1
            begin = end
        for user in winners[:given]:
            place[user] = zero[user]
