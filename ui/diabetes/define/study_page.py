"""Defining the study: its outcome, predictors and checks, and the words for its report."""

from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QWidget

from ...inputs.reading import Reading
from ...inputs.source import Source
from ...widgets.banner import Banner
from ...widgets.layouts import column, row
from ...widgets.plain import label
from ..parts import Card, ScrollingPage
from ..session import Description, Session
from .controls import Controls
from .predictors import PredictorsCard

_AGAIN = "It is judged again after the run, by the real fit and with any curves."
_EXAMPLES = Description(
    "Such as: six general practices in Leeds",
    "Such as: adults without known diabetes",
    "Such as: January 2019 to June 2023",
)


class StudyPage(ScrollingPage):
    def __init__(self, session: Session, source: Source) -> None:
        super().__init__()
        self._session = session
        self.question = Banner(dismissible=False)
        self.question.setStyleSheet("Banner { margin: 0; }")
        self.controls, self.predictors = Controls(source), PredictorsCard(source)
        self.cases, self.sample, self.warnings = label(role="muted"), label(), label()
        self.fields: dict[str, QLineEdit] = {}
        words = QFormLayout()
        words.setVerticalSpacing(5)
        for name, example in _EXAMPLES._asdict().items():
            field = self.fields[name] = QLineEdit(placeholderText=example)
            field.textEdited.connect(self._describe)
            words.addRow(name.capitalize(), field)

        outcome = self.controls.form("outcome", "positive", "cutoff", "id")
        left = column(_card("Outcome and patients", outcome, self.cases), (self.predictors, 1))
        self._verdict = _card("Is the sample large enough?", self.sample, label(_AGAIN, "muted"))
        self._queries = _card("Check before you run", self.warnings)
        right = column(
            self._queries,
            self._verdict,
            _card("Check the model by", self.controls.form("subgroups", "site")),
            _card(
                "Compare it with",
                label("The best single predictor, always. If you wish, also:", "muted"),
                self.controls.form("smaller", "score"),
            ),
            _card("For the report", words),
        )
        right.addStretch()
        sides = row()
        for side in (left, right):
            sides.addLayout(side, 1)
        self.column.addWidget(self.question)
        self.column.addLayout(sides, 1)

    def show_table(self, reading: Reading) -> None:
        patients = reading.result
        self.question.show_notice(reading.problem.message if reading.problem else "")
        self.controls.show_reading(reading)
        self.predictors.show_reading(reading)
        for field, text in zip(self.fields.values(), self._session.description, strict=True):
            if field.text() != text:
                field.setText(text)
        self.cases.setVisible(patients is not None)
        self._verdict.setVisible(patients is not None)
        self.warnings.clear()
        if patients:
            cohort, size = patients.cohort, patients.check.sample_size
            self.cases.setText(
                f"{cohort.size_text}. Positive ({cohort.outcome.definition}): "
                f"{cohort.class_sizes[1]:,}, or {cohort.labels.mean():.1%}."
            )
            self.sample.setText("⚠ " * (not size.is_enough) + size.text)
            others = (each for each in patients.alerts if each != size.text)
            self.warnings.setText("\n".join(f"⚠ {each}" for each in others))
        self._queries.setVisible(bool(self.warnings.text()))

    def _describe(self) -> None:
        self._session.describe(Description(*(each.text() for each in self.fields.values())))


def _card(title: str, *parts: QWidget | QLayout) -> Card:
    card = Card()
    card.body.setSpacing(6)
    card.body.addWidget(label(title, "heading"))
    for part in parts:
        if isinstance(part, QWidget):
            card.body.addWidget(part)
        else:
            card.body.addLayout(part)
    return card
