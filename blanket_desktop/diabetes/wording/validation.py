"""Sentences and tables on how well a risk model does, in its own patients or in others."""

from ...documents.blocks import TextTable
from ...numerics.intervals import Estimate
from ..cohort.outcome import Outcome
from ..performance import Performance
from ..risk.calibration import CASES_TO_VALIDATE, FEWEST_CASES, Comparison, RiskCheck
from ..risk.model import RiskModel
from ..risk.scoring import Scoring
from .figures import UNDEFINED, decimal, percent

SUBGROUP_NOTE = f"A group with under {FEWEST_CASES} patients of either outcome has no figures."


def risk_summary(check: RiskCheck) -> str:
    return (
        f"AUC {decimal(check.auc)}, Brier score {decimal(check.brier)}, "
        f"calibration slope {decimal(check.slope, 2)}"
    )


def at_threshold(result: Performance, threshold: float) -> str:
    return (
        f"At a threshold of {threshold * 100:g}% it finds {result.tp:,} of {result.positives:,} "
        f"cases and misses {result.fn:,}: sensitivity {percent(result.sensitivity)}, "
        f"specificity {percent(result.specificity)}, precision {percent(result.precision)}."
    )


def confusion_table(result: Performance, outcome: Outcome) -> TextTable:
    negative, positive = outcome.names
    return TextTable(
        ["", "Flagged", "Not flagged"],
        [
            [positive, f"{result.tp:,} found", f"{result.fn:,} missed"],
            [negative, f"{result.fp:,} false alarms", f"{result.tn:,} cleared"],
        ],
    )


def calibration_verdict(check: RiskCheck) -> str:
    figures = (
        f"observed over expected cases {decimal(check.observed_ratio, 2)}, calibration slope "
        f"{decimal(check.slope, 2)}, intercept {decimal(check.intercept, 2)}"
    )
    if check.faults:
        faults = " and ".join(check.faults)
        return f"The model is miscalibrated, as its risks are {faults}: {figures}."
    if check.rarer < CASES_TO_VALIDATE:
        few = f"With under {CASES_TO_VALIDATE} patients of one outcome"
        return f"{few}, its calibration is uncertain: {figures}."
    return f"There is no clear sign of miscalibration: {figures}."


def rival_name(comparison: Comparison) -> str:
    name = comparison.rival.name
    return {
        "single": f"{name} alone, the best single predictor",
        "smaller": f"the smaller model of {name}",
    }.get(comparison.rival.kind, f"the existing score {name}")


def comparison_verdict(comparison: Comparison, threshold: float) -> str:
    if (gain := comparison.auc_gain) is None:
        return f"Too few patients have {comparison.rival.name} to compare the model with it."
    how = "better than" if gain.low > 0 else "worse than" if gain.high < 0 else ""
    benefit = comparison.benefit_gain(threshold)
    per_1000 = Estimate(*(1000 * each for each in benefit))
    return (
        f"The model ranks patients {how or 'not clearly better than'} {rival_name(comparison)}: "
        f"AUC {decimal(comparison.ours.auc, interval=False)} against "
        f"{decimal(comparison.auc, interval=False)}, a difference of {decimal(gain)}. At a "
        f"threshold of {threshold * 100:g}%, the difference in net benefit is "
        f"{decimal(per_1000, 1)} cases per 1,000."
    )


def verdicts(check: RiskCheck, threshold: float) -> list[str]:
    """All that there is to say of a validation, beyond its `risk_summary`."""
    return [
        calibration_verdict(check),
        at_threshold(check.at(threshold), threshold),
        *(comparison_verdict(each, threshold) for each in check.comparisons),
    ]


def subgroup_table(check: RiskCheck, threshold: float) -> TextTable:
    header = ["Subgroup", "Size", "Cases", "AUC", "Observed / expected", "Calibration slope"]
    rows = []
    for group in check.subgroups:
        figures = [UNDEFINED] * 6
        if own := group.check:
            result = own.at(threshold)
            figures = [f"{result.positives:,}", decimal(own.auc), decimal(own.observed_ratio, 2)]
            figures += (
                decimal(own.slope, 2),
                *map(percent, (result.sensitivity, result.specificity)),
            )
        rows.append([f"{group.column}: {group.level}", f"{group.rows:,}", *figures])
    return TextTable([*header, "Sensitivity", "Specificity"], rows)


def overlap_verdict(scoring: Scoring) -> str:
    if (overlap := scoring.overlap) is None:
        return "This holds only if the model did not learn from these patients; it cannot tell."
    if not overlap.is_found:
        return (
            "There is no sign that the model learnt from these patients "
            f"(at most {max(overlap.share.high, 0.01):.0%} of the rows)."
        )
    auc, share = scoring.model.validation["auc"], overlap.share
    found = "These are the patients that the model learnt from, so they cannot test it."
    if share.high < 0.95:
        found = (
            f"The model learnt from about {share.value:.0%} of these rows ({share.low:.0%} to "
            f"{share.high:.0%}), so they cannot test it. Take its own patients out of the file."
        )
    return found + ("" if auc is None else f" Its cross-validated AUC is {auc:.3f}.")


def scoring_summary(scoring: Scoring) -> list[str]:
    model, check = scoring.model, scoring.validation
    lines = [
        f"{scoring.scored:,} of {len(scoring.table):,} rows have a risk; {scoring.flagged:,} are "
        f"flagged, with a threshold of {model.threshold * 100:g}%."
    ]
    if diagnostic := int((scoring.risks.diagnostic != "").sum()):
        lines.append(f"Rows in the diagnostic range, flagged whatever their risk: {diagnostic:,}.")
    if scoring.is_training:
        lines.append(overlap_verdict(scoring))
    if check is not None:
        lines += [
            f"External validation on {check.size_text} with a risk and an outcome: "
            f"{risk_summary(check)}. {overlap_verdict(scoring)}",
            *verdicts(check, model.threshold),
        ]
    return lines


def update_summary(model: RiskModel) -> str:
    update = model.updates[-1]
    return (
        f"Recalibrated on {update.patients:,} patients: the log odds are now {update.shift:.3f} + "
        f"{update.factor:.3f} × the old. It takes other patients to test the new model."
    )
