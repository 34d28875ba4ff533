"""Themes against one column: the counts, their percentages, and what stands out."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..data.bands import Bands, bands_of
from ..data.periods import Period
from ..data.table import Table
from ..origin import Origin
from .evidence import differences, interval, share
from .themes import Themes

if TYPE_CHECKING:
    from pandas import DataFrame

Shown = Literal["counts", "row", "column"]
"""Themes are rows: "row" is a share of the theme, and "column" a share of the column's value."""

_FEWEST_PERIODS = 3
_MOST_MIXES, _MOST_LEVELS, _LEAST_SHIFT = 12, 30, 0.15


@dataclass(frozen=True)
class BreakdownChoice:
    """A breakdown as the user asked for it, to be counted afresh after each edit."""

    column: str
    level: int = 1
    period: Period | None = None
    edges: tuple[float, ...] = ()
    shown: Shown = "column"


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`counts` is themes by bands, and `totals` has each band's rows, in a theme or not.

    Whatever shows a breakdown must not give away its `hidden` counts. With its `table`, it can
    tell what else changed along with a trend.
    """

    themes: Themes
    bands: Bands
    counts: Ints
    totals: Ints
    hidden: Bools
    table: Table | None = None

    @property
    def column(self) -> str:
        return self.bands.variable.name

    @property
    def origins(self) -> tuple[Origin, ...]:
        return () if self.table is None else self.table.origins

    @property
    def is_circular(self) -> bool:
        variable = self.bands.variable
        parts = (f"{variable.name}: {part}" for part in variable.parts)
        return not self.themes.made_from.isdisjoint((variable.name, *parts))

    def bases(self, shown: Shown) -> Ints:
        bases = self.themes.sizes[:, None] if shown == "row" else self.totals
        return np.broadcast_to(bases, self.counts.shape)

    def shares(self, shown: Shown = "column") -> Floats:
        """From 0 to 1; NaN where the base is empty or the count is hidden."""
        return np.where(self.hidden, np.nan, share(self.counts, self.bases(shown)))

    def intervals(self, shown: Shown = "column") -> tuple[Floats, Floats]:
        return interval(np.where(self.hidden, np.nan, self.counts), self.bases(shown))

    def rows(self, theme: int, band: int) -> Ints:
        """The table's rows that a cell counts."""
        rows = self.themes.rows[theme]
        return np.sort(rows[self.bands.holds(band)[rows]])

    @cached_property
    def elsewhere(self) -> tuple[Ints, Ints]:
        """What each cell is compared with, as counts and bases: the other rows with a value."""
        counts = self.themes.sizes[:, None] - self.counts
        bases = len(self.themes.base) - self.totals
        if self.bands.has_blank:
            counts[:, :-1] -= self.counts[:, -1:]
            bases[:-1] -= self.totals[-1]
        return counts, bases

    @cached_property
    def thirds(self) -> tuple[slice, slice] | None:
        """The first and the last periods, each with about a third of the dated rows."""
        if self.bands.starts is None:
            return None
        used = np.flatnonzero(~np.isnat(self.bands.starts) & (self.totals > 0))
        if len(used) < _FEWEST_PERIODS:
            return None
        done = self.totals[used].cumsum() / self.totals[used].sum()
        early = int(np.abs(done[:-2] - 1 / 3).argmin())
        late = early + 2 + int(np.abs(done[early + 1 : -1] - 2 / 3).argmin())
        return slice(used[0], used[early] + 1), slice(used[late], used[-1] + 1)

    @property
    def marks(self) -> Floats:
        """For each cell, 0, or by how many standard errors it stands out: above 0 if higher."""
        return self._differences[: self.counts.size].reshape(self.counts.shape)

    @property
    def trends(self) -> Floats:
        """The same for each theme's share in the last of the `thirds`, against the first."""
        return self._differences[self.counts.size :] if self.thirds else np.zeros(len(self.themes))

    @cached_property
    def shifted(self) -> list[str]:
        """The categories whose mix differs much between the `thirds`, if a theme's share does."""
        if self.table is None or self.thirds is None or not self.trends.any():
            return []
        base, found = self.themes.base, []
        periods = self.bands.codes[base]
        ends = [base[(periods >= part.start) & (periods < part.stop)] for part in self.thirds]
        categories = [v for v in self.table.variables.values() if 1 < len(v.levels) <= _MOST_LEVELS]
        for variable in categories[:_MOST_MIXES]:
            early, late = map(bands_of(self.table, variable.name).counts, ends)
            is_sure = differences(*np.broadcast_arrays(early, len(ends[0]), late, len(ends[1])))
            if (
                np.abs(early / len(ends[0]) - late / len(ends[1]))[is_sure != 0] > _LEAST_SHIFT
            ).any():
                found.append(variable.label)
        return found

    def frame(self, shown: Shown = "counts") -> "DataFrame":
        """Themes by values, as counts or as percentages."""
        from pandas import DataFrame

        counts = np.where(self.hidden, np.nan, self.counts) if self.hidden.any() else self.counts
        values = counts if shown == "counts" else 100 * self.shares(shown)
        return DataFrame(values, list(self.themes.names), list(self.bands.names))

    @cached_property
    def _differences(self) -> Floats:
        cells = np.broadcast_arrays(self.counts, self.totals, *self.elsewhere)
        pairs = np.reshape(cells, (4, -1))
        if self.thirds:
            ends = [
                (self.counts[:, part].sum(axis=1), self.totals[part].sum()) for part in self.thirds
            ]
            pairs = np.hstack([pairs, np.broadcast_arrays(*ends[1], *ends[0])])
        return np.zeros(pairs.shape[1]) if self.is_circular else differences(*pairs)


def break_down(themes: Themes, bands: Bands, table: Table | None = None) -> Breakdown:
    counts = np.array([bands.counts(rows) for rows in themes.rows], dtype=np.intp)
    counts = counts.reshape(len(themes), len(bands))
    hidden = np.zeros(counts.shape, dtype=bool)
    return Breakdown(themes, bands, counts, bands.counts(themes.base), hidden, table)
