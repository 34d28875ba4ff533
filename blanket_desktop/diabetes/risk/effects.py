"""What each predictor does to the odds, the others being equal, in the predictor's own unit."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats
from ...data.variable import Variable
from ...numerics.intervals import Z_95, Estimate
from ..cohort.pooling import round_step
from ..cohort.predictors import owners
from .equation import Equation
from .model import RiskModel

_POINTS = 61


@dataclass(frozen=True, eq=False)
class Effect:
    """`odds_ratios` are named for their contrast, such as "per 10 mg/dL" or "Yes against No".

    `shape` is "levels", "straight", "logarithm" or "curve". `curve` has a row of odds ratio, low
    and high for each of `values` (a category's are its levels' places), against `reference`. The
    intervals are NaN for a model of version 1.
    """

    predictor: Variable
    shape: str
    odds_ratios: dict[str, Estimate]
    reference: float
    values: Floats
    curve: Floats


def effects(model: RiskModel) -> list[Effect]:
    """One for each predictor, in the model's order."""
    owner = owners(model.predictors)
    return [
        _of_levels(model.equation, each, owner == place)
        if each.levels
        else _of_number(model.equation, replace(each, unit=model.unit_of(place)), owner == place)
        for place, each in enumerate(model.predictors)
    ]


def _of_levels(equation: Equation, predictor: Variable, terms: Bools) -> Effect:
    first, *others = predictor.levels
    curve = _ratios(equation, terms, np.eye(len(others) + 1)[:, 1:])
    ratios = {
        f"{level} against {first}": Estimate(*row)
        for level, row in zip(others, curve[1:].tolist(), strict=True)
    }
    return Effect(predictor, "levels", ratios, 0, np.arange(len(curve), dtype=float), curve)


def _of_number(equation: Equation, predictor: Variable, terms: Bools) -> Effect:
    term = int(terms.argmax())
    low, high = float(equation.low[term]), float(equation.high[term])
    step = round_step(0.6 * (equation.value_at(term, 1) - equation.value_at(term, -1)))
    if low % 1 == high % 1 == 0 and high - low >= 3:
        step = max(step, 1)
    reference = round(equation.typical(term) / step) * step
    reference = float(f"{max(min(reference, high - step), low):.6g}")
    is_curved = equation.quadratic[term] or any(each.term == term for each in equation.splines)
    shape = "curve" if is_curved else "logarithm" if equation.logged[term] else "straight"

    def ratios(values: Floats) -> Floats:
        return _ratios(equation, terms, np.r_[reference, values][:, None])[1:]

    unit = f" {predictor.unit}".rstrip()
    if shape == "straight":
        contrasts = {f"per {step:g}{unit}": reference + step}
    else:
        # No one ratio describes a curve.
        ends = (reference + count * step for count in ((-1, 1, 2) if is_curved else (1,)))
        inside = [end for end in ends if low <= end <= high] or [reference + step]
        contrasts = {f"{end:g} against {reference:g}{unit}": end for end in inside}
    rows = ratios(np.array([*contrasts.values()])).tolist()
    named = {name: Estimate(*row) for name, row in zip(contrasts, rows, strict=True)}
    values = np.linspace(low, high, _POINTS)
    return Effect(predictor, shape, named, reference, values, ratios(values))


def _ratios(equation: Equation, terms: Bools, settings: Floats) -> Floats:
    """Each row of `settings`, which are values of these `terms`, against the first."""
    values = np.tile(equation.low, (len(settings), 1))
    values[:, terms] = settings
    z = equation.z_scores(values)
    scores, design = equation.terms(z).sum(axis=1), equation.design(z)
    half = Z_95 * equation.standard_errors(design - design[0])
    logs = scores - scores[0]
    return np.asarray(np.exp(np.column_stack([logs, logs - half, logs + half]).clip(-50, 50)))
