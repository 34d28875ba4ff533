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
        if not levels[place].startswith(_WITHHELD):
            recodes.append((answer_key(levels[place]), f"{_WITHHELD}{number}"))
            levels[place] = recodes[-1][1]
    if tuple(levels) == predictor.levels:
        return predictor
    pool = levels[sizes.argmax()]
    return replace(predictor, levels=tuple(levels), recodes=tuple(recodes), pool=pool)


def without_rare_cells(predictor: Variable) -> Variable:
    recodes = tuple(pair for pair in predictor.recodes if not pair[1].startswith(_WITHHELD))
    return replace(predictor, recodes=recodes)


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


def patients_per_level(predictor: Variable, codes: Floats, groups: Ints) -> Ints:
    present, count = ~np.isnan(codes), len(predictor.levels)
    pairs = np.unique(groups[present] * count + codes[present].astype(np.intp))
    return np.bincount(pairs % count, minlength=count)
