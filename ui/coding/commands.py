"""Changes to the codes and the codebooks, as a menu."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from blanket_desktop.coding import edits
from blanket_desktop.coding.result import Coding
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import counted, listed, quoted

from ..widgets import dialogs
from .session import Change, Session

_SEVERAL, _REMOVE = "Allow Several Codes in a Row", "Remove This Codebook"


class Commands(QObject):
    """`actions` finds a command by its plain name."""

    failed = Signal(object)
    new_book_requested = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._widget = session, parent
        self.menu = QMenu(parent)
        self.actions: dict[str, QAction] = {}
        for text, command in (
            ("&Add a Code…", self.add_code),
            (_SEVERAL, self._allow_several),
            ("&New Codebook…", self.new_book_requested.emit),
            ("Re&name This Codebook…", self._rename_book),
            (_REMOVE + "…", self._remove_book),
        ):
            action = self.actions[text.replace("&", "").rstrip("…")] = self.menu.addAction(text)
            action.triggered.connect(lambda _=False, run=command: run())
        self.actions[_SEVERAL].setCheckable(True)
        session.subscribe(Change.WORK, lambda _: self._follow())

    def attempt(self, command: Callable[..., object], *arguments: Any) -> None:
        try:
            command(*arguments)
        except BlanketError as error:
            self.failed.emit(error)

    def edit(self, edit: Callable[..., Coding], *arguments: Any) -> None:
        """One of `coding.edits`, on the codebook in sight."""
        session = self._session
        self.attempt(lambda: session.apply(edit(session.coding, *arguments, book=session.book)))

    def add_code(self) -> None:
        if name := dialogs.ask_text(self._widget, "Add a code", "The new code's name:"):
            self.edit(edits.add_code, name)

    def rename_code(self, code: str) -> None:
        if name := dialogs.ask_text(self._widget, "Rename the code", "Its new name:", code):
            self.edit(edits.rename_code, code, name)

    def describe_code(self, code: str) -> None:
        book = self._session.codebook
        prompt = f"What belongs under {quoted(code)}? The model reads this too."
        old = book.codes[book.place(code)].description
        if (text := dialogs.ask_text(self._widget, "Describe the code", prompt, old)) is not None:
            self.edit(edits.rename_code, code, code, text)

    def merge_codes(self, codes: list[str]) -> None:
        prompt = f"Merge {listed(codes)} into one code, named:"
        if name := dialogs.ask_text(self._widget, "Merge the codes", prompt, codes[0]):

            def merged(coding: Coding, book: int) -> Coding:
                coding = edits.merge_codes(coding, codes, book=book)
                return edits.rename_code(coding, codes[0], name, book=book)

            self.edit(merged)

    def _allow_several(self) -> None:
        self.edit(edits.allow_several, not self._session.codebook.several)
        self._follow()

    def _rename_book(self) -> None:
        old = self._session.codebook.name
        if name := dialogs.ask_text(self._widget, "Rename the codebook", "Its new name:", old):
            self.edit(lambda coding, book: edits.rename_codebook(coding, book, name))

    def _remove_book(self) -> None:
        book = self._session.codebook
        detail = f"Your codes for {counted(len(book.rows), 'row')} go with it."
        question = f"Remove the codebook {quoted(book.name)}?"
        if dialogs.ask(self._widget, question, detail, ["Cancel", "Remove"]) == "Remove":
            self.edit(edits.remove_codebook)

    def _follow(self) -> None:
        self.actions[_SEVERAL].setChecked(self._session.codebook.several)
        self.actions[_REMOVE].setEnabled(len(self._session.coding.codebooks) > 1)
