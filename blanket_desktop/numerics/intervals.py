"""Estimates with their 95% intervals."""

import math
from typing import NamedTuple

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(share: float, total: float) -> Estimate:
    pull = Z_95**2 / total
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))
