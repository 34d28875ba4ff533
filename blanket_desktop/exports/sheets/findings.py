"""Breakdowns and Table 1 as columns of a spreadsheet."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...findings.breakdown import Breakdown
from ...findings.table_one import TableOne
from ...findings.tables import table_one_note
from .columns import Column, beside


def breakdown_rows(breakdowns: Sequence[Breakdown], kind: str = "cluster") -> list[Column]:
    """A row for each theme and value, for scripts. `percent` is of the theme's rows."""
    columns = breakdown_sheet(breakdowns, kind)
    return [*columns[:5], Column("percent", columns[5].values)]


def breakdown_sheet(breakdowns: Sequence[Breakdown], kind: str = "cluster") -> list[Column]:
    """The same rows, with both percentages, their bases, and what stands out."""
    parts = [_cells(each, kind) for each in breakdowns]
    return [Column(name, np.concatenate([part[name] for part in parts])) for name in parts[0]]


def crosstab(breakdown: Breakdown) -> list[Column]:
    """Themes by values, as counts with their totals."""
    themes, counts = breakdown.themes, np.vstack([breakdown.counts, breakdown.totals])
    values = map(Column, breakdown.bands.names, counts.T)
    total = f"All {themes.noun}" + (themes.scope and f" ({themes.scope})")
    names = Column(themes.kind.capitalize(), [*themes.names, total])
    return beside([names], [*values, Column("All", np.append(themes.sizes, len(themes.base)))])


def table_one_sheet(table: TableOne) -> list[Column]:
    """The note follows the table, in the first column."""
    blank = [""] * (len(table.header) - 1)
    notes = [[f"{each.removesuffix('.')}.", *blank] for each in table_one_note(table).split(". ")]
    first, *others = zip(*table.rows(), ["", *blank], *notes, strict=True)
    names = Column(table.header[0], first, wraps=True)
    return beside([names], list(map(Column, table.header[1:], others)))


def _cells(breakdown: Breakdown, kind: str) -> dict[str, Array]:
    themes, bands = breakdown.themes, breakdown.bands
    values = list(bands.names)
    if bands.starts is not None and bands.period != "quarter":
        # Year first, so that they sort.
        length = {"month": 7, "year": 4}.get(bands.period or "", 10)
        days = zip(bands.starts.tolist(), values, strict=True)
        values = [str(day)[:length] if day else name for day, name in days]
    low, high = breakdown.intervals()
    shares = {
        f"percent_of_{kind}": breakdown.shares("row"),
        "percent_of_value": breakdown.shares("column"),
        "low_95": np.where(breakdown.totals > 0, low, np.nan),
        "high_95": np.where(breakdown.totals > 0, high, np.nan),
    }
    cells = {
        kind: np.array(themes.ids, object)[:, None],
        f"{kind}_name": np.array(themes.names, object)[:, None],
        "column": np.array(breakdown.column, object),
        "value": np.array(values, object),
        "count": breakdown.counts,
        **{name: (100 * each).round(2) for name, each in shares.items()},
        f"rows_in_{kind}": breakdown.bases("row"),
        "rows_with_value": breakdown.totals,
        "stands_out": np.array(["", "higher", "lower"], object)[
            np.sign(breakdown.marks).astype(int)
        ],
    }
    shape = breakdown.counts.shape
    return {name: np.broadcast_to(each, shape).ravel() for name, each in cells.items()}
