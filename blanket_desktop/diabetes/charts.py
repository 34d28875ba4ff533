"""The curves of an analysis as plain data, which the window and the report each draw."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .analysis import Analysis
from .performance import roc_curve
from .risk.calibration import RiskCheck
from .wording import decimal


@dataclass(frozen=True, eq=False)
class Curve:
    """`colour` is a place in the drawer's palette, or None for a dashed reference line."""

    name: str
    x: Floats
    y: Floats
    colour: int | None = None
    whiskers: tuple[Floats, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """Both axes are shares. `marker` says where a threshold lies on the risk model's curve."""

    title: str
    caption: str
    x_label: str
    y_label: str
    curves: list[Curve]
    y_range: tuple[float, float] = (0, 1)
    marker: Callable[[float], tuple[float, float]] | None = None
    legend_low: bool = False


_DIAGONAL = np.array([0.0, 1.0])


def risk_charts(analysis: Analysis) -> list[Chart]:
    return [_roc(analysis), _calibration(analysis.risk_check), _decision(analysis.risk_check)]


def _roc(analysis: Analysis) -> Chart:
    curves = [Curve("", _DIAGONAL, _DIAGONAL)]
    names = {"risk_model": "Risk model", "pipeline": "Pipeline", "naive_bayes": "Naive Bayes"}
    for colour, (method, name) in enumerate(names.items()):
        area = decimal(analysis.results[method].auc, 2, interval=False)
        curves.append(Curve(f"{name} {area}", *roc_curve(analysis.predictions[method]), colour))

    def marker(threshold: float) -> tuple[float, float]:
        result = analysis.risk_check.at(threshold)
        return result.fp / result.negatives, result.tp / result.positives

    return Chart(
        "ROC curve",
        "All patients, with each AUC. Nearer the top left is better; the dot is the threshold.",
        "False alarms (1 − specificity)",
        "Cases found (sensitivity)",
        curves,
        marker=marker,
        legend_low=True,
    )


def _calibration(check: RiskCheck) -> Chart:
    predicted, observed, low, high = check.bins.T
    return Chart(
        "Calibration",
        "Patients grouped by risk, with 95% intervals. On the dashed line, the risks come true.",
        "Predicted risk",
        "Observed share",
        [Curve("", _DIAGONAL, _DIAGONAL), Curve("", predicted, observed, 0, (low, high))],
    )


def _decision(check: RiskCheck) -> Chart:
    thresholds, model, everyone = check.net_benefit
    top = 1.4 * float(check.labels.mean())
    return Chart(
        "Decision curve",
        "The model helps at thresholds where its curve lies above both of the others.",
        "Threshold",
        "Net benefit",
        [
            Curve("Flag nobody", _DIAGONAL, np.zeros(2)),
            Curve("Flag everyone", thresholds, everyone, 6),
            Curve("Risk model", thresholds, model, 0),
        ],
        (-0.1 * top, top),
        lambda threshold: (threshold, float(np.interp(threshold, thresholds, model))),
    )
