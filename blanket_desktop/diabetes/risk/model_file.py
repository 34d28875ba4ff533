"""A risk model as versioned JSON: its equation and descriptions, and no patient rows."""

import json
import os
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ... import __version__
from ...arrays import Floats
from ...data.variable import Variable
from ...errors import BlanketError
from ...origin import Origin
from ..cohort.build import LARGEST_VALUE, MOST_COLUMNS
from ..cohort.outcome import Outcome
from ..settings import RISK_MODELS
from .equation import Equation
from .model import RiskModel

FORMAT = "blanket-risk-model"
VERSION = 2
_MOST_BYTES = 20_000_000


def model_state(model: RiskModel) -> dict[str, Any]:
    equation = {
        field.name: np.asarray(getattr(model.equation, field.name)).tolist()
        for field in fields(Equation)
    }
    state = {"format": FORMAT, "version": VERSION, **asdict(model), "equation": equation}
    del state["origins"]
    return state


def restore_model(state: Any) -> RiskModel:
    """Raises LookupError, TypeError or ValueError for values that do not make a model."""
    added = {"pool": ""} if state["version"] == 1 else {}
    predictors = tuple(restore_predictor({**each, **added}) for each in state["predictors"])
    width = sum(predictor.width for predictor in predictors)
    if not 0 < width <= MOST_COLUMNS or state["kind"] not in RISK_MODELS:
        raise ValueError("its kind or its number of predictors is not possible")
    if not 0 < _typed(state, "threshold", float) < 1:
        raise ValueError("“threshold” must lie between 0 and 1")
    return RiskModel(
        state["kind"],
        restore_outcome(state["outcome"]),
        predictors,
        _restore_equation(state["equation"], width),
        state["threshold"],
        _typed(state, "population", str),
        _typed(state, "patients", int),
        _typed(state, "positives", int),
        {
            name: None
            if state["validation"][name] is None
            else float(_numbers(state["validation"], name))
            for name in ("auc", "brier", "calibration_slope")
        },
    )


def restore_predictor(state: Any) -> Variable:
    name, label, unit, caution, pool = (
        _typed(state, key, str) for key in ("name", "label", "unit", "caution", "pool")
    )
    aliases, levels = _texts(state, "aliases"), _texts(state, "levels")
    if len(levels) == 1:
        raise ValueError(f"“{name}” has only one level")
    if pool and pool not in levels:
        raise ValueError(f"the pool of “{name}” is not one of its levels")
    return Variable(
        name, label, unit, caution, aliases, levels, _typed(state, "zero_is_blank", bool), pool
    )


def restore_outcome(state: Any) -> Outcome:
    (negative, positive), (absent, present) = _texts(state, "values"), _texts(state, "names")
    return Outcome(_typed(state, "column", str), (negative, positive), (absent, present))


def load_risk_model(path: str | os.PathLike[str]) -> RiskModel:
    path = Path(path)
    try:
        origin = Origin.of(path, is_data=False)
        with path.open("rb") as file:
            state = json.loads(file.read(_MOST_BYTES))
        if not isinstance(state, dict) or state.get("format") != FORMAT:
            raise ValueError("it does not say that it is one")
        if _typed(state, "version", int) > VERSION:
            raise BlanketError(
                f"“{path}” was saved by a newer Blanket Desktop than this one ({__version__}). "
                "Update the app to use it."
            )
        return replace(restore_model(state), origins=(origin,))
    except OSError as error:
        raise BlanketError(f"“{path}” could not be opened: {error.strerror}.") from error
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BlanketError(
            f"“{path}” is damaged, or is not a risk model ({cause}). Choose the model.json that a "
            "diabetes analysis saved."
        ) from error


def _restore_equation(state: Any, width: int) -> Equation:
    low, high, logged, centre, scale, linear, quadratic, mean = (
        _numbers(state, key, width)
        for key in ("low", "high", "logged", "centre", "scale", "linear", "quadratic", "mean")
    )
    covariance = _numbers(state, "covariance", width, width)
    if (low > high).any() or (scale < 1e-100).any() or (low[logged != 0] < 0).any():
        raise ValueError("its ranges or scales are not possible")
    if not np.allclose(covariance, covariance.T) or np.linalg.eigvalsh(covariance)[0] < 1e-9:
        raise ValueError("“covariance” is not a covariance matrix")
    intercept = float(_numbers(state, "intercept"))
    return Equation(
        low, high, logged != 0, centre, scale, intercept, linear, quadratic, mean, covariance
    )


def _typed(state: Any, key: str, kind: type) -> Any:
    if type(state[key]) is not kind:
        raise TypeError(f"“{key}” has the wrong type")
    return state[key]


def _texts(state: Any, key: str) -> tuple[str, ...]:
    texts = state[key]
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise TypeError(f"“{key}” must be a list of texts")
    return tuple(texts)


def _numbers(state: Any, key: str, *shape: int) -> Floats:
    numbers = np.array(state[key], dtype=np.float64)
    if numbers.shape != shape or not (np.abs(numbers) <= LARGEST_VALUE).all():
        raise ValueError(f"“{key}” has missing or impossible numbers")
    return numbers
