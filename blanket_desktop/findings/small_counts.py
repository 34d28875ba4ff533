"""Breakdowns that are fit to share: no small count, and no rare or personal value."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Ints
from ..data.bands import Bands
from ..spelling.names import names_key, names_person
from ..text.people import naming_people
from .breakdown import Breakdown, break_down
from .themes import Themes

FEWEST = 5
"""How many rows must share a value or a phrase before it is shown."""

HIDDEN = "*"
ABOUT_HIDDEN = (
    f"{HIDDEN} hides a count under {FEWEST}, which could identify someone. It also hides some "
    "larger counts, or a small one could be worked out from the totals."
)
ABOUT_POOLED = "“Other” takes in values that are rare, or that could identify someone."

OTHER, _OR_OTHER = "(other)", " or other"


def shareable(themes: Themes, bands: Bands, most: int, protect: bool) -> Breakdown | None:
    """With at most `most` unordered values. None if, to `protect` people, nothing can be shown."""
    totals = bands.counts(themes.base)
    named = np.arange(len(bands)) < len(bands) - bands.has_blank
    unfit = np.zeros(len(bands), dtype=bool)
    if not bands.ordered and named.sum() > most:
        unfit[np.argsort(-totals * named, kind="stable")[most - 1 :]] = True
        unfit &= named
    if protect:
        variable = bands.variable
        if variable.kind == "key" or (names_key(variable.name) and names_person(variable.name)):
            return None
        # Even where no row that counts has it, a value's name shows that someone did.
        unfit |= (totals < FEWEST) & ((totals > 0) | (bands.period is None and not bands.edges))
        if not bands.ordered:
            unfit[named] |= naming_people(bands.names[: named.sum()], variable.name)
        if bands.ticked is not None:
            unfit |= len(themes.base) - totals < FEWEST
        if (unfit | ~named | (totals == 0)).all():
            return None
    if unfit.any():
        bands = _pooled(bands, totals, unfit, FEWEST * protect)
    breakdown = break_down(themes, bands)
    return replace(breakdown, hidden=_hidden(breakdown)) if protect else breakdown


def is_pooled(name: str) -> bool:
    return name == OTHER or name.endswith(_OR_OTHER)


def hidden_counts(counts: Ints) -> Bools:
    """The small counts, and enough others that the totals of rows and columns give none away.

    Each small count becomes the corner of a hidden rectangle. One could be added at two opposite
    corners and taken from the other two, and all that is shown would stay the same.
    """
    small = (counts > 0) & (counts < FEWEST)
    # A tiny row's zeros would tell where its few members are.
    hidden: Bools = small | ((counts.sum(axis=1) < FEWEST) & counts.any(axis=1))[:, None]
    if min(counts.shape) < 2:
        return hidden
    price = 1 + np.log1p(counts) / 10 + (counts == 0)
    for row, column in np.argwhere(small).tolist():
        cost = np.where(hidden, 0, price)
        cost = cost + cost[row] + cost[:, column, None]
        spare = np.maximum(
            np.minimum(counts, counts[row, column]),
            np.minimum(counts[row], counts[:, column, None]),
        )
        # Taking one from a 1 leaves a zero, which a reader may rule out.
        cost += np.select([spare == 0, spare == 1], [1e6, 10])
        cost[row], cost[:, column] = np.inf, np.inf
        other_row, other_column = np.unravel_index(cost.argmin(), cost.shape)
        hidden[np.ix_([row, int(other_row)], [column, int(other_column)])] = True
    return hidden


def _hidden(breakdown: Breakdown) -> Bools:
    if breakdown.bands.ticked is None:
        return hidden_counts(breakdown.counts)
    sizes = breakdown.themes.sizes
    ticks = (np.column_stack([counts, sizes - counts]) for counts in breakdown.counts.T)
    return np.column_stack([hidden_counts(each).any(axis=1) for each in ticks])


def _pooled(bands: Bands, totals: Ints, unfit: Bools, fewest: int) -> Bands:
    """The unfit bands as one. If that would be small too, they join a band that is shown."""
    kept = np.flatnonzero(~unfit)
    has_blank = bands.has_blank and not unfit[-1]
    names = [bands.names[band] for band in kept.tolist()]
    if bands.ticked is not None:
        ticked = bands.ticked[kept]
        return replace(
            bands, names=tuple(names), codes=ticked.argmax(0), has_blank=has_blank, ticked=ticked
        )
    place_of = np.cumsum(~unfit) - 1
    starts = None if bands.starts is None else bands.starts[kept]
    if totals[unfit].sum() >= max(fewest, 1):
        host = len(kept) - has_blank
        names.insert(host, OTHER)
        place_of[-1] += has_blank
        starts = None if starts is None else np.insert(starts, host, np.datetime64("NaT"))
    else:
        host = int(np.where(totals[kept] > 0, totals[kept], np.inf).argmin())
        if totals[unfit].any():
            names[host] += _OR_OTHER
            has_blank &= host < len(kept) - 1
    place_of[unfit] = host
    codes = place_of[bands.codes]
    return replace(bands, names=tuple(names), codes=codes, has_blank=has_blank, starts=starts)
