"""Cut each node's life into *segments*, within which its degree and its bin of age stay the same.

There are a few dozen for each node and one for each link, so one pass over them takes linear time.
"""

from typing import NamedTuple

import numba
import numpy as np

from lecture_utils.arguments import Floats, Integers, Numbers

N_PERIODS = 16  # over which a source's activity counts as steady


class Received(NamedTuple):
    """The links, sorted by target, then by time, then by source."""

    source: Integers
    node: Integers
    time: Floats
    round: Integers  # the last one up to its time, or -1
    explained: Numbers


class Segments(NamedTuple):
    """From round ``start`` up to ``stop``, a node was open to ``open_share`` of the links."""

    node: Numbers
    degree: Numbers
    age_bin: Numbers
    start: Numbers
    stop: Numbers
    open_share: Numbers


class Targets(NamedTuple):
    """By received link: the state of its target."""

    degree: Numbers
    age_bin: Numbers
    gained: Numbers  # the target's links in that round
    middle_degree: Numbers  # halfway through those gains
    openness: Floats  # the share of links whose sources could still take it


class Activity(NamedTuple):
    """A source that has a node already is closed to it. These say how much that closes off."""

    edges: Integers  # the rounds at which periods begin
    by_source: Floats  # a source's share of the links in each period
    source: Integers  # by link: its row in by_source
    rest_of_period: Floats  # by link: its source's share of the period's remaining links


def later_activity(received: Received, links_by_round: Floats, no_repeats: bool) -> Activity:
    """Measure each source's share of the links, in periods with equally many links."""
    made = np.append(0, np.cumsum(links_by_round))
    edges = np.unique(np.searchsorted(made, np.linspace(0, made[-1], N_PERIODS + 1)))
    period = np.searchsorted(edges, received.round.clip(min=0), side="right") - 1
    _, row = np.unique(received.source, return_inverse=True)
    by_source = np.zeros((row.max() + 1, len(edges) - 1))
    if not no_repeats:
        return Activity(edges, by_source, row, np.zeros(len(row)))
    np.add.at(by_source, (row, period), received.explained / np.diff(made[edges])[period])

    # With one number for a source and a round, a search counts its links between two rounds.
    now = row * len(made) + received.round
    end = row * len(made) + edges[period + 1]
    stamps = np.sort(now[received.explained])
    own = np.searchsorted(stamps, end) - np.searchsorted(stamps, now, side="right")
    everyones = made[edges[period + 1]] - made[received.round + 1]
    return Activity(edges, by_source, row, own / everyones.clip(min=1))


@numba.njit(cache=True)
def cut_lives(
    times: Floats,
    birth: Floats,
    first_round: Integers,
    age_edges: Floats,
    received: Received,
    turn: Floats,
    activity: Activity,
) -> tuple[Segments, Targets]:
    """Walk through each node's life, from its ``first_round`` on offer.

    ``turn`` is the share of each round that one source takes up, or 0 if that does not matter.
    """
    n_links = len(received.node)
    # A node has a segment for each bin of age, and a link can cut off three more.
    most = len(birth) * min(len(age_edges), len(times)) + 3 * n_links
    # Unsigned numbers spare the loops of the likelihood a test for negative places.
    nodes, degrees, age_bins, starts, stops = np.empty((5, most), np.uint32)
    open_shares = np.empty(most, np.float32)
    link_degree, link_bin, link_gained, link_middle = np.zeros((4, n_links), np.uint32)
    link_openness = np.ones(n_links)
    first_link = np.searchsorted(received.node, np.arange(len(birth) + 1))
    count = 0
    for node in range(len(birth)):
        closed = np.zeros(len(activity.edges) - 1)  # by period: the share of links closed to it
        link, last = first_link[node], first_link[node + 1]
        now = first_round[node]
        age_bin, bin_ends = -1, 0
        while now < len(times):
            while link < last and (received.round[link] < now or not received.explained[link]):
                _close(closed, activity, link, received.round[link])
                link += 1
            degree = link - first_link[node]
            while bin_ends <= now:
                age_bin += 1
                bin_ends = len(times)
                if age_bin < len(age_edges) - 1:
                    bin_ends = np.searchsorted(times, birth[node] + age_edges[age_bin], "right")

            stop = bin_ends
            if link < last and received.round[link] < stop:
                wins_at = received.round[link]
                # A round that hides a sequence becomes segments of its own.
                stop = wins_at if turn[wins_at] < 1 and wins_at > now else wins_at + 1
            gained = 0
            while link + gained < last and received.round[link + gained] < stop:
                gained += 1
            openness = _openness(closed, activity.edges, now, stop)

            # In a sequence, n links cut the round into n + 1 parts, which are equal on average.
            # A node's new degree counts only from the end of the source's turn. So each part but
            # the last gains one turn, and the last gives those back.
            parts = gained + 1 if turn[stop - 1] < 1 else 1
            for part in range(parts):
                lag = turn[stop - 1] * (1 if part < parts - 1 else 1 - parts)
                nodes[count] = node
                degrees[count] = degree + part
                age_bins[count] = age_bin
                starts[count], stops[count] = now, stop
                open_shares[count] = openness * max(1 + lag, 0) / parts
                count += 1
            for each in range(gained):
                link_degree[link + each] = degree + (each if parts > 1 else 0)
                link_bin[link + each] = age_bin
                link_gained[link + each] = gained
                link_middle[link + each] = degree + (parts - 1) // 2
                link_openness[link + each] = openness
            now = stop
    used = slice(count)
    return (
        Segments(
            nodes[used], degrees[used], age_bins[used], starts[used], stops[used], open_shares[used]
        ),
        Targets(link_degree, link_bin, link_gained, link_middle, link_openness),
    )


@numba.njit(cache=True)
def _close(closed: Floats, activity: Activity, link: int, link_round: int) -> None:
    """The link's source cannot choose this node again: close it to that source's later links."""
    for period in range(len(closed)):
        if activity.edges[period] > max(link_round, 0):
            closed[period] += activity.by_source[activity.source[link], period]
        elif activity.edges[period + 1] > link_round:
            closed[period] += activity.rest_of_period[link]


@numba.njit(cache=True)
def _openness(closed: Floats, edges: Integers, start: int, stop: int) -> float:
    """Return the share of links that is not closed, averaged over the rounds from ``start``."""
    total = 0.0
    for period in range(len(closed)):
        total += closed[period] * max(0, min(stop, edges[period + 1]) - max(start, edges[period]))
    return max(1 - total / (stop - start), 0.005)  # only an estimate, so never quite 0
