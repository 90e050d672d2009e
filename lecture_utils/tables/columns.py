"""Which column plays which role. A name that we do not know is never given one."""

import re
from collections.abc import Hashable, Mapping, Sequence

from lecture_utils.arguments import whole_number

Column = str | int | None  # a name, a position from 0, or left to us
_TIME = "time timestamp date datetime year month day t ts when createdat unixtime"
_ITEM = "item movie product"
USUAL_NAMES = {
    "source": "source src from citing sender user",
    "target": f"target dst to cited recipient receiver {_ITEM}",
    "time": _TIME,
    "node": f"node id name label paper doi pmid {_ITEM}",
    "birth": f"birth born birthtime published publicationyear publicationdate {_TIME}",
}
SUFFIX = re.compile(r"(?<=.)(node|paper|doi|pmid|name)?(id)?$")  # cited_doi, FromNodeId


def check_columns(**columns: Column) -> dict[str, Column]:
    """Return each role's column, if it is a name, a position or None."""
    return {
        role: column if isinstance(column, str | None) else whole_number(role, column, least=0)
        for role, column in columns.items()
    }


def without_time(wanted: Mapping[str, Column]) -> dict[str, Column]:
    """Return the roles of a table whose links take their times from the births."""
    return {role: column for role, column in wanted.items() if role != "time"}


def is_usual(name: Hashable, role: str) -> bool:
    """Tell whether ``name`` is one of the usual names of ``role``."""
    if role in ("time", "birth"):  # a time_id is no time
        return _letters(name) in USUAL_NAMES[role].split()
    return _stem(name) in USUAL_NAMES[role].split()


def are_user_and_item(source: Hashable, target: Hashable) -> bool:
    """Tell whether two columns' names say that they hold different kinds of node."""
    return _stem(source) == "user" and _stem(target) in _ITEM.split()


def locate(wanted: Mapping[str, Column], header: Sequence[Hashable]) -> dict[str, int]:
    """Return the position of each role that fits exactly one column of ``header``."""
    found: dict[str, int] = {}
    for role, column in wanted.items():
        if column is None:
            places = [place for place, name in enumerate(header) if is_usual(name, role)]
        elif column in header:
            places = [place for place, name in enumerate(header) if name == column]
        elif isinstance(column, str):
            places = [place for place, name in enumerate(header) if _same(name, column)]
        else:
            places = [column] if column in range(len(header)) else []
        if len(places) == 1 and places[0] not in found.values():
            found[role] = places[0]
    return found


def not_found(wanted: Mapping[str, Column], header: Sequence[Hashable], where: str) -> str:
    """Say which roles have no column of their own, and how to give them one."""
    found = locate(wanted, header)
    lacking = [
        f"no single column is clearly the {role}" if column is None else f"no column {column!r}"
        for role, column in wanted.items()
        if role not in found
    ]
    return (
        f"cannot find the columns in {where}, {list(header)!r:.300}"
        + "".join(f"; {each}" for each in lacking)
        + f". Give {', '.join(f'{role}=' for role in wanted)} as names or as positions from 0"
    )


def _letters(name: Hashable) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())


def _stem(name: Hashable) -> str:
    return _letters(name) if _letters(name) == "pmid" else SUFFIX.sub("", _letters(name), count=1)


def _same(name: Hashable, other: str) -> bool:
    return str(name).casefold().split() == other.casefold().split()
