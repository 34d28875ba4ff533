"""Keeping a skewed column, or a few extreme values in it, from deciding the clusters."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...arrays import Floats

_FEWEST_VALUES = 20
_FEWEST_DISTINCT = 8
_SKEWED = 1.0
# The middle 95% over the middle half, which is 2.9 for a normal distribution.
_HEAVY_TAILS = 5.0
_TRIMMED = 0.05
# Puts the limits of a normal distribution at four standard deviations.
_REACH = 0.75


@dataclass(frozen=True)
class Transform:
    """With a `reason`, asinh((value - `origin`) / `width`); then kept within `low` and `high`.

    That function is a logarithm far from the origin, yet takes zero and negative values.
    """

    reason: Literal["", "skew", "tails"] = ""
    origin: float = 0.0
    width: float = 1.0
    low: float | None = None
    high: float | None = None

    @property
    def is_capped(self) -> bool:
        return self.low is not None or self.high is not None

    def __call__(self, values: Floats) -> Floats:
        if self.reason:
            values = np.arcsinh((values - self.origin) / self.width)
        return np.clip(values, self.low, self.high) if self.is_capped else values


def fit_transform(values: Floats) -> Transform:
    """For a column's values without its blanks. An ordinary column is left as it is."""
    values = np.sort(values)
    if len(values) < _FEWEST_VALUES:
        return Transform()
    usual = _capped(Transform(), values)(values)
    lowest, lower, median, upper, highest = np.quantile(values, [0.025, 0.25, 0.5, 0.75, 0.975])
    transform = Transform()
    if len(np.unique(usual)) >= _FEWEST_DISTINCT:
        if usual[0] >= 0 and np.mean(((usual - usual.mean()) / usual.std()) ** 3) > _SKEWED:
            transform = Transform("skew", 0.0, float(np.median(usual[usual > 0])) / 4)
        elif highest - lowest > _HEAVY_TAILS * (upper - lower) > 0:
            transform = Transform("tails", float(median), float(upper - lower))
    return _capped(transform, values)


def _capped(transform: Transform, ascending: Floats) -> Transform:
    """A limit is set only where values pass it; elsewhere an odd new row still looks odd."""
    values, trimmed = transform(ascending), int(_TRIMMED * len(ascending))
    first, last = float(values[trimmed]), float(values[-1 - trimmed])
    if first == last:
        return transform
    low, high = first - _REACH * (last - first), last + _REACH * (last - first)
    return replace(
        transform, low=low if values[0] < low else None, high=high if values[-1] > high else None
    )
