"""Keeps the session's model and figures up to date, in threads of their own."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from blanket_desktop.coding.learn import Learnt, learn
from blanket_desktop.coding.result import Coding
from blanket_desktop.errors import BlanketError

from ..workers.task import Task
from .jobs import Judged, judge
from .session import Change, Session

_PAUSE_MILLISECONDS = 400


class Learner(QObject):
    """A round is never given up for a newer answer, or a quick coder would never see one end."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._learning, self._judging = Task(self), Task(self)
        self._tried: tuple[Coding, int] | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._judge)
        session.subscribe(Change.WORK, self._learn)

    @property
    def is_idle(self) -> bool:
        return not (self._learning.busy or self._judging.busy or self._pause.isActive())

    def _learn(self, change: Change = Change.WORK) -> None:
        session = self._session
        now = session.coding, session.book
        if Change.BOOK in change or not (
            self._learning.busy or (now == self._tried and not session.is_waiting)
        ):
            self._tried, take = now, partial(self._take, *now)
            self._learning.start(learn, *now, on_done=take, on_failed=take)

    def _take(self, coding: Coding, book: int, found: Learnt | BlanketError) -> None:
        if self._session.is_about_now(coding, book):
            if isinstance(found, Learnt):
                self._session.take_model(found)
            else:
                self._session.take_model(None, found.message)
            if not self._pause.isActive():
                self._pause.start()
        self._learn()

    def _judge(self) -> None:
        learnt, judged = self._session.learnt, self._session.judged
        if learnt and not self._judging.busy and not (judged and judged.learnt is learnt):
            take = partial(self._take_figures, self._session.book)
            self._judging.start(judge, learnt, on_done=take, on_failed=self._fail)

    def _take_figures(self, book: int, judged: Judged) -> None:
        if self._session.learnt and self._session.is_about_now(judged.learnt.coding, book):
            self._session.take_figures(judged)
        self._pause.start()

    def _fail(self, error: BlanketError) -> None:
        self._session.take_model(None, error.message)
