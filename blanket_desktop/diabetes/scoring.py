"""Risks for new patients: a whole table, or one typed into a form."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, Strings
from ..errors import BlanketError
from ..inputs.table import Table, table_from
from .calibration import RiskCheck
from .predictors import Predictor
from .risk import RiskModel, Risks, predict, pushes, risk_text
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
        return int((self.risks.risk >= self.model.threshold).sum())


@dataclass(frozen=True)
class PatientRisk:
    """`risk` is None, and `notes` says why, when the model cannot speak for this patient.

    `odds_factors` is what each given input multiplies an average patient's odds by, largest
    effect first.
    """

    risk: float | None
    text: str
    flagged: bool | None
    notes: tuple[str, ...]
    odds_factors: Mapping[str, float]
    side_is_unsure: bool = False

    @classmethod
    def refusal(cls, reason: str) -> "PatientRisk":
        return cls(None, "no estimate", None, (reason,), {})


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
            "measurement; add an empty one for what was not measured."
        )
    values, refusals = _read_inputs(model, table, columns)
    risks, is_training = predict(model, values, refusals), model.learnt_from(values)
    notices = list(table.notices)
    notices += [
        f"“{column}” is read as {predictor.title}. {predictor.caution}"
        for predictor, column in pairs
        if predictor.caution and predictor.unit
    ]
    if refused := np.flatnonzero(risks.refusals != "").tolist():
        notices.append(
            f"Rows without a risk: {len(refused):,}. The first is row {refused[0] + 1:,}: "
            f"{risks.refusals[refused[0]]}"
        )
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
    """`inputs` maps predictors' names to numbers or texts; one that is absent or None is blank."""
    cells = {name: ["" if value is None else str(value)] for name, value in inputs.items()}
    table = table_from(cells or {model.predictors[0].name: [""]}, "The form")
    columns = [_match(table, predictor) for predictor in model.predictors]
    if unknown := [name for name in table.columns if name not in columns]:
        listed = ", ".join(predictor.name for predictor in model.predictors)
        raise BlanketError(f"The model has no input “{unknown[0]}”. Its inputs are: {listed}.")
    values, refusals = _read_inputs(model, table, columns)
    found = predict(model, values, refusals)
    if found.refusals[0]:
        return PatientRisk.refusal(found.refusals[0])
    risk, low, high = float(found.risk[0]), float(found.low[0]), float(found.high[0])
    notes = []
    if found.blanks[0]:
        notes.append(
            f"Not measured: {found.blanks[0]}. The risk is an average over what that could be, "
            f"and may be anywhere from {risk_text(low)} to {risk_text(high)}."
        )
    is_unsure = low < model.threshold <= high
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
        risk, risk_text(risk), risk >= model.threshold, tuple(notes), factors, is_unsure
    )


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
) -> tuple[Floats, Strings]:
    values = np.full((len(table), len(columns)), np.nan)
    refusals = np.full(len(table), "", dtype=object)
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
            refusals[row] += (
                f" {predictor.label} “{answers.spellings[answers.codes[row]]}” is not among the "
                f"values that the model learnt from ({', '.join(predictor.levels)})."
            )
    return values, refusals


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
            f"No validation: the outcome “{column}” has the values {answers.listed}. It needs "
            "two, and the positive one named (--positive)."
        )
        return np.full(len(table), -1)
    return np.array([*meanings, -1], dtype=np.intp)[answers.codes]
