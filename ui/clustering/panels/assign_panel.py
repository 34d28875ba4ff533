"""New rows placed in the tree, ready to go back to Excel."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from blanket_desktop.clustering.edit.assign import Assignment
from blanket_desktop.clustering.result import Clustering

from ...views.item_columns import item_columns
from ...views.reading import ReadingTable
from ...widgets.empty_state import EmptyState
from ...widgets.layouts import column, row
from ...widgets.plain import button, label
from ...widgets.table import TableColumn
from ..session import Change, Session
from .panel import Panel


@dataclass(frozen=True, eq=False)
class Placed:
    """New rows, as they fall in `result`."""

    result: Clustering
    assignment: Assignment


class AssignPanel(Panel):
    file_requested = Signal()
    again_requested = Signal()
    columns_requested = Signal()
    export_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, Change.TREE)
        self.placed: Placed | None = None
        self.invitation = EmptyState(
            "Place new rows in these clusters",
            "Choose a file with the same columns. Each row gets a cluster and its fit, or is "
            "marked unsure if it is unlike anything here.",
            [("Assign new items…", self.file_requested.emit)],
        )
        self.status = label(role="heading")
        self.notices = label(role="muted")
        self.again_button = button("Assign again", self.again_requested.emit, primary=True)
        self.export_button = button("Export…", self.export_requested.emit, primary=True)
        self.table = ReadingTable()
        self.table.setAccessibleName("New items")
        self.table.row_selected.connect(self._show_nearest)
        another = button("Another file…", self.file_requested.emit)
        self.columns_button = button("Columns…", self.columns_requested.emit)
        self.job_buttons = [
            *self.invitation.buttons,
            another,
            self.columns_button,
            self.again_button,
        ]
        outcome = QWidget()
        header = row(
            (self.status, 1), self.columns_button, another, self.again_button, self.export_button
        )
        outcome.setLayout(column(header, self.notices, (self.table, 1)))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(outcome)
        self.column = column((self._pages, 1), margin=6)
        self.setLayout(self.column)

    def show_placed(self, placed: Placed) -> None:
        self.placed = placed
        result, assignment = placed.result, placed.assignment
        dataset, leaves, nearest = assignment.dataset, assignment.leaf_of, assignment.nearest
        top = result.tree.ancestors_at(1)

        def cluster(item: int) -> str:
            return result.titles[leaves[item]] if leaves[item] >= 0 else assignment.notes[item]

        own = item_columns(dataset)
        columns = [
            *own,
            TableColumn(
                "Top level", lambda at: result.titles[top[leaves[at]]] if leaves[at] >= 0 else ""
            ),
            TableColumn("Cluster", cluster),
            TableColumn("Fit", assignment.fit),
            TableColumn(
                "Most like",
                lambda at: result.dataset.label(int(nearest[at])) if nearest[at] >= 0 else "",
            ),
        ]
        # With no text to read, the clusters' names can have the room.
        self.table.main_titles = set() if len(own) > 1 else {"Top level", "Cluster"}
        self.table.show_rows(columns, np.arange(len(dataset)), own[-1] if len(own) > 1 else None)
        self.notices.setText(" ".join(notice.text for notice in dataset.notices))
        self.notices.setVisible(bool(dataset.notices))
        self.refresh(Change.TREE)

    def refresh(self, change: Change) -> None:
        self._pages.setCurrentIndex(self.placed is not None)
        if (placed := self.placed) is None:
            return
        result = self.session.result
        is_current = placed.result.tree is result.tree and placed.result.titles == result.titles
        self.export_button.setVisible(is_current)
        self.again_button.setVisible(not is_current)
        self.status.setText(
            f"{placed.assignment.dataset.source}: {placed.assignment.summary()}"
            if is_current
            else "The clusters have changed since these rows were placed."
        )

    def forget(self) -> None:
        self.placed = None
        self.table.forget()

    def _show_nearest(self, item: int) -> None:
        if self.placed is not None and (nearest := self.placed.assignment.nearest[item]) >= 0:
            self.session.select_item(nearest)
