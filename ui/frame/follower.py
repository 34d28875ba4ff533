"""A view of a tab's session."""

from typing import Generic

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from .announcer import Announcer, Changes


class Follower(QWidget, Generic[Changes]):
    """Follows the session while in sight; a hidden panel catches up when it is shown."""

    def __init__(self, session: Announcer[Changes], interests: Changes) -> None:
        super().__init__()
        self.missed = interests ^ interests
        session.subscribe(interests, self.notice)

    def refresh(self, change: Changes) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.notice(self.missed)

    def notice(self, change: Changes) -> None:
        self.missed |= change
        if self.isVisible():
            self.catch_up()

    def catch_up(self) -> None:
        if change := self.missed:
            self.missed ^= change
            self.refresh(change)
