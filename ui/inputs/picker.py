"""The buttons that choose a source's file, and the lines that say which it is."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from blanket_desktop.errors import BlanketError
from blanket_desktop.messages import quoted
from blanket_desktop.readers.tables.read import Pasted

from ..widgets import dialogs
from ..widgets.layouts import column, row
from ..widgets.plain import button, label, tool_button, tooltip
from .file_row import FileName, LookupRow, dropped_path
from .reading import Reading, Request
from .source import Source

_TABLES = (
    "*.csv *.tsv *.tab *.txt *.xlsx *.xlsm *.xlsb *.xls *.ods *.arff "
    "*.sav *.zsav *.por *.dta *.sas7bdat *.xpt"
)
_VECTORS = "*.npy *.npz *.vec *.bin *.model *.kv *.pkl *.pickle"
TABLE_FILTERS = f"Tables ({_TABLES});;All files (*)"
DATA_FILTERS = f"Tables and vectors ({_TABLES} {_VECTORS});;All files (*)"


class Picker(QWidget):
    def __init__(self, source: Source, filters: str = TABLE_FILTERS) -> None:
        super().__init__()
        self.source, self._filters = source, filters
        self.file_name = FileName()
        self.summary = label(role="muted")
        self.choose_button = button("Choose…", self.browse)
        self.choose_button.setToolTip(tooltip("Choose a file. You can also drop one here."))
        self.paste_button = button("Paste", self.paste)
        self.paste_button.setToolTip(tooltip("Use the cells that you copied from a spreadsheet."))
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self.stop_button = tool_button("Stop", "Stop reading the file")
        self.stop_button.clicked.connect(lambda: source.worker.cancel())
        self.stop_button.setFixedHeight(height := self.fontMetrics().height() + 8)
        self.file_name.setMinimumHeight(height)
        self.buttons = row(self.choose_button, self.paste_button)
        name = row((self.file_name, 1), self.stop_button)
        self._column = column(self.buttons, name, self.summary, self._progress)
        self.setLayout(self._column)
        # Or every correction would move the settings below.
        kept = self._progress.sizePolicy()
        kept.setRetainSizeWhenHidden(True)
        self._progress.setSizePolicy(kept)
        self.setAcceptDrops(True)
        source.changed.connect(self._follow)
        Picker._follow(self)

    def open(self, path: Path) -> None:
        self.source.open(Request(Path(path)))

    def browse(self) -> None:
        if path := dialogs.choose_file(self, "Choose a data file", self._filters):
            self.open(path)

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content and (path := dropped_path(content)):
            self.open(path)
        elif content and content.text().strip():
            self.source.open(Request(Pasted(content.text())))
        else:
            message = "The clipboard holds no table. Select the cells in Excel and copy them first."
            self.source.failed.emit(BlanketError(message))

    def showEvent(self, event: QShowEvent) -> None:
        _ = self.source.worker  # Started while the user is still looking for a file.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Projects and models are left to the window, which knows their tab.
        path = dropped_path(event.mimeData())
        event.setAccepted(path is not None and path.suffix.lower() not in (".blanket", ".json"))

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_path(event.mimeData()):
            event.acceptProposedAction()
            self.open(path)

    def _follow(self) -> None:
        source, reading = self.source, self.source.reading
        self._progress.setVisible(source.busy)
        self.stop_button.setVisible(source.busy)
        if source.is_opening:
            self.file_name.show_name("Reading the file…", "muted")
        elif reading is None:
            self.file_name.show_name("No file yet: choose, drop or paste one.", "muted")
        else:
            self.file_name.show_name(reading.name, None, str(source.path or ""))
            self.summary.setText("Waiting for your answer" if reading.problem else reading.summary)
        self.summary.setVisible(reading is not None)


class ItemsPicker(Picker):
    """Also takes vectors, and the optional files of names and groups."""

    def __init__(self, source: Source) -> None:
        super().__init__(source, DATA_FILTERS)
        self.names = LookupRow("Names", "A table of keys and the names to show.", TABLE_FILTERS)
        self.groups = LookupRow(
            "Groups",
            "A table of keys, or ranges such as 001-139, and their known groups. Groups colour "
            "and score the clusters, and never influence them.",
            TABLE_FILTERS,
        )
        for field, lookup in (("names", self.names), ("groups", self.groups)):
            lookup.chosen.connect(partial(self._look_up, field))
            self._column.addWidget(lookup)
        self._follow()

    def _look_up(self, field: str, path: Any) -> None:
        self.source.correct(replace(self.source.request, **{field: path}))

    def _follow(self) -> None:
        super()._follow()
        request, reading = self.source.request, self.source.reading
        group = reading and reading.roles.group
        self.names.show_path(request.names)
        self.groups.show_path(request.groups, f"column {quoted(group)}" if group else "optional")
        wanted = self._lookups(reading) if reading and reading.can_change else ()
        for lookup in (self.names, self.groups):
            lookup.setVisible(lookup in wanted)

    def _lookups(self, reading: Reading) -> tuple[LookupRow, ...]:
        return self.names, self.groups


class RowsPicker(ItemsPicker):
    """For coding, which has no use for groups, and needs names only to show vectors by."""

    def _lookups(self, reading: Reading) -> tuple[LookupRow, ...]:
        return (self.names,) if reading.kind == "vectors" else ()
