"""Risks for a whole file of new patients, and external validation if it has outcomes."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from blanket_desktop.arrays import Floats
from blanket_desktop.diabetes.risk.model import DIAGNOSTIC, NO_ESTIMATE, RiskModel, Risks, risk_text
from blanket_desktop.diabetes.risk.scoring import Scoring

from ..inputs.picker import TablePicker
from ..inputs.wording import for_the_window
from ..widgets.banner import Banner
from ..widgets.plain import button, label
from ..widgets.table import ArrayTable, TableColumn
from ..workers.task import Task
from . import jobs
from .choice import Choice
from .outcome_form import OUTCOME_HELP, POSITIVE_HELP
from .parts import Card

_OTHER_COLUMNS_SHOWN = 3
# Sorted by risk, the rows that need a person's attention come above every number.
_UNSCORED, _DIAGNOSED = 2.0, 3.0


class FilePage(QWidget):
    export_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scoring: Scoring | None = None
        self._model: RiskModel | None = None
        self._task = Task(self)
        self.picker = TablePicker()
        self.needs = label()
        self.origin = label(role="muted")
        self.banner = Banner()
        self.counts = label(role="heading")
        self.summary = label()
        self.notices = label(role="muted")
        self.table = ArrayTable()
        self.table.setAccessibleName("Risk of each patient")
        self.export_button = button("Save the risks…", self.export_requested.emit, primary=True)
        choices = QGridLayout()
        self.outcome = Choice(choices, "Outcome", OUTCOME_HELP, nothing="None")
        self.positive = Choice(choices, "Positive value", POSITIVE_HELP)

        patients, outcomes, self._answer = Card(), Card(), Card(leading=True)
        patients.body.addWidget(label("New patients", "heading"))
        patients.body.addWidget(self.picker)
        outcomes.body.addWidget(label("Their outcomes, if known, test the model", "heading"))
        outcomes.body.addLayout(choices)
        self._answer.body.addWidget(self.counts)
        self._answer.body.addWidget(self.summary)
        top = QHBoxLayout()
        for card in (patients, outcomes):
            card.body.setSpacing(6)
            card.body.addStretch()
            top.addWidget(card, 1)
        small_print = QVBoxLayout()
        small_print.setSpacing(2)
        small_print.addWidget(self.notices)
        small_print.addWidget(self.origin)
        bottom = QHBoxLayout()
        bottom.addLayout(small_print, 1)
        bottom.addWidget(self.export_button, 0, Qt.AlignmentFlag.AlignBottom)
        column = QVBoxLayout(self)
        column.setContentsMargins(14, 12, 14, 12)
        column.setSpacing(8)
        column.addWidget(self.needs)
        column.addLayout(top)
        column.addWidget(self.banner)
        column.addWidget(self._answer)
        column.addWidget(self.table, 1)
        column.addLayout(bottom)
        self.picker.loaded.connect(lambda: self._score())
        self.outcome.activated.connect(lambda: self._score(self.outcome.currentData() or ""))
        self.positive.activated.connect(
            lambda: self._score(self.outcome.currentData(), self.positive.currentData())
        )
        self._clear()

    def show_model(self, model: RiskModel) -> None:
        self._model = model
        names = ", ".join(predictor.name for predictor in model.predictors)
        self.needs.setText(f"The table needs these columns, in any order: {names}.")
        self.origin.setText(model.origin)
        before = self.scoring
        if before and before.model.equation is model.equation:
            self._score(before.outcome or "", before.positive)
        else:
            self._score()

    def _score(self, outcome: str | None = None, positive: str | None = None) -> None:
        self._clear()
        if self.picker.table is not None:
            self._task.start(
                jobs.score,
                self._model,
                self.picker.table,
                outcome,
                positive,
                on_done=lambda answer: self._show_scoring(*answer),
                on_failed=lambda message: self.banner.show_error(for_the_window(message)),
            )

    def _clear(self) -> None:
        self.scoring = None
        self.needs.show()
        self._answer.hide()
        self.export_button.setEnabled(False)
        for shown in (self.banner, self.summary, self.notices):
            shown.clear()
        for choice in (self.outcome, self.positive):
            choice.offer([], None)
        self.table.set_columns([])

    def _show_scoring(self, scoring: Scoring, offer: jobs.OutcomeOffer, lines: list[str]) -> None:
        self.scoring = scoring
        self.export_button.setEnabled(True)
        self.outcome.offer(offer.columns, scoring.outcome)
        self.positive.offer(offer.values, offer.positive)
        self.needs.hide()
        self._answer.show()
        self.counts.setText(lines[0])
        self.summary.setText("\n".join(lines[1:]))
        self.summary.setVisible(len(lines) > 1)
        self.notices.setText(for_the_window("\n".join(scoring.notices)))
        risks, table = scoring.risks, scoring.table
        others = scoring.others[:_OTHER_COLUMNS_SHOWN]
        self.table.set_columns(
            [
                TableColumn("Row", np.arange(1, len(table) + 1)),
                *(TableColumn(name, table.texts(name)) for name in others),
                TableColumn("Risk", _ranks(risks), _rank_text),
                TableColumn("Flagged", risks.flags),
                TableColumn("Note", risks.note),
            ]
        )


def _ranks(risks: Risks) -> Floats:
    return np.where(risks.diagnostic != "", _DIAGNOSED, np.nan_to_num(risks.risk, nan=_UNSCORED))


def _rank_text(rank: float) -> str:
    return {_UNSCORED: NO_ESTIMATE, _DIAGNOSED: DIAGNOSTIC}.get(rank) or risk_text(rank)
