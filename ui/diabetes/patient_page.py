"""The form for one patient. Nothing typed here is saved."""

from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout

from blanket_desktop.diabetes.risk import RiskModel
from blanket_desktop.diabetes.scoring import PatientRisk, patient_risk
from blanket_desktop.inputs.column import plain_number
from blanket_desktop.inputs.spelling import readings

from ..widgets.editors import Editor
from ..widgets.plain import button, label
from .bars import PushBars
from .parts import Card, ScrollingPage, empty_layout

_TYPING_PAUSE = 350
_MOST_PUSHES = 12


class PatientPage(ScrollingPage):
    def __init__(self) -> None:
        super().__init__()
        self._model: RiskModel | None = None
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.origin = label()
        self.heading = label(role="heading")
        self.figure = label(role="figure")
        self.side = label(role="heading")
        self.notes = label()
        self.pushes_title = label("What moves the odds, against an average patient", "muted")
        self.pushes = PushBars()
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
        if before is None or before.equation is not model.equation:
            self._build_form(model)
        self.origin.setText(model.origin)
        self.heading.setText(f"Risk of {model.outcome.event}")
        self._answer()

    def _build_form(self, model: RiskModel) -> None:
        empty_layout(self._form)
        self.fields = {}
        for place, predictor in enumerate(model.predictors):
            field: QLineEdit | QComboBox
            if predictor.levels:
                field = QComboBox()
                field.addItems(["Not known", *predictor.levels])
                field.currentIndexChanged.connect(self._answer)
            else:
                field = QLineEdit(placeholderText="{:g} to {:g}".format(*model.range_of(place)))
                field.textChanged.connect(lambda: self._pause.start())
                field.editingFinished.connect(self._answer)
            field.setFixedWidth(130)
            field.setAccessibleName(predictor.title)
            field.setAccessibleDescription(predictor.caution)
            self._form.addWidget(label(predictor.label), 2 * place, 0)
            self._form.addWidget(Editor(field), 2 * place, 1)
            self._form.addWidget(label(predictor.unit, "muted", wrap=False), 2 * place, 2)
            if predictor.caution:
                self._form.addWidget(label(predictor.caution, "muted"), 2 * place + 1, 0, 1, 3)
            self.fields[predictor.name] = field
        chain = [*self.fields.values(), self.clear_button]
        for earlier, following in pairwise(chain):
            self.setTabOrder(earlier, following)

    def _clear(self) -> None:
        for field in self.fields.values():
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
        self.figure.setText("–" if found.risk is None else found.text.capitalize())
        side = "Flagged: at or above" if found.flagged else "Not flagged: below"
        doubt = ", but uncertain" if found.side_is_unsure else ""
        self.side.setText(f"{side} the threshold of {model.threshold * 100:g}%{doubt}")
        self.side.setVisible(found.risk is not None)
        self.notes.setText("\n".join(found.notes))
        self.notes.setVisible(bool(found.notes))
        self.pushes_title.setVisible(bool(found.odds_factors))
        self.pushes.show_factors(dict(list(found.odds_factors.items())[:_MOST_PUSHES]))

    def _risk(self, model: RiskModel) -> PatientRisk:
        inputs: dict[str, object] = {}
        for place, (name, field) in enumerate(self.fields.items()):
            if not isinstance(field, QLineEdit):
                if field.currentIndex() > 0:
                    inputs[name] = field.currentText()
            elif text := field.text().strip():
                meanings = _meanings(text, *model.range_of(place))
                if len(meanings) != 1:
                    doubt = f"could be {' or '.join(map(plain_number, meanings))}. Type it again"
                    cause = f"{doubt} in another way" if meanings else "is not a number"
                    return PatientRisk.refusal(f"{field.accessibleName()}: “{text}” {cause}.")
                inputs[name] = meanings[0]
        if not inputs:
            return PatientRisk.refusal("Enter the patient's values; leave blank what is not known.")
        return patient_risk(model, inputs)


def _meanings(text: str, low: float, high: float) -> list[float]:
    """1,200 may be 1.2 or 1200; the model's range decides if it can. A point is a decimal point."""
    found = readings(text)
    if "," not in text and "." in found:
        return [found["."]]
    values = sorted(set(found.values()))
    return [value for value in values if low <= value <= high] or values[:1]
