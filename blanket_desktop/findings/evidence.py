"""Whether two shares differ by more than chance, when many pairs are compared at once."""

import math

import numpy as np

from ..arrays import Array, Bools, Floats
from ..numerics.intervals import wilson_ends

FALSE_ALARMS = 0.01
"""At most this share of breakdowns by an unrelated column mark anything at all."""
LEAST_ODDS_RATIO = 1.4
"""Such as 10% against 13.5%, or 50% against 58%. In a large table, any difference is sure."""

_TERMS = 64
_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def share(count: Array, base: Array | int) -> Floats:
    """NaN where there is no base."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(np.where(np.greater(base, 0), count / base, np.nan))


def interval(count: Array, base: Array | int) -> tuple[Floats, Floats]:
    """Wilson's 95% interval of a share."""
    return wilson_ends(share(count, base), np.maximum(base, 1))


def differences(count: Array, base: Array, other: Array, other_base: Array) -> Floats:
    """For each pair of shares, 0 unless they differ clearly; else by how many standard errors.

    The test is Fisher's, exact at any count, with Holm's correction over all the pairs.
    """
    count, base, other, other_base = (
        np.asarray(each, dtype=float) for each in (count, base, other, other_base)
    )
    total, held = base + other_base, count + other
    variance = share(base * other_base * held * (total - held), total**2 * (total - 1))
    z = np.nan_to_num(share(count - share(held * base, total), np.sqrt(variance)))
    odds = count * (other_base - other), other * (base - count)
    # The others could not pass, and need no exact figure.
    likely = np.abs(z) > 2
    low = np.where(z > 0, base - count, count), np.where(z > 0, other_base - other, other)
    p = np.ones(len(z))
    p[likely] = 2 * lower_tail(*(each[likely] for each in (low[0], base, low[1], other_base)))
    is_clear = np.zeros(len(z), dtype=bool)
    is_clear[variance > 0] = _holm(p[variance > 0])
    return np.where(is_clear & (np.maximum(*odds) >= LEAST_ODDS_RATIO * np.minimum(*odds)), z, 0)


def lower_tail(count: Floats, base: Floats, other: Floats, other_base: Floats) -> Floats:
    """The chance of so low a count, for one that is below what is expected.

    SciPy's hypergeometric distribution takes milliseconds for each cell of a large table.
    """
    cells = np.array([count, other_base - other, base - count, other])
    margins = np.array([base, other_base, count + other, base + other_base - count - other])
    logs = _log_gamma(margins + 1).sum(axis=0) - _log_gamma(cells + 1).sum(axis=0)
    term = np.exp(logs - _log_gamma(base + other_base + 1))
    total, steps = term.copy(), np.arange(_TERMS)[:, None]
    while (term > 1e-9 * total).any():
        falling = np.maximum(cells[0] - steps, 0) * np.maximum(cells[1] - steps, 0)
        terms = term * np.cumprod(falling / (cells[2] + steps + 1) / (cells[3] + steps + 1), axis=0)
        total, term, steps = total + terms.sum(axis=0), terms[-1], steps + _TERMS
    return np.asarray(total)


def _holm(p: Floats) -> Bools:
    order, passed = np.argsort(p), np.zeros(len(p), dtype=bool)
    passed[order] = np.logical_and.accumulate(p[order] * np.arange(len(p), 0, -1) <= FALSE_ALARMS)
    return passed
