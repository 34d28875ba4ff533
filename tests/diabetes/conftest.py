from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.data.opening import open_table
from blanket_desktop.diabetes.pima import EXAMPLE

KAGGLE = "Pregnancies Glucose BloodPressure SkinThickness Insulin BMI DiabetesPedigreeFunction Age"


@pytest.fixture(scope="session")
def reference():
    return pd.read_csv(Path(__file__).parents[1] / "data" / "pima_rows.csv")


@pytest.fixture(scope="session")
def pima_analysis():
    return evaluate_diabetes(EXAMPLE)


@pytest.fixture
def kaggle():
    """Pima under the column names that most people download."""
    table = open_table(EXAMPLE)
    names = zip(KAGGLE.split(), table.grid.columns, strict=False)
    frame = pd.DataFrame({name: table.texts(column).astype(float) for name, column in names})
    return frame.assign(Outcome=(table.texts("class") == "tested_positive").astype(int))


@pytest.fixture
def clinic():
    """Made-up patients, typed as people type: mixed spellings, blanks, an ID and a remark."""
    random = np.random.default_rng(0)
    size = 160
    glucose = random.normal(6, 1.2, size).round(1)
    thirsty = random.random(size) < 0.4
    diabetic = glucose + 1.5 * thirsty + random.normal(0, 0.8, size) > 7

    def spelt(answers):
        yes, no = ["Yes", "yes ", " YES", "Y"], ["No", "no", "NO ", "n"]
        return [random.choice(yes if answer else no) for answer in answers]

    frame = pd.DataFrame(
        {
            "Patient No.": [f"{number:04}" for number in random.permutation(size)],
            "Diabetes": spelt(diabetic),
            "Fasting glucose": glucose.astype(str),
            "Age": random.integers(25, 80, size),
            "Thirst": spelt(thirsty),
            "Smoking": random.choice(["never", "Former", "current"], size),
            "Remark": [f"seen by the nurse on visit {number}" for number in range(size)],
        }
    )
    frame.loc[[3, 40], "Fasting glucose"] = ""
    frame.loc[[5], "Thirst"] = "N/A"
    frame.loc[[7, 8, 9], "Diabetes"] = ""
    return frame


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parents[1] / "data" / "inputs"
