"""The scatter's legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from ..widgets.plain import tooltip

_ROW = 18
_WIDEST = 400
_MOST_WRAPPED = 8
_TURN = 360 * 16


@dataclass(frozen=True)
class Entry:
    name: str
    colour: str
    hollow: bool = False


@lru_cache(maxsize=1024)
def swatch(colour: str, hollow: bool = False) -> QIcon:
    """A dot of one colour, which keeps that colour in a selected row."""
    picture = QPixmap(36, 36)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour), 6))
        painter.setBrush(Qt.BrushStyle.NoBrush if hollow else QColor(colour))
        painter.drawEllipse(6, 6, 24, 24)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


@lru_cache(maxsize=1024)
def pie(shares: tuple[tuple[int, str], ...]) -> QIcon:
    """A dot that is shared among colours, each with its count."""
    picture = QPixmap(36, 36)
    picture.fill(Qt.GlobalColor.transparent)
    total, done = sum(count for count, _ in shares), 0
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for count, colour in shares:
            start, done = _TURN * done // total, done + count
            painter.setBrush(QColor(colour))
            painter.drawPie(picture.rect(), _TURN // 4 - start, start - _TURN * done // total)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


class Legend(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.setAccessibleName("Legend")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QListWidget { border: 0; } QListWidget::item { padding: 0; }")
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setIconSize(QSize(12, 12))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        self.setFont(font)

    def set_entries(self, entries: Sequence[Entry]) -> None:
        if entries == self.entries:
            return
        self.entries = entries
        self.clear()
        # A short legend has room below it, so its names wrap instead of being cut.
        self.setWordWrap(len(entries) <= _MOST_WRAPPED)
        self.setSpacing(2 * self.wordWrap())
        for entry in entries:
            row = QListWidgetItem(swatch(entry.colour, entry.hollow), entry.name, self)
            row.setToolTip(tooltip(entry.name))
            if not self.wordWrap():
                row.setSizeHint(QSize(0, max(_ROW, self.fontMetrics().height())))

    def full_width(self) -> int:
        widths = (self.fontMetrics().horizontalAdvance(entry.name) for entry in self.entries)
        return min(max(widths, default=0), _WIDEST) + 2 * _ROW
