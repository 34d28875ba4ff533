"""The left column of a tab, and the headed and folded groups in it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from .plain import label, tool_button

_PANEL_WIDTH = 290


class Section(QWidget):
    """A heading; add its content to `body`."""

    def __init__(self, title: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.addWidget(label(title, "heading"))


class Fold(QWidget):
    """A line that opens to show what was added to `body`."""

    def __init__(self, title: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.toggle = tool_button(title, title, "fold")
        self.toggle.setCheckable(True)
        content = QWidget()
        self.toggle.toggled.connect(content.setVisible)
        self.body = QVBoxLayout(content)
        self.body.setContentsMargins(0, 0, 0, 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.toggle)
        layout.addWidget(content)
        content.hide()


def side_panel(*widgets: QWidget, footer: QWidget | None = None) -> QWidget:
    """The widgets scroll on a small screen, while the footer stays in sight."""
    content = QWidget()
    column = QVBoxLayout(content)
    column.setContentsMargins(12, 10, 12, 10)
    column.setSpacing(14)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch()
    scroll = QScrollArea(widgetResizable=True)
    scroll.setFrameShape(QFrame.Shape.NoFrame)
    scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroll.setWidget(content)

    panel = QWidget()
    panel.setMinimumWidth(_PANEL_WIDTH)
    layout = QVBoxLayout(panel)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(scroll)
    if footer is not None:
        holder = QFrame()
        holder.setProperty("role", "footer")
        margin = QVBoxLayout(holder)
        margin.setContentsMargins(12, 10, 12, 10)
        margin.addWidget(footer)
        layout.addWidget(holder)
    return panel
