"""What the tab's panels share."""

from PySide6.QtCore import QTimer

from ...frame.follower import Follower
from ..session import Change, Session


class Panel(Follower[Change]):
    """With a `lag`, in milliseconds, it takes a new result in a turn of its own."""

    def __init__(self, session: Session, interests: Change, lag: int = 0) -> None:
        session.subscribe(Change.RESULT, lambda _: self._take_result())
        super().__init__(session, interests)
        self.session = session
        self._lag = QTimer(self, singleShot=True, interval=lag)
        self._lag.timeout.connect(lambda: self.notice(self.missed))

    def forget(self) -> None:
        """Let go of the previous result, even while hidden: it may take gigabytes."""

    def notice(self, change: Change) -> None:
        if self._lag.isActive():
            self.missed |= change
        else:
            super().notice(change)

    def _take_result(self) -> None:
        self.forget()
        if self._lag.interval():
            self._lag.start()
