"""The lines above every page: whose model it shows, and whether that is out of date."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ..widgets.banner import Banner
from ..widgets.plain import button, label, tooltip
from .session import Session


class Status(QWidget):
    run_requested = Signal()
    revert_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.model = label(role="heading")
        self.switch_button = button("", lambda: session.use_opened(not session.uses_opened))
        self.stale = Banner(dismissible=False)
        self.revert_button = button("Undo the changes", self.revert_requested.emit)
        self.run_button = button("Run", self.run_requested.emit, primary=True)
        self.stale.row.addWidget(self.revert_button)
        self.stale.row.addWidget(self.run_button)
        line = QHBoxLayout()
        line.setContentsMargins(6, 0, 6, 0)  # A banner has these margins of its own.
        line.addWidget(self.model, 1)
        line.addWidget(self.switch_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 8, 8, 0)
        column.addLayout(line)
        column.addWidget(self.stale)

    def show_for(self, subject: str) -> None:
        """`subject` is what the page in sight shows."""
        session = self._session
        is_stale = session.is_stale and not (subject == "model" and session.uses_opened)
        self.stale.show_notice(_out_of_date(session, subject) if is_stale else "")
        self.model.setText(_whose_model(session, subject))
        self.model.setToolTip(tooltip(str(session.opened.path) if session.opened else ""))
        self.model.setVisible(session.opened is not None)
        self.switch_button.setText(
            "Use your model" if session.uses_opened else "Use the opened model"
        )
        self.switch_button.setVisible(bool(session.opened and session.analysis))
        self.setVisible(is_stale or session.opened is not None)


def _whose_model(session: Session, subject: str) -> str:
    if session.opened is None:
        return ""
    opened = f"the opened model “{session.opened.path.name}”"
    if session.reading is None or (subject == "model" and session.uses_opened):
        return f"This page uses {opened}."
    table = f"“{session.reading.name}”"
    shown = f"your table {table}" if subject in ("table", "data") else f"your model, from {table}"
    if session.uses_opened:
        return f"This page shows {shown}. One patient and Score a file use {opened}."
    return f"This page shows {shown}. The opened model “{session.opened.path.name}” is not in use."


def _out_of_date(session: Session, subject: str) -> str:
    declared = session.settings.declared()
    changes = ["the columns or rows"] if session.data_changed else []
    changes += [f"“{declared[name].label}”" for name in session.settings_changed]
    withheld = "Your model gives no risks" if subject == "model" else "Nothing is saved or exported"
    return (
        f"The results are out of date: you changed {', '.join(changes)}. "
        f"{withheld} until you run again."
    )
