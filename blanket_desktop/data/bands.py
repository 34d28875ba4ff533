"""Any column as ordered groups of rows: its levels, its ticks, bands of numbers or periods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..errors import BlanketError
from ..messages import quoted
from ..spelling.dates import proven_orders
from ..spelling.numbers import plain_number
from .guess import as_category
from .kinds import MOST_LEVELS
from .periods import Period, periods_of
from .table import Table
from .variable import Variable

BLANK_BAND = "(blank)"
_FEW_NUMBERS = 10
_USUAL_BANDS = 5


@dataclass(frozen=True, eq=False)
class Bands:
    """`codes` is each row's place in `names`. If `has_blank`, the last band holds the blanks.

    With several ticks in a cell, bands overlap: `ticked` is bands by rows, and `codes` has only a
    row's first. Dates have a `period`, and `starts` has each band's first day, or NaT if the band
    is no period. Numbers that were cut into bands have `edges`.
    """

    variable: Variable
    names: tuple[str, ...]
    codes: Ints
    has_blank: bool = False
    ordered: bool = False
    ticked: Bools | None = None
    period: Period | None = None
    starts: Array | None = None
    edges: tuple[float, ...] = ()

    def __len__(self) -> int:
        return len(self.names)

    def holds(self, band: int) -> Bools:
        """For each row, whether it is in this band."""
        return np.asarray(self.codes == band if self.ticked is None else self.ticked[band])

    def counts(self, rows: Array | slice) -> Ints:
        """How many of these rows each band holds."""
        if self.ticked is None:
            return np.bincount(self.codes[rows], minlength=len(self))
        return np.asarray(np.count_nonzero(self.ticked[:, rows], axis=1))

    @cached_property
    def sizes(self) -> Ints:
        return self.counts(slice(None))


_MADE: WeakKeyDictionary[Table, dict[object, Bands]] = WeakKeyDictionary()


def bands_of(
    table: Table, name: str, period: Period | None = None, edges: Sequence[float] = ()
) -> Bands:
    """Worked out once for each table. A `period` or `edges` that is not given suits the values.

    Each edge is the lowest value of a band.
    """
    made, key = _MADE.setdefault(table, {}), (name, period, *edges)
    if key not in made:
        made[key] = _bands(table, table[name], period, edges)
    return made[key]


def can_be_banded(table: Table, name: str) -> bool:
    """False for texts and keys that hardly repeat. It looks at a sample only."""
    variable = table[name]
    if variable.kind in ("text", "key"):
        sample = table.grid.content[variable.column].sample(500)
        return 0 < 2 * len(set(sample)) <= len(sample)
    return variable.kind != "number" or not variable.parts


def _bands(
    table: Table, variable: Variable, period: Period | None, edges: Sequence[float]
) -> Bands:
    if variable.kind == "date":
        return _dates(table, variable, period)
    if variable.kind == "ticks" and variable.parts:
        return _ticks(table, variable)
    if variable.kind == "number" and not variable.parts:
        return _numbers(variable, table.values(variable), edges)
    if variable.kind in ("text", "key", "number"):
        if len(set(table.texts(variable.name).tolist())) > 3 * MOST_LEVELS:
            raise _problem(variable, "has too many different values to group the rows by")
        variable = as_category(table, variable.name)
    codes = np.nan_to_num(table.values(variable), nan=-1).astype(np.intp)
    return _with_blanks(Bands(variable, variable.levels, codes, ordered=variable.ordered))


def _with_blanks(bands: Bands) -> Bands:
    if not (blank := bands.codes < 0).any():
        return bands
    return replace(
        bands,
        names=(*bands.names, BLANK_BAND),
        codes=np.where(blank, len(bands), bands.codes),
        has_blank=True,
        starts=None if bands.starts is None else np.append(bands.starts, np.datetime64("NaT")),
    )


def _ticks(table: Table, variable: Variable) -> Bands:
    options = (replace(variable, source=variable.name, part=part) for part in variable.parts)
    ticked = np.array([table.values(option) == 1 for option in options])
    names, unticked = variable.parts, ~ticked.any(axis=0)
    # What was typed after "Other" is an answer, though none of the options.
    blank = unticked & (table.values(replace(variable, parts=())) != 1)
    for name, rows in (("(other)", unticked & ~blank), (BLANK_BAND, blank)):
        if rows.any():
            names, ticked = (*names, name), np.vstack([ticked, rows])
    return Bands(variable, names, ticked.argmax(axis=0), bool(blank.any()), ticked=ticked)


def _dates(table: Table, variable: Variable, period: Period | None) -> Bands:
    days = table.days(variable)
    unread = set(table.texts(variable.name)[np.isnat(days)].tolist())
    if None in proven_orders(unread) and not table.date_orders(unread):
        cause = "has dates in which the day or the month may come first. Say which"
        raise _problem(variable, cause, "date_order")
    if np.isnat(days).all():
        return _bands(table, replace(variable, kind="text"), None, ())
    period, names, starts, codes = periods_of(days, period)
    if len(names) > MOST_LEVELS:
        raise _problem(variable, f"spans {len(names):,} {period}s. Choose a longer period")
    return _with_blanks(Bands(variable, names, codes, ordered=True, period=period, starts=starts))


def _numbers(variable: Variable, values: Floats, edges: Sequence[float]) -> Bands:
    blank = np.isnan(values)
    distinct = np.unique(values[~blank])
    if len(edges) or len(distinct) > _FEW_NUMBERS + 1:
        cuts = sorted(set(map(float, edges))) or _round_edges(values[~blank], distinct)
        names = _band_names(cuts, bool((np.append(distinct, cuts) % 1 == 0).all()), distinct)
        codes = np.searchsorted(cuts, values, side="right")
    else:
        cuts, names = [], tuple(map(plain_number, distinct.tolist()))
        codes = np.searchsorted(distinct, values)
    codes = np.where(blank, -1, codes)
    return _with_blanks(Bands(variable, names, codes, ordered=True, edges=tuple(cuts)))


def _round_edges(values: Floats, distinct: Floats) -> list[float]:
    """Even steps of a round size or, if most rows would then share a band, rounded fifths."""
    low, high = np.quantile(values, [0.025, 0.975])
    if high > low:
        power = int(np.floor(np.log10((high - low) / _USUAL_BANDS)))
        steps = [size * 10.0**power for size in (1, 2, 5, 10)]
        fitting = next(
            at for at, step in enumerate(steps) if high - low <= (_USUAL_BANDS + 1) * step
        )
        for step in steps[fitting::-1][:2]:
            step = max(step, 1.0) if (distinct % 1 == 0).all() else step
            even = np.round(step * np.arange(low // step + 1, high // step + 1), max(0, -power))
            largest = np.bincount(np.searchsorted(even, values, side="right")).max()
            if 0 < len(even) < _FEW_NUMBERS and largest <= len(values) / 2:
                return list(even.tolist())
    above = values[values > distinct[0]]
    fifths = np.quantile(above, np.arange(1, _USUAL_BANDS) / _USUAL_BANDS, method="lower").tolist()
    if len(above) < 0.8 * len(values):
        fifths = [distinct[1], *fifths[1::2]]
    for digits in (1, 2, 3, 15):
        cuts = sorted({float(f"{each:.{digits}g}") for each in fifths})
        if len(cuts) == len(set(fifths)) and distinct[0] < cuts[0] <= cuts[-1] <= distinct[-1]:
            break
    return cuts


def _band_names(edges: Sequence[float], are_whole: bool, distinct: Floats) -> tuple[str, ...]:
    def between(low: float, high: float) -> str:
        if are_whole and high == low + 1:
            return plain_number(low)
        upper = plain_number(high - 1) if are_whole else f"under {plain_number(high)}"
        return f"{plain_number(low)} to {upper}"

    lowest = distinct[distinct < edges[0]].tolist()
    first = plain_number(lowest[0]) if lowest in ([0], [1]) else f"Under {plain_number(edges[0])}"
    inner = (between(*pair) for pair in pairwise(edges))
    return (first, *inner, f"{plain_number(edges[-1])} and over")


def _problem(variable: Variable, cause: str, option: str = "") -> BlanketError:
    return BlanketError(f"{quoted(variable.name)} {cause}.", option=option, column=variable.name)
