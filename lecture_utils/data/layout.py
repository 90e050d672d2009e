"""Work out, from the top of an edge list, how its lines divide and which column is which."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import multimode

Column = str | int | None  # a name, a position from 0, or left to us
SEPARATORS = ("\t", ";", "|", ",", " ")  # the likelier to occur inside a name, the later
_TIME = "time timestamp date datetime year day t ts when createdat"
USUAL_NAMES = {
    "source": "source src from fromnode citing sender user",
    "target": "target dst to tonode cited recipient receiver item movie product",
    "time": _TIME,
    "node": "node id name label paper item",
    "birth": f"birth born birthtime {_TIME}",
}
TIME_LIKE = re.compile(r"[-+.]?\d|[A-Za-z]{3,9}[ ,.-].*\d{4}")


@dataclass(frozen=True)
class Layout:
    """Where a table starts, and what its columns hold."""

    sep: str
    skip: int  # lines above the first row of values
    width: int
    columns: dict[str, int]  # by role


def split(line: str, sep: str) -> list[str]:
    """Divide one line into its fields, leaving out empty ones at the end."""
    line = line.replace("\t", " ") if sep == " " else line
    fields = next(csv.reader([line[:100_000]], delimiter=sep, skipinitialspace=True))
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def find_layout(
    lines: Mapping[int, str],
    comments: Mapping[int, str],
    wanted: Mapping[str, Column],
    sep: str | None,
    may_lack_time: bool,
) -> Layout:
    """Read the layout off the first ``lines`` and ``comments``, which are keyed by line number."""
    widths = {each: _usual_width(lines, each) for each in ([sep] if sep else SEPARATORS)}
    sep = max(widths, key=lambda each: min(widths[each], len(wanted) - may_lack_time))
    rows = {number: row for number, line in lines.items() if (row := split(line, sep))}
    if not rows:
        raise ValueError("it holds no links. If your names begin with #, pass comments=False")
    width = widths[sep]
    if width == 2 and may_lack_time and all(len(row) <= 2 for row in rows.values()):
        wanted = {role: column for role, column in wanted.items() if role != "time"}

    # A header has no values in it, and nothing as wide as the table has any above it.
    headings = {}
    for number, row in rows.items():
        if len(row) >= width and any(map(TIME_LIKE.match, row)) and not _locate(wanted, row):
            break
        headings[number] = row
    headers = [
        (number, row, columns)
        for number, row in headings.items()
        if len(row) >= width and (columns := _locate(wanted, row, by_order=True))
    ]
    if len(headers) > 1 and headers[0][2] != headers[-1][2]:
        raise ValueError(
            f"both line {headers[0][0]} and line {headers[-1][0]} could be the header. "
            f"If the first is a title, pass skip={headers[0][0]}"
        )
    if headers:
        number, row, columns = headers[-1]
        return Layout(sep, number, len(row), columns)

    first = min(rows)
    for comment in reversed(list(comments.values())):
        row = split(comment.lstrip("#% \t"), sep)
        row = row if len(row) == width else re.findall(r"\w+", comment)
        if not headings and len(row) == width and (columns := _locate(wanted, row)):
            return Layout(sep, first - 1, width, columns)

    if len(headings) == len(rows) and len(wanted) == 2 and "source" in wanted:
        headings = {}  # names without times: nothing sets a header apart but its usual words
    if columns := _locate(wanted, [""] * width, by_order=True, headless=True):
        below = [row for number, row in rows.items() if number > first][:1]
        if below and rows[first] == ["0", "1", "2"] and len(below[0][-1]) > 3 and sep == ",":
            raise ValueError(
                f"line {first}, 0,1,2, may be a header. If so, pass skip={first}. If it is a link, "
                "put the line source,target,time above it"
            )
        if not headings:
            return Layout(sep, first - 1, width, columns)
        by_position = all(isinstance(column, int) for column in wanted.values())
        names = [place for role, place in columns.items() if role not in ("time", "birth")]
        numbered = any(all("".join(row[p : p + 1]).isdigit() for p in names) for row in below)
        if by_position and list(headings) == [first] and numbered:
            return Layout(sep, first, width, columns)  # words above numbers are a header
    shown = max(headings, default=first)
    given = ", ".join(f"{role}={column!r}" for role, column in wanted.items() if column is not None)
    raise ValueError(
        f"cannot find the columns {given or ', '.join(wanted)} in line {shown}, "
        f"{rows[shown]!r:.300}. "
        f"Give {', '.join(f'{role}=' for role in wanted)} as names or as positions from 0"
        + (f". If the values begin below that line, skip={shown} passes it" if headings else "")
    )


def _usual_width(lines: Mapping[int, str], sep: str) -> int:
    rows = [split(line, sep) for line in lines.values() if line.strip("".join(SEPARATORS))]
    return max(multimode(map(len, rows)), default=0)


def _same(name: str, other: str) -> bool:
    return name.casefold().split() == other.casefold().split()


def _locate(
    wanted: Mapping[str, Column], header: list[str], by_order: bool = False, headless: bool = False
) -> dict[str, int] | None:
    """Place each role in a header, or return None. ``by_order`` fills in the ends of a link."""
    plain = [re.sub(r"[\W_]|(?<=.)id$", "", name.casefold()) for name in header]
    found: dict[str, int] = {}
    recognised = headless
    for role, column in wanted.items():
        usual = [place for place, name in enumerate(plain) if name in USUAL_NAMES[role].split()]
        if column is None:
            places = usual
        elif isinstance(column, str):
            places = [p for p, name in enumerate(header) if _same(name, column)]
        else:
            places = [column] if column < len(header) else []
        if len(places) == 1:
            found[role] = places[0]
            if role in ("time", "birth") or len(wanted) == 2:
                recognised |= isinstance(column, str) or places[0] in usual
        elif column is not None or not by_order:
            return None
    free = [place for place in range(len(header)) if place not in found.values()]
    open_roles = [role for role in wanted if role not in found]
    if not recognised or (open_roles and len(free) != len(open_roles)):
        return None
    found.update(zip(open_roles, free, strict=False))
    lone_end = open_roles in (["source"], ["target"])
    if lone_end and not headless and found["target"] != found["source"] + 1:
        return None  # the column left over is likelier a weight
    return found if len(set(found.values())) == len(wanted) else None
