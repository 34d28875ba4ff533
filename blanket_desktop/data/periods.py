"""Dates in days, weeks, months, quarters or years, with the empty ones between them."""

from datetime import date
from typing import Literal, get_args

import numpy as np

from ..arrays import Array, Ints

Period = Literal["day", "week", "month", "quarter", "year"]
PERIODS: tuple[Period, ...] = get_args(Period)

# Not strftime's, which follow the computer's language.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONGEST_SPAN: dict[Period, int] = {"day": 14, "week": 100, "month": 3 * 366, "quarter": 6 * 366}
_UNITS = {"day": "D", "week": "D", "month": "M", "quarter": "M", "year": "Y"}
_STEPS = {"week": 7, "quarter": 3}
_FIRST_MONDAY = 4


def periods_of(days: Array, period: Period | None) -> tuple[Period, tuple[str, ...], Array, Ints]:
    """The period, each one's name and first day, and each day's place among them, or -1.

    A few dates far from the rest, such as a mistyped year, go under "Before" or "After".
    """
    known = ~np.isnat(days)
    usual = _without_strays(days[known])
    period = period or _suited(usual)
    first, last = _numbered(usual[[0, -1]], period)
    starts = _first_days(np.arange(first, last + 1), period)
    names = [period_name(start, period) for start in starts.tolist()]
    places = np.clip(_numbered(days[known], period) - first, -1, len(starts))
    if (places == len(starts)).any():
        names, starts = [*names, f"After {names[-1]}"], np.append(starts, np.datetime64("NaT"))
    if (places < 0).any():
        names, starts = [f"Before {names[0]}", *names], np.append(np.datetime64("NaT"), starts)
        places += 1
    codes = np.full(len(days), -1)
    codes[known] = places
    return period, tuple(names), starts, codes


def period_name(start: date, period: Period) -> str:
    month = f"{_MONTHS[start.month - 1]} {start.year}"
    quarter = f"{_MONTHS[start.month - 1]} to {_MONTHS[(start.month + 1) % 12]} {start.year}"
    names = {"month": month, "quarter": quarter, "year": str(start.year)}
    return names.get(period, f"{start.day} {month}")


def _numbered(days: Array, period: Period) -> Ints:
    units = days.astype(f"datetime64[{_UNITS[period]}]").astype(np.intp)
    return (units - _FIRST_MONDAY * (period == "week")) // _STEPS.get(period, 1)


def _first_days(numbers: Ints, period: Period) -> Array:
    units = numbers * _STEPS.get(period, 1) + _FIRST_MONDAY * (period == "week")
    return units.astype(f"datetime64[{_UNITS[period]}]").astype("datetime64[D]")


def _without_strays(days: Array) -> Array:
    """The distinct days, but for any that lie over a year, and twice the span, from the bulk."""
    numbers = days.astype(np.intp)
    low, high = np.quantile(numbers, [0.05, 0.95], method="nearest")
    reach, distinct = max(2 * (high - low), 330), np.unique(numbers)
    is_near = (distinct >= low - reach) & (distinct <= high + reach)
    return np.asarray(distinct[is_near], dtype="datetime64[D]")


def _suited(distinct: Array) -> Period:
    span = int((distinct[-1] - distinct[0]).astype(int))
    period = next(each for each in PERIODS if span <= _LONGEST_SPAN.get(each, span))
    # Monthly returns all bear one day of their month, and would leave most weeks empty.
    for longer in PERIODS[:0:-1]:
        numbers = _numbered(distinct, longer)
        is_longer = PERIODS.index(longer) > PERIODS.index(period)
        if is_longer and span > 20 and (np.diff(numbers) > 0).all():
            return longer
    return period
