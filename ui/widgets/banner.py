"""An error or a notice shown in place, without a dialog to click away."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from blanket_desktop.errors import BlanketError

from .plain import button, label, tool_button, tooltip

Action = tuple[str, Callable[[], object]]

_SUCCESS_MILLISECONDS = 6000
_MOST_LINES = 6
_MOST_CHARACTERS = 900
_NARROWEST, _WIDEST, _GAP = 200, 640, 4


class Banner(QFrame):
    """Hidden while it has nothing to say."""

    def __init__(self, parent: QWidget | None = None, dismissible: bool = True) -> None:
        super().__init__(parent)
        self._text = ""
        self._host: QWidget | None = None
        self._at_right = False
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

    def float_over(self, host: QWidget, at_right: bool = False) -> None:
        """At its foot. In a layout, a banner would move the controls under the pointer."""
        self._host, self._at_right = host, at_right
        self.setParent(host)
        host.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show) and self._text:
            self._stack()
        return False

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
        if self._host is not None:
            self._stack()

    def _stack(self) -> None:
        """The window's floating banners lie above each other, so that none hides another."""
        taken = _GAP
        for each in self.window().findChildren(Banner):
            if (host := each._host) and (each is self or each.isVisible()) and each._text:
                line = each.fontMetrics().size(0, each._label.text()).width() + 80
                line += each.action_button.sizeHint().width() * (each._action is not None)
                width = min(max(line, _NARROWEST), _WIDEST, host.width())
                each.row.activate()
                taken += (height := each.heightForWidth(width))
                left = (host.width() - width) * each._at_right
                each.setGeometry(left, max(host.height() - taken, 0), width, height)
                each.raise_()

    def _act(self) -> None:
        if self._action is not None:
            self._action[1]()
