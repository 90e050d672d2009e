"""Read written dates. One format must fit a whole column, or it is refused.

pandas' lenient parser judges each date alone, and gets the sign of GMT+0200 backwards.
"""

import re
from typing import NoReturn

import numpy as np
import pandas as pd

from lecture_utils.arguments import Floats, Numbers
from lecture_utils.clock import CALENDAR, as_days

STEPS = list(CALENDAR)
FORMATS = {
    "year": ["%Y"],
    "month": ["%Y %m", "%m %Y", "%b %Y", "%Y %b"],
    "day": ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%b %d %Y", "%Y %b %d"],
}
# Some programs write the year after the time of day, on either side of the zone.
AROUND_THE_TIME = re.compile(r"(.*?)(?:[ t,:]+(\d\d?:\d\d.*?))?( \d{4})?( [+-]\d{4})?")
DIGITS_THEN_TIME = re.compile(r"([\d/.-]+) (\d\d?:\d\d(?::\d\d)?(?: [ap]m)?)")
TIME_OF_DAY = (
    r"^(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap])?(?:\.?m\.?)? ?(?:z|utc|gmt)?"
    r" ?(?:(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?(?: \(.*\))?$"
)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
MONTH += r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
DECORATION = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(at|of)\b"
NOT_A_DATE = "is not a date with a year of four digits. If it is one, pass its date_format"


def read_dates(text: pd.Series, step: str | None) -> tuple[Floats, str]:
    """Return the days since 1970, and the coarsest step to which any date is written."""
    values = text.tolist()
    if _look_like_iso(values):
        dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        if dates.notna().all():
            return days_of(dates), "day"

    # Days and times of day repeat far more than whole dates do, so we read each distinct one once.
    day_parts, time_parts = zip(*map(_day_and_time, values), strict=True)
    day_codes, days = pd.factorize(np.array(day_parts, object))
    time_codes, times = pd.factorize(np.array(time_parts, object))
    hours = _hours_after_midnight(pd.Series(times))[time_codes]
    if np.isnan(hours).any():
        why = "has a time of day or a zone that we cannot read. Write a zone as +0200"
        refuse(text[np.isnan(hours)], why)
    midnight, coarsest = _read_days(pd.Series(days), first_of_each(text, day_codes), step)
    return midnight[day_codes] + hours / 24, coarsest


def read_formatted(text: pd.Series, date_format: str) -> Floats:
    """Return the days since 1970 of dates in a known format."""
    example = pd.Timestamp(2000, 10, 10).strftime(date_format)
    if example.isdigit():  # stored as a number, 01152020 loses its zero; read so, it is November
        text = text.str.zfill(len(example))
    dates = pd.to_datetime(text, format=date_format, errors="coerce", utc=True)
    if dates.isna().any():
        refuse(text[dates.isna()], f"does not fit the date format {date_format!r}")
    return days_of(dates)


def days_of(dates: pd.Series) -> Floats:
    """Turn pandas' dates into days since 1970. Those without a zone count as UTC."""
    return as_days(pd.to_datetime(dates, utc=True).dt.tz_localize(None).to_numpy())


def first_of_each(column: pd.Series, codes: Numbers) -> pd.Series:
    """Return the row in which each code of ``pd.factorize`` first occurs."""
    return column.iloc[np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))]


def refuse(values: pd.Series, why: str) -> NoReturn:
    """Complain about the first of some times, and say where it stands."""
    place = f"{values.index.name} {values.index[:1].tolist()[0]!r}"
    raise ValueError(f"in {place}, the time {str(values.iloc[0])!r:.80} {why}")


def _look_like_iso(values: list[str]) -> bool:
    """Tell whether all dates begin as 2020-01-31 does, and all or none of them have a zone."""
    if not all(len(each) >= 10 and each[4] == each[7] == "-" for each in values):
        return False
    # pandas 2 would give a time without a zone that of the row before.
    zoned = {each.endswith("Z") or "+" in each or each.count("-") > 2 for each in values}
    return len(zoned) == 1


def _day_and_time(date: str) -> tuple[str, str]:
    """Divide a written date into its day, and its time of day with the zone."""
    date = date.lower()
    if usual := DIGITS_THEN_TIME.fullmatch(date):  # the general pattern is several times slower
        return usual[1], usual[2]
    parts = AROUND_THE_TIME.fullmatch(" ".join(date.split()))
    assert parts  # at worst, all of it counts as the day
    day, time, year, zone = parts.groups(default="")
    return day + year, (time or "0:00") + zone


def _read_days(days: pd.Series, as_written: pd.Series, step: str | None) -> tuple[Floats, str]:
    days = days.str.replace(DECORATION, " ", regex=True).str.replace(MONTH, r" \1 ", regex=True)
    words = days.str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", regex=True).str.findall(r"\w+")
    n_words, days = words.map(len).to_numpy(), words.str.join(" ")
    doubtful = ~np.isin(n_words, [1, 2, 3]) | ~days.str.contains(r"\b\d{4}\b").to_numpy()
    if doubtful.any():
        refuse(as_written[doubtful], NOT_A_DATE)

    result = np.empty(len(days))
    for count in np.unique(n_words):
        alike = n_words == count
        result[alike] = _in_one_format(days[alike], as_written[alike], FORMATS[STEPS[count - 1]])
    coarsest = STEPS[n_words.min() - 1]
    if n_words.min() < n_words.max() and (step is None or STEPS.index(step) >= n_words.min()):
        refuse(
            as_written[n_words == n_words.min()],
            f"gives only a {coarsest}, but other times are dates with more detail. "
            f"Pass step={coarsest!r} to round them all down to that",
        )
    return result, coarsest


def _in_one_format(days: pd.Series, as_written: pd.Series, formats: list[str]) -> Floats:
    if not re.search("[a-z]", "".join(days.tolist())):  # pandas is slow to fail
        formats = [each for each in formats if "%b" not in each]
    readings = [days_of(pd.to_datetime(days, format=each, errors="coerce")) for each in formats]
    best, *others = sorted(readings, key=lambda reading: np.isnan(reading).sum())
    if (unread := np.isnan(best)).any():
        if any(not np.isnan(other[unread.argmax()]) for other in others):
            refuse(as_written[unread], "has its parts the other way round from other dates")
        refuse(as_written[unread], NOT_A_DATE)
    for other in others:
        if not np.isnan(other).any() and np.any(other != best):
            refuse(
                as_written[other != best],
                "is ambiguous: the day or the month may come first. Pass a date_format, "
                "such as '%d/%m/%Y' or '%m/%d/%Y'",
            )
    return best


def _hours_after_midnight(times: pd.Series) -> Floats:
    """Return the hours in UTC, or NaN for what is no time of day."""
    parts = times.str.extract(TIME_OF_DAY)
    number = parts.drop(columns=["half", "sign"]).astype(float)
    hour = number["hour"].where(parts["half"].isna(), number["hour"] % 12)
    number = number.fillna(0)
    local = hour + 12 * (parts["half"] == "p") + number["minute"] / 60 + number["second"] / 3600
    zone = number["zone_hours"] + number["zone_minutes"] / 60
    return (local - zone.where(parts["sign"] == "+", -zone)).to_numpy()
