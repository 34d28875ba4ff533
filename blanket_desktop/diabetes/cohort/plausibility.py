"""What a predictor's values can be. Anything else is in another unit, or a slip."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats
from ...data.variable import Variable
from .measures import Measure, Unit, measure_named
from .pooling import shared_range

_FEWEST_TO_JUDGE_A_COLUMN = 10


@dataclass(frozen=True)
class Limits:
    """`measure` and `unit` only where they are known."""

    low: float
    high: float
    typical: float
    measure: Measure | None = None
    unit: Unit | None = None

    @classmethod
    def of(cls, predictor: Variable, typical: float, low: float, high: float) -> "Limits":
        """From figures that no single cell decides: a typical value and the usual range."""
        measure = measure_named(predictor.label)
        if measure and (unit := measure.unit(predictor.title, typical)):
            return cls(*unit.limits, typical, measure, unit)
        span = high - low or np.inf
        lowest = min(low / 5, low - span / 2) if low >= 0 else low - 10 * span
        return cls(max(lowest, 0) if predictor.zero_is_blank else lowest, high + 10 * span, typical)

    @classmethod
    def of_column(cls, predictor: Variable, column: Floats) -> "Limits":
        return cls.of(predictor, float(np.nanmedian(column)), *shared_range(column))

    def excludes(self, values: Floats) -> Bools:
        return (values < self.low) | (values > self.high)

    def other_unit_of(self, column: Floats) -> Unit | None:
        """The unit of a whole column, if not ours: pounds pass for kilograms one at a time."""
        present = column[~np.isnan(column)]
        if self.measure is None or len(present) < _FEWEST_TO_JUDGE_A_COLUMN:
            return None
        median = float(np.median(present))
        unit = self.measure.unit("", median)
        is_far = not self.typical / 1.8 < median < self.typical * 1.8
        return unit if is_far and unit != self.unit else None

    def objection(self, value: float, other: Unit | None = None) -> str:
        """Completes a sentence that begins with the value."""
        if self.measure is None or self.unit is None:
            return "is far from the other patients' values. Check it and its unit."
        ours = self.unit
        if other is None:
            others = (each for each in self.measure.units if each != ours and each.usual)
            other = next((each for each in others if each.allows(value)), None)
        if other is None:
            span = f"{self.low:g} to {self.high:g} {ours.name}".strip()
            return f"is not plausible ({span}). Check it and its unit."
        same = float(f"{other.converted(value, ours):.3g}")
        advice = f"If that is in {other.name}, it is {same:g} {ours.name}."
        return f"seems to be in another unit than {ours.name}. {advice}"


def implausible(predictors: tuple[Variable, ...], values: Floats) -> Bools:
    """The cells of a training table that the rest of their column rules out."""
    odd = np.zeros(values.shape, dtype=bool)
    for place, (predictor, column) in enumerate(zip(predictors, values.T, strict=True)):
        if not predictor.levels and not np.isnan(column).all():
            odd[:, place] = Limits.of_column(predictor, column).excludes(column)
    return odd
