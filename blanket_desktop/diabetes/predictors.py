"""The inputs of a model: how each is named and turned into numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints


@dataclass(frozen=True)
class Predictor:
    """A number, or a category with `levels`. `label`, `unit` and `caution` only where known.

    `pool` is the level that stands for rare and unknown values, if there were any.
    """

    name: str
    label: str
    unit: str = ""
    caution: str = ""
    aliases: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    zero_is_blank: bool = False
    pool: str = ""

    @property
    def title(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    @property
    def width(self) -> int:
        """Its columns once encoded: a category has one per level but the first."""
        return max(1, len(self.levels) - 1)


@dataclass(frozen=True)
class Outcome:
    """`values` are the column's own spellings and `names` are ours, the negative class first."""

    column: str
    values: tuple[str, str]
    names: tuple[str, str]

    @property
    def event(self) -> str:
        """Completes "the risk of"."""
        if self.names[1] == "Diabetic":
            return "diabetes"
        return f"a positive outcome ({self.column} = {self.values[1]})"


def measured(predictors: Sequence[Predictor], values: Floats) -> Floats:
    """`values` (patients x predictors) with impossible zeros as NaN."""
    return np.where((values == 0) & [each.zero_is_blank for each in predictors], np.nan, values)


def encode(predictors: Sequence[Predictor], values: Floats) -> Floats:
    """Each category's level number becomes 0/1 columns, all NaN for a blank."""
    parts = [
        np.where(np.isnan(column), np.nan, column == np.arange(1, len(predictor.levels)))
        if predictor.levels
        else column
        for predictor, column in zip(predictors, values.T[:, :, None], strict=True)
    ]
    return np.hstack(parts)


def owners(predictors: Sequence[Predictor]) -> Ints:
    """For each encoded column, the predictor that it comes from."""
    return np.repeat(np.arange(len(predictors)), [predictor.width for predictor in predictors])


def z_scored(training: Floats, *others: Floats) -> list[Floats]:
    """Every matrix z-scored, with blanks at the median; both are measured on `training` alone."""
    if np.isnan(training).any() or any(np.isnan(other).any() for other in others):
        medians = np.nanmedian(np.where(np.isnan(training).all(axis=0), 0, training), axis=0)
        training, *filled = (
            np.where(np.isnan(each), medians, each) for each in (training, *others)
        )
        others = tuple(filled)
    centre = training.mean(axis=0)
    # Dividing by infinity silences a column that does not vary in training.
    spread = np.where(np.ptp(training, axis=0) > 0, training.std(axis=0), np.inf)
    return [(each - centre) / spread for each in (training, *others)]
