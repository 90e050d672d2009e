"""The model of Kumar, Novak and Tomkins: passive users, inviters and linkers."""

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_utils.arguments import (
    Integers,
    Seed,
    generator,
    real_number,
    require_size,
    whole_number,
)
from lecture_utils.models import weights
from lecture_utils.models.social import MAX_LINKS
from lecture_utils.network import GrowingNetwork

PASSIVE, INVITER, LINKER = range(3)
KINDS = np.array(["passive", "inviter", "linker"])


def inviter_model(
    steps: int,
    shares: ArrayLike = (0.25, 0.35, 0.40),
    links_per_step: int = 6,
    preference: float = 15.0,
    seed: Seed = None,
) -> tuple[GrowingNetwork, NDArray[np.str_]]:
    """Grow a network of three kinds of user: passive ones, inviters and linkers.

    It starts from one inviter and two linkers. At each step a user signs up, and inviters and
    linkers make links, each in proportion to its degree plus one. An inviter brings in a new
    passive user. A linker chooses another linker or an inviter, by degree plus one, and may choose
    the same one again.

    The model is that of Kumar, Novak and Tomkins (2006), and the defaults are Medo's values for
    Flickr. See chapter 7.

    Parameters
    ----------
    steps, links_per_step : int
        At most 10 million links in all.
    shares : three numbers
        The proportions of passives, inviters and linkers among those who sign up.
    preference : float
        The factor by which a linker prefers linkers.
    seed : int or numpy.random.Generator, optional
        Fixes the result.

    Returns
    -------
    net : GrowingNetwork
        Its times are the steps.
    kind : array of str
        "passive", "inviter" or "linker", for each node.

    Raises
    ------
    ValueError
        If an argument is out of range, or there are not three shares.

    Examples
    --------
    >>> net, kind = inviter_model(1000, seed=1)
    >>> net.n_links, net.out_degree()[kind == "passive"].max().item()
    (6000, 0)
    """
    steps = whole_number("steps", steps, least=1)
    per_step = whole_number("links_per_step", links_per_step, least=1)
    preference = real_number("preference", preference, above=0)
    require_size(steps * per_step, "links", MAX_LINKS)
    shares, rng = weights.relative("shares", shares), generator(seed)
    if len(shares) != 3:
        raise ValueError(f"shares must be three numbers, not {len(shares)}")
    signed_up = np.append([INVITER, LINKER, LINKER], rng.choice(3, steps, p=shares / shares.sum()))
    time = np.repeat(np.arange(1, steps + 1), per_step)
    source, target = _make_links(signed_up, per_step, preference, rng)

    invited_at = time[target >= len(signed_up)]
    birth = np.concatenate(([0, 0, 0], np.arange(1, steps + 1), invited_at))
    kind = np.append(signed_up, np.full(len(invited_at), PASSIVE))
    return GrowingNetwork(source, target, time, birth), KINDS[kind]


@numba.njit(cache=True)
def _make_links(
    kind: Integers, per_step: int, preference: float, rng: np.random.Generator
) -> tuple[Integers, Integers]:
    """Return sources and targets. Invited users are numbered after all those who sign up."""
    n_links = (len(kind) - 3) * per_step
    source, target = np.empty(n_links, np.int64), np.empty(n_links, np.int64)
    # Two urns. A user has one ticket in the urn of its kind, and one more for each of its links.
    inviters, linkers = [0], [1, 2]
    n_nodes, link = len(kind), 0
    for newcomer in range(3, len(kind)):
        if kind[newcomer] != PASSIVE:
            (inviters if kind[newcomer] == INVITER else linkers).append(newcomer)
        for _ in range(per_step):
            user = friend = _draw(inviters, linkers, 1.0, rng)
            if kind[user] == INVITER:
                friend = n_nodes
                n_nodes += 1
                inviters.append(user)
            else:
                while friend == user:
                    friend = _draw(inviters, linkers, preference, rng)
                (inviters if kind[friend] == INVITER else linkers).append(friend)
                linkers.append(user)
            source[link], target[link] = user, friend
            link += 1
    return source, target


@numba.njit
def _draw(
    inviters: list[int], linkers: list[int], preference: float, rng: np.random.Generator
) -> int:
    """Draw a ticket from either urn. A linker's counts ``preference`` times."""
    total = len(inviters) + preference * len(linkers)
    urn = inviters if rng.random() * total < len(inviters) else linkers
    return urn[int(rng.random() * len(urn))]
