"""The catalogue of real data sets. The book's data page gives their sources, terms and quirks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lecture_utils.data import installed

SAMPLES = ("words", "terrorism", "blackouts", "cities", "fires", "flares", "quakes", "surnames")
READERS: dict[str, Callable[[], tuple[Any, installed.Account]]] = {
    **{name: partial(installed.read_sample, name) for name in SAMPLES},
    "pubmed": installed.read_pubmed,
    "collegemsg": installed.read_collegemsg,
}


def names() -> list[str]:
    """List the data sets."""
    return list(READERS)


def load(name: str) -> Any:
    """Return a data set: an array for a sample of sizes, or a :class:`GrowingNetwork`.

    Examples
    --------
    >>> load("pubmed")
    GrowingNetwork(19,717 nodes, 44,335 links, times 1967 to 2010)
    """
    return _read(name)[0]


def account(name: str) -> dict[str, int]:
    """Count what :func:`load` keeps, drops and mends in a data set.

    Examples
    --------
    >>> account("words")
    {'values kept': 18855}
    """
    return _read(name)[1]


def _read(name: str) -> tuple[Any, installed.Account]:
    if name not in names():
        raise ValueError(f"there is no data set {name!r}; choose from {', '.join(READERS)}")
    return READERS[name]()
