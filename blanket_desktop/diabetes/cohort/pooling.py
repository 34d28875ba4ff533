"""What fewer than five patients share could identify them, so no model or report holds it."""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...data.variable import Variable
from ...spelling.answers import answer_key

FEWEST_PATIENTS = 5
POOL = "Other (rare values)"
_WITHHELD = "Rare value "


def pool_levels(predictor: Variable, codes: Floats, groups: Ints) -> tuple[Variable, Floats]:
    """Rare levels become one. If that is still rare, it joins the commonest, which may be all."""
    sizes = patients_per_level(predictor, codes, groups)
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


def withheld(predictor: Variable, sizes: Ints) -> Variable:
    """For a model that was fitted without pooling: its rare levels keep their terms, unnamed.

    Their cells still find them through `recodes`, which `without_rare_cells` takes out.
    """
    levels, recodes = list(predictor.levels), list(predictor.recodes)
    for number, place in enumerate(np.flatnonzero(sizes < FEWEST_PATIENTS), 1):
        if not is_withheld(levels[place]):
            recodes.append((answer_key(levels[place]), f"{_WITHHELD}{number}"))
            levels[place] = recodes[-1][1]
    if tuple(levels) == predictor.levels:
        return predictor
    pool = levels[sizes.argmax()]
    return replace(predictor, levels=tuple(levels), recodes=tuple(recodes), pool=pool)


def is_withheld(level: str) -> bool:
    return level.startswith(_WITHHELD)


def without_rare_cells(predictor: Variable) -> Variable:
    recodes = tuple(pair for pair in predictor.recodes if not is_withheld(pair[1]))
    return replace(predictor, recodes=recodes)


def shared_range(column: Floats, rank: int = FEWEST_PATIENTS) -> tuple[float, float]:
    """From the `rank`th lowest value to the `rank`th highest, widened to round numbers."""
    present = np.sort(column[~np.isnan(column)])
    rank = min(rank, (len(present) + 1) // 2)
    return _widened(float(present[rank - 1]), float(present[-rank]))


def likely_range(column: Floats, rank: int = FEWEST_PATIENTS) -> tuple[float, float]:
    """An estimate of the lowest and highest value, in which those values have no say.

    Each end of the shared range goes further out by 1.25 times its distance from the value of
    three times its rank, which is about where a normal sample's extreme lies.
    """
    present = np.sort(column[~np.isnan(column)])
    rank, inner = (min(each, (len(present) + 1) // 2) for each in (rank, 3 * rank))
    low, next_low, next_high, high = present[[rank - 1, inner - 1, -inner, -rank]].tolist()
    # A value that several patients share is a floor or a ceiling, such as the end of a scale.
    if (present == low).sum() < rank:
        low = low * (low / next_low) ** 1.25 if low > 0 else low and low - 1.25 * (next_low - low)
    if (present == high).sum() < rank:
        high += 1.25 * (high - next_high)
    return _widened(low, high)


def round_step(size: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is not above `size`."""
    power = math.floor(math.log10(size * 1.001))
    return max(step for each in (1, 2, 5) if (step := float(f"{each}e{power}")) <= size * 1.0011)


def _widened(low: float, high: float) -> tuple[float, float]:
    if high - low < 1e-100:
        return low, high
    size = round_step((high - low) / 10)
    places = -math.floor(math.log10(size))
    return (
        round(math.floor(low / size + 1e-9) * size, places),
        round(math.ceil(high / size - 1e-9) * size, places),
    )


def patients_per_level(predictor: Variable, codes: Floats, groups: Ints) -> Ints:
    present, count = ~np.isnan(codes), len(predictor.levels)
    pairs = np.unique(groups[present] * count + codes[present].astype(np.intp))
    return np.bincount(pairs % count, minlength=count)
