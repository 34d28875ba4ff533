"""Risks for a whole file of new patients, and external validation if it has outcomes."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from blanket_desktop.arrays import Floats
from blanket_desktop.diabetes.risk.model import DIAGNOSTIC, NO_ESTIMATE, RiskModel, Risks, risk_text
from blanket_desktop.diabetes.risk.scoring import Scoring
from blanket_desktop.diabetes.wording import scoring_summary

from ..columns.offer_box import OfferBox
from ..columns.offers import offer_for
from ..columns.view import ColumnsDialog
from ..inputs.picker import Picker
from ..inputs.source import Source
from ..widgets.banner import Banner
from ..widgets.plain import button, label
from ..widgets.table import ArrayTable, TableColumn
from .parts import Card

_OTHER_COLUMNS_SHOWN = 3
# Sorted by risk, the rows that need a person's attention come above every number.
_UNSCORED, _DIAGNOSED = 2.0, 3.0


class FilePage(QWidget):
    export_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scoring: Scoring | None = None
        self.source = Source(self, f"{__package__}.jobs:read_new_patients")
        self.picker = Picker(self.source)
        self.dialog = ColumnsDialog(self, self.source)
        self.columns_button = button("Columns…", self.dialog.show)
        self.picker.buttons.insertWidget(2, self.columns_button)
        self.needs = label()
        self.origin = label(role="muted")
        self.banner = Banner()
        self.counts = label(role="heading")
        self.summary = label()
        self.notices = label(role="muted")
        self.table = ArrayTable()
        self.table.setAccessibleName("Risk of each patient")
        self.export_button = button("Save the risks…", self.export_requested.emit, primary=True)
        choices = QFormLayout()
        self.outcome, self.positive = OfferBox(self.source), OfferBox(self.source)
        for box in (self.outcome, self.positive):
            choices.addRow(box.caption, box)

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
        self.source.changed.connect(self._follow)
        self.source.failed.connect(self.banner.show_error)
        self._follow()

    def show_model(self, model: RiskModel) -> None:
        names = ", ".join(predictor.name for predictor in model.predictors)
        self.needs.setText(f"The table needs these columns, in any order: {names}.")
        self.origin.setText(model.origin)
        self.source.context = model
        self.source.refresh()

    def _follow(self) -> None:
        reading, scoring = self.source.reading, self.source.result
        self.scoring = scoring if scoring and scoring.model is self.source.context else None
        problem = reading and reading.problem
        self.banner.show_notice(problem.message if problem else "", ("Columns…", self.dialog.show))
        self.columns_button.setEnabled(reading is not None)
        self.export_button.setEnabled(self.scoring is not None)
        self.needs.setVisible(not (reading and reading.result))
        self._answer.setVisible(self.scoring is not None)
        if not self.source.busy:
            for option, box in (("outcome_column", self.outcome), ("positive", self.positive)):
                box.show_offer(offer_for(reading, option) if reading else None)
        if self.scoring:
            self._show_scoring(self.scoring)
        else:
            self.notices.clear()
            self.table.set_columns([])

    def _show_scoring(self, scoring: Scoring) -> None:
        first, *lines = scoring_summary(scoring)
        self.counts.setText(first)
        self.summary.setText("\n".join(lines))
        self.summary.setVisible(bool(lines))
        self.notices.setText("\n".join(notice.text for notice in scoring.notices))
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
