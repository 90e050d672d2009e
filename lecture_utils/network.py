"""A growing network: a list of timed links, and a birth time for each node."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lecture_utils.arguments import (
    Floats,
    Integers,
    Numbers,
    Seed,
    as_array,
    flag,
    generator,
    number_array,
)
from lecture_utils.clock import NOISE, Clock, Moment, Timeline
from lecture_utils.tables.builder import Table, build, first_link_times
from lecture_utils.tables.columns import Column, check_columns
from lecture_utils.tables.graphs import graph_tables
from lecture_utils.tables.times import Spelling

if TYPE_CHECKING:
    import networkx as nx


class GrowingNetwork:
    """A network together with its history (chapter 1).

    Link ``e`` goes from node ``source[e]`` to node ``target[e]`` at ``time[e]``. Links stay in
    the order given, and may repeat or loop. The arrays are read-only.

    Parameters
    ----------
    source, target : array of int
        The two ends of each link. Nodes are numbered from 0 to N - 1.
    time : array of float
        When each link was made, in any unit.
    birth : array of float
        When each of the N nodes appeared, in the same unit.
    labels : array, optional
        Each node's name. By default, its number.
    is_item : array of bool, optional
        For a user-item network, which nodes are items. Links go from users to items.
    clock : Clock, optional
        Whether the times are days since 1970, and their step. By default they are plain numbers.
    undirected : bool
        Whether to count each link at both ends. The arrays then hold the links given, followed by
        the same links reversed, and a node's in-degree is its degree.

    Raises
    ------
    ValueError
        If the lengths differ, a time is not finite, or a link's end is not one of the nodes.

    Examples
    --------
    >>> net = GrowingNetwork(source=[1, 2, 3], target=[0, 0, 2], time=[1, 2, 3], birth=[1, 1, 2, 3])
    >>> net.degree()
    array([2, 1, 2, 1])
    >>> net.until(2)
    GrowingNetwork(3 nodes, 2 links, times 1 to 2)
    """

    def __init__(
        self,
        source: ArrayLike,
        target: ArrayLike,
        time: ArrayLike,
        birth: ArrayLike,
        labels: ArrayLike | None = None,
        is_item: ArrayLike | None = None,
        *,
        clock: Clock | None = None,
        undirected: bool = False,
    ) -> None:
        if not isinstance(clock, Clock | None):
            raise ValueError(f"clock must be a Clock, such as net.clock, not {clock!r:.80}")
        self.clock = clock or Clock()
        self.undirected = flag("undirected", undirected)
        self.birth = _read_only(number_array("birth", birth))
        self.source = _node_numbers("source", source, self.n_nodes)
        self.target = _node_numbers("target", target, self.n_nodes)
        self.time = _read_only(number_array("time", time))
        if not len(self.source) == len(self.target) == len(self.time):
            raise ValueError(
                "source, target and time must have one entry per link, but their lengths are "
                f"{len(self.source)}, {len(self.target)} and {len(self.time)}"
            )
        self._given = slice(len(self.time))  # each link once
        if undirected:
            ends = [self.source, self.target]
            self.source = _read_only(np.concatenate(ends))
            self.target = _read_only(np.concatenate(ends[::-1]))
            self.time = _read_only(np.tile(self.time, 2))
        self._labels = None if labels is None else self._per_node("labels", labels)
        self.is_item: NDArray[np.bool_] | None = None
        if is_item is not None:
            self.is_item = self._per_node("is_item", _flags("is_item", is_item))
            if np.any(self.is_item[self.source] | ~self.is_item[self.target]):
                raise ValueError("in a user-item network every link must go from a user to an item")

    def _per_node(self, name: str, values: Any) -> NDArray[Any]:
        # pandas, unlike NumPy, keeps 7 apart from "7" and a tuple in one piece.
        is_plain = isinstance(values, np.ndarray) and values.ndim == 1 and values.dtype.kind in "bi"
        array = values if is_plain else pd.Series(values).to_numpy()
        if len(array) != self.n_nodes:
            raise ValueError(f"{name} must have {self.n_nodes} entries, not {len(array)}")
        return _read_only(array)

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self.birth)

    @property
    def n_links(self) -> int:
        """The number of links."""
        return len(self.source)

    @property
    def labels(self) -> NDArray[Any]:
        """Each node's name."""
        return np.arange(self.n_nodes) if self._labels is None else self._labels

    @property
    def candidates(self) -> NDArray[np.bool_]:
        """Which nodes can receive links. They are the items, or all if there is only one kind."""
        return np.ones(self.n_nodes, bool) if self.is_item is None else self.is_item

    @cached_property
    def timeline(self) -> Timeline:
        """The times and births on a scale whose years and months are all equally long."""
        return Timeline(self.clock, self.clock.even(self.time), self.clock.even(self.birth))

    def age(self, t: Moment) -> Floats:
        """Return each node's age at the time or date ``t``. It is negative before the birth."""
        return self.timeline.tidy(self.timeline.moment("t", t) - self.timeline.birth)

    def in_degree(self) -> Integers:
        """Count the links that each node received."""
        return np.bincount(self.target, minlength=self.n_nodes)

    def out_degree(self) -> Integers:
        """Count the links that each node made."""
        return np.bincount(self.source, minlength=self.n_nodes)

    def degree(self) -> Integers:
        """Count the link ends at each node, whichever way the links point."""
        return self.in_degree() if self.undirected else self.in_degree() + self.out_degree()

    def born_by(self, t: Moment) -> NDArray[np.bool_]:
        """Mark the nodes that :meth:`until` keeps."""
        return self.birth <= self._cutoff(t)

    def numbers_until(self, t: Moment) -> Integers:
        """Return the number that each node of ``until(t)`` has in this network."""
        return np.flatnonzero(self.born_by(t))

    def until(self, t: Moment) -> GrowingNetwork:
        """Return the network as it stood at time ``t``, with all that happened at ``t`` itself.

        If the times are dates, ``t`` can be ``"2015-01-31"``, or ``"2015"`` for the end of that
        year. A link appears once it is made and both of its ends are born. The nodes that remain
        keep their order and their labels, and are numbered from 0 again.

        Raises
        ------
        ValueError
            If ``t`` is a date and the times are not, or a year written as a number and they are.
        """
        source, target, time = self._links()
        born = self.born_by(t)
        made = (time <= self._cutoff(t)) & born[source] & born[target]
        new_number = np.cumsum(born) - 1
        return GrowingNetwork(
            new_number[source[made]],
            new_number[target[made]],
            time[made],
            self.birth[born],
            self.labels[born],
            None if self.is_item is None else self.is_item[born],
            clock=self.clock,
            undirected=self.undirected,
        )

    def first_links(self) -> GrowingNetwork:
        """Return the network with only the earliest link from each source to each target.

        That turns events, such as messages, into relations. All nodes and births stay.

        Examples
        --------
        >>> GrowingNetwork([0, 1, 0], [1, 0, 1], time=[5, 3, 2], birth=[0, 0]).first_links().time
        array([3, 2])
        """
        source, target, time = self._links()
        one, other = np.sort([source, target], axis=0) if self.undirected else (source, target)
        by_time = np.argsort(time, kind="stable")
        pair = one * self.n_nodes + other
        _, earliest = np.unique(pair[by_time], return_index=True)
        kept = np.sort(by_time[earliest])
        return self._with(source[kept], target[kept], time[kept], self.birth)

    def shuffle_times(self, seed: Seed = None) -> GrowingNetwork:
        """Return the same links with their times dealt out again at random: a null model.

        Who links to whom stays, and so does the number of links at each time. Whatever depends on
        their order goes. A node that was born with its first link is born with its new first
        link. Any other birth stays, unless a link now comes before it and takes its place.
        """
        source, target, time = self._links()
        ends = np.sort([source, target], axis=0) if self.undirected else (source, target)
        shuffled = np.empty_like(time)
        # Both sides are sorted, so that the order of the rows does not change the result.
        shuffled[np.lexsort(ends)] = generator(seed).permutation(np.sort(time))
        old_first = first_link_times(source, target, time, self.n_nodes)
        new_first = first_link_times(source, target, shuffled, self.n_nodes)
        moves = (self.degree() > 0) & ((self.birth == old_first) | (new_first < self.birth))
        return self._with(source, target, shuffled, np.where(moves, new_first, self.birth))

    def _cutoff(self, t: Moment) -> float:
        """Return the last time that counts as ``t``: a float may be off by a rounding error."""
        if isinstance(t, float) and math.isinf(t):
            return t
        time = self.clock.moment("t", t)
        return t if isinstance(t, int | np.integer) else time + min(NOISE * abs(time), 0.5)

    def _links(self) -> tuple[Integers, Integers, Numbers]:
        """Return each link once, also if the network is undirected."""
        return self.source[self._given], self.target[self._given], self.time[self._given]

    def _with(
        self, source: Integers, target: Integers, time: Numbers, birth: Numbers
    ) -> GrowingNetwork:
        """Return a network of the same nodes, with other links and births."""
        return GrowingNetwork(
            source,
            target,
            time,
            birth,
            self._labels,
            self.is_item,
            clock=self.clock,
            undirected=self.undirected,
        )

    def to_pandas(self) -> pd.DataFrame:
        """Return one row per link: ``source``, ``target`` (both by label) and ``time``.

        Dates come back as dates, unless they went in as numbers of days (``unit="D"``).
        """
        labels = self.labels
        source, target, time = self._links()
        return pd.DataFrame(
            {"source": labels[source], "target": labels[target], "time": self.clock.export(time)}
        )

    @classmethod
    def from_pandas(
        cls,
        frame: pd.DataFrame,
        source: Column = None,
        target: Column = None,
        time: Column = None,
        bipartite: bool | None = None,
        *,
        births: pd.DataFrame | pd.Series | Mapping[Any, Any] | None = None,
        node: Column = None,
        birth: Column = None,
        partial_births: bool = False,
        undirected: bool = False,
        date_format: str | None = None,
        unit: str | None = None,
        step: str | None = None,
    ) -> GrowingNetwork:
        """Build a network from a table with one row per link.

        The arguments, the rules and the errors are those of :func:`read_links`. ``births`` is a
        table, or a Series or dictionary from names to births. Names keep their type, unless
        numbers and text are mixed: then all become text. A column called exactly ``source``,
        ``target`` or ``time`` has that role, even beside others of a usual name.

        Examples
        --------
        >>> links = pd.DataFrame({"citing": ["b", "c"], "cited": ["a", "a"]})
        >>> years = {"a": "1990-05", "b": "1994-01", "c": "1999-12"}
        >>> GrowingNetwork.from_pandas(links, births=years)
        GrowingNetwork(3 nodes, 2 links, dates 1994-01 to 1999-12)
        """
        wanted = check_columns(source=source, target=target, time=time)
        two_columns = isinstance(frame, pd.DataFrame) and len(frame.columns) == 2
        if births is not None and time is None and two_columns:
            del wanted["time"]
        elif isinstance(frame, pd.DataFrame):  # our own names win over any other usual ones
            wanted |= {role: role for role in wanted if wanted[role] is None and role in frame}
        if isinstance(births, pd.Series | Mapping):
            births = pd.DataFrame(list(births.items()), columns=["node", "birth"])
        listed = check_columns(node=node, birth=birth)
        parts = build(
            Table.of(frame, wanted),
            None if births is None else Table.of(births, listed, "births"),
            Spelling(date_format, unit, step),
            bipartite=bipartite,
            undirected=undirected,
            partial_births=partial_births,
        )
        return cls(**parts)

    def to_networkx(self) -> nx.MultiGraph[Any]:
        """Return a ``MultiDiGraph`` whose nodes have a ``birth`` and whose edges have a ``time``.

        Nodes are named by label; in a user-item network, ``("user", label)`` or
        ``("item", label)``. Times are as in :meth:`to_pandas`. An undirected network gives a
        ``MultiGraph``. Two nodes of one name raise a ``ValueError``.
        """
        import networkx as nx

        names = self.labels.tolist()
        if self.is_item is not None:
            names = list(zip(np.where(self.is_item, "item", "user").tolist(), names, strict=True))
        graph: nx.MultiGraph[Any] = nx.MultiGraph() if self.undirected else nx.MultiDiGraph()
        for name, birth in zip(names, self.clock.export(self.birth).tolist(), strict=True):
            if name in graph:
                raise ValueError(f"two nodes have the label {name!r}; networkx would merge them")
            graph.add_node(name, birth=birth)
        sources, targets, times = self._links()
        links = zip(
            sources.tolist(), targets.tolist(), self.clock.export(times).tolist(), strict=True
        )
        for source, target, time in links:
            graph.add_edge(names[source], names[target], time=time)
        return graph

    @classmethod
    def from_networkx(
        cls,
        graph: nx.Graph[Any],
        time: str = "time",
        birth: str = "birth",
        *,
        undirected: bool = False,
        date_format: str | None = None,
        unit: str | None = None,
        step: str | None = None,
    ) -> GrowingNetwork:
        """Build a network from a graph whose edges have the attribute named by ``time``.

        A node without the attribute named by ``birth`` is born with its first link. If all nodes
        are named ``("user", label)`` or ``("item", label)``, the result is a user-item network.
        Any other undirected graph needs ``undirected=True``. The rest is as in :meth:`from_pandas`.
        """
        links, births, bipartite = graph_tables(graph, time, birth, undirected)
        parts = build(
            links,
            births if len(births.frame) else None,
            Spelling(date_format, unit, step),
            bipartite=bipartite,
            undirected=undirected,
            partial_births=True,
        )
        return cls(**parts)

    def __repr__(self) -> str:
        nodes, links = f"{self.n_nodes:,} nodes", f"{self.n_links:,} links"
        if self.is_item is not None:
            nodes = f"{np.sum(~self.is_item):,} users, {np.sum(self.is_item):,} items"
        if self.undirected:
            links = f"{self.n_links // 2:,} links counted at both ends"
        if self.n_links:
            first, last = self.clock.label(self.time.min()), self.clock.label(self.time.max())
            links += f", {'dates' if self.clock.dated else 'times'} {first} to {last}"
        return f"GrowingNetwork({nodes}, {links})"


def require_network(net: object) -> GrowingNetwork:
    """Return ``net``, or say how to make a network of it."""
    if not isinstance(net, GrowingNetwork):
        raise ValueError(
            f"net must be a GrowingNetwork, not a {type(net).__name__}; "
            "see GrowingNetwork.from_pandas and from_networkx"
        )
    return net


def _read_only(array: Numbers) -> Numbers:
    """Copy an array that its owner could still change; share one that nobody can."""
    if array.flags.writeable or not array.flags.owndata:
        array = array.copy()
        array.flags.writeable = False
    return array


def _flags(name: str, values: ArrayLike) -> NDArray[np.bool_]:
    array = np.ravel(as_array(name, values))
    if array.dtype.kind != "b" and not all(each in (0, 1) for each in array.tolist()):
        raise ValueError(f"{name} must hold True or False, not {array[:3].tolist()!r:.80}")
    return array.astype(bool, copy=False)


def _node_numbers(name: str, values: ArrayLike, n_nodes: int) -> Integers:
    array = number_array(name, values)
    fractional = array.dtype.kind == "f" and np.any(array % 1)
    if len(array) and (fractional or array.min() < 0 or array.max() >= n_nodes):
        wrong = array[(array < 0) | (array >= n_nodes) | (array % 1 != 0)][0]
        raise ValueError(
            f"{name} holds {wrong}, but the nodes are the whole numbers from 0 to {n_nodes - 1}, "
            "one for each entry of birth"
        )
    return _read_only(array.astype(np.int64, copy=False))
