"""Read a network from a user's own files."""

import os
from dataclasses import replace
from pathlib import Path

from lecture_utils.arguments import flag, whole_number
from lecture_utils.data import clues, files, table
from lecture_utils.data.layout import Lines, Wanted, find_layout, find_separator
from lecture_utils.network import GrowingNetwork
from lecture_utils.tables.builder import Table, build, naming
from lecture_utils.tables.columns import Column, check_columns, without_time
from lecture_utils.tables.graphs import NO_DIRECTION
from lecture_utils.tables.times import Spelling

File = str | os.PathLike[str]


def read_links(
    path: File,
    source: Column = None,
    target: Column = None,
    time: Column = None,
    bipartite: bool | None = None,
    *,
    births: File | None = None,
    node: Column = None,
    birth: Column = None,
    partial_births: bool = False,
    undirected: bool = False,
    date_format: str | None = None,
    unit: str | None = None,
    step: str | None = None,
    sep: str | None = None,
    skip: int = 0,
    comments: bool | None = None,
    encoding: str = "utf-8-sig",
    sheet: str | None = None,
) -> GrowingNetwork:
    """Read a file with one link to a row: text of up to 1 GB, a workbook, or Parquet.

    Names stay text, and nodes are numbered in the order of their names. Dates become days since
    1970. Chapter 13 takes such a file through the whole course.

    Parameters
    ----------
    path : str or Path
        The links. Text may be packed in any way that pandas unpacks.
    source, target, time : str or int, optional
        Each column's name, in any letter case, or its position from 0. They are not needed if
        the header has the usual names, or if there are just these three columns and no header.
    bipartite : bool, optional
        Whether sources are users and targets are items, so that user 5 is not item 5. By default
        they are if the header says so.
    births : str or Path, optional
        A table of the nodes (if bipartite, the items) and their birth times. Without it, a node
        is born with its first link. With it, links that have no time take their source's birth.
    node, birth : str or int, optional
        The two columns of ``births``.
    partial_births : bool
        Whether a node may be missing from ``births``. It is then born with its first link.
    undirected : bool
        Whether the links have no direction, and so count at both of their ends.
    date_format : str, optional
        How dates are written, such as ``"%d/%m/%Y"``.
    unit : {"s", "ms", "us", "ns", "D", "plain"}, optional
        What numbers count since 1970. With ``"plain"``, even 20200131 is just a number.
    step : {"year", "month", "day"}, optional
        Round all dates down to this, for when some are known better than others.
    sep : str, optional
        What stands between the fields of the links.
    skip : int
        How many lines to pass over at the top of the links.
    comments : bool, optional
        Whether lines that begin with ``#`` or ``%`` are comments. By default they are, but one
        that looks like a link is an error.
    encoding : str
        The files' encoding, if it is not UTF-8.
    sheet : str, optional
        The sheet that holds the links, in a workbook that has several.

    Returns
    -------
    GrowingNetwork
        The links in the order of the rows, with the names as ``labels``.

    Raises
    ------
    ValueError
        If anything is faulty or ambiguous. The message names the line and the remedy.
    FileNotFoundError
        If a file is missing.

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
    spelling = Spelling(date_format, unit, step)
    skip = whole_number("skip", skip, least=0)
    if sep is not None and not (isinstance(sep, str) and sep):
        raise ValueError(f"sep must be one or more characters, not {sep!r}")
    comments = None if comments is None else flag("comments", comments)
    wanted = check_columns(source=source, target=target, time=time)
    untimed = births is not None and time is None and not bipartite
    links, notes = _read(path, wanted, encoding, comments, sep, skip, sheet, untimed)

    marks = [line for line, note in notes.items() if clues.UNDIRECTED.match(note)]
    if marks and not undirected:
        remedy = f"pass skip={max(notes)} and the columns, to read them from left to right"
        raise ValueError(f"{path}: line {marks[0]} says that {NO_DIRECTION.format(remedy)}")
    if bipartite is None and (kind := clues.KONECT.match(notes.get(1, ""))):
        bipartite = kind[1] == "bip"
    listed = check_columns(node=node, birth=birth)
    parts = build(
        links,
        None if births is None else _read(births, listed, encoding, comments)[0],
        spelling,
        bipartite=bipartite,
        undirected=undirected,
        partial_births=partial_births,
    )
    return GrowingNetwork(**parts)


def _read(
    file: File,
    wanted: Wanted,
    encoding: str,
    comments: bool | None,
    sep: str | None = None,
    skip: int = 0,
    sheet: str | None = None,
    untimed: bool = False,
) -> tuple[Table, Lines]:
    """Return the wanted columns of a file, and the comments above them."""
    if not isinstance(file, str | os.PathLike):
        raise ValueError(f"expected the path of a file, not a {type(file).__name__}")
    path = Path(file).expanduser()
    with naming(file):
        files.require_file(path)
        if path.suffix.lower() in files.PARQUET:
            stored = _read_parquet(path, wanted, untimed)
            return replace(stored, origin=str(file)), {}
        if path.suffix.lower() in files.WORKBOOKS:
            cells = files.read_stored_table(path, sheet)
            sep = ","
            text = cells.to_csv(header=False, index=False, lineterminator="\n")
        else:
            text = files.read_text(path, encoding)

        text, notes = (text, {}) if comments is False else table.blank_comments(text)
        lines = table.top_lines(text, skip)
        above = {number: note for number, note in notes.items() if number in lines}
        if is_konect := "time" in wanted and clues.KONECT.match(above.get(1, "")):
            layout = clues.konect_layout(lines, wanted, untimed)
        else:
            sep = sep or find_separator(lines, wanted, least=len(wanted) - untimed)
            layout = find_layout(lines, above, wanted, sep, untimed)
        if comments is None:
            table.refuse_doubtful_comments(notes, layout)
        frame = table.read_columns(text, lines, layout)
        if "time" in frame and wanted["time"] is None and not (layout.header or is_konect):
            clues.doubt_the_order(frame, layout.columns)
    headings = {
        role: layout.header[place] for role, place in layout.columns.items() if layout.header
    }
    return Table(frame, str(file), headings), {n: above[n] for n in above if n <= layout.skip}


def _read_parquet(path: Path, wanted: Wanted, untimed: bool) -> Table:
    """Return the wanted columns. Names become text, as they are in any other file."""
    frame = files.read_stored_table(path, sheet=None)
    if untimed and len(frame.columns) == 2:
        wanted = without_time(wanted)
    stored = Table.of(frame, wanted)
    names = {role: str for role in wanted if role not in ("time", "birth")}
    return replace(stored, frame=stored.frame.astype(names))
