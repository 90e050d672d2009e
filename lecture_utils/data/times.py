"""Turn a column of years, numbers or dates into numbers, and never guess at an ambiguous one."""

from contextlib import suppress
from typing import NoReturn

import numpy as np
import pandas as pd

from lecture_utils.arguments import Numbers
from lecture_utils.network import days_since_1970
from lecture_utils.progress import progress

DAY_AND_MONTH = r"^(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4})\b"
THOUSANDS = r"-?\d{1,3}([,.'\s\xa0]\d{3})+([,.]\d+)?"
STEP = 20_000  # dates in words are read one by one, which is slow


def read_times(column: pd.Series, date_format: str | None) -> tuple[Numbers, bool]:
    """Return the times, and whether they were dates. Those become days since 1970."""
    if date_format is None and column.dtype.kind in "iuf":
        values = column.to_numpy()
        if not (finite := np.isfinite(values)).all():
            _refuse(column[~finite].astype(str), "is not a finite time")
        if values.dtype.kind == "f" and np.abs(values).max() < 2**53 and not np.any(values % 1):
            values = values.astype(np.int64)  # an empty row makes pandas read years as floats
        if values.dtype.kind == "i" and values.min() > 1500_00_00 and values.max() < 2100_00_00:
            with suppress(ValueError):  # unless every one of them is a date, they are numbers
                return read_times(pd.Series(values), "%Y%m%d")
        return values, False

    codes, _ = pd.factorize(column)
    text = column[~pd.Series(codes).duplicated().to_numpy()].astype(str).str.strip()
    if date_format is not None:
        text = text if column.dtype.kind != "f" else text.str.removesuffix(".0")
        dates = pd.to_datetime(text, format=date_format, errors="coerce", utc=True)
        if dates.isna().any():
            _refuse(text[dates.isna()], f"does not fit the date_format {date_format!r}")
        return days_since_1970(dates).to_numpy()[codes], True

    numbers = pd.to_numeric(text.str.replace(",", "."), errors="coerce")
    if (grouped := text.str.fullmatch(THOUSANDS) & numbers.isna()).any():
        _refuse(text[grouped], "has a thousands separator. Save it without")
    if numbers.notna().to_numpy()[codes].mean() < 0.5:
        return days_since_1970(_read_dates(text, numbers.notna())).to_numpy()[codes], True
    if numbers.isna().any():
        _refuse(text[numbers.isna()], "is not a number, as the other times are")
    with_comma = text[text.str.contains(",")]
    if len(with_comma) and with_comma.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
        _refuse(with_comma, "may have a decimal comma or a thousands separator. Save it without")
    return read_times(pd.Series(numbers.to_numpy()[codes], column.index), None)


def _read_dates(text: pd.Series, is_number: pd.Series) -> pd.Series:
    if is_number.any():
        _refuse(text[is_number], "is a number, but the other times are dates")
    advice = "is not a date with a year of four digits. If it is one, pass its date_format"
    if (doubtful := ~text.str.contains(r"(?<![\d+])(?<!:\d\d[-.])\d{4}")).any():
        _refuse(text[doubtful], advice)
    iso = text
    if (short := text.str.match(DAY_AND_MONTH)).any():
        first, second, _ = text[short].str.extract(DAY_AND_MONTH).astype(int).to_numpy().T
        day_first, month_first = first.max() > 12, second.max() > 12
        if day_first and month_first:
            suspect = first > 12 if np.sum(first > 12) < np.sum(second > 12) else second > 12
            _refuse(text[short][suspect], "has its day and month the other way round from others")
        if not day_first and not month_first and np.any(first != second):
            _refuse(
                text[short][first != second],
                "is ambiguous: the day or the month may come first. Pass a date_format, "
                "such as '%d/%m/%Y' or '%m/%d/%Y'",
            )
        iso = text.str.replace(DAY_AND_MONTH, r"\3-\2-\1" if day_first else r"\3-\1-\2", regex=True)
    parts = []
    with progress(len(iso), "dates") as report:
        for start in range(0, len(iso), STEP):
            part = iso.iloc[start : start + STEP]
            dates = pd.to_datetime(part, format="ISO8601", errors="coerce", utc=True)
            if dates.isna().any():
                dates = pd.to_datetime(part, format="mixed", errors="coerce", utc=True)
                # The lenient parser would take 2020-13-01 for 13 January.
                dates = dates.mask(part.str.match(r"\d{4}\D(1[3-9]|[2-9]\d)\D"))
            if dates.isna().any():
                _refuse(text[dates.index[dates.isna()]], advice)
            parts.append(dates)
            report(start + len(part))
    return pd.concat(parts)


def _refuse(values: pd.Series, why: str) -> NoReturn:
    raise ValueError(f"in line {values.index[0]}, the time {values.iloc[0]!r:.80} {why}")
