"""Choosing the predictors, with the reason why any is left out, and computing BMI."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QPushButton, QWidget

from blanket_desktop.data.roles import BY_CHOICE
from blanket_desktop.diabetes.cohort.body import body_columns
from blanket_desktop.diabetes.cohort.study import Study

from ...columns.offer_box import fill, narrow_box
from ...columns.offers import studying
from ...inputs.reading import Reading
from ...inputs.source import Source
from ...widgets.editors import Editor
from ...widgets.layouts import column, empty_layout, row
from ...widgets.plain import button, label, tooltip
from ..parts import Card
from .offers import labels_of, possible_predictors, with_predictor

_MOST_GIVEAWAYS = 4


class PredictorsCard(Card):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._labels: dict[str, str] = {}
        self.title, self.reasons = label(role="heading"), label(role="muted")
        self.list = QListWidget()
        self.list.setAccessibleName("Predictors")
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setMinimumHeight(150)
        self.giveaway_buttons: dict[str, QPushButton] = {}
        self._giveaways = column()
        self.bmi = QCheckBox("Compute BMI from height and weight")
        self.body_boxes = [narrow_box("Height"), narrow_box("Weight")]
        self._body = QWidget()
        self._body.setLayout(parts := row())
        for box in self.body_boxes:
            box.setPlaceholderText("Choose…")
            box.activated.connect(self._choose_body)
            parts.addWidget(label(box.accessibleName(), wrap=False))
            parts.addWidget(Editor(box), 1)
        all_button = button("All", partial(self._choose_all, True))
        self.none_button = button("None", partial(self._choose_all, False))
        self.body.setSpacing(6)
        self.body.addLayout(row((self.title, 1), all_button, self.none_button))
        self.body.addLayout(
            column(self._giveaways, (self.list, 1), self.reasons, self.bmi, self._body), 1
        )
        self.list.itemChanged.connect(self._tick)
        self.bmi.clicked.connect(self._switch_bmi)

    def show_reading(self, reading: Reading) -> None:
        roles, names = reading.roles, possible_predictors(reading)
        giveaways = getattr(roles, "giveaways", {})
        count = len(reading.result.cohort.predictors) if reading.result else len(roles.inputs)
        self.title.setText(f"Predictors ({count:,})")
        before, self._labels = self._labels, labels_of(reading, names)
        with QSignalBlocker(self.list):
            if list(before.items()) != list(self._labels.items()):
                self.list.clear()
                self.list.addItems(list(self._labels.values()))
            for name, item in zip(names, self._items(), strict=True):
                item.setCheckState(Qt.CheckState(2 * (name in roles.inputs)))
                item.setSizeHint(QSize(220, self.fontMetrics().height() + 7))
                why = roles.left_out.get(name)
                both = name if item.text() == name else f"{item.text()} (column “{name}”)"
                item.setToolTip(tooltip(f"{both}: left out ({why})" if why else both))
        shown = list(giveaways)[:_MOST_GIVEAWAYS]
        self._show_giveaways({name: giveaways[name] for name in shown}, roles.inputs)
        rest = {n: why for n, why in roles.left_out.items() if n not in shown and why != BY_CHOICE}
        notices = type(roles)(left_out=rest).notices()
        self.reasons.setText("\n".join(each.text for each in notices))
        self.reasons.setVisible(bool(notices))

        body = Study.of(reading.request.choices).bmi_from
        self.bmi.setChecked(body is not None)
        self._body.setVisible(body is not None)
        for place, box in enumerate(self.body_boxes):
            fill(box, list(reading.table.variables) if reading.table else [])
            box.setCurrentIndex(box.findText(body[place]) if body else -1)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(place) for place in range(self.list.count())]

    def _tick(self, item: QListWidgetItem) -> None:
        name = list(self._labels)[self.list.row(item)]
        self._choose([name], item.checkState() == Qt.CheckState.Checked)

    def _show_giveaways(self, reasons: dict[str, str], inputs: tuple[str, ...]) -> None:
        empty_layout(self._giveaways)
        self.giveaway_buttons = {}
        for name, reason in reasons.items():
            is_out, line = name not in inputs, QWidget()
            state = "is left out" if is_out else "was put back"
            text = label(f"⚠ “{name}” {state}. It gives the answer away: it is {reason}.")
            words = "Put it back" if is_out else "Leave it out"
            self.giveaway_buttons[name] = button(words, partial(self._choose, [name], is_out))
            line.setLayout(row((text, 1), self.giveaway_buttons[name]))
            self._giveaways.addWidget(line)

    def _choose_all(self, wanted: bool) -> None:
        if reading := self._source.reading:
            study = Study.of(reading.request.choices)
            names = reading.roles.inputs
            if wanted:  # What was left out for a reason stays out.
                left_out = reading.roles.left_out
                own = (n for n in possible_predictors(reading) if left_out.get(n) == BY_CHOICE)
                names = tuple(name for name in own if name not in study.against)
            self._choose(list(names), wanted)

    def _choose(self, names: list[str], wanted: bool) -> None:
        if reading := self._source.reading:
            request = self._source.request
            for name in names:
                request = with_predictor(reading, request, name, wanted)
            self._source.correct(request)

    def _switch_bmi(self, wanted: bool) -> None:
        table = self._source.reading and self._source.reading.table
        found = body_columns(table) if table and wanted else None
        self._body.setVisible(wanted)
        body = (found.height, found.weight) if found else None
        if body or not wanted:
            self._source.correct(studying(self._source.request, bmi_from=body))

    def _choose_body(self) -> None:
        if all(body := tuple(box.currentText() for box in self.body_boxes)):
            self._source.correct(studying(self._source.request, bmi_from=body))
