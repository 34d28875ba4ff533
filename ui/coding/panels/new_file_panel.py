"""A later file, coded with this codebook and ready to go back to Excel."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from blanket_desktop.clustering.items.codes import Codebook
from blanket_desktop.coding.apply import Applied

from ...views.item_columns import lead_column
from ...views.reading import ReadingTable
from ...widgets.empty_state import EmptyState
from ...widgets.layouts import column, row
from ...widgets.plain import button, label
from ...widgets.run_bar import progress_of
from ...widgets.table import TableColumn
from ...workers.runner import Runner
from ..session import Change, Session
from .panel import Panel

_MAY_DIFFER = (
    "The accuracy was measured on this project's rows. If the new ones differ, it may be lower."
)


class NewFilePanel(Panel):
    file_requested = Signal()
    again_requested = Signal()
    columns_requested = Signal()
    export_requested = Signal()

    def __init__(self, session: Session, worker: Runner) -> None:
        super().__init__(session, Change.WORK)
        self.applied: Applied | None = None
        self._book: Codebook | None = None
        invitation = EmptyState(
            "Code next month's file",
            "Choose a file with the same columns. Each row gets a code and a confidence, or is "
            "marked unsure if it is unlike anything here.",
            [("Choose a file…", self.file_requested.emit)],
        )
        self.status, self.notices = label(role="heading"), label(role="muted")
        self.again_button = button("Code it again", self.again_requested.emit, primary=True)
        self.export_button = button("Export…", self.export_requested.emit, primary=True)
        self.table = ReadingTable()
        self.table.main_titles = {"Code"}
        self.table.setAccessibleName("New rows")
        header = row(
            (self.status, 1),
            button("Columns…", self.columns_requested.emit),
            button("Another file…", self.file_requested.emit),
            self.again_button,
            self.export_button,
        )
        outcome, self._pages = QWidget(), QStackedWidget()
        outcome.setLayout(column(header, self.notices, (self.table, 1)))
        self._pages.addWidget(invitation)
        self._pages.addWidget(outcome)
        self.setLayout(column((self._pages, 1), progress_of(worker), margin=12))
        worker.busy_changed.connect(self._pages.setDisabled)

    def show_applied(self, applied: Applied, book: Codebook) -> None:
        self.applied, self._book, dataset = applied, book, applied.dataset
        columns = [
            lead := lead_column(dataset),
            TableColumn("Code", np.where(applied.codes != "", applied.codes, applied.notes)),
            TableColumn("Confidence", applied.confidence.clip(0, 0.99), ".0%"),
        ]
        if applied.unsure.any():
            columns.append(TableColumn("Closest code", applied.closest))
        self.table.show_rows(columns, np.arange(len(dataset)), None if lead.title == "ID" else lead)
        self.notices.setText(" ".join([_MAY_DIFFER, *(each.text for each in dataset.notices)]))
        self.refresh(Change.WORK)

    def forget(self) -> None:
        self.applied = None
        self.table.forget()

    def refresh(self, change: Change) -> None:
        self._pages.setCurrentIndex(self.applied is not None)
        if applied := self.applied:
            is_current = self._book is self.session.codebook
            self.export_button.setVisible(is_current)
            self.again_button.setVisible(not is_current)
            self.status.setText(
                f"{applied.dataset.source} – {applied.summary()}"
                if is_current
                else "The codebook has changed since these rows were coded."
            )
