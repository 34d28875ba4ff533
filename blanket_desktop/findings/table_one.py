"""Table 1: each column summarised for every theme, and overall."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..data.bands import BLANK_BAND, bands_of
from ..data.roles import unusable
from ..data.table import Table
from ..data.variable import Variable
from ..errors import BlanketError
from ..messages import Notice, listed
from ..origin import Origin
from .breakdown import Breakdown
from .contrasts import difference_of_counts, difference_of_numbers, p_of_counts, p_of_numbers
from .evidence import share
from .small_counts import FEWEST, HIDDEN, shareable
from .subtraction import adding_up, gives_away
from .themes import Themes

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_VALUES = 20
_MOST_GRADES, _ROWS_PER_GRADE = 5, 5
_SKEWED = 1.0
_NONE = "–"


@dataclass(frozen=True, eq=False)
class Line:
    """`cells` has the overall figure and then each theme's; so has `brief`, for a heat map.

    `apart` is how far each theme lies from the overall figure, in standard deviations.
    """

    label: str
    cells: tuple[str, ...]
    brief: tuple[str, ...] = ()
    apart: Floats = field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True, eq=False)
class Summary:
    """One column. `difference` is the largest standardised difference between two themes.

    It is NaN if it is undefined or withheld, as is `p` for a column that `made` the themes.
    """

    variable: Variable
    statistic: Literal["mean (SD)", "median (IQR)", "n (%)"]
    lines: tuple[Line, ...]
    made: bool
    difference: float = np.nan
    p: float = np.nan
    counts: Breakdown | None = None


@dataclass(frozen=True, eq=False)
class TableOne:
    themes: Themes
    summaries: tuple[Summary, ...]
    notices: tuple[Notice, ...] = ()
    origins: tuple[Origin, ...] = ()

    @property
    def has_p(self) -> bool:
        return any(each.p >= 0 for each in self.summaries)

    @property
    def has_made(self) -> bool:
        return any(each.made for each in self.summaries)

    @property
    def header(self) -> list[str]:
        return ["Characteristic", "Overall", *self.themes.names, "SMD", *["p"] * self.has_p]

    def rows(self) -> list[list[str]]:
        """As it is printed. The lines under a column's own start with an em space."""
        width, sizes = len(self.header), (len(self.themes.base), *self.themes.sizes)
        rows = [["n", *(f"{size:,}" for size in sizes), "", ""]]
        for each in self.summaries:
            name = f"{each.variable.title}{' †' * (self.has_made and not each.made)}"
            own = next((line.cells for line in each.lines if not line.label), [""] * len(sizes))
            difference = f"{each.difference:.2f}" if np.isfinite(each.difference) else _NONE
            p = "" if np.isnan(each.p) else "<0.001" if each.p < 0.001 else f"{each.p:.3f}"
            rows.append([f"{name}, {each.statistic}", *own, difference, p])
            rows += [
                [f"\u2003{line.label}", *line.cells, "", ""] for line in each.lines if line.label
            ]
        return [row[:width] for row in rows]

    def without_blanks(self, names: Collection[str]) -> "TableOne":
        """Those of the numbers among these columns."""
        summaries = (
            replace(each, lines=each.lines[:1])
            if each.variable.name in names and each.counts is None
            else each
            for each in self.summaries
        )
        return replace(self, summaries=tuple(summaries))

    def frame(self) -> "DataFrame":
        from pandas import DataFrame

        return DataFrame(self.rows(), columns=self.header)


def summarise(themes: Themes, table: Table, protect: bool = False) -> TableOne:
    """Every number and category: first those that made the themes. See `shareable` on `protect`."""
    summaries: list[Summary] = []
    unread, withheld, telling = [], [], []
    for variable in sorted(table.variables.values(), key=lambda v: v.name not in themes.made_from):
        is_made = variable.name in themes.made_from
        if not variable.is_measurable or (not is_made and unusable(table, variable)):
            continue
        try:
            is_measured = variable.kind == "number" and not _is_graded(table.values(variable))
            summary = (_number if is_measured else _category)(themes, table, variable, protect)
        except BlanketError:
            unread.append(variable.label)
            continue
        if summary is None:
            withheld.append(variable.label)
        elif protect and _is_telling(summary, summaries):
            telling.append(variable.label)
        else:
            summaries.append(summary)
    spread = adding_up([each.counts for each in summaries if each.counts and protect])
    telling += [each.variable.label for each in summaries if each.variable.name in spread]
    summaries = [each for each in summaries if each.variable.name not in spread]
    reasons = {
        "since some cells are not numbers in one unit": unread,
        "since the values could identify someone": withheld,
        "since with another column they could give a small count away": telling,
    }
    notices = (
        Notice(f"Left out, {reason}: {listed(names, 30)}.", private=False)
        for reason, names in reasons.items()
        if names
    )
    return TableOne(themes, tuple(summaries), tuple(notices), table.origins)


def _is_graded(values: Floats) -> bool:
    """A few whole numbers are codes or grades. Their mean says little, yet gives counts away."""
    if len(np.unique(values[:1000])) > _MOST_GRADES + 1:
        return False
    distinct = np.unique(known := values[~np.isnan(values)])
    most = min(_MOST_GRADES, len(known) // _ROWS_PER_GRADE)
    return 0 < len(distinct) <= most and not (distinct % 1).any()


def _is_telling(summary: Summary, earlier: list[Summary]) -> bool:
    own = summary.counts
    return own is not None and any(each.counts and gives_away(each.counts, own) for each in earlier)


def _number(themes: Themes, table: Table, variable: Variable, protect: bool) -> Summary:
    values = table.values(variable)
    sets = [values[rows] for rows in (themes.base, *themes.rows)]
    blanks = np.array([np.isnan(each).sum() for each in sets])
    sets = [each[~np.isnan(each)] for each in sets]
    sizes = np.array([len(each) for each in sets])
    means = np.array([each.mean() if len(each) else np.nan for each in sets])
    spreads = np.array([each.std(ddof=1) if len(each) > 1 else np.nan for each in sets])
    varies = spreads[0] > 0
    is_skewed = varies and abs(np.mean((sets[0] - means[0]) ** 3)) > _SKEWED * sets[0].std() ** 3
    hidden = _too_few(sizes) & protect
    figures: Array = np.column_stack([means, spreads])
    if is_skewed:
        quartiles = [np.quantile(each if len(each) else np.nan, [0.5, 0.25, 0.75]) for each in sets]
        figures = np.array(quartiles)
    # Enough decimals for two digits of the spread, and one at least for a mean.
    spread = (is_skewed and figures[0, 2] - figures[0, 1]) or (spreads[0] if varies else 1)
    places = max(1 - int(np.floor(np.log10(spread))), int(spread < 100))
    is_whole = not (np.nan_to_num(figures) % 1).any() or (spread >= 10 and not (sets[0] % 1).any())
    places *= not (is_skewed and is_whole)
    spelled = [[_NONE if np.isnan(x) else f"{x:z,.{places}f}" for x in row] for row in figures]
    cells = [f"{own[0]} ({' to '.join(own[1:])})" if own[0] != _NONE else _NONE for own in spelled]
    apart = np.where(hidden, np.nan, share(means - means[0], spreads[0]))[1:]
    lines = [Line("", _masked(cells, hidden), _masked([own[0] for own in spelled], hidden), apart)]
    if blanks[0]:
        # The report's notes give the total of blanks, so no single count can be hidden alone.
        small = np.full(len(blanks), (hidden | (blanks > 0) & (blanks < FEWEST)).any())
        small[0] = blanks[0] < FEWEST
        lines.append(Line(BLANK_BAND, _masked([f"{n:,}" for n in blanks], small & protect)))
    statistic: Literal["mean (SD)", "median (IQR)"] = "median (IQR)" if is_skewed else "mean (SD)"
    summary = Summary(variable, statistic, tuple(lines), variable.name in themes.made_from)
    compared = [each for each in sets[1:] if len(each) > 1]
    if hidden.any() or not varies or len(compared) < 2:
        return summary
    p = p_of_numbers(compared, is_skewed) if _is_testable(summary, themes) else np.nan
    return replace(summary, difference=difference_of_numbers(compared), p=p)


def _category(themes: Themes, table: Table, variable: Variable, protect: bool) -> Summary | None:
    found = shareable(themes, bands_of(table, variable.name), MOST_VALUES, protect)
    if found is None:
        return None
    names, known = found.bands.names, len(found.bands) - found.bands.has_blank
    counts = np.vstack([found.totals, found.counts])
    hidden = np.vstack([np.zeros(len(names), dtype=bool), found.hidden])
    # Blanks are in the base, which is then the n at the top, and gives no hidden count away.
    shares = share(counts, counts.sum(axis=1, keepdims=True))
    apart = share(shares - shares[0], np.sqrt(shares[0] * (1 - shares[0])))
    lines = []
    for band, name in enumerate(names):
        own = np.nan_to_num(shares[:, band]), hidden[:, band]
        cells = [f"{n:,} ({each:.1%})" for n, each in zip(counts[:, band], own[0], strict=True)]
        brief = _masked([f"{each:.0%}" for each in own[0]], own[1])
        shade = np.where(own[1], np.nan, apart[:, band])[1:]
        # Of two answers, the first is the rest.
        is_drawn = band < known and (len(names) > 2 or band == known - 1)
        line = Line(name, _masked(cells, own[1]))
        lines.append(replace(line, brief=brief, apart=shade) if is_drawn else line)
    is_made = variable.name in themes.made_from
    summary = Summary(variable, "n (%)", tuple(lines), is_made, counts=found)
    counts = found.counts[:, :known]
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if hidden.any() or min(counts.shape) < 2:
        return summary
    p = p_of_counts(counts) if _is_testable(summary, themes) else np.nan
    return replace(summary, difference=difference_of_counts(counts), p=p)


def _is_testable(summary: Summary, themes: Themes) -> bool:
    """Themes that overlap are not independent samples."""
    return not summary.made and themes.sizes.sum() <= len(themes.base)


def _too_few(sizes: Ints) -> Bools:
    """Overall comes first. Its mean would give away a few rows' own, unless more are hidden."""
    hidden = (sizes > 0) & (sizes < FEWEST)
    shown = np.flatnonzero(~hidden & (sizes > 0))
    if 0 < sizes[1:][hidden[1:]].sum() < FEWEST and len(shown) > 1:
        hidden[shown[1:][sizes[shown[1:]].argmin()]] = True
    return hidden


def _masked(texts: list[str], hidden: Bools) -> tuple[str, ...]:
    return tuple(HIDDEN if hide else text for text, hide in zip(texts, hidden, strict=True))
