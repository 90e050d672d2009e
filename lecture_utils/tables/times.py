"""Turn a column of numbers or dates into times, and never guess at an ambiguous one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lecture_utils.arguments import Numbers, one_of
from lecture_utils.clock import CALENDAR, FARTHEST_DAY, as_dates, as_days
from lecture_utils.tables import dates
from lecture_utils.tables.dates import refuse

PER_DAY = {"D": 1, "s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}
THOUSANDS = r"-?\d{1,3}([,.'\s\xa0]\d{3})+([,.]\d+)?"
DIGITS_ONLY = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}


class Times(NamedTuple):
    """Numbers as they stand, or days since 1970 and the ``step`` to which they were written."""

    values: Numbers
    step: str | None = None


@dataclass(frozen=True)
class Spelling:
    """What a user has told us about the times."""

    date_format: str | None = None
    unit: str | None = None
    step: str | None = None

    def __post_init__(self) -> None:
        if self.unit is not None:
            one_of("unit", self.unit, [*PER_DAY, "plain"])
        if self.step is not None:
            one_of("step", self.step, dates.STEPS)
        if not isinstance(self.date_format, str | None):
            raise ValueError(f"date_format must be text, not {self.date_format!r:.80}")

    def read(self, column: pd.Series) -> Times:
        """Read a column, each distinct value once."""
        if isinstance(column.dtype, pd.PeriodDtype):
            column = column.dt.to_timestamp()
        if pd.api.types.is_datetime64_any_dtype(column):
            return Times(dates.days_of(column), "day")
        if column.empty:
            return Times(np.empty(0))
        codes = pd.factorize(column.to_numpy())[0]
        values, step = self._read_distinct(dates.first_of_each(column, codes))
        return Times(values[codes], step)

    def in_days(self, times: Times, column: pd.Series) -> Times:
        """Apply ``unit`` to numbers, and then ``step`` to dates."""
        if times.step is None and self.unit in PER_DAY:
            times = Times(times.values / PER_DAY[self.unit], "day")
            if (too_far := np.abs(times.values) > FARTHEST_DAY).any():
                refuse(column[too_far], f"is beyond the year 10,000 in the unit {self.unit!r}")
            is_unix_time = self.unit != "D" and len(column) > 0
            if is_unix_time and 0 < times.values.min() < times.values.max() < 60:
                refuse(column, f"and all others are in early 1970 in the unit {self.unit!r}")
        if self.step is None:
            return times
        if times.step is None:
            raise ValueError("step rounds dates, but these times are numbers. Pass their unit")
        return Times(as_days(as_dates(times.values).astype(CALENDAR[self.step])), self.step)

    def _read_distinct(self, column: pd.Series) -> Times:
        if column.dtype.kind in "iuf" and self.date_format is None:
            return self._read_numbers(column.to_numpy(), column)
        if column.dtype.kind == "f":
            if (fractional := column % 1 != 0).any():
                refuse(column[fractional], "is a float, which drops a last zero. Read it as text")
            column = column.astype(np.int64)
        if self.date_format is None:
            numbers = _as_whole_numbers(column.to_numpy())
            if numbers is not None:
                return self._read_numbers(numbers, column)
        text = pd.Series([str(each).strip() for each in column.tolist()], column.index, object)
        if self.date_format is not None:
            return Times(dates.read_formatted(text, self.date_format), "day")
        numbers = _as_numbers(text)
        if numbers is None:
            return Times(*dates.read_dates(text, self.step))
        return self._read_numbers(numbers, text)

    def _read_numbers(self, numbers: Numbers, as_written: pd.Series) -> Times:
        if not (finite := np.isfinite(numbers)).all():
            refuse(as_written[~finite], "is not a finite time")
        whole = not np.any(numbers % 1) and np.abs(numbers).max() < 2**63
        numbers = numbers.astype(np.int64 if whole else float)
        if self.unit is not None:
            return Times(numbers)
        years = np.all((numbers >= 1000) & (numbers < 2200))
        if years and self.step and whole:
            return Times(dates.read_formatted(pd.Series(numbers).astype(str), "%Y"), "year")
        months = np.round(numbers % 1 * 100, 6)
        if years and len(numbers) > 1 and np.isin(months, range(1, 13)).all():
            refuse(as_written, "may be a month. Pass date_format='%Y.%m', or else unit='plain'")
        if whole and (date_format := _digits_as_date(numbers)):
            text = pd.Series(numbers, as_written.index).astype(str)
            try:
                days = dates.read_formatted(text, date_format)
            except ValueError as error:
                raise ValueError(f"{error}, as others do. For numbers, pass unit='plain'") from None
            return Times(days, "month" if date_format == "%Y%m" else "day")
        return Times(numbers)


def _as_whole_numbers(values: Numbers) -> Numbers | None:
    """The usual case, for which NumPy is ten times as fast as ``pd.to_numeric``."""
    try:
        return values.astype(np.int64) if "".join(values).isdigit() else None
    except (TypeError, ValueError, OverflowError):
        return None


def _as_numbers(text: pd.Series) -> Numbers | None:
    """Return the numbers that a column holds, or None if it holds dates."""
    values = text.tolist()
    if all(":" in each for each in values):  # times of day, on which pandas is slow to fail
        return None
    if "," not in "".join(values):
        numbers = pd.to_numeric(text, errors="coerce")
    else:
        numbers = pd.to_numeric(text.str.replace(",", "."), errors="coerce")
        with_comma = text[text.str.contains(",")]
        if with_comma.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
            refuse(with_comma, "may have a decimal comma or a thousands separator. Save it without")
    if numbers.notna().all():
        if numbers.dtype.kind == "f":  # Python reads the last digit exactly, and pandas may not
            return text.str.replace(",", ".").to_numpy(object).astype(float)
        return numbers.to_numpy()
    others = text[numbers.isna()]
    if (grouped := others[:100].str.fullmatch(THOUSANDS)).any():
        refuse(others[:100][grouped], "has a thousands separator. Save it without")
    if numbers.notna().any() and not others.str.contains(r"\d{4}").any():
        refuse(others, "is not a number, as the other times are")
    return None


def _digits_as_date(numbers: Numbers) -> str | None:
    """Return the format in which most of the numbers are dates, as 20200131 is."""
    sample = numbers[:: 1 + len(numbers) // 1000]
    for digits, date_format in DIGITS_ONLY.items():
        year = sample // 10 ** (digits - 4)
        text = pd.Series(sample[(year >= 1500) & (year < 2100)]).astype(str)
        if 2 * len(text) >= len(sample):
            read = pd.to_datetime(text, format=date_format, errors="coerce")
            if 2 * (read.dt.strftime(date_format) == text).sum() >= len(sample):
                return date_format
    return None
