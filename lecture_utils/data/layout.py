"""Work out, from the top of a text file, how its lines divide and which column is which."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import multimode
from typing import NoReturn

from lecture_utils.tables.columns import Column, locate, not_found, without_time

Wanted = Mapping[str, Column]
Lines = Mapping[int, str]  # by line number
Rows = Mapping[int, list[str]]
SEPARATORS = ("\t", "::", ";", "|", ",", " ")  # the likelier to occur inside a name, the later
STAND_IN = "\x1f"  # for a separator of several characters, since fast parsers take only one
VALUE = re.compile(r"[-+.]?\d|[A-Za-z]{3,9}[ ,.-].*\d{4}")  # a number or a date, and no heading


@dataclass(frozen=True)
class Layout:
    """Where a table starts, and what its columns hold."""

    sep: str
    skip: int  # lines above the first row of values
    width: int
    columns: dict[str, int]  # by role
    header: list[str] = field(default_factory=list)


def split(line: str, sep: str, padding: bool = False) -> list[str]:
    """Divide one line into its fields. Empty ones at the end are padding."""
    if sep == " ":
        line = line.replace("\t", " ").strip()
    line = line[:100_000]  # the csv module refuses much longer fields
    if len(sep) > 1:
        line, sep = line.replace(sep, STAND_IN), STAND_IN
    row = next(csv.reader([line], delimiter=sep, skipinitialspace=True))
    fields = [each.strip() for each in row]
    while fields and not fields[-1] and not padding:
        fields.pop()
    return fields


def find_separator(lines: Lines, wanted: Wanted, least: int) -> str:
    """Choose the separator that gives ``least`` fields, a header, even rows, and a value."""

    def merit(sep: str) -> tuple[float, ...]:
        rows = [split(line, sep, padding=True) for line in lines.values() if line.strip()]
        width = _usual_width(rows)
        even = [row for row in rows if len(row) == width]
        has_header = any(len(locate(_by_name(wanted), row)) >= least for row in even[:20])
        has_value = bool(even) and any(map(VALUE.match, even[-1][1:]))
        return min(width, least), has_header, sep != " ", len(even), has_value

    return max(SEPARATORS, key=merit)


def find_layout(lines: Lines, comments: Lines, wanted: Wanted, sep: str, untimed: bool) -> Layout:
    """Read the layout off the first lines. If ``untimed``, two columns need no third."""
    rows = {number: row for number, line in lines.items() if (row := split(line, sep))}
    if not rows:
        raise ValueError("it holds no links. If your names begin with #, pass comments=False")
    width, first = _usual_width(list(rows.values())), min(rows)
    if untimed and all(len(row) <= 2 for row in rows.values()):
        wanted = without_time(wanted)

    headings = _above_the_values(rows, wanted, width)
    headers = [n for n, row in headings.items() if len(row) >= width and _is_header(wanted, row)]
    if headers:
        return _under_a_header(rows, headers[0], headers[-1], wanted, sep)
    if len(headings) == len(rows) and list(wanted) == ["source", "target"]:
        headings = {}  # names without times: nothing sets a header apart but its usual words
    by_position = all(isinstance(column, int) for column in wanted.values())

    if headings:  # in words that we do not know
        number, header = max(headings.items())
        below = next((row for n, row in rows.items() if n > number), [])
        if not (by_position and number == first and all(map(VALUE.match, below))):
            _refuse_header(wanted, header, number)
        return Layout(sep, number, width, _by_position(wanted, rows, width))

    if comment := _comment_header(comments, first, sep, width):
        number, header = comment
        if _is_header(wanted, header):
            return Layout(sep, first - 1, width, locate(wanted, header), header)
        if not by_position:
            _refuse_header(wanted, header, number)
    return Layout(sep, first - 1, width, _by_position(wanted, rows, width))


def _above_the_values(rows: Rows, wanted: Wanted, width: int) -> Rows:
    headings = {}
    for number, row in rows.items():
        if len(row) >= width and any(map(VALUE.match, row)) and not _is_header(wanted, row):
            break
        headings[number] = row
    return headings


def _under_a_header(rows: Rows, first: int, last: int, wanted: Wanted, sep: str) -> Layout:
    """Take the last line that could be the header, unless the first tells another story."""
    header = rows[last]
    if locate(wanted, rows[first]) != locate(wanted, header):
        raise ValueError(
            f"both line {first} and line {last} could be the header. "
            f"If the first is a title, pass skip={first}"
        )
    return Layout(sep, last, len(header), locate(wanted, header), header)


def _refuse_header(wanted: Wanted, header: list[str], number: int) -> NoReturn:
    advice = f"If that is no header, skip={number} passes over it"
    raise ValueError(f"{not_found(wanted, header, f'line {number}')}. {advice}")


def _usual_width(rows: list[list[str]]) -> int:
    return max(multimode(len(row) for row in rows if any(row)), default=0)


def _by_name(wanted: Wanted) -> Wanted:
    return {role: None if isinstance(column, int) else column for role, column in wanted.items()}


def _is_header(wanted: Wanted, row: list[str]) -> bool:
    """Every role has its column. A position alone would fit any row, so names must confirm it."""
    named = locate(_by_name(wanted), row)
    confirmed = len(named) >= 2 or "time" in named or "birth" in named
    return confirmed and len(locate(wanted, row)) == len(wanted)


def _comment_header(
    comments: Lines, first: int, sep: str, width: int
) -> tuple[int, list[str]] | None:
    """Find the comment above line ``first`` that has a word for each column, if there is one."""
    above = [(number, text.lstrip("#% \t")) for number, text in comments.items() if number < first]
    for place, (number, text) in enumerate(reversed([each for each in above if each[1]])):
        for words, is_last in [(split(text, sep), place == 0), (re.findall(r"\w+", text), False)]:
            names_an_end = locate({"source": None, "target": None}, words)
            fits = len(words) == width and not any(map(VALUE.match, words)) and ": " not in text
            if fits and (is_last or names_an_end):
                return number, words
    return None


def _by_position(wanted: Wanted, rows: Rows, width: int) -> dict[str, int]:
    """Without a header, the roles that were not given take the other columns in order."""
    (number, row), *below = rows.items()
    if row == ["0", "1", "2"] and below and len(below[0][1][-1]) > 3 and wanted["source"] is None:
        raise ValueError(
            f"line {number}, 0,1,2, may be a header. If so, pass skip={number}. "
            "If it is a link, pass source=0, target=1, time=2"
        )
    found = locate(wanted, [""] * width)
    free = [place for place in range(width) if place not in found.values()]
    left = [role for role, column in wanted.items() if column is None]
    if len(free) == len(left):
        found.update(zip(left, free, strict=True))
    if len(found) < len(wanted):
        raise ValueError(not_found(wanted, row, f"line {number}"))
    return found
