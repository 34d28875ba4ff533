"""What fewer than five patients share could identify them, so no model or report holds it."""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...data.variable import Variable

FEWEST_PATIENTS = 5
POOL = "Other (rare values)"


def pool_levels(predictor: Variable, codes: Floats, groups: Ints) -> tuple[Variable, Floats]:
    """Rare levels become one. If that is still rare, it joins the commonest, which may be all."""
    sizes = _patients_per_level(predictor, codes, groups)
    is_rare = sizes < FEWEST_PATIENTS
    if not is_rare.any():
        return predictor, codes
    levels = [predictor.levels[place] for place in np.flatnonzero(~is_rare)]
    pooled = np.isin(codes, np.flatnonzero(is_rare))
    is_enough = len(np.unique(groups[pooled])) >= FEWEST_PATIENTS
    pool = POOL if is_enough or not levels else predictor.levels[sizes.argmax()]
    levels += [pool] * (pool not in levels)
    recodes = tuple(pair for pair in predictor.recodes if pair[1] in levels)
    numbers = np.append(np.where(is_rare, levels.index(pool), np.cumsum(~is_rare) - 1), np.nan)
    return (
        replace(predictor, levels=tuple(levels), recodes=recodes, pool=pool),
        numbers[np.nan_to_num(codes, nan=-1).astype(np.intp)],
    )


def withhold_levels(predictor: Variable, codes: Floats, groups: Ints) -> Variable:
    """For a model that was fitted without pooling: its rare levels keep their terms, unnamed."""
    sizes = _patients_per_level(predictor, codes, groups)
    levels = list(predictor.levels)
    for number, place in enumerate(np.flatnonzero(sizes < FEWEST_PATIENTS), 1):
        levels[place] = f"Rare value {number}"
    if tuple(levels) == predictor.levels:
        return predictor
    return replace(predictor, levels=tuple(levels), pool=levels[sizes.argmax()])


def shared_range(column: Floats, rank: int = FEWEST_PATIENTS) -> tuple[float, float]:
    """From the `rank`th lowest value to the `rank`th highest, widened to round numbers."""
    present = np.sort(column[~np.isnan(column)])
    rank = min(rank, (len(present) + 1) // 2)
    low, high = float(present[rank - 1]), float(present[-rank])
    if high - low < 1e-100:
        return low, high
    places = 1 - math.floor(math.log10(high - low))
    step = max(each for each in (1, 2, 5) if each <= 1.001 * (high - low) * 10.0 ** (places - 1))
    size = step / 10.0**places
    return (
        round(math.floor(low / size + 1e-9) * size, places),
        round(math.ceil(high / size - 1e-9) * size, places),
    )


def _patients_per_level(predictor: Variable, codes: Floats, groups: Ints) -> Ints:
    present, count = ~np.isnan(codes), len(predictor.levels)
    pairs = np.unique(groups[present] * count + codes[present].astype(np.intp))
    return np.bincount(pairs % count, minlength=count)
