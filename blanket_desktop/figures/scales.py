"""From values to places along an axis, and the ticks that suit it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from .figure import Axis, Figure
from .marks import Bars, Histogram, Labels, Line, Points, Rule

_DATE_STEPS = [("D", 1), ("D", 2), ("D", 7), ("D", 14), ("M", 1), ("M", 2), ("M", 3), ("M", 6)]
_DATE_STEPS += [("Y", years) for years in (1, 2, 5, 10, 20, 50, 100, 500, 5000)]
_DAYS = {"D": 1, "M": 30.4, "Y": 365.25}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def numbers(values: Any) -> Floats:
    """Dates count days from 1970."""
    array = np.asarray(values)
    if array.dtype.kind == "M":
        array = (array.astype("M8[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D")
    return array.astype(float, copy=False)


@dataclass(frozen=True)
class Scale:
    """`low` lies at `start` and `high` at `end`. Dates get no ticks closer than `finest` days."""

    axis: Axis
    low: float
    high: float
    finest: float = 0
    start: float = 0
    end: float = 1

    def __call__(self, values: Any) -> Floats:
        values, low, high = numbers(values), self.low, self.high
        if self.axis.kind == "log":
            values, low, high = np.log(np.maximum(values, 1e-300)), math.log(low), math.log(high)
        # Infinities become far places, which can be clipped like any other.
        along = np.clip((values - low) / (high - low), -1e6, 1e6)
        return np.asarray(self.start + along * (self.end - self.start))

    @property
    def places(self) -> range:
        """The names in view."""
        return (
            range(math.ceil(self.low), math.floor(self.high) + 1) if self.axis.names else range(0)
        )

    @property
    def step(self) -> float:
        return abs(self.end - self.start) / (self.high - self.low)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        kind, most = self.axis.kind, min(max(most, 3), 9)
        if kind == "hidden" or self.axis.names:
            return []
        if kind == "date":
            return self._dates(most)
        if kind == "log" and self.high / self.low > 4:
            return self._powers(most)
        least = max((self.high - self.low) / most, kind == "count")
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= least * 0.999)
        first, last = math.ceil(self.low / step - 1e-6), math.floor(self.high / step + 1e-6)
        digits = max(0, -math.floor(math.log10(step) + 1e-9) - 2 * (kind == "percent"))
        form = f"z,.{digits}{'%' if kind == 'percent' else 'f'}"
        if digits > 6 or step > 1e9:
            form = "z.3g"
        # Years are numbers too, and take no comma.
        form = form.replace(",", "") if max(-self.low, self.high) < 10_000 else form
        values = [count * step for count in range(first, last + 1)]
        return [(value, format(value, form).replace("-", "−")) for value in values]

    def end_ticks(self) -> list[tuple[float, str]]:
        """For a narrow plot: the first and the last, which names its year if that is another."""
        ticks = self._dates(6, dated=True) if self.axis.kind == "date" else self.ticks(6)
        return ticks[:: max(len(ticks) - 1, 1)]

    def _powers(self, most: float) -> list[tuple[float, str]]:
        first, last = math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))
        for leads, stride in (
            ((1, 2, 5), 1),
            ((1, 3), 1),
            ((1,), math.ceil((last - first) / most)),
        ):
            powers = [power for power in range(first, last + 1) if power % stride == 0]
            values = [lead * 10.0**power for power in powers for lead in leads]
            values = [value for value in values if self.low <= value <= self.high]
            if len(values) <= most + 1:
                break
        return [(value, f"{value:,g}") for value in values]

    def _dates(self, most: float, dated: bool = False) -> list[tuple[float, str]]:
        least = max((self.high - self.low) / most, self.finest)
        unit, count = next(each for each in _DATE_STEPS if _DAYS[each[0]] * each[1] >= least)
        ends = np.array([self.low, self.high]).astype("M8[D]").astype(f"M8[{unit}]").astype(int)
        every = np.arange(ends[0], ends[1] + 1)
        # Weeks start on a Monday, and years are counted from 0.
        every = every[(every + {"D": 3, "M": 0, "Y": 1970}[unit]) % count == 0]
        ticks, year = [], None
        for day in every.astype(f"M8[{unit}]").astype("M8[D]"):
            if self.low <= (value := float(numbers(day))) <= self.high:
                own, month, date = map(int, str(day).rsplit("-", 2))
                words = [date] * (unit == "D") + [_MONTHS[month - 1]] * (unit != "Y")
                ticks.append((value, " ".join(map(str, words + [own] * (own != year)))))
                year = year if dated and year else own
        # One tick gives no scale.
        is_short = len(ticks) < 2 and least > max(self.finest, 1)
        return self._dates(1.3 * most, dated) if is_short else ticks


def bar_ends(figure: Figure) -> dict[Bars, tuple[Floats, Floats]]:
    """Where each set of bars starts and ends."""
    base = float("log" in (figure.x.kind, figure.y.kind))
    ends, reached = {}, np.array(base)
    for bars in (mark for mark in figure.marks if isinstance(mark, Bars)):
        values = numbers(bars.values)
        if bars.stacked:
            ends[bars] = (reached + 0 * values, reached + values)
            reached = reached + np.nan_to_num(values)
        else:
            ends[bars] = (np.full(len(values), base), values)
    return ends


def scale_of(figure: Figure, side: str) -> Scale:
    """`side` is "x" or "y"."""
    axis: Axis = getattr(figure, side)
    low, high = (None if end is None else float(numbers(end)) for end in axis.range)
    if axis.names:
        return Scale(axis, (low or 0) - 0.5, (len(axis.names) - 1 if high is None else high) + 0.5)
    values = np.concatenate([[], *(numbers(each).ravel() for each in _reach(figure, side))])
    is_log = axis.kind == "log"
    values = values[np.isfinite(values) & ((values > 0) | (not is_log))]
    values = np.clip(values, 1e-9, 1e9) if is_log else values.round(30)
    there, back = (math.log, math.exp) if is_log else (float, float)
    given = [end for end in (low, high) if end is not None]
    known = [values.min(), values.max(), *given] if len(values) else given or [1]
    first, last = (
        there(min(known) if low is None else low),
        there(max(known) if high is None else high),
    )
    if last - first <= 1e-12 * abs(first):
        half = 1 if axis.kind == "date" else abs(first) / 2 or 1
        first, last = first - half * (low is None and first != 0), last + half
    # Bars stand on the axis and steps fill it, but a dot needs room all round.
    room = 0.04 * (last - first)
    is_filled = side == "x" and all(isinstance(each, Histogram | Rule) for each in figure.marks)
    stands = first == 0 and any(isinstance(each, Bars | Histogram) for each in figure.marks)
    first -= room * (low is None and not stands and not is_filled)
    last += room * (high is None and not is_filled)
    finest = 0.0
    if axis.kind == "date":
        days = values.astype("M8[D]")
        finest = max(_DAYS[unit] for unit in _DAYS if (days.astype(f"M8[{unit}]") == days).all())
    return Scale(axis, back(first), back(last), finest if len(values) > 1 else 0)


def _reach(figure: Figure, side: str) -> list[Any]:
    """All the values that the axis should hold."""
    found: list[Any] = [end for ends in bar_ends(figure).values() for end in ends]
    for mark in figure.marks:
        if isinstance(mark, Line | Points | Labels | Rule) and getattr(mark, side) is not None:
            found.append(getattr(mark, side))
        match mark:
            case Line(band=band) if side == "y":
                found += band or ()
            case Points():
                found += getattr(mark, f"{side}_whiskers") or ()
            case Bars(whiskers=whiskers):
                found += whiskers or ()
            case Histogram() if side == "x":
                found.append(mark.edges)
            case Histogram(strip=False):
                found += [mark.heights, 0]
    return found
