"""What a file without a header gives away about its columns."""

import re

import pandas as pd

from lecture_utils.data.layout import Layout, Lines, Wanted, split

KONECT = re.compile(r"%\s*(sym|asym|bip)\b(\s+\w+)?\s*$")
UNDIRECTED = re.compile(r"%\s*sym\b|#\s*Undirected graph")  # as KONECT and SNAP say it
CALENDAR_TIME = r"(1[5-9]|20)\d\d([-/.]?\d\d){0,2}([ T].*)?|(1|[6-9]|1\d{3})\d{8,9}(\.\d+)?"


def konect_layout(lines: Lines, wanted: Wanted, untimed: bool) -> Layout:
    """KONECT's columns are always the source, the target, and then perhaps a weight and a time."""
    number, row = next(((n, split(line, " ")) for n, line in lines.items() if line), (1, []))
    places = {"source": 0, "target": 1, "time": 3}
    if len(row) < 4:
        if not untimed:
            raise ValueError("it is a KONECT file without a fourth column, so it has no times")
        del places["time"]
    if any(wanted[role] not in (None, place) for role, place in places.items()):
        raise ValueError(f"it is a KONECT file, whose columns are always {places}")
    return Layout(" ", number - 1, max(len(row), 2), places)


def doubt_the_order(links: pd.DataFrame, places: dict[str, int]) -> None:
    """Stop if three columns seem not to be the source, the target and the time."""
    links = links.iloc[:: 1 + len(links) // 20_000].apply(lambda column: column.str.strip())
    source, target, time = (links[role] for role in ("source", "target", "time"))
    like_dates = {role: links[role].str.fullmatch(CALENDAR_TIME).all() for role in links}
    numbers = links.apply(pd.to_numeric, errors="coerce")
    rising = {role: numbers[role].is_monotonic_increasing for role in links}
    # The two ends of links share names, and times seldom match them.
    shares_names = time.isin(target).mean() > 0.3 and source.isin(target).mean() < 0.1
    few_values = numbers["time"].abs().max() <= 10 and len(links) >= 50 and not rising["time"]
    only_signs = numbers["time"].isin([-1, 1]).all() and (numbers["time"] < 0).any()
    dates_elsewhere = like_dates["source"] != like_dates["target"] and not like_dates["time"]
    time_comes_first = shares_names and rising["source"] and not rising["time"]

    if dates_elsewhere or time_comes_first:
        rival = places["target" if like_dates["target"] else "source"]
        doubt = f"column {rival} looks more like a time than column {places['time']} does"
    elif few_values or only_signs:
        doubt = f"column {places['time']} looks more like a sign, a rating or a weight than a time"
    else:
        return
    raise ValueError(f"it has no header, and {doubt}. Give source=, target=, time= as positions")
