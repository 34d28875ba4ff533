"""The sections that a development report and a validation report share."""

from collections.abc import Iterator
from dataclasses import replace

from ... import __version__
from ...data.encoding import coded_levels
from ...diabetes import charts, wording
from ...diabetes.cohort.diagnostic import DIAGNOSTIC_RULE, predicts_diabetes
from ...diabetes.cohort.study import Study
from ...diabetes.risk.calibration import RiskCheck
from ...diabetes.risk.model import HIGHEST_SHOWN, LOWEST_SHOWN, RiskModel
from ...documents.blocks import (
    Block,
    Heading,
    Highlight,
    Highlights,
    Paragraph,
    Span,
    Text,
    TextTable,
    plain,
)
from ...messages import shown
from ...numerics.intervals import Estimate

TO_ADD = Span("[For the authors to add]", "italic")
BLANKS = (
    "Impossible zeros count as missing. A multivariate normal of the predictors says what a "
    "missing value could be, given the others, and the risk is averaged over that."
)
_THRESHOLDS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


def led(lead: str, text: str) -> Paragraph:
    return Paragraph((Span(lead, "bold"), f" {text}"))


def stacked(table: TextTable, note: str) -> TextTable:
    """With each interval under its estimate, so that a wide table fits a page."""

    def split(cell: Text) -> Text:
        value, _, rest = plain(cell).partition(" (")
        return (value, Span(f"\n({rest}", "faint")) if rest else cell

    return replace(
        table, rows=[[name, *map(split, cells)] for name, *cells in table.rows], note=note
    )


def findings(check: RiskCheck, threshold: float) -> Iterator[Block]:
    result = check.at(threshold)
    estimates = {
        "AUC": (check.auc, 3, "0.5 is chance, and 1 is perfect"),
        "Calibration slope": (check.slope, 2, "1 is ideal"),
        "Observed / expected": (check.observed_ratio, 2, "1 is ideal"),
    }
    tiles = [
        Highlight(
            wording.decimal(each, places, interval=False),
            f"95% interval {each.low:.{places}f} to {each.high:.{places}f}; {ideal}"
            if each
            else "",
            name,
        )
        for name, (each, places, ideal) in estimates.items()
    ]
    alarms = f"With {result.fp:,} false alarms, at a threshold of {threshold * 100:g}%"
    yield Highlights(
        [*tiles, Highlight(f"{result.tp:,} of {result.positives:,}", alarms, "Cases found")]
    )
    yield from map(Paragraph, wording.verdicts(check, threshold))


def study(said: Study, source: str, outcome: str) -> Iterator[Block]:
    rows = {
        "Data": source,
        "Setting": said.setting,
        "Eligibility": said.eligibility,
        "Dates": said.dates,
        "Outcome": outcome,
    }
    yield Heading("Study")
    for name, text in rows.items():
        yield Paragraph((Span(f"{name}. ", "bold"), text or TO_ADD), "plain" if text else "warning")


def flow_table(counts: dict[str, int]) -> TextTable:
    return TextTable(["Participant flow", "Number"], [[n, f"{c:,}"] for n, c in counts.items()])


def measures() -> Iterator[Block]:
    yield led(
        "Measures.",
        "Discrimination is the AUC, with DeLong's interval. Calibration is the slope of the "
        "outcome on the log odds, the intercept with that slope held at 1, observed over expected "
        "cases, and a spline of outcomes on risks. Usefulness is net benefit. Proportions have "
        "Wilson's intervals, and models are compared by paired differences. All intervals are "
        "95%, and count a patient with several rows once.",
    )
    yield led("Software.", f"Blanket Desktop {__version__}.")


def record_of(model: RiskModel) -> list[str]:
    """What a model's file says of how well it does."""
    auc, brier, slope = (model.validation[name] for name in ("auc", "brier", "calibration_slope"))
    return [
        f"In development, {model.positives:,} of {model.rows:,} rows were cases. Cross-validation "
        f"gave an AUC of {shown(auc, '.3f')}, a Brier score of {shown(brier, '.3f')} and a "
        f"calibration slope of {shown(slope)}.",
        *(
            f"On the {each.patients:,} patients that recalibrated it ({each.positives:,} cases), "
            f"the AUC was {shown(each.auc, '.3f')}. Its new calibration was fitted to them, so it "
            "takes other patients to test that."
            for each in model.updates
        ),
    ]


def performance(check: RiskCheck, model: RiskModel, how: str) -> Iterator[Block]:
    threshold = model.threshold
    yield Heading("Performance")
    yield Heading("Discrimination and calibration", 2)
    yield figures_table({how: check})
    yield charts.roc_chart(check, threshold)
    yield charts.calibration_chart(check)
    yield Heading("Threshold and usefulness", 2)
    yield Paragraph(
        f"A risk of {threshold * 100:g}% or more is flagged. That treats one missed case as being "
        f"as bad as {(1 - threshold) / threshold:.1f} false alarms."
    )
    yield wording.confusion_table(check.at(threshold), model.outcome)
    yield _thresholds(check, threshold)
    yield replace(charts.decision_chart(check, threshold), square=False)
    if check.comparisons:
        yield Heading("Comparison", 2)
        yield _comparisons(check, threshold)


def figures_table(checks: dict[str, RiskCheck]) -> TextTable:
    columns = [
        {
            "AUC": wording.decimal(each.auc),
            "Calibration slope (1 is ideal; less is too extreme)": wording.decimal(each.slope, 2),
            "Calibration intercept (0 is ideal)": wording.decimal(each.intercept, 2),
            "Observed over expected cases": wording.decimal(each.observed_ratio, 2),
            "Brier score (lower is better)": wording.decimal(each.brier),
            "Brier score of one risk for everyone": f"{each.labels.var():.3f}",
        }
        for each in checks.values()
    ]
    rows = [[name, *(each[name] for each in columns)] for name in columns[0]]
    return TextTable(["Measure (95% interval)", *checks], rows)


def subgroups(check: RiskCheck, threshold: float) -> Iterator[Block]:
    if not check.subgroups:
        yield Paragraph("No subgroup was chosen, and no column is named as sex, age or site.")
        return
    note = f"Sensitivity and specificity are at {threshold * 100:g}%. {wording.SUBGROUP_NOTE}"
    yield stacked(wording.subgroup_table(check, threshold), note)
    yield from charts.subgroup_charts(check)


def effects(model: RiskModel) -> Iterator[Block]:
    yield Heading("Odds ratios and curves")
    yield replace(wording.odds_ratio_table(model), labels=2, note=wording.ODDS_NOTE)
    if curves := charts.curves_chart(model):
        yield curves


def full_model(model: RiskModel) -> Iterator[Block]:
    equation = model.equation
    is_squared = bool(equation.quadratic.any())
    total = "a·z" + " + b·z²" * is_squared + " + spline" * bool(equation.splines)
    yield Heading("The full model")
    yield Paragraph(
        (
            "For each term, z = (x − centre) / scale; a category's term has the value 1 or 0. Then "
            f"log odds = {equation.intercept:.6g} + Σ ({total}), and risk = 1 / (1 + e",
            Span("−log odds", "raised"),
            "). ",
            "Beyond the training range, z² stays as it is at the edge. " * is_squared,
            "In a spline, (u)₊ is u if that is positive, and otherwise 0. "
            * bool(equation.splines),
        )
    )
    yield replace(
        _terms(model),
        note="These numbers are rounded. The model's file and its calculator have them in full, "
        "with the mean and covariance that stand in for blanks, and no patient rows.",
    )


def limits_of_use(model: RiskModel) -> list[str]:
    limits = [
        "A plausible value beyond the training range gets a risk that is marked as extrapolated. "
        f"One in another unit, or not plausible, gets none. Risks under {LOWEST_SHOWN:.0%} or over "
        f"{HIGHEST_SHOWN:.0%} are shown as a band, since few patients support them.",
        "The treatment of blanks assumes that being unmeasured says nothing about a patient "
        "beyond the other predictors.",
        "The model has no interactions, and takes no account of the time to the outcome.",
    ]
    if predicts_diabetes(model.outcome, model.predictors):
        limits.append(
            f"In use, and whatever the risk, {DIAGNOSTIC_RULE}. The figures here are the model's "
            "alone, without that rule."
        )
    return limits


def _thresholds(check: RiskCheck, chosen: float) -> TextTable:
    rows = []
    for threshold in sorted({chosen, *(t for t in _THRESHOLDS if chosen / 4 <= t <= chosen * 4)}):
        result = check.at(threshold)
        rates = result.sensitivity, result.specificity, result.precision
        name = f"{threshold * 100:g}%" + " (chosen)" * (threshold == chosen)
        flagged = f"{(result.tp + result.fp) / result.scored:.1%}"
        rows.append([name, flagged, *map(wording.percent, rates)])
    header = ["Threshold", "Flagged", "Sensitivity", "Specificity", "Precision"]
    return TextTable(header, rows, title="Other thresholds")


def _comparisons(check: RiskCheck, threshold: float) -> TextTable:
    rows = []
    for each in check.comparisons:
        name, gain = wording.rival_name(each), each.benefit_gain(threshold)
        per_1000 = Estimate(*(1000 * end for end in gain))
        areas = map(wording.decimal, (each.ours.auc, each.auc, each.auc_gain))
        rows.append([name, f"{len(each.ours.labels):,}", *areas, wording.decimal(per_1000, 1)])
    header = ["The model against", "Rows", "The model's\nAUC", "The other's\nAUC", "Gain in\nAUC"]
    return stacked(
        TextTable([*header, "Gain in\nnet benefit"], rows),
        f"Net benefit is in cases per 1,000, at a threshold of {threshold * 100:g}%.",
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
    for column, name in enumerate(names):
        rows.append(
            [
                name,
                f"{equation.low[column]:g} to {equation.high[column]:g}",
                "ln(1 + value)" if equation.logged[column] else "value",
                *(f"{values[column]:z.6g}" for values in figures.values()),
            ]
        )
        for spline in (each for each in equation.splines if each.term == column):
            pairs = zip(spline.knots, spline.cubic, strict=True)
            cubes = " ".join(f"{cubic:+.7g}·(z{-knot:+.7g})₊³" for knot, cubic in pairs)
            # A line may break after a hyphen, but not after a minus.
            cubes = cubes.replace("-", "−")
            beyond = "slopes in z of {:.4g} below the range and {:.4g} above".format(*spline.beyond)
            rows.append(["", f"Spline: {cubes}. The whole term goes on with {beyond}."])
    return TextTable(["Term", "Training range", "x", *figures], rows)
