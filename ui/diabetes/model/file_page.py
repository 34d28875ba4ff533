"""Risks for a whole file of new patients, and which of its columns test the model."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from blanket_desktop.arrays import Floats
from blanket_desktop.diabetes.risk.model import (
    DIAGNOSTIC,
    NO_ESTIMATE,
    RiskModel,
    Risks,
    risk_text,
    span_text,
)
from blanket_desktop.diabetes.risk.scoring import Scoring
from blanket_desktop.diabetes.wording import calibration_verdict, decimal, scoring_summary

from ...columns.view import ColumnsDialog
from ...inputs.picker import Picker
from ...inputs.source import Source
from ...widgets.banner import Banner
from ...widgets.layouts import row
from ...widgets.plain import button, label
from ...widgets.sections import Fold
from ...widgets.table import ArrayTable, TableColumn
from ..define.controls import Controls
from ..define.description import DescriptionForm
from ..parts import Card
from ..session import Description, Session

_OTHER_COLUMNS_SHOWN = 3
_ON_THE_OUTCOME = ("positive", "outcome_cutoff")
# Sorted by risk, the rows that need a person's attention come above every number.
_UNSCORED, _DIAGNOSED = 2.0, 3.0


class FilePage(QWidget):
    export_requested = Signal()
    validation_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.scoring: Scoring | None = None
        self.source = Source(self, f"{str(__package__).rpartition('.')[0]}.jobs:read_new_patients")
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
        self.validation_button = button("See the validation", self.validation_requested.emit)
        self.controls = Controls(self.source)
        choices = row()
        choices.setSpacing(16)
        for names in (("outcome", "positive", "cutoff"), ("id", "subgroups", "score")):
            choices.addLayout(self.controls.form(*names), 1)

        self.description = DescriptionForm(session.describe_new)
        self._words = Fold("Describe these patients, for the validation's report")
        self._words.body.addLayout(self.description)

        patients, outcomes, self._answer = Card(), Card(), Card(leading=True)
        self._hint = label("Without them, each row still gets a risk.", "muted")
        patients.body.addWidget(label("New patients", "heading"))
        patients.body.addWidget(self.picker)
        outcomes.body.addWidget(label("Their outcomes, if known, test the model", "heading"))
        outcomes.body.addWidget(self._hint)
        outcomes.body.addLayout(choices)
        outcomes.body.addWidget(self._words)
        self._answer.body.addWidget(self.counts)
        self._answer.body.addLayout(row((self.summary, 1), self.validation_button))
        top = QHBoxLayout()
        for card, share in ((patients, 2), (outcomes, 3)):
            card.body.setSpacing(6)
            card.body.addStretch()
            top.addWidget(card, share)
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
        column.addWidget(self.table, 100)
        column.addStretch(1)
        column.addLayout(bottom)
        self.source.changed.connect(self._follow)
        self.source.opened.connect(self._forget_description)
        self.source.failed.connect(self.banner.show_error)
        self._follow()

    def show_model(self, model: RiskModel) -> None:
        names = ", ".join(predictor.name for predictor in model.predictors)
        body = (
            f" “{model.body.height}” and “{model.body.weight}” can stand for BMI."
            if model.body
            else ""
        )
        self.needs.setText(f"The table needs these columns, in any order: {names}.{body}")
        self.origin.setText(replace(model, warnings=()).origin)
        self.source.context = model
        self.source.refresh()

    def _forget_description(self) -> None:
        self._session.describe_new(Description())
        self.description.show_description(Description())

    def _follow(self) -> None:
        reading, scoring = self.source.reading, self.source.result
        self.scoring = scoring if scoring and scoring.model is self.source.context else None
        problem = reading and reading.problem
        self.banner.show_notice(problem.message if problem else "", ("Columns…", self.dialog.show))
        self.columns_button.setEnabled(reading is not None)
        self._hint.setVisible(reading is None)
        self._words.setVisible(reading is not None)
        self.needs.setVisible(not (reading and reading.result))
        for part in (self._answer, self.table, self.export_button):
            part.setVisible(self.scoring is not None)
        if not self.source.busy:
            self.controls.show_reading(reading)
            self._session.take_scoring(self.scoring)
        if self.scoring:
            self._show_scoring(self.scoring)
        else:
            self.notices.clear()
            self.table.set_columns([])

    def _show_scoring(self, scoring: Scoring) -> None:
        external, model = self._session.external, scoring.model
        overlap = None if external else scoring.overlap
        first, *lines = scoring_summary(replace(scoring, tested=None, overlap=overlap))
        if external and external.was_recalibrated:
            lines.append("The model was recalibrated on these patients, so they cannot test it.")
        elif check := scoring.validation:
            lines.append(
                f"External validation: AUC {decimal(check.auc)}. {calibration_verdict(check)}"
            )
        lines += [each.text for each in scoring.notices if each.option in _ON_THE_OUTCOME]
        self.validation_button.setVisible(external is not None)
        self.counts.setText(first)
        self.summary.setText("\n".join(lines))
        self.summary.setVisible(bool(lines))
        self.notices.setText(
            "\n".join(
                each.text for each in scoring.notices if each.text not in (*lines, *model.warnings)
            )
        )
        risks, table = scoring.risks, scoring.table
        others = [name for name in scoring.others if table.texts(name).any()][:_OTHER_COLUMNS_SHOWN]
        self.table.set_columns(
            [
                TableColumn("Row", np.arange(1, len(table) + 1)),
                *(TableColumn(name, table.texts(name)) for name in others),
                TableColumn("Risk", _ranks(risks), _rank_text),
                TableColumn("95% interval", partial(_interval, risks)),
                TableColumn("Flagged", risks.flags),
                TableColumn("Note", risks.note),
            ]
        )


def _ranks(risks: Risks) -> Floats:
    return np.where(risks.diagnostic != "", _DIAGNOSED, np.nan_to_num(risks.risk, nan=_UNSCORED))


def _interval(risks: Risks, row: int) -> str:
    low, high = risks.interval_low[row], risks.interval_high[row]
    return "" if np.isnan(low) or risks.diagnostic[row] else span_text(low, high)


def _rank_text(rank: float) -> str:
    return {_UNSCORED: NO_ESTIMATE, _DIAGNOSED: DIAGNOSTIC}.get(rank) or risk_text(rank)
