"""A risk model as versioned JSON: its equation and descriptions, and no patient rows."""

import base64
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..data.table import LARGEST_VALUE
from ..data.variable import Variable
from ..diabetes.cohort.build import MOST_TERMS
from ..diabetes.cohort.pooling import withheld, without_rare_cells
from ..diabetes.cohort.predictors import owners
from ..diabetes.risk.equation import Equation
from ..diabetes.risk.model import RiskModel
from ..diabetes.settings import RISK_MODELS
from ..errors import BlanketError
from ..origin import Origin
from ..writing.files import Inputs, Location, was_opened_from, write_json
from .archive import SIGNS_OF_DAMAGE
from .migrations import upgraded_model
from .table import check_variable
from .values import TooNewError, plain, require, validated

FORMAT = "blanket-risk-model"
VERSION = 2
_MOST_BYTES = 20_000_000


def save_risk_model(model: RiskModel, path: Location, inputs: Inputs = ()) -> None:
    inputs = [*model.origins, *inputs]
    write_json(path, model_state(model), inputs, lambda old: was_opened_from(old, inputs))


def load_risk_model(path: Location) -> RiskModel:
    try:
        origin = Origin.of(Path(path), is_data=False)
        with Path(path).open("rb") as file:
            state = json.loads(file.read(_MOST_BYTES))
        return replace(restore_model(state, path), origins=(origin,))
    except OSError as error:
        raise BlanketError(f"“{path}” could not be opened: {error.strerror}.") from error
    except SIGNS_OF_DAMAGE as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BlanketError(
            f"“{path}” is damaged, or is not a risk model ({cause}). Choose the model.json that a "
            "diabetes analysis saved."
        ) from error


def shareable(model: RiskModel) -> RiskModel:
    """With no rare level named, as one of version 1 may have."""
    return replace(model, predictors=tuple(_shareable_predictors(model)))


def model_state(model: RiskModel) -> dict[str, Any]:
    state = {"format": FORMAT, "version": VERSION, **plain(shareable(model), "origins")}
    return dict(json.loads(json.dumps(state, default=np.ndarray.tolist)))


def restore_model(state: Any, path: Location = "") -> RiskModel:
    is_model = isinstance(state, dict) and state.get("format") == FORMAT
    require(is_model, "it does not say that it is one")
    if state["version"] > VERSION:
        raise TooNewError(path)
    if state["version"] < VERSION:
        state = upgraded_model(state)
    content = {name: state[name] for name in state.keys() - {"format", "version"}}
    model = validated(RiskModel, content, path)
    check_model(model)
    return model


def check_model(model: RiskModel) -> None:
    for each in model.predictors:
        check_variable(each)
        require(each.is_measurable, f"“{each.name}” cannot be a predictor")
        require(each.kind == "number" or len(each.levels) > 1, f"“{each.name}” has only one level")
    terms = len(owners(model.predictors)) if model.predictors else 0
    is_possible = 0 < terms <= MOST_TERMS and model.kind in RISK_MODELS
    require(is_possible, "its kind or its number of predictors is not possible")
    require(0 < model.threshold < 1, "“threshold” must lie between 0 and 1")
    for name in ("auc", "brier", "calibration_slope"):
        _check_numbers(name, model.validation[name] or 0.0, ())
    _check_equation(model.equation, terms)
    _check_curves(model.equation, terms)
    for known in model.fingerprints:
        is_possible = 0 <= known.chance < 1 and 0 < known.recorded <= 1 and 0 < known.fineness < 1e6
        require(is_possible and base64.b64decode(known.bits), "its fingerprint is not possible")
    require(model.rows > 0, "it learnt from nobody")


def _shareable_predictors(model: RiskModel) -> Iterator[Variable]:
    """A level's term is centred on its share of the patients, which tells whether it is rare."""
    owner = owners(model.predictors)
    for place, each in enumerate(model.predictors):
        if each.kind == "category":
            shares = model.equation.centre[owner == place]
            sizes = np.rint(np.array([1 - shares.sum(), *shares]) * model.rows)
            each = without_rare_cells(withheld(each, sizes.astype(np.intp)))
        yield each


def _check_equation(equation: Equation, terms: int) -> None:
    shapes = {"intercept": (), "covariance": (terms, terms)}
    for name in ("low", "high", "logged", "centre", "scale", "linear", "quadratic", "mean"):
        shapes[name] = (terms,)
    for name, shape in shapes.items():
        _check_numbers(name, getattr(equation, name), shape)
    low, covariance = equation.low, equation.covariance
    is_wrong = (low > equation.high) | (equation.scale < 1e-100) | (equation.logged & (low < 0))
    require(not is_wrong.any(), "its ranges or scales are not possible")
    require(
        np.allclose(covariance, covariance.T) and np.linalg.eigvalsh(covariance)[0] >= 1e-9,
        "“covariance” is not a covariance matrix",
    )


def _check_curves(equation: Equation, terms: int) -> None:
    for spline in equation.splines:
        require(0 <= spline.term < terms, "a spline belongs to no term")
        _check_numbers("beyond", spline.beyond, (2,))
        for name in ("knots", "cubic"):
            _check_numbers(name, getattr(spline, name), (spline.knots.size,))
    if equation.uncertainty is not None:
        _check_numbers("uncertainty", equation.uncertainty, equation.coefficients.shape * 2)


def _check_numbers(name: str, numbers: Any, shape: tuple[int, ...]) -> None:
    is_possible = np.shape(numbers) == shape and (np.abs(numbers) <= LARGEST_VALUE).all()
    require(is_possible, f"“{name}” has missing or impossible numbers")
