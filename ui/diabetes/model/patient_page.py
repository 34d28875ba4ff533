"""The form for one patient. Nothing typed here is saved."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from blanket_desktop.data.guidance import Guidance
from blanket_desktop.data.opening import understand
from blanket_desktop.diabetes.charts import push_chart
from blanket_desktop.diabetes.cohort.body import body_mass_index
from blanket_desktop.diabetes.cohort.measures import is_two_hour_glucose
from blanket_desktop.diabetes.cohort.pooling import POOL
from blanket_desktop.diabetes.cohort.study import BMI
from blanket_desktop.diabetes.risk.model import RiskModel, risk_text
from blanket_desktop.diabetes.risk.patient import PatientRisk, patient_risk
from blanket_desktop.readers.tables.read import grid_from
from blanket_desktop.spelling.numbers import plain_number, quantity

from ...views.figure import FigureView
from ...widgets.editors import Editor
from ...widgets.layouts import empty_layout
from ...widgets.plain import button, label
from ..parts import Card, ScrollingPage

_TYPING_PAUSE = 350
_MOST_PUSHES = 12
_TWO_HOUR = "Two hours into a tolerance test"
_GLUCOSE_KINDS = ("Which glucose is it?", _TWO_HOUR, "Fasting glucose", "Random glucose")


class PatientPage(ScrollingPage):
    def __init__(self) -> None:
        super().__init__()
        self._model: RiskModel | None = None
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.glucose_kinds: dict[str, QComboBox] = {}
        self.origin = label()
        self.heading = label(role="heading")
        self.figure = label(role="figure")
        self.interval, self.blank_range = label(), label()
        self.body_fields: dict[str, QLineEdit] = {}
        self.side = label(role="heading")
        self.notes = label()
        self.pushes_title = label("What moves the odds, against an average patient", "muted")
        self.pushes = FigureView(hugs=True)
        self.clear_button = button("Clear the form", self._clear)
        # Half of "148" is out of range, and not worth a message.
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        self._pause.timeout.connect(self._answer)

        self._form = QGridLayout()
        self._form.setHorizontalSpacing(10)
        self._form.setColumnStretch(0, 1)
        form, answer = Card(), Card(leading=True)
        form.body.addLayout(self._form)
        form.body.addSpacing(8)
        form.body.addWidget(self.clear_button, 0, Qt.AlignmentFlag.AlignLeft)
        answer.body.setSpacing(6)
        for line in (
            self.heading,
            self.figure,
            self.interval,
            self.blank_range,
            self.side,
            self.notes,
            self.pushes_title,
            self.pushes,
        ):
            answer.body.addWidget(line)
        sides = QHBoxLayout()
        for card in (form, answer):
            column = QVBoxLayout()
            column.addWidget(card)
            column.addStretch()
            sides.addLayout(column, 1)
        self.column.addWidget(self.origin)
        self.column.addLayout(sides, 1)

    def show_model(self, model: RiskModel) -> None:
        before, self._model = self._model, model
        # What was typed stays when the same model is recalibrated, so that both can be tried.
        if before is None or _questions(before) != _questions(model):
            self._build_form(model)
        self.origin.setText(replace(model, warnings=()).origin)
        self.heading.setText(f"Risk of {model.outcome.event}")
        self._answer()

    def choose_two_hour_glucose(self) -> None:
        for kind in self.glucose_kinds.values():
            kind.setCurrentText(_TWO_HOUR)

    def _build_form(self, model: RiskModel) -> None:
        empty_layout(self._form)
        self.fields, self.glucose_kinds, self.body_fields = {}, {}, {}
        chain: list[QWidget] = []
        for place, predictor in enumerate(model.predictors):
            field: QLineEdit | QComboBox
            if predictor.levels:
                field = QComboBox()
                field.addItems(["Not known", *predictor.levels])
                if predictor.pool not in ("", POOL):
                    field.addItem(POOL)
                field.currentIndexChanged.connect(self._answer)
            else:
                field = QLineEdit(placeholderText="{:g} to {:g}".format(*model.range_of(place)))
                field.textChanged.connect(lambda: self._pause.start())
                field.editingFinished.connect(self._answer)
            field.setFixedWidth(130)
            field.setAccessibleName(predictor.title)
            field.setAccessibleDescription(predictor.caution)
            self._form.addWidget(label(predictor.label), 3 * place, 0)
            self._form.addWidget(Editor(field), 3 * place, 1)
            self._form.addWidget(label(model.unit_of(place), "muted", wrap=False), 3 * place, 2)
            if predictor.caution:
                self._form.addWidget(label(predictor.caution, "muted"), 3 * place + 2, 0, 1, 3)
            self.fields[predictor.name] = field
            chain.append(field)
            if is_two_hour_glucose(predictor.label) and not predictor.levels:
                kind = self.glucose_kinds[predictor.name] = QComboBox()
                kind.addItems(_GLUCOSE_KINDS)
                kind.setAccessibleName(_GLUCOSE_KINDS[0])
                kind.currentIndexChanged.connect(self._answer)
                self._form.addWidget(Editor(kind), 3 * place + 1, 0, 1, 2)
                chain.append(kind)
        chain += self._add_body(model)
        for earlier, following in pairwise([*chain, self.clear_button]):
            self.setTabOrder(earlier, following)

    def _add_body(self, model: RiskModel) -> list[QLineEdit]:
        if (body := model.body) is None:
            return []
        line = 3 * len(model.predictors)
        self._form.addWidget(label("Or leave BMI blank, and give:", "muted"), line, 0, 1, 3)
        parts = (body.height, "Height", "cm, m or in"), (body.weight, "Weight", body.weight_unit)
        for place, (name, title, unit) in enumerate(parts, line + 1):
            field = self.body_fields[name] = QLineEdit()
            field.setFixedWidth(130)
            field.setAccessibleName(title)
            field.textChanged.connect(lambda: self._pause.start())
            field.editingFinished.connect(self._answer)
            self._form.addWidget(label(title), place, 0)
            self._form.addWidget(field, place, 1)
            self._form.addWidget(label(unit, "muted", wrap=False), place, 2)
        return list(self.body_fields.values())

    def _clear(self) -> None:
        for field in (
            *self.fields.values(),
            *self.glucose_kinds.values(),
            *self.body_fields.values(),
        ):
            if isinstance(field, QLineEdit):
                field.clear()
            else:
                field.setCurrentIndex(0)
        self._answer()

    def _answer(self) -> None:
        self._pause.stop()
        if (model := self._model) is None:
            return
        found = self._risk(model)
        self.figure.setText("–" if found.flagged is None else found.text.capitalize())
        side = "Flagged: at or above" if found.flagged else "Not flagged: below"
        doubt = ", but uncertain" if found.side_is_unsure else ""
        doubt += " (extrapolated)" * found.extrapolated
        side += f" the threshold of {model.threshold * 100:g}%{doubt}"
        self.side.setText("Flagged, whatever the threshold" if found.diagnostic else side)
        self.side.setVisible(found.flagged is not None)
        interval = found.interval_text
        self.interval.setText(interval and f"{interval}, as another sample could have given.")
        ends = (
            map(risk_text, found.blank_range) if found.blank_range and not found.diagnostic else ()
        )
        span = " to ".join(dict.fromkeys(ends))
        self.blank_range.setText(span and f"Range due to blanks: {span}.")
        self.notes.setText("\n".join(each for each in found.notes if each not in model.warnings))
        for line in (self.interval, self.blank_range, self.notes):
            line.setVisible(bool(line.text()))
        self.pushes_title.setVisible(bool(found.odds_factors))
        factors = dict(list(found.odds_factors.items())[:_MOST_PUSHES])
        self.pushes.setVisible(bool(factors))
        self.pushes.show_figure(push_chart(factors) if factors else None)

    def _risk(self, model: RiskModel) -> PatientRisk:
        inputs: dict[str, object] = {}
        problems = []
        for place, (name, field) in enumerate(self.fields.items()):
            if not isinstance(field, QLineEdit):
                if field.currentIndex() > 0:
                    inputs[name] = field.currentText()
            elif text := field.text().strip():
                meanings = _meanings(text, *model.range_of(place))
                if len(meanings) != 1:
                    doubt = f"could be {' or '.join(map(plain_number, meanings))}. Type it again"
                    cause = f"{doubt} in another way" if meanings else "is not a number"
                    problems.append(f"{field.accessibleName()}: “{text}” {cause}.")
                    continue
                kind = self.glucose_kinds.get(name)
                if kind is None or kind.currentText() == _TWO_HOUR:
                    inputs[name] = meanings[0]
                elif kind.currentIndex() == 0:
                    inputs[name] = meanings[0]
                    problems.append("Choose which glucose this is, under its box.")
                else:
                    inputs |= {name: None, kind.currentText(): meanings[0]}
        body = {name: field.text().strip() for name, field in self.body_fields.items()}
        if any(body.values()) and BMI in inputs:
            problems.append("Give either the BMI, or the height and the weight.")
        elif any(body.values()):
            if all(body.values()) and _gives_bmi(model, body):
                inputs |= body
            else:
                problems.append("For a BMI, give both the height and the weight as numbers.")
        if not inputs and not problems:
            return PatientRisk.refusal("Enter the patient's values; leave blank what is not known.")
        found = patient_risk(model, inputs)
        return PatientRisk.refusal(" ".join(problems), found.diagnostic) if problems else found


def _questions(model: RiskModel) -> object:
    places = range(len(model.predictors))
    return model.predictors, model.body, [(model.range_of(at), model.unit_of(at)) for at in places]


def _gives_bmi(model: RiskModel, cells: dict[str, str]) -> bool:
    """Or a slip in either would pass for a BMI that was not measured."""
    assert model.body is not None
    grid = grid_from({name: [text] for name, text in cells.items()}, "The form")
    return bool(body_mass_index(understand(grid, Guidance()), model.body)[0][0] > 0)


def _meanings(text: str, low: float, high: float) -> list[float]:
    """1,200 may be 1.2 or 1200; the model's range decides if it can. A point is a decimal point."""
    written = quantity(text)
    found = written.readings if written and not (written.unit or written.bound) else {}
    if "," not in text and "." in found:
        return [found["."]]
    values = sorted(set(found.values()))
    return [value for value in values if low <= value <= high] or values[:1]
