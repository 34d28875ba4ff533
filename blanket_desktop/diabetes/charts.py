"""The figures of a model and its validation, which the window and the reports all show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..figures.figure import HIDDEN, Axis, Figure
from ..figures.marks import Bars, Histogram, Line, Mark, Points, Rule
from ..figures.palette import BLUE, CLASSES, GREY, INK, SERIES
from ..numerics.intervals import Estimate
from .analysis import Analysis
from .cohort.check import Summary
from .folds import Predictions
from .performance import roc_curve
from .risk.calibration import RiskCheck
from .risk.effects import Effect, effects
from .risk.model import RiskModel
from .wording import SUBGROUP_NOTE, decimal, flow_table, odds_ratio

_WHOLE = (0.0, 1.0)
_FARTHEST_RATIO = 100
_DIAGONAL = Line(_WHOLE, _WHOLE, GREY, dashed=True)
_ROC_AXES = (
    Axis("False alarms (1 − specificity)", "percent", _WHOLE),
    Axis("Cases found (sensitivity)", "percent", _WHOLE),
)


def risk_charts(check: RiskCheck, threshold: float) -> list[Figure]:
    return [roc_chart(check, threshold), calibration_chart(check), decision_chart(check, threshold)]


def roc_chart(check: RiskCheck, threshold: float) -> Figure:
    curves = [("The model", check.auc, check.labels, check.risks)]
    for each in check.comparisons:
        scores = each.rival.scores[~np.isnan(each.rival.risks)]
        curves.append((each.rival.short_name, each.auc, each.ours.labels, scores))
    lines = [
        _roc_line(name, area, Predictions(labels, scores, np.zeros(len(labels), np.intp)), colour)
        for (name, area, labels, scores), colour in zip(curves, SERIES, strict=False)
    ]
    result = check.at(threshold)
    false, true = result.fp / max(result.negatives, 1), result.tp / max(result.positives, 1)
    return Figure(
        "ROC curve",
        [_DIAGONAL, *lines, Points([false], [true], INK)],
        *_ROC_AXES,
        caption="Nearer the top left is better. The dot is the model at its threshold of "
        f"{threshold * 100:g}%.",
        square=True,
    )


def pipeline_roc_chart(analysis: Analysis) -> Figure:
    names = {"risk_model": "Risk model", "pipeline": "Pipeline", "naive_bayes": "Naive Bayes"}
    lines = [
        _roc_line(name, analysis.results[method].auc, analysis.predictions[method], colour)
        for (method, name), colour in zip(names.items(), SERIES, strict=False)
    ]
    return Figure(
        "ROC curves of the pipeline and the risk model",
        [_DIAGONAL, *lines],
        *_ROC_AXES,
        caption=f"All {analysis.cohort.noun}. Nearer the top left is better.",
        square=True,
    )


def _roc_line(name: str, area: Estimate | None, predictions: Predictions, colour: str) -> Line:
    label = f"{name}, AUC {decimal(area, 2, interval=False)}"
    return Line(*roc_curve(predictions), colour, name=label)


def calibration_chart(check: RiskCheck) -> Figure:
    """On log axes if most risks would otherwise crowd into a corner, as a rare outcome's do."""
    notes = [f"Predicted {own:.1%}, observed {true:.1%}" for own, true, *_ in check.bins]
    edges, counts = check.histogram
    top = min(1.0, max(float(edges[-1]), 1.05 * float(check.bins[:, 3].max())))
    bins, smooth, scale = check.bins, check.smooth, ""
    axis = Axis(kind="percent", range=(0, top))
    if np.median(check.risks) < top / 25:
        floor = min(max(float(bins[0, 0]) / 1.5, 1e-4), top / 50)
        edges = np.geomspace(floor, top, 31)
        counts = np.histogram(check.risks.clip(edges[0], edges[-1]), edges)[0]
        bins, smooth, edges = 100 * np.maximum(bins, floor), 100 * smooth, 100 * edges
        axis, scale = Axis(kind="log", range=(edges[0], edges[-1])), ", % (log)"
    predicted, observed, low, high = bins.T
    ends = edges[0], 100 if scale else 1
    marks: list[Mark] = [Line(ends, ends, GREY, dashed=True, name="Ideal")]
    if len(smooth):
        risks, curve, *band = smooth.T
        marks.append(Line(risks, curve, name="Smooth curve", band=(band[0], band[1])))
    groups = Points(
        predicted, observed, INK, name="Groups", y_whiskers=(low, high), size=0.45, notes=notes
    )
    return Figure(
        "Calibration",
        [*marks, groups, Histogram(edges, counts, GREY, strip=True)],
        replace(axis, label=f"Predicted risk{scale}"),
        replace(axis, label=f"Observed{scale or ' share'}"),
        caption="Risks come true on the dashed line. Dots are equal groups"
        + " (on the floor if they have no case)" * bool(scale)
        + f", with 95% intervals. The histogram's tallest bar is {counts.max():,} risks.",
        square=True,
    )


def decision_chart(check: RiskCheck, threshold: float) -> Figure:
    thresholds, model, everyone = check.net_benefit
    marks: list[Mark] = [
        Line(_WHOLE, (0, 0), GREY, dashed=True, name="Flag nobody"),
        Line(thresholds, 1000 * everyone, GREY, name="Flag everyone"),
        Line(thresholds, 1000 * model, name="The model"),
    ]
    left_out = []
    for each, colour in zip(check.comparisons, SERIES[1:], strict=False):
        # A curve of other patients has another ceiling, and would win or lose by that alone.
        if len(each.theirs.labels) < len(check.labels):
            left_out.append(f" {each.rival.name} has blanks, so it is not drawn.")
        else:
            benefit = 1000 * each.theirs.net_benefit[1]
            marks.append(Line(thresholds, benefit, colour, name=each.rival.short_name))
    top = 1100 * max(float(check.labels.mean()), 1e-4)
    reach = min(float(np.quantile(check.risks, 0.99)), 10 * threshold, 0.8)
    reach = min(max(reach, 2 * threshold), 1)
    return Figure(
        "Decision curve",
        [*marks, Points([threshold], [1000 * check.benefits(threshold).mean()], INK)],
        Axis("Threshold", "percent", (0, reach)),
        Axis("Net benefit, cases per 1,000", range=(-0.15 * top, top)),
        caption="The model helps at thresholds where its curve is the highest. The dot is its own "
        "threshold." + "".join(left_out),
        square=True,
    )


def subgroup_charts(check: RiskCheck) -> list[Figure]:
    """Forest plots of ranking and of calibration; none if no subgroup has figures."""
    if not any(group.check for group in check.subgroups):
        return []
    names = ["All", *(f"{group.column}: {group.level}" for group in check.subgroups)]
    checks = [check, *(group.check for group in check.subgroups)]
    note = f" Lines are 95% intervals. {SUBGROUP_NOTE}"
    areas = _forest([each.auc if each else None for each in checks], 3)
    ratios = _forest([each.observed_ratio if each else None for each in checks], 2)
    return [
        Figure(
            "AUC by subgroup",
            [Rule(check.auc.value if check.auc else 0.5), areas],
            Axis("AUC"),
            Axis(names=names),
            caption="The dashed line is the AUC of all." + note,
        ),
        Figure(
            "Calibration by subgroup",
            [Rule(1), ratios],
            Axis("Observed over expected cases", "log"),
            Axis(names=names),
            caption="To the right of the dashed line, the risks are too low." + note,
        ),
    ]


def _forest(estimates: Sequence[Estimate | None], places: int) -> Points:
    value, low, high = np.array([each or (np.nan,) * 3 for each in estimates]).T
    notes = [decimal(each, places) for each in estimates]
    return Points(value, np.arange(len(value)), BLUE, x_whiskers=(low, high), size=0.6, notes=notes)


def odds_ratio_chart(model: RiskModel) -> Figure:
    ratios = [
        (f"{effect.predictor.label}, {contrast}", ratio)
        for effect in effects(model)
        for contrast, ratio in effect.odds_ratios.items()
    ]
    # One that all but decides the outcome must not squeeze the others together.
    edge = 1 / _FARTHEST_RATIO, _FARTHEST_RATIO
    drawn = [Estimate(*np.clip(ratio, *edge).tolist()) for _, ratio in ratios]
    is_cut = any(not edge[0] <= end <= edge[1] for _, ratio in ratios for end in ratio if end > 0)
    notes = [odds_ratio(ratio) for _, ratio in ratios]
    return Figure(
        "Odds ratios",
        [Rule(1), replace(_forest(drawn, 2), notes=notes)],
        Axis("Odds ratio", "log"),
        Axis(names=[name for name, _ in ratios]),
        caption="With 95% intervals. To the right of the dashed line, the risk is higher."
        + f" Nothing is drawn further out than {_FARTHEST_RATIO} times." * is_cut,
    )


def _curve_chart(effect: Effect) -> Figure:
    predictor, (ratio, low, high) = effect.predictor, effect.curve.T
    # A weak predictor must look flat, and a wild band must not flatten a strong one.
    span = np.clip(ratio.min() / 1.5, 1e-4, 0.4), np.clip(ratio.max() * 1.5, 2.5, 1e4)
    return Figure(
        predictor.label,
        [
            Rule(y=1),
            Line(effect.values, ratio, band=(low, high)),
            Points([effect.reference], [1], INK, size=0.45),
        ],
        Axis(predictor.unit),
        Axis("Odds ratio", "log", span),
    )


def curves_chart(model: RiskModel) -> Figure | None:
    """A panel for each number; None if every predictor is a category."""
    panels = [_curve_chart(each) for each in effects(model) if not each.predictor.levels]
    caption = (
        "The odds against those at the dot, the other predictors being equal, with 95% bands. "
        "Each panel has its own scale."
    )
    return Figure("Each predictor's curve", panels=panels, caption=caption) if panels else None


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
    return Figure(
        f"{analysis.cohort.noun.capitalize()} left after each filter",
        bars,
        Axis(kind="count"),
        Axis(names=stages),
    )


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
        summary.predictor.title,
        marks,
        Axis(names=levels),
        Axis("Share of its class", "percent"),
        caption="Each class adds up to 100%, so the heights do not compare the classes' sizes.",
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
