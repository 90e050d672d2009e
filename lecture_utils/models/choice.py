"""The one sampler behind all models with fitness and aging.

Aging changes every weight at every step, and updating them all would take quadratic time. So we
use rejection sampling. A sum tree holds an upper bound for each weight, as of the node's last
visit. A node is proposed by its bound, and accepted with the probability weight / bound, which
makes the draw exact. Each visit renews the bound, so a faded node soon stops being proposed.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Integers
from lecture_utils.models import link_set, sum_tree
from lecture_utils.progress import in_chunks

# numba compiles anew only when this file changes, hence the checksums of the files it calls:
# sum_tree.py 4decd91b, link_set.py 2bb24cc8

NOBODY = -1


class Nodes(NamedTuple):
    """What a node's weight depends on."""

    birth: Integers
    in_degree: Floats
    offset: float
    scale: Floats  # popularity is (in_degree + offset) * scale
    fitness: Floats
    aging: Floats  # by age


class Bounds(NamedTuple):
    """Sum trees of upper bounds on popularity times aging, and on fitness times aging."""

    popularity: Floats
    fitness: Floats
    uses_fitness: bool  # the second tree is kept up only if some source has ability
    aging: Floats  # the largest aging factor from each age on


class Links(NamedTuple):
    """The links in order of time, whose targets we fill in."""

    time: Integers
    source: Integers
    target: Integers
    ability: Floats  # by source


class Taken(NamedTuple):
    """Which nodes a source may not choose."""

    links: link_set.LinkSet
    bipartite: bool  # if not, a source is a node too, and may not choose itself
    barred: Integers  # a stack of nodes whose bounds are zero until the source changes


def choose_targets(
    time: Integers,
    source: Integers,
    birth: Integers,
    fitness: Floats,
    aging: Floats,
    rng: np.random.Generator,
    *,
    offset: float = 1.0,
    ability: Floats | None = None,
    first_targets: ArrayLike = (),
    bipartite: bool = False,
) -> Integers:
    """Return a target for each link, or ``NOBODY`` where no node had any weight.

    Links and nodes come in order of time. A source chooses among the nodes born before the link,
    never itself and none twice, with the weight::

        (in-degree + offset) * fitness * aging[age]

    If sources have an ``ability`` a, the weight is instead::

        (in-degree + offset) ** (1 - a) * fitness ** a * aging[age]

    ``first_targets`` are fixed beforehand. If ``bipartite``, sources are numbered apart from nodes.
    """
    n_nodes = len(birth)
    if ability is None:
        ability, scale = np.zeros(source.max() + 1), fitness
    else:
        scale = np.full(n_nodes, 1 / max(1, offset))  # so that a huge offset cannot overflow a sum
    nodes = Nodes(birth, np.zeros(n_nodes), offset, scale, fitness, aging)
    bounds = Bounds(
        popularity=sum_tree.empty(n_nodes),
        fitness=sum_tree.empty(n_nodes),
        uses_fitness=bool(ability.any()),
        aging=np.maximum.accumulate(aging[::-1])[::-1].copy(),
    )
    links = Links(time, source, np.full(len(time), NOBODY, np.int64), ability)
    links.target[: np.size(first_targets)] = first_targets
    taken = Taken(link_set.empty(source), bipartite, barred=np.empty(n_nodes, np.int64))

    n_born = n_barred = 0
    for chunk in in_chunks(len(time), size=4096, unit="link"):
        n_born, n_barred = _make_links(
            chunk.start, chunk.stop, links, nodes, bounds, taken, n_born, n_barred, rng
        )
    return links.target


# Nothing from here on makes an array, so _nrt=False spares each call the counting of references.
@numba.njit(cache=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
def _make_links(
    start: int,
    stop: int,
    links: Links,
    nodes: Nodes,
    bounds: Bounds,
    taken: Taken,
    n_born: int,
    n_barred: int,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """Make the links from ``start`` to ``stop``. Return how many nodes are born, and barred."""
    for link in range(start, stop):
        time, source, target = links.time[link], links.source[link], links.target[link]
        ability = links.ability[source]
        while n_barred > 0 and source != links.source[link - 1]:
            n_barred -= 1
            _renew_bounds(bounds, nodes, taken.barred[n_barred], time)
        while n_born < len(nodes.birth) and nodes.birth[n_born] < time:
            _renew_bounds(bounds, nodes, n_born, time)
            n_born += 1

        tries_left = 16 + n_born // 8  # these cost about as much as weighing every node
        while target == NOBODY and tries_left > 0 and _total_bound(bounds, ability) > 0:
            tries_left -= 1
            node = _propose(bounds, ability, rng)
            if not _is_allowed(taken, source, node):
                _set_bounds(bounds, node, 0.0, 0.0)
                taken.barred[n_barred] = node
                n_barred += 1
            elif rng.random() * _bound(bounds, node, ability) < _weight(nodes, node, time, ability):
                target = node
            else:
                _renew_bounds(bounds, nodes, node, time)
        if target == NOBODY and tries_left == 0:  # bounds are loose while aging has yet to rise
            target = _weigh_every_node(nodes, n_born, taken, source, time, ability, rng)

        if target != NOBODY:
            links.target[link] = target
            link_set.add(taken.links, source, target)
            nodes.in_degree[target] += 1
            if target < n_born:  # one of the first targets may be as young as its link
                _renew_bounds(bounds, nodes, target, time)
    return n_born, n_barred


@numba.njit
def _is_allowed(taken: Taken, source: int, node: int) -> bool:
    is_repeat = link_set.holds(taken.links, source, node)
    is_loop = node == source and not taken.bipartite
    return not (is_repeat or is_loop)


# The true weights


@numba.njit
def _popularity(nodes: Nodes, node: int) -> float:
    return (nodes.in_degree[node] + nodes.offset) * nodes.scale[node]


@numba.njit
def _blend(popularity: float, fitness: float, ability: float) -> float:
    """Return the weighted geometric mean. Powers are slow, so the two usual cases skip them."""
    if ability == 0:
        return popularity
    if ability == 1:
        return fitness
    return popularity ** (1 - ability) * fitness**ability


@numba.njit
def _weight(nodes: Nodes, node: int, time: int, ability: float) -> float:
    aging = nodes.aging[time - nodes.birth[node]]
    return _blend(_popularity(nodes, node), nodes.fitness[node], ability) * aging


@numba.njit
def _weigh_every_node(
    nodes: Nodes,
    n_born: int,
    taken: Taken,
    source: int,
    time: int,
    ability: float,
    rng: np.random.Generator,
) -> int:
    """Draw in one pass: each node replaces the choice with its share of the weight so far."""
    target, total = NOBODY, 0.0
    for node in range(n_born):
        weight = _weight(nodes, node, time, ability)
        if weight > 0 and _is_allowed(taken, source, node):
            total += weight
            if rng.random() * total < weight:
                target = node
    return target


# Their upper bounds


@numba.njit
def _set_bounds(bounds: Bounds, node: int, popularity: float, fitness: float) -> None:
    sum_tree.set_weight(bounds.popularity, node, popularity)
    if bounds.uses_fitness:
        sum_tree.set_weight(bounds.fitness, node, fitness)


@numba.njit
def _renew_bounds(bounds: Bounds, nodes: Nodes, node: int, time: int) -> None:
    """Give a node bounds that hold from ``time`` until its next link."""
    aging = bounds.aging[time - nodes.birth[node]]
    _set_bounds(bounds, node, _popularity(nodes, node) * aging, nodes.fitness[node] * aging)


@numba.njit
def _total_bound(bounds: Bounds, ability: float) -> float:
    return _blend(sum_tree.total(bounds.popularity), sum_tree.total(bounds.fitness), ability)


@numba.njit
def _propose(bounds: Bounds, ability: float, rng: np.random.Generator) -> int:
    """Draw a node by fitness with the probability ``ability``, and otherwise by popularity."""
    if ability > 0 and rng.random() < ability:
        return sum_tree.draw(bounds.fitness, rng.random())
    return sum_tree.draw(bounds.popularity, rng.random())


@numba.njit
def _bound(bounds: Bounds, node: int, ability: float) -> float:
    """Return a bound on a node's weight, in proportion to its chance of being proposed.

    That chance is the arithmetic mean of its shares in the two trees. Its weight is at most their
    geometric mean, times the total, and a geometric mean never exceeds the arithmetic one.
    """
    chance = 0.0
    if ability < 1:
        chance += (1 - ability) * sum_tree.share(bounds.popularity, node)
    if ability > 0:
        chance += ability * sum_tree.share(bounds.fitness, node)
    return chance * _total_bound(bounds, ability)
