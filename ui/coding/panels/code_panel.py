"""One row at a time, from the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from blanket_desktop.coding.findings import accuracy_sentence
from blanket_desktop.coding.learn import FEWEST_CHECKS, ONE_CODE
from blanket_desktop.messages import counted, percent

from ...views.breakdown import choice_box
from ...widgets.empty_state import EmptyState
from ...widgets.layouts import column, row, split
from ...widgets.plain import button, label
from ...widgets.table import TableColumn
from ..chooser import Chooser
from ..commands import Commands
from ..row_text import RowText, other_columns
from ..session import Change, Queue, Session
from .panel import Panel

_QUEUES: tuple[Queue, ...] = "best", "random", "doubted", "left"
_KEYS = {
    False: "1 to 9 give another code. Or type part of its name.",
    True: "1 to 9 or Space tick and untick. Or type part of a name.",
}


def _key_button(text: str, command: Callable[[], object], primary: bool = False) -> QPushButton:
    made = button(text, command, primary)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


class CodePanel(Panel):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__(session, Change.CARD | Change.MODEL | Change.FIGURES)
        self._commands = commands
        self._others: list[TableColumn] = []
        self.count = label(role="heading", wrap=False)
        self.status, self.news, self.keys = label(), label(role="muted"), label(role="muted")
        self.queue = choice_box("Which rows to show")
        self.queue.setMaximumWidth(320)
        self.queue.setMinimumWidth(280)
        self.queue.addItems(list(_QUEUES))
        self.text, self.chooser = RowText(), Chooser()
        self.empty = EmptyState("", "", [("Code more rows", lambda: self._choose_queue(0))])
        self._left = QStackedWidget()
        self._left.addWidget(self.text)
        self._left.addWidget(self.empty)
        self._answers = [
            _key_button("Accept  (Enter)", self.chooser.accept, primary=True),
            _key_button("None of these  (0)", self.chooser.choose_none),
            _key_button("Skip  (→)", self._skip),
        ]
        self.undo_button = _key_button("Undo  (←)", session.undo)
        left, right = QWidget(), QWidget()
        top = row(self.count, (QWidget(), 1), self.queue)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.status.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        left.setLayout(column(top, (self._left, 1), self.news, self.status, margin=12))
        buttons = row(*self._answers, self.undo_button)
        right.setLayout(column((self.chooser, 1), buttons, self.keys, margin=12))
        self.setLayout(column(split("code", {left: 58, right: 42})))
        self.queue.activated.connect(self._choose_queue)
        self.chooser.chosen.connect(self._give)
        self.chooser.skipped.connect(self._skip)
        self.chooser.undone.connect(session.undo)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.chooser.setFocus()

    def refresh(self, change: Change) -> None:
        session, book = self.session, self.session.codebook
        if Change.BOOK in change:
            self._others = list(other_columns(session.coding.dataset, book.column))
        if Change.CARD in change:
            self._show_card()
        self.count.setText(f"You have coded {len(book.rows):,} of {len(session.coding.dataset):,}")
        if change & (Change.MODEL | Change.FIGURES):
            doubted = len(session.doubted())
            self.queue.setItemText(0, "Rows most worth coding")
            self.queue.setItemText(1, "Random rows, to narrow the intervals")
            self.queue.setItemText(2, "Second look at your codes" + f" ({doubted})" * bool(doubted))
            self.queue.setItemText(3, f"Rows left for you at {percent(session.level)} accuracy")
        self.status.setText(self._status())

    def _show_card(self) -> None:
        session, card = self.session, self.session.card
        self.chooser.show_card(card)
        self.queue.setCurrentIndex(_QUEUES.index(session.queue))
        self.news.setText(session.news)
        self.keys.setText(_KEYS[session.codebook.several])
        self.undo_button.setEnabled(session.steps.can_undo)
        for each in self._answers:
            each.setEnabled(card is not None)
        self._left.setCurrentIndex(card is None)
        if card:
            self.text.show_row(session.coding.dataset, card.row, self._others)
            return
        if session.is_waiting:
            title, text = "Getting ready…", "The model is reading the rows and the codes."
        elif session.queue == "doubted":
            title, text = "Nothing to look at again", "The model doubts none of your codes."
        elif session.queue == "left":
            title = "No rows are left for you"
            text = f"The model's codes together reach about {percent(session.level)} accuracy."
        else:
            title, text = "Every row is done", "Export the table, or read it under “All rows”."
        self.empty.title.setText(title)
        self.empty.text.setText(text)
        self.empty.buttons[0].setVisible(session.queue != "best" and not session.is_waiting)

    def _status(self) -> str:
        session, learnt, judged = self.session, self.session.learnt, self.session.judged
        if session.queue == "doubted" and session.card:
            return "The model would have coded this row differently. Enter keeps your code."
        if learnt is None:
            return session.problem if session.codebook.codes else "Type this row's code to add it."
        if len(learnt.coded) and learnt.calibration.possible.sum() < 2:
            return ONE_CODE
        if judged and (judged.figures.accuracy or not session.card):
            sentence = accuracy_sentence(judged.learnt, judged.figures)
            if session.queue == "left":
                left = counted(len(session.left()), "row")
                return f"{left} left for you, least sure first. {sentence}"
            return f"{sentence} {judged.figures.advice}" if judged.figures.accuracy else sentence
        if not len(learnt.coded):
            return "These suggestions are a first guess, and unchecked. They improve as you code."
        if learnt.is_checked:
            return "Working out the accuracy…"
        more = counted(FEWEST_CHECKS - len(learnt.sample.rows), "more random row")
        return (
            f"The suggestions are unchecked. Their accuracy shows after {more}, which the app "
            "mixes in among the others."
        )

    def _choose_queue(self, place: int) -> None:
        self.session.choose_queue(_QUEUES[place])
        self.chooser.setFocus()

    def _give(self, names: list[str]) -> None:
        if card := self.session.card:
            self._commands.attempt(self.session.give, [card.row], names)

    def _skip(self) -> None:
        if card := self.session.card:
            self.session.skip(card.row)
