"""The pages of a project, around one session."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QWidget

from blanket_desktop.arrays import Ints

from ..views.breakdown import choice_box
from ..widgets.layouts import row
from ..widgets.plain import label, menu_button, tooltip
from ..widgets.tab_pages import TabPages
from ..workers.runner import Runner
from .commands import Commands
from .learner import Learner
from .panels.accuracy_panel import AccuracyPanel
from .panels.breakdown_panel import BreakdownPanel
from .panels.code_panel import CodePanel
from .panels.codes_panel import CodesPanel
from .panels.new_file_panel import NewFilePanel
from .panels.rows_panel import RowsPanel
from .session import Change, Queue, Session

_WIDEST_NAME = 260


class Workspace(TabPages):
    def __init__(self, session: Session, worker: Runner) -> None:
        super().__init__()
        self.session = session
        commands = self.commands = Commands(session, self)
        self.learner = Learner(session, self)
        self.code, self.rows = CodePanel(session, commands), RowsPanel(session, commands)
        self.codes, self.accuracy = CodesPanel(session, commands), AccuracyPanel(session)
        self.breakdown = BreakdownPanel(session, commands)
        self.new_file = NewFilePanel(session, worker)
        self.addTab(self.code, "Next row")
        self.addTab(self.rows, "All rows")
        self.addTab(self.codes, "Codes")
        self.addTab(self.accuracy, "Accuracy")
        self.addTab(self.breakdown, "Breakdown")
        self.addTab(self.new_file, "New file")
        self.books, self.export_menu, corner = choice_box("Codebook"), QMenu(self), QWidget()
        self.books.setMinimumWidth(140)
        menus = menu_button("Codebook", commands.menu), menu_button("Export", self.export_menu)
        self.file = label(role="muted", wrap=False)
        self.file.setContentsMargins(0, 0, 8, 0)
        corner.setLayout(row(self.file, self.books, *menus, margin=2))
        corner.setContentsMargins(0, 0, 10, 0)
        self.setCornerWidget(corner)

        session.subscribe(Change.WORK, lambda _: self._list_books())
        session.subscribe(Change.PROJECT, lambda _: self.new_file.forget())
        session.subscribe(Change.PROJECT, lambda _: self._name_file())
        self.books.activated.connect(self._choose_book)
        self.codes.rows_requested.connect(self.show_rows)
        self.breakdown.rows_requested.connect(self.show_rows)
        self.accuracy.queue_requested.connect(self.show_queue)

    def show_rows(self, code: str, rows: Ints | None = None, caption: str = "") -> None:
        self.setCurrentWidget(self.rows)
        self.rows.show_code(code, rows, caption)

    def show_queue(self, queue: Queue = "best") -> None:
        self.session.choose_queue(queue)
        self.setCurrentWidget(self.code)
        self.code.chooser.setFocus()

    def _choose_book(self, place: int) -> None:
        self.session.choose_book(place)
        if self.currentWidget() is self.code:
            self.code.chooser.setFocus()

    def _name_file(self) -> None:
        name = self.session.coding.dataset.source
        middle = Qt.TextElideMode.ElideMiddle
        self.file.setText(self.fontMetrics().elidedText(name, middle, _WIDEST_NAME))
        self.file.setToolTip(tooltip(f"You are coding the rows of “{name}”."))

    def _list_books(self) -> None:
        names = [book.name for book in self.session.coding.codebooks]
        with QSignalBlocker(self.books):
            if names != [self.books.itemText(place) for place in range(self.books.count())]:
                self.books.clear()
                self.books.addItems(names)
            self.books.setCurrentIndex(self.session.book)
        self.books.setVisible(len(names) > 1)
