"""A model's predictors as its terms: a category has one for each level but the first."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...data.encoding import encode, width
from ...data.variable import Variable


def measured(predictors: Sequence[Variable], values: Floats) -> Floats:
    """`values` (patients x predictors) with impossible zeros as NaN."""
    return np.where((values == 0) & [each.zero_is_blank for each in predictors], np.nan, values)


def terms_of(predictors: Sequence[Variable], values: Floats) -> Floats:
    return encode(predictors, values, baseline=True)


def owners(predictors: Sequence[Variable]) -> Ints:
    """For each term, the predictor that it comes from."""
    widths = [width(predictor, baseline=True) for predictor in predictors]
    return np.repeat(np.arange(len(predictors)), widths)
