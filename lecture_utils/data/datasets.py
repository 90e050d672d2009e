"""The catalogue of real data sets. The book's data page gives their sources, terms and quirks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lecture_utils.data import download, downloaded, installed

SAMPLES = ("words", "terrorism", "blackouts", "cities", "fires", "flares", "quakes", "surnames")
_headless = partial(downloaded.read_ratings, names=downloaded.RATING_COLUMNS)
# Each data set's reader, and the files that must be downloaded for it
CATALOGUE: dict[str, tuple[Callable[..., tuple[Any, installed.Account]], list[str]]] = {
    **{name: (partial(installed.read_sample, name), []) for name in SAMPLES},
    "pubmed": (installed.read_pubmed, []),
    "collegemsg": (installed.read_collegemsg, []),
    "movielens": (installed.read_movielens, []),
    "hepth": (downloaded.read_hepth, ["cit-HepTh.txt.gz"]),
    "scotus": (downloaded.read_scotus, ["scotus-allcites.txt", "scotus-judicial.csv"]),
    "scotus_cases": (downloaded.read_scotus_cases, ["scotus-judicial.csv"]),
    "ciao": (partial(downloaded.read_ratings, sep="\t"), ["ciao-reviews.tsv"]),
    "amazon_toys": (_headless, ["amazon-toys-ratings.zip"]),
    "movietweetings": (
        partial(_headless, sep="::", engine="python"),
        ["movietweetings-ratings.dat"],
    ),
}


def names() -> list[str]:
    """List the data sets."""
    return list(CATALOGUE)


def load(name: str) -> Any:
    """Return a data set: a :class:`GrowingNetwork`, an array of sizes, or a table of cases.

    A case study's data are downloaded on first use. If that fails, an ``OSError`` says what to do.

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


def is_ready(name: str) -> bool:
    """Tell whether a data set can be loaded without a download."""
    return all(map(download.is_cached, _files(name)))


def _files(name: str) -> list[str]:
    if name not in names():
        raise ValueError(f"there is no data set {name!r}; choose from {', '.join(CATALOGUE)}")
    return CATALOGUE[name][1]


def _read(name: str) -> tuple[Any, installed.Account]:
    paths = [download.fetch(file) for file in _files(name)]
    return CATALOGUE[name][0](*paths)
