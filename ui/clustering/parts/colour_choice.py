"""The control that colours every view by a column."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
)

from blanket_desktop.clustering.describe.findings import bands_for, breakdown_variables
from blanket_desktop.data.variable import Variable
from blanket_desktop.findings.breakdown import BreakdownChoice

from ...workers.task import Task
from ..session import Change, Session


class ColourChoice(QComboBox):
    failed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._task = session, Task(self)
        self.setAccessibleName("Colour by")
        self.setMinimumContentsLength(14)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        self.activated.connect(self._choose)
        self.failed.connect(self._show_choice)
        self._reading = Task(self)
        session.subscribe(Change.COLUMNS, lambda _: self._read_columns())
        session.subscribe(Change.COLOURS, lambda _: self._show_choice())

    def _read_columns(self) -> None:
        self._reading.start(breakdown_variables, self._session.result.dataset, on_done=self._offer)

    def _offer(self, variables: list[Variable]) -> None:
        self.clear()
        self.addItem("Cluster", None)
        for each in variables:
            self.addItem(each.title + " (first tick)" * (each.kind == "ticks"), each.name)
        self._show_choice()

    def _show_choice(self) -> None:
        self.setCurrentIndex(max(self.findData(self._session.colouring.column), 0))

    def _choose(self) -> None:
        session, name = self._session, self.currentData()
        self._task.cancel()
        if name is None:
            session.colour_by(None)
            return
        self._task.start(
            bands_for,
            *(session.result.dataset, BreakdownChoice(name)),
            on_done=lambda _: session.colour_by(name),
            on_failed=self.failed.emit,
        )
