"""Risks for new patients: a whole table, or one typed into a form."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, Strings
from ...data.encoding import match, other_unit, with_new_codes
from ...data.guess import as_category
from ...data.guidance import Guidance
from ...data.levels import UNSEEN
from ...data.opening import understand
from ...data.table import Table, blank_numbers
from ...data.variable import Variable
from ...errors import BlanketError
from ...messages import Notice, listed, quoted
from ...readers.tables.read import grid_from
from ...spelling.answers import meaning
from ...spelling.names import name_key
from ..cohort.measures import is_two_hour_glucose, is_untimed_glucose, measure_named
from ..cohort.outcome import guess_positive, level_meant, names_an_outcome, polarity
from .calibration import RiskCheck
from .diagnostic import diagnostic_notes, is_diagnostic_test, predicts_diabetes
from .model import DIAGNOSTIC, NO_ESTIMATE, RiskModel, Risks, predict, pushes, risk_text

Matched = list[Variable | None]
"""For each of a model's predictors, how to read it from a table, if that has it."""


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
    notices: tuple[Notice, ...]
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
    is_training = model.learnt_from(values)

    texts = [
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
        outcome_column = _find_outcome(model, others)
    outcome, validation = table.require(outcome_column) if outcome_column else None, None
    if outcome:
        labels = _read_outcomes(model, table, outcome, positive, notices)
        first = table.texts(outcome)[labels == 1][:1]
        positive = level_meant(as_category(table, outcome), first[0]) if len(first) else None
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
    grid = grid_from(cells or {model.predictors[0].name: [""]}, "The form")
    table = understand(grid, Guidance())
    matched = [match(table, predictor) for predictor in model.predictors]
    given = [own if own and table.grid.texts(own.column)[0] else None for own in matched]
    wrong_glucose = _wrong_glucose(model, table, given)
    # Another name for an input that is absent is more likely a slip than a second test.
    pairs = zip(model.predictors, matched, strict=True)
    absent = [measure_named(each.label) for each, own in pairs if not (own or wrong_glucose)]
    used = {own.column for own in matched if own}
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
        return (
            "The model needs the glucose from two hours into a glucose tolerance test. A fasting "
            "or random value is usually lower, so it gives no risk."
        )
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


def _find_outcome(model: RiskModel, others: tuple[str, ...]) -> str | None:
    same = [column for column in others if name_key(column) == name_key(model.outcome.column)]
    named = same or [column for column in others if names_an_outcome(column)]
    return named[0] if len(named) == 1 else None


def _read_outcomes(
    model: RiskModel, table: Table, column: str, positive: str | None, notices: list[Notice]
) -> Ints:
    """For each row 1, 0, or -1 where the outcome is blank or cannot be understood."""
    variable = as_category(table, column)
    levels, trained = variable.levels, [meaning(value) for value in model.outcome.values]
    meanings: list[bool | None]
    if positive is not None:
        if (meant := level_meant(variable, positive)) is None or len(levels) > 2:
            raise BlanketError(
                f"{quoted(column)} in {table.source} has the values {listed(levels)}. It needs at "
                f"most two, one of them {quoted(positive)}."
            )
        meanings = [level == meant for level in levels]
    elif set(map(meaning, levels)) <= set(trained):
        meanings = [meaning(level) == trained[1] for level in levels]
    else:
        # The model's positive class may be the healthy one, if its maker chose so.
        is_reversed = polarity(trained[1]) is False or polarity(trained[0]) is True
        sure = guess_positive(levels)
        said = [level == sure if sure else polarity(level) for level in levels]
        meanings = [None if each is None else each != is_reversed for each in said]
    if None in meanings:
        text = (
            f"No validation: the outcome {quoted(column)} has {len(levels):,} values. It needs "
            "two, and the positive one named."
        )
        notices.append(Notice(text, "positive", column, private=False))
        return np.full(len(table), -1)
    codes = np.nan_to_num(table.values(variable), nan=-1).astype(np.intp)
    return np.array([*meanings, -1], dtype=np.intp)[codes]
