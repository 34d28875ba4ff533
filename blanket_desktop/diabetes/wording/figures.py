"""Estimates as text."""

import math
from dataclasses import dataclass

from ...numerics.intervals import Estimate

UNDEFINED = "–"


@dataclass(frozen=True)
class Headline:
    title: str
    figure: str
    detail: str
    is_success: bool = False


def percent(estimate: Estimate | None, interval: bool = True) -> str:
    if estimate is None:
        return UNDEFINED
    value, low, high = estimate
    return f"{value:.1%}" + (f" ({low * 100:.1f}–{high * 100:.1f})" if interval else "")


def decimal(estimate: Estimate | None, places: int = 3, interval: bool = True) -> str:
    if estimate is None:
        return UNDEFINED
    value, low, high = (f"{each:z.{places}f}" for each in estimate)
    if math.isnan(estimate.low):
        return value
    joint = " to " if estimate.low < 0 else "–"
    return value + (f" ({low}{joint}{high})" if interval else "")


def odds_ratio(estimate: Estimate) -> str:
    """Far from 1, more digits would only seem exact."""
    value, low, high = (
        "over 1,000" if each > 1000 else "under 0.01" if each < 0.01 else f"{each:.2f}"
        for each in estimate
    )
    if math.isnan(estimate.low) or low == high == value:
        return value
    return f"{value} ({low}{' to ' if ' ' in low + high else '–'}{high})"
