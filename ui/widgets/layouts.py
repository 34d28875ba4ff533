"""Rows, columns and splitters, each made in one call."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QBoxLayout | tuple[QWidget, int]
"""A layout, or a widget that may come with its stretch."""


def row(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def split(name: str, shares: dict[QWidget, int], stacked: bool = False) -> QSplitter:
    """`shares` are in percent. The window remembers a splitter by its name."""
    splitter = QSplitter(Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    for widget in shares:
        splitter.addWidget(widget)
    # Sizes far above the real ones are kept in proportion when the splitter is laid out.
    splitter.setSizes([share * 100 for share in shares.values()])
    return splitter


def scrolling(layout: QLayout, width: int | None = None) -> QScrollArea:
    """Scrolls up and down only, so that its content never makes the window larger."""
    content, area = QWidget(), QScrollArea(widgetResizable=True)
    content.setLayout(layout)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if width:
        area.setFixedWidth(width)
    return area


def empty_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for part in parts:
        if isinstance(part, tuple):
            layout.addWidget(*part)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
