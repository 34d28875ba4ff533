"""The exported calculator in a real browser engine, against `patient_risk`."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QUrl

import blanket_desktop as blanket
from blanket_desktop.diabetes.pima import EXAMPLE
from ui.widgets.web import LockedView

DATA = Path(__file__).parents[1] / "data"
MARKUP = "</script><img src=x>"
TWO_HOUR = "Two hours into a tolerance test"
# Each entry is a field's label, its text, and then any choices in the lists beside it.
TYPE_IN = """(patients) => patients.map((entries) => {
    const [form] = document.forms;
    form.reset();
    for (const [name, text, ...choices] of entries) {
        const labels = [...form.querySelectorAll('label')];
        const label = labels.find((l) => name.startsWith(l.textContent));
        label.control.value = text;
        for (const option of label.parentNode.querySelectorAll('option'))
            if (choices.includes(option.text)) option.selected = true;
    }
    form.dispatchEvent(new Event('change'));
    const [text, ...shown] = ['answer', 'figure', 'interval', 'side', 'range'].map(
        (id) => document.getElementById(id).textContent);
    return { ...assess(), shown, text, images: document.images.length };
})"""


@pytest.fixture
def calculator(qtbot, tmp_path):
    view = LockedView(None, folders=[tmp_path])
    qtbot.addWidget(view)

    def answers(model, patients):
        blanket.write_calculator(model, path := tmp_path / "calculator.html")
        with qtbot.waitSignal(view.loadFinished, timeout=60_000):
            view.load(QUrl.fromLocalFile(str(path)))
        with qtbot.waitCallback(timeout=60_000) as answer:
            script = f"JSON.stringify(({TYPE_IN})({json.dumps(patients)}))"
            view.page().runJavaScript(script, 0, answer)
        return json.loads(answer.args[0])

    return answers


@pytest.fixture(scope="module")
def models():
    random, size = np.random.default_rng(0), 900
    age, hba1c = random.integers(20, 90, size), random.normal(5.5, 0.35, size).round(1)
    bmi, smoking = random.normal(28, 4, size).round(1), random.integers(0, 3, size)
    odds = ((age - 55) / 15) ** 2 + 2 * (hba1c - 5.5) + (bmi - 28) / 6 - smoking / 2 - 2
    frame = pd.DataFrame(
        {
            "Age": age,
            "HbA1c (%)": hba1c,
            "BMI": bmi,
            "Cholesterol (mmol/L)": random.normal(5, 0.8, size).round(1),
            MARKUP: np.array(["never", "former", MARKUP])[smoking],
            "Diabetes": random.logistic(size=size) < odds,
        }
    )
    found = {
        kind: blanket.evaluate_diabetes(frame, folds=2, compare=False, risk_model=kind).model
        for kind in ("logistic", "naive_bayes")
    }
    assert found["logistic"].equation.splines and found["naive_bayes"].equation.quadratic.any()
    return found | {
        "pima": blanket.evaluate_diabetes(EXAMPLE, folds=2, compare=False).model,
        "format 1": blanket.load_risk_model(DATA / "risk_model_v1.json"),
        "format 1, bayes": blanket.load_risk_model(DATA / "risk_model_v1_bayes.json"),
    }


def random_patient(model, random):
    """Some have no blanks and some many; a few values are beyond the range, or far beyond it."""
    patient, blanks = {}, random.choice([0, 0.15, 0.6])
    for place, each in enumerate(model.predictors):
        if random.random() < blanks:
            continue
        if each.levels:
            # Format 1 kept rare remarks, which the page must not name.
            patient[each] = str(random.choice([one for one in each.levels if "remark" not in one]))
        else:
            low, high = model.range_of(place)
            value = random.uniform(low, high) * random.choice([1, 1.2, 18], p=[0.9, 0.09, 0.01])
            patient[each] = f"{value:.2f}"
    return patient


@pytest.mark.parametrize("name", ["logistic", "naive_bayes", "pima", "format 1", "format 1, bayes"])
def test_it_agrees_with_patient_risk(calculator, models, name):
    model, random = models[name], np.random.default_rng(1)
    patients = list(filter(None, (random_patient(model, random) for _ in range(100))))
    typed = [[[each.label, text, TWO_HOUR] for each, text in one.items()] for one in patients]
    scored = 0
    for patient, page in zip(patients, calculator(model, typed), strict=True):
        own = blanket.patient_risk(model, {each.name: text for each, text in patient.items()})
        assert page["risk"] == pytest.approx(own.risk, abs=1e-6)
        assert page["shown"][:2] == [own.text.capitalize(), own.interval_text]
        assert page["shown"][2].startswith("Flagged") == bool(own.flagged)
        if own.risk is not None:
            scored += 1
            assert page["interval"] == pytest.approx(own.interval, abs=1e-6)
            ends = own.blank_range or (own.risk, own.risk)
            assert [page["low"], page["high"]] == pytest.approx(ends, abs=1e-6)
            assert bool(page["shown"][3]) == bool(own.blank_range and not own.diagnostic)
            assert bool(page["beyond"]) == own.extrapolated
        assert page["images"] == 0
    assert scored > 60


def test_other_units_and_a_height_and_weight_give_the_same_risk(calculator, models):
    model = models["logistic"]
    own = blanket.patient_risk(model, {"HbA1c (%)": 6, "Cholesterol (mmol/L)": 5.17, "BMI": 26.7})
    hba1c, cholesterol = (model.predictors[place].label for place in (1, 3))
    height, weight = "Height, in place of BMI", "Weight, in place of BMI"
    metric = [[hba1c, "6,0"], [cholesterol, "5.17"], [height, "177.8"], [weight, "84.4"]]
    other = [[hba1c, "42", "mmol/mol"], [cholesterol, "200", "mg/dL"]]
    other += [[height, "70", "inches"], [weight, "186", "lb"]]
    for page in calculator(model, [metric, other]):
        assert page["risk"] == pytest.approx(own.risk, abs=0.003)


def test_the_guards_hold(calculator, models):
    glucose, bmi = "Two-hour plasma glucose", ["Body mass index", "30"]
    cases = [
        ([glucose, "8", TWO_HOUR], "No estimate", "another unit"),
        ([glucose, "14o", TWO_HOUR], "No estimate", "not a number"),
        ([glucose, "150"], "No estimate", "Choose which glucose"),
        ([glucose, "110", "Fasting glucose"], "No estimate", "two hours into"),
        ([glucose, "126", "Fasting glucose"], "In the diagnostic range", "126 mg/dL or more"),
        ([glucose, "11.1", "mmol/L"], "In the diagnostic range", "11.1 mmol/L or more"),
        (["HbA1c", "48", "mmol/mol"], "In the diagnostic range", "HbA1c 48 is in"),
        (["HbA1c", "53"], "No estimate", "If it is in mmol/mol"),
        (["Fasting glucose", "7", "mmol/L"], "In the diagnostic range", "7 mmol/L or more"),
        (["Age", "150"], "No estimate", "not plausible"),
    ]
    model = replace(models["pima"], warnings=(f"{MARKUP} gives the answer away.",))
    *pages, old = calculator(model, [*([bmi, case[0]] for case in cases), [["Age", "105"]]])
    for (_, figure, words), page in zip(cases, pages, strict=True):
        assert page["shown"][0] == figure and words in page["text"]
    assert "extrapolated" in old["shown"][2] and model.warnings[0] in old["text"]
    assert old["images"] == 0


def test_a_value_that_leaves_the_risk_open_has_the_same_advice(calculator, models):
    model = models["pima"]
    skin = model.predictors[3]
    for value, is_open in (("70", False), ("500", True)):
        (page,) = calculator(model, [[[skin.label, value]]])
        own = blanket.patient_risk(model, {skin.name: value})
        assert page["shown"][1] == own.interval_text
        assert ("almost anything" in page["text"]) == ("almost anything" in own.notes[0]) == is_open
