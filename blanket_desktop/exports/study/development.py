"""The report on a model's development and internal validation. It shows no patient's row."""

from collections.abc import Iterator
from dataclasses import replace

from ...diabetes import wording
from ...diabetes.analysis import Analysis
from ...diabetes.cohort.check import DataCheck, check_data
from ...diabetes.cohort.pooling import FEWEST_PATIENTS
from ...diabetes.cohort.sample_size import SampleSize
from ...diabetes.risk.effects import effects
from ...diabetes.settings import RISK_MODELS
from ...documents.blocks import Block, Bullets, Document, Heading, Paragraph, TextTable
from ...documents.html import html_page
from ...messages import counted
from . import sections
from .metrics import shareable_columns
from .pipeline import pipeline_section
from .sections import led
from .tripod import checklist

_SHAPES = {
    "levels": "as categories",
    "straight": "as a straight line",
    "logarithm": "as ln(1 + value)",
    "curve": "as a curve",
}
_CRITERIA = {
    "shrinkage": "Little overfitting: a shrinkage of 0.9 or more",
    "optimism": "Little optimism: at most 0.05 in Nagelkerke's R²",
    "overall_risk": "The overall risk to within 0.05",
}


def diabetes_report_html(analysis: Analysis) -> str:
    return html_page(diabetes_document(analysis))


def diabetes_document(analysis: Analysis) -> Document:
    cohort, model, risks = analysis.cohort, analysis.model, analysis.risk_check
    check, study = check_data(cohort, analysis.sample_size), cohort.roles.study
    has_subgroups = bool(risks.subgroups or analysis.validation.by_site)
    return Document(
        f"Predicting {cohort.outcome.event}: model development and internal validation",
        [
            *_summary(analysis, check),
            *sections.study(study, cohort.table.source, f"A case has {cohort.outcome.definition}."),
            *_participants(analysis, check),
            *_predictors(analysis),
            *_sample_size(check.sample_size),
            *_methods(analysis),
            *sections.effects(model),
            *sections.performance(risks, model, "Cross-validated"),
            *_subgroups(analysis),
            *sections.full_model(model),
            *_limits(analysis),
            *checklist(study, is_external=False, has_subgroups=has_subgroups),
            *pipeline_section(analysis),
        ],
    )


def _summary(analysis: Analysis, check: DataCheck) -> Iterator[Block]:
    cohort, model = analysis.cohort, analysis.model
    yield Heading("Summary")
    yield Paragraph(
        f"A risk model ({RISK_MODELS[model.kind]}) with "
        f"{counted(len(model.predictors), 'predictor')} was developed on {cohort.size_text}, with "
        f"{counted(cohort.class_sizes[1], 'case')} "
        f"({cohort.labels.mean():.1%}). These figures are cross-validated."
    )
    yield from sections.findings(analysis.risk_check, model.threshold)
    cautions = (text for text in check.warnings if text not in model.warnings)
    yield from (Paragraph(text, "warning") for text in (model.origin, *cautions))


def _participants(analysis: Analysis, check: DataCheck) -> Iterator[Block]:
    cohort, outcome = analysis.cohort, analysis.cohort.outcome
    flow = {
        "Rows in the table": len(cohort.table),
        "Set aside for want of an outcome": len(cohort.table) - len(cohort),
        f"{cohort.noun.capitalize()} used to develop and to cross-validate": len(cohort),
        "Of those, with the outcome": cohort.class_sizes[1],
        "Of those, without it": cohort.class_sizes[0],
    }
    if cohort.patients < len(cohort):
        flow["Distinct patients"] = cohort.patients
    yield Heading("Participants")
    yield sections.flow_table(flow)
    baseline = wording.baseline_table(check, outcome, cohort.class_sizes)
    yield replace(baseline, title="Baseline table and missing data")
    cautions = [f"{each.label}: {each.caution}" for each in cohort.predictors if each.caution]
    notices = (each.text for each in check.findings if not each.private)
    if notes := [*cautions, *(text for text in notices if text != check.sample_size.text)]:
        yield Bullets(notes)


def _predictors(analysis: Analysis) -> Iterator[Block]:
    cohort, found = analysis.cohort, effects(analysis.model)
    yield Heading("Predictors")
    yield Paragraph("None was chosen or dropped by a test of significance. The model takes them:")
    yield Bullets(
        [
            f"{words}: {', '.join(labels)}"
            for shape, words in _SHAPES.items()
            if (labels := [each.predictor.label for each in found if each.shape == shape])
        ]
    )
    nameable = {each["name"] for each in shareable_columns(cohort)}
    reasons: dict[str, list[str]] = {}
    for name, why in cohort.roles.left_out.items():
        if name in nameable:
            reasons.setdefault(why, []).append(name)
    if cohort.roles.key:
        reasons["the patient's ID"] = [cohort.roles.key]
    if reasons:
        rows = [[", ".join(names), why] for why, names in reasons.items()]
        yield TextTable(["Left out", "Why"], rows, align="ll")


def _sample_size(size: SampleSize) -> Iterator[Block]:
    yield Heading("Sample size")
    yield Paragraph(size.text)
    yield TextTable(
        ["Criterion", "Patients needed", "Met"],
        [
            [_CRITERIA[name], f"{needed:,}", "yes" if size.patients >= needed else "no"]
            for name, needed in size.criteria.items()
        ],
        note="Riley and others, Statistics in Medicine 2019 (doi:10.1002/sim.7992).",
    )


def _methods(analysis: Analysis) -> Iterator[Block]:
    kind = "Naive Bayes on z-scores, rescaled by Platt's method."
    if analysis.model.kind == "logistic":
        kind = (
            "Logistic regression on z-scores. Each predictor has a ridge penalty, tuned by "
            "marginal likelihood, and a number gets a restricted cubic spline where the data "
            "clearly supports one."
        )
    yield Heading("Methods")
    yield led(
        "Model.",
        f"{kind} A right-skewed measurement is first replaced by ln(1 + value). A category's "
        f"values with fewer than {FEWEST_PATIENTS} patients are pooled, and never named. The "
        "classes are not rebalanced.",
    )
    yield led(
        "Missing data.",
        f"No row is dropped for a blank. {sections.BLANKS} In training, a blank takes its expected "
        "value, as does a value in another unit or not plausible.",
    )
    yield led(
        "Validation.",
        f"Stratified {analysis.folds.max() + 1}-fold cross-validation (seed "
        f"{analysis.settings.seed}), so test and training data have one source. Every step, with "
        "the tuning and the choice of curves, is repeated within each fold. One patient's rows "
        "share a fold. The final model learns from all rows.",
    )
    yield from sections.measures()


def _subgroups(analysis: Analysis) -> Iterator[Block]:
    threshold, by_site = analysis.model.threshold, analysis.validation.by_site
    yield Heading("Subgroups")
    if analysis.risk_check.subgroups or not by_site:
        yield from sections.subgroups(analysis.risk_check, threshold)
    if by_site:
        yield Heading("Leaving each site out", 2)
        yield Paragraph("Each site's risks come from a model that learnt from the other sites.")
        yield sections.figures_table(
            {"Cross-validated": analysis.risk_check, "Each site left out": by_site}
        )
        yield from sections.subgroups(by_site, threshold)


def _limits(analysis: Analysis) -> Iterator[Block]:
    yield Heading("Limits")
    yield Bullets(
        [
            "This is internal validation on one table. Test the model on patients from elsewhere "
            "before relying on it, and in each group that it would serve.",
            "Intervals cover the sampling of patients, not other choices of folds or curves. "
            "Settings or a threshold picked after seeing these results make them optimistic.",
            *sections.limits_of_use(analysis.model),
        ]
    )
