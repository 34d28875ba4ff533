"""What the tab's pages share."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..session import Change, Session


class Panel(QWidget):
    """Follows the session while in sight; a hidden panel catches up when it is shown."""

    def __init__(self, session: Session, interests: Change) -> None:
        super().__init__()
        self.session, self._missed = session, Change(0)
        session.subscribe(interests, self._notice)

    def refresh(self, change: Change) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        if self._missed:
            self._notice(self._missed)

    def _notice(self, change: Change) -> None:
        self._missed |= change
        if self.isVisible():
            change, self._missed = self._missed, Change(0)
            self.refresh(change)
