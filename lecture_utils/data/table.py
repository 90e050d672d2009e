"""Read the wanted columns of a user's text file. pandas parses; we see that no line is lost."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from lecture_utils.arguments import Integers, Numbers
from lecture_utils.data.layout import TIME_LIKE, Column, Layout, find_layout, split
from lecture_utils.progress import progress

MAX_BYTES = 1_000_000_000  # unpacked
TOP_LINES = 200  # that decide the layout
SCATTER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it merges no two numbers
COMMENT = re.compile(r"\n[ \t]*([#%].*)")


def read_text(path: Path, encoding: str) -> str:
    """Return the text of a plain, gzip or zip file."""
    too_large = ValueError(f"it holds more than the limit of {MAX_BYTES / 1e9:g} GB of text")
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise ValueError("it is a workbook. Save the sheet as CSV UTF-8")
    try:
        with ExitStack() as opened:
            stream: IO[bytes] | gzip.GzipFile = opened.enter_context(path.open("rb"))
            if path.suffix.lower() == ".gz":
                stream = gzip.GzipFile(fileobj=stream)
            elif path.suffix.lower() == ".zip":
                archive = zipfile.ZipFile(stream)
                names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)\.", n)]
                if len(names) != 1:
                    raise ValueError(f"a zip file must hold one table, not {names!r:.300}")
                stream = archive.open(names[0])
            content = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"it cannot be unpacked: {error}") from error
    if len(content) > MAX_BYTES:
        raise too_large
    advice = "Save it as UTF-8, or pass its encoding, such as encoding='cp1252' or 'utf-16'"
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise ValueError(f"line {line} is not in the encoding {encoding}. {advice}") from error
    if "\0" in text:  # where pandas would cut a name short
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"line {line} holds a zero byte, which text does not. {advice}")
    return text


def read_columns(
    text: str,
    wanted: Mapping[str, Column],
    comments: bool | None,
    sep: str | None = None,
    skip: int = 0,
    may_lack_time: bool = False,
) -> pd.DataFrame:
    """Return a column for each role, indexed by line number. Names are still raw."""
    text, notes = (text, {}) if comments is False else _blank_comments(text)
    top = re.match(rf"(?:\n*.+){{0,{skip + TOP_LINES}}}", text)
    lines = {n: line for n, line in enumerate(top[0].split("\n") if top else [], 1) if n > skip}
    above = {n: note for n, note in notes.items() if n in lines}
    layout = find_layout(lines, above, wanted, sep, may_lack_time)
    if comments is None:
        _refuse_doubtful_comments(notes, layout)

    rows = [split(line, layout.sep) for n, line in lines.items() if n > layout.skip]
    rows.append(split(text[-1000:].rstrip().rpartition("\n")[2], layout.sep))
    names = [place for role, place in layout.columns.items() if role not in ("time", "birth")]
    longest = max((len(row[p]) for row in rows for p in names if p < len(row)), default=0)
    # Spreadsheets pad their rows with separators, and anything in that padding is a fault.
    padded = max(line.count(layout.sep) for n, line in lines.items() if n >= layout.skip) + 2
    # Short names fit a fixed number of bytes, which saves making a Python string for every row.
    for kind in [f"S{size}" for size in (8, 16, 32) if size > longest][:2] + [object]:
        types: dict[int, Any] = dict.fromkeys(range(max(padded, layout.width + 1)), "S2")
        table = _parse(text.encode(), layout, {**types, **dict.fromkeys(names, kind)})
        if kind is object or not any(_bytes(table[p].to_numpy())[:, -1].any() for p in names):
            break  # no name was cut short

    filled = np.array([_is_filled(table[place].to_numpy()) for place in table])
    if len(wide := np.flatnonzero(filled[layout.width :].any(axis=0))):
        raise ValueError(_too_wide(table.index[wide][0], layout))
    used = filled.any(axis=0)
    needed = dict(layout.columns)
    if layout.sep == " ":  # spaces cannot show which field is the missing one
        needed["last field"] = layout.width - 1
    for role, place in needed.items():
        if (missing := used & ~filled[place]).any():
            raise ValueError(f"line {table.index[missing][0]} has no {role}")
    if not used.any():
        raise ValueError("it holds no links")
    table = table[list(layout.columns.values())].set_axis(list(layout.columns), axis=1)
    return table if used.all() else table.iloc[np.flatnonzero(used)]


def number_names(raw: Numbers) -> tuple[Integers, Numbers]:
    """Number the distinct names in their order as text, without the spaces around them."""
    codes, names = _factorize(raw)
    tidy = np.strings.strip(names.astype(np.dtypes.StringDType()))
    order = np.argsort(tidy, kind="stable")
    tidy = tidy[order]
    is_new = np.append(True, tidy[1:] != tidy[:-1])
    number = np.empty(len(order), np.int64)
    number[order] = np.cumsum(is_new) - 1
    return number[codes], tidy[is_new].astype(object)


def _factorize(raw: Numbers) -> tuple[Integers, Numbers]:
    if raw.dtype != object:  # an integer made from the bytes is hashed much faster than text
        first, *rest = _bytes(raw).view(np.uint64).T
        key = first * SCATTER
        for word in rest:
            key = (key ^ (key >> np.uint64(29)) ^ word) * SCATTER
        codes, distinct = pd.factorize(key)
        names = np.empty(len(distinct), raw.dtype)
        names[codes] = raw
        if not rest or np.array_equal(_bytes(names[codes]), _bytes(raw)):  # no two share a key
            return codes, names
    return pd.factorize(raw.astype(object, copy=False))


def _blank_comments(text: str) -> tuple[str, dict[int, str]]:
    """Empty the comment lines. pandas' own option would also cut the name C# down to C."""
    end = text.find("\n", max(text.rfind("#"), text.rfind("%"), 0)) % (len(text) + 1)
    pieces = COMMENT.split("\n" + text[:end])
    notes, line, quotes = {}, 0, 0
    for place in range(1, len(pieces), 2):
        line += pieces[place - 1].count("\n") + 1
        quotes += pieces[place - 1].count('"')
        if quotes % 2:  # inside a quoted field of several lines
            quotes += pieces[place].count('"')
        else:
            notes[line], pieces[place] = pieces[place], ""
        pieces[place] = "\n" + pieces[place]
    return ("".join(pieces)[1:] + text[end:] if notes else text), notes


def _refuse_doubtful_comments(notes: Mapping[int, str], layout: Layout) -> None:
    for line, note in notes.items():
        row = split(note, layout.sep)
        like_a_name = len(row) == layout.width and re.match(r"[#%]\w", note)
        if like_a_name and any(map(TIME_LIKE.match, row)):
            raise ValueError(
                f"line {line}, {note!r:.100}, may be a comment or a row. "
                "Pass comments=True to leave such lines out, or comments=False to read them"
            )


def _parse(body: bytes, layout: Layout, types: dict[int, Any]) -> pd.DataFrame:
    times = [place for role, place in layout.columns.items() if role in ("time", "birth")]
    blank: Any = {place: [""] for place in times}
    stream, chunks = io.BytesIO(body), []
    for _ in range(layout.skip):
        stream.readline()
    try:
        with progress(len(body), "B") as report:
            for chunk in pd.read_csv(
                stream,
                sep=r"\s+" if layout.sep == " " else layout.sep,
                names=list(types),
                dtype={place: kind for place, kind in types.items() if place not in times},
                keep_default_na=False,
                na_values=blank,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                chunksize=200_000,
            ):
                chunks.append(chunk)
                report(stream.tell())
    except pd.errors.ParserError as error:
        if found := re.search(r"fields in line (\d+)", str(error)):
            raise ValueError(_too_wide(layout.skip + int(found[1]), layout)) from error
        if found := re.search(r"string starting at row (\d+)", str(error)):
            line = layout.skip + int(found[1]) + 1
            raise ValueError(f"a quotation mark in line {line} is never closed") from error
        raise
    table = pd.concat(chunks)
    return table.set_axis(pd.RangeIndex(layout.skip + 1, layout.skip + 1 + len(table)))


def _too_wide(line: int, layout: Layout) -> str:
    return (
        f"line {line} has more than the table's {layout.width} fields. "
        f"A value that holds the separator {layout.sep!r} needs quotation marks around it"
    )


def _bytes(column: Numbers) -> Numbers:
    return np.ascontiguousarray(column).view(np.uint8).reshape(len(column), column.itemsize)


def _is_filled(column: Numbers) -> Numbers:
    if column.dtype.kind == "S":
        return _bytes(column)[:, 0] != 0
    return (column == column) & (column != "") if column.dtype == object else ~np.isnan(column)
