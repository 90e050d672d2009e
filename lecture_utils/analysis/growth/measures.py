"""What chapter 4 measures on a history: the attachment kernel, and empirical relevance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from lecture_utils.analysis.growth.history import History
from lecture_utils.arguments import Floats, real_number, require_size
from lecture_utils.clock import Moment, Span
from lecture_utils.network import GrowingNetwork, require_network

MAX_WINDOWS = 10_000_000


def attachment_kernel(net: GrowingNetwork) -> pd.DataFrame:
    """Measure how a node's chance of a link depends on its in-degree, by maximum likelihood.

    A bin of degrees has ``rate = links won / exposure``. To the exposure, each link adds the
    number of nodes in the bin, over the sum of all nodes' rates. We iterate until the rates settle.
    Links that share a time see the network as it stood before that time. See Pham et al. (2016),
    and chapter 4.

    Returns
    -------
    DataFrame
        One row for each bin of degrees: single degrees up to 5, then bins that each begin about
        1.4 times as high. ``degree`` is the bin's mean, ``links`` counts the links that it won, and
        ``rate`` is its attractiveness, relative to the lowest bin that won any.

    Raises
    ------
    ValueError
        If no link goes to an older node, or the links are too few for the rates to settle.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> attachment_kernel(lu.preferential_attachment(500_000, seed=1))["rate"][:4].round(1).tolist()
    [1.0, 2.0, 3.0, 4.0]
    """
    history = History.of(net)
    edges = np.append(np.arange(6), np.ceil(6 * np.sqrt(2) ** np.arange(70)))
    _, bins = np.unique(np.searchsorted(edges, history.degree, side="right"), return_inverse=True)
    links = np.bincount(bins, history.gained)
    rate = np.ones(len(links))
    for _ in range(1000):
        # A bin's exposure is the number of links that it would win with a rate of 1.
        exposure = history.total_by_spell(history.links / history.total_by_round(rate[bins]))
        bin_exposure = np.bincount(bins, exposure)
        last, rate = rate, links / bin_exposure
        rate /= rate[np.argmax(links > 0)]
        if np.allclose(rate, last, rtol=1e-6, atol=0):
            degree = np.bincount(bins, exposure * history.degree) / bin_exposure
            return pd.DataFrame({"degree": degree, "links": links.astype(int), "rate": rate})
    raise ValueError(f"{net} is too small to fix a kernel: some degree wins every link that it can")


@dataclass(frozen=True, eq=False)
class Relevance:
    """Empirical relevance: links received, over links expected under preferential attachment.

    It is the result of :func:`empirical_relevance`.

    Attributes
    ----------
    by_age : Series
        The mean over all nodes that reached each age, those without a link included. The index
        is the age, in the network's unit of time.
    total : array
        Each node's sum over all windows, times the length of a window.
    """

    by_age: pd.Series
    total: Floats

    def __repr__(self) -> str:
        return f"Relevance(peak of {self.by_age.max():.3g} at age {self.by_age.idxmax():g})"


def empirical_relevance(
    net: GrowingNetwork,
    window: Span | None = None,
    offset: float = 1.0,
    start: Moment | None = None,
) -> Relevance:
    """Measure relevance in windows of time, against attachment by in-degree plus ``offset``.

    In each window, a node of in-degree k has::

        relevance = its share of the window's links / its share of the sum of (k + offset)

    A node takes part from the window after that of its birth, and a window without links is
    skipped. See Medo et al. (2011), and chapter 4.

    Parameters
    ----------
    window : float or str, optional
        Its length, such as ``0.5`` or ``"3 months"``. By default 1, or one step of a calendar.
    start : float or date, optional
        Where a window begins. By default, windows begin at the multiples of their length.

    Returns
    -------
    Relevance
        The mean by age, and each node's total.

    Raises
    ------
    ValueError
        If no link comes in a later window than its target, or there are over ten million windows.

    Examples
    --------
    >>> import lecture_utils as lu
    >>> empirical_relevance(lu.datasets.load("pubmed")).by_age.idxmax().item()
    2.0
    """
    line = require_network(net).timeline
    window = line.clock.span("window", line.clock.shortest_span if window is None else window)
    history = History.of(net, window, 0 if start is None else line.moment("start", start))
    weights = history.degree + real_number("offset", offset, above=0)
    span = history.times[-1] - history.birth[0] + 1
    require_size(span, "windows", MAX_WINDOWS)
    last = history.stop - 1
    expected = history.links[last] * weights / history.total_by_round(weights)[last]
    relevance = history.gained / expected

    rounds = (history.times - history.birth[0]).astype(int)
    cohorts = (history.birth - history.birth[0]).astype(int)
    sums = np.bincount(rounds[last] - cohorts[history.owner], relevance, int(span))
    # The nodes that reached each age: the correlation of active windows with births, by FFT
    active = scipy.fft.rfft(np.bincount(rounds), 2 * int(span))
    born = scipy.fft.rfft(np.bincount(cohorts), 2 * int(span))
    reached = np.rint(scipy.fft.irfft(active * born.conj())[: int(span)])
    ages = 1 + np.flatnonzero(reached[1:])
    by_age = pd.Series(sums[ages] / reached[ages], pd.Index(ages * window, name="age"))
    total = np.bincount(history.nodes[history.owner], relevance, net.n_nodes)
    return Relevance(by_age, total * window)
