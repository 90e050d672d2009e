"""Read a network from a user's own files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from lecture_utils.arguments import Integers, Numbers, whole_number
from lecture_utils.data.layout import Column
from lecture_utils.data.table import number_names, read_columns, read_text
from lecture_utils.data.times import read_times
from lecture_utils.network import GrowingNetwork

File = str | os.PathLike[str]


def read_links(
    path: File,
    source: Column = None,
    target: Column = None,
    time: Column = None,
    bipartite: bool = False,
    *,
    births: File | None = None,
    node: Column = None,
    birth: Column = None,
    partial_births: bool = False,
    date_format: str | None = None,
    sep: str | None = None,
    skip: int = 0,
    comments: bool | None = None,
    encoding: str = "utf-8-sig",
) -> GrowingNetwork:
    """Read a text file with one link to a row, of up to 1 GB, plain or packed as .gz or .zip.

    Names stay text, and nodes are numbered in the order of their names. Dates become days since
    1970. Whatever is ambiguous raises a ``ValueError`` that names the line and the remedy.

    Parameters
    ----------
    path : str or Path
        The links, separated by commas, semicolons, tabs, bars or spaces.
    source, target, time : str or int, optional
        Each column's name, in any letter case, or its position from 0. They are not needed if
        the header has the usual names, or if there are just these three columns and no header.
    bipartite : bool
        Whether sources are users and targets are items, so that user 5 is not item 5.
    births : str or Path, optional
        A table of the nodes (if bipartite, the items) and their birth times. Without it, a node
        is born with its first link. With it, links that have no time take their source's birth.
    node, birth : str or int, optional
        The two columns of ``births``.
    partial_births : bool
        Whether a node may be missing from ``births``. It is then born with its first link.
    date_format : str, optional
        How dates are written, such as ``"%d/%m/%Y"``.
    sep : str, optional
        The one character between the fields of the links.
    skip : int
        How many lines to pass over at the top of the links.
    comments : bool, optional
        Whether lines that begin with ``#`` or ``%`` are comments. By default they are, but one
        that looks like a link is an error.
    encoding : str
        The files' encoding, if it is not UTF-8.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "citations.csv")
    ...     _ = path.write_text("Citing;Cited;Year\\n007;7;1999\\nNA;7;2004")
    ...     net = read_links(path)
    >>> net, net.labels.tolist()
    (GrowingNetwork(3 nodes, 2 links, times 1999 to 2004), ['007', '7', 'NA'])
    """
    wanted = _columns(source=source, target=target, time=time)
    skip = whole_number("skip", skip, least=0)
    if sep is not None and not (isinstance(sep, str) and len(sep) == 1):
        raise ValueError(f"sep must be one character, not {sep!r}")

    with _naming(path) as file:
        may_lack_time = births is not None and time is None and not bipartite
        links = read_columns(read_text(file, encoding), wanted, comments, sep, skip, may_lack_time)
        times, dated = read_times(links["time"], date_format) if "time" in links else (None, None)
        if bipartite:
            sources, users = _nodes(links, "source")
            targets, labels = _nodes(links, "target")
        else:
            both, labels = _nodes(links, "source", "target")
            (sources, targets), users = np.split(both, 2), labels[:0]

    known = pd.Series([], dtype=np.int64)
    if births is not None:
        with _naming(births) as file:
            wanted = _columns(node=node, birth=birth)
            table = read_columns(read_text(file, encoding), wanted, comments)
            known = _birth_times(table, date_format, dated)
            absent = labels[~pd.Index(labels).isin(known.index)]
            if len(absent) and not partial_births:
                raise ValueError(
                    f"it lacks {len(absent):,} of the {len(labels):,} nodes, such as "
                    f"{absent[0]!r}. With partial_births=True those are born with their first link"
                )
            everyone = pd.Index(labels).union(known.index).sort_values()
            new_number, labels = everyone.get_indexer(pd.Index(labels)), everyone.to_numpy(object)
            sources, targets = sources if bipartite else new_number[sources], new_number[targets]
            known.index = pd.Index(everyone.get_indexer(known.index) + len(users))
            if times is None:
                if (undated := ~np.isin(sources, known.index)).any():
                    name = labels[sources[undated][0]]
                    raise ValueError(f"it lacks {name!r}, whose links have no time of their own")
                times = known[sources].to_numpy()

    assert times is not None
    is_item = None
    if bipartite:
        targets, labels = targets + len(users), np.concatenate([users, labels])
        is_item = np.arange(len(labels)) >= len(users)
    born = np.full(len(labels), times.max(), np.result_type(times, known.to_numpy()))
    for end in (sources, targets):
        np.minimum.at(born, end, times)
    born[known.index] = known
    return GrowingNetwork(sources, targets, times, born, labels, is_item)


def _columns(**columns: Column) -> dict[str, Column]:
    return {
        role: column if column is None or isinstance(column, str) else whole_number(role, column, 0)
        for role, column in columns.items()
    }


@contextmanager
def _naming(path: File) -> Iterator[Path]:
    """Put the file's name before any complaint about it."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"expected the path of a file, not a {type(path).__name__}")
    try:
        yield Path(path).expanduser()
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _nodes(table: pd.DataFrame, *roles: str) -> tuple[Integers, Numbers]:
    numbers, names = number_names(np.concatenate([table[role].to_numpy() for role in roles]))
    if not names[0] or "\n" in "".join(names):
        wrong = np.array([not name or "\n" in name for name in names])[numbers].nonzero()[0]
        raise ValueError(
            f"line {min(table.index[wrong % len(table)])} has a name that is blank, or that runs "
            "on into the next line after a stray quotation mark"
        )
    return numbers, names


def _birth_times(table: pd.DataFrame, date_format: str | None, dated: bool | None) -> pd.Series:
    times, are_dates = read_times(table["birth"], date_format)
    if dated not in (None, are_dates):
        raise ValueError("the births and the links must both have dates, or both have numbers")
    numbers, names = _nodes(table, "node")
    first = times[np.unique(numbers, return_index=True)[1]]
    if (clash := times != first[numbers]).any():
        row = clash.argmax()
        raise ValueError(f"line {table.index[row]} gives {names[numbers[row]]!r} a second birth")
    return pd.Series(first, names)
