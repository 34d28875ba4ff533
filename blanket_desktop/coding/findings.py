"""Codes as themes to break down, and the charts that the window and the report share."""

import numpy as np

from ..clustering.describe.findings import bands_for
from ..clustering.items.codes import NONE_OF_THESE
from ..figures.figure import Axis, Figure
from ..figures.marks import Bars, Line
from ..figures.palette import distinct_colours
from ..findings.breakdown import Breakdown, BreakdownChoice, break_down
from ..findings.themes import Themes
from ..messages import percent
from ..numerics.intervals import Estimate
from .assess import Assessment
from .learn import Learnt

AS_CODED = (
    "These figures count the rows as they are coded, and do not allow for the model's errors."
)
_MOST_BARS = 40


def themes_of(learnt: Learnt) -> Themes:
    """Commonest first. A code's id is its name."""
    book, dataset = learnt.codebook, learnt.coding.dataset
    base, ticks = np.flatnonzero(learnt.given >= 0), book.ticks(learnt.answers)
    rows = [base[column[learnt.given[base]]] for column in ticks.T]
    used = sorted((n for n in range(len(rows)) if len(rows[n])), key=lambda n: -len(rows[n]))
    names, colours = (*book.names, NONE_OF_THESE), distinct_colours(len(rows))
    shown = tuple(names[n] for n in used)
    sources = [dataset.roles.text] if dataset.kind == "texts" else dataset.roles.inputs
    return Themes(
        shown,
        shown,
        tuple(colours[n] for n in used),
        tuple(rows[n] for n in used),
        base,
        kind="code",
        made_from=frozenset(filter(None, [book.column, *sources])),
    )


def code_breakdown(learnt: Learnt, choice: BreakdownChoice) -> Breakdown:
    return break_down(themes_of(learnt), bands_for(learnt.coding.dataset, choice))


def with_interval(estimate: Estimate | None) -> str:
    """Such as "72% (61% to 81%)"."""
    return "–" if estimate is None else "{} ({} to {})".format(*map(percent, estimate))


def accuracy_sentence(learnt: Learnt, figures: Assessment) -> str:
    if figures.accuracy is None:
        is_done = learnt.by_user[learnt.features.order].all()
        return "Every row is coded by hand." if is_done else "The model's codes are unchecked."
    value, low, high = map(percent, figures.accuracy)
    what = "exactly your codes" if learnt.codebook.several else "your code"
    return (
        f"The model gives {what} in {value} of the rows that it codes (95% interval {low} to "
        f"{high}), judged on {figures.checked:,} random rows."
    )


def share_chart(learnt: Learnt, figures: Assessment) -> Figure:
    total = np.count_nonzero(learnt.given >= 0)
    shares = {code.name: code.share or (code.count / total,) * 3 for code in figures.codes}
    names = sorted(shares, key=lambda name: -shares[name][0])[:_MOST_BARS]
    values, low, high = np.array([shares[name] for name in names]).T
    is_corrected = all(code.share for code in figures.codes)
    caption = "Corrected for the model's errors, with 95% intervals." if is_corrected else AS_CODED
    bars = Bars(
        values,
        whiskers=(low, high) if is_corrected else None,
        texts=list(map(percent, values)),
        keys=names,
    )
    return Figure(
        "Share of each code",
        [bars],
        Axis("Share of the rows", "percent", (0, None)),
        Axis(names=names),
        caption=caption + f" The {len(names)} commonest codes." * (len(shares) > len(names)),
    )


def curve_chart(figures: Assessment) -> Figure:
    sizes, accuracies = np.array(figures.curve).reshape(-1, 2).T
    return Figure(
        "Learning curve",
        [Line(sizes, accuracies, dots=True)],
        Axis("Rows coded by hand", "count", (0, None)),
        Axis("Accuracy on random rows", "percent", (0, 1)),
        caption=figures.advice,
    )
