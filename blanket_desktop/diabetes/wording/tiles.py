"""A validation's verdicts in a few words."""

from ..cohort.sample_size import SampleSize
from ..risk.calibration import CASES_TO_VALIDATE, Comparison, RiskCheck
from ..risk.model import RiskModel
from .figures import Headline, decimal
from .validation import rival_name


def risk_headlines(check: RiskCheck, model: RiskModel, size: SampleSize | None) -> list[Headline]:
    """An external validation has no `size`, which is that needed to develop a model."""
    third = _against(check.comparisons[0]) if check.comparisons else None
    if size is None:
        third = third or _in_development(check, model)
    last = _enough_to_develop(size) if size else _enough_to_test(check)
    return [_ranking(check), _calibration(check), *filter(None, [third]), last]


def _ranking(check: RiskCheck) -> Headline:
    title, auc = "Does it tell cases apart?", check.auc
    if auc is None:
        return Headline(title, "Cannot tell", "It takes patients with both outcomes.")
    grades = {0.9: "Very well", 0.8: "Well", 0.7: "Fairly well", 0: "Weakly"}
    grade = next(words for least, words in grades.items() if auc.value >= least)
    detail = (
        f"AUC {decimal(auc)}: a case gets a higher risk than a non-case {auc.value:.0%} of the "
        "time. Chance is 50%."
    )
    if auc.low <= 0.5:
        return Headline(title, "No" if auc.value <= 0.5 else "Not clearly", detail)
    return Headline(title, grade, detail, auc.value >= 0.7)


def _calibration(check: RiskCheck) -> Headline:
    title = "Do its risks come true?"
    detail = (
        f"Observed/expected {decimal(check.observed_ratio, 2)}, slope {decimal(check.slope, 2)}; "
        f"1 is ideal. Intercept {decimal(check.intercept, 2)}."
    )
    if check.faults:
        return Headline(title, ", ".join(check.faults).capitalize(), detail)
    is_sure = check.rarer >= CASES_TO_VALIDATE
    return Headline(title, "No clear fault" if is_sure else "Uncertain", detail, is_sure)


def _against(comparison: Comparison) -> Headline:
    is_single, gain = comparison.rival.kind == "single", comparison.auc_gain
    title = f"Does it beat {'one predictor' if is_single else 'the comparison'}?"
    if gain is None:
        return Headline(title, "Cannot tell", f"Too few patients have {comparison.rival.name}.")
    theirs = decimal(comparison.auc, interval=False)
    detail = f"The gain in AUC is {decimal(gain)} over {rival_name(comparison)} ({theirs})."
    if gain.low > 0:
        return Headline(
            title, "Yes" if gain.value >= 0.01 else "Barely", detail, gain.value >= 0.01
        )
    return Headline(title, "No" if gain.high < 0 else "Not clearly", detail)


def _in_development(check: RiskCheck, model: RiskModel) -> Headline | None:
    before, auc = model.validation.get("auc"), check.auc
    if before is None or auc is None:
        return None
    answer = "Worse here" if auc.high < before else "Better here" if auc.low > before else "Similar"
    detail = f"In the patients that it learnt from, its cross-validated AUC was {before:.3f}."
    return Headline("Does it rank as well as before?", answer, detail, auc.high >= before)


def _enough_to_develop(size: SampleSize) -> Headline:
    detail = (
        f"By Riley's criteria, {size.parameters} parameters need {size.needed:,} patients. It has "
        f"{size.patients:,}."
    ) + " Use fewer predictors." * (not size.is_enough)
    answer = "Yes" if size.is_enough else "Too small"
    return Headline("Is the sample large enough?", answer, detail, size.is_enough)


def _enough_to_test(check: RiskCheck) -> Headline:
    cases, is_enough = int(check.labels.sum()), check.rarer >= CASES_TO_VALIDATE
    detail = (
        f"It has {cases:,} cases and {len(check.labels) - cases:,} others. A validation wants at "
        f"least {CASES_TO_VALIDATE} patients of each."
    )
    answer = "Yes" if is_enough else "Too small"
    return Headline("Is the sample large enough?", answer, detail, is_enough)
