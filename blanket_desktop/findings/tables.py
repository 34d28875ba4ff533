"""Breakdowns and Table 1 as tables of text, for the window and for reports."""

import numpy as np

from ..documents.blocks import Span, Text, TextTable
from ..messages import percent
from .breakdown import Breakdown, Shown
from .sentences import HOW_MARKED, about
from .small_counts import ABOUT_HIDDEN, ABOUT_POOLED, HIDDEN, is_pooled
from .table_one import TableOne


def breakdown_title(breakdown: Breakdown) -> str:
    bands = breakdown.bands
    by = bands.variable.title
    if bands.period:
        by = bands.period if by.casefold() in ("date", bands.period) else f"{bands.period} of {by}"
    return f"{breakdown.themes.kind.capitalize()}s by {by}"


def mark(breakdown: Breakdown, theme: int, band: int) -> str:
    strength = 0 if breakdown.hidden[theme, band] else breakdown.marks[theme, band]
    return "" if not strength else "▲" if strength > 0 else "▼"


def cell_text(breakdown: Breakdown, shown: Shown, theme: int, band: int) -> str:
    if breakdown.hidden[theme, band]:
        return HIDDEN
    count = breakdown.counts[theme, band]
    base = breakdown.themes.sizes[theme] if shown == "row" else breakdown.totals[band]
    return f"{count:,}" if shown == "counts" else percent(count / base) if base else "–"


def breakdown_note(breakdown: Breakdown, shown: Shown) -> str:
    bands = breakdown.bands
    notes = (
        about(breakdown, shown),
        HOW_MARKED * bool(breakdown.marks.any()),
        ABOUT_HIDDEN * bool(breakdown.hidden.any()),
        ABOUT_POOLED * (any(map(is_pooled, bands.names)) and bands.ticked is None),
    )
    return " ".join(filter(None, notes))


def breakdown_table(breakdown: Breakdown, shown: Shown) -> TextTable:
    """Each cell has its count and, unless only counts are `shown`, its percentage."""
    themes, total = breakdown.themes, len(breakdown.themes.base)

    def counted(count: int, base: int) -> str:
        has_share = shown != "counts" and count
        return f"{count:,}\u00a0({percent(count / base)})" if has_share else f"{count:,}"

    def cell(theme: int, band: int) -> Text:
        if breakdown.hidden[theme, band]:
            return HIDDEN
        text = counted(breakdown.counts[theme, band], breakdown.bases(shown)[theme, band])
        sign = mark(breakdown, theme, band)
        return Span(f"{sign}\u00a0{text}", "bold") if sign else text

    rows: list[list[Text]] = [
        [
            name,
            *(cell(theme, band) for band in range(len(breakdown.bands))),
            counted(size, size if shown == "row" else total),
        ]
        for theme, (name, size) in enumerate(zip(themes.names, themes.sizes, strict=True))
    ]
    totals = np.append(breakdown.totals, total).tolist()
    last = (counted(each, total) if shown == "row" else f"{each:,}" for each in totals)
    rows.append([Span(text, "bold") for text in (f"All {themes.noun}", *last)])
    header = [themes.kind.capitalize(), *breakdown.bands.names, "All"]
    return TextTable(
        header, rows, title=breakdown_title(breakdown), note=breakdown_note(breakdown, shown)
    )


def table_one_note(table: TableOne) -> str:
    kind, summaries = table.themes.kind, table.summaries
    statistics = {each.statistic for each in summaries}
    cells = [cell for each in summaries for line in each.lines for cell in line.cells]
    labels = [line.label for each in summaries for line in each.lines]
    between = f"the two {kind}s" if len(table.themes) == 2 else f"any two {kind}s, at its largest"
    notes = (
        "Percentages are of the n at the top of each column." * ("n (%)" in statistics),
        "A skewed column has its median and quartiles." * ("median (IQR)" in statistics),
        f"SMD is the standardised difference between {between}, without blanks.",
        f"† Not used to make the {kind}s."
        * (table.has_made and not all(each.made for each in summaries)),
        f"The columns that made the {kind}s have no p-value, since they differ by construction."
        * table.has_made,
        "p is from Welch's analysis of variance, the Kruskal–Wallis test (medians), or the "
        "chi-squared or Fisher's exact test, with no correction for their number." * table.has_p,
        ABOUT_HIDDEN * (HIDDEN in cells),
        ABOUT_POOLED * any(map(is_pooled, labels)),
        table.themes.scope_note.strip(),
        *(notice.text for notice in table.notices),
    )
    return " ".join(filter(None, notes))


def table_one_table(table: TableOne) -> TextTable:
    title = f"Table 1. Characteristics by {table.themes.kind}"
    return TextTable(table.header, table.rows(), title=title, note=table_one_note(table))
