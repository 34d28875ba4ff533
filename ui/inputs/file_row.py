"""One line of the side panel that stands for one file."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QToolButton, QWidget

from ..widgets import dialogs
from ..widgets.plain import button, label, tooltip


def dropped_path(content: QMimeData) -> Path | None:
    urls = content.urls()
    return Path(urls[0].toLocalFile()) if len(urls) == 1 and urls[0].isLocalFile() else None


class FileName(QLabel):
    """Shortens a long name in the middle, so that it never widens the panel."""

    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_name(self, name: str, role: str | None, detail: str = "") -> None:
        self.name = name
        self.setToolTip(tooltip(detail))
        self.setProperty("role", role)
        self.style().polish(self)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        middle = Qt.TextElideMode.ElideMiddle
        self.setText(self.fontMetrics().elidedText(self.name, middle, self.width()))


class LookupRow(QWidget):
    """An optional names or groups file. `chosen` carries its path, or None to remove it."""

    chosen = Signal(object)

    def __init__(self, title: str, help: str, filters: str) -> None:
        super().__init__()
        self._title, self._filters = title.lower(), filters
        self.file_name = FileName()
        self.choose_button = button("Add…", self._browse)
        self.choose_button.setAccessibleName(f"Add a {self._title} file")
        self.remove_button = QToolButton(autoRaise=True)
        self.remove_button.setText("×")
        self.remove_button.setAccessibleName(f"Remove the {self._title} file")
        self.remove_button.setToolTip(tooltip(self.remove_button.accessibleName()))
        self.remove_button.clicked.connect(lambda: self.chosen.emit(None))
        caption = label(title, wrap=False)
        caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("Groups "))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(caption)
        layout.addWidget(self.file_name, 1)
        layout.addWidget(self.choose_button)
        layout.addWidget(self.remove_button)
        self.setMinimumHeight(self.fontMetrics().height() + 12)
        self.setToolTip(tooltip(help))
        self.setAcceptDrops(True)
        self.show_path(None)

    def show_path(self, path: Path | None, otherwise: str = "optional") -> None:
        if path is None:
            self.file_name.show_name(otherwise, "muted")
        else:
            self.file_name.show_name(path.name, None, str(path))
        self.choose_button.setVisible(path is None)
        self.remove_button.setVisible(path is not None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(dropped_path(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.chosen.emit(dropped_path(event.mimeData()))

    def _browse(self) -> None:
        if path := dialogs.choose_file(self, f"Choose a {self._title} file", self._filters):
            self.chosen.emit(path)
