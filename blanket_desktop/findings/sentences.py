"""What stands out in a breakdown, in words. Every percentage names its base."""

import math
from typing import NamedTuple

import numpy as np

from ..messages import listed, percent, quoted
from .breakdown import Breakdown, Shown
from .evidence import FALSE_ALARMS, interval
from .small_counts import FEWEST
from .table_one import TableOne

_WIDEST = 90
_PER_THEME = 2

HOW_MARKED = (
    "▲ and ▼ mark a share that is clearly higher or lower than in the other rows that have a value "
    "(Fisher's exact test, with Holm's correction for all the comparisons in the table, at the "
    f"{FALSE_ALARMS:.0%} level)."
)


class Finding(NamedTuple):
    """`band` is None for a trend."""

    text: str
    theme: int
    band: int | None


def findings(breakdown: Breakdown, most: int = 12) -> list[Finding]:
    """Trends, then the clearest cells. A low cell mostly mirrors a high one, and is then left."""
    marks, trends = breakdown.marks, breakdown.trends
    # What is no theme, such as "No answer given", never leads.
    is_apart = np.arange(len(trends)) >= len(trends) - breakdown.themes.apart
    moving = np.lexsort((-np.abs(trends), is_apart, trends == 0))[
        : np.count_nonzero(trends)
    ].tolist()
    found = [Finding(_trend(breakdown, theme), theme, None) for theme in moving[: (most + 1) // 2]]
    strength = np.where((marks > 0).any(axis=1, keepdims=True), np.maximum(marks, 0), -marks)
    strength[moving] = 0
    best = np.argsort(-strength, axis=1, kind="stable")[:, :_PER_THEME]
    themes, places = np.nonzero(np.take_along_axis(strength, best, axis=1))
    bands = best[themes, places]
    own = marks[themes, bands]
    order = np.lexsort((-own, places, own < 0, is_apart[themes]))[: most - len(found)]
    cells = zip(themes[order].tolist(), bands[order].tolist(), strict=True)
    return found + [Finding(_cell(breakdown, *cell), *cell) for cell in cells]


def sentences(breakdown: Breakdown, most: int = 12) -> list[str]:
    """The findings, or why there are none."""
    kind, column = breakdown.themes.kind, quoted(breakdown.bands.variable.label, _WIDEST)
    if breakdown.is_circular:
        return [f"The {kind}s were made from {column}, so they differ in it by construction."]
    found = findings(breakdown, most)
    texts = [each.text for each in found]
    if breakdown.shifted:
        caution = (
            f"The mix of {listed(breakdown.shifted)} also changed over this time, which may "
            "explain a rise or a fall."
        )
        texts.insert(sum(each.band is None for each in found), caution)
    return texts or [
        f"Nothing stands out: no {kind} differs by {column} clearly enough to rule out chance and "
        "to matter."
    ]


def outcomes(table: TableOne, most: int = 3) -> list[str]:
    """The columns that differ most clearly between the themes, of those that did not make them."""
    themes, tested = table.themes, [each for each in table.summaries if each.p >= 0]
    clear = (each for each in tested if each.p * len(tested) <= FALSE_ALARMS)
    texts = []
    for each in sorted(clear, key=lambda each: each.p)[:most]:
        weighed = {
            (place, theme): apart * math.sqrt(themes.sizes[theme])
            for place, line in enumerate(each.lines)
            for theme, apart in enumerate(np.nan_to_num(line.apart).tolist())
        }
        place, theme = max(weighed, key=weighed.__getitem__)
        line, title = each.lines[place], each.variable.title
        what = f"{title} is {quoted(line.label)} in" if line.label else f"{title} has a"
        what += "" if line.label else f" {each.statistic.split()[0]} of"
        joint = "of" if line.label else "in"
        texts.append(
            f"Though it did not make the {themes.kind}s, {what} {line.brief[theme + 1]} {joint} "
            f"the {themes.sizes[theme]:,} {themes.noun} of the {themes.kind} "
            f"{quoted(themes.names[theme], _WIDEST)}, against {line.brief[0]} {joint} "
            f"all {len(themes.base):,}."
        )
    return texts


def about(breakdown: Breakdown, shown: Shown) -> str:
    """What the figures of a table or chart are."""
    themes, bands = breakdown.themes, breakdown.bands
    each = bands.period or f"value of {quoted(bands.variable.label, _WIDEST)}"
    text = {
        "counts": f"Numbers of {themes.noun}, of {len(themes.base):,} in all.",
        "row": f"Percentages are of the {themes.noun} in each {themes.kind}.",
        "column": f"Percentages are of the {themes.noun} {'in' if bands.period else 'with'} each "
        f"{each}.",
    }[shown]
    if bands.period == "week":
        text += " A week is named by its Monday."
    if bands.ticked is not None:
        text += " A row counts under each answer that it ticked."
    if themes.sizes.sum() > len(themes.base):
        text += f" A row counts in each of its {themes.kind}s."
    return text + themes.scope_note


def describe_cell(breakdown: Breakdown, theme: int, band: int) -> str:
    """For a tooltip: the count, and both of its percentages."""
    count, themes = breakdown.counts[theme, band], breakdown.themes
    place, total, size = where(breakdown, band), breakdown.totals[band], themes.sizes[theme]
    lines = [themes.names[theme], f"{count:,} {place}"]
    if breakdown.hidden[theme, band]:
        return lines[0]
    if total:
        lines.append(f"{_of(count, total, themes.noun)} {place} ({_interval(count, total)})")
    if size:
        lines.append(f"{_of(count, size, themes.noun)} in this {themes.kind}")
    return "\n".join(lines)


def _cell(breakdown: Breakdown, theme: int, band: int) -> str:
    themes, place = breakdown.themes, where(breakdown, band)
    name, hidden = _subject(breakdown, theme), breakdown.hidden[theme]
    others = "at other times" if breakdown.bands.period else "elsewhere"
    if hidden[band]:
        way = "more" if breakdown.marks[theme, band] > 0 else "less"
        return f"{name} is {way} common {place} than {others}."
    count, total = breakdown.counts[theme, band], breakdown.totals[band]
    other, other_total = breakdown.elsewhere[0][theme, band], breakdown.elsewhere[1][band]
    if breakdown.bands.has_blank and hidden[-1]:
        # A share without the blanks would give their count away.
        other, other_total = themes.sizes[theme] - count, len(themes.base) - total
    rest = _of(other, other_total)
    if hidden.any() and 0 < other < FEWEST:
        rest = f"under {math.ceil(100 * FEWEST / other_total)}% of the {other_total:,}"
    return (
        f"{name} makes up {_of(count, total, themes.noun)} {place} ({_interval(count, total)}) "
        f"and {rest} {others}."
    )


def _trend(breakdown: Breakdown, theme: int) -> str:
    assert breakdown.thirds
    themes, names = breakdown.themes, breakdown.bands.names
    change = _subject(breakdown, theme) + (" rose" if breakdown.trends[theme] > 0 else " fell")
    is_rough = any(breakdown.hidden[theme, part].any() for part in breakdown.thirds)
    # A whole percentage gives no hidden count away if each point of it is several rows.
    if is_rough and min(breakdown.totals[part].sum() for part in breakdown.thirds) < 100 * FEWEST:
        first, last = names[breakdown.thirds[0].start], names[breakdown.thirds[1].stop - 1]
        return f"{change} as a share of the {themes.noun} between {first} and {last}."
    ends = []
    for part, noun in zip(breakdown.thirds, (themes.noun, ""), strict=True):
        count, total = breakdown.counts[theme, part].sum(), breakdown.totals[part].sum()
        span = " – ".join(dict.fromkeys((names[part][0], names[part][-1])))
        weeks = f"the week{'s' * (len(names[part]) > 1)} of " * (breakdown.bands.period == "week")
        if is_rough:
            ends.append(f"{_of(max(count, 1), total, noun)} in {weeks}{span}")
        else:
            ends.append(f"{_of(count, total, noun)} in {weeks}{span} ({_interval(count, total)})")
    return f"{change} from {ends[0]} to {ends[1]}."


def where(breakdown: Breakdown, band: int) -> str:
    bands = breakdown.bands
    label, name = bands.variable.title, bands.names[band]
    if bands.has_blank and band == len(bands) - 1:
        return f"where {label} is blank"
    if bands.starts is not None and not np.isnat(bands.starts[band]):
        return {"day": "on ", "week": "in the week of "}.get(bands.period or "", "in ") + name
    if bands.variable.kind in ("number", "date"):
        return f"where {label} is {name[0].lower()}{name[1:]}"
    return f"where {label} {'is' if bands.ticked is None else 'includes'} {quoted(name, _WIDEST)}"


def _subject(breakdown: Breakdown, theme: int) -> str:
    """A bare title such as "Nothing" or "Nurses" would read as part of the sentence."""
    return f"The {breakdown.themes.kind} {quoted(breakdown.themes.names[theme], _WIDEST)}"


def _of(count: int, base: int, noun: str = "") -> str:
    return f"{percent(count / base)} of the {base:,} {noun}".rstrip()


def _interval(count: int, base: int) -> str:
    low, high = map(float, interval(np.array(count), base))
    if percent(low) == percent(high) or high - low < 0.02:
        return f"95% CI {low:.1%} to {high:.1%}"
    return f"95% CI {percent(low)} to {percent(high)}"
