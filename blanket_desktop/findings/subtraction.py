"""Tables that are each fit to share, but from which together a small count could be worked out."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools
from ..data.bands import BLANK_BAND, Bands
from .breakdown import Breakdown
from .small_counts import FEWEST, OTHER, is_pooled

_NESTED = 0.97


def gives_away(first: Breakdown, second: Breakdown) -> bool:
    """Whether two tables add up the same rows, so that one could fill in the other's gaps.

    They do if they are of one column, if one's values lie within the other's, as wards in sites,
    or if some values of each hold the very same rows, as the blanks of a page that was skipped.
    """
    if not (_has_secrets(first) or _has_secrets(second)):
        return False
    one, other, rows = first.bands, second.bands, first.themes.base
    if one.variable.name == other.variable.name:
        return one.names != other.names or first.themes.ids != second.themes.ids
    if one.variable.column == other.variable.column and (
        one.ticked is not None or other.ticked is not None
    ):
        return True
    pairs = np.bincount(
        one.codes[rows] * len(other) + other.codes[rows], minlength=len(one) * len(other)
    ).reshape(len(one), -1)
    # A few rows that cross the divide are just what a subtraction would find.
    if _splits(pairs >= (FEWEST if pairs[pairs < FEWEST].sum() < FEWEST else 1)):
        return True
    pairs = pairs[np.ix_(_is_named(one), _is_named(other))]
    # If nearly all rows share a value, all others lie within it by chance.
    return any(
        each.sum(axis=0).max() < _NESTED * each.sum() <= each.max(axis=1).sum()
        for each in (pairs, pairs.T)
        if each.size
    )


def adding_up(tables: Sequence[Breakdown]) -> set[str]:
    """Neighbouring yes-or-no columns of which each row has just one, if any hides a count.

    They are one category, spread out, and the others' counts would add up to what is hidden.
    """
    found: set[str] = set()
    for start, first in enumerate(tables):
        rows = first.themes.base
        ticks = np.zeros(len(rows), dtype=np.intp)
        for end, each in enumerate(tables[start:], start + 1):
            ticks += each.bands.codes[rows] == 1
            if len(each.bands) != 2 or ticks.max(initial=0) > 1:
                break
            if ticks.all() and any(map(_has_secrets, run := tables[start:end])):
                found |= {table.column for table in run}
    return found


def _has_secrets(breakdown: Breakdown) -> bool:
    return bool(breakdown.hidden.any()) or any(map(is_pooled, breakdown.bands.names))


def _is_named(bands: Bands) -> Bools:
    return np.array([name not in (OTHER, BLANK_BAND) for name in bands.names])


def _splits(met: Bools) -> bool:
    """Whether the rows and columns fall into blocks that share no cell."""
    met = met[met.any(axis=1)]
    reached = np.arange(len(met)) == 0
    for _ in met:
        if (more := met[:, met[reached].any(axis=0)].any(axis=1)).sum() == reached.sum():
            break
        reached = more
    return not reached.all()
