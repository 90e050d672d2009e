"""Count the things that tend to be wrong with data, and say what each one spoils."""

import numpy as np

import lecture_utils as lu
from lecture_utils.analysis.forecast.past import Past
from lecture_utils.tables.builder import first_link_times


def count_facts(net: lu.GrowingNetwork) -> dict[str, float]:
    """Return the numbers behind :func:`cautions`."""
    degree, birth = net.in_degree()[net.candidates], net.birth[net.candidates]
    opening = net.time.min() + np.ptp(net.time) / 50
    return {
        "links per candidate": net.n_links / len(degree),
        "smallest in-degree": degree.min(),
        "distinct times": len(np.unique(net.time)),
        "share of candidates without a link": np.mean(degree == 0),
        "share of candidates born at the very start": np.mean(birth <= opening),
        "share of links that repeat a pair": 1 - net.first_links().n_links / net.n_links,
        "share of links from a node to itself": np.mean(net.source == net.target),
        "share of links no later than their target's birth": np.mean(
            net.time <= net.birth[net.target]
        ),
    }


def cautions(net: lu.GrowingNetwork, facts: dict[str, float]) -> list[str]:
    """Return a sentence for each fact that limits what the data can show."""
    per_node = facts["links per candidate"]
    fewest = facts["smallest in-degree"]
    n_times = facts["distinct times"]
    founders = facts["share of candidates born at the very start"]
    repeats = facts["share of links that repeat a pair"]
    loops = facts["share of links from a node to itself"]
    early = facts["share of links no later than their target's birth"]
    end = net.timeline.time.max()
    first_link = first_link_times(net.source, net.target, net.time, net.n_nodes)
    said = []
    if net.undirected:
        said.append(
            "Links have no direction, so each counts at both ends. The two ends are treated as "
            "independent, which makes intervals somewhat too narrow."
        )
    if np.array_equal(first_link, net.birth):
        said.append(
            "Every node is born with its first link. Nodes that nobody chose are invisible, and "
            "ages are too low for those that waited."
        )
    if per_node < 5:
        said.append(f"With {per_node:.1f} links a candidate, little can be said of single nodes.")
    if fewest > 1:
        said.append(
            f"No candidate has fewer than {fewest:,.0f} links, so the data were probably filtered. "
            "The degree distribution describes only the survivors."
        )
    if n_times < 10:
        said.append(f"There are only {n_times:,.0f} distinct times, too few to see aging.")
    if founders > 0.1:
        said.append(
            f"{founders:.0%} of the candidates appear in the first fiftieth of the history. They "
            "are probably older than the data, and their ages are wrong."
        )
    if repeats > 0.05:
        said.append(
            f"{repeats:.0%} of the links repeat a pair. These are events, not relations, and a "
            "pair that keeps talking looks like attachment. Try first links only."
        )
    if loops > 0.001:
        said.append(
            f"{loops:.1%} of the links go from a node to itself. If sources and targets are "
            "different kinds of node that share their numbers, read the file as bipartite."
        )
    if early > 0.1:
        said.append(
            f"{early:.0%} of the links come no later than their target's birth, and no growth "
            "model can explain those."
        )
    if Past(net).last_finished_time(end) < end:
        said.append("The last date is nearly empty, so forecasts treat it as unfinished.")
    return said
