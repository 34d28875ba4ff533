"""Risks for new patients: a whole table, or one typed into a form."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Strings
from ..errors import BlanketError
from ..inputs.table import Table, table_from
from .calibration import RiskCheck
from .diagnostic import diagnostic_notes, is_diagnostic_test, predicts_diabetes, results_in
from .measures import is_two_hour_glucose, is_untimed_glucose, measure_named
from .pooling import without_cells
from .predictors import Predictor
from .risk import DIAGNOSTIC, NO_ESTIMATE, RiskModel, Risks, predict, pushes, risk_text
from .roles import guess_positive, names_an_outcome, polarity
from .spelling import YES, answer_key, name_key, read_answers


@dataclass(frozen=True, eq=False)
class Scoring:
    """`others` are the columns that are not inputs.

    `validation` needs a clear `outcome`, and is None for the training set (`is_training`).
    """

    model: RiskModel
    table: Table
    risks: Risks
    others: tuple[str, ...]
    outcome: str | None
    positive: str | None
    validation: RiskCheck | None
    notices: tuple[str, ...]
    is_training: bool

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
    """

    risk: float | None
    text: str
    flagged: bool | None
    notes: tuple[str, ...]
    odds_factors: Mapping[str, float]
    side_is_unsure: bool = False
    diagnostic: str = ""
    extrapolated: bool = False

    @classmethod
    def refusal(cls, reason: str, diagnostic: str = "") -> "PatientRisk":
        if diagnostic:
            return cls(None, DIAGNOSTIC, True, (diagnostic, reason), {}, diagnostic=diagnostic)
        return cls(None, NO_ESTIMATE, None, (reason,), {})


def score_table(
    model: RiskModel, table: Table, outcome_column: str | None = None, positive: str | None = None
) -> Scoring:
    """Columns are matched by name. `outcome_column=""` ignores any outcomes."""
    columns = [_match(table, predictor) for predictor in model.predictors]
    pairs = list(zip(model.predictors, columns, strict=True))
    if absent := [predictor.name for predictor, column in pairs if column is None]:
        raise BlanketError(
            f"{table.source} lacks columns that the model needs: {', '.join(absent)}. Its columns "
            f"are: {', '.join(table.columns)}. Rename a column only if it holds the very same "
            "measurement; add an empty one for what was not measured. "
            f"{_wrong_glucose(model, table, columns)}".strip()
        )
    values, risks = _score(model, table, columns)
    is_training = model.learnt_from(values)
    notices = without_cells(table.notices, table.columns)
    notices += [
        f"“{column}” is read as {predictor.title}. {predictor.caution}"
        for predictor, column in pairs
        if predictor.caution and predictor.unit
    ]
    if refused := np.flatnonzero(risks.refusals != "").tolist():
        notices.append(
            f"Rows without a risk, which are not cleared: {len(refused):,}. The first is row "
            f"{refused[0] + 1:,}; each one's note says why."
        )
    if beyond := int((risks.beyond != "").sum()):
        notices.append(f"Rows beyond the model's range, whose risk is extrapolated: {beyond:,}.")
    if pooled := int((risks.pooled != "").sum()):
        notices.append(f"Rows with a rare or unknown value of a category: {pooled:,}.")
    if partial := int(((risks.blanks != "") & (risks.refusals == "")).sum()):
        notices.append(f"Rows with blank inputs, whose risk has a range: {partial:,}.")
    others = tuple(column for column in table.columns if column not in columns)
    if outcome_column is None:
        outcome_column = _find_outcome(model, others)
    outcome, validation = table.require(outcome_column) if outcome_column else None, None
    if outcome:
        labels = _read_outcomes(model, table, outcome, positive, notices)
        positive = next(iter(table.texts(outcome)[labels == 1]), None)
        is_training = is_training or model.learnt_from(values[labels >= 0])
        if not is_training and (usable := (labels >= 0) & np.isfinite(risks.risk)).any():
            validation = RiskCheck(labels[usable] == 1, risks.risk[usable])
    return Scoring(
        model, table, risks, others, outcome, positive, validation, tuple(notices), is_training
    )


def patient_risk(model: RiskModel, inputs: Mapping[str, object]) -> PatientRisk:
    """`inputs` maps predictors' names to numbers or texts; one that is absent or None is blank.

    A glucose or HbA1c that is no predictor is only checked for the diagnostic range.
    """
    cells = {name: ["" if value is None else str(value)] for name, value in inputs.items()}
    table = table_from(cells or {model.predictors[0].name: [""]}, "The form")
    columns = [_match(table, predictor) for predictor in model.predictors]
    given = [name if name and table.texts(name)[0] else None for name in columns]
    wrong_glucose = _wrong_glucose(model, table, given)
    # Another name for an input that is absent is more likely a slip than a second test.
    pairs = zip(model.predictors, columns, strict=True)
    absent = [measure_named(each.label) for each, name in pairs if not (name or wrong_glucose)]
    if unknown := [
        name
        for name in table.columns
        if name not in columns and (not is_diagnostic_test(name) or measure_named(name) in absent)
    ]:
        listed = ", ".join(predictor.name for predictor in model.predictors)
        raise BlanketError(f"The model has no input “{unknown[0]}”. Its inputs are: {listed}.")
    values, found = _score(model, table, columns)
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
    )


def _score(model: RiskModel, table: Table, columns: list[str | None]) -> tuple[Floats, Risks]:
    values, refusals, pooled = _read_inputs(model, table, columns)
    diagnostic = np.full(len(table), "", dtype=object)
    for column in table.columns if predicts_diabetes(model.outcome, model.predictors) else ():
        place = columns.index(column) if column in columns else None
        if place is not None and not model.predictors[place].levels:
            limits, results = model.limits_of(place), values[:, place]
            units = [unit for unit in (limits.other_unit_of(results), limits.unit) if unit]
            notes = diagnostic_notes(model.predictors[place].label, results, units)
        elif is_diagnostic_test(column):
            notes = diagnostic_notes(column, results_in(table.texts(column)))
        else:
            continue
        diagnostic[notes != ""] += " " + notes[notes != ""]
    return values, predict(model, values, refusals, pooled, diagnostic)


def _wrong_glucose(model: RiskModel, table: Table, columns: list[str | None]) -> str:
    """The objection to a fasting or random glucose in place of the model's two-hour one."""
    pairs = zip(model.predictors, columns, strict=True)
    is_lacking = any(column is None and is_two_hour_glucose(each.label) for each, column in pairs)
    offered = (name for name in table.columns if name not in columns and table.texts(name).any())
    if is_lacking and any(map(is_untimed_glucose, offered)):
        return (
            "The model needs the glucose from two hours into a glucose tolerance test. A fasting "
            "or random value is usually lower, so it gives no risk."
        )
    return ""


def _match(table: Table, predictor: Predictor) -> str | None:
    if predictor.name in table.columns:
        return predictor.name
    names = predictor.name, predictor.label, *predictor.aliases
    keys = {name_key(f"{name} {unit}") for name in names for unit in ("", predictor.unit)} - {""}
    found = [column for column in table.columns if name_key(column) in keys]
    if len(found) > 1:
        raise BlanketError(
            f"{table.source} has two columns for {predictor.label}: “{found[0]}” and "
            f"“{found[1]}”. Remove or rename one."
        )
    return found[0] if found else None


def _read_inputs(
    model: RiskModel, table: Table, columns: list[str | None]
) -> tuple[Floats, Strings, Strings]:
    """The values, then for each row what is refused and what is pooled."""
    values = np.full((len(table), len(columns)), np.nan)
    refusals, pooled = np.full((2, len(table)), "", dtype=object)
    for place, (predictor, column) in enumerate(zip(model.predictors, columns, strict=True)):
        if column is None:
            continue
        if not predictor.levels:
            values[:, place] = table.numbers(column)
            continue
        answers = read_answers(table, column)
        yes_or_no = YES in map(answer_key, predictor.levels)
        level_of = {answer_key(level, yes_or_no): at for at, level in enumerate(predictor.levels)}
        # A model that met both "F" and "False" keeps them apart.
        level_of |= {answer_key(level): at for at, level in enumerate(predictor.levels)}
        numbers = np.array(
            [
                level_of.get(key, level_of.get(answer_key(spelling, yes_or_no), np.nan))
                for key, spelling in zip(answers.keys, answers.spellings, strict=True)
            ]
            + [np.nan]
        )
        values[:, place] = numbers[answers.codes]
        for row in np.flatnonzero(np.isnan(values[:, place]) & (answers.codes >= 0)):
            unknown = f" {predictor.label} “{answers.spellings[answers.codes[row]]}”"
            if predictor.pool:
                values[row, place] = predictor.levels.index(predictor.pool)
                pooled[row] += f"{unknown} is rare or unknown, and counts as “{predictor.pool}”."
            else:
                refusals[row] += (
                    f"{unknown} is not among the values that the model learnt from "
                    f"({', '.join(predictor.levels)})."
                )
    return values, refusals, pooled


def _find_outcome(model: RiskModel, others: tuple[str, ...]) -> str | None:
    same = [column for column in others if name_key(column) == name_key(model.outcome.column)]
    named = same or [column for column in others if names_an_outcome(column)]
    return named[0] if len(named) == 1 else None


def _read_outcomes(
    model: RiskModel, table: Table, column: str, positive: str | None, notices: list[str]
) -> Ints:
    """For each row 1, 0, or -1 where the outcome is blank or cannot be understood."""
    answers = read_answers(table, column)
    trained = [answer_key(value) for value in model.outcome.values]
    meanings: list[bool | None]
    if positive is not None:
        if answer_key(positive) not in answers.keys or len(answers.keys) > 2:
            raise BlanketError(
                f"“{column}” in {table.source} has the values {answers.listed}. It needs at "
                f"most two, one of them “{positive}”."
            )
        meanings = [key == answer_key(positive) for key in answers.keys]
    elif set(answers.keys) <= set(trained):
        meanings = [key == trained[1] for key in answers.keys]
    else:
        # The model's positive class may be the healthy one, if its maker chose so.
        is_reversed = polarity(trained[1]) is False or polarity(trained[0]) is True
        said = [polarity(key) for key in answers.keys]
        if sure := guess_positive(answers):
            said = [spelling == sure for spelling in answers.spellings]
        meanings = [None if each is None else each != is_reversed for each in said]
    if None in meanings:
        notices.append(
            f"No validation: the outcome “{column}” has {len(answers.keys):,} values. It needs "
            "two, and the positive one named (--positive)."
        )
        return np.full(len(table), -1)
    return np.array([*meanings, -1], dtype=np.intp)[answers.codes]
