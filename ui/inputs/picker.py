"""The side panel's file pickers. Files are read in a child process, and a failure loses nothing."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from blanket_desktop.clustering.items.dataset import Dataset
from blanket_desktop.data.roles import Choices
from blanket_desktop.data.table import Table
from blanket_desktop.messages import counted
from blanket_desktop.readers.tables.layout import Layout
from blanket_desktop.readers.tables.read import Pasted
from ui.inputs.preview import Preview, Request, preview_dataset, preview_table

from ..widgets import dialogs
from ..widgets.banner import Banner
from ..widgets.plain import button, label, tooltip
from ..workers.process import Worker
from .file_row import FileName, LookupRow, dropped_path
from .preview_dialog import PreviewDialog
from .wording import for_the_window, summary

_TABLES = "*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.arff"
_VECTORS = "*.npy *.npz *.vec *.bin *.model *.kv *.pkl *.pickle"
TABLE_FILTERS = f"Tables ({_TABLES});;All files (*)"
DATA_FILTERS = f"Tables and vectors ({_TABLES} {_VECTORS});;All files (*)"

_NOTICE_CHARACTERS = 160


class _Picker(QWidget):
    loaded = Signal(object)
    failed = Signal(str)
    busy_changed = Signal(bool)
    file_used = Signal(Path)

    def __init__(
        self, preview: Callable[..., Preview], filters: str, parent: QWidget | None
    ) -> None:
        super().__init__(parent)
        self._preview, self._filters = preview, filters
        self._result: Dataset | Table | None = None
        self._accepted: Preview | None = None
        self._correctable: Preview | None = None
        self.dialog: PreviewDialog | None = None
        self.may_replace: Callable[[], bool] = lambda: True
        """Asked once a file has been read, before it takes the place of the one in use."""
        self.file_name = FileName()
        self.summary = label(role="muted")
        self.notices = label(role="muted")
        self.banner = Banner()
        self.sheets = QComboBox()
        self.sheets.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.sheets.setAccessibleName("Sheet")
        self.sheets.activated.connect(self._choose_sheet)
        self.choose_button = button("Choose…", self.browse)
        self.choose_button.setToolTip(tooltip("Choose a file. You can also drop one here."))
        self.paste_button = button("Paste", self.paste)
        self.paste_button.setToolTip(tooltip("Use the cells that you copied from a spreadsheet."))
        self.preview_button = button("Preview…", lambda: self._show_dialog(self._accepted))
        self.preview_button.setToolTip(tooltip("See how the file was read, and correct it."))
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self.stop_button = button("Stop", lambda: self._worker.cancel())

        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(5)
        self._add_row(self.choose_button, self.paste_button, self.preview_button)
        self._add_row(self._progress, self.stop_button)
        for widget in (self.banner, self.file_name, self.sheets, self.summary, self.notices):
            self._column.addWidget(widget)
        self.setAcceptDrops(True)
        self._show_busy(False)

    @property
    def busy(self) -> bool:
        return not self._progress.isHidden()

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files in use, which no export may overwrite."""
        return self._accepted.request.paths if self._accepted else ()

    @property
    def path(self) -> Path | None:
        source = self._accepted.request.source if self._accepted else None
        return source if isinstance(source, Path) else None

    def open(self, path: Path) -> None:
        self._load(Request(Path(path)))

    def read_again(self) -> None:
        """With the same layout, columns, names and groups."""
        if self._accepted:
            self._load(self._accepted.request)

    def browse(self) -> None:
        if path := dialogs.choose_file(self, "Choose a data file", self._filters):
            self.open(path)

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content and (path := dropped_path(content)):
            self.open(path)
        elif content and content.text().strip():
            self._load(Request(Pasted(content.text())))
        else:
            self._fail(
                "The clipboard holds no table. Select the cells in Excel and copy them first."
            )

    def showEvent(self, event: QShowEvent) -> None:
        _ = self._worker  # Started while the user is still looking for a file.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Projects and models are left to the window, which knows their tab.
        path = dropped_path(event.mimeData())
        event.setAccepted(path is not None and path.suffix.lower() not in (".blanket", ".json"))

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_path(event.mimeData()):
            event.acceptProposedAction()
            self.open(path)

    @cached_property
    def _worker(self) -> Worker:
        worker = Worker(self, preload=("ui.inputs.preview", "chardet"))
        worker.busy_changed.connect(self._show_busy)
        worker.busy_changed.connect(self.busy_changed)
        worker.cancelled.connect(self._show_state)
        return worker

    def _add_row(self, *widgets: QWidget) -> None:
        row = QHBoxLayout()
        for widget in widgets:
            row.addWidget(widget)
        self._column.addLayout(row)

    def _read(self, request: Request, then: Callable[[Preview], None]) -> None:
        def on_failed(message: str) -> None:
            then(Preview(request, problem=message))

        self._worker.start(self._preview, request, on_done=then, on_failed=on_failed)

    def _load(self, request: Request) -> None:
        self.banner.clear()
        self._read(request, self._take)

    def _take(self, preview: Preview) -> None:
        if preview.result is None:
            self._show_state()
            correctable = preview.head or preview.sheets or ", line " in preview.problem
            offered = preview if correctable and preview.is_table else None
            self._fail(for_the_window(preview.problem), offered)
            return
        if not self.may_replace():
            self._show_state()
            return
        previous, self._accepted, self._result = self.path, preview, preview.result
        self.banner.clear()
        self._show_state()
        self.loaded.emit(preview.result)
        if self.path not in (None, previous):
            self.file_used.emit(self.path)

    def _fail(self, message: str, correctable: Preview | None = None) -> None:
        self._correctable = correctable
        self.banner.show_error(message)
        self.preview_button.setEnabled(bool(correctable or self._accepted))
        self.failed.emit(message)

    def _adopt(self, result: Dataset | Table) -> None:
        if self.busy:
            self._worker.cancel()
        if result is not self._result:
            self._accepted, self._result = None, result
        self.banner.clear()
        self._show_state()

    def _show_dialog(self, preview: Preview | None) -> None:
        """While an error shows, the dialog is about the file that failed."""
        preview = (self._correctable if self.banner.has_error else None) or preview
        if preview is None:
            return
        self.dialog = PreviewDialog(self, preview, self._read, self._preview is preview_dataset)
        self.dialog.setWindowModality(Qt.WindowModality.WindowModal)
        self.dialog.finished.connect(self._close_dialog)
        self.dialog.show()

    def _close_dialog(self, accepted: int) -> None:
        assert self.dialog is not None
        dialog, self.dialog = self.dialog, None
        if self.busy:
            self._worker.cancel()
        if accepted and dialog.preview is not self._accepted:
            self._take(dialog.preview)
        dialog.deleteLater()

    def _choose_sheet(self) -> None:
        if self._accepted:
            layout = Layout(self.sheets.currentData())
            self._load(replace(self._accepted.request, layout=layout, choices=Choices()))

    def _show_busy(self, busy: bool) -> None:
        self._progress.setVisible(busy)
        self.stop_button.setVisible(busy)

    def _show_state(self) -> None:
        result, accepted = self._result, self._accepted
        if result is None:
            self.file_name.show_name("No file yet: choose, drop or paste one.", "muted")
        else:
            self.file_name.show_name(result.source, None, str(self.path or ""))
        self.summary.setText("" if result is None else summary(result))
        self.summary.setVisible(result is not None)
        self._show_notices(() if result is None else result.notices)
        self.preview_button.setEnabled(accepted is not None)
        self.sheets.clear()
        for name in accepted.sheets if accepted else ():
            self.sheets.addItem(f"Sheet: {name}", name)
        if accepted and accepted.head:
            self.sheets.setCurrentIndex(self.sheets.findData(accepted.head.layout.sheet))
        self.sheets.setVisible(self.sheets.count() > 1)

    def _show_notices(self, notices: tuple[str, ...]) -> None:
        text = "\n".join(notices)
        if len(text) > _NOTICE_CHARACTERS and len(notices) > 1:
            text = f"{notices[0]}\nPoint here for {counted(len(notices) - 1, 'more notice')}."
        self.notices.setText(text)
        self.notices.setToolTip(tooltip("\n".join(notices)))
        self.notices.setVisible(bool(notices))


class TablePicker(_Picker):
    """`loaded` carries a `Table`."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(preview_table, TABLE_FILTERS, parent)
        self._show_state()

    @property
    def table(self) -> Table | None:
        return self._result if isinstance(self._result, Table) else None

    def show_table(self, table: Table) -> None:
        """For a table that came with a saved project. Sends no signal."""
        self._adopt(table)


class DataPicker(_Picker):
    """`loaded` carries a `Dataset`, with the names and groups of the two optional files."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(preview_dataset, DATA_FILTERS, parent)
        self.names = LookupRow("Names", "A table of keys and the names to show.", TABLE_FILTERS)
        self.groups = LookupRow(
            "Groups",
            "A table of keys, or ranges such as 001-139, and their known groups. Groups colour "
            "and score the clusters, and never influence them.",
            TABLE_FILTERS,
        )
        for field, row in (("names", self.names), ("groups", self.groups)):
            row.chosen.connect(partial(self._look_up, field))
            self._column.addWidget(row)
        self._show_state()

    @property
    def dataset(self) -> Dataset | None:
        return self._result if isinstance(self._result, Dataset) else None

    def open(self, path: Path, names: Path | None = None, groups: Path | None = None) -> None:
        self._load(Request(Path(path), names=names, groups=groups))

    def show_dataset(self, dataset: Dataset) -> None:
        """For a dataset that came with a saved project. Sends no signal."""
        self._adopt(dataset)

    def _look_up(self, field: str, path: Path | None) -> None:
        if self._accepted:
            request = self._accepted.request
            self._load(
                replace(request, names=path) if field == "names" else replace(request, groups=path)
            )

    def _show_state(self) -> None:
        super()._show_state()
        request = self._accepted.request if self._accepted else None
        roles = self.dataset.roles if self.dataset else None
        self.names.show_path(request.names if request else None)
        from_column = f"column “{roles.group}”" if roles and roles.group else "optional"
        self.groups.show_path(request.groups if request else None, from_column)
        for row in (self.names, self.groups):
            row.setVisible(request is not None)
