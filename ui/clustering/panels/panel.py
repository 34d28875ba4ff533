"""What the tab's panels share."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..session import Change, Session


class Panel(QWidget):
    """Follows the session while in sight; a hidden panel catches up when it is shown."""

    def __init__(self, session: Session, interests: Change) -> None:
        super().__init__()
        self.session = session
        self.missed = Change(0)
        session.subscribe(Change.RESULT, lambda _: self.forget())
        session.subscribe(interests, self.notice)

    def refresh(self, change: Change) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Let go of the previous result, even while hidden: it may take gigabytes."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.missed:
            self.notice(self.missed)

    def notice(self, change: Change) -> None:
        self.missed |= change
        if self.isVisible():
            self.catch_up()

    def catch_up(self) -> None:
        if self.missed and self.session.has_result:
            change, self.missed = self.missed, Change(0)
            self.refresh(change)
