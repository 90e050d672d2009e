"""Is the highest surprisal more than luck?

A null model gives each user a chance of discovery, and makes their count binomial. The users
are then independent, so the distribution of the highest surprisal is a product over users.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecture_utils.analysis.discoverers.chances import personal_rates
from lecture_utils.analysis.discoverers.counting import find_links, user_table
from lecture_utils.analysis.discoverers.surprisal import surprisal
from lecture_utils.arguments import Floats, Integers, Seed, generator, one_of, whole_number
from lecture_utils.network import GrowingNetwork

MAX_DRAWS = 10_000_000
SMALLEST_P = 1e-9
LEVEL = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class DiscovererTest:
    """The result of :func:`discoverer_test`.

    Attributes
    ----------
    null : str
        The null model's name.
    users : DataFrame
        As from :func:`discoveries`, but with the ratio and the surprisal under this null, and
        a ``p_value``: the chance that the *luckiest* of all users does as well as this one.
        Smaller chances are given as 1e-9.
    threshold : float
        The 95th percentile of the highest surprisal under the null.
    null_highest : array
        The highest surprisal in each of ``draws`` null data sets.
    """

    null: str
    users: pd.DataFrame
    threshold: float
    null_highest: Floats

    @property
    def highest(self) -> float:
        """The highest surprisal in the data."""
        return float(self.users["surprisal"].max())

    @property
    def p_value(self) -> float:
        """The chance that luck alone reaches :attr:`highest`."""
        return float(self.users["p_value"].min())

    @property
    def discoverers(self) -> pd.DataFrame:
        """The users above the threshold, the most surprising first."""
        above = self.users[self.users["p_value"] < LEVEL]
        return above.sort_values("surprisal", ascending=False)

    def __repr__(self) -> str:
        return (
            f"DiscovererTest({self.null}: highest {self.highest:.1f}, threshold "
            f"{self.threshold:.1f}, p {'<' if self.p_value == SMALLEST_P else '='} "
            f"{self.p_value:.2g}, {len(self.discoverers)} flagged)"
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
    r"""Test whether any user makes more discoveries than luck allows.

    Under the null the users are independent, so the highest surprisal reaches s with the chance

    .. math:: 1 - \prod_i P(S_i < s)

    See Medo et al. (2016), and chapter 11.

    Parameters
    ----------
    net, top, first
        As in :func:`discoveries`.
    null : {"time-aware", "binomial"}
        The binomial null, which is Medo's, gives every link the same chance of being a
        discovery. It mistakes early users and very active ones for discoverers. The time-aware
        null cuts the history into periods. A link's chance is the share of discoveries among the
        links of its period, leaving out those to items that its user had before the period.
        A user's own links are among them, so the test errs on the side of caution, and a user
        who fills whole periods alone cannot stand out.
    period : int
        The number of links in a period. Links with the same time always share one. Longer
        periods find more discoverers, but raise false alarms where the rate changes quickly.
    draws, seed
        The size and the seed of the sample ``null_highest``. The p-values and the threshold are
        computed from the distribution itself, and depend on neither.

    Returns
    -------
    DiscovererTest
        The users' p-values, the threshold, and the discoverers.

    Raises
    ------
    ValueError
        If ``null`` is unknown, or ``top`` amounts to less than one item.

    Examples
    --------
    >>> from lecture_utils import datasets
    >>> discoverer_test(datasets.load("movielens"), null="binomial")
    DiscovererTest(binomial: highest 58.8, threshold 8.5, p < 1e-09, 26 flagged)
    """
    one_of("null", null, ["time-aware", "binomial"])
    period = whole_number("period", period, least=2)
    draws = whole_number("draws", draws, least=1, most=MAX_DRAWS)
    rng = generator(seed)
    links = find_links(net, top, first)

    rate = links.discovery.mean() if null == "binomial" else personal_rates(links, period)
    users = user_table(net, links, rate)
    levels, chance = _highest_by_luck(*np.broadcast_arrays(users["links"], rate))
    # Equal surprisals may differ by a rounding error, and must still count as a tie.
    place = np.searchsorted(levels, users["surprisal"] * (1 - 1e-9))
    users["p_value"] = np.append(chance, 0)[place].clip(min=SMALLEST_P)

    def reached_with(probability: Floats | float) -> Floats:
        """Return the highest surprisal that luck reaches with at least this probability."""
        return levels[np.searchsorted(-chance, -probability, side="right") - 1]

    return DiscovererTest(null, users, float(reached_with(LEVEL)), reached_with(rng.random(draws)))


def _highest_by_luck(k: Integers, rate: Floats) -> tuple[Floats, Floats]:
    """Return the possible surprisals, rising, and the chance that some user reaches each."""
    # Users who are alike share one calculation. Complex numbers are pairs that sort quickly.
    kinds, n_users = np.unique((k + 1j * rate)[rate > 0], return_counts=True)
    k, rate = kinds.real, kinds.imag
    # By Bernstein's inequality, larger counts have a chance below 1e-16.
    most = np.minimum(k, k * rate + 9 * np.sqrt(k * rate) + 26).astype(np.int64)
    # One entry for each kind of user and each count d from 1 to the most
    kind = np.repeat(np.arange(len(k)), most)
    d = 1 + np.arange(len(kind)) - (np.cumsum(most) - most)[kind]
    level = surprisal(k[kind], d, rate[kind])

    # The log of the chance that all users of a kind have fewer than d, and fewer than d + 1
    fewer = n_users[kind] * np.log(np.clip(-np.expm1(-level), 1e-300, 1))
    step = fewer - np.where(d < most[kind], np.roll(fewer, -1), 0)
    # From the highest level down, each step swaps one factor of the product for the next.
    falling = np.argsort(-level)
    chance = -np.expm1(np.cumsum(step[falling]))
    return np.append(0, level[falling][::-1]), np.append(1, chance[::-1])
