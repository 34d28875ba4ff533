"""Lets any panel among splitters take all their room, and give it back."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QSplitter, QToolButton, QWidget

from .plain import tool_button


class Enlarger(QObject):
    """`panel` is the one that is enlarged, if any. Escape returns too."""

    changed = Signal()

    def __init__(self, root: QWidget) -> None:
        super().__init__(root)
        self.panel: QWidget | None = None
        self.buttons: dict[QWidget, QToolButton] = {}
        self._root = root
        self._hidden: list[QWidget] = []
        self._escape = QShortcut(Qt.Key.Key_Escape, root)
        self._escape.setEnabled(False)
        self._escape.activated.connect(self.restore)

    def button(self, panel: QWidget, name: str) -> QToolButton:
        made = self.buttons[panel] = tool_button("Back to all views", f"Enlarge {name}", "enlarge")
        made.setToolTip(f"Enlarge {name}, or return (Esc)")
        made.clicked.connect(lambda: self.enlarge(None if self.panel is panel else panel))
        return made

    def restore(self) -> None:
        self.enlarge(None)

    def reveal(self, panel: QWidget) -> None:
        if any(each is panel or each.isAncestorOf(panel) for each in self._hidden):
            self.restore()

    def enlarge(self, panel: QWidget | None) -> None:
        others: list[QWidget] = []
        inner = panel
        while inner is not None and inner is not self._root:
            outer = inner.parentWidget()
            if isinstance(outer, QSplitter):
                parts = map(outer.widget, range(outer.count()))
                others += [each for each in parts if each and each is not inner]
            inner = outer
        for each in (*others, *self._hidden):
            each.setVisible(each not in others)
        self.panel, self._hidden = panel, others
        self._escape.setEnabled(panel is not None)
        style = Qt.ToolButtonStyle
        for own, button in self.buttons.items():
            button.setToolButtonStyle(
                style.ToolButtonTextOnly if own is panel else style.ToolButtonIconOnly
            )
        self.changed.emit()
