"""The points chart: a risk model for paper and pencil."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from ...arrays import Floats
from ...diabetes.cohort.diagnostic import DIAGNOSTIC_RULE, predicts_diabetes
from ...diabetes.cohort.pooling import is_withheld
from ...diabetes.risk.model import RiskModel, risk_text
from ...diabetes.risk.points import ChartError, Item, PointsChart, chart_error, points_chart
from ...documents.blocks import Block, Paragraph, Span, Text, TextTable


def points_blocks(model: RiskModel, patients: Floats | None) -> Iterator[Block]:
    """Its error is measured on `patients`, which are values of the model's predictors."""
    chart = points_chart(model)
    yield Paragraph(
        "Add up the points of every item, and look up the total. The chart needs every value, in "
        "the unit shown and within its bands. Round a value if its bands are whole numbers."
    )
    if predicts_diabetes(model.outcome, model.predictors):
        yield Paragraph(f"Whatever the total, {DIAGNOSTIC_RULE}.", "warning")
    rows: list[list[Text]] = []
    for place, item in enumerate(chart.items):
        if item.points.any():
            rows += [[_title(model, place)], *_in_columns(_choices(item), 3)]
    idle = ", ".join(item.predictor.label for item in chart.items if not item.points.any())
    note = idle and f"These move the risk too little to earn a point: {idle}."
    yield TextTable(["Value", "Points"] * 3, rows, labels=0, align="rl" * 3, note=note, held=14)
    totals = np.arange(sum(item.points.max() for item in chart.items) + 1.0)
    yield TextTable(
        ["Total", "Risk"] * 4,
        _in_columns(_risks(chart, totals, model.threshold), 4),
        title="The risk for each total",
        note=f"* Flagged: at or above the threshold of {model.threshold * 100:g}%.",
        labels=0,
        align="rl" * 4,
    )
    yield Paragraph(_error_text(chart_error(model, chart, patients)))


def _title(model: RiskModel, place: int) -> str:
    predictor, unit = model.predictors[place], model.unit_of(place)
    title = predictor.title if unit in predictor.title else f"{predictor.title} ({unit})"
    return f"{title}. {predictor.caution}" if predictor.caution else title


def _choices(item: Item) -> list[tuple[str, str]]:
    if item.predictor.levels:
        names = list(item.predictor.levels)
    elif item.is_whole:
        names = [_span(low + 0.5, high - 0.5) for low, high in pairwise(item.edges)]
    else:
        names = [f"{low:zg} to <{high:zg}" for low, high in pairwise(item.edges)]
        names[-1] = names[-1].replace("<", "")
    pairs = zip(names, (f"+{each}" for each in item.points), strict=True)
    return [pair for pair in pairs if not is_withheld(pair[0])]


def _risks(chart: PointsChart, totals: Floats, threshold: float) -> list[tuple[str, str]]:
    texts = (risk_text(risk) + " *" * bool(risk >= threshold) for risk in chart.risk_of(totals))
    pairs = zip(texts, totals, strict=True)
    runs = [(text, [total for _, total in run]) for text, run in groupby(pairs, lambda p: p[0])]
    return [(_span(run[0], run[-1]), text) for text, run in runs]


def _span(low: float, high: float) -> str:
    return f"{low:zg}" if low == high else f"{low:zg} to {high:zg}"


def _in_columns(pairs: list[tuple[str, str]], count: int) -> list[list[Text]]:
    """To be read downwards."""
    depth = math.ceil(len(pairs) / count)
    pairs = pairs + [("", "")] * (depth * count - len(pairs))
    return [
        [cell for name, figure in pairs[row::depth] for cell in (name, Span(figure, "bold"))]
        for row in range(depth)
    ]


def _error_text(error: ChartError) -> str:
    whom = "rows of real patients that it can score"
    if error.is_made_up:
        whom = "made-up patients like the model's own"
    return (
        f"The chart is rougher than the model. On {error.rows:,} {whom}, its risk is off by "
        f"{error.mean * 100:.1f} percentage points on average, by at most {error.usual * 100:.1f} "
        f"for 95% of them, and by {error.largest * 100:.1f} at worst. It puts {error.crossed:.1%} "
        "on the other side of the threshold."
    )
