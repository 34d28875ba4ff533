"""Every row with its code, to read, narrow down and correct."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from blanket_desktop.arrays import Floats, Ints
from blanket_desktop.clustering.describe.search import Search, spans_found
from blanket_desktop.clustering.items.codes import NONE_OF_THESE, Answer
from blanket_desktop.coding import edits
from blanket_desktop.messages import counted
from blanket_desktop.readers.cells import strings

from ...views.breakdown import choice_box, offer
from ...views.item_columns import lead_column
from ...views.own_columns import ColumnsMenu
from ...views.reading import ReadingTable
from ...widgets.layouts import column, row, split
from ...widgets.plain import button, label, menu_button
from ...widgets.table import TableColumn, text_ranks
from ...workers.task import Task
from ..chooser import Chooser
from ..commands import Commands
from ..row_text import other_columns
from ..session import Change, Session
from .panel import Panel

_WHO: dict[object, str] = {
    "": "All rows",
    "user": "Coded by you",
    "model": "Coded by the model",
    "left": "Left for you",
    "skipped": "Skipped",
}


class RowsPanel(Panel):
    """The list is made when it comes into sight or a filter changes, so no row leaves meanwhile."""

    _lead: TableColumn

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, Change.WORK | Change.MODEL)
        self._commands, self._searching = commands, Task(self)
        self._own: dict[int, Answer] = {}
        self._search: Search | None = None
        self._found: Ints | None = None
        self._is_complete = False
        self._others: list[TableColumn] = []
        self._given: tuple[Ints, str] | None = None
        self.code, self.who = choice_box("Code"), choice_box("Who coded the rows")
        offer(self.who, _WHO)
        self.query = QLineEdit(placeholderText="Find words", clearButtonEnabled=True)
        self.query.setAccessibleName("Find words")
        self.count = label(role="muted")
        self.table, self.chooser, self.columns = ReadingTable(), Chooser(), ColumnsMenu(self)
        self.table.setAccessibleName("Rows")
        self.table.main_titles = {"Code"}
        self.caption = label(role="heading")
        self.clear_button = button("Take back my code", self._clear)
        left, right = QWidget(), QWidget()
        filters = row(self.code, self.who, (self.query, 1), menu_button("Columns", self.columns))
        left.setLayout(column(filters, (self.table, 1), self.count, margin=12))
        buttons = row(button("Accept", self.chooser.accept), self.clear_button)
        right.setLayout(column(self.caption, (self.chooser, 1), buttons, margin=12))
        self.setLayout(column(split("rows", {left: 69, right: 31})))
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._find)
        self.query.textChanged.connect(lambda: self._typing.start())
        self.code.currentIndexChanged.connect(self._filter_anew)
        self.who.currentIndexChanged.connect(self._filter_anew)
        self.columns.changed.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.table.source.modelReset.connect(self._show_selected)
        self.table.installEventFilter(self)
        self.table.row_activated.connect(lambda _: self.chooser.setFocus())
        self.chooser.chosen.connect(self._give)
        self.chooser.skipped.connect(self._advance)
        self.chooser.undone.connect(session.undo)

    def show_code(self, name: str, rows: Ints | None = None, caption: str = "") -> None:
        """Its rows, or just these. The panel must be in sight."""
        with QSignalBlocker(self.query), QSignalBlocker(self.who), QSignalBlocker(self.code):
            self.query.clear()
            self.who.setCurrentIndex(0)
            self.code.setCurrentIndex(max(self.code.findData(name), 0))
        self._found, self._given = None, None if rows is None else (rows, caption)
        self._list()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """What is typed in the table chooses a code."""
        is_typed = isinstance(event, QKeyEvent) and event.text().isalnum()
        if is_typed and event.type() == QEvent.Type.KeyPress:
            QApplication.sendEvent(self.chooser.field, event)
            if self.chooser.field.text():
                self.chooser.setFocus()
            return True
        return False

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._is_complete, self._given = False, None
            self.table.setFocus()
        super().showEvent(event)

    def refresh(self, change: Change) -> None:
        session, book = self.session, self.session.codebook
        if Change.PROJECT in change:
            self._search = Search(session.coding.dataset, session.coding.embedding)
            self._found = None
            self.query.clear()
        if Change.BOOK in change:
            others = other_columns(session.coding.dataset, book.column)
            self._lead, self._others = lead_column(session.coding.dataset), list(others)
            # Texts and their codes leave no room for more.
            ticked = np.flatnonzero(list(others.values()))[: 0 if self._lead.title == "Text" else 4]
            self.columns.offer([each.title for each in others], ticked.tolist())
            self.table.forget()
            self._given = None
        if Change.WORK in change:
            answers = map(book.answers.__getitem__, book.given.tolist())
            self._own = dict(zip(book.rows.tolist(), answers, strict=True))
            offer(self.code, {"": "All codes"} | {n: n for n in (*book.names, NONE_OF_THESE)})
        if Change.BOOK in change or session.is_waiting or not self._is_complete:
            self._list()
        elif Change.WORK in change:
            self._show_selected()
        self.table.cells_changed()

    def _filter_anew(self) -> None:
        self._given = None
        self._list()

    def _list(self) -> None:
        session, lead, words = self.session, self._lead, self.query.text()
        rows, caption = self._given or (self._filtered(), "")
        self._is_complete = not session.is_waiting
        columns = [
            lead,
            TableColumn("Code", self._code_of, keys=self._code_keys),
            TableColumn("Given by", self._source_of, keys=self._confidence_keys),
            TableColumn("Confidence", self._confidence_of, ".0%", keys=self._confidence_keys),
            *(self._others[place] for place in self.columns.ticked()),
        ]
        self.table.hits = partial(spans_found, query=words) if words else lambda _: ()
        self.table.source.column_length = len(session.coding.dataset)
        self.table.show_rows(columns, rows, None if lead.title == "ID" else lead)
        self.count.setText(f"{counted(len(rows), 'row')} {caption}".strip())
        if len(rows):
            self.table.select_row(self.table.source.rows[0])
        self._show_selected()

    def _filtered(self) -> Ints:
        session, book, learnt = self.session, self.session.codebook, self.session.learnt
        everything = np.arange(len(session.coding.dataset))
        rows = everything if self._found is None else self._found
        if name := self.code.currentData():
            has, place = np.zeros(len(everything), bool), book.find(name)
            if learnt:
                fits = [not each if place is None else place in each for each in learnt.answers]
                has = np.array([*fits, False])[learnt.given] & ~learnt.by_user
            has[book.rows] = book.ticks(book.answers)[book.given, -1 if place is None else place]
            rows = rows[has[rows]]
        match self.who.currentData():
            case "user":
                wanted = book.rows[::-1]
            case "model":
                wanted = np.flatnonzero(learnt.sources == "predicted") if learnt else rows[:0]
            case "left":
                wanted = session.left()
            case "skipped":
                wanted = np.array(sorted(book.skipped), np.intp)
            case _:
                return rows
        return wanted[np.isin(wanted, rows)]

    def _predicted(self, row: int) -> Answer | None:
        learnt = self.session.learnt
        if learnt is None or row in self._own or learnt.by_user[row]:
            return None
        return learnt.answer(row)

    def _code_of(self, row: int) -> str:
        answer = self._own.get(row, self._predicted(row))
        return "" if answer is None else self.session.codebook.spelt(answer)

    def _source_of(self, row: int) -> str:
        learnt = self.session.learnt
        if learnt is None or self._predicted(row) is None:
            return "You" if row in self._own else ""
        return "Model" if learnt.is_checked else "Model, unchecked"

    def _confidence_of(self, row: int) -> float:
        learnt = self.session.learnt
        if learnt is None or self._predicted(row) is None:
            return np.nan
        return float(np.minimum(learnt.confidence[row], 0.99))

    def _code_keys(self) -> Floats:
        book, learnt = self.session.codebook, self.session.learnt
        predicted = learnt.answers if learnt else ()
        ranks = text_ranks(strings([*map(book.spelt, (*book.answers, *predicted)), ""]))
        keys = np.full(len(self.session.coding.dataset), np.nan)
        if learnt:
            keys = ranks[len(book.answers) :][np.where(learnt.by_user, -1, learnt.given)]
        keys[book.rows] = ranks[book.given]
        return keys

    def _confidence_keys(self) -> Floats:
        """The user's own come after the model's surest."""
        learnt, count = self.session.learnt, len(self.session.coding.dataset)
        keys = learnt.confidence.copy() if learnt else np.full(count, np.nan)
        keys[self.session.codebook.rows] = 1
        return keys

    def _find(self) -> None:
        self._searching.cancel()
        if self._search and self.query.text().strip():
            self._searching.start(self._search.containing, self.query.text(), on_done=self._narrow)
        elif self._found is not None:
            self._narrow(None)

    def _narrow(self, found: Ints | None) -> None:
        self._found = found
        self._filter_anew()

    def _show_selected(self) -> None:
        session, rows = self.session, self.table.selected_rows()
        if len(rows) and not session.is_waiting:
            self.chooser.show_card(session.card_for(int(rows[0])))
        else:
            self.chooser.show_card(None)
        what = f"these {len(rows):,} rows" if len(rows) > 1 else "this row"
        self.caption.setText(f"Choose the code of {what}" if len(rows) else "Select a row")
        self.clear_button.setEnabled(bool(np.isin(rows, session.codebook.rows).any()))

    def _give(self, names: list[str]) -> None:
        rows = self.table.selected_rows()
        self._commands.attempt(self.session.give, rows.tolist(), names)
        if len(rows) == 1:
            self._advance()

    def _advance(self) -> None:
        following = self.table.source.rows[self.table.currentIndex().row() + 1 :]
        if len(following):
            self.table.select_row(following[0])

    def _clear(self) -> None:
        self._commands.edit(edits.clear, self.table.selected_rows().tolist())
