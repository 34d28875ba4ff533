"""Where a codebook comes from: a column, a file, typed names, or all three."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from blanket_desktop.clustering.items.codes import Codebook
from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.coding import start
from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import counted, listed

from ..frame.waiting import wait_for
from ..inputs.picker import TABLE_FILTERS
from ..views.breakdown import choice_box, offer
from ..widgets import dialogs
from ..widgets.layouts import column, row
from ..widgets.plain import button, label
from ..workers.task import Task

_WIDTH = 720
_HINT = "For example:\nWaiting times\nFood = meals, drinks and menus\nParking"


def typed_codes(text: str) -> Codebook:
    """A code to a line, with any description after a tab or " = ". One line may list them all."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and " = " not in lines[0]:
        lines = re.split(r"[;\t]" if re.search(r"[;\t]", lines[0]) else ",", lines[0])
    parts = (re.split(r"\t| = ", line.strip()) for line in lines)
    return start.from_names({name: " ".join(rest) for name, *rest in parts})


class StartPage(QWidget):
    failed = Signal(object)
    clusters_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._dataset: Dataset | None = None
        self._looking = Task(self)
        self.column, self.found = choice_box("Column with codes"), label(role="muted")
        self.column.setMinimumWidth(240)
        self.names = QPlainTextEdit(placeholderText=_HINT, tabChangesFocus=True)
        self.names.setAccessibleName("Codes, one to a line")
        self.several = QCheckBox("A row may have several codes")
        self.name = QLineEdit(placeholderText="Such as Topic, or Tone")
        self.name.setAccessibleName("The codebook's name")
        self.clusters_button = button("Use the clusters instead", self.clusters_requested.emit)
        form = column()
        for parts in (
            (label("Which codes do you want to use?", "title"),),
            (
                label("Rows that are coded already", "heading"),
                row(label("Their codes are in", wrap=False), self.column, (QWidget(), 1)),
                self.found,
            ),
            (
                label("Codes, one to a line", "heading"),
                label("A description may follow “ = ”. You can also add codes as you go.", "muted"),
                (self.names, 1),
                row(
                    button("Read a codebook file…", self.browse),
                    self.clusters_button,
                    (QWidget(), 1),
                ),
            ),
            (row(label("The codebook's name", wrap=False), (self.name, 1), self.several),),
        ):
            form.addLayout(column(*parts), int((self.names, 1) in parts))
        form.setSpacing(18)
        body = QWidget()
        body.setLayout(form)
        body.setMaximumWidth(_WIDTH)
        self.setLayout(row((body, 100), (QWidget(), 1), margin=18))
        self.column.currentIndexChanged.connect(self._look)

    def show_dataset(self, dataset: Dataset, guess: bool) -> None:
        """With `guess`, a column that looks like one of codes is chosen."""
        self._dataset, table, roles = dataset, dataset.table, dataset.roles
        names = [c for c in table.grid.columns if c not in (roles.text, roles.key)] if table else []
        offer(self.column, {"": "No column"} | {name: name for name in names})
        if guess:
            self.column.setCurrentIndex(max(self.column.findData(_likely(dataset)), 0))
        self._look()

    def clear(self) -> None:
        self.names.clear()
        self.name.clear()
        self.several.setChecked(False)
        self.column.setCurrentIndex(0)

    def browse(self) -> None:
        if not (path := dialogs.choose_file(self, "Choose a codebook", TABLE_FILTERS)):
            return
        try:
            book = wait_for(self, "Reading the codebook…", partial(start.from_file, path))
        except BlanketError as error:
            self.failed.emit(error)
            return
        # The sign is always there, lest a file's only code be taken for a list.
        lines = (f"{code.name} = {' '.join(code.description.split())}" for code in book.codes)
        text = "\n".join(line.removesuffix(" = ") if book.codes[1:] else line for line in lines)
        self.names.appendPlainText(text)

    def codebook(self, dataset: Dataset) -> Codebook:
        several, name = self.several.isChecked(), self.column.currentData()
        book = replace(typed_codes(self.names.toPlainText()), several=several)
        if name:
            read = partial(start.from_column, dataset, name, book, several or None)
            book = wait_for(self, "Reading the codes…", read)
        return replace(book, name=" ".join(self.name.text().split()) or book.name)

    def _look(self) -> None:
        self._looking.cancel()
        self.found.setText("If some rows have a code in your table, the model learns from them.")
        if self._dataset and (name := self.column.currentData()):
            self._looking.start(
                *(start.from_column, self._dataset, name),
                on_done=self._describe,
                on_failed=lambda error: self.found.setText(error.message),
            )

    def _describe(self, book: Codebook) -> None:
        self.several.setChecked(self.several.isChecked() or book.several)
        self.found.setText(
            f"{counted(len(book.rows), 'row')} with {counted(len(book.codes), 'code')}: "
            f"{listed(book.names)}."
            if book.codes
            else "This column has no codes yet."
        )


def _likely(dataset: Dataset) -> str | None:
    try:
        return start.likely_column(dataset)
    except BlanketError:  # There are several, and the user will choose.
        return None
