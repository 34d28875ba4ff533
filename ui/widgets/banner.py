"""An error or a notice shown in place, without a dialog to click away."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from blanket_desktop.errors import BlanketError

from .plain import button, label, tool_button, tooltip

Action = tuple[str, Callable[[], object]]

_SUCCESS_MILLISECONDS = 6000
_MOST_LINES = 6
_MOST_CHARACTERS = 900


class Banner(QFrame):
    """Hidden while it has nothing to say."""

    def __init__(self, parent: QWidget | None = None, dismissible: bool = True) -> None:
        super().__init__(parent)
        self._text = ""
        self._action: Action | None = None
        self._label = label()
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.action_button = button("", self._act)
        dismiss = tool_button("×", "Dismiss this message")
        dismiss.clicked.connect(self.clear)
        self._expiry = QTimer(self, singleShot=True, interval=_SUCCESS_MILLISECONDS)
        self._expiry.timeout.connect(self.clear)
        layout = self.row = QHBoxLayout(self)
        layout.setContentsMargins(12, 5, 6, 5)
        layout.addWidget(self._label, 1)
        layout.addWidget(self.action_button)
        layout.addWidget(dismiss, 0, Qt.AlignmentFlag.AlignTop)
        dismiss.setVisible(dismissible)
        self.hide()

    @property
    def has_error(self) -> bool:
        return bool(self._text) and self.property("tone") == "error"

    def text(self) -> str:
        return self._text

    def show_error(self, error: BlanketError | str, action: Action | None = None) -> None:
        self._show("error", error if isinstance(error, str) else error.message, action)

    def show_notice(self, text: str, action: Action | None = None) -> None:
        self._show("notice", text, action)

    def show_success(self, text: str, action: Action | None = None) -> None:
        """Goes away by itself."""
        self._show("success", text, action)
        self._expiry.start()

    def clear(self) -> None:
        self._show("notice", "", None)

    def _show(self, tone: str, text: str, action: Action | None) -> None:
        self._expiry.stop()
        self._text, self._action = text, action
        # A very long message must not push the views off the screen.
        shown = "\n".join(text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES])
        self._label.setText(shown if shown == text else shown + "…")
        self._label.setToolTip("" if shown == text else tooltip(text))
        self.action_button.setText(action[0] if action else "")
        self.action_button.setVisible(action is not None)
        self.setProperty("tone", tone)
        self.style().polish(self)
        self.setVisible(bool(text))

    def _act(self) -> None:
        if self._action is not None:
            self._action[1]()
