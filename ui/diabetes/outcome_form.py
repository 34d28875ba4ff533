"""The outcome, its positive value and the patient ID: as recognised, and open to correction."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout

from ..widgets.sections import Section
from .choice import Choice

if TYPE_CHECKING:
    from blanket_desktop.data.roles import Roles

    from .jobs import Prepared

OUTCOME_HELP = "The column that holds the diagnosis."
POSITIVE_HELP = "Its value for a patient who has the condition."


class OutcomeForm(Section):
    roles_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__("What to predict")
        self._roles: Roles | None = None
        grid = QGridLayout()
        self.body.addLayout(grid)
        self.outcome = Choice(grid, "Outcome", OUTCOME_HELP)
        self.positive = Choice(grid, "Positive value", POSITIVE_HELP)
        help = "Never a predictor. Rows of one patient are tested together."
        self.patient_id = Choice(grid, "Patient ID", help, nothing="None")
        self.outcome.activated.connect(self._choose_outcome)
        self.positive.activated.connect(self._choose_positive)
        self.patient_id.activated.connect(self._choose_id)

    def show_data(self, prepared: "Prepared") -> None:
        roles = self._roles = prepared.roles
        self.outcome.offer(prepared.offer.columns, roles.outcome)
        self.positive.offer(prepared.offer.values, roles.positive)
        self.patient_id.offer(
            [name for name in roles.uses if name != roles.outcome], roles.id_column
        )

    def _choose_outcome(self) -> None:
        if self._roles and self.outcome.currentData() != self._roles.outcome:
            chosen = self.outcome.currentData()
            self.roles_chosen.emit(replace(self._roles, outcome=chosen, positive=None))

    def _choose_positive(self) -> None:
        if self._roles:
            self.roles_chosen.emit(replace(self._roles, positive=self.positive.currentData()))

    def _choose_id(self) -> None:
        if self._roles:
            self.roles_chosen.emit(self._roles.with_id(self.patient_id.currentData()))
