"""A growing network: a list of timed links, and a birth time for each node."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lecture_utils.arguments import Integers, Numbers, number_array, real_number

if TYPE_CHECKING:
    import networkx as nx


class GrowingNetwork:
    """A network together with its history.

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
    ) -> None:
        self.birth = _read_only(number_array("birth", birth))
        self.source = _node_numbers("source", source, self.n_nodes)
        self.target = _node_numbers("target", target, self.n_nodes)
        self.time = _read_only(number_array("time", time))
        if not len(self.source) == len(self.target) == len(self.time):
            raise ValueError(
                "source, target and time must have one entry per link, but their lengths are "
                f"{len(self.source)}, {len(self.target)} and {len(self.time)}"
            )
        self._labels = None if labels is None else self._per_node("labels", labels)
        self.is_item = (
            None if is_item is None else self._per_node("is_item", np.ravel(is_item), bool)
        )
        if self.is_item is not None and np.any(
            self.is_item[self.source] | ~self.is_item[self.target]
        ):
            raise ValueError("in a user-item network every link must go from a user to an item")

    def _per_node(self, name: str, values: Any, dtype: type | None = None) -> NDArray[Any]:
        # pandas, unlike NumPy, keeps 7 apart from "7" and a tuple in one piece.
        array = pd.Series(values, dtype=dtype).to_numpy()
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

    def in_degree(self) -> Integers:
        """Count the links that each node received."""
        return np.bincount(self.target, minlength=self.n_nodes)

    def out_degree(self) -> Integers:
        """Count the links that each node made."""
        return np.bincount(self.source, minlength=self.n_nodes)

    def degree(self) -> Integers:
        """Count the link ends at each node, whichever way the links point."""
        return self.in_degree() + self.out_degree()

    def until(self, t: float) -> GrowingNetwork:
        """Return the network as it stood at time ``t``, with all that happened at ``t`` itself.

        A link appears once it is made and both of its ends are born. The nodes that remain keep
        their order and their labels, and are numbered from 0 again.
        """
        if t not in (math.inf, -math.inf):
            real_number("t", t)
        born = self.birth <= t
        made = (self.time <= t) & born[self.source] & born[self.target]
        new_number = np.cumsum(born) - 1
        return GrowingNetwork(
            new_number[self.source[made]],
            new_number[self.target[made]],
            self.time[made],
            self.birth[born],
            self.labels[born],
            None if self.is_item is None else self.is_item[born],
        )

    def to_pandas(self) -> pd.DataFrame:
        """Return one row per link: ``source``, ``target`` (both by label) and ``time``."""
        labels = self.labels
        return pd.DataFrame(
            {"source": labels[self.source], "target": labels[self.target], "time": self.time}
        )

    @classmethod
    def from_pandas(
        cls,
        frame: pd.DataFrame,
        source: str = "source",
        target: str = "target",
        time: str = "time",
        bipartite: bool = False,
    ) -> GrowingNetwork:
        """Build a network from a table with one row per link.

        A node is born with its first link. Nodes are numbered in the order of their labels, so
        the order of the rows does not matter. Dates become days since 1970.

        Parameters
        ----------
        frame : DataFrame
            The links.
        source, target, time : str
            The names of the three columns.
        bipartite : bool
            Whether sources are users and targets are items, so that user 5 is not item 5.
        """
        if not isinstance(frame, pd.DataFrame):
            raise ValueError(f"frame must be a DataFrame, not a {type(frame).__name__}")
        for column in (source, target, time):
            if column not in list(frame.columns):
                raise ValueError(f"no column {column!r}; the columns are {list(frame.columns)}")
            missing = frame[column].isna()
            if missing.any():
                raise ValueError(f"column {column!r} has no value in row {missing.idxmax()!r}")
        times = frame[time]
        if pd.api.types.is_datetime64_any_dtype(times):
            times = days_since_1970(times)
        link_times = number_array(time, times) if len(frame) else np.empty(0)

        is_item = None
        if bipartite:
            sources, users = pd.factorize(frame[source], sort=True)
            targets, items = pd.factorize(frame[target], sort=True)
            targets = targets + len(users)
            labels = pd.Index(users).append(pd.Index(items))
            is_item = np.arange(len(labels)) >= len(users)
        else:
            ends, labels = pd.factorize(pd.concat([frame[source], frame[target]]), sort=True)
            sources, targets = np.split(ends, 2)
        birth = np.full(len(labels), link_times.max(initial=0))
        np.minimum.at(birth, sources, link_times)
        np.minimum.at(birth, targets, link_times)
        return cls(sources, targets, link_times, birth, labels, is_item)

    def to_networkx(self) -> nx.MultiDiGraph[Any]:
        """Return a ``MultiDiGraph`` whose nodes have a ``birth`` and whose edges have a ``time``.

        Nodes are named by label; in a user-item network, ``("user", label)`` or
        ``("item", label)``.
        """
        import networkx as nx

        names = self.labels.tolist()
        if self.is_item is not None:
            names = list(zip(np.where(self.is_item, "item", "user").tolist(), names, strict=True))
        graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph()
        for name, birth in zip(names, self.birth.tolist(), strict=True):
            if name in graph:
                raise ValueError(f"two nodes have the label {name!r}; networkx would merge them")
            graph.add_node(name, birth=birth)
        links = zip(self.source.tolist(), self.target.tolist(), self.time.tolist(), strict=True)
        for source, target, time in links:
            graph.add_edge(names[source], names[target], time=time)
        return graph

    @classmethod
    def from_networkx(
        cls, graph: nx.Graph[Any], time: str = "time", birth: str = "birth"
    ) -> GrowingNetwork:
        """Build a network from a graph whose edges have the attribute named by ``time``.

        A node without the attribute named by ``birth`` is born with its first link. If all nodes
        are named ``("user", label)`` or ``("item", label)``, the result is a user-item network.
        """
        if not (hasattr(graph, "edges") and isinstance(time, str) and isinstance(birth, str)):
            raise ValueError("graph must be a networkx graph, and time and birth must be names")
        number = {node: place for place, node in enumerate(graph)}
        sources, targets, times = [], [], []
        for source, target, when in graph.edges(data=time):
            if when is None:
                raise ValueError(f"the edge {(source, target)!r} has no attribute {time!r}")
            sources.append(number[source])
            targets.append(number[target])
            times.append(when)
        link_times = number_array(time, times)
        first_link = pd.Series(np.tile(link_times, 2)).groupby(np.array(sources + targets)).min()
        births: list[Any] = [
            data[birth] if birth in data else first_link.get(number[node])
            for node, data in graph.nodes(data=True)
        ]
        labels: Any = list(graph)
        if None in births:
            raise ValueError(f"node {labels[births.index(None)]!r} has no link and no {birth!r}")
        is_item = None
        if labels and all(_is_user_or_item(name) for name in labels):
            is_item = [side == "item" for side, _ in labels]
            labels = [label for _, label in labels]
        return cls(sources, targets, link_times, births, labels, is_item)

    def __repr__(self) -> str:
        nodes = f"{self.n_nodes:,} nodes"
        if self.is_item is not None:
            nodes = f"{np.sum(~self.is_item):,} users, {np.sum(self.is_item):,} items"
        span = f", times {self.time.min():g} to {self.time.max():g}" if self.n_links else ""
        return f"GrowingNetwork({nodes}, {self.n_links:,} links{span})"


def require_network(net: object) -> GrowingNetwork:
    """Return ``net``, or say how to make a network of it."""
    if not isinstance(net, GrowingNetwork):
        raise ValueError(
            f"net must be a GrowingNetwork, not a {type(net).__name__}; "
            "see GrowingNetwork.from_pandas and from_networkx"
        )
    return net


def days_since_1970(dates: pd.Series) -> pd.Series:
    """Turn dates into the network's time."""
    return (dates - pd.Timestamp(0, unit="s", tz=dates.dt.tz)) / pd.Timedelta(days=1)


def _is_user_or_item(name: object) -> bool:
    return isinstance(name, tuple) and len(name) == 2 and name[0] in ("user", "item")


def _read_only(array: Numbers) -> Numbers:
    """Copy an array that its owner could still change; share one that nobody can."""
    if array.flags.writeable or not array.flags.owndata:
        array = array.copy()
        array.flags.writeable = False
    return array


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
