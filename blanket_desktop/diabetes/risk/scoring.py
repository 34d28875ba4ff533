"""Risks for new patients: a whole table, or one typed into a form."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Floats, Strings
from ...data.encoding import match, other_unit, with_new_codes
from ...data.guess import as_category
from ...data.guidance import Guidance
from ...data.levels import UNSEEN
from ...data.opening import understand
from ...data.table import Table, blank_numbers
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import Notice
from ...readers.tables.read import grid_from
from ..cohort.body import body_columns, with_bmi
from ..cohort.diagnostic import diagnostic_notes, is_diagnostic_test, predicts_diabetes
from ..cohort.measures import BODY_MASS, is_two_hour_glucose, is_untimed_glucose, measure_named
from ..cohort.outcome import level_meant
from ..cohort.study import Study
from .calibration import RiskCheck
from .external import Tested, find_outcome, overlap_with, read_outcomes, recalibrated, tested
from .model import DIAGNOSTIC, NO_ESTIMATE, RiskModel, Risks, predict, pushes, risk_text
from .overlap import Overlap

WRONG_GLUCOSE = (
    "The model needs the glucose from two hours into a glucose tolerance test. A fasting or random "
    "value is usually lower, so it gives no risk."
)
Matched = list[Variable | None]
"""For each of a model's predictors, how to read it from a table, if that has it."""


@dataclass(frozen=True, eq=False)
class Scoring:
    """`others` are the columns that are not inputs.

    `validation` needs a clear `outcome`, and is None if the model learnt from some of the rows
    (`is_training`). `overlap` is None where that cannot be told.
    """

    model: RiskModel
    table: Table
    risks: Risks
    others: tuple[str, ...]
    outcome: str | None
    positive: str | None
    tested: Tested | None
    notices: tuple[Notice, ...]
    overlap: Overlap | None
    study: Study = field(default_factory=Study)

    @property
    def validation(self) -> RiskCheck | None:
        return self.tested.check if self.tested else None

    @property
    def is_training(self) -> bool:
        return self.overlap is not None and self.overlap.is_found

    @property
    def scored(self) -> int:
        return int(np.isfinite(self.risks.risk).sum())

    @property
    def flagged(self) -> int:
        return int(self.risks.flagged.sum())


@dataclass(frozen=True)
class PatientRisk:
    """`risk` is None, and `notes` says why, when the model cannot speak for this patient.

    `odds_factors` is what each given input multiplies an average patient's odds by, largest
    effect first. `diagnostic` names any value in the diagnostic range, which always flags.
    `interval` is the risk's sampling interval, and `blank_range` what its blanks leave open.
    """

    risk: float | None
    text: str
    flagged: bool | None
    notes: tuple[str, ...]
    odds_factors: Mapping[str, float]
    side_is_unsure: bool = False
    diagnostic: str = ""
    extrapolated: bool = False
    interval: tuple[float, float] | None = None
    blank_range: tuple[float, float] | None = None

    @property
    def interval_text(self) -> str:
        if self.interval is None or self.diagnostic:
            return ""
        low, high = (f"{each:.1%}" if each < 0.01 else f"{each:.0%}" for each in self.interval)
        return f"95% interval {low} to {high}"

    @classmethod
    def refusal(cls, reason: str, diagnostic: str = "") -> "PatientRisk":
        if diagnostic:
            return cls(None, DIAGNOSTIC, True, (diagnostic, reason), {}, diagnostic=diagnostic)
        return cls(None, NO_ESTIMATE, None, (reason,), {})


def score_table(
    model: RiskModel,
    table: Table,
    outcome_column: str | None = None,
    positive: str | None = None,
    study: Study | None = None,
) -> Scoring:
    """Columns are matched by name. `outcome_column=""` ignores any outcomes.

    `study` may give a cut-off, further positive values, the ID, subgroups and existing scores.
    """
    given, table = table, _completed(model, table)
    study = replace(study or Study(), positive=positive).resolved(table)
    matched = [match(table, predictor) for predictor in model.predictors]
    pairs = list(zip(model.predictors, matched, strict=True))
    if absent := [predictor.name for predictor, own in pairs if own is None]:
        raise BlanketError(
            f"{table.source} lacks columns that the model needs: {', '.join(absent)}. Its columns "
            f"are: {', '.join(table.grid.columns)}. Rename a column only if it holds the very same "
            "measurement; add an empty one for what was not measured. "
            f"{_wrong_glucose(model, table, matched)}".strip()
        )
    notices = list(table.grid.notices)
    for place, own in enumerate(matched):
        if own and own.kind == "number":
            # A lone glucose of 999 may be true, and a blank would clear that patient.
            fewest = 3 if is_diagnostic_test(own.label) else 1
            matched[place], more = with_new_codes(table, own, model.range_of(place), fewest)
            notices += more
    values, risks = _score(model, table, matched)

    texts = [*model.warnings]
    if table is not given:
        texts.append("BMI is computed from the height and the weight.")
    texts += [
        f"“{own.name}” is read as {predictor.title}. {predictor.caution}"
        for predictor, own in pairs
        if own and predictor.caution and predictor.unit
    ]
    if refused := np.flatnonzero(risks.refusals != "").tolist():
        texts.append(
            f"Rows without a risk, which are not cleared: {len(refused):,}. The first is row "
            f"{refused[0] + 1:,}; each one's note says why."
        )
    if beyond := int((risks.beyond != "").sum()):
        texts.append(f"Rows beyond the model's range, whose risk is extrapolated: {beyond:,}.")
    if pooled := int((risks.pooled != "").sum()):
        texts.append(f"Rows with a rare or unknown value of a category: {pooled:,}.")
    if partial := int(((risks.blanks != "") & (risks.refusals == "")).sum()):
        texts.append(f"Rows with blank inputs, whose risk has a range: {partial:,}.")
    notices += [Notice(text, private=False) for text in texts]

    used = {name for own in matched if own for name in (own.name, own.column)}
    others = tuple(name for name in table.variables if name not in used)
    if outcome_column is None:
        outcome_column = find_outcome(model, others)
    outcome, labels, found = table.require(outcome_column) if outcome_column else None, None, None
    if outcome:
        labels = read_outcomes(model, table, outcome, study, notices)
        first = table.texts(outcome)[labels == 1][:1]
        positive = level_meant(as_category(table, outcome), first[0]) if len(first) else None
    overlap = overlap_with(model, table, study, values, labels)
    if labels is not None and not (overlap and overlap.is_found):
        found = tested(model, table, study, values, risks.risk, labels)
    return Scoring(
        model, given, risks, others, outcome, positive, found, tuple(notices), overlap, study
    )


def recalibrate(scoring: Scoring, population: str = "") -> RiskModel:
    """The model, corrected to these patients' outcomes. `population` says who they are."""
    source = scoring.table.source
    if scoring.tested is None:
        raise BlanketError(
            f"The model learnt from patients in {source}, so they cannot recalibrate it."
            if scoring.is_training
            else f"To recalibrate, {source} needs a clear outcome for patients who have a risk."
        )
    model = recalibrated(scoring.model, scoring.tested, source, population)
    return replace(model, origins=(*model.origins, *scoring.table.origins))


def patient_risk(model: RiskModel, inputs: Mapping[str, object]) -> PatientRisk:
    """`inputs` maps predictors' names to numbers or texts; one that is absent or None is blank.

    A glucose or HbA1c that is no predictor is only checked for the diagnostic range.
    """
    cells = {name: ["" if value is None else str(value)] for name, value in inputs.items()}
    grid = grid_from(cells or {model.predictors[0].name: [""]}, "The form")
    table = _completed(model, understand(grid, Guidance()))
    matched = [match(table, predictor) for predictor in model.predictors]
    given = [own if own and table.grid.texts(own.column)[0] else None for own in matched]
    wrong_glucose = _wrong_glucose(model, table, given)
    # Another name for an input that is absent is more likely a slip than a second test.
    pairs = zip(model.predictors, matched, strict=True)
    absent = [measure_named(each.label) for each, own in pairs if not (own or wrong_glucose)]
    used = {own.column for own in matched if own}
    if (body := body_columns(table, model.body)) and _bmi_of(model):
        used |= {body.height, body.weight}
    if unknown := [
        name
        for name in table.grid.columns
        if name not in used and (not is_diagnostic_test(name) or measure_named(name) in absent)
    ]:
        names = ", ".join(predictor.name for predictor in model.predictors)
        raise BlanketError(f"The model has no input “{unknown[0]}”. Its inputs are: {names}.")
    values, found = _score(model, table, given)
    diagnostic = found.diagnostic[0]
    if reason := wrong_glucose or found.refusals[0]:
        return PatientRisk.refusal(reason, diagnostic)
    risk, low, high = float(found.risk[0]), float(found.low[0]), float(found.high[0])
    notes = list(filter(None, [diagnostic, found.beyond[0], found.pooled[0]]))
    if found.blanks[0] and diagnostic:
        notes.append(f"Not measured: {found.blanks[0]}.")
    elif found.blanks[0]:
        notes.append(
            f"Not measured: {found.blanks[0]}. The risk is an average over what that could be, "
            f"and may be anywhere from {risk_text(low)} to {risk_text(high)}."
        )
    is_unsure = low < model.threshold <= high and not diagnostic
    if is_unsure:
        notes.append(
            "Measuring what is missing could put this patient on either side of the threshold."
        )
    notes += model.warnings
    interval = float(found.interval_low[0]), float(found.interval_high[0])
    effects = pushes(model, values[0])
    factors = {
        model.predictors[place].label: float(np.exp(effects[place]))
        for place in np.argsort(-np.abs(effects))
        if np.isfinite(effects[place])
    }
    return PatientRisk(
        risk,
        found.shown(0),
        bool(found.flagged[0]),
        tuple(notes),
        factors,
        is_unsure,
        diagnostic,
        bool(found.beyond[0]),
        None if np.isnan(interval[0]) else interval,
        (low, high) if found.blanks[0] else None,
    )


def _bmi_of(model: RiskModel) -> Variable | None:
    numbers = (each for each in model.predictors if not each.levels)
    return next((each for each in numbers if measure_named(each.label) is BODY_MASS), None)


def _completed(model: RiskModel, table: Table) -> Table:
    """With the BMI that the model needs, if the table has only a height and a weight."""
    if (index := _bmi_of(model)) is None or (body := body_columns(table, model.body)) is None:
        return table
    own = match(table, index)
    if own and table.grid.texts(own.column).any():
        return table
    return with_bmi(table, own or index, body)


def _score(model: RiskModel, table: Table, matched: Matched) -> tuple[Floats, Risks]:
    values, refusals, pooled = _read_inputs(table, matched)
    diagnostic = np.full(len(table), "", dtype=object)
    places = {own.name: place for place, own in enumerate(matched) if own and not own.levels}
    for name, variable in table.variables.items():
        if not predicts_diabetes(model.outcome, model.predictors):
            break
        if (place := places.get(name)) is not None and not other_unit(table, matched[place]):
            limits, results = model.limits_of(place), values[:, place]
            units = [unit for unit in (limits.other_unit_of(results), limits.unit) if unit]
            notes = diagnostic_notes(model.predictors[place].label, results, units)
        elif is_diagnostic_test(variable.title) and not variable.parts:
            # Whatever else the column holds, such as "pending" or a second unit, is passed over.
            results = table.numbers_in(variable).values
            is_blank = np.isin(results, blank_numbers(variable))
            notes = diagnostic_notes(variable.title, np.where(is_blank, np.nan, results))
        else:
            continue
        diagnostic[notes != ""] += " " + notes[notes != ""]
    return values, predict(model, values, refusals, pooled, diagnostic)


def _wrong_glucose(model: RiskModel, table: Table, matched: Matched) -> str:
    """The objection to a fasting or random glucose in place of the model's two-hour one."""
    pairs = zip(model.predictors, matched, strict=True)
    is_lacking = any(own is None and is_two_hour_glucose(each.label) for each, own in pairs)
    used = {own.name for own in matched if own}
    offered = (name for name in table.variables if name not in used and table.texts(name).any())
    if is_lacking and any(map(is_untimed_glucose, offered)):
        return WRONG_GLUCOSE
    return ""


def _read_inputs(table: Table, matched: Matched) -> tuple[Floats, Strings, Strings]:
    """The values, then for each row what is refused and what is pooled."""
    values = np.full((len(table), len(matched)), np.nan)
    refusals, pooled = np.full((2, len(table)), "", dtype=object)
    for place, own in enumerate(matched):
        if own is None:
            continue
        values[:, place] = table.values(replace(own, zero_is_blank=False))
        if unit := other_unit(table, own):
            objection = f" {own.label} is in {unit}, but the model needs {own.unit}. Convert it."
            refusals[~np.isnan(values[:, place])] += objection
        unseen = np.flatnonzero(table.codes(own) == UNSEEN) if own.kind == "category" else ()
        for row, cell in zip(unseen, table.grid.texts(own.column)[list(unseen)], strict=True):
            unknown = f" {own.label} “{cell}”"
            if own.pool:
                values[row, place] = own.levels.index(own.pool)
                pooled[row] += f"{unknown} is rare or unknown, and counts as “{own.pool}”."
            else:
                refusals[row] += (
                    f"{unknown} is not among the values that the model learnt from "
                    f"({', '.join(own.levels)})."
                )
    return values, refusals, pooled
