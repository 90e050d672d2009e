"""Lay a history out as what each node had on offer, and what it won."""

from typing import NamedTuple

import numpy as np

from lecture_utils.analysis.growth.history import History
from lecture_utils.analysis.ingredients.segments import (
    Received,
    Segments,
    Targets,
    cut_lives,
    later_activity,
)
from lecture_utils.arguments import Floats, Integers, Numbers
from lecture_utils.network import GrowingNetwork

REPEATS_BY_MISTAKE = 0.01  # with fewer repeated links than this share, the rules forbid them


class Links(NamedTuple):
    """The links in order of time, each with the state of its target.

    If a source cannot choose a target twice, ``batch`` counts the links that it made in the round,
    and ``share`` is their share of the round. Both are 0 if there is no such limit to allow for.
    ``doubt`` is 1 if the link could have come at any moment of its round, and 0 if the order is
    known. ``middle_degree`` is the target's, halfway through its gains of that round.
    """

    node: Numbers
    degree: Numbers
    age_bin: Numbers
    batch: Floats
    share: Floats
    doubt: Floats
    middle_degree: Numbers


class Exposure(NamedTuple):
    """All that the likelihood needs to know of a network. Nodes go by their place in ``nodes``."""

    nodes: Integers
    segments: Segments
    links: Links
    first_link: Integers  # by round, and one more
    won: Integers  # by node
    head_start: Floats  # by node: ln of its unexplained links, against those of its cohort
    early: Integers  # by node: the unexplained links that count as evidence of fitness
    early_exposure: Floats  # by node: the mean of those in its cohort
    link_ages: Floats
    bin_ages: Floats
    birth_step: float  # how far apart two nodes of one birth time may really have been born
    left_out: int
    links_to_get_in: int  # if not 0, nodes that were chosen less often are missing from the data

    @classmethod
    def of(cls, net: GrowingNetwork) -> "Exposure":
        """Read the history of ``net``."""
        line = net.timeline
        fewest = _links_to_get_in(net)
        entry = np.maximum(line.birth, _time_of_link(net, fewest))
        history = History.of(
            GrowingNetwork(net.source, net.target, line.time, entry, is_item=net.is_item)
        )
        times, n_nodes = history.times, len(history.nodes)
        birth = line.tidy(line.birth[history.nodes])  # whereas history.birth is the entry
        received = _received(net, history)
        explained = received.explained
        ages = line.tidy((received.time - birth[received.node])[explained])
        age_edges = _age_edges(ages, times[-1] - birth.min())

        # A round with several sources hides a sequence, in which links could see earlier ones.
        batch_size, n_sources = _batches(received, net.n_nodes)
        n_pairs = len(np.unique(received.source * n_nodes + received.node))
        no_repeats = n_pairs >= (1 - REPEATS_BY_MISTAKE) * len(received.node)
        turn = np.where(no_repeats | (n_sources == 1), 1 / n_sources, 0)
        activity = later_activity(received, history.links, no_repeats)
        first_round = np.searchsorted(times, history.birth, side="right")
        segments, targets = cut_lives(
            times, birth, first_round, age_edges, received, turn, activity
        )
        links = _links(history, received, targets, batch_size * no_repeats, turn)

        unexplained = np.bincount(received.node[~explained], minlength=n_nodes)
        # A node was on offer for an unknown part of its first date, so those links count half,
        # rounded down to the whole number that the evidence needs.
        early = unexplained // 2
        return cls(
            nodes=history.nodes,
            segments=segments,
            links=links,
            first_link=np.append(0, np.cumsum(history.links)).astype(np.int64),
            won=np.bincount(links.node, minlength=n_nodes),
            head_start=np.log((unexplained + 1) / (_group_mean(unexplained, history.birth) + 1)),
            early=early,
            early_exposure=_group_mean(early, history.birth),
            link_ages=ages,
            bin_ages=_typical_ages(age_edges, ages, targets.age_bin[explained]),
            birth_step=line.tick if len(np.unique(birth)) < n_nodes / 2 else 0.0,
            left_out=history.left_out,
            links_to_get_in=fewest if np.any(entry > line.birth) else 0,
        )


def _received(net: GrowingNetwork, history: History) -> Received:
    """List the links to the history's candidates, node by node."""
    node = history.place[net.target]
    time = net.timeline.tidy(net.timeline.time)
    order = np.lexsort((net.source, time, node))
    order = order[node[order] >= 0]
    node, time = node[order], time[order]
    link_round = np.searchsorted(history.times, time, side="right") - 1
    return Received(net.source[order], node, time, link_round, history.birth[node] < time)


def _batches(received: Received, n_nodes: int) -> tuple[Integers, Integers]:
    """Count the links that each explained link's source made in its round, and rounds' sources."""
    round_and_source = (received.round * n_nodes + received.source)[received.explained]
    batches, which, size = np.unique(round_and_source, return_inverse=True, return_counts=True)
    return size[which], np.bincount(batches // n_nodes)


def _links(
    history: History, received: Received, targets: Targets, batch_size: Integers, turn: Floats
) -> Links:
    """Describe the explained links. ``batch_size`` is 0 if sources may take a target twice."""
    node, link_round = received.node[received.explained], received.round[received.explained]
    targets = Targets(*(column[received.explained] for column in targets))
    # A node's links of one round have no order, and so all take their sources' mean batch.
    batch = _group_mean(batch_size, node * len(history.times) + link_round)
    batch[batch <= 1] = 0
    # Despite a repeat by mistake, a node's shares add up to no more than the round.
    share = np.minimum(batch / history.links[link_round], 1 / targets.gained) * targets.openness
    # A node wins g of a round's turns, each of length t. Drawn without replacement, their times
    # add up to (1 - g t) (1 + t) times the variance of g uniform ones. The term for the unknown
    # order is about a^2 times that variance, so we scale a by the root.
    variance = (1 - targets.gained * turn[link_round]).clip(min=0) * (1 + turn[link_round])
    doubt = np.sqrt(variance) * targets.openness
    links = Links(node, targets.degree, targets.age_bin, batch, share, doubt, targets.middle_degree)
    by_time = np.argsort(link_round, kind="stable")
    return Links(*(column[by_time] for column in links))


def _group_mean(values: Integers, labels: Numbers) -> Floats:
    """Replace each value by the mean of those with the same label."""
    _, group = np.unique(labels, return_inverse=True)
    return (np.bincount(group, values) / np.bincount(group))[group]


def _links_to_get_in(net: GrowingNetwork) -> int:
    """Return the in-degree below which nodes seem to be missing, as in a set of cited papers.

    Such nodes' first links were certain, and so we let their histories begin after those.
    """
    only_chosen = net.in_degree()[net.candidates & (net.out_degree() == 0)]
    fewest = only_chosen.min(initial=net.n_links)
    at_the_edge = np.sum(only_chosen == fewest)
    return int(fewest) if at_the_edge >= max(10, 0.05 * net.candidates.sum()) else 0


def _time_of_link(net: GrowingNetwork, number: int) -> Floats:
    """Return when each node's in-degree reached ``number``, or else the last time."""
    time, degree = net.timeline.time, net.in_degree()
    if number == 0:
        return net.timeline.birth
    place = (np.cumsum(degree) - degree + number - 1).clip(max=net.n_links - 1)
    return np.where(degree >= number, time[np.lexsort((time, net.target))][place], time.max())


def _age_edges(ages: Floats, oldest: float) -> Floats:
    """Return the bins' upper edges: a steady ratio apart, and closer where the links are."""
    youngest = np.quantile(ages, 0.005)
    steady = np.geomspace(youngest, oldest, 20)
    crowded = np.quantile(ages, np.linspace(0, 1, 17)[1:])
    return np.unique(np.append(steady, crowded)) * (1 + 1e-7)  # no age lies on an edge


def _typical_ages(edges: Floats, ages: Floats, age_bin: Integers) -> Floats:
    n_links = np.bincount(age_bin, minlength=len(edges))
    mean = np.bincount(age_bin, ages, len(edges)) / n_links.clip(min=1)
    return np.where(n_links > 0, mean, np.sqrt(edges) * np.sqrt(np.append(edges[0], edges[:-1])))
