"""Help that works offline: the users' pages under docs/, shown as they are."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from blanket_desktop.locations import resource

from ..widgets.theme import colours

_SECTIONS = {
    "How to": (
        "start",
        "clustering",
        "subgroups",
        "coding",
        "findings",
        "diabetes",
        "opening",
        "projects",
    ),
    "Reference": ("installing", "formats", "columns", "command-line", "python-api", "saved-files"),
    "Methods": ("clustering-method", "coding-method", "findings-method", "diabetes-method"),
}
_FOLDER = resource().parent / "docs"
_IMAGE_WIDTH = 740


def manual_pages() -> list[Path]:
    """In the order of the contents. The other pages are for those who work on the app."""
    pages = (_page(name) for names in _SECTIONS.values() for name in names)
    return [page for page in pages if page.exists()]


def _page(name: str) -> Path:
    return _FOLDER / f"{name}.md"


def show_manual(window: QWidget, page_name: str) -> None:
    manual = window.findChild(Manual) or Manual(window)
    manual.open_page(page_name)
    manual.show()
    manual.raise_()


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Blanket Desktop Manual")
        self.resize(1080, 680)
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setStyleSheet("QListWidget::item { padding: 3px; }")
        self._rows: dict[str, int] = {}
        self._texts: dict[int, str] = {}
        for section, names in _SECTIONS.items():
            self.contents.addItem(_heading(section))
            for name in names:
                row = self._rows[name] = self.contents.count()
                self._texts[row] = _page(name).read_text(encoding="utf-8")
                self.contents.addItem(self._texts[row].partition("\n")[0].strip("# "))
        self.reader = _Reader(openLinks=False, searchPaths=[str(_FOLDER)])

        side = QVBoxLayout()
        for widget in (self.search, self.contents):
            widget.setFixedWidth(250)
            side.addWidget(widget)
        layout = QHBoxLayout(self)
        layout.addLayout(side)
        layout.addWidget(self.reader, 1)

        self.contents.currentRowChanged.connect(self._show_row)
        self.reader.anchorClicked.connect(self._follow_link)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)

    def open_page(self, name: str) -> None:
        if (row := self._rows.get(name)) is not None:
            if self.contents.isRowHidden(row):
                self.search.clear()
            self.contents.setCurrentRow(row)

    def _show_row(self, row: int) -> None:
        self.reader.show_page(self._texts[row])
        self._find_next()

    def _follow_link(self, link: QUrl) -> None:
        """Only within the manual: nothing here opens the network."""
        if link.scheme() in ("", "file"):
            self.open_page(Path(link.path()).stem)
            self.reader.scrollToAnchor(link.fragment())

    def _filter(self, query: str) -> None:
        found = [row for row, text in self._texts.items() if query.casefold() in text.casefold()]
        for row in range(self.contents.count()):
            self.contents.setRowHidden(row, bool(query) and row not in found)
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        else:
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if (query := self.search.text()) and not self.reader.find(query):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(query)


class _Reader(QTextBrowser):
    def show_page(self, text: str) -> None:
        document = self.document()
        document.setMarkdown(text)
        document.setDocumentMargin(20)
        block = document.begin()
        while block.isValid():
            _lay_out(block)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _rule(frame)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        loaded = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not loaded:
            return loaded
        image = QImage.fromData(loaded)
        scale = self.devicePixelRatioF()
        width = round(min(image.width(), _IMAGE_WIDTH) * scale)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(scale)
        return image


def _heading(text: str) -> QListWidgetItem:
    item = QListWidgetItem(text)
    item.setFlags(Qt.ItemFlag.NoItemFlags)
    font = item.font()
    font.setBold(True)
    item.setFont(font)
    item.setForeground(QColor(colours().muted))
    return item


def _lay_out(block: QTextBlock) -> None:
    """Qt's Markdown has no style sheet, and gives its headings neither room nor anchors."""
    cursor = QTextCursor(block)
    layout = block.blockFormat()
    if layout.headingLevel():
        layout.setTopMargin(18 if block.position() else 0)
        layout.setBottomMargin(8)
        words = "".join(each for each in block.text().lower() if each.isalnum() or each in " -")
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        heading = cursor.charFormat()
        heading.setAnchor(True)
        heading.setAnchorNames([words.replace(" ", "-")])
        cursor.mergeCharFormat(heading)
    elif layout.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        layout.setLeftMargin(16)
        layout.setNonBreakableLines(False)
    cursor.setBlockFormat(layout)


def _rule(table: QTextTable) -> None:
    layout = table.format()
    layout.setCellPadding(5)
    layout.setBorder(1)
    layout.setBorderCollapse(True)
    layout.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    layout.setBorderBrush(QColor(colours().border))
    layout.setTopMargin(6)
    layout.setBottomMargin(10)
    table.setFormat(layout)
