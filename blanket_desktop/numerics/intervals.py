"""Estimates with their 95% intervals."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(share: float, total: float) -> Estimate:
    low, high = wilson_ends(share, total)
    return Estimate(share, float(low), float(high))


def wilson_ends(share: Floats | float, total: Array | float) -> tuple[Floats, Floats]:
    """Wilson's interval of each share. Rounding never leaves a share outside its own."""
    pull = Z_95**2 / total
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)
