"""Look back in time, as a forecast must if it is to be tested honestly."""

import numpy as np

from lecture_utils.analysis.forecast.histories import citation_histories
from lecture_utils.arguments import Floats, Integers, Numbers
from lecture_utils.network import GrowingNetwork


class Past:
    """A network as it stood at any earlier time. Nodes keep their numbers, and time is even."""

    def __init__(self, net: GrowingNetwork) -> None:
        self.net, self.line = net, net.timeline
        ends_born = np.maximum(self.line.birth[net.source], self.line.birth[net.target])
        self._appears = np.maximum(self.line.time, ends_born)

    def links(self, t: float) -> Numbers:
        """Mark the links that had appeared by ``t``."""
        return self.line.tidy(self._appears - t) <= 0

    def counts(self, t: float) -> Integers:
        """Return each node's in-degree at ``t``."""
        return np.bincount(self.net.target[self.links(t)], minlength=self.net.n_nodes)

    def ages(self, t: float) -> Floats:
        """Return each node's age at ``t``."""
        return self.line.tidy(t - self.line.birth)

    def known(self, t: float) -> Numbers:
        """Mark the candidates with a link. Others may be in the data only for their future."""
        made = np.bincount(self.net.source[self.links(t)], minlength=self.net.n_nodes)
        return self.net.candidates & (made + self.counts(t) > 0)

    def histories(self, t: float, nodes: Integers) -> list[Floats]:
        """Return the ages at which some nodes had received their links by ``t``."""
        net = self.net
        made = self.links(t)
        then = GrowingNetwork(
            net.source[made], net.target[made], self.line.time[made], self.line.birth
        )
        histories = citation_histories(then)
        return [histories[node] for node in nodes]

    def last_time(self, t: float) -> float:
        """Return the last time up to ``t`` at which a link was made, or -inf."""
        return float(self.line.time[self.links(t)].max(initial=-np.inf))

    def last_finished_time(self, now: float) -> float:
        """Step back from a nearly empty date, which would look like the death of every node."""
        times, links = np.unique(self.line.time[self.links(now)], return_counts=True)
        unfinished = len(times) > 1 and links[-2] >= 100 and links[-1] < links[-2] / 4
        return float(times[-2]) if unfinished else now
