"""The risk of one patient, whose values are typed into a form."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...data.encoding import match
from ...data.guidance import Guidance
from ...data.opening import understand
from ...errors import BlanketError
from ...readers.tables.read import grid_from
from ..cohort.body import body_columns
from ..cohort.diagnostic import is_diagnostic_test
from ..cohort.measures import measure_named
from .inputs import bmi_of, completed, glucose_objection, read_risks
from .model import DIAGNOSTIC, NO_ESTIMATE, RiskModel, pushes, span_text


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
        return f"95% interval {span_text(*self.interval)}"

    @classmethod
    def refusal(cls, reason: str, diagnostic: str = "") -> "PatientRisk":
        if diagnostic:
            return cls(None, DIAGNOSTIC, True, (diagnostic, reason), {}, diagnostic=diagnostic)
        return cls(None, NO_ESTIMATE, None, (reason,), {})


def patient_risk(model: RiskModel, inputs: Mapping[str, object]) -> PatientRisk:
    """`inputs` maps predictors' names to numbers or texts; one that is absent or None is blank.

    A glucose or HbA1c that is no predictor is only checked for the diagnostic range.
    """
    cells = {name: ["" if value is None else str(value)] for name, value in inputs.items()}
    grid = grid_from(cells or {model.predictors[0].name: [""]}, "The form")
    table = completed(model, understand(grid, Guidance()))
    matched = [match(table, predictor) for predictor in model.predictors]
    given = [own if own and table.grid.texts(own.column)[0] else None for own in matched]
    wrong_glucose = glucose_objection(model, table, given)
    # Another name for an input that is absent is more likely a slip than a second test.
    pairs = zip(model.predictors, matched, strict=True)
    absent = [measure_named(each.label) for each, own in pairs if not (own or wrong_glucose)]
    used = {own.column for own in matched if own}
    if (body := body_columns(table, model.body)) and bmi_of(model):
        used |= {body.height, body.weight}
    if unknown := [
        name
        for name in table.grid.columns
        if name not in used and (not is_diagnostic_test(name) or measure_named(name) in absent)
    ]:
        names = ", ".join(predictor.name for predictor in model.predictors)
        raise BlanketError(f"The model has no input “{unknown[0]}”. Its inputs are: {names}.")
    values, found = read_risks(model, table, given)
    diagnostic = found.diagnostic[0]
    if reason := wrong_glucose or found.refusals[0]:
        return PatientRisk.refusal(reason, diagnostic)
    risk, low, high = float(found.risk[0]), float(found.low[0]), float(found.high[0])
    notes = list(filter(None, [diagnostic, found.beyond[0], found.pooled[0]]))
    if found.blanks[0] and diagnostic:
        notes.append(f"Not measured: {found.blanks[0]}.")
    elif found.blanks[0]:
        notes.append(
            f"Not measured: {found.blanks[0]}. The risk is an average over what that could be."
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
