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
from .evidence import share
from .small_counts import FEWEST, HIDDEN, shareable
from .themes import Themes

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_VALUES = 20
_SKEWED = 1.0
_LEAST_EXPECTED = 5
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
    summaries, unread, withheld = [], [], []
    for variable in sorted(table.variables.values(), key=lambda v: v.name not in themes.made_from):
        is_made = variable.name in themes.made_from
        if not variable.is_measurable or (not is_made and unusable(table, variable)):
            continue
        try:
            summary = (_number if variable.kind == "number" else _category)(
                themes, table, variable, protect
            )
        except BlanketError:
            unread.append(variable.label)
            continue
        summaries += [summary] if summary else []
        withheld += [] if summary else [variable.label]
    reasons = {
        "since some cells are not numbers in one unit": unread,
        "since the values could identify someone": withheld,
    }
    notices = (
        Notice(f"Left out, {reason}: {listed(names, 30)}.", private=False)
        for reason, names in reasons.items()
        if names
    )
    return TableOne(themes, tuple(summaries), tuple(notices), table.origins)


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
        small = (blanks > 0) & (blanks < FEWEST) | hidden
        small[0] = small.any()
        lines.append(Line(BLANK_BAND, _masked([f"{n:,}" for n in blanks], small & protect)))
    statistic: Literal["mean (SD)", "median (IQR)"] = "median (IQR)" if is_skewed else "mean (SD)"
    summary = Summary(variable, statistic, tuple(lines), variable.name in themes.made_from)
    compared = [each for each in sets[1:] if len(each) > 1]
    if hidden.any() or not varies or len(compared) < 2:
        return summary
    means, variances = means[1:][sizes[1:] > 1], spreads[1:][sizes[1:] > 1] ** 2
    gaps, pooled = np.abs(means - means[:, None]), np.sqrt((variances + variances[:, None]) / 2)
    difference = np.where(pooled > 0, share(gaps, pooled), np.where(gaps > 0, np.inf, 0)).max()
    p = _p_of_numbers(compared, is_skewed) if _is_testable(summary, themes) else np.nan
    return replace(summary, difference=float(difference), p=p)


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
    p = _p_of_counts(counts) if _is_testable(summary, themes) else np.nan
    return replace(summary, difference=_largest_difference(counts), p=p)


def _largest_difference(counts: Ints) -> float:
    """Yang and Dalton's (2012), which for two answers is the usual one between proportions."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    spreads = shares[:, :, None] * (np.eye(counts.shape[1]) - shares[:, None, :])
    largest = 0.0
    for at in range(1, len(shares)):
        gaps = (shares[:at] - shares[at])[:, :, None]
        # Themes that share no answer differ without limit; the small addition shows that.
        pooled = (spreads[:at] + spreads[at]) / 2 + 1e-12 * np.eye(counts.shape[1])
        largest = max(largest, (gaps * np.linalg.solve(pooled, gaps)).sum(axis=1).max())
    return float(np.sqrt(largest)) if largest < 1e9 else np.inf


def _is_testable(summary: Summary, themes: Themes) -> bool:
    """Themes that overlap are not independent samples."""
    return not summary.made and themes.sizes.sum() <= len(themes.base)


def _p_of_numbers(sets: list[Floats], is_skewed: bool) -> float:
    from scipy import special, stats

    if is_skewed or not all(np.ptp(each) for each in sets):
        return float(stats.kruskal(*sets).pvalue) if np.ptp(np.concatenate(sets)) else np.nan
    # Welch's analysis of variance.
    count, sizes = len(sets), np.array([len(each) for each in sets])
    means, weights = np.array([(each.mean(), len(each) / each.var(ddof=1)) for each in sets]).T
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (count - 1)
    unequal = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (count**2 - 1)
    ratio = between / (1 + 2 * (count - 2) * unequal)
    return float(special.fdtrc(count - 1, 1 / (3 * unequal), ratio))


def _p_of_counts(counts: Ints) -> float:
    """NaN where too many cells are small for the chi-squared test, by Cochran's rule."""
    from scipy import stats

    test = stats.chi2_contingency(counts, correction=False)
    if test.expected_freq.min() >= 1 and (test.expected_freq < _LEAST_EXPECTED).mean() <= 0.2:
        return float(test.pvalue)
    return float(stats.fisher_exact(counts).pvalue) if counts.shape == (2, 2) else np.nan


def _too_few(sizes: Ints) -> Bools:
    """Overall comes first. Its mean would give away a few rows' own, unless more are hidden."""
    hidden = (sizes > 0) & (sizes < FEWEST)
    shown = np.flatnonzero(~hidden & (sizes > 0))
    if 0 < sizes[1:][hidden[1:]].sum() < FEWEST and len(shown) > 1:
        hidden[shown[1:][sizes[shown[1:]].argmin()]] = True
    return hidden


def _masked(texts: list[str], hidden: Bools) -> tuple[str, ...]:
    return tuple(HIDDEN if hide else text for text, hide in zip(texts, hidden, strict=True))
