"""The calculator: a risk model as one page that needs nothing else.

Every limit and constant comes from here. The page's script only does the sums.
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...data.table import blank_numbers
from ...diabetes import wording
from ...diabetes.analysis import Analysis
from ...diabetes.cohort.diagnostic import diagnostic_limits, predicts_diabetes
from ...diabetes.cohort.measures import (
    BODY_MASS,
    GLUCOSE,
    HBA1C,
    HEIGHT,
    WEIGHT,
    Measure,
    Unit,
    is_fasting_glucose,
    is_two_hour_glucose,
    measure_named,
)
from ...diabetes.cohort.pooling import POOL, is_withheld
from ...diabetes.risk import equation as sums
from ...diabetes.risk.inputs import WRONG_GLUCOSE
from ...diabetes.risk.model import (
    DIAGNOSTIC,
    HIGHEST_SHOWN,
    LOWEST_SHOWN,
    NO_ESTIMATE,
    TOO_FAR,
    WIDEST_INTERVAL,
    RiskModel,
)
from ...documents.blocks import Block, Bullets, Document, Heading, PageBreak, Paragraph
from ...documents.html import html_page
from ...numerics.intervals import Z_95
from ...spelling.units import split_unit
from ...storage.model import shareable
from ...writing.files import Inputs, Location, write_bytes
from .points import points_blocks
from .sections import record_of

_FASTING, _RANDOM = "Fasting glucose", "Random glucose"
_ROLES = {BODY_MASS: "bmi", HEIGHT: "height", WEIGHT: "weight"}


def write_calculator(source: RiskModel | Analysis, path: Location, inputs: Inputs = ()) -> None:
    """One offline page for any browser. It holds the model's equation, and no patient's row."""
    model, patients = _parts(source)
    write_bytes(path, calculator_page(source, patients).encode(), [*model.origins, *inputs])


def calculator_page(source: RiskModel | Analysis, patients: Floats | None) -> str:
    """The points chart's error is measured on `patients`."""
    model = _parts(source)[0]
    blocks: list[Block] = [
        Heading("Whom it is for, and how well it does"),
        *_about(source),
        PageBreak(),
        Heading("Points chart, for paper"),
        *points_blocks(model, patients),
    ]
    whom = model.updates[-1].population if model.updates else model.population
    document = Document(
        f"Risk of {model.outcome.event}",
        blocks,
        f"For {whom}. What you type stays on this device, and is not saved.",
    )
    return html_page(document, template="calculator.html", model=_state(model))


def points_document(source: RiskModel | Analysis) -> Document:
    model, patients = _parts(source)
    blocks = [*_about(source), *points_blocks(model, patients)]
    return Document(f"Points chart: the risk of {model.outcome.event}", blocks)


def _parts(source: RiskModel | Analysis) -> tuple[RiskModel, Floats | None]:
    if isinstance(source, RiskModel):
        return shareable(source), None
    return shareable(source.model), source.cohort.values


def _about(source: RiskModel | Analysis) -> Iterator[Block]:
    model = source if isinstance(source, RiskModel) else source.model
    yield Paragraph(model.origin, "warning")
    if isinstance(source, RiskModel):
        yield Bullets(record_of(model))
        return
    check, study = source.risk_check, source.cohort.roles.study
    said = {"Setting": study.setting, "Eligibility": study.eligibility, "Dates": study.dates}
    yield Bullets(
        [
            *(f"{name}: {text}" for name, text in said.items() if text),
            f"Cross-validated, with 95% intervals: {wording.risk_summary(check)}.",
            *wording.verdicts(check, model.threshold)[:2],
        ]
    )


def _state(model: RiskModel) -> dict[str, Any]:
    equation = model.equation
    numbers = asdict(equation) | {
        "precision": np.linalg.inv(equation.covariance),
        "edges": equation.edges,
        "nodes": sums.NODES,
        "weights": sums.WEIGHTS / sums.WEIGHTS.sum(),
        "normalScores": sums.NORMAL_SCORES,
        "stride": sums.STRIDE,
        "tail": sums.TAIL,
        "z95": Z_95,
    }
    del numbers["covariance"]
    is_diabetes = predicts_diabetes(model.outcome, model.predictors)
    fields = [_field(model, place, is_diabetes) for place in range(len(model.predictors))]
    return {
        "equation": _listed(numbers),
        "fields": [*fields, *_body_fields(fields), *(_test_fields(model) if is_diabetes else ())],
        "threshold": model.threshold,
        "shown": [LOWEST_SHOWN, HIGHEST_SHOWN],
        "warnings": model.warnings,
        "widestInterval": WIDEST_INTERVAL,
        "words": {
            "diagnostic": DIAGNOSTIC,
            "none": NO_ESTIMATE,
            "wrongGlucose": WRONG_GLUCOSE,
            "tooFar": TOO_FAR,
        },
    }


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _listed(each) for name, each in value.items()}
    if isinstance(value, tuple):
        return [_listed(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _field(model: RiskModel, place: int, is_diabetes: bool) -> dict[str, Any]:
    predictor = model.predictors[place]
    field = {"label": predictor.label, "caution": predictor.caution, "isPredictor": True}
    if levels := predictor.levels:
        choices = [(level, at) for at, level in enumerate(levels) if not is_withheld(level)]
        if predictor.pool not in ("", POOL):
            choices.append((POOL, levels.index(predictor.pool)))
        return field | {"choices": choices, "terms": len(levels) - 1}
    limits = model.limits_of(place)
    own = limits.unit or Unit(
        predictor.unit, (max(limits.low, -1e300), min(limits.high, 1e300)), None
    )
    # A unit that the user named is shown as they spelt it.
    is_spelt = not limits.measure or len(limits.measure.units) == 1
    units = _units(
        limits.measure, replace(own, name=predictor.unit or own.name) if is_spelt else own
    )
    if len(units) > 1:  # The list beside the box says the unit.
        field["label"] = _without_unit(predictor.label, limits.measure)
    field |= {
        "units": units,
        "range": model.range_of(place),
        "blanks": blank_numbers(predictor),
        "role": _role(model, place),
        "toBase": own.size or 1,
        "isKnown": limits.unit is not None,
        "diagnostic": _diagnostic(predictor.label) if is_diabetes else [],
    }
    if is_two_hour_glucose(predictor.label):
        field["otherKinds"] = {
            name: _diagnostic(name) if is_diabetes else [] for name in (_FASTING, _RANDOM)
        }
    return field


def _without_unit(label: str, measure: Measure | None) -> str:
    bare = split_unit(label)[0]
    return bare if measure and measure.stated_unit(label) else label


def _role(model: RiskModel, place: int) -> str | None:
    """Its part in computing BMI. Of two weights, neither is known to be the one to use."""
    measures = [None if each.levels else measure_named(each.label) for each in model.predictors]
    measure = measures[place]
    is_clear = measures.count(measure) == 1 and model.limits_of(place).unit
    return _ROLES.get(measure) if measure and (is_clear or measure is BODY_MASS) else None


def _units(measure: Measure | None, own: Unit) -> list[dict[str, Any]]:
    """The model's first. In the model's unit, a value is `zero` + `size` times what was typed."""
    others = [u for u in measure.units if u.usual and u.limits != own.limits] if measure else []
    return [
        {
            "name": unit.name,
            "limits": unit.limits,
            "zero": (zero := unit.converted(0, own)),
            "size": unit.converted(1, own) - zero,
        }
        for unit in (own, *others)
    ]


def _diagnostic(name: str) -> list[dict[str, Any]]:
    return [
        {"unit": unit.name, "limits": unit.limits, "from": limit}
        for unit, limit in diagnostic_limits(name).items()
    ]


def _body_fields(fields: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    roles = {each.get("role") for each in fields}
    for measure in (HEIGHT, WEIGHT) if "bmi" in roles else ():
        if (role := _ROLES[measure]) not in roles:
            units = _units(measure, measure.units[0])
            yield {
                "label": role.capitalize(),
                "units": units,
                "role": role,
                "toBase": 1,
                "isKnown": True,
            }


def _test_fields(model: RiskModel) -> Iterator[dict[str, Any]]:
    """The tests that are no predictors: they give no risk, but can still flag the patient."""
    numbers = [(at, each.label) for at, each in enumerate(model.predictors) if not each.levels]
    for name, measure in {"HbA1c": HBA1C, _FASTING: GLUCOSE, _RANDOM: GLUCOSE}.items():
        same = [(at, label) for at, label in numbers if measure_named(label) is measure]
        if not any(is_fasting_glucose(label) == (name == _FASTING) for _, label in same):
            unit = (same and model.limits_of(same[0][0]).unit) or measure.units[0]
            yield {
                "label": name,
                "units": _units(measure, unit),
                "diagnostic": _diagnostic(name),
                "isKnown": True,
            }
