"""A deployed risk model, and what it says about patients."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Bools, Floats, Strings
from ...data.variable import Variable
from ...origin import Origin
from ..cohort.body import Body
from ..cohort.outcome import Outcome
from ..cohort.plausibility import Limits, implausible
from ..cohort.predictors import measured, owners, terms_of
from .equation import NORMAL_SCORES, Equation
from .overlap import Fingerprint

LOWEST_SHOWN, HIGHEST_SHOWN = 0.01, 0.8
DIAGNOSTIC = "in the diagnostic range"
NO_ESTIMATE = "no estimate"
WIDEST_INTERVAL = 0.8
TOO_FAR = (
    "That is so far beyond it that the risk could be almost anything. Check the value, or leave "
    "it blank to have a risk from the other inputs."
)
DISCLAIMER = "This is a research aid, not a diagnosis."


@dataclass(frozen=True)
class Update:
    """A recalibration: the log odds became `shift` + `factor` times what they were."""

    population: str
    patients: int
    positives: int
    shift: float
    factor: float
    auc: float | None


@dataclass(frozen=True, eq=False)
class RiskModel:
    """It holds no patient rows. `validation` is its cross-validated AUC, Brier score and slope.

    The `patients` had `rows` between them, of which `positives` were cases. `warnings` belong
    with every risk. Its BMI was computed from `body`, if it has one.
    """

    kind: str
    outcome: Outcome
    predictors: tuple[Variable, ...]
    equation: Equation
    threshold: float
    population: str
    patients: int
    positives: int
    validation: Mapping[str, float | None]
    rows: int = 0
    warnings: tuple[str, ...] = ()
    body: Body | None = None
    updates: tuple[Update, ...] = ()
    fingerprints: tuple[Fingerprint, ...] = ()
    origins: tuple[Origin, ...] = field(default=(), kw_only=True)
    """The files that it was learnt or loaded from. They are not saved with it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", self.rows or self.patients)

    @property
    def origin(self) -> str:
        """With its warnings, so that they are wherever the model is named."""
        rows = f"{self.rows:,} rows of " * (self.rows > self.patients)
        learnt = f"The model learnt from {rows}{self.patients:,} patients: {self.population}."
        updates = (
            f"It was recalibrated on {each.patients:,} patients: {each.population}."
            for each in self.updates
        )
        caution = "It may not hold for other people."
        return " ".join([learnt, *updates, *self.warnings, caution, DISCLAIMER])

    def terms(self, values: Floats) -> Floats:
        """Patients x predictors as the equation takes them."""
        return terms_of(self.predictors, measured(self.predictors, values))

    def z_scores(self, values: Floats) -> Floats:
        return self.equation.z_scores(self.terms(values))

    def learnt_from(self, values: Floats) -> bool:
        """Whether these patients have the training set's size, and its means and spreads."""
        if len(values) != self.rows:
            return False
        values = measured(self.predictors, values)
        # Version 1 learnt from implausible cells too.
        for cells in (np.where(implausible(self.predictors, values), np.nan, values), values):
            z = self.equation.z_scores(terms_of(self.predictors, cells))
            z = z[:, self.equation.high > self.equation.low]
            if (np.abs(np.nansum([z, z**2 - 1], axis=1)) < 1e-7 * len(z)).all():
                return True
        return False

    def limits_of(self, place: int) -> Limits:
        """What a numeric predictor can plausibly be."""
        column = int(np.searchsorted(owners(self.predictors), place))
        typical = self.equation.typical(column)
        return Limits.of(self.predictors[place], typical, *self.range_of(place))

    def unit_of(self, place: int) -> str:
        """The one that was stated, or else the one that a known measure's values suit."""
        predictor = self.predictors[place]
        unit = None if predictor.levels else self.limits_of(place).unit
        return predictor.unit or (unit.name if unit else "")

    def range_of(self, place: int) -> tuple[float, float]:
        """The range of a numeric predictor that the model learnt from."""
        column = np.searchsorted(owners(self.predictors), place)
        return float(self.equation.low[column]), float(self.equation.high[column])

    def range_text(self, place: int) -> str:
        low, high = self.range_of(place)
        return f"{low:g} to {high:g} {self.predictors[place].unit}".strip()


@dataclass(frozen=True, eq=False)
class Risks:
    """Per patient; NaN where `refusals` says why there is none.

    Another sample of patients could have given from `interval_low` to `interval_high` (95%).
    Blank inputs leave the risk between `low` and `high` (95%); `blanks` names them. `beyond`
    names the values outside the model's range, `pooled` the unknown levels, and `diagnostic` the
    values that have a patient `flagged` with any risk, or none.
    """

    risk: Floats
    low: Floats
    high: Floats
    interval_low: Floats
    interval_high: Floats
    blanks: Strings
    refusals: Strings
    beyond: Strings
    pooled: Strings
    diagnostic: Strings
    flagged: Bools

    def note(self, row: int) -> str:
        blanks = self.blanks[row] and f"Not measured: {self.blanks[row]}"
        cautions = self.beyond[row], self.pooled[row], blanks
        rest = [self.refusals[row]] if self.refusals[row] else cautions
        return " ".join(filter(None, [self.diagnostic[row], *rest]))

    def shown(self, row: int) -> str:
        if self.diagnostic[row]:
            return DIAGNOSTIC
        return NO_ESTIMATE if self.refusals[row] else risk_text(self.risk[row])

    @property
    def flags(self) -> Strings:
        """A row without a risk is not cleared: someone must check it."""
        others = np.where(self.refusals != "", "check", "no")
        return np.where(self.flagged, "yes", others).astype(object)


def risk_text(risk: float) -> str:
    """Extreme risks rest on few patients, so they are shown as a band."""
    if risk > HIGHEST_SHOWN:
        return f"over {HIGHEST_SHOWN:.0%}"
    return f"under {LOWEST_SHOWN:.0%}" if risk < LOWEST_SHOWN else f"{risk:.0%}"


def span_text(low: float, high: float) -> str:
    """An interval's ends. No risk is 0% or 100%, so none is rounded to that."""

    def end(risk: float) -> str:
        if not 0.001 <= risk <= 0.99:
            return "under 0.1%" if risk < 0.001 else "over 99%"
        return f"{risk:.1%}" if risk < 0.01 else f"{risk:.0%}"

    return " to ".join(dict.fromkeys([end(low), end(high)]))


def predict(
    model: RiskModel, values: Floats, refusals: Strings, pooled: Strings, diagnostic: Strings
) -> Risks:
    """`values` is patients x predictors; the texts are what was found in reading them."""
    values, refusals = measured(model.predictors, values), refusals.copy()
    blanks, beyond = np.full((2, len(values)), "", dtype=object)
    for place, predictor in enumerate(model.predictors):
        column = values[:, place]
        blanks[np.isnan(column)] += f", {predictor.label}"
        if predictor.levels:
            continue
        limits, (low, high) = model.limits_of(place), model.range_of(place)
        unit = limits.other_unit_of(column)
        refused = limits.excludes(column) | (unit.allows(column) if unit else False)
        for row in np.flatnonzero(refused):
            objection = limits.objection(column[row], unit)
            refusals[row] += f" {predictor.label} {column[row]:g} {objection}"
        column[refused] = np.nan
        for row in np.flatnonzero((column < low) | (column > high)):
            beyond[row] += (
                f" {predictor.label} {column[row]:g} is beyond the range that the model learnt "
                f"from ({model.range_text(place)}), so the risk is extrapolated."
            )
    refusals[np.isnan(values).all(axis=1) & (refusals == "")] = "Every input is blank."
    terms, beyond[refusals != ""] = terms_of(model.predictors, values), ""
    risk, low_end, high_end = np.where(refusals == "", model.equation.risks(terms), np.nan)
    least, most = model.equation.interval(terms, risk)
    beyond[(most - least > WIDEST_INTERVAL) & (beyond != "")] += f" {TOO_FAR}"
    return Risks(
        risk,
        low_end,
        high_end,
        least,
        most,
        _trimmed(blanks),
        _trimmed(refusals),
        _trimmed(beyond),
        _trimmed(pooled),
        _trimmed(diagnostic),
        (risk >= model.threshold) | (diagnostic != ""),
    )


def pushes(model: RiskModel, values: Floats) -> Floats:
    """For one patient, each predictor's change to the log odds of an average one; NaN if blank."""
    equation = model.equation
    terms = equation.terms(model.z_scores(values[None]))[0]
    # A curve's mean over patients is not its value at their mean.
    curved = [each.term for each in equation.splines]
    terms[curved] -= equation.terms(np.outer(NORMAL_SCORES, np.ones(len(terms)))).mean(0)[curved]
    return np.bincount(owners(model.predictors), terms).astype(np.float64)


def _trimmed(texts: Strings) -> Strings:
    return np.array([text.lstrip(", ") for text in texts], dtype=object)
