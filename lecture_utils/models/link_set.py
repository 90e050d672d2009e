"""The links made so far, as a set that compiled code can search in constant time.

A Python set cannot be kept between compiled calls. So each source has a small hash table, which is
a stretch of one long array. A target goes in the slot that its number points to, or in the next
one that is free.

After an edit here, renew the checksum in choice.py, as a test will ask.
"""

from typing import NamedTuple

import numba
import numpy as np

from lecture_utils.arguments import Integers

FREE = -1
SCATTER = 2_654_435_761  # a large prime, which sends neighbouring targets to distant slots


class LinkSet(NamedTuple):
    """Source ``i`` keeps its targets in ``slots[start[i]:start[i + 1]]``."""

    start: Integers
    slots: Integers


def empty(source: Integers) -> LinkSet:
    """Return a set with room for one link from each entry of ``source``."""
    room = 2 * np.bincount(source)  # half stays free, so that a search soon ends
    start = np.append(0, np.cumsum(room, dtype=np.int64))
    return LinkSet(start, np.full(start[-1], FREE, np.int64))


@numba.njit(error_model="numpy")
def _slot(links: LinkSet, source: int, target: int) -> int:
    """Return the slot that holds a link, or else the free one where it belongs."""
    start, stop = links.start[source], links.start[source + 1]
    slot = start + target * SCATTER % (stop - start)
    while links.slots[slot] != FREE and links.slots[slot] != target:
        slot = slot + 1 if slot + 1 < stop else start
    return slot


@numba.njit
def add(links: LinkSet, source: int, target: int) -> None:
    """Put a link in the set."""
    links.slots[_slot(links, source, target)] = target


@numba.njit
def holds(links: LinkSet, source: int, target: int) -> bool:
    """Return whether a link is in the set."""
    return links.slots[_slot(links, source, target)] == target
