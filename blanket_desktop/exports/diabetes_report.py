"""The printable report, laid out after the TRIPOD+AI checklist. It shows no patient's row."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.encoding import coded_levels
from ..diabetes import wording
from ..diabetes.analysis import Analysis
from ..diabetes.charts import Chart, risk_charts
from ..diabetes.cohort.check import check_data
from ..diabetes.risk.model import HIGHEST_SHOWN, LOWEST_SHOWN, RiskModel
from ..diabetes.settings import RISK_MODELS
from .pages import render_page

# The side of a chart's plotting area, in SVG units.
_SIDE = 200


def diabetes_report_html(analysis: Analysis) -> str:
    cohort, model = analysis.cohort, analysis.model
    check = check_data(cohort, analysis.sample_size)
    clustered = cohort.clustered_predictors(analysis.settings.attributes)
    return render_page(
        "diabetes.html",
        analysis=analysis,
        cohort=cohort,
        set_aside=len(cohort.table) - len(cohort),
        settings=analysis.settings,
        model=model,
        model_name=RISK_MODELS[model.kind],
        check=check,
        words=wording,
        clustered=[cohort.predictors[place].label for place in np.flatnonzero(clustered)],
        charts=[_drawn(chart, model.threshold) for chart in risk_charts(analysis)],
        terms=_terms(model),
        thresholds=_thresholds(analysis),
        bands=(LOWEST_SHOWN, HIGHEST_SHOWN),
    )


def _terms(model: RiskModel) -> wording.TextTable:
    equation, rows = model.equation, []
    names = [
        name
        for each in model.predictors
        for name in [f"{each.label} = {level}" for level in coded_levels(each, baseline=True)]
        or [each.title]
    ]
    figures = {"Centre": equation.centre, "Scale": equation.scale, "a": equation.linear}
    if equation.quadratic.any():
        figures["b"] = equation.quadratic
    splines = {
        each.term: " ".join(
            f"{cubic:+.6g}·(z − {knot:g})₊³"
            for knot, cubic in zip(each.knots, each.cubic, strict=True)
        )
        for each in equation.splines
    }
    for column, name in enumerate(names):
        rows.append(
            [
                name,
                f"{equation.low[column]:g} to {equation.high[column]:g}",
                "ln(1 + value)" if equation.logged[column] else "value",
                *(f"{values[column]:z.5g}" for values in figures.values()),
                splines.get(column, ""),
            ]
        )
    return wording.TextTable(["Term", "Training range", "x", *figures, "Spline"], rows)


def _thresholds(analysis: Analysis) -> wording.TextTable:
    rows = []
    for threshold in sorted({0.1, 0.2, 0.3, 0.5, analysis.model.threshold}):
        result = analysis.risk_check.at(threshold)
        rates = result.sensitivity, result.specificity, result.precision
        chosen = " (chosen)" if threshold == analysis.model.threshold else ""
        flagged = f"{(result.tp + result.fp) / result.scored:.1%}"
        rows.append([f"{threshold * 100:g}%{chosen}", flagged, *map(wording.percent, rates)])
    return wording.TextTable(
        ["Threshold", "Flagged", "Sensitivity", "Specificity", "Precision"], rows
    )


def _drawn(chart: Chart, threshold: float) -> dict[str, Any]:
    """The chart with its points in SVG coordinates."""
    bottom, top = chart.y_range

    def places(x: Floats, y: Floats) -> list[list[float]]:
        points = np.column_stack([x, (top - y) / (top - bottom)]) * _SIDE
        return list(points.round(1).tolist())

    step = next(each for each in (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.5) if top / each < 6.5)
    ticks = np.arange(0, top + 1e-9, step)
    return {
        "chart": chart,
        "ticks": [
            (f"{tick:g}", y) for tick, (_, y) in zip(ticks, places(ticks, ticks), strict=True)
        ],
        "marker": chart.marker and places(*np.array(chart.marker(threshold))[:, None])[0],
        "lines": [
            {
                "curve": curve,
                "points": places(curve.x, curve.y),
                "whiskers": [places(curve.x, ends) for ends in curve.whiskers or ()],
            }
            for curve in chart.curves
        ],
    }
