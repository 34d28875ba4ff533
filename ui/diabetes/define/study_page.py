"""Defining the study: its outcome, predictors and checks, and the words for its report."""

from PySide6.QtWidgets import QLayout, QWidget

from ...inputs.reading import Reading
from ...inputs.source import Source
from ...widgets.banner import Banner
from ...widgets.layouts import column, row
from ...widgets.plain import label
from ..parts import Card, ScrollingPage
from ..session import Session
from .controls import Controls
from .description import DescriptionForm
from .predictors import PredictorsCard

_AGAIN = "It is judged again after the run, by the real fit and with any curves."


class StudyPage(ScrollingPage):
    def __init__(self, session: Session, source: Source) -> None:
        super().__init__()
        self._session = session
        self.question = Banner(dismissible=False)
        self.question.setStyleSheet("Banner { margin: 0; }")
        self.controls, self.predictors = Controls(source), PredictorsCard(source)
        self.cases, self.sample, self.warnings = label(role="muted"), label(), label()
        self.description = DescriptionForm(session.describe)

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
            _card("For the report", self.description),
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
        self.description.show_description(self._session.description)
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
