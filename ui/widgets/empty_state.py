"""What an empty tab or panel shows: what to do, and a button that does it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from .banner import Action
from .plain import button, label

_COLUMN_WIDTH = 620


class EmptyState(QWidget):
    """The first of `actions` is the suggested one."""

    def __init__(
        self, title: str, text: str, actions: Sequence[Action] = (), parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.title = label(title, "title")
        self.text = label(text, "muted")
        self.buttons = [
            button(name, callback, primary=place == 0)
            for place, (name, callback) in enumerate(actions)
        ]
        row = QHBoxLayout()
        row.addStretch()
        for each in self.buttons:
            row.addWidget(each)
        row.addStretch()

        column = QWidget()
        column.setMaximumWidth(_COLUMN_WIDTH)
        lines = QVBoxLayout(column)
        lines.setSpacing(12)
        lines.addStretch(4)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            lines.addWidget(line)
        lines.addSpacing(6)
        lines.addLayout(row)
        lines.addStretch(5)
        QHBoxLayout(self).addWidget(column)
