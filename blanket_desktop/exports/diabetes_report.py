"""The printable report, laid out after the TRIPOD+AI checklist. It shows no patient's row."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..data.encoding import coded_levels
from ..diabetes import wording
from ..diabetes.analysis import Analysis
from ..diabetes.charts import flow_chart, risk_charts
from ..diabetes.cohort.check import DataCheck, check_data
from ..diabetes.risk.model import HIGHEST_SHOWN, LOWEST_SHOWN, RiskModel
from ..diabetes.settings import RISK_MODELS
from ..documents.blocks import (
    Block,
    Bullets,
    Document,
    Heading,
    Highlight,
    Highlights,
    Paragraph,
    Span,
    Text,
    TextTable,
    plain,
)
from ..documents.html import html_page
from ..messages import shown


def diabetes_report_html(analysis: Analysis) -> str:
    return html_page(diabetes_document(analysis))


def diabetes_document(analysis: Analysis) -> Document:
    cohort, check = analysis.cohort, check_data(analysis.cohort, analysis.sample_size)
    return Document(
        f"Predicting {cohort.outcome.event}: model development and internal validation",
        [
            *_summary(analysis, check),
            *_participants(analysis, check),
            *_methods(analysis),
            *_results(analysis),
            *_full_model(analysis.model),
            *_limits(),
            Heading("Results per fold"),
            *(
                replace(wording.fold_table(analysis, method), title=name)
                for method, name in wording.METHOD_NAMES.items()
            ),
        ],
        f"{cohort.table.source} · laid out after the TRIPOD+AI checklist",
    )


def _summary(analysis: Analysis, check: DataCheck) -> Iterator[Block]:
    model, headlines = analysis.model, wording.headlines(analysis)
    yield Highlights(
        [Highlight(one.figure, one.detail, one.title, one.is_success) for one in headlines]
    )
    yield Paragraph(wording.verdict(analysis))
    yield _led(
        "Risk model",
        f"({RISK_MODELS[model.kind]}, all patients): {wording.risk_summary(analysis.risk_check)}. "
        + wording.at_threshold(analysis.results["risk_model"], model.threshold),
    )
    yield from (Paragraph(str(text), "warning") for text in (model.origin, *check.warnings))


def _participants(analysis: Analysis, check: DataCheck) -> Iterator[Block]:
    cohort, outcome = analysis.cohort, analysis.cohort.outcome
    left = "All have an outcome."
    if aside := len(cohort.table) - len(cohort):
        left = f"Rows set aside for want of an outcome: {aside:,}, which leaves {len(cohort):,}."
    yield Heading("Participant flow")
    yield Paragraph(
        f"The table has {len(cohort.table):,} rows. {left} The outcome is “{outcome.column}”: "
        f"{cohort.class_sizes[1]:,} patients ({cohort.labels.mean():.1%}) have the value "
        f"“{outcome.values[1]}” and {cohort.class_sizes[0]:,} have “{outcome.values[0]}”. All are "
        "used for the risk model and the all-patient figures. The paper's protocol scores only "
        "those in the last row."
    )
    yield wording.flow_table(analysis)
    yield flow_chart(analysis)
    yield Heading("Baseline table and missing data")
    yield wording.baseline_table(check, outcome, cohort.class_sizes)
    cautions = [f"{each.label}: {each.caution}" for each in cohort.predictors if each.caution]
    yield Bullets([*cautions, *(each.text for each in check.findings if not each.private)])


def _methods(analysis: Analysis) -> Iterator[Block]:
    yield Heading("Methods")
    yield _led(
        "Validation.",
        f"Stratified {analysis.folds.max() + 1}-fold cross-validation (seed "
        f"{analysis.settings.seed}). Rows that share a patient ID stay in one fold, as do equal "
        "rows without one where chance cannot explain them. A category's values with fewer than "
        "five patients are never named. In the all-patient figures, scaling, imputation, filtering "
        "and fitting see only the training folds, and every patient is scored once. The paper's "
        "protocol filters the whole table first, then cross-validates among the rows that are "
        "left. The control repeats both with the outcomes in random order. Intervals are Wilson's "
        "for proportions and DeLong's for the AUC.",
    )
    yield _led(
        "The pipeline",
        "follows Teki, Sriharsha and Nandimandalam (2021, doi:10.18280/isi.260210), with the "
        "hardness measures of Smith and Martinez (2011, doi:10.1109/IJCNN.2011.6033571). Blanks "
        "take the median; zeros stay.",
    )
    yield Bullets(_pipeline_steps(analysis), numbered=True)
    kind = "Naive Bayes, rescaled by Platt's method"
    if analysis.model.kind == "logistic":
        kind = (
            "a logistic regression with tuned ridge penalties, and restricted cubic splines where "
            "the data supports them,"
        )
    yield _led(
        "The risk model",
        "learns from every patient, with no filter, no selection of predictors and no rebalancing "
        f"of the classes. It is {kind} on z-scores; right-skewed measurements are first replaced "
        "by ln(1 + value). Impossible zeros, and values in another unit or not plausible, count as "
        "missing. A multivariate normal, fitted by expectation-maximisation, describes the "
        "predictors: in training a missing value takes its expected value given the others, and in "
        "prediction the risk is averaged over what it could be.",
    )
    yield from map(Paragraph, wording.approximations(analysis))


def _pipeline_steps(analysis: Analysis) -> list[str]:
    settings, cohort = analysis.settings, analysis.cohort
    hardness = (
        "a row goes if it is likelier under the other class (CLD < 0) and either DN > "
        f"{settings.dn_above} (k = 1 to {settings.neighbours}), or DS ≤ {settings.ds_up_to} and "
        f"DCP < {settings.dcp_below} (pruning {settings.pruning})"
    )
    bayes = (
        "a row goes if Gaussian Naive Bayes gives the other class a probability over "
        f"{settings.bayes_certainty}"
    )
    minority = (
        f"a row goes if its outcome is shared by under {settings.minority_below:.0%} of its cluster"
    )
    if settings.near_duplicates:
        minority += (
            f", or if it lies within {settings.near_duplicates} standard deviations of an earlier "
            "row with its cluster and outcome"
        )
    is_adaptive = settings.window == "adaptive"
    radius = "an adaptive radius" if is_adaptive else f"a fixed radius ({settings.radius})"
    clustered = np.flatnonzero(cohort.clustered_predictors(settings.attributes))
    return [
        f"Hardness filter: {hardness if settings.hardness_filter else 'off'}.",
        f"Naive Bayes filter: {bayes if settings.bayes_filter else 'off'}.",
        f"Mean shift with {radius} and a {'flat' if settings.kernel == 'flat' else 'Gaussian'} "
        f"kernel, on the z-scores of: {', '.join(cohort.predictors[at].label for at in clustered)}."
        f" Clusters on the whole table: {analysis.filtering.clusters.max() + 1}.",
        f"Cluster filter: {minority if settings.cluster_filter else 'off'}.",
        "Gaussian Naive Bayes learns from the rows that are left.",
    ]


def _results(analysis: Analysis) -> Iterator[Block]:
    risk, threshold, cohort = analysis.risk_check, analysis.model.threshold, analysis.cohort
    yield Heading("Discrimination")
    yield _stacked(wording.results_table(analysis), wording.RESULTS_NOTE)
    yield Heading("Calibration and clinical usefulness")
    yield Paragraph(
        f"The risk model's calibration slope is {wording.decimal(risk.slope, 2)}, where 1 is ideal "
        "and less means that the risks are too extreme. Observed over expected cases is "
        f"{shown(risk.observed_over_expected)}. Its Brier score is {wording.decimal(risk.brier)}; "
        f"giving everyone the same risk would score {cohort.labels.var():.3f}."
    )
    yield from risk_charts(analysis.risk_check, analysis.model.threshold)
    yield Heading("Threshold")
    yield Paragraph(
        f"A risk of {threshold:.0%} or more is flagged. That treats one missed case as being as "
        f"bad as {(1 - threshold) / threshold:.1f} false alarms."
    )
    yield wording.confusion_table(analysis.results["risk_model"], cohort.outcome)
    yield _thresholds(analysis)
    if analysis.comparison:
        yield Heading("Other methods on the same folds")
        yield _stacked(wording.comparison_table(analysis), wording.COMPARISON_NOTE)


def _full_model(model: RiskModel) -> Iterator[Block]:
    is_curved = bool(model.equation.quadratic.any())
    total = "(a·z + b·z²)" if is_curved else "(a·z + spline)"
    yield Heading("The full model")
    yield Paragraph(
        (
            "For each term, z = (x − centre) / scale; a category's term has the value 1 or 0. Then "
            f"log odds = {model.equation.intercept:.5g} + Σ {total}, and risk = 1 / (1 + e",
            Span("−log odds", "raised"),
            "). ",
            "Beyond the training range, z² stays as it is at the edge. " * is_curved,
            "The ranges are rounded, so that they give no single patient's value.",
        )
    )
    yield replace(
        _terms(model),
        note="These numbers are rounded. Blanket Desktop can export the risk model as a file that "
        "has them in full, with the mean and covariance that stand in for blanks, and no patient "
        "rows.",
    )


def _limits() -> Iterator[Block]:
    yield Heading("Limits")
    yield Bullets(
        [
            "This is internal validation on one table. Test the model on patients from elsewhere "
            "before relying on it, and in each group that it would serve.",
            "The paper's protocol is given for comparison with the paper. It does not estimate "
            "accuracy on new patients.",
            "The risk for a plausible value beyond the training range is extrapolated, as in "
            "cross-validation, and marked so. When the outcome is diabetes, a glucose or HbA1c in "
            "the diagnostic range flags a new patient whatever the risk; the figures here are the "
            f"model's alone. Risks under {LOWEST_SHOWN:.0%} or over {HIGHEST_SHOWN:.0%} are shown "
            "as a band, since few patients support them.",
            "The treatment of blanks assumes that being unmeasured says nothing about a patient "
            "beyond the other predictors.",
            "Intervals cover the sampling of patients, not other choices of folds. Settings or a "
            "threshold picked after seeing these results make them optimistic.",
            "For the authors to add: setting, dates and eligibility; how the outcome and "
            "predictors were assessed; ethical approval, funding, registration and patient "
            "involvement.",
        ]
    )


def _led(lead: str, text: str) -> Paragraph:
    return Paragraph((Span(lead, "bold"), f" {text}"))


def _stacked(table: TextTable, note: str) -> TextTable:
    """With each interval under its estimate, so that a wide table fits a page."""

    def stacked(cell: Text) -> Text:
        value, _, rest = plain(cell).partition(" (")
        return (value, Span(f"\n({rest}", "faint")) if rest else cell

    return replace(
        table, rows=[[name, *map(stacked, cells)] for name, *cells in table.rows], note=note
    )


def _terms(model: RiskModel) -> TextTable:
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
        each.term: "\n".join(
            f"{cubic:+.6g}·(z{-knot:+zg})₊³".replace("-", "−")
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
    header = ["Term", "Training range", "x", *figures, "Spline"]
    return TextTable(header, rows, align="l" + "r" * (len(header) - 2) + "l")


def _thresholds(analysis: Analysis) -> TextTable:
    rows = []
    for threshold in sorted({0.1, 0.2, 0.3, 0.5, analysis.model.threshold}):
        result = analysis.risk_check.at(threshold)
        rates = result.sensitivity, result.specificity, result.precision
        chosen = " (chosen)" if threshold == analysis.model.threshold else ""
        flagged = f"{(result.tp + result.fp) / result.scored:.1%}"
        rows.append([f"{threshold * 100:g}%{chosen}", flagged, *map(wording.percent, rates)])
    return TextTable(["Threshold", "Flagged", "Sensitivity", "Specificity", "Precision"], rows)
