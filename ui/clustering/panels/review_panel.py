"""Items that deserve a second look, each with a suggestion to accept in one click."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox

from blanket_desktop.arrays import Ints
from blanket_desktop.clustering.edit.review import (
    Review,
    Reviewer,
    accept,
    dismiss,
    first_findings,
)
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import counted

from ...views.reading import ReadingTable
from ...widgets.layouts import column, row
from ...widgets.plain import button, label
from ...widgets.table import TableColumn
from ...widgets.theme import colours
from ...workers.process import Worker
from ...workers.task import Task
from ..corrections import Corrections
from ..jobs import first_review
from ..parts.item_text import cluster_of
from ..selection import Selection
from ..session import Change, Session
from .panel import Panel

# Beyond this the search for neighbours is long enough to need a process that can be stopped.
_MOST_IN_A_THREAD = 5_000
_AGREE = "The share of the item’s nearest items that are there."


class ReviewPanel(Panel):
    def __init__(self, session: Session, corrections: Corrections) -> None:
        super().__init__(session, Change.TREE)
        self._corrections = corrections
        self.review: Review | None = None
        self.status = label(role="muted")
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind of finding")
        self.kind.addItems(["All findings", "Poor fits", "Possibly miscoded"])
        self.kind.currentIndexChanged.connect(self._list)
        self.table = ReadingTable()
        self.table.setAccessibleName("Items to review")
        self.table.ink = lambda shown, _: "" if shown.title else colours().accent
        self.table.clicked.connect(self._accept_clicked)
        self.table.selectionModel().selectionChanged.connect(self._announce)
        self.accept_button = button("Accept selected", self._accept_selected, primary=True)
        self.dismiss_button = button("Leave as it is", self._dismiss_selected)
        header = row((self.status, 1), self.kind, self.dismiss_button, self.accept_button)
        self.in_full = label()
        self.setLayout(column(header, (self.table, 1), self.in_full, margin=6))
        self._task = Task(self)
        self._reviewer: Reviewer | None = None
        self._worker: Worker | None = None

    def forget(self) -> None:
        result = self.session.result
        self._end_worker()
        self._task.cancel()
        is_quick = len(result.dataset) <= _MOST_IN_A_THREAD
        self.review, self._reviewer = None, Reviewer(result.embedding) if is_quick else None
        self.kind.setCurrentIndex(0)
        self.table.forget()

    def refresh(self, change: Change) -> None:
        result = self.session.result
        if self._reviewer is not None and not self._reviewer.serves(result):
            self.forget()
        self.kind.setVisible(bool(result.dataset.group_names))
        # The old rows stay in sight meanwhile, but speak of a tree that is no more.
        self.review = None
        self._announce()
        self.status.setText("Looking for items that do not fit…")
        if self._reviewer is not None:
            review = self._reviewer.review
            self._task.start(review, result, on_done=self._show, on_failed=self._give_up)
        else:
            self._task.start(first_findings, result, on_done=self._begin, on_failed=self._give_up)

    def _begin(self, first: Review) -> None:
        """Show the first few, and only then let the whole search have the processor."""
        if self._worker is None:
            self._worker = Worker(self)
            self._worker.cancelled.connect(lambda: self._give_up(BlanketError("Cancelled.")))
            result = first.result
            self._worker.start(first_review, result, on_done=self._adopt, on_failed=self._give_up)
        self._show(first)

    def _adopt(self, found: tuple[Reviewer, Review]) -> None:
        self._end_worker()
        self._task.cancel()
        self._reviewer, review = found
        current = self.session.result
        if review.result.tree is current.tree and review.result.edits == current.edits:
            self._show(review)
        else:
            self.notice(Change.TREE)

    def _give_up(self, error: BlanketError) -> None:
        self._end_worker()
        self.status.setText(f"{error.message} Open this panel again to start afresh.")
        self.missed |= Change.TREE

    def _end_worker(self) -> None:
        if self._worker is not None:
            self._worker.shut_down()
            self._worker.deleteLater()
            self._worker = None

    def _show(self, review: Review) -> None:
        self.review = review
        top = self.table.rowAt(0)
        self._list()
        self.table.scroll_to_place(top)

    def _list(self) -> None:
        if (review := self.review) is None:
            return
        result, items, kind = review.result, review.items, self.kind.currentIndex()
        rows = np.flatnonzero(review.miscoded == (kind == 2)) if kind else np.arange(len(review))

        def now_in(at: int) -> str:
            level = 1 if review.miscoded[at] else int(result.tree.depth[review.rivals[at]])
            return cluster_of(result, int(items[at]), level)

        item = TableColumn("Item", lambda at: result.dataset.label(int(items[at])))
        # An item without a text or a name is called by its ID, and leaves room for the titles.
        is_named = any(result.dataset.texts)
        self.table.main_titles = set() if is_named else {"Now in", "Belongs in"}
        self.table.show_rows(
            [
                TableColumn("", lambda _: "Accept", help="Click to follow the suggestion."),
                item,
                TableColumn("Now in", now_in),
                TableColumn("Belongs in", review.rival),
                TableColumn("Agree", review.strength, ".0%", help=_AGREE),
                *[TableColumn("ID", result.dataset.keys[items])] * is_named,
            ],
            rows,
            item,
        )
        found = counted(len(rows), "finding")
        if self._worker is not None:
            self.status.setText(f"{found} so far. With so many items, the rest take a while…")
        elif len(rows):
            self.status.setText(f"{found}, the clearest first. Undo takes back any of them.")
        else:
            self.status.setText("Nothing to review: every item sits with its nearest neighbours.")
        self._announce()

    def _announce(self) -> None:
        rows = self.table.selected_rows()
        for each in (self.accept_button, self.dismiss_button):
            each.setEnabled(self.review is not None and len(rows) > 0)
        self.in_full.setVisible(self.review is not None and len(rows) == 1)
        if self.review is not None and len(rows):
            self.in_full.setText(
                f"{self.review.reason(rows[0])}. {self.review.suggestion(rows[0])}?"
            )
            self.session.select(Selection(items=np.unique(self.review.items[rows])), self)

    def _accept_clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self._accept(self.table.source.rows[[index.row()]])

    def _accept_selected(self) -> None:
        self._accept(self.table.selected_rows())

    def _accept(self, rows: Ints) -> None:
        if self.review is not None:
            self._corrections.apply(accept, self.review, rows)

    def _dismiss_selected(self) -> None:
        if self.review is not None:
            self._corrections.apply(dismiss, self.review.items[self.table.selected_rows()])
