"""The figures of an analysis, which the window and the report both show."""

from collections.abc import Mapping

import numpy as np

from ..figures.figure import HIDDEN, Axis, Figure
from ..figures.marks import Bars, Histogram, Line, Mark, Points, Rule
from ..figures.palette import CLASSES, GREY, INK, SERIES
from .analysis import Analysis
from .cohort.check import Summary
from .performance import roc_curve
from .risk.calibration import RiskCheck
from .wording import decimal, flow_table

_WHOLE = (0.0, 1.0)


def risk_charts(analysis: Analysis) -> list[Figure]:
    check = analysis.risk_check
    return [_roc(analysis), _calibration(check), _decision(check, analysis.model.threshold)]


def _roc(analysis: Analysis) -> Figure:
    marks: list[Mark] = [Line(_WHOLE, _WHOLE, GREY, dashed=True)]
    names = {"risk_model": "Risk model", "pipeline": "Pipeline", "naive_bayes": "Naive Bayes"}
    for colour, (method, name) in zip(SERIES, names.items(), strict=False):
        area = decimal(analysis.results[method].auc, 2, interval=False)
        marks.append(Line(*roc_curve(analysis.predictions[method]), colour, name=f"{name} {area}"))
    result = analysis.risk_check.at(analysis.model.threshold)
    return Figure(
        "ROC curve",
        [*marks, Points([result.fp / result.negatives], [result.tp / result.positives], INK)],
        Axis("False alarms (1 − specificity)", "percent", _WHOLE),
        Axis("Cases found (sensitivity)", "percent", _WHOLE),
        caption="All patients, with each AUC. Nearer the top left is better; the dot is the "
        "threshold.",
        square=True,
    )


def _calibration(check: RiskCheck) -> Figure:
    predicted, observed, low, high = check.bins.T
    notes = [f"Predicted {own:.1%}, observed {true:.1%}" for own, true, *_ in check.bins]
    return Figure(
        "Calibration",
        [
            Line(_WHOLE, _WHOLE, GREY, dashed=True, name="Ideal"),
            Line(predicted, observed, name="Risk model"),
            Points(predicted, observed, y_whiskers=(low, high), size=0.5, notes=notes),
        ],
        Axis("Predicted risk", "percent", _WHOLE),
        Axis("Observed share", "percent", _WHOLE),
        caption="Patients grouped by risk, with 95% intervals. On the dashed line, the risks come "
        "true.",
        square=True,
    )


def _decision(check: RiskCheck, threshold: float) -> Figure:
    thresholds, model, everyone = check.net_benefit
    top = 1.2 * float(check.labels.mean())
    return Figure(
        "Decision curve",
        [
            Line(_WHOLE, (0, 0), GREY, dashed=True, name="Flag nobody"),
            Line(thresholds, everyone, GREY, name="Flag everyone"),
            Line(thresholds, model, name="Risk model"),
            Points([threshold], np.interp([threshold], thresholds, model), INK),
        ],
        Axis("Threshold", "percent", _WHOLE),
        Axis("Net benefit", range=(-0.1 * top, top)),
        caption="The model helps at thresholds where its curve lies above both of the others.",
        square=True,
    )


def flow_chart(analysis: Analysis) -> Figure:
    survivors = analysis.filtering.survivors(analysis.cohort.labels)
    bars = []
    for sizes, colour, name in zip(
        survivors.T, CLASSES, analysis.cohort.outcome.names, strict=True
    ):
        texts = [f"{size:,}" for size in sizes]
        notes = [f"{name}: {text}" for text in texts]
        bars.append(Bars(sizes, colour, name=name, stacked=True, texts=texts, notes=notes))
    stages = [f"{stage}: {left}" for stage, left, *_ in flow_table(analysis).rows]
    return Figure("Patients left after each filter", bars, Axis(kind="count"), Axis(names=stages))


def balance_chart(sizes: tuple[int, int], classes: tuple[str, str]) -> Figure:
    bars = Bars(sizes, CLASSES, texts=[f"{size:,}" for size in sizes])
    return Figure("Class balance", [bars], HIDDEN, Axis(names=classes))


def spread_chart(summary: Summary, classes: tuple[str, str]) -> Figure:
    """Each class as shares of itself, so that a rare class can still be seen."""
    shares = summary.counts / np.maximum(summary.counts.sum(axis=1, keepdims=True), 1)
    levels, edges = summary.predictor.levels, summary.edges
    marks = [
        Bars(own, colour, name=name) if levels else Histogram(edges, own, colour, name=name)
        for own, colour, name in zip(shares, CLASSES, classes, strict=True)
    ]
    return Figure(
        summary.predictor.title, marks, Axis(names=levels), Axis("Share of its class", "percent")
    )


def push_chart(factors: Mapping[str, float]) -> Figure:
    """What each input does to a patient's odds: to the right raises them."""
    texts = [
        "no change" if abs(by - 1) < 0.05 else f"up ×{by:.1f}" if by > 1 else f"down ÷{1 / by:.1f}"
        for by in factors.values()
    ]
    pushes = np.log(list(factors.values()))
    reach = float(np.abs(pushes).max(initial=1))
    return Figure(
        "What moves the odds",
        [
            Bars(pushes, [CLASSES[int(push > 0)] for push in pushes], texts=texts),
            Rule(0, dashed=False),
        ],
        Axis(kind="hidden", range=(-reach, reach)),
        Axis(names=list(factors)),
    )
