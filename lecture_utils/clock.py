"""What a network's times mean, and how to measure on them.

Dates are stored as days since 1970. But calendar years and months differ in length, so if those
are the data's step, ages and windows are measured on an even scale: 365.25 days to every year.
"""

import datetime
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lecture_utils.arguments import Floats, Numbers, as_array, real_number

Moment = float | str | datetime.date | np.datetime64
Span = float | str | datetime.timedelta
DAYS_IN = {
    "year": 365.25,
    "month": 365.25 / 12,
    "week": 7.0,
    "day": 1.0,
    "hour": 1 / 24,
    "minute": 1 / 1440,
    "second": 1 / 86_400,
}
CALENDAR = {"year": "datetime64[Y]", "month": "datetime64[M]", "day": "datetime64[D]"}
NOISE = 2.0**-46  # times that agree this well are equal: a tenth has rounding errors
FARTHEST_DAY = 3e6  # the year 10,000


@dataclass(frozen=True)
class Clock:
    """Whether a network's times are dates, and how finely those are known.

    Attributes
    ----------
    step : {None, "year", "month", "day", "finer"}
        None if the times are plain numbers.
    day_numbers : bool
        Whether the dates came as numbers of days, as ``to_pandas`` then gives them back.
    """

    step: str | None = None
    day_numbers: bool = False

    @classmethod
    def of(cls, days: Floats) -> "Clock":
        """Find the step of some dates. A year may go by any one day of it, and so may a month."""
        days = pd.unique(days)
        whole_days = not np.any(days % 1)
        if len(days) > 120_000 and not whole_days:  # more than the months of 10,000 years
            return cls("finer")
        dates = pd.DatetimeIndex(as_dates(days))
        one_a_month = len(days) == len(pd.unique(12 * dates.year + dates.month))
        same_day = dates.day.nunique() == 1 or dates.is_month_end.all()
        if len(days) > 3 and one_a_month and same_day:
            return cls("year" if dates.month.nunique() == 1 else "month")
        if whole_days and dates.is_month_start.all():
            return cls("year" if dates.is_year_start.all() else "month")
        return cls("day" if whole_days else "finer")

    @property
    def dated(self) -> bool:
        """Whether the times are dates."""
        return self.step is not None

    @property
    def shortest_span(self) -> float:
        """The days in a step, if that is a year or a month. Otherwise 1."""
        return DAYS_IN.get(str(self.step), 1.0)

    def export(self, times: Any) -> Any:
        """Return times as they came in: as dates, unless they were numbers."""
        return times if self.day_numbers else self.show(times)

    def show(self, times: ArrayLike) -> Numbers:
        """Return times for a table or an axis: dates as dates, and numbers as they are."""
        return as_dates(times) if self.dated else np.asarray(times)

    def label(self, time: float) -> str:
        """Write one time as finely as it is known."""
        if self.step is None:
            return f"{time:.12g}" if abs(time) >= 1e5 else f"{time:g}"
        date = as_dates(time).astype(CALENDAR.get(self.step, "datetime64[s]"))
        return str(date).replace("T", " ")

    def length(self, span: float) -> str:
        """Write a span of time, in words if the times are dates."""
        if self.step is None:
            return f"{span:,.0f}" if span >= 1000 else f"{span:.3g}"
        units = [unit for unit, days in DAYS_IN.items() if span >= 4 * days or unit == self.step]
        unit = next((unit for unit in units if unit != "week"), "second")
        count = f"{span / DAYS_IN[unit]:.3g}"
        return f"1 {unit}" if count == "1" else f"{count} {unit}s"

    def moment(self, name: str, value: Moment) -> float:
        """Return the time that a user means. A written year, month or day lasts to its end."""
        if isinstance(value, str | datetime.date | np.datetime64):
            self._require_dates(name, value)
            return _day_of(name, value)
        time = real_number(name, value)
        # Times that come from a dated network are floats, so a whole number is likelier a year.
        like_a_year = isinstance(value, Integral) and 1000 <= time <= 2200
        if self.dated and (like_a_year or abs(time) > FARTHEST_DAY):
            raise ValueError(
                f"this network's times are dates, so give {name} as one, such as '2010' or "
                f"'2010-12-31', not {value!r}. A float counts days since 1970"
            )
        return time

    def days(self, name: str, value: Span) -> float:
        """Return a length of time as a number: of days, if the times are dates."""
        if isinstance(value, str | datetime.timedelta):
            self._require_dates(name, value)
            value = _days_in(name, value)
        return real_number(name, value, above=0)

    def span(self, name: str, value: Span) -> float:
        """As :meth:`days`, but rounded to whole steps if those are years or months."""
        length = self.days(name, value)
        if self.step not in ("year", "month"):
            return length
        steps = length / DAYS_IN[self.step]
        if steps < 0.9:
            raise ValueError(
                f"{name} must be at least the data's step of a {self.step}, not {value!r}. "
                f"A number counts days; you can also write '3 {self.step}s'"
            )
        return math.floor(steps + 0.5) * DAYS_IN[self.step]

    def even(self, times: ArrayLike) -> Floats:
        """Place times on the scale whose years, or months, are all equally long."""
        if self.step not in ("year", "month"):
            return np.asarray(times, float)
        steps = as_dates(times).astype(CALENDAR[self.step]).astype(float)
        # Counted from the year 0, a window falls just where it would on numbered years.
        return steps * DAYS_IN[self.step] + 1970 * DAYS_IN["year"]

    def first_day(self, even_times: ArrayLike) -> Floats:
        """Undo :meth:`even`: return the first day of each year or month."""
        if self.step not in ("year", "month"):
            return np.asarray(even_times, float)
        steps = np.floor((np.asarray(even_times) - 1970 * DAYS_IN["year"]) / DAYS_IN[self.step])
        return as_days(steps.astype(int).astype(CALENDAR[self.step]))

    def last_day(self, even_times: ArrayLike) -> Floats:
        """Undo :meth:`even`: return the last day of each year or month."""
        if self.step not in ("year", "month"):
            return np.asarray(even_times, float)
        return self.first_day(np.asarray(even_times) + DAYS_IN[self.step]) - 1

    def _require_dates(self, name: str, value: object) -> None:
        if not self.dated:
            raise ValueError(
                f"this network's times are plain numbers, so {name} must be a number, not "
                f"{value!r:.80}. If they count seconds since 1970, build it with unit='s'"
            )


@dataclass(frozen=True, eq=False)
class Timeline:
    """A network's times and births on its clock's even scale, where differences are ages."""

    clock: Clock
    time: Floats
    birth: Floats

    @cached_property
    def _digits(self) -> int:
        """The decimal places of these times that rounding errors leave alone."""
        largest = max(np.abs(each).max(initial=1e-200) for each in (self.time, self.birth))
        digits = math.floor(-math.log10(2 * NOISE * largest))
        return max(digits, 0) if largest < 2**63 else digits  # whole numbers are exact

    def tidy(self, values: ArrayLike) -> Floats:
        """Round off the errors that arithmetic on these times leaves, so that equal ages tie."""
        with np.errstate(over="ignore"):  # a difference that is vast may as well be infinite
            return np.round(np.asarray(values, float), self._digits)

    @cached_property
    def tick(self) -> float:
        """The shortest gap between the times of two links, or one step if they all share one."""
        times = np.unique(self.time)
        gaps = np.diff(times)
        gaps = gaps[self.tidy(gaps) > 0]
        if not len(gaps):
            return self.clock.shortest_span
        history = times[-1] - times[0]
        return float(history / np.rint(history / gaps.min()))  # more exact than a single gap

    def moment(self, name: str, value: Moment) -> float:
        """Place a user's time or date on this scale."""
        return float(self.clock.even(self.clock.moment(name, value)))

    def moments(self, name: str, values: Any) -> Floats:
        """Place a list of times or dates on this scale."""
        if as_array(name, values).ndim != 1:
            raise ValueError(f"{name} must be a list of times, not {values!r:.80}")
        return np.array([self.moment(name, value) for value in values], float)

    def windows(self, times: Floats | float, window: float, start: float = 0.0) -> Floats:
        """Number the window that each time falls in. A time on an edge opens the next."""
        return np.floor((np.asarray(times) - start + 10.0**-self._digits / 2) / window + 1e-9)


def as_dates(days: Any) -> Numbers:
    """Turn days since 1970 into dates, to the millisecond."""
    return np.rint(np.asarray(days) * 86_400_000).astype(np.int64).astype("datetime64[ms]")


def as_days(dates: Any) -> Floats:
    """Turn NumPy's dates into days since 1970."""
    return (np.asarray(dates, "datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def _day_of(name: str, value: str | datetime.date | np.datetime64) -> float:
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", str(value)):
            start = np.datetime64(str(value))
            unit: Any = np.datetime_data(start.dtype)  # a year, a month or a day
            return float(as_days(start + np.timedelta64(1, unit) - np.timedelta64(1, "ms")))
        if re.match(r"\d{4}-\d\d-\d\d", str(value)):
            return float(as_days(pd.Timestamp(value).to_datetime64()))
    raise ValueError(f"{name} must be a date such as '2015' or '2015-01-31', not {value!r:.80}")


def _days_in(name: str, value: str | datetime.timedelta) -> float:
    if isinstance(value, datetime.timedelta):
        return value / datetime.timedelta(days=1)
    if parts := re.fullmatch(rf"(\d+\.?\d*) ?({'|'.join(DAYS_IN)})s?", value.strip().lower()):
        return float(parts[1]) * DAYS_IN[parts[2]]
    raise ValueError(f"{name} must be a span such as '5 years' or '36 hours', not {value!r:.80}")
