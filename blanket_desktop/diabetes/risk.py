"""A deployed risk model, and what it says about patients."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Strings
from ..origin import Origin
from .equation import Equation, average_risk
from .learners import logistic
from .performance import Z_95
from .pima import DIABETIC_GLUCOSE, GLUCOSE
from .predictors import Outcome, Predictor, encode, measured, owners

LOWEST_SHOWN, HIGHEST_SHOWN = 0.01, 0.8
DISCLAIMER = "This is a research aid, not a diagnosis."


@dataclass(frozen=True, eq=False)
class RiskModel:
    """It holds no patient rows. `validation` is its cross-validated AUC, Brier score and slope."""

    kind: str
    outcome: Outcome
    predictors: tuple[Predictor, ...]
    equation: Equation
    threshold: float
    population: str
    patients: int
    positives: int
    validation: Mapping[str, float | None]
    origins: tuple[Origin, ...] = field(default=(), kw_only=True)
    """The files that it was learnt or loaded from. They are not saved with it."""

    @property
    def origin(self) -> str:
        return (
            f"The model learnt from {self.patients:,} patients: {self.population}. "
            f"It may not hold for other people. {DISCLAIMER}"
        )

    def learnt_from(self, values: Floats) -> bool:
        """Whether these patients have the training set's size, and its means and spreads."""
        if len(values) != self.patients:
            return False
        z = self.equation.z_scores(encode(self.predictors, measured(self.predictors, values)))
        z = z[:, self.equation.high > self.equation.low]
        gaps = np.nansum([z, z**2 - 1], axis=1) / len(z)
        return bool((np.abs(gaps) < 1e-7).all())

    def range_of(self, place: int) -> tuple[float, float]:
        """The lowest and highest training value of a numeric predictor."""
        column = np.searchsorted(owners(self.predictors), place)
        return float(self.equation.low[column]), float(self.equation.high[column])

    def range_text(self, place: int) -> str:
        low, high = self.range_of(place)
        return f"{low:g} to {high:g} {self.predictors[place].unit}".strip()


@dataclass(frozen=True, eq=False)
class Risks:
    """Per patient; NaN where `refusals` says why there is none.

    Blank inputs leave the risk between `low` and `high` (95%); `blanks` names them.
    """

    risk: Floats
    low: Floats
    high: Floats
    blanks: Strings
    refusals: Strings

    def note(self, row: int) -> str:
        return str(self.refusals[row] or (self.blanks[row] and f"Not measured: {self.blanks[row]}"))


def risk_text(risk: float) -> str:
    """Extreme risks rest on few patients, so they are shown as a band."""
    if risk > HIGHEST_SHOWN:
        return f"over {HIGHEST_SHOWN:.0%}"
    return f"under {LOWEST_SHOWN:.0%}" if risk < LOWEST_SHOWN else f"{risk:.0%}"


def predict(model: RiskModel, values: Floats, refusals: Strings) -> Risks:
    """`values` is patients x predictors; `refusals` holds problems found in reading them."""
    values, refusals = measured(model.predictors, values), refusals.copy()
    blanks = np.full(len(values), "", dtype=object)
    for place, predictor in enumerate(model.predictors):
        column = values[:, place]
        blank = np.isnan(column)
        blanks[blank] += f", {predictor.label}"
        if not predictor.levels:
            low, high = model.range_of(place)
            for row in np.flatnonzero((column < low) | (column > high)):
                refusals[row] += f" {_out_of_range(model, place, column[row])}"
    refusals[np.isnan(values).all(axis=1) & (refusals == "")] = "Every input is blank."
    log_odds, deviation = model.equation.log_odds(encode(model.predictors, values))
    log_odds[refusals != ""] = np.nan
    return Risks(
        average_risk(log_odds, deviation),
        logistic(log_odds - Z_95 * deviation),
        logistic(log_odds + Z_95 * deviation),
        np.array([names[2:] for names in blanks], dtype=object),
        np.array([reasons.strip() for reasons in refusals], dtype=object),
    )


def pushes(model: RiskModel, values: Floats) -> Floats:
    """For one patient, each predictor's change to the log odds of an average one; NaN if blank."""
    encoded = encode(model.predictors, measured(model.predictors, values[None]))
    terms = model.equation.terms(model.equation.z_scores(encoded))[0]
    return np.bincount(owners(model.predictors), terms).astype(np.float64)


def _out_of_range(model: RiskModel, place: int, value: float) -> str:
    predictor = model.predictors[place]
    low, high = model.range_of(place)
    advice = "Check the value and its unit."
    if "glucose" in predictor.label.casefold():
        # 1 mmol/L of glucose is 18 mg/dL.
        if value < low / 2 and low <= value * 18 <= high * 2:
            advice = f"If that is in mmol/L, it is {value * 18:.0f} mg/dL."
        elif value > high * 2 and low / 2 <= value / 18 <= high:
            advice = f"If that is in mg/dL, it is {value / 18:.1f} mmol/L."
    is_two_hour = (predictor.label, predictor.unit) == (GLUCOSE.label, GLUCOSE.unit)
    if is_two_hour and value >= DIABETIC_GLUCOSE:
        advice += (
            f" If it is right, {DIABETIC_GLUCOSE} mg/dL or more is itself in the diabetic range."
        )
    return (
        f"{predictor.label} {value:g} is outside the range that the model learnt from "
        f"({model.range_text(place)}). {advice}"
    )
