"""Themes, breakdowns and profiles as figures. A click reports a theme, or a theme and a band."""

import numpy as np

from ..arrays import Bools, Floats
from ..figures.figure import Axis, Figure
from ..figures.marks import Bars, Cells, Line
from ..messages import percent
from .breakdown import Breakdown, Shown
from .evidence import share
from .sentences import about, describe_cell
from .small_counts import ABOUT_HIDDEN
from .table_one import TableOne
from .tables import breakdown_title, cell_text, mark
from .themes import Themes

MOST_ROWS = 40
_MOST_COLUMNS = 12
_MOST_TRENDS = 24
_SOLID = 20


def size_chart(themes: Themes) -> Figure:
    sizes, total = themes.sizes[:MOST_ROWS], len(themes.base)
    texts = [f"{size:,} ({percent(size / max(total, 1))})" for size in sizes.tolist()]
    return Figure(
        f"{themes.kind.capitalize()}s by size",
        [Bars(sizes, themes.colours[:MOST_ROWS], texts=texts, keys=range(len(sizes)))],
        Axis(themes.noun.capitalize(), "count"),
        Axis(names=themes.names[:MOST_ROWS]),
        caption=f"Percentages are of all {total:,} {themes.noun}.{_first(themes, MOST_ROWS)}",
    )


def breakdown_chart(breakdown: Breakdown, shown: Shown) -> Figure:
    """A line for each theme over time, and otherwise a heat map."""
    starts = breakdown.bands.starts
    has_line = starts is not None and np.count_nonzero(~np.isnat(starts)) > 1
    return (_trend_chart if has_line else _heat_map)(breakdown, shown)


def profile_charts(table: TableOne, most: int = _MOST_COLUMNS) -> list[Figure]:
    """Columns by themes: as many heat maps as it takes to keep each to `most` themes."""
    themes = table.themes
    drawn = [(each, line) for each in table.summaries for line in each.lines if line.brief]
    if not drawn:
        return []
    names = [": ".join(filter(None, (each.variable.title, line.label))) for each, line in drawn]
    apart = np.array([line.apart for _, line in drawn])
    furthest = np.argsort(-np.nan_to_num(np.abs(apart)).max(axis=1), kind="stable")
    rows = np.sort(furthest[:MOST_ROWS]).tolist()
    caption = (
        f"Means, medians of skewed columns, and percentages of each {themes.kind}. Blue is above "
        f"all {len(themes.base):,} {themes.noun} together, and orange below; the shade is full at "
        "1.5 standard deviations."
    ) + f" These {MOST_ROWS} lines differ most." * (len(drawn) > MOST_ROWS)

    def chart(part: list[int]) -> Figure:
        cells = Cells(
            np.column_stack([np.zeros(len(rows)), apart[np.ix_(rows, part)]]),
            [[drawn[row][1].brief[at + 1] for at in (-1, *part)] for row in rows],
            limit=1.5,
            key=lambda _, column: part[column - 1] if column else None,
        )
        columns = ["Overall", *(themes.names[at] for at in part)]
        which = f" ({part[0] + 1} to {part[-1] + 1} of {len(themes)})" * (len(part) < len(themes))
        x, y = Axis(names=columns), Axis(names=[names[row] for row in rows])
        return Figure(f"Profiles of the {themes.kind}s{which}", [cells], x, y, caption=caption)

    parts = np.array_split(np.arange(len(themes)), -(-len(themes) // most))
    return [chart(part.tolist()) for part in parts]


def _heat_map(breakdown: Breakdown, shown: Shown) -> Figure:
    themes, bands = breakdown.themes, breakdown.bands
    rows = range(min(len(themes), MOST_ROWS))
    columns = np.sort(np.argsort(-breakdown.totals, kind="stable")[:_MOST_COLUMNS]).tolist()
    # One row of two would otherwise take the full shade, and leave all else pale.
    values = np.where(is_thin := _is_thin(breakdown, shown), np.nan, _values(breakdown, shown))
    has_thin = bool(np.broadcast_to(is_thin, values.shape)[np.ix_(rows, columns)].any())
    texts = [
        [mark(breakdown, row, band) + cell_text(breakdown, shown, row, band) for band in columns]
        for row in rows
    ]
    cells = Cells(
        values[np.ix_(rows, columns)],
        texts,
        marked=((breakdown.marks != 0) & ~breakdown.hidden)[np.ix_(rows, columns)],
        key=lambda row, column: (row, columns[column]),
        note=lambda row, column: describe_cell(breakdown, row, columns[column]),
    )
    across = [
        bands.names[band] + f" (n={breakdown.totals[band]:,})" * (shown == "column")
        for band in columns
    ]
    down = [themes.names[row] + f" (n={themes.sizes[row]:,})" * (shown == "row") for row in rows]
    caption = (
        about(breakdown, shown)
        + " ▲ is clearly higher than elsewhere, and ▼ lower." * bool(breakdown.marks.any())
        + f" Percentages of very few {themes.noun} are not shaded." * has_thin
        + f" {ABOUT_HIDDEN}" * bool(breakdown.hidden.any())
        + f" The {len(columns)} commonest of {len(bands):,} values." * (len(columns) < len(bands))
        + _first(themes, MOST_ROWS)
    )
    title = breakdown_title(breakdown)
    return Figure(title, [cells], Axis(names=across), Axis(names=down), caption=caption)


def _trend_chart(breakdown: Breakdown, shown: Shown) -> Figure:
    themes, starts = breakdown.themes, breakdown.bands.starts
    assert starts is not None
    dated = np.flatnonzero(~np.isnat(starts))
    thin = _is_thin(breakdown, shown) & (shown == "column")
    figures = _values(breakdown, shown), *breakdown.intervals(shown)
    values, low, high = (np.where(thin, np.nan, each) for each in figures)
    y = Axis(kind="count" if shown == "counts" else "percent", range=(0, None))

    def panel(theme: int) -> Figure:
        line = Line(
            starts[dated],
            values[theme, dated],
            band=(low[theme, dated], high[theme, dated]) if shown == "column" else None,
            dots=len(dated) <= 60,
            keys=[(theme, band) for band in dated.tolist()],
            notes=[describe_cell(breakdown, theme, band) for band in dated.tolist()],
        )
        trend = breakdown.trends[theme]
        sign = "" if not trend else "▲ " if trend > 0 else "▼ "
        return Figure(sign + themes.names[theme], [line], Axis(kind="date"), y)

    caption = (
        about(breakdown, shown)
        + " Each chart has its own scale."
        + " The shaded band is the 95% interval." * (shown == "column")
        + " ▲ marks a clear rise, and ▼ a fall." * bool(breakdown.trends.any())
        + f" Periods with too few {themes.noun} are not drawn." * bool(thin[:, dated].any())
        + " Hidden counts leave gaps." * bool(breakdown.hidden.any())
        + _first(themes, _MOST_TRENDS)
    )
    panels = [panel(theme) for theme in range(min(len(themes), _MOST_TRENDS))]
    return Figure(breakdown_title(breakdown), caption=caption, panels=panels)


def _values(breakdown: Breakdown, shown: Shown) -> Floats:
    counts = np.where(breakdown.hidden, np.nan, breakdown.counts)
    return counts if shown == "counts" else share(counts, breakdown.bases(shown))


def _is_thin(breakdown: Breakdown, shown: Shown) -> Bools:
    """Where a percentage has a small base, and far smaller than the others."""
    bases = breakdown.bases(shown)
    usual = np.median(bases[bases > 0]) if bases.any() else 0
    return np.asarray(bases < min(_SOLID, usual / 5) * (shown != "counts"))


def _first(themes: Themes, most: int) -> str:
    return f" The {most} largest of {len(themes):,} {themes.kind}s." * (len(themes) > most)
