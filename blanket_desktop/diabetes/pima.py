"""What is known about the Pima data, and whether a table really is that data."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..inputs.tables import read_table
from ..locations import resource
from .spelling import name_key

EXAMPLE = resource("samples", "pima_diabetes.arff")
POPULATION = "women of Pima heritage aged 21 or over, from Arizona, USA"


@dataclass(frozen=True)
class Measurement:
    """`names` are its spellings in the ARFF file, on Kaggle and elsewhere."""

    names: tuple[str, ...]
    label: str
    unit: str = ""
    caution: str = ""
    can_be_zero: bool = False
    clustered: bool = True


GLUCOSE = Measurement(
    ("plas", "Glucose"),
    "Two-hour plasma glucose",
    "mg/dL",
    "Two hours into an oral glucose tolerance test; not a fasting value.",
)

MEASUREMENTS = (
    Measurement(
        ("preg", "Pregnancies", "pregnant"), "Pregnancies", can_be_zero=True, clustered=False
    ),
    GLUCOSE,
    Measurement(("pres", "BloodPressure", "pressure"), "Diastolic blood pressure", "mm Hg"),
    Measurement(("skin", "SkinThickness", "triceps"), "Triceps skinfold", "mm"),
    Measurement(("insu", "Insulin"), "Two-hour serum insulin", "µU/mL"),
    Measurement(("mass", "BMI"), "Body mass index", "kg/m²"),
    Measurement(
        ("pedi", "DiabetesPedigreeFunction", "pedigree"),
        "Family-history score",
        caution="The study's diabetes pedigree function.",
        can_be_zero=True,
        clustered=False,
    ),
    Measurement(("age",), "Age", "years", can_be_zero=True),
)
_BY_NAME = {name_key(name): known for known in MEASUREMENTS for name in known.names}


def namesake(column: str) -> Measurement | None:
    """The Pima measurement of that name, which the column may or may not hold."""
    return _BY_NAME.get(name_key(column))


def recognise(columns: Mapping[str, Floats]) -> dict[str, Measurement]:
    """The columns that hold Pima's measurements.

    Names are not enough: a clinic's own "Glucose" is usually a fasting value. So nearly every row
    must be one of Pima's.
    """
    named = {name: known for name in columns if (known := namesake(name))}
    if len(set(named.values())) < max(len(named), 3):
        return {}
    example = read_table(EXAMPLE)
    published = set(_rows([example.numbers(known.names[0]) for known in named.values()]))
    ours = _rows([columns[name][:: len(columns[name]) // 2000 + 1] for name in named])
    return named if sum(row in published for row in ours) >= 0.8 * len(ours) else {}


def _rows(columns: list[Floats]) -> list[tuple[float, ...]]:
    return list(map(tuple, np.nan_to_num(np.column_stack(columns)).round(3).tolist()))
